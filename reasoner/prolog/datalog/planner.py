"""Rewrites rules so that, run bottom-up, they derive only what a call needs.

This is the method of supplementary magic sets (Beeri and Ramakrishnan, 1991). An *instance* of a predicate serves the
calls that bind certain arguments, and has a relation of the values that have been demanded. For `path(a, Y)`:

    path(X, Y) :- edge(X, Z), path(Z, Y).          so_far(X, Z) :- demand(X), edge(X, Z).
                                                   demand(Z) :- so_far(_, Z).
                                                   path(X, Y) :- so_far(X, Z), path(Z, Y).

A demand pays only when it leaves much out. So only *narrow* values are passed on: those that come from the call, a
constant or a small relation. Where there are none, the predicate is computed whole, and then serves every call. The
order here decides only what is demanded; `_joins.py` orders the loops.
"""

from collections import Counter
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from reasoner.core.errors import ReasonerWarning
from reasoner.prolog.datalog._joins import Fold, Kind, Unplannable
from reasoner.prolog.datalog._store import Store
from reasoner.prolog.datalog.admission import Admission, chosen, pattern_of
from reasoner.prolog.datalog.contexts import turned_round
from reasoner.prolog.datalog.rules import MOST_COLUMNS, Argument, Key, Literal, Predicate, Rule, Value, variables_in

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

# A relation is small beside a predicate if that rests on one this many times its size.
SMALL_SHARE = 16


class Call(NamedTuple):
    """Names an instance. A broad one's demands leave little out: it has them only because its rules need the values."""

    predicate: Predicate
    pattern: int
    is_broad: bool = False


class Instance(NamedTuple):
    demands: int
    rows: int


class Goal(NamedTuple):
    """A literal as the kernel runs it, on a relation."""

    kind: Kind
    arguments: tuple[Argument, ...]
    relation: int = 0
    function: int = 0


# A body in the order of its demands. A literal that has rules comes with the instance that serves it.
Ordered = list[tuple[Literal, Call | None]]


class Planner:
    """Gives one store the rules that its calls need."""

    def __init__(self, engine: "Engine", store: Store) -> None:
        self.store, self.engine = store, engine
        self.admission = Admission(engine, store)
        self.admit = self.admission.admit
        self.instances: dict[Call, Instance] = {}
        self.whole: set[Predicate] = set()
        self.rules: dict[Call, list[Rule]] = {}

    def plan(self, key: Key, pattern: int) -> bool:
        """Make an instance for calls that bind these arguments. False if they must run as typed."""
        predicate = self.admission.resolve(key)
        if predicate is None:
            return False
        if not self.admission.is_safe(predicate, pattern):
            if culprit := self.admission.early_negations.get((predicate, pattern)):
                message = f"a rule of {culprit[1]}/{culprit[2]} negates a variable before the goal that binds it"
                self.engine.warn(ReasonerWarning(message, hint="there it means `for no value`; put the negation last"))
            return False
        root = Call(predicate, pattern)
        known = -1
        while known != len(self.whole):  # What turns out to be needed whole need not be demanded as well.
            known = len(self.whole)
            bodies = self.bodies_below(root)
        for call in bodies:
            level = call.predicate.level
            demands = self.store.relation(call.pattern.bit_count(), -1)
            self.instances[call] = Instance(demands, self.store.relation(call.predicate.arity, level))
            if call.predicate.key and call.predicate.is_tabled and not call.is_broad:
                self.store.offer(call.predicate.key, call.pattern, *self.instances[call])
        for call, ordered in bodies.items():
            self.add_rules(call, ordered)
        return True

    def bodies_below(self, root: Call) -> dict[Call, list[Ordered]]:
        """The new instances that this one needs, each with its rules' bodies."""
        bodies: dict[Call, list[Ordered]] = {}
        pending = [root]
        while pending:
            self.engine.limits.poll()
            call = pending.pop()
            if call not in bodies and call not in self.instances:
                if not call.pattern:
                    self.whole.add(call.predicate)
                if call not in self.rules:
                    turned = None if call.is_broad else turned_round(call.predicate, call.pattern, self.admission)
                    self.rules[call] = turned or call.predicate.rules
                bodies[call] = [self.order(call, rule) for rule in self.rules[call]]
                pending += [callee for body in bodies[call] for _, callee in body if callee]
        return bodies

    def order(self, call: Call, rule: Rule) -> Ordered:
        """Tests stay behind all that is typed before them. Otherwise, what shares a narrow value goes first."""
        bound = variables_in(chosen(rule.head, call.pattern))
        narrow = set() if call.is_broad else set(bound)
        waiting, ordered = list(rule.body), Ordered()
        while waiting:
            literal = waiting[0]
            if literal.kind == Kind.MATCH:
                possible = [one for one in waiting if one.kind == Kind.MATCH and self.may_call(one, bound)]
                literal = min(possible, key=lambda one: self.rank(one, bound, narrow))
            waiting.remove(literal)
            ordered.append((literal, self.callee(call, literal, bound, narrow)))
            if self.is_narrow(call, literal, narrow):
                narrow |= literal.variables
            bound |= literal.variables
        return ordered

    def may_call(self, literal: Literal, bound: set[str]) -> bool:
        assert literal.predicate is not None
        return self.admission.is_safe(literal.predicate, pattern_of(literal.arguments, bound))

    def rank(self, literal: Literal, bound: set[str], narrow: set[str]) -> tuple[int, int]:
        """Lower goes first; among equals, as typed."""
        predicate = literal.predicate
        assert predicate is not None
        if literal.variables <= bound and not predicate.rules:
            return 0, 0
        if literal.variables & narrow:
            return 1, 0
        if pattern_of(literal.arguments, set()):
            return 2, 0
        if literal.variables & bound:
            return 3, 0
        return (5, 0) if predicate.rules else (4, self.store.size_of(predicate.facts))

    def is_narrow(self, call: Call, literal: Literal, narrow: set[str]) -> bool:
        predicate = literal.predicate
        if pattern_of(literal.arguments, narrow) and (predicate is None or predicate.fold == Fold.NO_FOLD):
            return predicate is not None or literal.kind == Kind.EQUAL_TO or literal.variables & narrow != set()
        if predicate is None or predicate.rules:
            return False
        return SMALL_SHARE * self.store.size_of(predicate.facts) <= call.predicate.size

    def callee(self, call: Call, literal: Literal, bound: set[str], narrow: set[str]) -> Call | None:
        predicate = literal.predicate
        if predicate is None or not predicate.rules:
            return None
        pattern, wanted = pattern_of(literal.arguments, bound), pattern_of(literal.arguments, narrow)
        if predicate.fold != Fold.NO_FOLD:
            keys = (1 << predicate.arity - 1) - 1
            return Call(predicate, keys, bool(keys) and not wanted & keys)
        if predicate in self.whole:
            return Call(predicate, 0)
        if predicate is call.predicate and not call.pattern & ~pattern:
            return call
        if self.admission.is_safe(predicate, wanted):
            return Call(predicate, wanted)
        return Call(predicate, pattern, not wanted)

    def add_rules(self, call: Call, bodies: list[Ordered]) -> None:
        predicate, (demands, rows) = call.predicate, self.instances[call]
        if predicate.fold != Fold.NO_FOLD:
            return self.add_fold(call, *bodies[0][0])
        if predicate.facts >= 0:
            names: tuple[Argument, ...] = tuple(map(str, range(predicate.arity)))
            wanted = [Goal(Kind.MATCH, chosen(names, call.pattern), demands)] if call.pattern else []
            self.emit(predicate.level, rows, names, [*wanted, Goal(Kind.MATCH, names, predicate.facts)])
        for rule, ordered in zip(self.rules[call], bodies, strict=True):
            goals = [Goal(Kind.MATCH, chosen(rule.head, call.pattern), demands)] if call.pattern else []
            for at, (literal, callee) in enumerate(ordered):
                if callee and callee.pattern:
                    later = variables_in(rule.head).union(*(one.variables for one, _ in ordered[at:]))
                    goals = self.add_demand(predicate.level, goals, literal, callee, later)
                goals.append(self.goal_for(literal, callee))
            if not call.pattern and not any(callee and callee.pattern for _, callee in ordered):
                inside = {
                    self.instances[one].rows for _, one in ordered if one and one.predicate in predicate.component
                }
                goals = self.factored(predicate.level, rule.head, goals, inside)
            self.emit(predicate.level, rows, rule.head, goals)

    def factored(self, level: int, head: tuple[Argument, ...], goals: list[Goal], recursive: set[int]) -> list[Goal]:
        """Where a rule recurses twice, keep the join of one call with the facts that lead to it.

        In `load(Y, X), points(X, Z), points(Z, W)`, each new `points(Z, W)` would otherwise go through all the X that
        point to Z, to find the few that are loaded from.
        """
        calls = [goal for goal in goals if goal.kind == Kind.MATCH and goal.relation in recursive]
        others = [goal for goal in goals if goal.kind == Kind.MATCH and goal.relation not in recursive]
        for pair in product(others, calls if len(calls) > 1 else ()):
            rest = [goal for goal in goals if goal is not pair[0] and goal is not pair[1]]
            outside = variables_in(head).union(*(variables_in(goal.arguments) for goal in rest))
            one, other = (variables_in(goal.arguments) for goal in pair)
            kept = tuple(sorted((one | other) & outside))
            if one & other and not one & other & outside and len(kept) <= MOST_COLUMNS:
                joined = self.store.relation(len(kept), level)
                self.emit(level, joined, kept, list(pair))
                return [Goal(Kind.MATCH, kept, joined), *rest]
        return goals

    def goal_for(self, literal: Literal, callee: Call | None) -> Goal:
        relation = self.instances[callee].rows if callee else literal.predicate.facts if literal.predicate else 0
        return Goal(literal.kind, literal.arguments, relation, literal.function)

    def add_demand(self, level: int, goals: list[Goal], literal: Literal, callee: Call, later: set[str]) -> list[Goal]:
        """Demand the literal's bound arguments after these goals. Returns the goals with which the rule goes on."""
        wanted = Goal(Kind.MATCH, chosen(literal.arguments, callee.pattern), self.instances[callee].demands)
        if goals == [wanted]:
            return goals
        # A lone relation needs no copy, unless it is negated after: a new fact must not be taken for an old demand.
        if len(goals) > 1 or (goals and literal.kind == Kind.ABSENT):
            kept = tuple(sorted(later & set().union(*(variables_in(goal.arguments) for goal in goals))))
            if len(kept) > MOST_COLUMNS:
                raise Unplannable
            so_far = self.store.relation(len(kept), level)
            self.emit(level, so_far, kept, goals)
            goals = [Goal(Kind.MATCH, kept, so_far)]
        self.emit(level, wanted.relation, wanted.arguments, goals)
        return goals

    def add_fold(self, call: Call, source: Literal, callee: Call | None) -> None:
        predicate, (demands, rows) = call.predicate, self.instances[call]
        *keys, value = predicate.rules[0].head
        if not keys:
            self.emit(predicate.level, demands, (), [])
        if callee and callee.pattern:
            self.add_demand(predicate.level, [Goal(Kind.MATCH, tuple(keys), demands)], source, callee, set())
        slots = {name: slot for slot, name in enumerate(keys)}
        slots.setdefault(value, len(keys) + 1)
        literals = [
            (Kind.MATCH, demands, 0, range(len(keys))),
            (Kind.MATCH, self.goal_for(source, callee).relation, 0, [slots.get(name, -1) for name in source.arguments]),
            (Kind.MATCH, rows, 0, range(len(keys) + 1)),
        ]
        self.store.add_rule(predicate.level, literals, {}, predicate.fold, slots[value])

    def emit(self, level: int, relation: int, head: tuple[Argument, ...], body: list[Goal]) -> None:
        """Give the store a rule, with a slot for each constant and each variable that occurs twice."""
        goals = [*body, Goal(Kind.MATCH, head, relation)]
        uses = Counter(one for goal in goals for one in goal.arguments if one is not None)
        tested = {one for goal in goals if goal.kind > Kind.ABSENT for one in goal.arguments}
        needed = [one for one, count in uses.items() if count > 1 or one in tested or isinstance(one, Value)]
        slots: dict[Argument, int] = {one: slot for slot, one in enumerate(needed)}
        literals = [(g.kind, g.relation, g.function, [slots.get(one, -1) for one in g.arguments]) for g in goals]
        self.store.add_rule(level, literals, {slots[one]: one.term for one in needed if isinstance(one, Value)})
