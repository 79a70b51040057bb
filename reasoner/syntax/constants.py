"""Python values that stand in terms as constants: which they are, how they are ordered, and how they are written."""

from enum import Enum
from typing import Any

from reasoner.core.errors import ReasonerError

# The classes whose values are known to be constants as they are. It grows as they are met.
OWN_KINDS: set[type] = {type(None), bytes, dict}
MOST_KINDS = 1000
# Families of values that have an order, by the module and name of their class. Importing those would slow start-up.
MEASURES = {
    ("datetime", "datetime"): "datetime",
    ("datetime", "date"): "date",
    ("datetime", "time"): "time",
    ("datetime", "timedelta"): "timedelta",
    ("decimal", "Decimal"): "number",
    ("fractions", "Fraction"): "number",
}
ORDERED = MEASURES | {("uuid", "UUID"): "uuid", ("builtins", "bytes"): "bytes"}
# pandas's marks for a missing value, which do not equal themselves.
GAPS = ("NAType", "NaTType")


def family(value: object, families: dict[tuple[str, str], str]) -> str | None:
    names = ((kind.__module__, kind.__name__) for kind in type(value).__mro__)
    return next((families[name] for name in names if name in families), None)


def plain(value: Any) -> Any:
    """Python's own value for one of NumPy's or another library's numbers. Any other value is returned as it is."""
    kind = type(value)
    if kind.__name__ in GAPS or (family(value, MEASURES) == "number" and is_not_a_number(value)):
        raise ReasonerError(f"{value!r} is a missing value, which equals nothing", hint="use None")
    if hasattr(kind, "dtype") and hasattr(kind, "tolist"):
        if value.dtype.kind in "mM" and type(value.tolist()) is not list and not isinstance(value.tolist(), int):
            return value.tolist()
        if value.dtype.kind in "mM" and hasattr(value, "astype"):
            return in_microseconds(value).tolist()
        return value if type(value.tolist()) is kind else value.tolist()
    if hasattr(kind, "tolist"):
        return value.tolist()
    if hasattr(kind, "__index__") and kind is not bool:
        return int(value.__index__())
    if len(OWN_KINDS) < MOST_KINDS and family(value, MEASURES) != "number":
        OWN_KINDS.add(kind)
    return value


def is_not_a_number(value: Any) -> bool:
    return hasattr(value, "is_nan") and bool(value.is_nan())


def in_microseconds(times: Any) -> Any:
    """NumPy gives a finer time as a bare count of nanoseconds."""
    import numpy

    coarse = times.astype(f"{times.dtype.kind}8[us]")
    if numpy.any((coarse != times) & ~numpy.isnat(times)):
        raise ReasonerError("a time with nanoseconds has no equal in Python", hint="round it to microseconds")
    return coarse


def measured_order(left: Any, right: Any) -> int | None:
    """-1, 0 or 1, for `<` and its kin, of which one side at least is a constant. None if they cannot be compared."""
    kinds = {"number" if isinstance(side, int | float) else family(side, MEASURES) for side in (left, right)}
    if len(kinds) > 1 or None in kinds:
        return None
    try:
        return -1 if left < right else 1 if left > right else 0 if left == right else None
    except (TypeError, ArithmeticError):  # A time with a zone and one without; or a decimal and NaN.
        return None


def precedes(left: Any, right: Any, left_code: int, right_code: int) -> bool:
    """The standard order of two unequal constants: by kind, then by value where that has an order, else arbitrarily."""
    one, other = ((family(side, ORDERED) or "", getattr(side, "tzinfo", None) is None) for side in (left, right))
    if one != other:
        return one < other
    return bool(left < right) if one[0] else (left_code, id(left)) < (right_code, id(right))


def written(value: object) -> str:
    """`<date>(2020-02-29)`. Of a program's own object only the class is shown, since its text may be private."""
    if value is None:
        return "<None>"
    if isinstance(value, Enum):
        return f"<{type(value).__name__}>({value.name})"
    return f"<{type(value).__name__}>({value if family(value, ORDERED) else hex(id(value))})"
