"""Expressions over variables. One object stands for many rows: `Row[i] + i for i in 1..n` is a sum of two columns.

Everything is a whole number. A fraction is a numerator with the fixed denominator `scale`, truth is 0 or 1, and a name
is a code above every number. A `group` stands for several operands in each row, those of its own operand's rows from
`data[row]` up to `data[row + 1]`. Where a division has no value, the comparison around it is false: `guards` are the
conditions waiting for one.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from reasoner.constraints.evaluation import Column, evaluate, widths
from reasoner.core.errors import ReasonerError

# Every value, even midway through an expression, is within this, so the kernels' 64 bits cannot overflow.
LARGEST = 10**18
# Values that are not numbers get codes from here up, which no number reaches.
FIRST_NAME = 1 << 60
# Expressions are walked by recursion, so their depth is bounded.
DEEPEST = 100
NUMBERS: Any = (int, Fraction, float, np.integer, np.floating, np.bool_)
NO_VALUES = np.zeros((1, 0), np.int64)
# A flag is a variable over the names `true` and `false`.
Kind = Literal["number", "truth", "name", "flag"]
NUMERIC = {"number", "truth"}


class Names:
    """The codes of one problem's values that are not numbers."""

    def __init__(self) -> None:
        self.values: list[Any] = ["true", "false"]
        self.codes: dict[Hashable, int] = {"true": FIRST_NAME, "false": FIRST_NAME + 1}

    def code(self, value: Any, add: bool = False) -> int:
        if isinstance(value, NUMBERS):
            if not abs(value) <= LARGEST or value != int(value):
                raise ReasonerError("a variable's values are names, or whole numbers of at most 18 digits")
            return int(value)
        if not isinstance(value, Hashable):
            raise ReasonerError(f"a {type(value).__name__} cannot be a variable's value")
        if value not in self.codes:
            if not add:
                raise ReasonerError(f"no variable has the value `{value}`")
            self.codes[value] = FIRST_NAME + len(self.values)
            self.values.append(value)
        return self.codes[value]

    def decoded(self, codes: Iterable[int]) -> list[Any]:
        return [code if code < FIRST_NAME else self.values[code - FIRST_NAME] for code in codes]


def operator(op: str, reflected: bool = False) -> Callable[["Expression", Any], "Expression"]:
    return lambda self, other: apply(op, other, self) if reflected else apply(op, self, other)


class Expression:
    """A term or a constraint over a problem's variables.

    Python's operators build them; `&`, `|` and `~` are the connectives. `size` bounds the magnitude.
    """

    __slots__ = ("args", "data", "depth", "guards", "kind", "names", "op", "rows", "scale", "size")
    __array_ufunc__ = None

    def __init__(
        self, op: str, args: Sequence["Expression"], rows: int, data: Any = None, size: int = 1, kind: Kind = "number"
    ) -> None:
        self.op, self.args, self.rows, self.data, self.size, self.kind = op, tuple(args), rows, data, size, kind
        self.scale = 1
        self.guards: tuple[Expression, ...] = ()
        self.depth: int = 1 + max([arg.depth for arg in args]) if args else 1
        self.names: Names | None = shared_names(args) if args else None
        if size > LARGEST:
            raise too_large()
        if self.depth > DEEPEST:
            raise ReasonerError(f"an expression may be nested at most {DEEPEST} deep")

    __add__, __radd__ = operator("sum"), operator("sum", True)
    __sub__, __rsub__ = operator("-"), operator("-", True)
    __mul__, __rmul__ = operator("*"), operator("*", True)
    __truediv__, __rtruediv__ = operator("/"), operator("/", True)
    __floordiv__, __rfloordiv__ = operator("//"), operator("//", True)
    __mod__, __rmod__ = operator("mod"), operator("mod", True)
    __pow__, __rpow__ = operator("**"), operator("**", True)
    __and__, __rand__ = operator("and"), operator("and", True)
    __or__, __ror__ = operator("or"), operator("or", True)
    __lt__, __gt__ = operator("<"), operator("<", True)
    __le__, __ge__ = operator("≤"), operator("≤", True)
    __eq__, __ne__ = operator("="), operator("≠")  # type: ignore[assignment]

    def __neg__(self) -> "Expression":
        return apply("negative", self)

    def __abs__(self) -> "Expression":
        return apply("abs", self)

    def __invert__(self) -> "Expression":
        return apply("not", self)

    def __bool__(self) -> bool:
        raise ReasonerError("an expression has no truth value yet", hint="write (a < b) & (b < c), with &, | and ~")

    def __repr__(self) -> str:
        return f"<{self.op} of {self.rows:,} rows>"

    def implies(self, other: Any) -> "Expression":
        """The constraint that `other` holds whenever this does."""
        return apply("implies", self, other)

    def among(self, values: Iterable[Any]) -> "Expression":
        """The constraint that this is one of the values."""
        if isinstance(values, range) and values.step == 1:
            return (self >= values.start) & (self < values.stop)
        return apply("or", constant(np.zeros(self.rows, bool)), *(apply("=", self, value) for value in values))

    def like(self, args: Sequence["Expression"], rows: int, data: Any) -> "Expression":
        twin = Expression(self.op, args, rows, data, self.size, self.kind)
        twin.scale, twin.names, twin.guards = self.scale, self.names, self.guards
        return twin

    def take(self, rows: Column) -> "Expression":
        """These rows of it."""
        if self.op == "group":
            counts = widths(self)[rows]
            taken = self.like([self.args[0].take(runs(self.data[:-1][rows], counts))], len(rows), starts_of(counts))
        else:
            data = self.data[rows] if self.op in ("constant", "variable") else self.data
            taken = self.like([arg.take(rows) for arg in self.args], len(rows), data)
        taken.guards = tuple(guard.take(rows) for guard in self.guards)
        return taken

    def stretched(self, rows: int) -> "Expression":
        if rows == self.rows:
            return self
        if self.rows != 1:
            raise ReasonerError(f"arrays of {self.rows:,} and {rows:,} items cannot be combined")
        if self.op in ("constant", "variable") and not self.guards:
            return self.like((), rows, np.broadcast_to(self.data, rows) if rows > 4096 else self.data.repeat(rows))
        return self.take(np.zeros(rows, np.intp))


def too_large() -> ReasonerError:
    return ReasonerError("this can have more than 18 digits, which is too large for a constraint")


def shared_names(operands: Iterable[Any]) -> Names | None:
    found = None
    for operand in operands:
        if isinstance(operand, Expression) and operand.names is not None:
            if found is not None and operand.names is not found:
                raise ReasonerError("these variables belong to different problems")
            found = operand.names
    return found


def starts_of(counts: Column) -> Column:
    starts = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=starts[1:])
    return starts


def runs(firsts: Column, counts: Column) -> Column:
    """`counts[i]` numbers from each `firsts[i]` on."""
    if len(counts) == 1:
        return np.arange(firsts[0], firsts[0] + counts[0])
    starts = starts_of(counts)
    found: Column = (firsts - starts[:-1]).repeat(counts) + np.arange(starts[-1])
    return found


def ends(column: Column) -> tuple[int, int]:
    """The least and the greatest. On a short column Python is quicker than NumPy."""
    if len(column) > 100:
        return int(column.min()), int(column.max())
    items = column.tolist() or [0]
    return min(items), max(items)


def constant(column: Column, scale: int = 1) -> Expression:
    size = max(1, *map(abs, ends(column)))
    if scale > 1 and (divisor := math.gcd(int(np.gcd.reduce(column)), scale)) > 1:
        return constant(column // divisor, scale // divisor)
    kind: Kind = "truth" if column.dtype == bool else "number"
    made = Expression("constant", (), len(column), column.astype(np.int64, copy=False), size, kind)
    made.scale = scale
    return made


def literal(values: Sequence[Any], names: Names | None) -> Expression:
    """A row for each of these numbers or names."""
    if set(map(type, values)) == {int} and (size := max(1, max(values), -min(values))) <= LARGEST:
        return Expression("constant", (), len(values), np.array(values, np.int64), size)
    if all(isinstance(value, NUMBERS) for value in values):
        if not all(abs(value) <= LARGEST for value in values):
            raise too_large()
        exact: list[Any] = [
            value if isinstance(value, int | Fraction | np.integer) else Fraction(str(float(value))) for value in values
        ]
        scale = math.lcm(*(int(value.denominator) for value in exact))
        numerators = [int(value * scale) for value in exact]
        if max([scale, *map(abs, numerators)]) > LARGEST:
            raise too_large()
        is_truth = all(isinstance(value, bool | np.bool_) for value in values) and len(values) > 0
        return constant(np.array(numerators, bool if is_truth else np.int64), scale)
    codes = np.array([(names or Names()).code(value) for value in values], np.int64)
    is_flag = codes.min() >= FIRST_NAME and codes.max() <= FIRST_NAME + 1
    made = Expression("constant", (), len(codes), codes, 1, "flag" if is_flag else "name")
    made.names = names
    return made


def expression(value: Any, names: Names | None = None) -> Expression:
    """A Python value as an expression."""
    if isinstance(value, Expression):
        return value
    if isinstance(value, range) and max(abs(value.start), abs(value.stop)) <= LARGEST:
        return constant(np.arange(value.start, value.stop, value.step))
    if isinstance(value, np.ndarray):
        return constant(value.flatten()) if value.dtype.kind in "ib" else literal(value.ravel().tolist(), names)
    return literal(value if isinstance(value, list) else [value], names)


def group(terms: Expression, starts: Column) -> Expression:
    made = Expression("group", [terms], len(starts) - 1, starts, terms.size, terms.kind)
    made.scale = terms.scale
    if terms.guards:
        made.guards = tuple(apply("and", group(guard, starts)) for guard in terms.guards)
    return made


def everywhere(term: Expression) -> Expression:
    """The condition under which a term, or each of a group of them, has a value."""
    if term.op == "group":
        return group(apply("and", *term.args[0].guards), term.data)
    return apply("and", *term.guards)


def inside(operand: Expression, change: Callable[[Expression], Expression]) -> Expression:
    return group(change(operand.args[0]), operand.data) if operand.op == "group" else change(operand)


def truth(operand: Expression) -> Expression:
    if operand.kind == "truth":
        return operand
    if operand.kind == "flag":
        return node("=", aligned([operand, literal(["true"], operand.names)]), kind="truth")
    if operand.kind == "number" and operand.op == "variable" and operand.size == 1:
        return apply("≠", operand, 0)
    raise ReasonerError(f"expected a condition, not a {operand.kind}", hint="compare it with something")


def number(operand: Expression) -> Expression:
    if operand.kind == "name":
        raise ReasonerError("names cannot be used in arithmetic, or put in order", hint="number the values instead")
    return truth(operand) if operand.kind == "flag" else operand


def aligned(operands: Sequence[Expression]) -> list[Expression]:
    for operand in operands:
        if operand.rows != 1:
            return [other.stretched(operand.rows) for other in operands]
    return list(operands)


def on_one_scale(operands: Sequence[Expression]) -> tuple[list[Expression], int]:
    if (scale := math.lcm(*[operand.scale for operand in operands])) == 1:
        return list(operands), 1

    def rescaled(term: Expression) -> Expression:
        factor = scale // term.scale
        return node("*", aligned([number(term), expression(factor)]), term.size * factor)

    return [operand if operand.scale == scale else inside(operand, rescaled) for operand in operands], scale


def node(
    op: str, args: Sequence[Expression], size: int = 1, kind: Kind = "number", scale: int = 1, data: Any = None
) -> Expression:
    """The operands have equally many rows, and the right kinds."""
    made = Expression(op, args, args[0].rows if args else 1, data, size, kind)
    if scale > LARGEST:
        raise too_large()
    made.scale = scale
    if op != "call" and {(arg.args[0] if arg.op == "group" else arg).op for arg in args} <= {"constant"}:
        made = constant(evaluate(made, NO_VALUES)[0], scale)
        made.kind = kind
    guards = [guard for arg in args for guard in arg.guards]
    if guards and kind == "truth":
        return apply("and", *guards, made)
    made.guards = tuple(guards)
    return made


def apply(op: str, *operands: Any) -> Expression:
    """The expression that an operator makes of its operands, checked for their kinds and size."""
    names = shared_names(operands)
    args = aligned([expression(operand, names) for operand in operands])
    if op in ("and", "or", "not", "implies", "iff"):
        args = [inside(arg, truth) for arg in args]
        if op in ("and", "or"):
            return node(op, spliced(op, args), kind="truth")
        return apply("=", args[0], 0) if op == "not" else node("≤" if op == "implies" else "=", args, kind="truth")
    kinds = {arg.kind for arg in args}
    if not kinds <= NUMERIC and (op not in ("=", "≠", "alldifferent") or kinds & NUMERIC):
        args = [
            inside(arg, number) if arg.kind == "flag" or op not in ("=", "≠", "alldifferent") else arg for arg in args
        ]
    if op in ("=", "≠", "alldifferent", "≤", "<"):
        return node(op, on_one_scale(args)[0], kind="truth")
    if op == "-":
        return apply("sum", args[0], -args[1])
    if op in ("sum", "min", "max"):
        return aggregate(op, *on_one_scale(args))
    if op in ("negative", "abs"):
        return node(op, args, args[0].size, scale=args[0].scale)
    if op == "*":
        # The linear propagator looks for the constant last.
        args.sort(key=lambda arg: arg.op == "constant")
        return node(op, args, args[0].size * args[1].size, scale=args[0].scale * args[1].scale)
    return quotient(*args) if op == "/" else partial_operation(op, *args)


def spliced(op: str, args: Sequence[Expression]) -> list[Expression]:
    """A long chain, a + b + c + …, stays shallow."""
    return [part for arg in args for part in (arg.args if arg.op == op and not arg.guards else [arg])]


def aggregate(op: str, args: list[Expression], scale: int) -> Expression:
    if op == "sum":
        size = sum(arg.size * (int(widths(arg).max(initial=0)) if arg.op == "group" else 1) for arg in args)
    elif not args or not np.all(sum(widths(arg) for arg in args)):
        raise ReasonerError(f"`{op}` of nothing has no value")
    else:
        size = max(arg.size for arg in args)
    return node(op, spliced(op, args), max(size, 1), scale=scale)


def quotient(dividend: Expression, divisor: Expression) -> Expression:
    if divisor.op != "constant":
        hint = "multiply both sides by it, or round down with `//`"
        raise ReasonerError("`/` divides exactly, and so only by a constant", hint=hint)
    if not divisor.data.all():
        raise ReasonerError("division by zero")
    common = 1
    for value in np.unique(divisor.data).tolist():
        if (common := math.lcm(common, value)) * divisor.scale > LARGEST:
            raise too_large()
    return dividend * constant(common // divisor.data * divisor.scale, common)


def partial_operation(op: str, left: Expression, right: Expression) -> Expression:
    if left.scale > 1 or right.scale > 1:
        raise ReasonerError(f"`{op}` takes whole numbers")
    defined = right >= 0 if op == "**" else apply("≠", right, 0)
    if defined.op == "constant" and not defined.data.all():
        raise ReasonerError("an exponent cannot be negative" if op == "**" else "division by zero")
    if op == "**" and left.size > 1 and right.size > 64:
        raise too_large()
    size = left.size**right.size if op == "**" else left.size if op == "//" else right.size
    made = node(op, [left, right], size)
    made.guards += () if defined.op == "constant" else (defined,)
    return made


def gathered(op: str, items: Iterable[Any]) -> Expression:
    """One row, over every row of every item."""
    flat: list[Any] = []
    for item in items:
        flat += [item] if isinstance(item, (Expression, str)) or not isinstance(item, Iterable) else item
    names = shared_names(flat)
    parts = [expression(item, names) for item in flat]
    if len(parts) > 1 and all(
        part.op == "variable" and part.kind == parts[0].kind and part.scale == 1 for part in parts
    ):
        merged = np.concatenate([part.data for part in parts])
        parts = [max(parts, key=lambda part: part.size).like((), len(merged), merged)]
    return apply(op, *(part if part.rows == 1 else group(part, np.array([0, part.rows])) for part in parts))


def alldifferent(*items: Any) -> Expression:
    """The constraint that no two of the terms are equal."""
    return gathered("alldifferent", items)


def total(*items: Any) -> Expression:
    """The sum of the terms."""
    return gathered("sum", items)


def minimum(*items: Any) -> Expression:
    """The least of the terms."""
    return gathered("min", items)


def maximum(*items: Any) -> Expression:
    """The greatest of the terms."""
    return gathered("max", items)


def holds(predicate: Callable[..., Any] | str, *operands: Any) -> Expression:
    """A function of the operands' values, or the name of a predicate that the question will supply."""
    names = shared_names(operands)
    args = aligned([expression(operand, names) for operand in operands])
    if not args or any(arg.scale > 1 for arg in args):
        raise ReasonerError("a predicate takes one or more whole numbers or names")
    return node("call", args, kind="truth", data=predicate)
