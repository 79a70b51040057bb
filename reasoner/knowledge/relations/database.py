"""A knowledge base's typed relations and transactions.

A transaction holds the lock, so no other thread sees it until it ends. The journal records what it does to clauses,
and a `Checkpoint` what else there was. To commit is to check the new facts' types and then write them to the file.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from threading import get_ident
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError, listed
from reasoner.knowledge.relations.columns import Column, Misfit
from reasoner.knowledge.relations.relation import Relation, Row
from reasoner.prolog import embedding
from reasoner.prolog.builtins.declarations import MAX_ARITY
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import match_rows
from reasoner.prolog.store._journal import Journal
from reasoner.prolog.store._program import Flag
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, Term

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge
    from reasoner.knowledge.relations.storage import Storage

# The transactions that the running task is inside. Tasks share a thread, so the lock cannot tell them apart.
INSIDE: ContextVar[tuple[object, ...]] = ContextVar("transactions", default=())
# The lock's job while other threads' queries are finished ahead of a transaction.
FINISHING = object()
# Origins up to this one are no files: what is asserted, and what is told.
LAST_UNFILED = 1


class Checkpoint:
    """What statements may change, apart from clauses: models, axioms, the list of files, operators and table modes."""

    def __init__(self, database: "Database") -> None:
        knowledge, engine = database.knowledge, database.engine
        self.models, self.files, self.modes = dict(knowledge.models), list(knowledge.files), dict(engine.table_modes)
        self.items = {topic: (items, len(items)) for topic, items in knowledge.items.items()}
        if database.notation is None or database.notation.version != engine.notation.version:
            database.notation = engine.notation.copy(False)
        self.notation = database.notation

    def restore(self, database: "Database") -> None:
        knowledge, engine = database.knowledge, database.engine
        knowledge.models, knowledge.files, engine.table_modes = self.models, self.files, self.modes
        knowledge.items = {topic: items[:count] for topic, (items, count) in self.items.items()}
        if engine.notation.version != self.notation.version:
            engine.notation.become(self.notation)


class Database:
    """The relations that have been declared, and the `storage` that keeps their rows, if there is one."""

    def __init__(self, knowledge: "Knowledge") -> None:
        self.knowledge, self.engine, self.lock = knowledge, knowledge.prolog, knowledge.lock
        self.journal = Journal(self.engine.program, self.lock)
        self.declared: dict[str, Relation] = {}
        self.storage: Storage | None = None
        self.notation: Notation | None = None  # A copy of the operators, good until they change.
        self.token: object = None  # Of the transaction that is open.

    def declare(self, name: str, annotations: Mapping[str, Any]) -> Relation:
        """Make the relation, with the facts that its predicate has and the rows that are stored for it."""
        if not isinstance(name, str) or not 0 < len(annotations) <= MAX_ARITY:
            raise ReasonerError('a relation has a name and some columns, as in `relation("member_of", user=str)`')
        columns = [Column(column, annotation) for column, annotation in annotations.items()]
        with self.lock:
            if known := self.declared.get(name):
                if [(column.name, column.annotation) for column in known._types] != list(annotations.items()):
                    described = listed([f"{column.name}: {column}" for column in known._types], "and")
                    raise ReasonerError(f"{name} is declared already, with {described}")
                return known
            if self.journal.depth:
                raise ReasonerError("a relation cannot be declared inside a transaction")
            key = embedding.module_of_facts(self.engine, name, True, len(columns)), name, len(columns)
            relation = Relation(self, key, columns)
            with self.transaction():
                _catalogue.declare_flags(self.engine.program, key, Flag.DEFINED | Flag.DYNAMIC)
                self.take_in(relation)
            self.journal.follow(key)
            self.declared[name] = relation
            return relation

    def take_in(self, relation: Relation) -> None:
        facts = [(head, source) for head, body, source, _ in self.engine.clauses(relation._key) if body == "true"]
        match_rows(self.engine.program, relation._key, [self.row_of(relation, head) for head, _ in facts], 1)
        if self.storage:
            stored = self.storage.rows(relation.name, relation._types)
            own = [self.row_of(relation, head) for head, source in facts if source <= LAST_UNFILED]
            self.storage.check_storable(relation.name, relation._types, own)
            match_rows(self.engine.program, relation._key, stored if own else (), 0)  # The stored form is kept.
            own = [row for row in own if match_rows(self.engine.program, relation._key, [row], 2)]
            relation._put(stored)
            self.storage.write([(relation.name, relation._types, [], own)])

    def row_of(self, relation: Relation, fact: Term) -> Row:
        """The arguments of a fact that did not come through `add`, once they are known to be of the right types."""
        assert isinstance(fact, Compound)
        for column, term in zip(relation._types, fact.args, strict=True):
            try:
                if type(term) not in column.sure:
                    column.check_term(term)
            except Misfit as misfit:
                raise column.complaint(f"the fact {fact!s:.200}", term, misfit) from None
        return fact.args

    @property
    def is_inside(self) -> bool:
        """Whether the running code is inside this knowledge base's open transaction."""
        return self.lock.is_mine and self.token in INSIDE.get()

    def refuse_other_task(self) -> None:
        if self.token not in INSIDE.get():
            hint = "use aholds, aask and aquery, which wait; or do not await inside `with kb.transaction():`"
            raise ReasonerError("another task of this thread is in the middle of a transaction", hint=hint)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        lock, journal = self.lock, self.journal
        if self.engine.half_read and not lock.is_mine:
            with lock.within(None, FINISHING):
                self.finish_readers()
        with lock:
            outer = self.token, lock.guard, INSIDE.get()
            if self.token is None:
                self.finish_readers()
                self.token, lock.guard = object(), self.refuse_other_task
                INSIDE.set((*outer[2], self.token))
            checkpoint, depth = Checkpoint(self), journal.depth
            try:
                journal.begin()
                yield
                journal.keep() if depth else self.commit()
            except BaseException:
                while journal.depth > depth:
                    journal.undo()
                checkpoint.restore(self)
                raise
            finally:
                self.token, lock.guard = outer[:2]
                INSIDE.set(outer[2])

    def finish_readers(self) -> None:
        """Other threads' open queries would otherwise give some answers from before the transaction, and some after."""
        half_read, me = self.engine.half_read, get_ident()
        while half_read and (others := [one for one in list(half_read) if one.reader != me]):
            for answers in others:
                half_read.discard(answers)
                if answers.query is not None and self.knowledge.turns.is_harmless(answers.goal):
                    answers.finish_ahead()

    def commit(self) -> None:
        """End the outermost transaction: keep its changes, or undo them and raise."""
        journal, storage = self.journal, self.storage
        commits = storage.commits if storage else 0
        try:
            relations = [self.declared[key[1]] for key in journal.touched()]
            for relation in relations:
                if facts := journal.changes(relation._key, False):
                    rows = [self.row_of(relation, fact) for _, fact, _ in facts]
                    match_rows(self.engine.program, relation._key, rows, 1)
                    if storage:
                        storage.check_storable(relation.name, relation._types, rows)
            if storage and relations:
                storage.write([(one.name, one._types, *self.balance(one)) for one in relations])
        except BaseException:
            # Ctrl-C may come just after the file has taken the changes.
            journal.keep() if storage and storage.commits > commits else journal.undo()
            raise
        finally:
            self.knowledge.reloaded.clear()
        journal.keep()

    def balance(self, relation: Relation) -> tuple[list[Row], list[Row]]:
        """The rows to take out of the file, and those to put in. A fact from a rules file is in neither."""
        removed: list[Row] = []
        added: list[Row] = []
        for is_added, fact, source in self.journal.changes(relation._key, True):
            assert isinstance(fact, Compound)
            if source <= LAST_UNFILED:
                (added if is_added else removed).append(fact.args)
            elif not (is_added or source in self.knowledge.reloaded):
                if not match_rows(self.engine.program, relation._key, [fact.args], 2):
                    where = self.knowledge.source_name(source)
                    raise ReasonerError(
                        f"{fact} is written in {where}, and would be back when that is next loaded",
                        hint="take it out of the file, and add it as a row",
                    )
        return removed, added
