"""What a knowledge base holds: a Prolog program, named models, axioms, and the files that they all came from.

`KnowledgeBase` is its face for users. The runner, the command line and the topics work on it directly.
"""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from reasoner.core.errors import (
    LimitReached,
    ReasonerError,
    ReasonerWarning,
    did_you_mean,
    listed,
    raise_together,
)
from reasoner.core.files import InputFile
from reasoner.core.limits import DEFAULT_MEMORY, Limits
from reasoner.core.results import Failure, Result, Unknown
from reasoner.core.sources import Source, Span
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.predicates import Predicates
from reasoner.knowledge.programs import is_prolog_file, read_program
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.statements import Request
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import Hook, function
from reasoner.knowledge.turns import Turns
from reasoner.prolog.answers import Answers
from reasoner.prolog.builtins.declarations import HOOKS
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.engine import Engine, Key
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Term
from reasoner.syntax.text import with_full_stop

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from reasoner.knowledge.relations.database import Database

Path = str | os.PathLike[str]
# The origin of what is told as text, and not loaded from a file.
TOLD = 1
MESSAGES = "prolog", "message", 3


@dataclass
class File:
    """A file that has been loaded, with what is needed to load it again."""

    name: str
    path: str | None = None
    changed: int = 0
    module: str | None = None
    loading: bool = False
    includer: int | None = None  # The origin of the file that this one is part of, by include/1.
    request: Request | None = None
    dialect: str | None = None
    # The predicates that this file has added to and another defines too, each with the line of its first clause.
    shared: dict[Key, int] = field(default_factory=dict)


class Model(NamedTuple):
    """A named model, with its kind ("network", "mdp", …) and the origin of its definition."""

    kind: str
    model: Any
    origin: int


class Knowledge:
    """The contents of one knowledge base.

    Everything defined has an *origin*, its file's place in `files`, so that loading that again can replace it.
    """

    def __init__(self, memory: int = DEFAULT_MEMORY, trusted: bool = False, executor: "Executor | None" = None) -> None:
        self.executor = executor
        self.memory = memory
        self.prolog = engine = Engine(trusted)
        self.lock = engine.lock
        self.predicates = Predicates(engine)
        engine.consult, engine.reload, engine.explain_unknown = self.consult, self.reload, self.explain_unknown
        engine.ask, engine.redefining, engine.warn = self.ask_for_program, self.redefining, self.warn
        engine.line_in, engine.sources, engine.unload = self.line_in, self.sources, self.unload
        engine.source_name, engine.tell = self.source_name, self.tell_for_program
        self.models: dict[str, Model] = {}
        self.items: dict[str, list[tuple[int, Any]]] = {}
        self.caches: dict[str, Any] = {}  # What topics keep only to save work. A copy starts without it.
        self.files = [File("<asserted>"), File("<text>")]
        self.origin = TOLD
        self.runner: Runner | None = None
        self.reread: tuple[File, Source] | None = None  # The last that `line_in` looked into.
        # Under `--each`, the origins below this are a submission's, and what is defined later replaces what they say.
        self.submitted = 0
        self.reloaded: set[int] = set()  # The files that have been loaded again since relations were last committed.
        self.lock.host = self.turns = Turns(self)
        self.database: Database | None = None

    @property
    def relations(self) -> "Database":
        """Its typed relations and transactions. Most programs have none, and need not import them."""
        if self.database is None:
            from reasoner.knowledge.relations.database import Database

            with self.lock:
                self.database = self.database or Database(self)
        return self.database

    @property
    def has_relations(self) -> bool:
        return self.database is not None

    def limits(self, timeout: float | None = None, steps: int | None = None) -> Limits:
        """For a question that can be cancelled, and that gives other threads their turns."""
        limits = Limits(timeout, steps, self.memory)
        limits.watcher = self.lock.attend
        return limits

    def query(self, goal: str, values: dict[str, Any], limits: Limits) -> Answers:
        with self.lock.within(limits, goal):
            return Answers(self.prolog, goal, values, limits)

    def collect(self, work: Callable[[Runner], None], within: Limits | None = None) -> list[Result]:
        """Every statement runs, and then the errors of those that failed are raised."""
        results: list[Result] = []
        work(Runner(self, results.append, within=within))
        raise_together([result.error for result in results if isinstance(result, Failure)], None)
        return results

    def ask(
        self, question: str, timeout: float | None = None, values: Sequence[Any] = (), limits: Limits | None = None
    ) -> Result | None:
        """The result of one question, or None for a statement that has no answer. `values` fill its `$1`, `$2`, …"""
        limits, text = limits or self.limits(timeout), question
        if values:
            from reasoner.knowledge.asking import with_variables

            text = with_variables(question, len(values))
        try:
            with self.lock.within(limits, text):
                if values:
                    from reasoner.knowledge.asking import ask_with_values

                    return ask_with_values(self, question, values, limits)
                source = Source(with_full_stop(question))
                results = self.collect(lambda runner: runner.run(source, True, single=True), limits)
        except LimitReached as limit:
            if limit.span or limit.limit not in ("timeout", "cancelled"):
                raise
            return Unknown(verb="query", question=question, reason=f"{limit.message}, waiting for another thread")
        return results[-1] if results else None

    def __getitem__(self, name: str) -> Any:
        if name not in self.models:
            hint = did_you_mean(name, self.models)
            raise UnknownModel(f"there is no model called `{name}`", hint=hint)
        return self.models[name].model

    def kind_of(self, name: Any) -> str | None:
        """The kind of the model with this name, if there is one."""
        entry = self.models.get(name)
        return entry.kind if entry else None

    def define(self, name: str, kind: str, model: Any) -> None:
        """Name a model. It belongs to the file now being loaded."""
        self.models[name] = Model(kind, model, self.origin)

    def remember(self, topic: str, item: Any) -> None:
        """Keep something without a name, such as an axiom, until its file is loaded again."""
        self.items.setdefault(topic, []).append((self.origin, item))

    def remembered(self, topic: str) -> list[Any]:
        """All that has been kept under this heading, in order."""
        return [item for _, item in self.items.get(topic, ())]

    def make_waiting_facts(self, limits: Limits) -> None:
        """A large table makes its facts when they are first called. This is for work that reads them without a call."""
        for row in rows(Hook, "before_proving"):
            function(row.run)(self, limits)

    def source_name(self, origin: int) -> str:
        return self.files[origin].name

    def line_in(self, origin: int, line: int) -> Span | None:
        """A line of a file that was loaded, if the file is still as it was."""
        file = self.files[origin]
        with suppress(OSError, ReasonerError, ValueError):
            if line and file.path and os.path.isfile(file.path) and os.stat(file.path).st_mtime_ns == file.changed:
                if self.reread is None or self.reread[0] is not file:
                    text = read_program(InputFile(file.path, warn=lambda _: None)).text
                    self.reread = file, Source(text, file.name, file.path)
                return self.reread[1].line_span(line)
        return None

    def warn(self, warning: ReasonerWarning) -> None:
        """Tell whoever is running the statement, or else Python's `warnings`."""
        if self.runner:
            self.runner.warn(warning)
        else:
            warnings.warn(warning, stacklevel=2)

    def origin_of(self, path: Path, includer: int | None = None) -> int | None:
        """The origin of this file, if it has been loaded."""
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
        """The origin for a file that is about to be run, with all that it defined before removed."""
        path = identity or name
        changed = os.stat(path).st_mtime_ns if os.path.exists(path) else 0
        file = File(name, os.path.realpath(path), changed, includer=includer)
        origin = self.origin_of(path, includer)
        if origin is None:
            self.files.append(file)
            return len(self.files) - 1
        self.files[origin] = file
        self.forget(origin)
        return origin

    def sources(self) -> dict[int, str]:
        """The paths of the files that are loaded, by origin."""
        return {origin: file.path for origin, file in enumerate(self.files) if file.path and file.includer is None}

    def unload(self, origin: int) -> None:
        self.forget(origin)
        self.files[origin] = File(self.files[origin].name)

    def forget(self, origin: int) -> None:
        """Remove all that a file has defined, with the files that it includes."""
        gone = {origin, *(part for part, other in enumerate(self.files) if other.includer == origin)}
        self.reloaded |= gone
        for key in self.prolog.predicates():
            for source in gone:
                _catalogue.erase(self.prolog.program, key, source)
        self.models = {key: model for key, model in self.models.items() if model.origin not in gone}
        self.items = {topic: [item for item in items if item[0] not in gone] for topic, items in self.items.items()}

    def redefining(self, key: Key, origin: int, line: int) -> None:
        """A file adds to a predicate that has clauses from elsewhere. A Prolog file replaces another file's."""
        engine, file, whole = self.prolog, self.files[origin], self.whole_file(origin)
        is_open = engine.has(key, Flag.DYNAMIC | Flag.MULTIFILE) or key[1:] in HOOKS or key == MESSAGES
        if is_open and not self.submitted:
            return
        sources = _catalogue.sources_of(engine.program, key)
        others = [source for source in sources if self.whole_file(source) != whole]
        if origin >= self.submitted > 0 or origin == TOLD and self.submitted:
            replaced = [source for source in others if source < self.submitted]
        else:
            replaced = []
        if is_prolog_file(self.files[whole].path) and not (is_open or file.dialect):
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

    def tell_for_program(self, text: str) -> None:
        run = partial(Runner.run, source=Source(text, "<user>"))
        run(self.runner) if self.runner else self.collect(run)

    def reload(self) -> None:
        """Load again each file that has changed."""
        for file in list(self.files):
            if file.path and os.path.exists(file.path) and os.stat(file.path).st_mtime_ns != file.changed:
                whole = file if file.includer is None else self.files[file.includer]
                again = partial(load_file, path=whole.path or file.path, request=whole.request)
                again(self.runner) if self.runner else self.collect(again)

    def ask_for_program(self, template: str, values: list[Term]) -> Term:
        """The work of ask/2 and ask/3."""
        from reasoner.knowledge.asking import answer_term

        return answer_term(self.ask, template, values, self.prolog.limits)

    def explain_unknown(self, name: str, arity: int) -> str | None:
        """A topic's hint about a predicate that does not exist."""
        hints = (function(row.run)(self, name, arity) for row in rows(Hook, "unknown_predicate"))
        return next(filter(None, hints), None)


class UnknownModel(ReasonerError, KeyError):
    """`kb[name]` found no model."""
