"""Queries, facts and predicates from Python. Values cross as terms, and are never parsed."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any, Self

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.prolog import _catalogue
from reasoner.prolog._loader import add_rows
from reasoner.prolog._query import template_for
from reasoner.prolog.engine import Engine
from reasoner.prolog.errors import iso_error
from reasoner.syntax.terms import Compound, Term, Variable, flatten


class Answers(Iterator[dict[str, Any]]):
    """An open query. Each answer maps its variables to their values. Only computing counts towards its timeout."""

    def __init__(
        self, engine: Engine, lock: AbstractContextManager[Any], goal: str, values: dict[str, Any], limits: Limits
    ) -> None:
        self.query = None
        self.lock, self.limits = lock, limits
        self.query = engine.open(template_for(engine.program, goal), values, limits)
        self.given = values
        self.names = [name for name in self.query.names if not name.startswith("_")]
        self.paused = time.monotonic()

    def __next__(self) -> dict[str, Any]:
        with self.lock:
            query, limits = self.query, self.limits
            if query is None:
                raise StopIteration
            if limits.deadline != math.inf:
                limits.deadline += time.monotonic() - self.paused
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
        with self.lock:
            query, self.query = self.query, None
            if query is not None:
                query.close()

    def __del__(self) -> None:
        if self.query is not None:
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

        return pandas.DataFrame(list(self), columns=[*self.given, *self.names])


def tuples(rows: Iterable[Any]) -> Iterable[Any]:
    if isinstance(rows, str | Mapping):
        raise ReasonerError(f"facts are given as rows, such as a list of tuples, not as a {type(rows).__name__}")
    itertuples = getattr(rows, "itertuples", None)
    return itertuples(index=False, name=None) if itertuples else rows


def add_facts(engine: Engine, name: str, rows: Iterable[Any]) -> int:
    return add_rows(engine.program, name, tuples(rows))


def remove_facts(engine: Engine, name: str, rows: Iterable[Any], limits: Limits) -> int:
    facts: list[Term] = [Compound(name, *(row if isinstance(row, tuple | list) else [row])) for row in tuples(rows)]
    before = engine.program.generation
    with engine.running(limits):
        engine.call_system("$remove_facts", facts)
    return engine.program.generation - before


def define(engine: Engine, function: Callable[..., Any]) -> None:
    import inspect

    name, arity = function.__name__, len(inspect.signature(function).parameters)
    key = "user", name, arity
    if not engine.functions.get(key):
        engine.check_modifiable(name, arity)
    if _catalogue.clause_count(engine.program, key):
        raise ReasonerError(f"{name}/{arity} already has clauses")

    def test(*values: Term) -> bool:
        # An unbound variable would be an object like any other, and most tests would quietly say yes or no to it.
        if any(isinstance(part, Variable) for value in values if type(value) is not str for part in flatten(value)):
            raise iso_error("instantiation_error")
        return bool(function(*values))

    def generate(*values: Term) -> Iterator[tuple[Term, ...]]:
        for row in function(*values):
            row = row if isinstance(row, tuple) else (row,)
            if len(row) != arity:
                raise ReasonerError(f"{name}/{arity} yielded {len(row)} values")
            yield row

    engine.functions[key] = function
    _catalogue.define_function(engine.program, key, generate if inspect.isgeneratorfunction(function) else test)
