"""Networks with their posteriors, and a hidden Markov model's transitions and trellis."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number, brief
from reasoner.core.views import Edge, Emphasis, Graph, Vertex
from reasoner.probability.problem import Event, Problem
from reasoner.probability.results import START

if TYPE_CHECKING:
    from reasoner.probability.hmm import HiddenMarkovModel
    from reasoner.probability.model import Model

# A picture shows the posteriors only if they come quickly.
SECONDS_FOR_POSTERIORS = 5.0
# Of a drawn trellis.
MOST_WORDS = 40


def network_graph(model: "Model", given: Event, asked: Sequence[str], limits: Limits) -> Graph:
    """The network, with the evidence marked and each variable's posterior."""
    observed = Problem(model, given).observed
    posteriors: Mapping[str, Mapping[str, Number]] = {}
    try:
        posteriors, title = model.marginals(given, limits=limits.within(SECONDS_FOR_POSTERIORS)).marginals, ""
    except LimitReached as limit:
        title = f"Without its probabilities: {limit.message}"
    notes = {
        name: "\n".join(f"{state}: {brief(share)}" for state, share in row.items()) for name, row in posteriors.items()
    }
    evidence = {
        model.names[v]: f"given: {model.states[v][state]}" for v, state in observed.items() if v < len(model.names)
    }
    return structure_graph(model, evidence, asked, notes, title)


def structure_graph(
    model: "Model",
    given: Mapping[str, str],
    asked: Sequence[str],
    notes: Mapping[str, str] | None = None,
    title: str = "",
) -> Graph:
    """The network's arrows, with some variables marked."""
    notes = {**(notes or {}), **given}
    names = (model.names[variable] for variable in model.order)
    vertices = [Vertex(n, n, notes.get(n, ""), "seen" if n in given else "main" if n in asked else "") for n in names]
    scopes = [] if model.always else model.scopes
    edges = [Edge(model.names[parent], model.names[scope[-1]]) for scope in scopes for parent in scope[:-1]]
    return Graph(vertices, edges, title)


def transition_graph(model: "HiddenMarkovModel") -> Graph:
    """A trigram model is drawn over pairs of tags. The likeliest transitions come first."""
    names = [*model.tags, START]
    moves = [(at, move) for at, move in enumerate(model.transitions) if move]
    edges = []
    for at, move in moves if model.symbolic else sorted(moves, key=lambda item: -item[1]):
        tags = [names[at // model.width**power % model.width] for power in reversed(range(model.order))]
        edges.append(Edge(" ".join(tags[:-1]), " ".join(tags[1:]), brief(move)))
    keys = dict.fromkeys(key for edge in edges for key in (edge.source, edge.target))
    return Graph(
        [Vertex(key, key, emphasis="seen" if key.endswith(START) else "") for key in keys], edges, "", "across"
    )


def trellis_graph(model: "HiddenMarkovModel", words: list[str], maximise: bool) -> Graph:
    """For Viterbi the edges are the back-pointers, and the best path stands out."""
    trellis, columns = model.asked(words, maximise, None, None)
    opening = [START] * (model.order - 1)
    best = [*opening, *trellis.path(model.tags)] if maximise and trellis.value else []
    vertices, edges = [Vertex(str((-1, *opening)), START, emphasis="main" if best else "seen")], []
    for cell in model.cells(words[:MOST_WORDS], trellis, columns, maximise):
        key = str((cell.position, *cell.state))
        emphasis: Emphasis = "main" if list(cell.state) == best[cell.position + 1 : cell.position + model.order] else ""
        vertices.append(Vertex(key, f"{cell.word} / {' '.join(cell.state)}", brief(cell.value), emphasis))
        for tag, (_, move) in cell.parts.items():
            edges.append(Edge(str((cell.position - 1, tag, *cell.state[:-1])), key, brief(move), emphasis))
    title = "Viterbi trellis" if maximise else "Forward trellis"
    return Graph(vertices, edges, title + f" (its first {MOST_WORDS} words)" * (len(words) > MOST_WORDS), "across")
