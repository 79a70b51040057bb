"""Propositional formulas to and from `sympy.logic`."""

from itertools import count
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.syntax.formulas import (
    MAX_DEPTH,
    TOO_DEEP,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    children,
    is_propositional,
)


def to_sympy(formula: Formula) -> Any:
    """An atom becomes the symbol with its text for a name."""
    import sympy

    if not is_propositional(formula):
        raise ReasonerError("only a formula without variables or equations converts to sympy")
    kinds = {Not: sympy.Not, And: sympy.And, Or: sympy.Or, Implies: sympy.Implies, Iff: sympy.Equivalent}

    def convert(part: Formula) -> Any:
        if isinstance(part, Atom):
            return sympy.Symbol(str(part) if part.args or "(" in part.name else part.name)
        if isinstance(part, Truth):
            return sympy.true if part.value else sympy.false
        parts = [convert(child) for child in children(part)]
        return kinds[type(part)](*parts) if type(part) in kinds else parts[0]

    return convert(formula)


def from_sympy(expression: Any) -> Formula:
    """Symbols that share a name, as two `Dummy("p")` do, become `p`, `p_2` and so on."""
    import sympy

    symbols = sorted(expression.atoms(sympy.Symbol), key=sympy.default_sort_key) if hasattr(expression, "atoms") else []
    taken = {symbol.name for symbol in symbols}
    names: dict[Any, str] = {}
    first_of: dict[str, Any] = {}
    for symbol in symbols:
        names[symbol] = symbol.name
        if first_of.setdefault(symbol.name, symbol) is not symbol:
            names[symbol] = next(name for n in count(2) if (name := f"{symbol.name}_{n}") not in taken)
            taken.add(names[symbol])
    return formula_of(expression, names, 0)


def formula_of(expression: Any, names: dict[Any, str], depth: int) -> Formula:
    """The formula for a SymPy expression."""
    import sympy

    if depth > MAX_DEPTH:
        raise ReasonerError(TOO_DEEP)
    if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
        return Truth(bool(expression))
    if isinstance(expression, sympy.Symbol):
        return Atom(names[expression])
    if not isinstance(expression, sympy.logic.boolalg.BooleanFunction):
        raise ReasonerError(f"`{expression}` is not a propositional formula")
    parts = tuple([formula_of(part, names, depth + 1) for part in expression.args])
    match type(expression).__name__:
        case "Not":
            return Not(*parts)
        case "And":
            return And(parts)
        case "Or":
            return Or(parts)
        case "Implies":
            return Implies(*parts)
        case "Equivalent":
            return Iff(*parts) if len(parts) == 2 else And(tuple(map(Iff, parts, parts[1:])))
        case "Xor":
            # Joined in pairs, so that the depth is logarithmic.
            while len(parts) > 1:
                parts = (*parts[2:], Not(Iff(parts[0], parts[1])))
            return parts[0]
    return formula_of(expression.to_nnf(), names, depth + 1)
