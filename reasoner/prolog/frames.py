"""Many answers at once, as a pandas DataFrame, an Arrow table or a NumPy array.

Only the distinct values of a column become Python objects. The libraries then spread them by their codes.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.prolog.rows import needed


class Coded(NamedTuple):
    """A column: row `i` is `values[codes[i]]`. The codes are bytes of 32-bit integers; None means 0, 1, 2, …"""

    values: Sequence[Any]
    codes: bytes | None = None

    def places(self) -> Any:
        import numpy

        return numpy.arange(len(self.values)) if self.codes is None else numpy.frombuffer(self.codes, numpy.int32)

    def is_plain(self) -> bool:
        """Whether a library's own type holds it exactly. Integers among floats or gaps would be rounded."""
        kinds = set(map(type, self.values))
        return not (int in kinds and len(kinds) > 1) and list not in kinds


class Tabular:
    """The exports of something that can give its columns."""

    def _columns(self) -> dict[str, Coded]:
        raise NotImplementedError

    def to_dataframe(self) -> Any:
        """The rows as a pandas DataFrame."""
        pandas = needed("pandas", "a DataFrame")
        columns = {}
        for name, column in self._columns().items():
            distinct = pandas.Series(column.values, dtype=None if column.is_plain() else object)
            columns[name] = pandas.Series(distinct.array.take(column.places()), dtype=distinct.dtype, copy=False)
        return pandas.DataFrame(columns, copy=False)

    def to_arrow(self) -> Any:
        """The rows as a pyarrow Table."""
        pyarrow = needed("pyarrow", "an Arrow table")
        columns = {}
        for name, column in self._columns().items():
            try:
                columns[name] = pyarrow.array(column.values).take(column.places())
            except (pyarrow.ArrowException, OverflowError, UnicodeError) as error:
                raise ReasonerError(f"the column {name} has no Arrow type: {error}") from None
        return pyarrow.table(columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's interface, through which polars, DuckDB and others take the rows."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def to_numpy(self) -> Any:
        """The rows as a 2-D array: of integers or floats if all the values are, and otherwise of objects."""
        import numpy

        columns = list(self._columns().values())
        kinds = {type(value) for column in columns for value in column.values}
        fits = kinds == {int} and all(-(1 << 63) <= value < 1 << 63 for column in columns for value in column.values)
        kind = numpy.int64 if fits else float if kinds == {float} else object
        parts = [numpy.fromiter(column.values, kind, len(column.values))[column.places()] for column in columns]
        return numpy.stack(parts, axis=1) if parts else numpy.empty((0, 0))
