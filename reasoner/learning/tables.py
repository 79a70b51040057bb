"""Tables, held by column, and how Python's own kinds of data become one."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy

from reasoner.core.errors import ReasonerError, did_you_mean, listed
from reasoner.learning._texts import first_seen, renumber

Array: TypeAlias = numpy.ndarray[Any, Any]
MISSING = "?"
TRUE, FALSE = ("1", "true", "+", "yes", "t", "y"), ("0", "false", "-", "no", "f", "n", "-1")
# Beyond this, floats skip whole numbers.
LARGEST_EXACT = 2**53
# Text that a number would be written as.
NUMERAL = re.compile(r"-?(0|[1-9][0-9]{0,999})(\.[0-9]*[1-9])?")


class DataError(ReasonerError, ValueError):
    """Rows or options that cannot be learned from. Code written for scikit-learn expects a `ValueError`."""


class Column(NamedTuple):
    """One attribute of every row.

    Numbers, with NaN for a missing one; or with `values`, the place of each row's text there, and -1.

    A `literal` column's values are text even where they look like numbers. An index only numbers the rows.
    """

    name: str
    cells: Array
    values: list[str] | None = None
    literal: bool = False
    is_index: bool = False

    def has_numerals(self) -> bool:
        return any(map(NUMERAL.fullmatch, self.values or ()))

    def as_text(self) -> tuple[Array, list[str]]:
        if self.values is not None:
            return self.cells, self.values
        cells = self.cells
        low, high = (float(cells.min()), float(cells.max())) if len(cells) else (0, 0)
        if high - low < 256 and abs(low) < LARGEST_EXACT:
            codes = (cells - low).astype(numpy.int32)
            if (codes + low == cells).all():
                return codes, [text_of(low + step) for step in range(int(high - low) + 1)]
        numbers, places = numpy.unique(cells, return_inverse=True)
        known = numbers[~numpy.isnan(numbers)].tolist()
        return numpy.where(places < len(known), places, -1).astype(numpy.int32), [*map(text_of, known)]

    def as_numbers(self) -> Array:
        if self.values is None:
            return self.cells
        numbers = numpy.full(len(self.values) + 1, math.nan)
        for code in first_seen(self.cells, len(self.values)):
            if code >= 0:
                numbers[code] = number_in(self.values[code], self.name)
        return numbers.take(self.cells)

    def distinct(self) -> list[str]:
        """The values that its rows have, in order of appearance."""
        codes, values = self.as_text()
        return [values[code] for code in first_seen(codes, len(values)) if code >= 0]

    def known(self) -> Array:
        found: Array = self.cells == self.cells if self.values is None else self.cells >= 0
        return found

    def texts(self) -> list[str]:
        codes, values = self.as_text()
        return list(map([*values, MISSING].__getitem__, codes.tolist()))


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of one length.

    `notes` say what a reader inferred. Unless `named`, the columns' names were made up.

    In place of columns it may have a SciPy `matrix` of sparse counts. `block` is an array of floats whose rows are the
    columns, if it was made from one.
    """

    columns: Sequence[Column]
    size: int
    notes: Sequence[str] = ()
    named: bool = True
    matrix: Any = None
    block: Array | None = None
    from_python: bool = False

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"<Table of {self.size:,} rows: {', '.join(self.names):.200}>"

    @property
    def names(self) -> list[str]:
        """The columns' names."""
        return [column.name for column in self.columns]

    def __getitem__(self, name: str | int) -> Column:
        """By its name, in any case if that is clear, or by its number, from 1."""
        return self.columns[place_of(name, self.names)]

    def take(self, rows: Array) -> "Table":
        """The rows with these numbers."""
        columns = [column._replace(cells=column.cells.take(rows)) for column in self.columns]
        return Table(columns, len(rows), self.notes, self.named, None if self.matrix is None else self.matrix[rows])

    def without(self, *names: str | int) -> "Table":
        """The table less these columns."""
        own = self.names
        gone = {place_of(name, own) for name in names}
        return replace(self, columns=[column for at, column in enumerate(self.columns) if at not in gone], block=None)

    def where(self, conditions: Mapping[str, Any]) -> "Table":
        """The rows that have these values."""
        chosen = numpy.ones(self.size, bool)
        for name, value in conditions.items():
            column, text = self[name], text_of(value)
            if text == MISSING:
                chosen &= ~column.known()
            elif column.values is None:
                chosen &= column.cells == number_in(text, column.name)
            elif text in column.values:
                chosen &= column.cells == column.values.index(text)
            else:
                raise DataError(f"`{column.name}` has no value `{text}`: it has {some(column.values)}")
        return self.take(numpy.flatnonzero(chosen))

    def dense(self) -> "Table":
        return self if self.matrix is None else as_table(self.matrix.toarray())

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Each row, as texts."""
        return zip(*(column.texts() for column in self.columns), strict=True)


def place_of(name: str | int, names: Sequence[str]) -> int:
    if str(name) in names:
        return names.index(str(name))
    if isinstance(name, Integral) and 1 <= name <= len(names):
        return int(name) - 1
    alike = [at for at, other in enumerate(names) if other.casefold() == str(name).casefold()]
    if len(alike) != 1:
        hint = did_you_mean(str(name), names)
        raise DataError(f"there is no column `{name}`: the columns are {some(names)}", hint=hint)
    return alike[0]


def some(names: Sequence[str], most: int = 12) -> str:
    """The first few names, for a message."""
    shown = [f"`{name:.40}`" for name in names[:most]]
    return listed([*shown, *[f"{len(names) - most:,} more"] * (len(names) > most)] or ["none"], "and")


def plain_number(number: float) -> int | float:
    return int(number) if number % 1 == 0 and abs(number) <= LARGEST_EXACT else number


def text_of(value: Any) -> str:
    """A value's one spelling: 3.0 is `3`, and anything missing is `?`."""
    if isinstance(value, str):
        return str(value) or MISSING
    if isinstance(value, bool | numpy.bool_):
        return "true" if value else "false"
    if isinstance(value, Real) and not isinstance(value, Integral):
        return MISSING if value != value else str(plain_number(float(value)))
    return MISSING if value is None or str(value) in ("<NA>", "NaT") else str(value)


def truth_of(text: str) -> bool | None:
    """What a usual spelling of true or false means, or None for any other text."""
    return True if text.lower() in TRUE else False if text.lower() in FALSE else None


def number_in(text: str, column: str) -> float:
    if text.lower() in ("true", "false", "yes", "no", "t", "f", "y", "n", "+", "-"):
        return float(text.lower() in TRUE)
    top, slash, bottom = text.replace("−", "-").partition("/")
    try:
        number = float(top) / float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        number = math.inf
    if math.isinf(number):
        raise DataError(f"`{column}` takes numbers, and `{text:.40}` is not one")
    return number


def made_up_names(count: int) -> list[str]:
    """Names for columns that have none."""
    return [f"c{number}" for number in range(1, count + 1)]


def recoded(codes: Array, numbers: Sequence[int]) -> Array:
    """The last of the numbers is for the code -1."""
    out = numpy.empty(len(codes), numpy.int32)
    renumber(codes, numpy.array(numbers, numpy.int32), out)
    return out


def text_column(name: str, codes: Array, values: list[str]) -> Column:
    """Equal values are merged, and `?` is missing."""
    distinct = set(values)
    if len(distinct) == len(values) and MISSING not in distinct:
        return Column(name, codes, values)
    places = {MISSING: -1}
    numbers = [places.setdefault(value, len(places) - 1) for value in values]
    return Column(name, recoded(codes, [*numbers, -1]), list(places)[1:])


def coded(values: Sequence[Any]) -> tuple[Array, list[Any]]:
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return numpy.fromiter(map(places.__getitem__, values), numpy.int32, len(values)), list(places)


def column_of(name: str, data: Any) -> Column:
    """From a list, an array or a pandas Series. It holds numbers if they are numbers in Python."""
    if isinstance(data, Column):
        return data
    kind = getattr(getattr(data, "dtype", None), "kind", "O")
    if kind == "c":
        raise DataError(f"Complex data not supported, in `{name}`")
    if kind in "iu" and len(data) and data.dtype.itemsize > 4 and not is_exact(data):
        data = [None if text_of(value) == MISSING else int(value) for value in data.tolist()]
    elif kind in "iuf":
        cells = numpy.asarray(data) if isinstance(data.dtype, numpy.dtype) else data.to_numpy(float, na_value=math.nan)
        return number_column(name, cells)
    try:
        if hasattr(data, "factorize"):
            codes, uniques = data.array.factorize()
            codes, values = codes.astype(numpy.int32), uniques.tolist()
        else:
            codes, values = coded(data.tolist() if hasattr(data, "tolist") else data)
    except TypeError:
        raise DataError(f"each cell of `{name}` must be one text or number") from None
    texts = [value if type(value) is str and value else text_of(value) for value in values]
    numeric = all(
        text == MISSING or (isinstance(value, Real | Decimal) and not isinstance(value, bool))
        for value, text in zip(values, texts, strict=True)
    )
    # A float would round a large whole number, such as an id, so a column with one is kept as its digits.
    long = (value for value in values if isinstance(value, Integral | Decimal) and value == value)
    exact = not numeric or all(-LARGEST_EXACT <= value <= LARGEST_EXACT for value in long)  # type: ignore[operator]
    if numeric and exact and str(getattr(data, "dtype", "")) != "category":
        numbers = [math.nan if text == MISSING else number_in(text, name) for text in texts]
        return Column(name, numpy.array([*numbers, math.nan]).take(codes))
    literal = all(isinstance(value, str) or text == MISSING for value, text in zip(values, texts, strict=True))
    return text_column(name, codes, texts)._replace(literal=literal)


def is_exact(integers: Any) -> bool:
    """Whether floats can hold this array's or Series' whole numbers."""
    low, high = integers.min(), integers.max()
    return not isinstance(low, Integral) or max(-int(low), int(high)) <= LARGEST_EXACT


def number_column(name: str, cells: Array) -> Column:
    if cells.dtype.kind == "f" and numpy.isinf(cells).any():
        raise DataError(f"`{name}` holds an infinite number (inf)")
    return Column(name, numpy.asarray(cells, float))


def as_table(data: Any, names: Sequence[str] | None = None) -> Table:
    """From a DataFrame, a dictionary of columns, rows (lists or dictionaries), a matrix, or a list of texts."""
    if isinstance(data, Table):
        return data
    if hasattr(data, "tocsr"):
        matrix = data.tocsr()
        matrix.check_format()
        if not numpy.isfinite(matrix.data).all():
            raise DataError("a sparse matrix cannot hold NaN or inf")
        return Table((), matrix.shape[0], named=False, matrix=matrix)
    if isinstance(data, str | bytes) or not (hasattr(data, "__iter__") or hasattr(data, "__array__")):
        raise DataError(f"a table is rows, columns or a DataFrame, not a {type(data).__name__}")
    if hasattr(data, "columns") or isinstance(data, Mapping):
        keys = list(data.keys() if hasattr(data, "keys") else data.columns)
        parts = [part for _, part in data.items()] if hasattr(data, "items") else [data[key] for key in keys]
        names = names or (keys if all(isinstance(key, str) for key in keys) else None)
        if any(isinstance(part, str) or not hasattr(part, "__len__") for part in parts):
            raise DataError("a dictionary must hold a list for each column", hint="one example is `[{…}]`")
    elif hasattr(data, "__array__"):
        array = numpy.asarray(data)
        if array.ndim != 2 and not (array.ndim == 1 and array.dtype.kind in "OUT"):
            raise DataError(f"expected a 2-dimensional array, not {array.ndim}. Reshape your data")
        if (
            array.ndim == 2
            and array.dtype.kind in "iuf"
            and names is None
            and (array.dtype.kind == "f" or not array.size or is_exact(array))
        ):
            return number_table(array)
        parts = [array] if array.ndim == 1 else list(array.T)
    else:
        rows = list(data)
        if rows and all(isinstance(row, Mapping) for row in rows):
            keys = list({key: None for row in rows for key in row})
            return as_table({key: [row.get(key) for row in rows] for key in keys}, names)
        if any(isinstance(row, str) or not hasattr(row, "__len__") for row in rows):
            parts = [rows]
        elif len({len(row) for row in rows}) > 1:
            number = next(number for number, row in enumerate(rows) if len(row) != len(rows[0]))
            raise DataError(f"row {number + 1} has {len(rows[number])} values, and the first has {len(rows[0])}")
        else:
            parts = list(zip(*rows, strict=True)) if rows else [[] for _ in names or ()]
    if len({len(part) for part in parts}) > 1:
        raise DataError("the columns are not all of one length")
    if names and not len(set(names)) == len(names) == len(parts):
        raise DataError(f"there are {len(parts)} columns, which need as many different names")
    columns = [column_of(name, part) for name, part in zip(names or made_up_names(len(parts)), parts, strict=True)]
    return Table(columns, len(parts[0]) if parts else 0, named=bool(names))


def number_table(array: Array) -> Table:
    """It shares the array's memory, if that is of floats."""
    block = number_column("the array", numpy.require(array, float, "A")).cells.T
    return Table([*map(Column, made_up_names(len(block)), block)], len(array), named=False, block=block)
