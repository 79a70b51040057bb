"""The SQLite file that keeps the rows of typed relations.

One process has it at a time, by SQLite's exclusive lock, which the system frees when that process dies. Each commit is
synced to the write-ahead log before it returns.
"""

import ctypes
import gc
import json
import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from reasoner.core.errors import ReasonerError, listed
from reasoner.knowledge.relations.columns import Column, Misfit
from reasoner.knowledge.relations.encoding import STORABLE, decoded, encoded, row_text

APPLICATION_ID = 0x52534E52  # "RSNR"
FORMAT_VERSION = 1
SCHEMA = (
    "CREATE TABLE relations (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, columns TEXT NOT NULL)",
    "CREATE TABLE rows (relation INTEGER NOT NULL REFERENCES relations, row TEXT NOT NULL, UNIQUE (relation, row))",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
# Seconds to wait for a process that is just ending.
BUSY_WAIT = 0.25
Rows = Sequence[Sequence[Any]]
# A relation's name and columns, the rows to remove, and those to add.
Change = tuple[str, Sequence[Column], Rows, Rows]
every_storage: "weakref.WeakSet[Storage]" = weakref.WeakSet()


class Storage:
    """An open file. Its owner holds the knowledge base's lock. `commits` counts the writes that it has taken."""

    def __init__(self, path: str) -> None:
        self.path, self.commits = path, 0
        self.connection: sqlite3.Connection | None = None
        self.why_closed = "it has been closed"
        try:
            try:
                self.connect()
            except sqlite3.OperationalError:
                gc.collect()  # A knowledge base that was dropped keeps its file until it is collected.
                self.connect()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                hint = "only one knowledge base may have it open: `close()` the other, or share that one"
                raise ReasonerError(f"{path} is in use by another process or knowledge base", hint=hint) from None
            raise ReasonerError(f"{path} cannot be opened as a store of relations: {error}") from None
        every_storage.add(self)

    def connect(self) -> None:
        connection = sqlite3.connect(
            os.path.abspath(self.path), BUSY_WAIT, isolation_level=None, check_same_thread=False
        )
        try:
            for setting in "locking_mode = EXCLUSIVE", "synchronous = FULL", "fullfsync = ON", "trusted_schema = OFF":
                connection.execute(f"PRAGMA {setting}")
            connection.execute("BEGIN EXCLUSIVE")
            self.check_format(connection)
            connection.execute("COMMIT")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("BEGIN EXCLUSIVE")
            connection.execute("COMMIT")
        except BaseException:
            connection.close()
            raise
        self.connection = connection

    def check_format(self, connection: sqlite3.Connection) -> None:
        """An empty file is given the schema. Another program's database is left as it is."""
        (owner,), (version,) = (
            connection.execute(f"PRAGMA {it}").fetchone() for it in ("application_id", "user_version")
        )
        if not owner and not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
            for statement in SCHEMA:
                connection.execute(statement)
        elif owner != APPLICATION_ID:
            raise ReasonerError(
                f"{self.path} is another program's database", hint="give the relations a file of their own"
            )
        elif version > FORMAT_VERSION:
            message = f"{self.path} has format {version}, and this release reads up to {FORMAT_VERSION}"
            raise ReasonerError(message, hint="upgrade reasoner")

    def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            connection.close()

    @contextmanager
    def using(self, verb: str) -> Iterator[sqlite3.Connection]:
        if self.connection is None:
            raise ReasonerError(f"{self.path} cannot be {verb}: {self.why_closed}")
        try:
            yield self.connection
        except (sqlite3.Error, UnicodeError) as error:
            raise ReasonerError(f"{self.path} cannot be {verb}: {error}") from None

    def number_of(self, connection: sqlite3.Connection, name: str, columns: Sequence[Column]) -> int | None:
        """The relation's id, if the file has it."""
        found = connection.execute("SELECT id, columns FROM relations WHERE name = ?", [name]).fetchone()
        if found and found[1] != json.dumps(names := [column.name for column in columns]):
            message = f"{self.path} has {name} with the columns {found[1]}, not {listed(names, 'and')}"
            raise ReasonerError(message, hint="to change them, declare a new relation and add the old one's rows to it")
        return found[0] if found else None

    def rows(self, name: str, columns: Sequence[Column]) -> list[tuple[Any, ...]]:
        """The relation's rows, oldest first, checked against the types that it is now declared with."""
        with self.using("read") as connection:
            number = self.number_of(connection, name, columns)
            texts = connection.execute("SELECT row FROM rows WHERE relation = ? ORDER BY rowid", [number]).fetchall()
        return [self.read_row(text, name, columns, at) for at, (text,) in enumerate(texts, 1)]

    def read_row(self, text: str, name: str, columns: Sequence[Column], number: int) -> tuple[Any, ...]:
        values: list[Any] = []
        try:
            for data, column in zip(json.loads(text), columns, strict=True):
                values.append(value := data if type(data) is str else decoded(data, column))
                if type(value) not in column.sure:
                    column.check_term(value)
        except Misfit as misfit:
            raise column.complaint(f"{self.path}: row {number} of {name}", value, misfit) from None
        except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError, OSError):
            where = f"row {number} of {name}, column {columns[min(len(values), len(columns) - 1)].name}"
            hint = "if it names a member of an enum, the column's type must still have it"
            raise ReasonerError(f"{self.path}: {where}, cannot be read: {text!s:.200}", hint=hint) from None
        return tuple(values)

    def check_storable(self, name: str, columns: Sequence[Column], rows: Rows) -> None:
        for at, column in enumerate(columns):
            for number, row in enumerate(rows, 1):
                try:
                    if type(row[at]) not in STORABLE:
                        encoded(row[at], column)
                except Misfit as misfit:
                    message = f"row {number} of {name}, column {column.name}: this {type(row[at]).__name__}"
                    raise ReasonerError(f"{message} cannot be stored", hint=misfit.args[0]) from None

    def write(self, changes: Sequence[Change]) -> None:
        """All of the changes, or none."""
        with self.using("written, so nothing was changed") as connection:
            is_committing = False
            try:
                connection.execute("BEGIN")
                for change in changes:
                    self.apply(connection, *change)
                is_committing = True
                connection.execute("COMMIT")
                self.commits += 1
            except BaseException as error:
                self.commits += is_committing and not connection.in_transaction and not isinstance(error, sqlite3.Error)
                with suppress(sqlite3.Error):  # After some errors SQLite has rolled back already.
                    connection.execute("ROLLBACK")
                raise

    def apply(
        self, connection: sqlite3.Connection, name: str, columns: Sequence[Column], gone: Rows, new: Rows
    ) -> None:
        number = self.number_of(connection, name, columns)
        if number is None:
            names = json.dumps([column.name for column in columns])
            number = connection.execute("INSERT INTO relations (name, columns) VALUES (?, ?)", [name, names]).lastrowid
        removals = ((number, row_text(row, columns)) for row in gone)
        if gone and connection.executemany("DELETE FROM rows WHERE relation = ? AND row = ?", removals).rowcount < len(
            gone
        ):
            raise ReasonerError(f"a row of {name} is not written in {self.path} as reasoner writes it")
        connection.executemany(
            "INSERT OR IGNORE INTO rows VALUES (?, ?)", ((number, row_text(row, columns)) for row in new)
        )


def disown_files() -> None:
    """A forked child has its parent's connections, but not their locks. Even closing one would damage the file."""
    for storage in every_storage:
        if storage.connection is not None:
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(storage.connection))
            storage.connection, storage.why_closed = None, "it belongs to the process that this one was forked from"


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=disown_files)
