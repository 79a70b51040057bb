"""A typed relation: a set of rows that rules call as a predicate."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError, counted, listed
from reasoner.core.limits import Limits
from reasoner.knowledge.relations.columns import Column, Misfit
from reasoner.prolog.answers import Answers
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_rows, match_rows
from reasoner.prolog.frames import Coded, Tabular
from reasoner.prolog.rows import as_row, columns_of, iterable_rows, names_of
from reasoner.syntax.quoting import quote

if TYPE_CHECKING:
    from reasoner.knowledge.relations.database import Database

Row = tuple[Any, ...]
# The lock's job for a read that runs no rule.
READING = "true"


class Relation(Tabular):
    """The facts of one predicate, with a name and a type for each argument. `KnowledgeBase.relation` makes one."""

    def __init__(self, database: "Database", key: tuple[str, str, int], columns: Sequence[Column]) -> None:
        self._database, self._engine, self._key, self._types = database, database.engine, key, columns
        self._rules, self._rules_at = 0, -1
        self.name = key[1]
        self.columns = tuple(column.name for column in columns)

    def add(self, rows: Any) -> int:
        """Add the rows, and return how many were new. If one is wrong, none is added."""
        database, checked = self._database, self._checked(rows)
        if database.storage:
            database.storage.check_storable(self.name, self._types, checked)
        with database.transaction():
            database.journal.is_trusting = True
            try:
                return self._put(checked)
            finally:
                database.journal.is_trusting = False

    def remove(self, rows: Any) -> int:
        """Remove the rows, and return how many were there. If one is wrong, none is removed."""
        checked = self._checked(rows)
        with self._database.transaction():
            return match_rows(self._engine.program, self._key, checked, 0)

    def __len__(self) -> int:
        program = self._engine.program
        with self._engine.lock.within(None, READING):
            # Finding the predicate's rules, which are no rows, takes a pass over all its clauses.
            if self._rules_at != program.rule_changes:
                self._rules = len(_catalogue.clauses_of(program, self._key, True))
                self._rules_at = program.rule_changes
            return _catalogue.clause_count(program, self._key) - self._rules

    def __contains__(self, row: object) -> bool:
        checked = self._checked([row])
        with self._engine.lock.within(None, READING):
            return bool(match_rows(self._engine.program, self._key, checked, 2))

    def __iter__(self) -> Iterator[Row]:
        """The rows as they are now, as tuples, in the order in which they were added."""
        columns = self._columns().values()
        spread = (map(column.values.__getitem__, memoryview(column.codes or b"").cast("i")) for column in columns)
        return zip(*spread, strict=True)

    def __repr__(self) -> str:
        return f"<Relation {self.name}({', '.join(self.columns)}): {counted(len(self), 'row')}>"

    def _put(self, rows: Sequence[Row]) -> int:
        limits = Limits(memory=self._database.knowledge.memory)
        return add_rows(self._engine.program, self.name, rows, lambda _: self._key[0], as_row, limits, True)

    def _terms(self) -> list[Coded]:
        module, name, arity = self._key
        head = f"""{quote(module, "'")}:{quote(name, "'")}({", ".join(f"A{at}" for at in range(arity))})"""
        with self._engine.lock.within(None, READING):
            answers = Answers(self._engine, f"clause({head}, true)", {}, Limits(memory=self._database.knowledge.memory))
            return list(answers._columns().values())

    def _columns(self) -> dict[str, Coded]:
        return {
            kind.name: column if kind.is_as_term else Coded(list(map(kind.restored, column.values)), column.codes)
            for kind, column in zip(self._types, self._terms(), strict=True)
        }

    def _checked(self, rows: Any) -> list[Row]:
        """The rows as tuples of values of the columns' types. Most columns are checked by their classes alone."""
        table = None if type(rows) is list or isinstance(rows, Relation) else columns_of(rows)
        if table is None:
            order = self._cursor_order(rows)
            width = len(self.columns)
            tuples = [
                row if type(row) is tuple and len(row) == width else self._in_order(row, number)
                for number, row in enumerate(iterable_rows(rows), 1)
            ]
            columns: list[Sequence[Any]] = list(zip(*tuples, strict=True))
            if not tuples:
                return []
        else:
            names, columns = table[0], list(table[1])
            order = self._order_of(names, len(columns), f"the table for {self.name}")
        columns = [columns[at] for at in order] if order else columns
        for at, kind in enumerate(self._types):
            if not set(map(type, columns[at])) <= kind.sure:
                columns[at] = self._checked_column(kind, columns[at], hasattr(rows, "itertuples"))
        return list(zip(*columns, strict=True))

    def _checked_column(self, kind: Column, values: Sequence[Any], is_from_frame: bool) -> list[Any]:
        done: list[Any] = []
        try:
            for value in values:
                done.append(kind.checked(value, is_from_frame))
        except Misfit as misfit:
            raise kind.complaint(f"row {len(done) + 1} of {self.name}", values[len(done)], misfit) from None
        return done

    def _cursor_order(self, rows: Any) -> list[int] | None:
        """A DB-API cursor gives plain tuples, and their names apart. They count if they are just this relation's."""
        description = getattr(rows, "description", None)
        if description and getattr(rows, "row_factory", None) is None:
            with suppress(ReasonerError):
                return self._order_of([column[0] for column in description], len(description), "")
        return None

    def _order_of(self, names: Sequence[Any] | None, width: int, what: str) -> list[int]:
        """Where each of the relation's columns is among these."""
        wanted = f"{self.name} has {listed(self.columns, 'and')}"
        if names is None:
            if width != len(self.columns):
                raise ReasonerError(f"{what} has {counted(width, 'value')}, and {wanted}")
            return list(range(width))
        if missing := [name for name in self.columns if name not in names]:
            raise ReasonerError(f"{what} has no column {missing[0]}", hint=f"it has {', '.join(map(str, names))}")
        if width != len(self.columns):
            extra = next((name for name in names if name not in self.columns), "twice")
            raise ReasonerError(f"{what} has a column {extra} too many: {wanted}")
        return [names.index(name) for name in self.columns]

    def _in_order(self, row: Any, number: int) -> Row:
        """A row that is no plain tuple of the right length."""
        what, first = f"row {number} of {self.name}", self._types[0]
        is_value = any(isinstance(row, kind) for kind in first.classes if kind not in (object, list, tuple))
        if len(self.columns) == 1 and is_value:
            return (row,)
        names = names_of(row)
        if names is None and isinstance(row, set | frozenset):
            raise ReasonerError(f"{what} is a set, whose values have no order")
        values = tuple(row[name] for name in names) if names and hasattr(row, "values") else as_row(row)
        return tuple(values[at] for at in self._order_of(names, len(values), what))
