"""Which calls are plain Datalog, and so mean the same in any order of their rules' bodies.

All that the predicate reaches must be facts, or rules that `rules.py` can read. Negation and aggregates must be
stratified, and no recursive rule may compute new numbers. And for the arguments that the call binds, each test must
find its variables bound *where it is written*: `\\+ q(X), p(X)` means something else in Prolog than `p(X), \\+ q(X)`.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reasoner.core.graphs import components
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.datalog._joins import Fold, Kind
from reasoner.prolog.datalog._store import Store
from reasoner.prolog.datalog.rules import (
    Argument,
    Key,
    Literal,
    NotDatalog,
    Predicate,
    Rule,
    Translator,
    variables_in,
)
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound, Term

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

# A predicate with more rules than this is data in the shape of rules, which Prolog's indexes serve better.
MOST_RULES = 1000


class EarlyNegation(NotDatalog):
    """A negation comes before the goal that binds its variable, which is seldom what was meant."""


def pattern_of(arguments: tuple[Argument, ...], bound: set[str]) -> int:
    """A bit for each argument that is a constant or a bound variable."""
    known = (one is not None and (not isinstance(one, str) or one in bound) for one in arguments)
    return sum(1 << column for column, is_known in enumerate(known) if is_known)


def chosen(arguments: tuple[Argument, ...], pattern: int) -> tuple[Argument, ...]:
    return tuple(one for column, one in enumerate(arguments) if pattern >> column & 1)


def is_ready(literal: Literal, bound: set[str]) -> bool:
    """Whether a literal that is no MATCH has the values that it needs."""
    if literal.kind == Kind.EQUAL_TO:
        return pattern_of(literal.arguments, bound) != 0
    return variables_in(literal.arguments[literal.kind == Kind.COMPUTED :]) <= bound


def callees(predicate: Predicate) -> Iterator[Predicate]:
    return (literal.predicate for rule in predicate.rules for literal in rule.body if literal.predicate)


class Admission:
    """The program's predicates as Datalog, read when they are first needed."""

    def __init__(self, engine: "Engine", store: Store) -> None:
        self.engine, self.store = engine, store
        self.meanings: dict[Key, Predicate | None] = {}
        self.read: set[Predicate] = set()
        self.refused: set[Predicate] = set()
        self.safety: dict[tuple[Predicate, int], bool] = {}
        self.early_negations: dict[tuple[Predicate, int], Key] = {}  # For an unsafe call, whose rule has one.

    def resolve(self, key: Key) -> Predicate | None:
        """What the name means: one of the program's predicates, or with None a built-in."""
        if key not in self.meanings:
            engine = self.engine
            self.store.watch(key)
            own = engine.modules.own_predicate(*key)
            if own is None:
                self.store.watch(("user", *key[1:]))
            if own and own != key:
                self.meanings[key] = self.resolve(own)
            else:
                self.meanings[key] = own and Predicate(key[2], key, engine.has(key, Flag.TABLED))
        return self.meanings[key]

    def add_clause(self, predicate: Predicate, head: Term, body: Term) -> None:
        assert predicate.key is not None
        arguments = head.args if isinstance(head, Compound) else ()
        predicate.rules += Translator(self.resolve).rules(predicate.key[0], arguments, body)

    def read_rules(self, predicate: Predicate) -> Iterator[Predicate]:
        """Returns what it calls."""
        engine, key = self.engine, predicate.key
        if predicate in self.refused:
            raise NotDatalog
        if key and predicate not in self.read:
            self.refused.add(predicate)
            is_moded = predicate.is_tabled and any(mode is not None for mode in engine.table_modes[key])
            if is_moded or engine.has(key, Flag.NATIVE) or _catalogue.meta_arguments(engine.program, key):
                raise NotDatalog
            clauses = _catalogue.clauses_of(engine.program, key, True)
            self.store.cost += len(clauses)
            if len(clauses) > MOST_RULES:
                raise NotDatalog
            for head, body, _, _ in engine.limits.polling(clauses):
                self.add_clause(predicate, head, body)
            self.refused.remove(predicate)
            self.read.add(predicate)
        return (callee for callee in callees(predicate) if callee.level < 0)

    def admit(self, key: Key) -> bool:
        """Whether all below this predicate is Datalog. If so, its facts are mirrored and its strata numbered."""
        root = self.resolve(key)
        if root is None or root.level >= 0:
            return root is not None
        try:
            groups = list(components([root], self.read_rules))
            for members in groups:
                self.check_recursion(members)
            for members in groups:
                self.take_in(members)
        except NotDatalog:
            self.refused.add(root)
            return False
        return True

    def check_recursion(self, members: list[Predicate]) -> None:
        inside = set(members)
        for predicate in members:
            for rule in predicate.rules:
                for literal in rule.body:
                    if literal.predicate in inside and (literal.kind == Kind.ABSENT or predicate.fold or rule.has_is):
                        self.refused |= inside
                        raise NotDatalog

    def take_in(self, members: list[Predicate]) -> None:
        self.refused.update(members)
        for predicate in members:
            if predicate.key:
                predicate.facts, open_facts = self.store.mirror(predicate.key, not predicate.rules)
                for head in open_facts:
                    self.add_clause(predicate, head, "true")
            for source in predicate.counted:
                is_plain = not source.rules and source.key and self.store.is_without_repeats(source.key)
                if not (source.is_tabled or is_plain):
                    raise NotDatalog
        self.refused.difference_update(members)
        below = [callee for predicate in members for callee in callees(predicate)]
        own_sizes = [self.store.size_of(predicate.facts) for predicate in members if predicate.facts >= 0]
        level = 1 + max((callee.level for callee in below), default=-1)
        size = max([0, *own_sizes, *(callee.size for callee in below)])
        component = frozenset(members)
        for predicate in members:
            predicate.level, predicate.size, predicate.component = level, size, component

    def is_safe(self, predicate: Predicate, pattern: int) -> bool:
        """Whether, called so and run as typed, every test finds its values, and every answer is ground."""
        first = predicate, pattern
        if first not in self.safety:
            seen, pending = {first}, [first]
            try:
                while pending:
                    self.engine.limits.poll()
                    if (known := self.safety.get(call := pending.pop())) is False:
                        raise NotDatalog
                    new = set() if known else set(self.calls_of(*call)) - seen
                    seen |= new
                    pending += new
                self.safety.update(dict.fromkeys(seen, True))
            except NotDatalog as refusal:
                if isinstance(refusal, EarlyNegation) and call[0].key:
                    self.early_negations[first] = call[0].key
                self.safety[first] = False
        return self.safety[first]

    def calls_of(self, predicate: Predicate, pattern: int) -> Iterator[tuple[Predicate, int]]:
        if predicate.fold != Fold.NO_FOLD:
            keys = (1 << predicate.arity - 1) - 1
            if keys & ~pattern:
                raise NotDatalog
            pattern = keys
        for rule in predicate.rules:
            yield from calls_as_typed(rule, pattern)


def calls_as_typed(rule: Rule, pattern: int) -> Iterator[tuple[Predicate, int]]:
    bound = variables_in(chosen(rule.head, pattern))
    for at, literal in enumerate(rule.body):
        if literal.kind != Kind.MATCH and not is_ready(literal, bound):
            later = set().union(*(one.variables for one in rule.body[at:] if one.kind == Kind.MATCH))
            is_negation = literal.kind in (Kind.ABSENT, Kind.DIFFERENT)
            raise EarlyNegation if is_negation and (literal.variables - bound) & later else NotDatalog
        if literal.predicate and literal.predicate.rules:
            yield literal.predicate, pattern_of(literal.arguments, bound)
        bound |= literal.variables
    if not variables_in(rule.head) <= bound:
        raise NotDatalog
