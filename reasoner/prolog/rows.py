"""Rows as programs have them: sequences, named rows, arrays, and the tables of pandas, polars and Arrow.

None of those libraries is imported unless one of its objects is given.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.syntax.constants import in_microseconds

# A table's column names, if it has any, and its columns.
Columns = tuple[list[str] | None, list[list[Any]]]


def array_values(array: Any) -> list[Any]:
    return (in_microseconds(array) if array.dtype.kind in "mM" else array).tolist()  # type: ignore[no-any-return]


def series_values(series: Any) -> list[Any]:
    """Each of pandas's marks for a gap becomes None."""
    values = series.tolist()
    for row in series.isna().to_numpy().nonzero()[0].tolist():
        values[row] = None
    return values  # type: ignore[no-any-return]


def columns_of(table: Any) -> Columns | None:
    """The columns of a table or a 2-D array, with None for a missing value. For anything else, None."""
    if hasattr(table, "itertuples"):
        names = list(table.columns)
        columns = [series_values(table.iloc[:, at]) for at in range(len(names))]
        return names if all(isinstance(name, str) for name in names) else None, columns
    if hasattr(table, "iter_rows") and hasattr(table, "get_columns"):
        return list(table.columns), [column.to_list() for column in table.get_columns()]
    if record_names := getattr(getattr(table, "dtype", None), "names", None):
        return list(record_names), [array_values(table[name]) for name in record_names]
    if getattr(table, "ndim", 0) == 2 and hasattr(table, "dtype"):
        return None, [array_values(table[:, at]) for at in range(table.shape[1])]
    if hasattr(table, "__arrow_c_stream__") and not hasattr(table, "dtype") and not hasattr(table, "type"):
        table = needed("pyarrow", "reading an Arrow stream").table(table)
        return table.column_names, [column.to_pylist() for column in table.columns]
    return None


def needed(package: str, purpose: str) -> Any:
    from importlib import import_module

    try:
        return import_module(package)
    except ImportError:
        raise ReasonerError(f"{purpose} needs {package}", hint=f"run `pip install {package}`") from None


def iterable_rows(rows: Any) -> Iterable[Any]:
    is_table = hasattr(rows, "columns") and hasattr(rows, "shape")
    if is_table or isinstance(rows, str | bytes | bytearray | Mapping) or not hasattr(rows, "__iter__"):
        raise ReasonerError(f"facts are given as rows, such as a list of tuples, not as a {type(rows).__name__}")
    return rows  # type: ignore[no-any-return]


def rows_of(rows: Any) -> Iterable[Any]:
    """A table's rows. Iterating over the table itself would often give its columns, or their names.

    With no types to go by, a gap in a pandas column stays a NaN, and is refused: it has made the integers floats.
    """
    if type(rows) is list:
        return rows
    if hasattr(rows, "itertuples"):
        return rows.itertuples(index=False, name=None)  # type: ignore[no-any-return]
    table = columns_of(rows)
    return iterable_rows(rows) if table is None else zip(*table[1], strict=True)


def names_of(row: Any) -> Sequence[Any] | None:
    """The names of a row's fields, in order, if it has names."""
    if is_dataclass(row) and not isinstance(row, type):
        return [field.name for field in fields(row)]
    if hasattr(row, "_fields"):
        return row._fields  # type: ignore[no-any-return]
    if hasattr(row, "keys") and hasattr(row, "__getitem__"):
        return list(row.keys())
    return getattr(getattr(row, "dtype", None), "names", None)


def as_row(row: Any) -> tuple[Any, ...]:
    """A row's values, in order. A lone value is a row of one."""
    if isinstance(row, tuple | list):
        return tuple(row)
    if isinstance(row, Mapping | Set):
        hint = "for rows with names, declare a `relation`" if isinstance(row, Mapping) else None
        raise ReasonerError(f"a row is a tuple of values in order, not a {type(row).__name__}", hint=hint)
    if is_dataclass(row) and not isinstance(row, type):
        return tuple(getattr(row, field.name) for field in fields(row))
    is_sequence = isinstance(row, Sequence) and not isinstance(row, str | bytes | bytearray | memoryview)
    return tuple(row) if is_sequence or getattr(row, "ndim", None) or names_of(row) else (row,)
