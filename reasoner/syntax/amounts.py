"""Arithmetic in a model's entries: exact numbers, and the names that `symbols` declares."""

from fractions import Fraction
from operator import add, floordiv, mod, mul, sub, truediv

from reasoner.core.errors import ReadError
from reasoner.core.numbers import Number, constant, symbols_named
from reasoner.syntax.tree import Node
from reasoner.syntax.values import MAX_NESTING, NUMERALS, number_of

OPERATIONS = {"+": add, "-": sub, "*": mul, "×": mul, "·": mul, "/": truediv}
WHOLE = {"//": floordiv, "div": floordiv, "mod": mod}
DIVIDING = ("/", *WHOLE)
# A short text can spell a power that would fill the memory, and nothing polls while a file is read.
MOST_BITS, MOST_TERMS = 10_000, 200


class Amounts:
    """Evaluates the arithmetic of one model.

    In a model that has symbols, every amount is a ratio of polynomials in them.
    """

    def __init__(self, model: Node) -> None:
        names = list(dict.fromkeys(name.text for line in model.all("symbols") for name in line.children))
        self.ratios: Number
        self.ratios, self.symbols = symbols_named(names) if names else (Fraction, {})
        self.numerals: dict[str, Number] = {}

    def read(self, node: Node, depth: int = 0) -> Number:
        """The value of a node of `grammars/arithmetic.lark`."""
        if depth > MAX_NESTING:
            raise ReadError(f"a value may be nested at most {MAX_NESTING // 2} deep", node.span)
        if node.kind in NUMERALS:
            if node.text not in self.numerals:
                self.numerals[node.text] = self.exactly(number_of(node))
            return self.numerals[node.text]
        if node.kind == "NAME":
            if node.text not in self.symbols:
                raise ReadError(f"unknown name `{node.text}`", node.span, f"declare it with `symbols {node.text}`")
            return self.symbols[node.text]
        if node.kind not in ("sum", "product", "power", "opposite"):
            raise ReadError("expected a number", node.span)
        value = self.read(node.children[0], depth + 1)
        if node.kind == "power":
            return power(value, self.read(node.children[1], depth + 1), node)
        for sign, operand in zip(node.children[1::2], node.children[2::2], strict=True):
            other = self.read(operand, depth + 1)
            if sign.text in DIVIDING and not other:
                raise ReadError("division by zero", operand.span)
            if sign.text in WHOLE:
                value = self.exactly(WHOLE[sign.text](plain(value, sign), plain(other, sign)))
            else:
                value = OPERATIONS[sign.text](value, other)
        return -value if node.kind == "opposite" else value

    def exactly(self, number: Fraction | int) -> Number:
        return self.ratios(number.numerator) / number.denominator


def plain(amount: Number, place: Node) -> Fraction:
    if (value := constant(amount)) is None:
        raise ReadError("this needs a number, and not a symbol", place.span)
    return Fraction(value)


def power(base: Number, exponent: Number, node: Node) -> Number:
    """Only whole exponents are taken, since any other would not leave an exact number."""
    times = plain(exponent, node.children[1])
    if times.denominator != 1:
        raise ReadError("an exponent here must be a whole number", node.children[1].span)
    if times < 0 and not base:
        raise ReadError("division by zero", node.span)
    if (value := constant(base)) is None:
        is_large = abs(times) * max(len(base.numer), len(base.denom)) ** 2 > MOST_TERMS or "**" in str(base)
    else:
        is_large = abs(times) * max(value.numerator.bit_length(), value.denominator.bit_length()) > MOST_BITS
    if is_large:
        raise ReadError("this power is too large", node.span)
    return base ** int(times) if times else base * 0 + 1
