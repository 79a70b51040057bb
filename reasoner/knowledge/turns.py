"""What the lock needs of a knowledge base, so that a slow question can pause and others be answered meanwhile."""

from threading import get_ident
from typing import TYPE_CHECKING, Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.prolog.builtins.streams import Capture
from reasoner.prolog.datalog._store import forget_plans
from reasoner.prolog.machine._query import REMEMBERED_GOALS, template_for
from reasoner.prolog.machine._tabling import set_tables_aside, take_tables_back
from reasoner.prolog.reach import can_write

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# What a statement that is running has set, on the knowledge base and on its modules.
OWN_STATE, MODULE_STATE = ("runner", "origin"), ("current", "folder", "files", "postponed")


class Explaining(NamedTuple):
    """The job of `explain`. Any other job is its goal's text."""

    goal: str


class Turns:
    """The lock's host."""

    def __init__(self, knowledge: "Knowledge") -> None:
        self.knowledge, self.engine = knowledge, knowledge.prolog
        self.verdicts: dict[str, bool] = {}
        self.judged_at = -1, -1
        self.explainers: set[int] = set()  # The threads that are in `explain`, whose notes only one can use at a time.
        self.idle = self.statement_state()

    def is_harmless(self, job: object) -> bool:
        """Whether the job is a goal that cannot change what another query finds."""
        if isinstance(job, Explaining):
            return self.explainers <= {get_ident()} and self.is_harmless(job.goal)
        if not isinstance(job, str):
            return False
        engine = self.engine
        now = engine.program.rule_changes, engine.notation.version
        if now != self.judged_at or len(self.verdicts) > REMEMBERED_GOALS:
            self.verdicts, self.judged_at = {}, now
        if job not in self.verdicts:
            try:
                self.verdicts[job] = not can_write(engine, template_for(engine.program, job).term({}))
            except ReasonerError:
                self.verdicts[job] = False
        return self.verdicts[job]

    def statement_state(self) -> tuple[dict[str, Any], dict[str, Any]]:
        own, modules = vars(self.knowledge), vars(self.engine.modules)
        return {name: own[name] for name in OWN_STATE}, {name: modules[name] for name in MODULE_STATE}

    def set_statement_state(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        vars(self.knowledge).update(state[0])
        vars(self.engine.modules).update(state[1])

    def suspend(self) -> tuple[Any, ...]:
        """Take away all that belongs to the job that is pausing."""
        program = self.engine.program
        streams = self.engine.streams
        context = program.limits, set_tables_aside(program), self.statement_state(), streams.writing
        while isinstance(streams.writing, Capture):
            streams.write_to(streams.writing.previous)
        program.limits = None
        program.paused += 1
        self.set_statement_state(self.idle)
        return context

    def resume(self, context: tuple[Any, ...]) -> None:
        program = self.engine.program
        program.limits, tables, state, output = context
        self.engine.streams.write_to(output)
        program.paused -= 1
        take_tables_back(program, tables)
        self.set_statement_state(state)

    def abandon(self) -> None:
        """In a forked child: the paused jobs' threads are gone."""
        self.engine.program.paused = 0
        self.explainers &= {get_ident()}
        forget_plans(self.engine.program)

    def settle(self) -> None:
        """A query or a statement has changed a typed relation outside any transaction."""
        self.knowledge.relations.commit()
