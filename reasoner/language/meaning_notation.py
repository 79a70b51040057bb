"""From the nodes of a rule's meaning to a λ-term. Connectives group, and quantifiers reach, as in any formula."""

from functools import reduce
from typing import Any

from reasoner.core.errors import ReadError
from reasoner.language.lambdas import (
    CHILD,
    CONNECTIVES,
    CONSTANT,
    LAMBDA,
    QUANTIFIERS,
    VARIABLE,
    Expression,
    apply,
)
from reasoner.syntax.formula_reader import Bound, FormulaReader, binders
from reasoner.syntax.formulas import EQUALS, TRUTHS, children
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of

SIGNS: dict[type, str] = {kind: sign for sign, kind in (CONNECTIVES | QUANTIFIERS).items()}


def read_meaning(node: Node, most_children: float) -> Expression:
    """The λ-term after a rule's colon."""
    reader = MeaningReader(most_children)
    reader.free_names(node, 0)
    return reader.expression(node, frozenset(), 0)


def bind(binder: str, names: tuple[str, ...], body: Expression) -> Expression:
    return reduce(lambda inner, name: Expression(binder, name, (inner,)), reversed(names), body)


def from_formula(formula: Any) -> Expression:
    """The formula's units are λ-terms already."""
    if isinstance(formula, Expression):
        return formula
    sign, parts = SIGNS[type(formula)], tuple([from_formula(part) for part in children(formula)])
    return bind(sign, formula.names, parts[0]) if sign in QUANTIFIERS else Expression(sign, None, parts)


class MeaningReader(FormulaReader):
    """Reads the meaning of one rule."""

    def __init__(self, most_children: float) -> None:
        super().__init__("model")
        self.most_children = most_children

    def free_names(self, node: Node, depth: int) -> set[str]:
        # A run of prefixes, variables or arguments is flat here, but nests in the λ-term.
        depth += max((len(operand.children) - 1 for operand in node.all("operand")), default=0)
        depth += sum(1 for child in node.children if child.kind in ("equivalence", "binder"))
        depth += len(node.children) if node.kind == "application" else 0
        names = super().free_names(node, depth)
        return names.difference(binders(node)) if node.kind == "abstraction" else names

    def expression(self, node: Node, bound: Bound, depth: int) -> Expression:
        if node.kind == "abstraction":
            return bind(LAMBDA, binders(node), self.expression(node.children[-1], bound.union(binders(node)), depth))
        return from_formula(self.row(node.children, 0, bound, depth))

    def unit(self, node: Node, bound: Bound, depth: int) -> Any:
        match node:
            case Node("truth" | "term") if node.text in TRUTHS and node.text not in bound:
                return Expression("⊤" if TRUTHS[node.text] else "⊥")
            case Node("equation", [left, sign, right]):
                equation = Expression(EQUALS, None, (self.unit(left, bound, depth), self.unit(right, bound, depth)))
                return equation if sign.kind == "equals" else Expression("¬", None, (equation,))
            case Node("application", [head, *arguments]):
                values = [self.expression(argument, bound, depth) for argument in arguments]
                return reduce(apply, values, self.unit(head, bound, depth))
            case Node("group", [inner]):
                return self.expression(inner, bound, depth)
            case Node("numeral"):
                number = number_of(node)
                return Expression(CONSTANT, number if isinstance(number, int) else float(node.text.replace(" ", "")))
            case Node("CHILD"):
                if not 1 <= int(node.text[1:]) <= self.most_children:
                    raise ReadError(f"there is no child `{node.text}`", node.span, "a rule's first child is `$1`")
                return Expression(CHILD, int(node.text[1:]))
        return Expression(VARIABLE, node.text) if node.text in bound else Expression(CONSTANT, name_of(node))
