"""From a `strips` block to a task."""

from collections.abc import Collection

from reasoner.core.errors import ReadError
from reasoner.planning.tasks import Action, Literal, Object, Task
from reasoner.syntax.formula_reader import read_formula
from reasoner.syntax.formulas import EQUALS, TRUE, And, Atom, Formula, Implies, Not
from reasoner.syntax.terms import Variable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of


def read_strips(model: Node) -> Task:
    """The task that a `strips` block states. Parameters range over every name in it."""
    start, goal = (only_entry(model, word) for word in ("start", "goal"))
    facts, wanted = (literals(read_formula(entry.children[0]), entry) for entry in (start, goal))
    refuse_equations(facts, start)
    true = dict.fromkeys(literal.fact({}) for literal in facts if literal.positive)
    for literal in facts:
        if not literal.positive and literal.fact({}) in true:
            raise ReadError(f"the start has both `{literal}` and its opposite", start.span)
    objects: dict[Object, None] = {}
    actions: dict[str, Action] = {}
    for entry in model.all("action"):
        action = read_action(entry, objects)
        if actions.setdefault(action.name, action) is not action:
            raise ReadError(f"there are two actions called `{action.name}`", entry.span)
    inside = [literal for action in actions.values() for literal in (*action.preconditions, *action.effects)]
    for literal in *facts, *wanted, *inside:
        objects.update((arg, None) for arg in literal.args if not isinstance(arg, Variable))
    return Task(list(actions.values()), list(true), wanted)


def only_entry(model: Node, word: str) -> Node:
    entries = list(model.all(f"{word}_state"))
    if not entries:
        raise ReadError(f"this model lacks `{word}:`", model.span)
    if len(entries) > 1:
        raise ReadError(f"`{word}` is given twice", entries[1].span, "join the two with `∧`")
    return entries[0]


def read_action(entry: Node, objects: Collection[Object]) -> Action:
    parameters: dict[Variable, Collection[Object]] = {}
    for written in entry.all("parameter"):
        if Variable(written.text) in parameters:
            raise ReadError(f"the parameter `{written.text}` is named twice", written.span)
        parameters[Variable(written.text)] = objects
    body = entry.children[-1]
    formula = read_formula(body, bound=frozenset(parameter.name for parameter in parameters))
    before, after = (formula.left, formula.right) if isinstance(formula, Implies) else (TRUE, formula)
    effects = literals(after, body, parameters)
    refuse_equations(effects, body)
    price = entry.first("number")
    cost = number_of(price) if price else 1
    if price and cost < 0:
        raise ReadError("a cost cannot be negative", price.span)
    return Action(name_of(entry.children[0]), parameters, literals(before, body, parameters), effects, (cost,))


def literals(formula: Formula, place: Node, parameters: Collection[Variable] = ()) -> list[Literal]:
    """The parts of a conjunction of literals."""
    if isinstance(formula, And):
        return [literal for part in formula.parts for literal in literals(part, place, parameters)]
    if formula == TRUE:
        return []
    atom = formula.body if isinstance(formula, Not) else formula
    if not isinstance(atom, Atom):
        raise ReadError(f"`{formula}` is not an atom or its negation", place.span, "join those with `∧`")
    if atom.name == EQUALS and len(atom.args) != 2:
        raise ReadError("`=` has two sides", place.span)
    args: list[Object | Variable] = []
    for arg in atom.args:
        if not isinstance(arg, str | int | Variable):
            raise ReadError(f"in `{atom}`, each argument must be a name or a whole number", place.span)
        if isinstance(arg, Variable) and arg not in parameters:
            hint = f"an object of that name is written `'{arg.name}'`"
            raise ReadError(f"in `{atom}`, `{arg.name}` is a variable but not a parameter", place.span, hint)
        args.append(arg)
    return [Literal(atom.name, tuple(args), atom is formula)]


def refuse_equations(found: list[Literal], place: Node) -> None:
    if any(literal.name == EQUALS for literal in found):
        raise ReadError("`=` and `≠` may stand only in a precondition or the goal", place.span)
