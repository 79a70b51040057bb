"""The knowledge base: one program with its models, and everything that Python can do with it."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from reasoner.core.errors import ReadErrors, ReasonerError, did_you_mean
from reasoner.core.files import read_source
from reasoner.core.limits import DEFAULT_MEMORY, Limits
from reasoner.core.results import Failure, Result
from reasoner.core.sources import Source
from reasoner.knowledge._checks import Checker
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.table import Hook, function, rows
from reasoner.prolog import _catalogue, embedding
from reasoner.prolog.embedding import Answers
from reasoner.prolog.engine import Engine
from reasoner.syntax.terms import Term
from reasoner.syntax.text import with_full_stop

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from reasoner.learning.tables import Table

Function = TypeVar("Function", bound=Callable[..., Any])
Path = str | os.PathLike[str]
TOLD = 1


@dataclass
class File:
    name: str
    path: str | None = None
    changed: int = 0
    module: str | None = None
    loading: bool = False


class Model(NamedTuple):
    kind: str
    model: Any
    origin: int


class KnowledgeBase(Checker):
    """Loads the files, if any are given. `memory` is in bytes.

    Unless `trusted`, its Prolog code cannot write files, read outside the folders of the files loaded, or halt.
    It may be used from several threads: one lock is held while an answer is computed.
    Work that falls into independent parts, such as cross-validation, goes to the `executor` if there is one.
    """

    def __init__(
        self, *paths: Path, memory: int = DEFAULT_MEMORY, trusted: bool = False, executor: "Executor | None" = None
    ) -> None:
        self.executor = executor
        self.memory = memory
        self.lock = threading.RLock()
        self.prolog = engine = Engine(trusted)
        super().__init__(engine.program, self.lock, memory)
        engine.consult, engine.reload, engine.explain_unknown = self.consult, self.reload, self.explain_unknown
        engine.ask = self.ask_for_program
        self.models: dict[str, Model] = {}
        self.items: dict[str, list[tuple[int, Any]]] = {}
        # Everything defined has an *origin*, its file's place in this list, so that loading again can replace it.
        self.files = [File("<asserted>"), File("<text>")]
        self.origin = TOLD
        self.runner: Runner | None = None
        for path in paths:
            self.load(path)

    def load(self, path: Path) -> list[Result]:
        """Load a file, replacing what it defined before. Returns the answers to its questions."""
        from reasoner.knowledge.commands.loading import load_file

        return self.collect(lambda runner: load_file(runner, os.fspath(path)))

    def tell(self, text: str) -> list[Result]:
        """Run statements as a file's would be run. Returns the answers to its questions."""
        return self.collect(lambda runner: runner.run(Source(with_full_stop(text))))

    def ask(self, question: str, *, timeout: float | None = None) -> Any:
        """The result of one question, written as at the prompt."""
        results = self.collect(lambda runner: runner.run(Source(with_full_stop(question)), True, single=True), timeout)
        return results[-1] if results else None

    def query(self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any) -> Answers:
        """The goal's answers, computed as they are asked for. `values` are bound to its variables, never parsed."""
        with self.lock:
            return Answers(self.prolog, self.lock, goal, values, Limits(timeout, steps, self.memory))

    def add_facts(self, name: str, rows: Iterable[Any]) -> int:
        """Add a fact for each tuple, or each row of a DataFrame. If any row is bad, none is added."""
        with self.lock:
            return embedding.add_facts(self.prolog, name, rows)

    def remove_facts(self, name: str, rows: Iterable[Any]) -> int:
        """Remove every fact that equals one of the rows, and return how many there were."""
        with self.lock:
            return embedding.remove_facts(self.prolog, name, rows, Limits(memory=self.memory))

    def add_table(self, name: str, data: Any, columns: Sequence[str] | None = None) -> "Table":
        """Define a table from a DataFrame, a dictionary of columns, or rows with the `columns` that name them."""
        from reasoner.knowledge.learning.predicates import define_table
        from reasoner.learning.tables import as_table

        table = as_table(data, columns).dense()
        with self.lock:
            define_table(self, name, table)
        return table

    def predicate(self, definition: Function) -> Function:
        """A decorator. A function becomes a test, and a generator a predicate that yields tuples of its arguments."""
        with self.lock:
            embedding.define(self.prolog, definition)
        return definition

    def copy(self) -> "KnowledgeBase":
        """An independent knowledge base with the same program and flags. It shares the model objects."""
        twin = KnowledgeBase.__new__(KnowledgeBase)
        twin.__setstate__(self.__getstate__())
        twin.executor = self.executor
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        from reasoner.prolog.state import export_state

        with self.lock:
            items = {topic: list(items) for topic, items in self.items.items()}
            own = {
                "models": dict(self.models),
                "items": items,
                "files": [replace(f, loading=False) for f in self.files],
            }
            return {
                "memory": self.memory,
                "trusted": self.prolog.trusted,
                "own": own,
                "program": export_state(self.prolog),
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        from reasoner.prolog.state import import_state

        KnowledgeBase.__init__(self, memory=state["memory"], trusted=state["trusted"])
        vars(self).update(state["own"])
        import_state(self.prolog, state["program"])

    def __getitem__(self, name: str) -> Any:
        if name not in self.models:
            hint = did_you_mean(name, self.models)
            raise UnknownModel(f"there is no model called `{name}`", hint=hint)
        return self.models[name].model

    def __contains__(self, name: str) -> bool:
        return name in self.models

    # What follows is for the rest of the package.

    def collect(self, work: Callable[[Runner], None], timeout: float | None = None) -> list[Result]:
        """Every statement runs, and then the errors of those that failed are raised."""
        results: list[Result] = []
        work(Runner(self, results.append, timeout=timeout))
        if errors := [result.error for result in results if isinstance(result, Failure)]:
            raise errors[0] if len(errors) == 1 else ReadErrors(errors)
        return results

    def define(self, name: str, kind: str, model: Any) -> None:
        self.models[name] = Model(kind, model, self.origin)

    def remember(self, topic: str, item: Any) -> None:
        """Keep something without a name, such as an axiom, until its file is loaded again."""
        self.items.setdefault(topic, []).append((self.origin, item))

    def remembered(self, topic: str) -> list[Any]:
        return [item for _, item in self.items.get(topic, ())]

    def source_name(self, origin: int) -> str:
        return self.files[origin].name

    def origin_of(self, path: str) -> int | None:
        real = os.path.realpath(path)
        return next((origin for origin, file in enumerate(self.files) if file.path == real), None)

    @contextmanager
    def loading(self, path: str | None, identity: str = "") -> Iterator[None]:
        """Meanwhile, what is defined belongs to this file, in place of what it defined before."""
        outer, self.origin = self.origin, self.begin(path, identity) if path else TOLD
        file = self.files[self.origin]
        file.loading = True
        try:
            yield
        finally:
            file.loading, self.origin = False, outer

    def begin(self, name: str, identity: str) -> int:
        path = identity or name
        file = File(name, os.path.realpath(path), os.stat(path).st_mtime_ns if os.path.exists(path) else 0)
        origin = self.origin_of(path)
        if origin is None:
            self.files.append(file)
            return len(self.files) - 1
        self.files[origin] = file
        for key in self.prolog.predicates():
            _catalogue.erase(self.prolog.program, key, origin)
        self.models = {key: model for key, model in self.models.items() if model.origin != origin}
        self.items = {topic: [item for item in items if item[0] != origin] for topic, items in self.items.items()}
        return origin

    def consult(self, path: str, again: bool) -> str | None:
        """Load a file for a running program. Returns the module that it defines."""
        origin = self.origin_of(path)
        if origin is None or (again and not self.files[origin].loading):
            if self.runner:
                self.runner.run(read_source(path))
            else:
                self.collect(lambda runner: runner.run(read_source(path)))
        return self.files[self.origin_of(path) or TOLD].module

    def reload(self) -> None:
        """Load again each file that has changed."""
        from reasoner.knowledge.commands.loading import load_file

        for file in list(self.files):
            if file.path and os.path.exists(file.path) and os.stat(file.path).st_mtime_ns != file.changed:
                if self.runner:
                    load_file(self.runner, file.path)
                else:
                    self.load(file.path)

    def ask_for_program(self, template: str, values: list[Term]) -> Term:
        from reasoner.knowledge.asking import answer_term

        return answer_term(self.ask, template, values)

    def explain_unknown(self, name: str, arity: int) -> str | None:
        hints = (function(row, row.run)(self, name, arity) for row in rows(Hook, "unknown_predicate"))
        return next(filter(None, hints), None)


class UnknownModel(ReasonerError, KeyError):
    pass
