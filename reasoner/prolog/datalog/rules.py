"""Reading clauses as Datalog: rules whose bodies are flat lists of literals over variables and constants.

A disjunction becomes several rules. A negated conjunction and an aggregate become predicates of their own:

    big(P) :- package(P), aggregate_all(count, needs(P, _), N), N > 9.
    big(P) :- package(P), count(P, N), N > 9.          count(P, N) folds needs(P, _), for a P that is given

Whatever does not fit raises `NotDatalog`, and is then run as typed.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from reasoner.prolog.builtins.declarations import unqualified
from reasoner.prolog.datalog._joins import Fold, Kind
from reasoner.prolog.datalog._store import function_number
from reasoner.syntax.terms import Compound, Term, Variable, is_ground

Key = tuple[str, str, int]
# What a rule may have, so that it fits the kernel's words; and what its disjunctions may multiply it by.
MOST_COLUMNS, MOST_SLOTS, MOST_ALTERNATIVES = 32, 60, 64
DEEPEST = 50
LESS, EQUAL, GREATER, UNORDERED = 1, 2, 4, 8
COMPARISONS = {
    "<": LESS,
    ">": GREATER,
    "=<": LESS | EQUAL,
    ">=": GREATER | EQUAL,
    "=:=": EQUAL,
    "=\\=": LESS | GREATER | UNORDERED,
}
ORDERINGS = {"@<": LESS, "@>": GREATER, "@=<": LESS | EQUAL, "@>=": GREATER | EQUAL, "==": EQUAL}
NEGATIONS = ("\\+", "not", "tnot")
FOLDS = {"sum": Fold.SUM, "min": Fold.LEAST, "max": Fold.GREATEST}


class NotDatalog(Exception):
    """The rules use something that only the Prolog machine can run."""


class Value:
    """A constant. It is compared by identity, since Python takes 1 and 1.0 for equal."""

    def __init__(self, term: Term) -> None:
        self.term = term


# A variable is its name. None stands for one that occurs nowhere else.
Argument = str | Value | None


@dataclass(eq=False)
class Predicate:
    """One of the program's predicates, which has a `key`, or one that was made up for a part of a rule.

    An aggregate has a `fold`, and one rule: its body is the source, and its head the keys and then the value folded.
    """

    arity: int
    key: Key | None = None
    is_tabled: bool = False
    rules: list["Rule"] = field(default_factory=list)
    fold: Fold = Fold.NO_FOLD
    counted: list["Predicate"] = field(default_factory=list)  # Those that must give each answer once, for its fold.
    facts: int = -1  # The relation of its ground facts, if it has one.
    level: int = -1  # Its stratum, once it has been admitted.
    component: frozenset["Predicate"] = frozenset()
    size: int = 0  # The facts of the largest predicate below it.


class Literal(NamedTuple):
    """A goal. MATCH and ABSENT have a predicate; the other kinds are described in `_joins.pxd`."""

    kind: Kind
    arguments: tuple[Argument, ...]
    predicate: Predicate | None = None
    function: int = 0

    @property
    def variables(self) -> set[str]:
        return variables_in(self.arguments)


class Rule(NamedTuple):
    head: tuple[Argument, ...]
    body: list[Literal]
    has_is: bool = False


def variables_in(arguments: tuple[Argument, ...]) -> set[str]:
    return {argument for argument in arguments if isinstance(argument, str)}


def names_in(term: Term) -> Iterator[str]:
    """Each occurrence of a variable."""
    pending = [term]
    while pending:
        part = pending.pop()
        if isinstance(part, Variable):
            yield part.name
        elif isinstance(part, Compound | list):
            pending += reversed(part.args if isinstance(part, Compound) else part)


def argument_of(term: Term) -> Argument:
    if isinstance(term, Variable):
        return term.name
    if not is_ground(term):
        raise NotDatalog
    return Value(term)


class Translator:
    """Makes the rules of one clause. `resolve` gives the predicate that a name means, or None for a built-in."""

    def __init__(self, resolve: Callable[[Key], Predicate | None]) -> None:
        self.resolve = resolve
        self.fresh = (f"${number}" for number in count())

    def rules(self, module: str, head: tuple[Term, ...], body: Term, depth: int = 0) -> list[Rule]:
        if len(head) > MOST_COLUMNS:
            raise NotDatalog
        return [self.rule(head, goals, depth) for goals in alternatives(module, body, depth)]

    def rule(self, head: tuple[Term, ...], goals: list[tuple[str, Term]], depth: int) -> Rule:
        """A variable that only negations and aggregates mention is local to each of them."""
        outer = {name for term in head for name in names_in(term)}
        for module, goal in goals:
            match goal:
                case Compound(name, (_,)) if name in NEGATIONS and not self.resolve((module, name, 1)):
                    pass
                case Compound("aggregate_all", (_, _, result)) if not self.resolve((module, "aggregate_all", 3)):
                    outer.update(names_in(result))
                case _:
                    outer.update(names_in(goal))
        body = [literal for module, goal in goals for literal in self.literals(module, goal, outer, depth)]
        arguments = tuple(map(argument_of, head))
        every = [*arguments, *(argument for literal in body for argument in literal.arguments)]
        if len(set(every)) > MOST_SLOTS or len(body) > MOST_SLOTS:
            raise NotDatalog
        return Rule(arguments, body, any(isinstance(goal, Compound) and goal.name == "is" for _, goal in goals))

    def literals(self, module: str, goal: Term, outer: set[str], depth: int) -> list[Literal]:
        name, args = (goal.name, goal.args) if isinstance(goal, Compound) else (goal, ())
        if not isinstance(name, str) or len(args) > MOST_COLUMNS:
            raise NotDatalog
        if predicate := self.resolve((module, name, len(args))):
            return [Literal(Kind.MATCH, tuple(map(argument_of, args)), predicate)]
        steps: list[Literal] = []
        match name, args:
            case "true", ():
                pass
            case "fail" | "false", ():
                steps.append(Literal(Kind.DIFFERENT, (same := Value(0), same)))
            case "=" | "\\=" | "\\==", (_, _):
                steps.append(Literal(Kind.EQUAL_TO if name == "=" else Kind.DIFFERENT, tuple(map(argument_of, args))))
            case _, (_, _) if name in ORDERINGS:
                steps.append(Literal(Kind.ORDERED, tuple(map(argument_of, args)), None, ORDERINGS[name]))
            case _, (left, right) if name in COMPARISONS:
                sides = self.value_of(left, steps, depth), self.value_of(right, steps, depth)
                steps.append(Literal(Kind.COMPARED, sides, None, COMPARISONS[name]))
            case "is", (left, right):
                value = self.value_of(right if isinstance(right, Compound) else Compound("+", right), steps, depth)
                steps.append(Literal(Kind.EQUAL_TO, (argument_of(left), value)))
            case _, (inner,) if name in NEGATIONS:
                steps.append(self.negation(module, inner, outer, depth + 1))
            case "aggregate_all", (kind, inner, result):
                steps.append(self.aggregate(module, kind, inner, result, outer, depth + 1))
            case _:
                raise NotDatalog
        return steps

    def value_of(self, term: Term, steps: list[Literal], depth: int) -> Argument:
        """The argument that has an expression's value, after the steps that this adds."""
        if not isinstance(term, Compound):
            if not isinstance(term, Variable | int | float):
                raise NotDatalog
            return argument_of(term)
        function = function_number(term.name, len(term.args))
        if not function or depth > DEEPEST:
            raise NotDatalog
        parts = [self.value_of(part, steps, depth + 1) for part in term.args]
        steps.append(Literal(Kind.COMPUTED, (result := next(self.fresh), *parts), None, function))
        return result

    def single_call(self, module: str, goal: Term) -> Literal | None:
        """The goal, if it is one call in which no variable is repeated."""
        module, goal = unqualified(goal, module)
        name, args = (goal.name, goal.args) if isinstance(goal, Compound) else (goal, ())
        if not isinstance(name, str) or name in (",", ";") or len(args) > MOST_COLUMNS:
            return None
        predicate = self.resolve((module, name, len(args)))
        if predicate is None or max(Counter(names_in(goal)).values(), default=1) > 1:
            return None
        return Literal(Kind.MATCH, tuple(map(argument_of, args)), predicate)

    def made_up(self, module: str, names: list[str], goal: Term, depth: int) -> Literal:
        rules = self.rules(module, tuple(map(Variable, names)), goal, depth)
        return Literal(Kind.MATCH, tuple(names), Predicate(len(names), rules=rules))

    def negation(self, module: str, goal: Term, outer: set[str], depth: int) -> Literal:
        shared = [name for name in dict.fromkeys(names_in(goal)) if name in outer]
        call = self.single_call(module, goal) or self.made_up(module, shared, goal, depth)
        arguments = tuple(None if isinstance(one, str) and one not in outer else one for one in call.arguments)
        return Literal(Kind.ABSENT, arguments, call.predicate)

    def aggregate(self, module: str, kind: Term, goal: Term, result: Term, outer: set[str], depth: int) -> Literal:
        """Its source has a row for each solution of the goal: the values of all the variables that it binds."""
        fold, value = Fold.COUNT, None
        if isinstance(kind, Compound) and kind.name in FOLDS and len(kind.args) == 1:
            fold, value = FOLDS[kind.name], next(self.fresh)
            if isinstance(kind.args[0], Variable):
                value = kind.args[0].name
            else:
                goal = Compound(",", goal, Compound("is", Variable(value), kind.args[0]))
        elif kind != "count":
            raise NotDatalog
        choices = alternatives(module, goal, depth)
        if len(choices) > 1:
            raise NotDatalog
        keys = [name for name in dict.fromkeys(names_in(goal)) if name in outer]
        positive = [part for _, part in choices[0] if not (isinstance(part, Compound) and part.name in NEGATIONS)]
        if any(isinstance(part, Compound) and part.name == "aggregate_all" for part in positive):
            raise NotDatalog
        names = list(dict.fromkeys([*keys, *(name for part in positive for name in names_in(part))]))
        if value not in (None, *names) or len(keys) >= MOST_COLUMNS:
            raise NotDatalog
        source = self.single_call(module, goal)
        if source is None or len(source.variables) < len(source.arguments):
            source = self.made_up(module, names, goal, depth)
        assert source.predicate is not None
        parts = [source] if source.predicate.key else source.predicate.rules[0].body
        counted = [part.predicate for part in parts if part.kind == Kind.MATCH and part.predicate]
        predicate = Predicate(len(keys) + 1, rules=[Rule((*keys, value), [source])], fold=fold)
        predicate.counted = counted if fold in (Fold.COUNT, Fold.SUM) else []
        return Literal(Kind.MATCH, (*keys, argument_of(result)), predicate)


def alternatives(module: str, body: Term, depth: int) -> list[list[tuple[str, Term]]]:
    """The body as a disjunction of conjunctions. Each goal comes with its module."""
    if depth > DEEPEST:
        raise NotDatalog
    found: list[list[tuple[str, Term]]] = [[]]
    for part in conjuncts(body):
        owner, goal = unqualified(part, module)
        if isinstance(goal, Compound) and goal.name in (",", ";") and len(goal.args) == 2:
            branches = goal.args if goal.name == ";" else (goal,)
            choices = [choice for branch in branches for choice in alternatives(owner, branch, depth + 1)]
            found = [before + choice for before in found for choice in choices]
        else:
            found = [[*before, (owner, goal)] for before in found]
        if len(found) > MOST_ALTERNATIVES or len(found[0]) > MOST_SLOTS:
            raise NotDatalog
    return found


def conjuncts(body: Term) -> Iterator[Term]:
    while isinstance(body, Compound) and body.name == "," and len(body.args) == 2:
        yield body.args[0]
        body = body.args[1]
    yield body
