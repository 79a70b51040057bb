"""Reads what a question of probability asks, and its evidence, as goals of the program."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reasoner.core.errors import ReadError
from reasoner.knowledge.question import using_in
from reasoner.syntax.formula_reader import read_formula
from reasoner.syntax.formulas import NIL, And, Atom, Formula, Iff, Implies, Not, Or, Truth, atoms, joined
from reasoner.syntax.terms import Compound, Term, Variable, flatten, unflatten
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge


class Events(NamedTuple):
    """What is asked, if anything, and the parts of the evidence. `names` has their atoms' names and arities."""

    query: Formula | None
    given: list[Formula]
    names: set[tuple[str, int]]


def read(node: Node) -> Events:
    sides = [[event(part) for part in side.children] for side in node.all("conjuncts")]
    formulas = [formula for side in sides for formula in side]
    query = joined(And, sides.pop(0)) if node.kind == "probability" else None
    names = {(atom.name, len(atom.args)) for formula in formulas for atom in atoms(formula)}
    return Events(query, sides[0] if sides else [], names)


def event(node: Node) -> Formula:
    pending = [node]
    while pending:
        if (part := pending.pop()).kind == "quantifier":
            raise ReadError("an event cannot have a quantifier", part.span, "`_` stands for some value")
        if part.kind == "bar":
            raise ReadError(
                'here `|` means "given", so it cannot stand inside brackets', part.span, "write `∨` or `or`"
            )
        pending += part.children
    return read_formula(node, "goals")


def goal_for(formula: Formula) -> Term:
    """The Prolog goal that has an answer where the formula holds."""
    match formula:
        case Truth(value):
            return "true" if value else "fail"
        case Atom(name, arguments):
            # A formula's lists end in an atom.
            symbols = flatten(Compound(name, *arguments) if arguments else name)
            return unflatten([(list, 0) if symbol == NIL else symbol for symbol in symbols])
        case Not(body):
            return Compound("\\+", goal_for(body))
        case Implies(left, right):
            return goal_for(Or((Not(left), right)))
        case Iff(left, right):
            return goal_for(And((Implies(left, right), Implies(right, left))))
    assert isinstance(formula, And | Or)
    *others, goal = map(goal_for, formula.parts)
    for other in reversed(others):
        goal = Compound("," if isinstance(formula, And) else ";", other, goal)
    return goal


def asked_in(goal: Term) -> bool:
    """Whether it has a variable whose values are wanted."""
    return any(isinstance(symbol, Variable) and not symbol.name.startswith("_") for symbol in flatten(goal))


def conjuncts(formulas: list[Formula]) -> Iterator[Formula]:
    pending = formulas[::-1]
    while pending:
        if isinstance(formula := pending.pop(), And):
            pending += reversed(formula.parts)
        else:
            yield formula


def has_problog_file(knowledge: "Knowledge") -> bool:
    return any(file.dialect == "problog" for file in knowledge.files)


def is_about_rules(knowledge: "Knowledge", node: Node, events: Events) -> bool:
    """Whether the program should answer, and not a network. A network has the question if it has all its names."""
    if using := using_in(node):
        return name_of(using) == "rules" and knowledge.kind_of("rules") is None
    models = [entry.model for entry in knowledge.models.values() if entry.kind in ("network", "joint")]
    plain = {name for name, arity in events.names if not arity}
    if any(arity and name != "=" for name, arity in events.names):
        return not models or any(knowledge.predicates.arities(name) for name, _ in events.names)
    if any(plain <= model.numbers.keys() for model in models):
        return not events.names and has_problog_file(knowledge)
    if models or events.names:
        return any(knowledge.predicates.arities(name) for name in plain) or not models and has_chances(knowledge)
    return has_chances(knowledge)


def has_chances(knowledge: "Knowledge") -> bool:
    from reasoner.topics.chances.grounding import grounding

    with grounding(knowledge) as ground:
        return has_problog_file(knowledge) or bool(ground.modes.with_chances())
