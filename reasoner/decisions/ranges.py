"""The best policy for every value of one symbol.

Solve the model at one value. That policy stays best for as long as no V(s) − Q(s, a) changes sign, so up to the nearest
roots of those formulas on either side. What is left of the line is treated in the same way.
"""

from array import array
from collections.abc import Iterable
from fractions import Fraction
from math import floor
from typing import Any, NamedTuple

from sympy import Poly

from reasoner.core.errors import ReasonerError, listed
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number
from reasoner.decisions.equations import Diverges, ExactEquations
from reasoner.decisions.model import MDP
from reasoner.decisions.policies import Policy, Values
from reasoner.decisions.results import Range

# An irrational root is held to this many, so that roots which are close still sort rightly.
DIGITS = 60


class Root(NamedTuple):
    """A value of the symbol at which the best policy may change. `near` is the root itself if that is rational."""

    near: Fraction
    is_rational: bool

    @property
    def number(self) -> Number:
        return self.near if self.is_rational else float(self.near)

    def __str__(self) -> str:
        return str(self.near) if self.is_rational and self.near.denominator < 10**9 else f"{float(self.near):.6g}"


class Piece(NamedTuple):
    """An interval of the symbol, with the policy that is best all through it."""

    low: Root | None
    high: Root | None
    policy: "array[int] | None"
    values: list[Number] | None


class Line:
    """The symbol's values, cut into pieces."""

    def __init__(self, model: MDP, limits: Limits) -> None:
        self.model, self.limits, self.symbol = model, limits, model.symbols[0]
        self.equations = ExactEquations(model, limits)
        self.factors: dict[Any, set[Root]] = {}
        self.studies: dict[bytes, tuple[list[Number], set[Root]]] = {}
        self.shares = {model.discount, 1 - model.discount, *model.tables.chances}
        # Where the model stops making sense; and without a discount, where a loop may stop paying.
        self.edges = self.roots([*self.shares, *(1 / pay.field(pay.denom) for pay in set(model.tables.payoffs))])
        self.edges |= self.roots(self.equations.rewards if model.discount == 1 else ())

    def roots(self, formulas: Iterable[Number]) -> set[Root]:
        found: set[Root] = set()
        for polynomial in {part for formula in formulas for part in (formula.numer, formula.denom)}:
            self.limits.poll(1)
            for factor, _ in () if polynomial.is_ground else polynomial.factor_list()[1]:
                if factor not in self.factors:
                    roots = Poly(factor.as_expr(), self.symbol).real_roots(radicals=False)
                    self.factors[factor] = {self.located(root) for root in roots}
                found |= self.factors[factor]
        return found

    def located(self, root: Any) -> Root:
        self.limits.poll()
        return Root(Fraction(str(root if root.is_Rational else root.evalf(DIGITS))), bool(root.is_Rational))

    def study(self, policy: "array[int]") -> tuple[list[Number], set[Root]]:
        """The policy's values as formulas, and the points at which it may stop being best."""
        if (key := policy.tobytes()) not in self.studies:
            values = self.equations.evaluate(policy)
            q = self.equations.q(values)
            losses = [value - q[pair] for state, value in enumerate(values) for pair in self.model.pairs(state)]
            self.studies[key] = values, self.roots([*losses, *(values if self.model.discount == 1 else ())])
        return self.studies[key]

    def around(self, point: Fraction) -> tuple[Piece | None, set[Root]]:
        """What holds at the point, if the model makes sense there, and where that may change."""
        if Root(point, True) in self.edges or any(
            share.as_expr().subs(self.symbol, point) < 0 for share in self.shares
        ):
            return None, self.edges
        try:
            policy = ExactEquations(self.model.at(None, {self.symbol: point}), self.limits).iterate()[0][-1].policy
        except Diverges as error:
            return Piece(None, None, None, None), self.edges | (self.study(error.last)[1] if error.last else set())
        values, roots = self.study(policy)
        return Piece(None, None, policy, values), self.edges | roots

    def pieces(self) -> list[Piece]:
        found = []
        pending: list[tuple[Root | None, Root | None]] = [(None, None)]
        while pending:
            low, high = pending.pop()
            point = between(low, high)
            piece, roots = self.around(point)
            inside = [
                root for root in roots if (not low or root.near > low.near) and (not high or root.near < high.near)
            ]
            left = max((root for root in inside if root.near <= point), default=low)
            right = min((root for root in inside if root.near >= point), default=high)
            if piece and (left != right or not left):
                found.append((point, piece._replace(low=left, high=right)))
            pending += [(low, left)] * (left != low) + [(right, high)] * (right != high)
        return [piece for _, piece in sorted(found, key=lambda entry: entry[0])]


def between(low: Root | None, high: Root | None) -> Fraction:
    """A short fraction strictly between the two."""
    if not (low and high):
        return Fraction(floor(low.near) + 1 if low else floor(high.near) - 1 if high else 0)
    middle, most = (low.near + high.near) / 2, 2
    while abs((point := middle.limit_denominator(most)) - middle) > (high.near - low.near) / 4:
        most *= 4
    return point


def best_by_range(model: MDP, limits: Limits) -> list[Range]:
    """The intervals of the symbol's values, each with its best policy."""
    if len(symbols := model.symbols) > 1:
        hint = f"add `with symbols = {{{', '.join(f'{symbol}: 1' for symbol in symbols[1:])}}}`"
        raise ReasonerError(
            f"`solve` can leave one symbol open, and this mdp has {listed(map(str, symbols), 'and')}", hint=hint
        )
    line = Line(model, limits)
    joined: list[Piece] = []
    for piece in line.pieces():
        if joined and (joined[-1].high, joined[-1].values) == (piece.low, piece.values):
            joined[-1] = joined[-1]._replace(high=piece.high)
        else:
            joined.append(piece)
    if not joined:
        raise ReasonerError(f"no range of `{line.symbol}` keeps γ and every probability within 0..1")
    return [
        Range(
            low.number if low else None,
            high.number if high else None,
            condition(str(line.symbol), low, high),
            None if policy is None else Policy(model, policy),
            None if values is None else Values(model, values),
        )
        for low, high, policy, values in joined
    ]


def condition(name: str, low: Root | None, high: Root | None) -> str:
    if not high:
        return f"{name} > {low}" if low else f"any {name}"
    return f"{low} < {name} < {high}" if low else f"{name} < {high}"
