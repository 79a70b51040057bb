"""The meanings of a forest's phrases, with every scoping of their quantifiers (Cooper storage).

    Storage     a phrase that means a quantifier Q may instead mean λp p(z), with Q put in store under z
    Retrieval   at a sentence that means F, a stored Q may be taken out, to give Q(λz F)

A quantifier is any meaning of the shape `λp … ∀x … p(x) …`. One that holds the z of another, as in "every page of a
book", must be taken out first, or that z would be left unbound (Keller).
"""

from collections.abc import Iterator
from typing import NamedTuple

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.language.automaton import NONE
from reasoner.language.forest import Forest
from reasoner.language.lambdas import (
    APPLY,
    CHILD,
    CONSTANT,
    LAMBDA,
    QUANTIFIERS,
    STORED,
    VARIABLE,
    Expression,
    apply,
    normalise,
    subexpressions,
)
from reasoner.language.rules import rule_text

# Scopings grow as the factorial of the number of quantifiers, and this stops them.
MAX_SENSES = 20_000
# Stands for the meaning of a phrase whose rule gives none. Its name is the rule's number and the child that it lacks.
MISSING = "missing"


class Sense(NamedTuple):
    """One meaning of a phrase. `store` pairs each stored quantifier with its z."""

    core: Expression
    store: tuple[tuple[Expression, Expression], ...] = ()


def is_quantifier(meaning: Expression) -> bool:
    if meaning.operator != LAMBDA or meaning.parts[0].operator == LAMBDA:
        return False
    parts = list(subexpressions(meaning))
    quantified = {Expression(VARIABLE, part.name) for part in parts if part.operator in QUANTIFIERS}
    scope = Expression(VARIABLE, meaning.name)
    return any(part.operator == APPLY and part.parts[0] == scope and part.parts[1] in quantified for part in parts)


class Interpreter:
    """Works up the packed forest, so a phrase is interpreted once however many trees share it.

    Dictionaries serve as ordered sets. The meaning with nothing stored, which has the surface scope, comes first.
    """

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.chart = forest.chart
        self.rules = forest.grammar.rules
        self.senses: dict[int, dict[Sense, None]] = {}
        # For an arc: the senses of the children that it has matched.
        self.rows: dict[int, dict[tuple[Sense, ...], None]] = {NONE: {(): None}}
        self.made = 0
        order = forest.packed.order()
        while True:
            before = self.made
            for vertex in order:
                (self.enter_arc if self.chart.vertex(vertex)[0] >= 0 else self.enter_phrase)(vertex)
            if self.made == before or not forest.packed.cyclic:
                break

    def count(self, size: int) -> None:
        self.made += 1
        self.forest.limits.poll(1)
        self.forest.limits.require(500 * self.made, "the table of meanings")
        if size > MAX_SENSES:
            raise LimitReached(f"a phrase has more than {MAX_SENSES:,} meanings", "steps")

    def enter_arc(self, arc: int) -> None:
        ways = self.chart.ways(arc)
        rows = self.rows.setdefault(arc, {} if ways else {(): None})
        for before, child in ways:
            for row in list(self.rows.get(before, ())):
                for sense in self.senses.get(child, ()):
                    if (longer := (*row, sense)) not in rows:
                        rows[longer] = None
                        self.count(len(rows))

    def enter_phrase(self, vertex: int) -> None:
        senses = self.senses.setdefault(vertex, {})
        key, _, start, end = self.chart.vertex(vertex)
        if self.forest.is_word(vertex):
            word = self.forest.label(vertex)
            senses[Sense(Expression(CONSTANT, int(word) if word.isdecimal() and len(word) < 100 else word))] = None
            return
        for arc, _ in self.chart.ways(vertex):
            for rule in self.forest.finished_rules(arc, vertex):
                for row in self.rows.get(arc, ()):
                    sense = self.compose(rule, row)
                    is_sentence = ~key == self.forest.automaton.start
                    for other in self.retrievals(sense, senses) if is_sentence else self.storings(sense, start, end):
                        if other not in senses:
                            senses[other] = None
                            self.count(len(senses))

    def compose(self, number: int, row: tuple[Sense, ...]) -> Sense:
        rule = self.rules[number]
        if rule.meaning is None:
            return row[0] if len(row) == 1 else Sense(Expression(MISSING, (number, 0)))
        used = sorted({part.name for part in subexpressions(rule.meaning) if part.operator == CHILD})
        absent = {n: Sense(Expression(MISSING, (number, n))) for n in used if n > len(row)}
        children = {n: absent.get(n) or row[n - 1] for n in used}
        given = {Expression(CHILD, n): child.core for n, child in children.items()}
        try:
            core = normalise(rule.meaning, given, self.forest.limits)
        except ReasonerError as error:
            raise (error.at(rule.span) if rule.span else error) from None
        return Sense(core, tuple(stored for child in children.values() for stored in child.store))

    def storings(self, sense: Sense, start: int, end: int) -> Iterator[Sense]:
        yield sense
        variable = Expression(STORED, (start, end))
        if is_quantifier(sense.core) and all(variable != other for other, _ in sense.store):
            raised = Expression(LAMBDA, 0, (apply(Expression(VARIABLE, 0), variable),))
            yield Sense(raised, ((variable, sense.core), *sense.store))

    def retrievals(self, sense: Sense, known: dict[Sense, None]) -> Iterator[Sense]:
        """The sense, and each that comes of taking some quantifiers out. The last taken has the widest scope."""
        pending = [sense]
        while pending:
            core, store = sense = pending.pop()
            if sense in known:
                continue
            yield sense
            for index, (variable, quantifier) in enumerate(store):
                others = store[:index] + store[index + 1 :]
                if not any(variable in subexpressions(other) for _, other in others):
                    body = abstracted(core, variable)
                    scoped = apply(quantifier, Expression(LAMBDA, variable, (body,))) if body != core else core
                    pending.append(Sense(normalise(scoped, {}, self.forest.limits), others))

    def readings(self) -> list[Expression]:
        """The meanings of the whole sentence that have nothing left in store."""
        found = list(dict.fromkeys(row[0].core for row in self.rows[self.chart.root] if not row[0].store))
        for part in (part for reading in found for part in subexpressions(reading) if part.operator == MISSING):
            rule, child = self.rules[part.name[0]], part.name[1]
            if child:
                hint = "`$n` counts the children that were matched; write a rule for each case"
                raise ReasonerError(f"`{rule_text(rule)}` matched no child `${child}` here", rule.span, hint)
            hint = "add one after a colon, as in `S → NP VP : $1($2)`"
            raise ReasonerError(f"the rule `{rule_text(rule)}` has no meaning", rule.span, hint)
        return found


def abstracted(expression: Expression, stored: Expression) -> Expression:
    """With a variable in place of the stored phrase. It is named by that phrase, as no other variable is."""
    if expression == stored:
        return Expression(VARIABLE, stored)
    return expression._replace(parts=tuple([abstracted(part, stored) for part in expression.parts]))
