"""Proofs as a course writes them: the premises, the negated query, and then numbered inferences down to □."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reasoner.core.results import PRIVATE
from reasoner.core.views import Edge, Emphasis, Graph, Step, Steps, Vertex
from reasoner.logic.checker import Inference
from reasoner.logic.clauses import ANSWER, Flat, Premise, Signature, letter, variables_of
from reasoner.syntax.formulas import Atom, write_argument, write_atom

# Of the definitions that are written out.
MOST_NAMES = 40


@dataclass(frozen=True, slots=True)
class Line:
    """A numbered line of a proof.

    `substitution` is written over the parents' variables. Primes mark the second's, where the two share a name.
    """

    id: int
    clause: str
    rule: str
    parents: tuple[int, ...]
    substitution: str
    literals: tuple[tuple[bool, Atom], ...] = field(metadata=PRIVATE, repr=False)
    premise: Premise | None = field(metadata=PRIVATE, repr=False)


def write_lines(proof: Sequence[Inference], signature: Signature, premises: Sequence[Premise]) -> list[Line]:
    """The checked inferences as lines of text."""
    order = {id(premise): number for number, premise in enumerate(premises)}
    sources = [(p, step.source.premise) for p, step in enumerate(proof) if step.source]
    places = [place for place, premise in sorted(sources, key=lambda s: (s[1].from_goal, order[id(s[1])]))]
    places += [place for place, step in enumerate(proof) if not step.source]
    numbers = {place: number for number, place in enumerate(places, 1)}
    signature.christen(symbol for place in places for _, atom in proof[place].clause for symbol in atom)
    signature.christen(s for step in proof for values in step.substitutions for v in values.values() for s in v)
    names: dict[int, dict[int, str]] = {}
    lines = []
    for place in places:
        step = proof[place]
        names[place], substitution = name_variables(step, [names[parent] for parent in step.parents], signature)
        shown = dict.fromkeys(literal for literal in step.clause if literal[1][0] != ANSWER)
        literals = tuple((positive, signature.atom(atom, names[place].__getitem__)) for positive, atom in shown)
        text = " ∨ ".join(write_atom(atom, positive) for positive, atom in literals) or "□"
        rule, premise = step.rule, step.source.premise if step.source else None
        if step.source:
            rule = (
                "Definition" if step.source.defines else "Negated query" if premise and premise.from_goal else "Premise"
            )
        parents = tuple(sorted(numbers[parent] for parent in step.parents))
        lines.append(Line(numbers[place], text, rule, parents, substitution, literals, premise))
    return lines


def glossary(proof: Sequence[Inference], signature: Signature) -> list[str]:
    """What each name that the proof has for a subformula stands for. Its lines must have been written."""
    wanted = {atom[0] for step in proof for _, atom in step.clause} & signature.meanings.keys()
    if len(wanted) > MOST_NAMES:
        return [f"each of the {len(wanted):,} names that begin with `def` stands for a part of a premise"]
    found: dict[int, str] = {}
    # One name's definition may give another its name.
    while fresh := [symbol for symbol in signature.meanings if signature.names[symbol] and symbol not in found]:
        found |= {symbol: str(signature.meanings[symbol]()) for symbol in fresh}
    return sorted(found.values(), key=lambda text: (len(text.split()[0].split("(")[0]), text)) if wanted else []


def name_variables(
    step: Inference, inherited: list[dict[int, str]], signature: Signature
) -> tuple[dict[int, str], str]:
    """Names for the clause's variables, kept from its parents where they can be, and the substitution as text."""
    own = variables_of(step.clause)
    if not step.parents:
        return {variable: letter(number) for number, variable in enumerate(own)}, ""
    images: list[tuple[str, Flat]] = []
    taken: set[str] = set()
    parents: list[tuple[int, dict[int, str], Mapping[int, Flat]]]
    parents = sorted(zip(step.parents, inherited, step.substitutions, strict=True), key=lambda parent: parent[0])
    for _, names, substitution in parents:
        apart = {variable: name + "'" * (name in taken) for variable, name in names.items()}
        taken.update(apart.values())
        images += [(name, substitution.get(variable, (variable,))) for variable, name in apart.items()]
    kept: dict[int, str] = {}
    for name, image in images:
        if image[0] < 0:
            kept.setdefault(image[0], name)
    spare = (name for number in range(len(taken) + 2 * len(own) + 1) if (name := letter(number)) not in taken)
    new = {variable: kept[variable] if "'" not in kept.get(variable, "'") else next(spare) for variable in own}
    kept |= new
    bindings = [
        f"{name}/{write_argument(signature.terms(image, lambda variable: kept.get(variable, '_'))[0])}"
        for name, image in images
        if kept.get(image[0]) != name
    ]
    return new, "{" + ", ".join(bindings) + "}" if bindings else ""


def as_steps(lines: Sequence[Line]) -> Steps:
    """A proof as a view."""

    def reason(line: Line) -> str:
        name = line.premise.name if line.premise and line.rule == "Premise" else ""
        return " ".join(filter(None, [", ".join(map(str, line.parents)), line.rule, line.substitution or name]))

    return Steps([Step(line.clause, reason(line), f"{line.id}.") for line in lines])


def as_graph(lines: Sequence[Line]) -> Graph:
    """Each clause below its parents."""

    def vertex(line: Line) -> Vertex:
        emphasis: Emphasis = "main" if line.clause == "□" else "" if line.parents else "seen"
        return Vertex(str(line.id), f"{line.id}. {line.clause}", f"{line.rule} {line.substitution}".strip(), emphasis)

    edges = [Edge(str(parent), str(line.id)) for line in lines for parent in dict.fromkeys(line.parents)]
    # A long proof is cut down to the vertices that come first, and its end says the most.
    return Graph([vertex(line) for line in (lines if len(lines) < 100 else reversed(lines))], edges)
