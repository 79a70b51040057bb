"""Facts and predicates from Python. Values cross as terms, and are never parsed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import partial
from numbers import Number
from typing import Any

from reasoner.core.errors import ReasonerError, did_you_mean, listed
from reasoner.core.limits import Limits
from reasoner.core.results import Result
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_rows, match_rows
from reasoner.prolog.engine import Engine
from reasoner.prolog.errors import iso_error
from reasoner.prolog.rows import as_row, rows_of
from reasoner.prolog.store._program import Flag
from reasoner.syntax.constants import plain
from reasoner.syntax.terms import Term, is_ground

# What a generator gives when it has no more.
END = object()


def module_of_facts(engine: Engine, name: str, may_be_new: bool, arity: int) -> str:
    """Whose predicate these rows are for. A slip of name or width would quietly leave the real one as it was."""
    if engine.has(("user", name, arity), Flag.DYNAMIC):
        return "user"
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
        if not all(type(value) is str or type(value) is int or is_definite(value) for value in row):
            raise ReasonerError(f"row {number} of {name} has a variable or a missing value (NaN), which no fact equals")
    module = module_of_facts(engine, name, False, len(tuples[0]))
    before = engine.program.generation
    match_rows(engine.program, (module, name, len(tuples[0])), tuples, 0)
    return engine.program.generation - before


def is_definite(value: Any) -> bool:
    value = plain(value)
    return is_ground(value) and (not isinstance(value, float) or value == value)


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

    is_users = not (function.__module__ or "").startswith("reasoner.")

    def call_out(work: Callable[..., Any], *arguments: Any) -> Any:
        """A user's function may wait for a database, and other threads need not wait with it."""
        return engine.lock.call_out(work, arguments, engine.program.limits) if is_users else work(*arguments)

    def call(*values: Term) -> bool | Iterator[tuple[Term, ...]]:
        # An unbound variable would be an object like any other, and most tests would quietly say yes or no to it.
        if not generates and not all(type(value) is str or is_ground(value) for value in values):
            raise iso_error("instantiation_error")
        outcome = engine.lock.call_out(function, values, engine.program.limits) if is_users else function(*values)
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
        remaining = iter(rows)
        while (row := call_out(next, remaining, END)) is not END:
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
