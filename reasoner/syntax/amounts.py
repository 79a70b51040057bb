"""Arithmetic in a model's entries: exact numbers, and the names that `symbols` declares."""

from fractions import Fraction

from reasoner.core.errors import ReadError
from reasoner.core.numbers import Number, symbols_named
from reasoner.syntax.tree import Node
from reasoner.syntax.values import MAX_NESTING, number_of


class Amounts:
    """In a model that has symbols, every amount is a ratio of polynomials in them."""

    def __init__(self, model: Node) -> None:
        names = list(dict.fromkeys(name.text for line in model.all("symbols") for name in line.children))
        self.ratios: Number
        self.ratios, self.symbols = symbols_named(names) if names else (Fraction, {})
        self.numerals: dict[str, Number] = {}

    def read(self, node: Node, depth: int = 0) -> Number:
        if depth > MAX_NESTING:
            raise ReadError(f"a value may be nested at most {MAX_NESTING // 2} deep", node.span)
        if node.kind == "NUMBER":
            if node.text not in self.numerals:
                number = Fraction(number_of(node))
                self.numerals[node.text] = self.ratios(number.numerator) / number.denominator
            return self.numerals[node.text]
        if node.kind == "NAME":
            if node.text not in self.symbols:
                raise ReadError(f"unknown name `{node.text}`", node.span, f"declare it with `symbols {node.text}`")
            return self.symbols[node.text]
        if node.kind not in ("sum", "product", "opposite"):
            raise ReadError("expected a number", node.span)
        value = self.read(node.children[0], depth + 1)
        for sign, operand in zip(node.children[1::2], node.children[2::2], strict=True):
            other = self.read(operand, depth + 1)
            if sign.kind == "over" and not other:
                raise ReadError("division by zero", operand.span)
            if node.kind == "sum":
                value = value + other if sign.kind == "plus" else value - other
            else:
                value = value * other if sign.kind == "times" else value / other
        return -value if node.kind == "opposite" else value
