"""Long chains of facts: the goal is sought backwards through definite clauses, with each subgoal's answers tabled.

Saturation spends some tens of microseconds on setting up each premise, for each strategy. This spends about one, but it
takes only facts and rules whose arguments are variables or ground terms. So finding nothing here shows nothing.

A rule's variables and constants have numbered *slots*, and a list of `values` fills them as its body is matched:

    edge(x, y) ∧ at(x) → at(y)      head at(0), body edge(1, 0), at(1)      for the call at(b), values = [b, None]
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from reasoner.core.collector import collector_paused
from reasoner.core.limits import Limits
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import Premise, letter
from reasoner.logic.proofs import Line
from reasoner.syntax.formulas import (
    EQUALS,
    ORDERS,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    write_argument,
    write_atom,
)
from reasoner.syntax.terms import Compound, String, Term, Variable, is_ground

Predicate = tuple[str, int]
Row = tuple[Any, ...]
Fact = tuple[Predicate, Row]
# The head of the rule that the goal is made into. No atom's predicate has a negative arity.
GOAL: Predicate = ("goal", -1)
# Matches allowed for each premise. A search that needs more is left to the general prover.
STEPS_A_PREMISE = 40
# Python's 1 and 1.0 are equal, but the constants are not, so floats are left out.
SIMPLE = frozenset((str, int, String))


class Pattern(NamedTuple):
    """An atom of a rule, with the slot of each argument."""

    predicate: Predicate
    slots: tuple[int, ...]


class Rule(NamedTuple):
    """A definite clause. `constants` has each slot's constant, or None for a variable."""

    head: Pattern
    body: list[Pattern]
    constants: list[Any]
    premise: Premise


class Call(NamedTuple):
    """One atom of a body, when the arguments at the positions `known` have values, which `key` picks from the slots."""

    predicate: Predicate
    known: tuple[int, ...]
    key: Callable[[Sequence[Any]], Row]
    unknown: list[tuple[int, int]]  # (position, slot)


def picker(places: Sequence[int]) -> Callable[[Sequence[Any]], Row]:
    """A function that gives the items at these places, as a tuple."""
    if len(places) == 1:
        only = places[0]
        return lambda items: (items[only],)
    return itemgetter(*places) if places else lambda items: ()


def is_constant(term: Term) -> bool:
    return type(term) in SIMPLE or isinstance(term, Compound) and is_ground(term)


def as_rule(premise: Premise, asked: Sequence[str] | None = None) -> Rule | None:
    """The premise as a rule, if it is one. With `asked`, it must be a negated goal, and those are the head."""
    formula = premise.formula
    head: Formula
    if asked is not None:
        if not isinstance(formula, Not):
            return None
        head, body = Atom("", tuple(map(Variable, asked))), formula.body
        while isinstance(body, Exists):
            body = body.body
    else:
        while isinstance(formula, ForAll):
            formula = formula.body
        head, body = (formula.right, formula.left) if isinstance(formula, Implies) else (formula, And(()))
    slots: dict[Term, int] = {}
    patterns = []
    for atom in head, *(body.parts if isinstance(body, And) else [body]):
        if not isinstance(atom, Atom) or atom.name == EQUALS:
            return None
        if not all(isinstance(term, Variable) or is_constant(term) for term in atom.args):
            return None
        numbers = tuple([slots.setdefault(term, len(slots)) for term in atom.args])
        patterns.append(Pattern((atom.name, len(numbers)), numbers))
    constants = [None if isinstance(term, Variable) else term for term in slots]
    return Rule(patterns[0] if asked is None else Pattern(GOAL, patterns[0].slots), patterns[1:], constants, premise)


def instances(rule: Rule, values: Sequence[Any]) -> list[Fact]:
    """The rule's head and then its body, with these values in its slots."""
    return [(predicate, tuple([values[slot] for slot in slots])) for predicate, slots in (rule.head, *rule.body)]


class Program:
    """Facts and rules. `derived` has each new fact in order, with its rule and the values of that rule's slots."""

    def __init__(self, premises: Iterable[Premise], limits: Limits) -> None:
        self.limits = limits
        self.facts: dict[Predicate, dict[Row, Premise | None]] = defaultdict(dict)
        self.rules: dict[Predicate, list[Rule]] = defaultdict(list)
        self.indexes: dict[tuple[Predicate, tuple[int, ...]], dict[Row, list[Row]]] = {}
        self.plans: dict[tuple[int, tuple[int, ...]], list[Call]] = {}
        self.derived: dict[Fact, tuple[Rule, list[Any]]] = {}
        for premise in limits.polling(premises):
            atom = premise.formula
            if isinstance(atom, Atom) and SIMPLE.issuperset(map(type, atom.args)):
                self.facts[atom.name, len(atom.args)][atom.args] = premise
            elif rule := as_rule(premise):
                self.rules[rule.head.predicate].append(rule)

    def add_rows(self, predicate: Predicate, rows: Iterable[Row]) -> None:
        """Facts that are made into premises only if a proof is written with them."""
        self.facts[predicate].update(dict.fromkeys([row for row in rows if SIMPLE.issuperset(map(type, row))]))

    def index(self, predicate: Predicate, known: tuple[int, ...]) -> dict[Row, list[Row]]:
        """The stated facts, by their arguments at these positions."""
        if (found := self.indexes.get((predicate, known))) is None:
            found = self.indexes[predicate, known] = {}
            key = picker(known)
            for row in self.facts.get(predicate, ()):
                found.setdefault(key(row), []).append(row)
        return found

    def plan(self, rule: Rule, known: tuple[int, ...]) -> list[Call]:
        """The body in the order to match it: always an atom with a known argument, and stated facts before rules."""
        if (calls := self.plans.get((id(rule), known))) is None:
            calls = self.plans[id(rule), known] = []
            filled = {slot for slot, value in enumerate(rule.constants) if value is not None}
            filled.update(rule.head.slots[position] for position in known)
            left = list(rule.body)
            while left:
                self.limits.poll()
                atom = min(left, key=lambda atom: (filled.isdisjoint(atom.slots), atom.predicate in self.rules))
                left.remove(atom)
                given = tuple(position for position, slot in enumerate(atom.slots) if slot in filled)
                unknown = [(position, slot) for position, slot in enumerate(atom.slots) if slot not in filled]
                calls.append(Call(atom.predicate, given, picker([atom.slots[at] for at in given]), unknown))
                filled.update(atom.slots)
        return calls

    def solve(self, goal: Rule) -> Fact | None:
        """The goal's first answer. A *task* is a rule with its plan, how far it has got, its values and its table."""
        tables: dict[Any, tuple[dict[Row, None], list[Any]]] = {}  # For each call, its answers and waiting tasks.
        tasks: deque[Any] = deque([(goal, self.plan(goal, ()), 0, goal.constants, None)])
        size = sum(map(len, self.facts.values())) + sum(map(len, self.rules.values()))
        steps = 0

        def advance(task: Any, rows: Iterable[Row]) -> None:
            nonlocal steps
            rule, calls, done, values, table = task
            for row in rows:
                steps += 1
                new = values.copy()
                for position, slot in calls[done].unknown:
                    if new[slot] is not None and new[slot] != row[position]:
                        break
                    new[slot] = row[position]
                else:
                    tasks.append((rule, calls, done + 1, new, table))

        while tasks and steps < STEPS_A_PREMISE * size:
            self.limits.poll()
            rule, calls, done, values, table = task = tasks.popleft()
            if done == len(calls):
                row = tuple([values[slot] for slot in rule.head.slots])
                if None in values or table and row in table[0]:
                    continue
                self.derived.setdefault((rule.head.predicate, row), (rule, values))
                if table is None:
                    return GOAL, row
                table[0][row] = None
                for waiting in table[1]:
                    advance(waiting, (row,))
                    if steps >= STEPS_A_PREMISE * size:
                        break
                continue
            predicate, known, pick, _ = calls[done]
            key = pick(values)
            if predicate not in self.rules:
                advance(task, self.index(predicate, known).get(key, ()))
                continue
            if (called := tables.get((predicate, known, key))) is None:
                called = tables[predicate, known, key] = dict.fromkeys(self.index(predicate, known).get(key, ())), []
                for other in self.rules[predicate]:
                    steps += 1
                    start = other.constants.copy()
                    for position, value in zip(known, key, strict=True):
                        if start[slot := other.head.slots[position]] is not None and start[slot] != value:
                            break
                        start[slot] = value
                    else:
                        tasks.append((other, self.plan(other, known), 0, start, called))
            called[1].append(task)
            advance(task, called[0])
        return None


class Derivation(Sequence[Line]):
    """How the goal follows. It is checked at once, and written out as a resolution proof when that is first read."""

    def __init__(self, program: Program, goal: Fact) -> None:
        self.values = goal[1]
        self.stated: dict[Fact, Premise | None] = {}
        self.steps: list[tuple[Fact, Rule, list[Any], list[Fact]]] = []
        wanted = {goal}
        for fact, (rule, values) in program.limits.polling(reversed(program.derived.items())):
            if fact not in wanted:
                continue
            wanted.remove(fact)
            head, *body = instances(rule, values)
            if head != fact or any(own not in (None, value) for own, value in zip(rule.constants, values, strict=True)):
                raise FaultyProof("a derived fact is no instance of its rule")
            self.steps.append((fact, rule, values, body))
            for support in body:
                if support[1] in (rows := program.facts[support[0]]):
                    self.stated[support] = rows[support[1]]
                else:
                    wanted.add(support)
        if wanted:
            raise FaultyProof("a fact is used before it is derived")
        self.steps.reverse()
        self.rules = {id(rule): rule for _, rule, _, _ in self.steps}
        self.length = len(self.stated) + len(self.rules) + sum(len(body) or 1 for *_, body in self.steps)

    @cached_property
    def lines(self) -> list[Line]:
        """The rules, the facts and the negated goal. Then each use of a rule resolves its body away, atom by atom."""
        lines: list[Line] = []
        numbers: dict[object, int] = {}  # Of the line for each fact, and for each rule by its id.
        term_text = cache(write_argument)

        @cache
        def written(fact: Fact) -> tuple[Atom, str]:
            atom, (name, arity) = Atom(fact[0][0], fact[1]), fact[0]
            if name.isidentifier() and arity:
                return atom, f"{predicate_text(name)}({', '.join(map(term_text, fact[1]))})"
            return atom, write_atom(atom)

        def denied(atom: Atom, text: str) -> str:
            return write_atom(atom, False) if atom.name in ORDERS else "¬" + text

        def add(body: list[Fact], head: Fact, *origin: Any, premise: Premise | None = None) -> int:
            literals = [(False, *written(fact)) for fact in body]
            if head[0] != GOAL:
                literals.append((True, *written(head)))
            texts = [text if sign else denied(atom, text) for sign, atom, text in literals]
            shown = tuple([literal[:2] for literal in literals])
            lines.append(Line(len(lines) + 1, " ∨ ".join(texts) or "□", *origin, shown, premise))  # type: ignore[call-arg]
            return len(lines)

        def state(rule: Rule) -> None:
            slots = dict.fromkeys(slot for atom in (*rule.body, rule.head) for slot in atom.slots)
            variables = [slot for slot in slots if rule.constants[slot] is None]
            names = letters[id(rule)] = {slot: letter(number) for number, slot in enumerate(variables)}
            terms = [Variable(names[slot]) if slot in names else own for slot, own in enumerate(rule.constants)]
            head, *body = instances(rule, terms)
            reason = "Negated query" if rule.premise.from_goal else "Premise"
            numbers[id(rule)] = add(body, head, reason, (), "", premise=rule.premise)

        letters: dict[int, dict[int, str]] = {}
        predicate_text = cache(lambda name: write_atom(Atom(name)))
        *rules, goal = self.rules.values()
        with collector_paused():
            for rule in rules:
                state(rule)
            for fact, premise in reversed(self.stated.items()):
                numbers[fact] = add([], fact, "Premise", (), "", premise=premise or Premise(written(fact)[0]))
            state(goal)
            for fact, rule, values, body in self.steps:
                bindings = [f"{name}/{term_text(values[slot])}" for slot, name in letters[id(rule)].items()]
                number, theta = numbers[id(rule)], f"{{{', '.join(bindings)}}}" if bindings else ""
                if not body:
                    number = add([], fact, "Instance", (number,), theta)
                for count, support in enumerate(body, 1):
                    parents = tuple(sorted((number, numbers[support])))
                    number, theta = add(body[count:], fact, "Resolution", parents, theta), ""
                numbers[fact] = number
        return lines

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        return self.lines[index]

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self.lines == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.lines,)
