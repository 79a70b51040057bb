"""`KnowledgeBase`: all that a Python program does with reasoner's language, and nothing else."""

import os
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from threading import Thread, get_ident
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from reasoner.core.errors import LimitReached, counted
from reasoner.core.limits import DEFAULT_MEMORY, Limits
from reasoner.core.results import Done
from reasoner.core.sources import Source
from reasoner.knowledge._checks import Checker
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge, Path
from reasoner.knowledge.table import find_outside_topics, rows, table
from reasoner.knowledge.topic import Hook, function
from reasoner.knowledge.turns import Explaining
from reasoner.prolog import embedding
from reasoner.prolog.answers import Answers
from reasoner.prolog.machine._query import template_for
from reasoner.prolog.results import QueryResult, explain_query
from reasoner.syntax.text import with_full_stop

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from reasoner.knowledge.answer import Answer
    from reasoner.knowledge.relations.relation import Relation
    from reasoner.learning.tables import Table

Function = TypeVar("Function", bound=Callable[..., Any])
# Beyond this many files or models, `repr` counts them, so that it stays one line.
MOST_NAMED = 5


class KnowledgeBase(Checker):
    """A Prolog program with its axioms and models, ready for questions.

    It starts with the files in `paths`. `memory` is the most bytes that a question may use. Unless `trusted`, its
    Prolog code cannot write files, read outside the folders of the files loaded, or halt. Work that falls into
    independent parts, such as cross-validation, goes to the `executor` if there is one.

    It may be used from several threads and tasks. They take turns, and a slow question lets quick ones pass.
    """

    def __init__(
        self, *paths: Path, memory: int = DEFAULT_MEMORY, trusted: bool = False, executor: "Executor | None" = None
    ) -> None:
        self._knowledge = knowledge = Knowledge(memory, trusted, executor)
        super().__init__(knowledge.prolog.program, knowledge.lock, memory)
        for path in paths:
            self.load(path)

    @classmethod
    def open(
        cls,
        store: Path,
        *paths: Path,
        memory: int = DEFAULT_MEMORY,
        trusted: bool = False,
        executor: "Executor | None" = None,
    ) -> Self:
        """A knowledge base whose relations keep their rows in the SQLite file `store`, which is made if need be."""
        from reasoner.knowledge.relations.storage import Storage

        kb = cls(*paths, memory=memory, trusted=trusted, executor=executor)
        kb._knowledge.relations.storage = Storage(os.fspath(store))
        return kb

    def close(self) -> None:
        """Give up the store, if there is one. Questions can still be asked, but relations can no longer change."""
        knowledge = self._knowledge
        if knowledge.has_relations and knowledge.relations.storage:
            with knowledge.lock:
                knowledge.relations.storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def relation(self, name: str, /, **columns: Any) -> "Relation":
        """Declare a predicate whose facts are rows of these types: `relation("member_of", user=UUID, group=str)`."""
        return self._knowledge.relations.declare(name, columns)

    def transaction(self) -> AbstractContextManager[None]:
        """A `with` block whose changes others see all at once. An exception undoes them."""
        return self._knowledge.relations.transaction()

    def load(self, path: Path) -> "list[Answer]":
        """Load a file, replacing what it defined before. Returns the answers to its questions."""
        return cast("list[Answer]", self._knowledge.collect(lambda runner: load_file(runner, os.fspath(path))))

    def tell(self, text: str) -> "list[Answer]":
        """Run statements as a file's would be run. Returns the answers to its questions."""
        return cast("list[Answer]", self._knowledge.collect(lambda runner: runner.run(Source(with_full_stop(text)))))

    def ask(self, question: str, *values: Any, timeout: float | None = None) -> "Answer":
        """The result of one question, written as at the prompt. Its attributes are the keys of `--json`.

        `values` stand for its `$1`, `$2` and so on, and cannot change what is asked.
        """
        result = self._knowledge.ask(question, timeout, values)
        return cast("Answer", Done(question=question) if result is None else result)

    def explain(
        self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any
    ) -> QueryResult:
        """Why the goal holds, or why not: a result with `status` and `explanation`. `values` are as in `query`."""
        knowledge = self._knowledge
        limits = knowledge.limits(timeout, steps)
        try:
            with knowledge.lock.within(limits, Explaining(goal)):
                knowledge.turns.explainers.add(get_ident())
                try:
                    term = template_for(knowledge.prolog.program, goal).term(values)
                    result = explain_query(knowledge.prolog, term, limits, None, knowledge.source_name, values)
                finally:
                    knowledge.turns.explainers.discard(get_ident())
        except LimitReached as limit:
            result = QueryResult(status="unknown", answers=[], reason=limit.message)
        return replace(result, question=goal)

    def query(self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any) -> Answers:
        """The goal's answers, computed as they are asked for. `values` are bound to its variables, never parsed."""
        knowledge = self._knowledge
        return knowledge.query(goal, values, knowledge.limits(timeout, steps))

    async def aholds(
        self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any
    ) -> bool:
        """As `holds`, without blocking the event loop. Cancelling the task stops the query."""
        from reasoner.knowledge.asynchronous import Switch, in_worker

        knowledge = self._knowledge
        limits = knowledge.limits(timeout, steps)

        def check() -> bool:
            with knowledge.lock.within(limits, goal):
                return knowledge.prolog.holds(template_for(knowledge.prolog.program, goal), values, limits)

        return await in_worker(knowledge, Switch(limits), check)

    async def aask(self, question: str, *values: Any, timeout: float | None = None) -> "Answer":
        """As `ask`, without blocking the event loop."""
        from reasoner.knowledge.asynchronous import Switch, in_worker

        knowledge = self._knowledge
        limits = knowledge.limits(timeout)
        result = await in_worker(knowledge, Switch(limits), lambda: knowledge.ask(question, None, values, limits))
        return cast("Answer", Done(question=question) if result is None else result)

    def aquery(
        self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any
    ) -> AsyncIterator[dict[str, Any]]:
        """As `query`, for `async for`."""
        from reasoner.knowledge.asynchronous import answers_of

        return answers_of(self._knowledge, goal, values, self._knowledge.limits(timeout, steps))

    def cancel(self, thread: Thread | int | None = None) -> int:
        """Stop the questions that other threads are asking now, or only this thread's. Returns how many."""
        return self._knowledge.lock.cancel(thread.ident or 0 if isinstance(thread, Thread) else thread)

    def add_facts(self, name: str, rows: Iterable[Any]) -> int:
        """Add a fact for each tuple, or each row of a DataFrame. If any row is bad, none is added."""
        knowledge = self._knowledge
        if knowledge.has_relations and name in knowledge.relations.declared:
            return knowledge.relations.declared[name].add(rows)
        with knowledge.lock:
            return embedding.add_facts(knowledge.prolog, name, rows, Limits(memory=knowledge.memory))

    def remove_facts(self, name: str, rows: Iterable[Any]) -> int:
        """Remove every fact that equals one of the rows, and return how many there were."""
        knowledge = self._knowledge
        if knowledge.has_relations and name in knowledge.relations.declared:
            return knowledge.relations.declared[name].remove(rows)
        with knowledge.lock:
            limits = Limits(memory=knowledge.memory)
            if name in knowledge.models:
                knowledge.make_waiting_facts(limits)
            return embedding.remove_facts(knowledge.prolog, name, rows, limits)

    def add_table(self, name: str, data: Any, columns: Sequence[str] | None = None) -> "Table":
        """Define a table from a DataFrame, a dictionary of columns, or rows with the `columns` that name them."""
        return cast("Table", function(rows(Hook, "add_table")[0].run)(self._knowledge, name, data, columns))

    def predicate(self, definition: Function) -> Function:
        """A decorator. A function becomes a test, and a generator a predicate that yields tuples of its arguments."""
        with self._knowledge.lock:
            self._knowledge.predicates.define(definition)
        return definition

    def copy(self) -> "KnowledgeBase":
        """An independent knowledge base with the same program and flags, in memory. It shares the model objects."""
        twin = KnowledgeBase.__new__(KnowledgeBase)
        twin.__setstate__(self.__getstate__())
        twin._knowledge.executor = self._knowledge.executor
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        from reasoner.prolog.snapshots import export_state

        knowledge = self._knowledge
        with knowledge.lock:
            return {
                "memory": knowledge.memory,
                "trusted": knowledge.prolog.trusted,
                "outside topics": table().is_complete,
                "own": {
                    "models": dict(knowledge.models),
                    "items": {topic: list(items) for topic, items in knowledge.items.items()},
                    "files": [replace(file, loading=False) for file in knowledge.files],
                },
                "program": export_state(knowledge.prolog),
                "relations": {
                    name: {column.name: column.annotation for column in relation._types}
                    for name, relation in (knowledge.relations.declared if knowledge.has_relations else {}).items()
                },
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        from reasoner.prolog.snapshots import import_state

        if state["outside topics"]:
            find_outside_topics()
        KnowledgeBase.__init__(self, memory=state["memory"], trusted=state["trusted"])
        vars(self._knowledge).update(state["own"])
        import_state(self._knowledge.prolog, state["program"])
        for name, columns in state["relations"].items():
            self.relation(name, **columns)

    def __getitem__(self, name: str) -> Any:
        """The model with this name, as its engine's own object."""
        return self._knowledge[name]

    def __contains__(self, name: str) -> bool:
        return name in self._knowledge.models

    def __repr__(self) -> str:
        """What it holds: `<KnowledgeBase of family.kb: 3 predicates, 12 clauses, network lawn>`."""
        knowledge = self._knowledge
        names = [file.name for file in knowledge.files if file.path]
        own = knowledge.predicates.own()
        clauses = sum(knowledge.predicates.clause_count(*indicator) for indicator in own)
        parts = [counted(len(own), "predicate"), counted(clauses, "clause")] if own else []
        parts += [f"{topic}: {len(items):,}" for topic, items in knowledge.items.items() if items]
        if len(knowledge.models) <= MOST_NAMED:
            parts += [f"{entry.kind} {name}" for name, entry in knowledge.models.items()]
        else:
            kinds = Counter(entry.kind for entry in knowledge.models.values())
            parts += [counted(count, f"{kind} model") for kind, count in kinds.items()]
        files = ", ".join(names) if len(names) <= MOST_NAMED else counted(len(names), "file")
        return f"<KnowledgeBase{files and f' of {files}'}: {', '.join(parts) or 'empty'}>"


def knowledge_of(kb: KnowledgeBase) -> Knowledge:
    """A knowledge base's contents, for the rest of this package."""
    return kb._knowledge
