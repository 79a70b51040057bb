"""First-order formulas. Their terms are those of `terms.py`: a `str` or number is a constant.

Formulas and their terms nest at most `MAX_DEPTH` deep, so code may recurse over them. Long conjunctions and
disjunctions are flat, and have no limit.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from reasoner.core.errors import ReasonerError
from reasoner.syntax.quoting import quote
from reasoner.syntax.terms import Compound, Term, Variable

# Formulas are walked by recursion, so their depth is bounded well within Python's own limit.
MAX_DEPTH = 150
TOO_DEEP = f"a formula may be nested at most {MAX_DEPTH} deep"
EQUALS = "="
CONS, NIL = "[|]", "[]"
# The symbols that are written between their two arguments. An operator with a higher number binds tighter.
ORDERS = ("<", ">", "≤", "≥")
OPERATORS = {"+": 1, "-": 1, "*": 2, "/": 2}


class Printable:
    """A formula, whose `str` reads back as the same formula."""

    __slots__ = ()

    def __str__(self) -> str:
        return write_formula(self)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Truth(Printable):
    """⊤ or ⊥."""

    value: bool


@dataclass(frozen=True, slots=True)
class Atom(Printable):
    """A predicate applied to terms. A proposition has no arguments. An equation is `Atom(EQUALS, (left, right))`."""

    name: str
    args: tuple[Term, ...] = ()

    def __eq__(self, other: object) -> bool:
        """Python's 1 and 1.0 are equal, but the terms are not."""
        same = isinstance(other, Atom) and (self.name, self.args) == (other.name, other.args)
        return same and [*map(type, self.args)] == [*map(type, other.args)]  # type: ignore[attr-defined]


@dataclass(frozen=True, slots=True)
class Not(Printable):
    """¬body."""

    body: "Formula"


@dataclass(frozen=True, slots=True)
class And(Printable):
    """A conjunction of any number of parts."""

    parts: tuple["Formula", ...]


@dataclass(frozen=True, slots=True)
class Or(Printable):
    """A disjunction of any number of parts."""

    parts: tuple["Formula", ...]


@dataclass(frozen=True, slots=True)
class Implies(Printable):
    """left → right."""

    left: "Formula"
    right: "Formula"


@dataclass(frozen=True, slots=True)
class Iff(Printable):
    """left ↔ right."""

    left: "Formula"
    right: "Formula"


@dataclass(frozen=True, slots=True)
class ForAll(Printable):
    """∀names body. It binds each `Variable(name)` in its body."""

    names: tuple[str, ...]
    body: "Formula"


@dataclass(frozen=True, slots=True)
class Exists(Printable):
    """∃names body."""

    names: tuple[str, ...]
    body: "Formula"


Formula: TypeAlias = Truth | Atom | Not | And | Or | Implies | Iff | ForAll | Exists
TRUE, FALSE = Truth(True), Truth(False)


def joined(kind: type[And] | type[Or], parts: Iterable[Formula]) -> Formula:
    """The flat conjunction or disjunction of any number of parts."""
    flat = tuple(inner for part in parts for inner in (children(part) if type(part) is kind else (part,)))
    return flat[0] if len(flat) == 1 else kind(flat) if flat else Truth(kind is And)


def children(formula: Formula) -> tuple[Formula, ...]:
    """The formulas directly inside this one."""
    if isinstance(formula, Atom | Truth):
        return ()
    if isinstance(formula, And | Or):
        return formula.parts
    return (formula.left, formula.right) if isinstance(formula, Implies | Iff) else (formula.body,)


def rebuilt(formula: Formula, parts: Iterable[Formula]) -> Formula:
    """The formula with these in place of its children."""
    match formula:
        case And() | Or():
            return type(formula)(tuple(parts))
        case Not() | Implies() | Iff():
            return type(formula)(*parts)
        case ForAll(names) | Exists(names):
            return type(formula)(names, *parts)
    return formula


def subformulas(formula: Formula) -> Iterator[Formula]:
    """Each before its parts, from left to right."""
    pending = [formula]
    while pending:
        yield (part := pending.pop())
        pending.extend(reversed(children(part)))


def atoms(formula: Formula) -> Iterator[Atom]:
    """Every atom in the formula."""
    return (part for part in subformulas(formula) if isinstance(part, Atom))


def subterms(terms: Iterable[Term]) -> Iterator[Term]:
    """Each before its arguments, from left to right."""
    pending = list(terms)[::-1]
    while pending:
        yield (term := pending.pop())
        if isinstance(term, Compound):
            pending.extend(reversed(term.args))


def free_variables(formula: Formula) -> list[str]:
    """Their names, in order of first occurrence."""
    found: dict[str, None] = {}
    pending: list[tuple[Formula, tuple[str, ...]]] = [(formula, ())]
    while pending:
        part, bound = pending.pop()
        if isinstance(part, Atom):
            for term in subterms(part.args):
                if isinstance(term, Variable) and term.name not in bound:
                    found[term.name] = None
        else:
            bound += part.names if isinstance(part, ForAll | Exists) else ()
            pending += [(child, bound) for child in reversed(children(part))]
    return list(found)


def closure(formula: Formula) -> Formula:
    """The formula with its free variables made universal."""
    names = free_variables(formula)
    return ForAll(tuple(names), formula) if names else formula


def is_propositional(formula: Formula) -> bool:
    """Whether its atoms are independent: it has no quantifiers, variables, equations or comparisons."""
    for part in subformulas(formula):
        if isinstance(part, ForAll | Exists):
            return False
        if isinstance(part, Atom) and part.args:
            if part.name == EQUALS or part.name in ORDERS or Variable in map(type, subterms(part.args)):
                return False
    return True


def evaluate(formula: Formula, values: Mapping[Atom, bool]) -> bool:
    """The truth of a formula without quantifiers."""
    match formula:
        case Atom():
            return values[formula]
        case Truth(value):
            return value
        case Not(body):
            return not evaluate(body, values)
        case And(parts):
            return all(evaluate(part, values) for part in parts)
        case Or(parts):
            return any(evaluate(part, values) for part in parts)
        case Implies(left, right):
            return not evaluate(left, values) or evaluate(right, values)
        case Iff(left, right):
            return evaluate(left, values) == evaluate(right, values)
    raise ReasonerError("a formula with quantifiers has no truth table")


def check_depth(formula: Formula) -> Formula:
    """The formula, unless it is nested too deep to be walked."""
    level: list[object] = [formula]
    for _ in range(MAX_DEPTH + 1):
        below: list[object] = []
        for part in level:
            if isinstance(part, Atom | Compound):
                below += part.args
            elif isinstance(part, Printable):
                below += children(part)  # type: ignore[arg-type]
        if not (level := below):
            return formula
    raise ReasonerError(TOO_DEEP)


# A formula as text that reads back as the same formula.

SIGNS: dict[type, str] = {And: " ∧ ", Or: " ∨ ", Implies: " → ", Iff: " ↔ "}
TRUTHS = {
    "⊤": True,
    "true": True,
    "True": True,
    "TRUE": True,
    "⊥": False,
    "false": False,
    "False": False,
    "FALSE": False,
    "$T": True,
    "$F": False,
}
KEYWORDS = frozenset(("not", "neg", "forall", "exists", *TRUTHS))
VARIABLE_NAME = re.compile(r"[u-z][0-9]{0,2}['′]*")
PLAIN_NAME = re.compile(r"[^\W\d]\w*")


def write_name(name: str, reserved: Collection[str] = ()) -> str:
    """A name, in quotes if it would otherwise be read as something else."""
    return name if PLAIN_NAME.fullmatch(name) and name not in reserved else quote(name, "'")


def write_argument(term: Term, bound: Collection[str] = ()) -> str:
    """A constant is quoted where it would be read as a variable. The term may be of any depth."""
    pieces = []
    pending: list[Term | tuple[str]] = [term]
    while pending:
        match item := pending.pop():
            case tuple((text,)) | Variable(text):
                pieces.append(text)
            case str(name):
                misread = VARIABLE_NAME.fullmatch(name) or name in ("X", "Y", "Z")
                pieces.append(name if name == NIL else write_name(name, (name,) if misread else bound))
            case Compound(name, (left, right)) if name in OPERATORS:
                pending += bracketed(right, OPERATORS[name] + 1)
                pending.append((f" {name} ",))
                pending += bracketed(left, OPERATORS[name])
            case Compound(name, args):
                listed = name == CONS and len(args) == 2
                pieces.append("[" if listed else write_name(name) + "(")
                pending.append(("]" if listed else ")",))
                parts = [] if listed else list(args)
                while listed and isinstance(item, Compound) and item.name == CONS and len(item.args) == 2:
                    parts.append(item.args[0])
                    item = item.args[1]
                if listed and item != NIL:
                    pending += item, (" | ",)
                for part in reversed(parts):
                    pending += part, (", ",)
                pending.pop()
            case _:
                pieces.append(str(item))
    return "".join(pieces)


def bracketed(operand: Term, tightness: int) -> list[Term | tuple[str]]:
    """The pieces of an operand, last first: in brackets if its own operator binds less tightly than this."""
    is_pair = isinstance(operand, Compound) and len(operand.args) == 2
    is_loose = is_pair and OPERATORS.get(operand.name, tightness) < tightness  # type: ignore[union-attr]
    return [(")",), operand, ("(",)] if is_loose else [operand]


def write_atom(atom: Atom, positive: bool = True, bound: Collection[str] = ()) -> str:
    """An atom or its negation, as text."""
    args = [write_argument(term, bound) for term in atom.args]
    if atom.name == EQUALS and len(args) == 2:
        return (" = " if positive else " ≠ ").join(args)
    if atom.name in ORDERS and len(args) == 2 and args[0][0] not in '["':
        return ("{} {} {}" if positive else "¬({} {} {})").format(args[0], atom.name, args[1])
    return ("" if positive else "¬") + write_name(atom.name, KEYWORDS) + (f"({', '.join(args)})" if args else "")


def write_formula(formula: Formula) -> str:
    """Every connective inside another is bracketed, but for ∧ and ∨ inside → and ↔."""
    bound = {name for part in subformulas(formula) if isinstance(part, ForAll | Exists) for name in part.names}

    def write(part: Formula, outer: frozenset[str]) -> str:
        match part:
            case Truth(value):
                return "⊤" if value else "⊥"
            case Atom():
                return write_atom(part, True, bound)
            case Not(Atom() as atom):
                return write_atom(atom, False, bound)
            case Not(body):
                return "¬" + operand(body, outer, part)
            case ForAll(names, body) | Exists(names, body):
                prefix = "".join(f"{'∀' if isinstance(part, ForAll) else '∃'}{name} " for name in names)
                return prefix + operand(body, outer.union(names), part)
        parts = [operand(child, outer, part) for child in children(part)]
        return SIGNS[type(part)].join(parts) or ("⊤" if isinstance(part, And) else "⊥")

    def operand(part: Formula, outer: frozenset[str], parent: Formula) -> str:
        tighter = isinstance(part, And | Or) and isinstance(parent, Implies | Iff)
        # A quantifier would capture a later, outer variable of the same name.
        captures = isinstance(part, ForAll | Exists) and not outer.isdisjoint(part.names)
        text = write(part, outer)
        compares = isinstance(parent, ForAll | Exists) and isinstance(part, Atom) and part.name in ORDERS
        return f"({text})" if captures or compares or (type(part) in SIGNS and not tighter) else text

    return write(formula, frozenset(free_variables(formula) if bound else ()))
