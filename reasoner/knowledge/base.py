"""The knowledge base: one program with its models, and everything that Python can do with it."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from reasoner.core._lock import Lock
from reasoner.core.errors import LimitReached, ReadErrors, ReasonerError, ReasonerWarning, did_you_mean, listed
from reasoner.core.files import InputFile
from reasoner.core.limits import DEFAULT_MEMORY, Limits
from reasoner.core.results import Failure, Result, Unknown
from reasoner.core.sources import Source
from reasoner.knowledge._checks import Checker
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.script import is_prolog_file, read_program
from reasoner.knowledge.statements import Request
from reasoner.knowledge.table import Hook, function
from reasoner.knowledge.table import rows as table_rows
from reasoner.prolog import _catalogue, embedding
from reasoner.prolog._program import Flag
from reasoner.prolog._query import template_for
from reasoner.prolog.embedding import Answers
from reasoner.prolog.engine import Engine, Key
from reasoner.prolog.results import QueryResult, explain_query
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
    includer: int | None = None  # The origin of the file that this one is part of, by include/1.
    request: Request | None = None
    # The predicates that this file has added to and another defines too, each with the line of its first clause.
    shared: dict[Key, int] = field(default_factory=dict)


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
        self.lock = Lock()
        self.prolog = engine = Engine(trusted)
        super().__init__(engine.program, self.lock, memory)
        engine.consult, engine.reload, engine.explain_unknown = self.consult, self.reload, self.explain_unknown
        engine.ask, engine.redefining, engine.warn = self.ask_for_program, self.redefining, self.warn
        self.models: dict[str, Model] = {}
        self.items: dict[str, list[tuple[int, Any]]] = {}
        # Everything defined has an *origin*, its file's place in this list, so that loading again can replace it.
        self.files = [File("<asserted>"), File("<text>")]
        self.origin = TOLD
        self.runner: Runner | None = None
        # Under `--each`, the origins below this are a submission's, and what is defined later replaces what they say.
        self.submitted = 0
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
        limits, source = Limits(timeout, memory=self.memory), Source(with_full_stop(question))
        try:
            with self.lock.within(limits):
                left = None if timeout is None else limits
                results = self.collect(lambda runner: runner.run(source, True, single=True), left)
        except LimitReached as limit:
            if limit.span or limit.limit != "timeout":
                raise
            return Unknown(verb="query", question=question, reason=f"{limit.message}, waiting for another thread")
        return results[-1] if results else None

    def explain(
        self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any
    ) -> QueryResult:
        """Why the goal holds, or why not: a result with `status` and `explanation`. `values` are as in `query`."""
        limits = Limits(timeout, steps, self.memory)
        try:
            with self.lock.within(limits):
                term = template_for(self.prolog.program, goal).term(values)
                result = explain_query(self.prolog, term, limits, None, self.source_name, values)
        except LimitReached as limit:
            result = QueryResult(status="unknown", answers=[], reason=limit.message)
        return replace(result, question=goal)

    def query(self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any) -> Answers:
        """The goal's answers, computed as they are asked for. `values` are bound to its variables, never parsed."""
        limits = Limits(timeout, steps, self.memory)
        with self.lock.within(limits):
            return Answers(self.prolog, self.lock, goal, values, limits)

    def add_facts(self, name: str, rows: Iterable[Any]) -> int:
        """Add a fact for each tuple, or each row of a DataFrame. If any row is bad, none is added."""
        with self.lock:
            return embedding.add_facts(self.prolog, name, rows, Limits(memory=self.memory))

    def remove_facts(self, name: str, rows: Iterable[Any]) -> int:
        """Remove every fact that equals one of the rows, and return how many there were."""
        with self.lock:
            limits = Limits(memory=self.memory)
            if name in self.models:
                for row in table_rows(Hook, "before_proving"):
                    function(row, row.run)(self, limits)
            return embedding.remove_facts(self.prolog, name, rows, limits)

    def add_table(self, name: str, data: Any, columns: Sequence[str] | None = None) -> "Table":
        """Define a table from a DataFrame, a dictionary of columns, or rows with the `columns` that name them."""
        from reasoner.knowledge.learning.predicates import define_table
        from reasoner.learning.tables import as_table

        table = replace(as_table(data, columns).dense(), from_python=True)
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

    def collect(self, work: Callable[[Runner], None], within: Limits | None = None) -> list[Result]:
        """Every statement runs, and then the errors of those that failed are raised."""
        results: list[Result] = []
        work(Runner(self, results.append, within=within))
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

    def warn(self, warning: ReasonerWarning) -> None:
        if self.runner:
            self.runner.warn(warning)
        else:
            warnings.warn(warning, stacklevel=2)

    def origin_of(self, path: Path, includer: int | None = None) -> int | None:
        wanted = os.path.realpath(path), includer
        return next((origin for origin, file in enumerate(self.files) if (file.path, file.includer) == wanted), None)

    def whole_file(self, origin: int) -> int:
        """The file itself, or the one that it is part of."""
        return self.files[origin].includer or origin

    @contextmanager
    def loading(self, path: str | None, identity: str = "", includer: int | None = None) -> Iterator[File]:
        """Meanwhile, what is defined belongs to this file, in place of what it defined before."""
        outer, self.origin = self.origin, self.begin(path, identity, includer) if path else TOLD
        file = self.files[self.origin]
        file.loading = True
        try:
            yield file
        finally:
            file.loading, self.origin = False, outer

    def begin(self, name: str, identity: str, includer: int | None) -> int:
        path = identity or name
        changed = os.stat(path).st_mtime_ns if os.path.exists(path) else 0
        file = File(name, os.path.realpath(path), changed, includer=includer)
        origin = self.origin_of(path, includer)
        if origin is None:
            self.files.append(file)
            return len(self.files) - 1
        self.files[origin] = file
        gone = {origin, *(part for part, other in enumerate(self.files) if other.includer == origin)}
        for key in self.prolog.predicates():
            for source in gone:
                _catalogue.erase(self.prolog.program, key, source)
        self.models = {key: model for key, model in self.models.items() if model.origin not in gone}
        self.items = {topic: [item for item in items if item[0] not in gone] for topic, items in self.items.items()}
        return origin

    def redefining(self, key: Key, origin: int, line: int) -> None:
        """A file adds to a predicate that has clauses from elsewhere. A Prolog file replaces another file's."""
        engine, file, whole = self.prolog, self.files[origin], self.whole_file(origin)
        is_open = engine.has(key, Flag.DYNAMIC | Flag.MULTIFILE)
        if is_open and not self.submitted:
            return
        sources = _catalogue.sources_of(engine.program, key)
        others = [source for source in sources if self.whole_file(source) != whole]
        if origin >= self.submitted > 0 or origin == TOLD and self.submitted:
            replaced = [source for source in others if source < self.submitted]
        else:
            replaced = []
        if is_prolog_file(self.files[whole].path) and not is_open:
            replaced = others
        if replaced:
            for source in replaced:
                _catalogue.erase_clauses(engine.program, key, source)
            names = listed([self.source_name(source) for source in replaced], "and")
            hint = None if self.submitted else f"to add to it instead, declare `:- multifile {key[1]}/{key[2]}.`"
            self.warn(ReasonerWarning(f"{file.name}:{line} replaces {key[1]}/{key[2]}, from {names}", hint=hint))
        elif others and not is_open:
            file.shared.setdefault(key, line)

    def warn_of_shared_rules(self, file: File) -> None:
        """Facts are often spread over files. Rules seldom are, and then the older ones answer first."""
        for key, line in file.shared.items():
            sources = _catalogue.sources_of(self.prolog.program, key)
            origins = {self.whole_file(source): None for source, has_rule in sources.items() if has_rule}
            if len(names := [self.source_name(origin) for origin in origins if origin > TOLD]) > 1:
                message = f"the rules of {key[1]}/{key[2]} come from {listed(names, 'and')} ({file.name}:{line})"
                self.warn(ReasonerWarning(message, hint=f"if that is meant, declare `:- multifile {key[1]}/{key[2]}.`"))
        file.shared.clear()

    def consult(self, path: str, manner: str) -> str | None:
        """Load a file for a running program: `again`, `once`, or to `include` it. Returns its module, if any."""
        includer = self.whole_file(self.origin) if manner == "include" and self.origin > TOLD else None
        origin = self.origin_of(path, includer)
        if includer is not None and self.origin_of(path) == includer:
            raise ReasonerError(f"{path} includes itself")
        if origin is None or (manner != "once" and not self.files[origin].loading):
            source = read_program(InputFile(path, None, self.warn, self.prolog.limits))
            run = partial(Runner.run, source=source, includer=includer)
            run(self.runner) if self.runner else self.collect(run)
        return self.files[self.origin_of(path, includer) or TOLD].module

    def reload(self) -> None:
        """Load again each file that has changed."""
        from reasoner.knowledge.commands.loading import load_file

        for file in list(self.files):
            if file.path and os.path.exists(file.path) and os.stat(file.path).st_mtime_ns != file.changed:
                whole = file if file.includer is None else self.files[file.includer]
                again = partial(load_file, path=whole.path or file.path, request=whole.request)
                again(self.runner) if self.runner else self.collect(again)

    def ask_for_program(self, template: str, values: list[Term]) -> Term:
        from reasoner.knowledge.asking import answer_term

        return answer_term(self.ask, template, values, self.prolog.limits)

    def explain_unknown(self, name: str, arity: int) -> str | None:
        hints = (function(row, row.run)(self, name, arity) for row in table_rows(Hook, "unknown_predicate"))
        return next(filter(None, hints), None)


class UnknownModel(ReasonerError, KeyError):
    pass
