"""The steps that could ever be taken: those whose preconditions can be reached if nothing is ever deleted.

Each action is a Datalog rule, from its positive preconditions to its positive effects (Helmert, 2009). The rules are
run semi-naively: new facts are joined, through hash indexes, with those that were known before.

The Prolog engine's Datalog could run them, but a task has no knowledge base, and most are so small that making one and
planning its rules takes longer than these joins do.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from reasoner.core.limits import Limits
from reasoner.planning.tasks import EQUALS, Action, Cost, Fact, Literal, Object, Task
from reasoner.syntax.terms import Variable

Row: TypeAlias = tuple[Object, ...]
Picker: TypeAlias = Callable[[Row], Row]
# About what a row of a join takes, and a literal of a ground step, for the memory limit.
ROW_BYTES, LITERAL_BYTES = 150, 150


class Ground(NamedTuple):
    """A step, with those of its literals that some action can change."""

    action: Action
    arguments: Row
    cost: Cost
    needs: list[Fact]
    forbids: list[Fact]
    adds: list[Fact]
    deletes: list[Fact]


def picker(places: Sequence[int]) -> Picker:
    """A function that gives the tuple of a row's items at these places."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class Relation:
    """The values of some parameters that satisfy one precondition, so far."""

    def __init__(self, variables: Iterable[Variable], rows: list[Row]) -> None:
        self.variables, self.rows = [variable.name for variable in variables], rows
        self.indexes: dict[tuple[int, ...], tuple[dict[Row, list[Row]], int]] = {}

    def index(self, known: tuple[int, ...], limits: Limits) -> dict[Row, list[Row]]:
        """From the values at the known places to the values at the others. It catches up when it is asked for."""
        index, done = self.indexes.get(known, ({}, 0))
        if done < len(self.rows):
            key, rest = picker(known), picker([at for at in range(len(self.variables)) if at not in known])
            for row in limits.polling(self.rows[done:]):
                index.setdefault(key(row), []).append(rest(row))
            self.indexes[known] = index, len(self.rows)
        return index


class Condition(Relation):
    """The relation of a positive precondition."""

    def __init__(self, literal: Literal, action: Action) -> None:
        first: dict[Variable, int] = {}
        self.allowed: list[tuple[int, Collection[Object]]] = []
        self.repeats: list[tuple[int, int]] = []
        for at, arg in enumerate(literal.args, 1):
            if not isinstance(arg, Variable):
                self.allowed.append((at, (arg,)))
            elif first.setdefault(arg, at) == at:
                self.allowed.append((at, action.parameters[arg]))
            else:
                self.repeats.append((first[arg], at))
        super().__init__(first, [])
        self.values = picker(list(first.values()))

    def admit(self, facts: list[Fact]) -> list[Row]:
        """Add the rows that these new facts give, and return them."""
        for at, objects in self.allowed:
            facts = [fact for fact in facts if fact[at] in objects]
        for one, other in self.repeats:
            facts = [fact for fact in facts if fact[one] == fact[other]]
        self.rows += (rows := list(map(self.values, facts)))
        return rows


class Rule:
    """One action, ready to be joined and instantiated."""

    def __init__(self, action: Action, changing: Collection[str], limits: Limits) -> None:
        self.action, self.limits = action, limits
        tested = [literal for literal in action.preconditions if literal.name != EQUALS]
        self.conditions = [(literal, Condition(literal, action)) for literal in tested if literal.positive]
        self.relations: list[Relation] = [condition for _, condition in self.conditions]
        bound = {name for relation in self.relations for name in relation.variables}
        for parameter, objects in action.parameters.items():
            if parameter.name not in bound:
                self.relations.append(Relation([parameter], [(one,) for one in objects]))
        # A literal is instantiated by picking from the arguments followed by the action's own names.
        self.places: dict[Object | Variable, int] = {parameter: at for at, parameter in enumerate(action.parameters)}
        fluent = [literal for literal in tested if literal.name in changing]
        self.needs, self.forbids = self.pickers(fluent, True), self.pickers(fluent, False)
        self.adds, self.deletes = self.pickers(action.effects, True), self.pickers(action.effects, False)
        self.absent = self.pickers([literal for literal in tested if literal.name not in changing], False)
        equations = [literal for literal in action.preconditions if literal.name == EQUALS]
        self.equal, self.unequal = self.pickers(equations, True), self.pickers(equations, False)
        self.prices = self.pickers([part for part in action.costs if isinstance(part, Literal)], True)
        self.fixed_cost = sum(part for part in action.costs if not isinstance(part, Literal))
        self.names = tuple(name for name in self.places if not isinstance(name, Variable))
        self.step_bytes = LITERAL_BYTES * (2 + len(fluent) + len(action.effects))

    def pickers(self, literals: Iterable[Literal], positive: bool) -> list[Picker]:
        places = self.places
        return [
            picker([places.setdefault(part, len(places)) for part in (literal.name, *literal.args)])
            for literal in literals
            if literal.positive == positive
        ]

    def join(self, first: Relation, rows: list[Row]) -> list[Row]:
        """The arguments that extend these rows of one relation and satisfy all the others."""
        if not (rows and all(relation.rows for relation in self.relations)):
            return []
        columns = {name: at for at, name in enumerate(first.variables)}
        waiting = [relation for relation in self.relations if relation is not first]

        def breadth(relation: Relation) -> tuple[bool, bool, int]:
            """Tests come first, then relations that share a variable, and the smaller before the larger."""
            shared = sum(name in columns for name in relation.variables)
            return shared < len(relation.variables), not shared, len(relation.rows)

        while waiting:
            waiting.remove(relation := min(waiting, key=breadth))
            known = tuple(at for at, name in enumerate(relation.variables) if name in columns)
            index = relation.index(known, self.limits)
            key = picker([columns[relation.variables[at]] for at in known])
            matches = [index.get(key(row), ()) for row in rows]
            self.limits.require(ROW_BYTES * sum(map(len, matches)), f"grounding `{self.action.name}`")
            pairs = self.limits.polling(zip(rows, matches, strict=True))
            if not (rows := [row + rest for row, found in pairs for rest in found]):
                return []
            for name in relation.variables:
                columns.setdefault(name, len(columns))
        return list(map(picker([columns[parameter.name] for parameter in self.action.parameters]), rows))

    def steps(self, rows: list[Row], task: Task, reached: Collection[Fact]) -> Iterable[Ground]:
        """The steps with these arguments that pass the tests which never change."""
        for arguments in self.limits.polling(rows):
            row = arguments + self.names
            if self.absent and any(pick(row) in reached for pick in self.absent):
                continue
            if self.equal and any(pick(row)[1] != pick(row)[2] for pick in self.equal):
                continue
            if self.unequal and any(pick(row)[1] == pick(row)[2] for pick in self.unequal):
                continue
            cost = self.fixed_cost
            if self.prices:
                if not all(pick(row) in task.values for pick in self.prices):
                    continue
                cost += sum(task.values[pick(row)] for pick in self.prices)
            needs, forbids = [pick(row) for pick in self.needs], [pick(row) for pick in self.forbids]
            adds, deletes = [pick(row) for pick in self.adds], [pick(row) for pick in self.deletes]
            yield Ground(self.action, arguments, cost, needs, forbids, adds, deletes)


def changing_predicates(task: Task) -> set[str]:
    return {effect.name for action in task.actions for effect in action.effects}


def ground(task: Task, limits: Limits) -> list[Ground]:
    """Every step that can be taken in some reachable state, and perhaps others."""
    changing = changing_predicates(task)
    rules = [Rule(action, changing, limits) for action in limits.polling(task.actions)]
    watching: dict[tuple[Object, int], list[tuple[Rule, Condition]]] = defaultdict(list)
    for rule in rules:
        for literal, condition in rule.conditions:
            watching[literal.name, len(literal.args)].append((rule, condition))
    reached: set[Fact] = set()
    fresh: dict[tuple[Object, int], list[Fact]] = defaultdict(list)
    steps: list[Ground] = []
    size = 0

    def reach(facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact not in reached:
                reached.add(fact)
                fresh[fact[0], len(fact) - 1].append(fact)

    def fire(rule: Rule, rows: list[Row]) -> None:
        nonlocal size
        size += len(rows) * rule.step_bytes
        limits.require(size, "grounding the actions")
        for step in rule.steps(rows, task, reached):
            steps.append(step)
            reach(step.adds)

    reach(task.start)
    for rule in rules:
        if not rule.conditions:
            fire(rule, rule.join(Relation((), []), [()]))
    while fresh:
        limits.poll()
        facts = fresh.pop(predicate := next(iter(fresh)))
        for rule, condition in watching[predicate]:
            if rows := rule.join(condition, condition.admit(facts)):
                fire(rule, rows)
    return steps
