"""Queries, facts and predicates from Python. Values cross as terms, and are never parsed."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import partial
from numbers import Number
from typing import Any, Self

from reasoner.core._lock import Lock
from reasoner.core.errors import ReasonerError, did_you_mean, listed
from reasoner.core.limits import Limits
from reasoner.core.results import Result
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_rows
from reasoner.prolog.engine import Engine
from reasoner.prolog.errors import iso_error
from reasoner.prolog.machine._query import template_for
from reasoner.syntax.terms import Compound, Term, is_ground


class Answers(Iterator[dict[str, Any]]):
    """An open query. Each answer maps its variables to their values. Only computing counts towards its timeout."""

    def __init__(self, engine: Engine, lock: Lock, goal: str, values: dict[str, Any], limits: Limits) -> None:
        self.query = None
        self.lock, self.limits = lock, limits
        self.query = engine.open(template_for(engine.program, goal), values, limits)
        self.given = values
        self.names = [name for name in self.query.names if not name.startswith("_")]
        self.paused = time.monotonic()

    def __next__(self) -> dict[str, Any]:
        limits = self.limits
        if self.query is None:
            raise StopIteration
        if limits.deadline != math.inf:
            limits.deadline += time.monotonic() - self.paused
            self.paused = time.monotonic()
        with self.lock.within(limits):
            if (query := self.query) is None:
                raise StopIteration
            query.check_idle()
            try:
                answer = query.values() if query.next() else None
            except BaseException:
                self.close()
                raise
            if answer is None or query.finished:
                self.close()
            if answer is None:
                raise StopIteration
            self.paused = time.monotonic()
            return self.given | answer if self.given else answer

    def close(self) -> None:
        """Give up the remaining answers, and run any cleanup goals."""
        with self.lock:
            if self.query is not None:
                self.query.check_idle()
                query, self.query = self.query, None
                query.close()

    def __del__(self) -> None:
        if self.query is not None:
            with suppress(ReasonerError):  # In a forked child, the lock may be lost.
                self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        raise TypeError("an open query is neither true nor false: use kb.holds(…), or iterate over it")

    def to_dataframe(self) -> Any:
        """The remaining answers as a pandas DataFrame, a column for each variable."""
        import pandas

        return pandas.DataFrame(list(self), columns=list(dict.fromkeys([*self.given, *self.names])))


def rows_of(rows: Any) -> Iterable[Any]:
    """A table's rows. Iterating over the table itself would often give its columns, or their names."""
    if hasattr(rows, "itertuples"):
        return rows.itertuples(index=False, name=None)  # type: ignore[no-any-return]
    if hasattr(rows, "iter_rows"):
        return rows.iter_rows()  # type: ignore[no-any-return]
    is_table = hasattr(rows, "columns") and hasattr(rows, "shape")
    if is_table or isinstance(rows, str | bytes | bytearray | Mapping) or not hasattr(rows, "__iter__"):
        raise ReasonerError(f"facts are given as rows, such as a list of tuples, not as a {type(rows).__name__}")
    return rows  # type: ignore[no-any-return]


def as_row(row: Any) -> tuple[Any, ...]:
    """A lone value is a row of one."""
    if isinstance(row, tuple | list):
        return tuple(row)
    if getattr(row, "ndim", 0) or getattr(getattr(row, "dtype", None), "names", None):
        return tuple(row)  # A row of a NumPy array, or a record.
    if isinstance(row, Mapping | Set):
        raise ReasonerError(f"a row is a tuple of values in order, not a {type(row).__name__}")
    return (row,)


def module_of_facts(engine: Engine, name: str, may_be_new: bool, arity: int) -> str:
    """Whose predicate these rows are for. A slip of name or width would quietly leave the real one as it was."""
    if key := engine.modules.own_predicate("user", name, arity):
        engine.check_modifiable(name, arity, key[0])
        return key[0]
    engine.check_modifiable(name, arity)
    visible = {key[1:] for key in engine.predicates() if engine.modules.own_predicate("user", *key[1:])}
    if others := [f"{name}/{other}" for own, other in sorted(visible) if own == name]:
        hint = f"each row is a tuple; for a new predicate, first tell `:- dynamic {name}/{arity}.`"
        raise ReasonerError(
            f"these rows are for {name}/{arity}, and the program has only {listed(others, 'and')}", hint=hint
        )
    if not may_be_new:
        raise ReasonerError(f"there is no predicate {name}/{arity}", hint=did_you_mean(name, dict(visible)))
    return "user"


def add_facts(engine: Engine, name: str, rows: Iterable[Any], limits: Limits) -> int:
    return add_rows(engine.program, name, rows_of(rows), partial(module_of_facts, engine, name, True), as_row, limits)


def remove_facts(engine: Engine, name: str, rows: Iterable[Any], limits: Limits) -> int:
    tuples = [as_row(row) for row in limits.polling(rows_of(rows))]
    if not tuples:
        if all(key[1] != name for key in engine.predicates()):
            raise ReasonerError(f"there is no predicate called {name}")
        return 0
    for number, row in enumerate(tuples, 1):
        if len(row) != len(tuples[0]) or not row:
            raise ReasonerError(f"row {number} of {name} has {len(row)} values, not {max(len(tuples[0]), 1)}")
        if not all(
            type(value) is str or (is_ground(value) and (not isinstance(value, float) or value == value))
            for value in row
        ):
            raise ReasonerError(f"row {number} of {name} has a variable or a missing value (NaN), which no fact equals")
    module = module_of_facts(engine, name, False, len(tuples[0]))
    before = engine.program.generation
    # Stopping half way would leave some of the rows, so from here on only memory is limited.
    with engine.running(Limits(memory=limits.memory)):
        engine.call_system("$remove_facts", Compound(":", module, [Compound(name, *row) for row in tuples]))
    return engine.program.generation - before


def define(engine: Engine, function: Callable[..., Any]) -> None:
    """Make a Python function a predicate: a test, or with a generator one that gives rows."""
    import inspect

    name, parameters = function.__name__, inspect.signature(function).parameters.values()
    if any(parameter.kind > parameter.POSITIONAL_OR_KEYWORD for parameter in parameters):
        raise ReasonerError(f"the predicate `{name}` must take a fixed number of positional arguments")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise ReasonerError(f"the predicate `{name}` is async, and Prolog cannot wait for it")
    arity = len(parameters)
    key = "user", name, arity
    if not engine.functions.get(key):
        engine.check_modifiable(name, arity)
    if _catalogue.clause_count(engine.program, key):
        raise ReasonerError(f"{name}/{arity} already has clauses")
    generates = inspect.isgeneratorfunction(function) or inspect.isgeneratorfunction(inspect.unwrap(function))

    def call(*values: Term) -> bool | Iterator[tuple[Term, ...]]:
        # An unbound variable would be an object like any other, and most tests would quietly say yes or no to it.
        if not generates and not all(type(value) is str or is_ground(value) for value in values):
            raise iso_error("instantiation_error")
        outcome = function(*values)
        if outcome is True or outcome is False:
            return outcome
        if isinstance(outcome, Iterator) or (generates and isinstance(outcome, list)):
            return checked_rows(outcome)
        if inspect.iscoroutine(outcome):
            outcome.close()
        if is_verdict(outcome):
            return bool(outcome)
        hint = "return True or False, as in `return bool(…)`, or yield a tuple for each answer"
        raise ReasonerError(f"{name}/{arity} returned a {type(outcome).__name__}, which is no yes or no", hint=hint)

    def checked_rows(rows: Iterable[Any]) -> Iterator[tuple[Term, ...]]:
        for row in rows:
            row = row if isinstance(row, tuple) else (row,)
            if len(row) != arity:
                raise ReasonerError(f"{name}/{arity} yielded {len(row)} values")
            yield row

    engine.functions[key] = function
    _catalogue.define_function(engine.program, key, call)


def is_verdict(outcome: Any) -> bool:
    """Most objects are true whatever they hold, as a list of rows or the text "no" is. Those are not verdicts."""
    if isinstance(outcome, Number | re.Match | Result) or getattr(outcome, "shape", None) == ():
        return True
    return outcome is None or (isinstance(outcome, str | list | tuple | Set | Mapping) and not outcome)
