"""The Prolog program as premises: its facts and pure clauses, and what had to be left out, with the reason."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from reasoner.core.limits import Limits
from reasoner.knowledge.predicates import Predicates
from reasoner.logic.clauses import Premise
from reasoner.prolog.errors import PrologError
from reasoner.syntax.formulas import (
    CONS,
    EQUALS,
    FALSE,
    MAX_DEPTH,
    NIL,
    ORDERS,
    TRUE,
    And,
    Atom,
    Formula,
    Implies,
    Or,
    atoms,
    free_variables,
    joined,
)
from reasoner.syntax.terms import Compound, Handle, String, Term, Variable, operands

Indicator = tuple[str, int]
# A predicate with more facts than this stays in the Prolog machine, whose indexes find the ones that matter.
MANY_FACTS = 500
# Facts fetched for one constant in one position, so that a common constant does not bring in a whole table.
MOST_ABOUT_ONE = 200
CONTROL = (",", ";", "->", "*->", "|")


class Impure(Exception):
    """A clause has no reading as a formula. The argument says what it uses."""


def plain_term(term: Term, depth: int) -> Term:
    if term == NIL:
        raise Impure("the atom '[]', which a formula cannot tell from the empty list")
    if isinstance(term, str | int | float | Variable | String):
        return term
    if not isinstance(term, Handle | Compound | list):
        raise Impure("a Python value")
    if isinstance(term, Handle) or depth + (len(term) if isinstance(term, list) else 1) >= MAX_DEPTH:
        raise Impure("a stream" if isinstance(term, Handle) else "a term that is too deep")
    if isinstance(term, Compound):
        return Compound(term.name, *[plain_term(part, depth + 1) for part in term.args])
    chain: Term = NIL
    for index in reversed(range(len(term))):
        chain = Compound(CONS, plain_term(term[index], depth + index + 1), chain)
    return chain


def as_atom(goal: Term, depth: int = 0) -> Atom:
    if isinstance(goal, Compound):
        return Atom(goal.name, tuple([plain_term(part, depth + 1) for part in goal.args]))
    if isinstance(goal, str):
        return Atom(goal)
    raise Impure("a variable as a goal")


def called(body: Term) -> Iterable[Indicator]:
    pending = [body]
    for goal in pending:
        if isinstance(goal, Compound) and goal.name in (*CONTROL, "\\+"):
            pending += goal.args
        elif isinstance(goal, Compound | str):
            yield (goal, 0) if isinstance(goal, str) else (goal.name, len(goal.args))


def indicators(formula: Formula) -> set[Indicator]:
    return {(atom.name, len(atom.args)) for atom in atoms(formula)} - {(sign, 2) for sign in (EQUALS, *ORDERS)}


class ProgramPremises:
    """The program's clauses as formulas, with a record of those that have no such reading."""

    def __init__(self, predicates: Predicates, limits: Limits) -> None:
        self.predicates, self.limits = predicates, limits
        self.premises: list[Premise] = []
        self.tables: list[Table] = []
        self.left_out: dict[Indicator, str] = {}
        self.calls: dict[Indicator, set[Indicator]] = {}
        own = predicates.own()
        self.defined = set(own)
        for indicator in own:
            if predicates.is_python(*indicator):
                self.left_out[indicator] = "is written in Python"
            elif self.is_table(indicator):
                self.tables.append(Table(self, indicator))
            else:
                self.premises += self.read(indicator)

    def is_table(self, indicator: Indicator) -> bool:
        name, arity = indicator
        if not arity or self.predicates.clause_count(name, arity) <= MANY_FACTS:
            return False
        head, body = Compound(name, *[Variable()] * arity), Variable("Body")
        has_rule = Compound(",", Compound("clause", head, body), Compound("\\==", body, "true"))
        try:
            return not self.predicates.holds(has_rule, self.limits)
        except PrologError:
            return False

    def read(self, indicator: Indicator) -> list[Premise]:
        clauses = self.predicates.clauses(*indicator)
        calls = self.calls[indicator] = {goal for _, body in clauses if body != "true" for goal in called(body)}
        if ("!", 0) in calls:
            self.left_out[indicator] = "has a cut"
            return []
        premises = []
        for head, body in clauses:
            self.limits.poll()
            try:
                formula = as_atom(head) if body == "true" else Implies(self.body(body, 1), as_atom(head, 1))
                premises.append(Premise(formula, is_symbolic=True))
            except Impure as impure:
                self.left_out.setdefault(indicator, f"has a clause that uses {impure}")
        return premises

    def body(self, goal: Term, depth: int) -> Formula:
        if depth >= MAX_DEPTH:
            raise Impure("brackets that are too deep")
        if isinstance(goal, Compound) and goal.name in (",", ";") and len(goal.args) == 2:
            parts = list(operands(goal, goal.name))
            return joined(And if goal.name == "," else Or, [self.body(part, depth + 1) for part in parts])
        if goal in ("true", "fail", "false"):
            return TRUE if goal == "true" else FALSE
        atom = as_atom(goal, depth)
        if (atom.name, len(atom.args)) != (EQUALS, 2) and self.is_outside((atom.name, len(atom.args))):
            raise Impure("negation" if atom.name in ("\\+", "not") else f"{atom.name}/{len(atom.args)}")
        return atom

    def is_outside(self, indicator: Indicator) -> bool:
        """Whether it is a built-in, or belongs to a library or another module."""
        return indicator not in self.defined and (
            indicator[0] in (*CONTROL, ":") or self.predicates.is_provided(*indicator)
        )

    def missing(self, goal: Formula | None, axioms: Sequence[Premise], conjectures: Sequence[Formula]) -> str | None:
        """Something left out on which the goal may depend, through the rules or through an axiom."""
        groups = [indicators(axiom.formula) for axiom in axioms]
        stated = set[Indicator]().union(*groups)
        asked = indicators(goal) if goal else stated
        # A problem file knows nothing of Prolog, so its `member` or `true` is its own.
        foreign = stated.union(*map(indicators, conjectures))
        if outside := sorted(indicator for indicator in asked - foreign if self.is_outside(indicator)):
            return "{}/{} is built in or imported, so it gives no premises".format(*outside[0])
        links: dict[Indicator, set[Indicator]] = defaultdict(set)
        for group in *groups, *({head, *calls} for head, calls in self.calls.items()):
            for one, other in pairwise(member for member in group if member in stated or member in self.defined):
                links[one].add(other)
                links[other].add(one)
        needed = reachable(asked | (reachable(asked, links) & stated), self.calls)
        for name, arity in sorted(needed & self.left_out.keys()):
            return f"the goal may depend on {name}/{arity}, which {self.left_out[name, arity]} and was left out"
        return None


def reachable(start: set[Indicator], edges: dict[Indicator, set[Indicator]]) -> set[Indicator]:
    found, pending = set(start), list(start)
    while pending:
        new = edges.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


class Table:
    """A predicate of many facts, as `relevance.Facts`."""

    def __init__(self, program: ProgramPremises, indicator: Indicator) -> None:
        self.program, self.indicator = program, indicator
        self.size = program.predicates.clause_count(*indicator)

    def rows(self) -> list[tuple[Term, ...]]:
        heads = (head for head, _ in self.program.predicates.clauses(*self.indicator))
        return [head.args for head in heads if isinstance(head, Compound) and NIL not in head.args]

    def about(self, constant: Term) -> list[Premise]:
        name, arity = self.indicator
        found = []
        for position in range(arity):
            args = [constant if index == position else Variable(f"A{index}") for index in range(arity)]
            goal = Compound("clause", Compound(name, *args), "true")
            answers = self.program.predicates.solutions(goal, {}, self.program.limits)
            for values in islice(answers, MOST_ABOUT_ONE):
                # A fact with variables waits for `everything`, which keeps what they share.
                row = [values.get(part.name, part) if isinstance(part, Variable) else part for part in args]
                with suppress(Impure):
                    if not free_variables(fact := as_atom(Compound(name, *row))):
                        found.append(Premise(fact, is_symbolic=True))
        return found

    def everything(self) -> list[Premise]:
        return self.program.read(self.indicator)
