"""Proofs as a course writes them: the premises, the negated query, and then numbered inferences down to □."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from reasoner.core.results import PRIVATE
from reasoner.core.views import Edge, Emphasis, Graph, Step, Steps, Vertex
from reasoner.logic.checker import Inference
from reasoner.logic.clauses import ANSWER, Flat, Premise, Signature, letter, variables_of
from reasoner.syntax.formulas import Atom, Formula, atoms, subterms, write_argument, write_atom
from reasoner.syntax.terms import Compound


@dataclass(frozen=True, slots=True)
class Line:
    """A numbered line of a proof.

    `substitution` is written over the parents' variables. Primes mark the second's, where the two share a name.
    `meanings` has what the whole proof assumes of each of its new symbols: a definition, or a Skolem term.
    """

    id: int
    clause: str
    rule: str
    parents: tuple[int, ...]
    substitution: str
    literals: tuple[tuple[bool, Atom], ...] = field(metadata=PRIVATE, repr=False)
    premise: Premise | None = field(metadata=PRIVATE, repr=False)
    meanings: Mapping[str, Formula] | None = field(default=None, metadata=PRIVATE, repr=False, compare=False)

    def to_json(self) -> dict[str, object]:
        named = {"name": self.premise.name} if self.premise and self.premise.name and self.rule == "Premise" else {}
        step = {"rule": self.rule, "parents": list(self.parents), "substitution": self.substitution}
        return {"id": self.id, "clause": self.clause, **step, **named}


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
    lines, meanings = [], meanings_in(proof, signature)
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
        lines.append(Line(numbers[place], text, rule, parents, substitution, literals, premise, meanings))
    return lines


def names_in(parts: Iterable[Atom]) -> set[str]:
    """The names of their predicates, functions and constants."""
    found = [own for atom in parts for own in (atom, *subterms(atom.args))]
    return {own if isinstance(own, str) else own.name for own in found if isinstance(own, str | Atom | Compound)}


def glossary(lines: Sequence[Line]) -> list[str]:
    """What the proof assumes of its new symbols, as text."""
    return list(dict.fromkeys(map(str, (lines[0].meanings or {}).values())))


def meanings_in(proof: Sequence[Inference], signature: Signature) -> dict[str, Formula]:
    """What is assumed of each new symbol in the proof, by its name. The proof's own symbols must have names."""
    wanted = {symbol for step in proof for _, atom in step.clause for symbol in atom} & signature.meanings.keys()
    pending, found = sorted(wanted), {}
    for symbol in pending:
        found[symbol] = formula = signature.meanings[symbol]()
        # One symbol's formula may have another, which it has just given a name.
        fresh = {signature.christened[name] for name in names_in(atoms(formula)) & signature.christened.keys()} - wanted
        wanted |= fresh
        pending += sorted(fresh & signature.meanings.keys())
    order = sorted(found, key=lambda s: (signature.invented[s], len(str(signature.names[s])), str(signature.names[s])))
    return {str(signature.names[symbol]): found[symbol] for symbol in order}


def name_variables(
    step: Inference, inherited: list[dict[int, str]], signature: Signature
) -> tuple[dict[int, str], str]:
    """Names for the clause's variables, kept from its parents where they can be, and the substitution as text."""
    own = variables_of(step.clause)
    if not step.parents or step.rule == "Splitting":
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
