"""Decision networks agree with pyAgrum, and filtering with a sum over every sequence of tags."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.probability import HiddenMarkovModel
from tests.support import ask

EXAM = """network exam {
  P(Hard) = 0.4;  decision Evening in {study, rest}
  P(Pass | Evening = study) = 0.9;  P(Pass | Evening = rest) = 0.5
  U(Pass) = 100;  U(¬Pass) = 0;  U(Evening = study) = -15;  U(Evening = rest) = 0
}"""


def random_network(rng):
    """The same network as text, and as a function that gives pyAgrum's with some variables seen before deciding."""
    sizes = {name: rng.randint(2, 3) for name in "ABCDE"}
    parents = {"A": [], "B": ["A"], "C": rng.sample("AB", rng.randint(0, 2)), "E": ["D", rng.choice("ABC")]}
    scopes = {"U1": ["D", rng.choice("ABC")], "U2": ["E", rng.choice("ABC")]}
    lines, cells = [f"decision D in {{{', '.join(f'v{n}' for n in range(sizes['D']))}}}"], []
    for name, above in (parents | scopes).items():
        for values in product(*(range(sizes[parent]) for parent in above)):
            given = dict(zip(above, values, strict=True))
            text = ", ".join(f"{parent} = v{value}" for parent, value in given.items())
            if name in scopes:
                cells.append((name, given, [rng.randint(-50, 100)]))
                lines.append(f"U({text}) = {cells[-1][2][0]}")
                continue
            weights = [rng.randint(1, 9) for _ in range(sizes[name])]
            cells.append((name, given, [weight / sum(weights) for weight in weights]))
            lines += [f"P({name} = v{n}{text and ' | '}{text}) = {w}/{sum(weights)}" for n, w in enumerate(weights)]

    def best_utility(agrum, seen, evidence):
        diagram = agrum.InfluenceDiagram()
        for name, size in sizes.items():
            (diagram.addDecisionNode if name == "D" else diagram.addChanceNode)(agrum.LabelizedVariable(name, "", size))
        for name in scopes:
            diagram.addUtilityNode(agrum.LabelizedVariable(name, "", 1))
        for name, above in (parents | scopes | {"D": seen}).items():
            for parent in above:
                diagram.addArc(parent, name)
        for name, given, row in cells:
            (diagram.utility if name in scopes else diagram.cpt)(name)[given] = row
        if evidence is not None:
            diagram.cpt("A").fillWith([float(n == evidence) for n in range(sizes["A"])])
        inference = agrum.ShaferShenoyLIMIDInference(diagram)
        inference.makeInference()
        return inference.MEU()["mean"]

    return "network n {\n" + "\n".join(lines) + "\n}", best_utility


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(30))
def test_generated_networks_agree_with_pyagrum(seed):
    agrum = pytest.importorskip("pyagrum", reason="pyAgrum is not installed")
    text, best_utility = random_network(random.Random(seed))
    kb = KnowledgeBase()
    kb.tell(text)
    for given, evidence in ("", None), ("given A = v1", 1):
        blind = best_utility(agrum, [], evidence)
        assert kb.ask(f"choose {given} using n").value == pytest.approx(blind)
        for seen in ["B"], ["C"], ["B", "C"]:
            gain = best_utility(agrum, seen, evidence) - blind
            assert kb.ask(f"worth {', '.join(seen)} {given}").value == pytest.approx(gain, abs=1e-9)


def test_a_decision_may_be_given():
    assert ask("choose using exam", EXAM).choice == {"Evening": "study"}
    assert ask("choose given Evening = rest", EXAM).value == 50
    assert ask("P(Pass | Evening = study)", EXAM).exact == "9/10"
    assert ask("marginals given Evening = rest, Pass", EXAM).evidence == Fraction(1, 2)


def test_several_decisions_are_made_together():
    rows = "U(A = l, B = l) = 1; U(A = l, B = r) = 0; U(A = r, B = l) = 0; U(A = r, B = r) = 2"
    program = f"network n {{ P(C) = 0.5; decision A in {{l, r}}; decision B in {{l, r}}; {rows} }}"
    assert ask("choose using n", program).choice == {"A": "r", "B": "r"}


@pytest.mark.parametrize(
    "question",
    ["P(Pass)", "P(Evening)", "P(Hard | Pass)", "marginals", "mpe", "sample 1", "choose given Pass", "worth Pass"],
)
def test_an_open_decision_has_no_probability(question):
    with pytest.raises(ReasonerError, match="depends on the decision `Evening`"):
        ask(question, EXAM)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("U(¬Pass) = 0;", "", r"U\(¬Pass\) is missing"),
        ("U(¬Pass)", "U(Pass)", "repeats the row"),
        ("U(¬Pass)", "U(Past)", "unknown name `Past`"),
        ("U(Evening = rest)", "U(Evening = nap)", "no value `nap`"),
        ("P(Hard)", "P(Evening = rest)", "is a decision"),
        ("network", "joint", "only a `network`"),
    ],
)
def test_a_faulty_network_is_refused(old, new, message):
    with pytest.raises(ReasonerError, match=message):
        KnowledgeBase().tell(EXAM.replace(old, new))


@pytest.mark.parametrize(("seed", "order"), list(product(range(5), (2, 3))))
def test_filtering_agrees_with_a_sum_over_all_tags(seed, order):
    rng, tags, start = random.Random(seed), "AB", 2
    moves = {run: Fraction(rng.randint(1, 5), 10) * (run[-1] != start) for run in product(range(3), repeat=order)}
    emissions = {word: {tag: Fraction(rng.randint(1, 5), 10) for tag in range(2)} for word in "uv"}
    model, words = HiddenMarkovModel(tags, list(moves.values()), emissions, order), rng.choices("uv", k=3)
    expected = []
    for length in range(1, 6):
        weights = dict.fromkeys(tags, 0)
        for path in product(range(2), repeat=length):
            padded = (start,) * (order - 1) + path
            chance = prod(moves[padded[at : at + order]] for at in range(length))
            weights[tags[path[-1]]] += chance * prod(emissions[w][t] for w, t in zip(words, path, strict=False))
        expected.append({tag: weight / sum(weights.values()) for tag, weight in weights.items()})
    assert model.filter(words, ahead=2).posteriors == expected
    assert model.filter(words, ahead=2, exact=False).posteriors[-1] == pytest.approx(expected[-1])


def test_a_far_prediction_is_the_stationary_distribution():
    moves = {"start": {"A": 1.0}, "A": {"A": 0.7, "B": 0.3}, "B": {"A": 0.2, "B": 0.8}}
    model = HiddenMarkovModel.of(moves, {"A": {"u": 0.01}, "B": {"u": 0.02}})
    assert model.filter(["u"] * 1000, ahead=100).posteriors[-1] == pytest.approx({"A": 0.4, "B": 0.6})


def test_what_cannot_happen_cannot_be_filtered():
    program = 'hmm h { P(A | start) = 1; P("u" | A) = 1 }'
    for question, message in ('filter "v"', "impossible"), ('filter "u" with ahead = 1', "no tag can stand 1 step"):
        with pytest.raises(ReasonerError, match=message):
            ask(question, program)


def test_a_decision_may_have_thousands_of_values():
    bids = range(3000)
    payoffs = "\n".join(f"U(Bid = b{bid}, Good) = {bid};  U(Bid = b{bid}, ¬Good) = -{bid**2}/2000" for bid in bids)
    model = f"network n {{ P(Good) = 0.5;  decision Bid in {{{', '.join(f'b{bid}' for bid in bids)}}}\n{payoffs} }}"
    chosen = ask("choose using n with timeout = 10", model)
    assert (chosen.choice, chosen.value) == ({"Bid": "b1000"}, 250)
