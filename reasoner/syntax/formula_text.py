"""Formulas as text that reads back as the same formula."""

import re
from collections.abc import Collection

from reasoner.syntax.formulas import (
    CONS,
    EQUALS,
    NIL,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    children,
    free_variables,
    subformulas,
)
from reasoner.syntax.quoting import quote
from reasoner.syntax.terms import Compound, Term, Variable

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
}
KEYWORDS = frozenset(("not", "neg", "forall", "exists", *TRUTHS))
VARIABLE_NAME = re.compile(r"[u-z][0-9]*['′]*")
PLAIN_NAME = re.compile(r"[^\W\d]\w*")


def write_name(name: str, reserved: Collection[str] = ()) -> str:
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


def write_atom(atom: Atom, positive: bool = True, bound: Collection[str] = ()) -> str:
    args = [write_argument(term, bound) for term in atom.args]
    if atom.name == EQUALS and len(args) == 2:
        return (" = " if positive else " ≠ ").join(args)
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
        return f"({text})" if captures or (type(part) in SIGNS and not tighter) else text

    return write(formula, frozenset(free_variables(formula) if bound else ()))
