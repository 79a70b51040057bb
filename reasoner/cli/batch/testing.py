"""Runs a plunit file's tests on one submission, each within its own limits."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from reasoner.cli.batch.marking import set_apart
from reasoner.cli.transcript import Transcript
from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.results import Failure, Result
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.runner import Runner, within_host_limits
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_clauses
from reasoner.prolog.results import explain_query
from reasoner.prolog.store._program import Flag
from reasoner.render.text import view_lines
from reasoner.syntax.terms import Compound, Term, Variable

UNIT = re.compile(r"\bplunit_\w+:")
PLUNIT = "library(plunit)"
# For the working that shows why a goal failed or looped: its steps, its seconds, and the lines that are kept.
WORKING_STEPS, WORKING_SECONDS, WORKING_LINES = 20_000, 0.5, 15
Line = dict[str, Any]


class Test(NamedTuple):
    """One test, as a marker sees it. `needs` are the predicates that it calls as `submission:Goal`."""

    name: str
    marks: float
    goal: str
    expected: str
    needs: Sequence[tuple[str, int]]


class Suite(NamedTuple):
    """A file of tests. `helpers` are the predicates that it defines outside its units."""

    path: str
    tests: Sequence[Test]
    helpers: frozenset[tuple[str, int]]


def in_plunit(knowledge: Knowledge, name: str, *arguments: Term) -> Term:
    return Compound(":", knowledge.prolog.modules.load_library("plunit"), Compound(name, *arguments))


def begin_marking(knowledge: Knowledge) -> None:
    """From now on `run_tests` does nothing, whoever calls it."""
    module = knowledge.prolog.modules.load_library("plunit")
    add_clauses(knowledge.prolog.program, (module, "is_marking", 0), [("is_marking", "true", 0, 0)])


def written_test(knowledge: Knowledge, number: int) -> Any:
    """The term `test(Module, Name, Options, Body, Line)`."""
    goal = in_plunit(knowledge, "marked_test", number, Variable(), Variable(), Variable(), Variable("Test"))
    return (knowledge.predicates.first(goal, {}, Limits()) or {}).get("Test")


def needs_of(knowledge: Knowledge, number: int) -> list[tuple[str, int]]:
    """What a test calls as `submission:Goal`, itself or through its helpers. The library's would pass it otherwise."""
    helpers = [key for key in knowledge.prolog.predicates() if key[1] != "test"]
    found: dict[tuple[str, int], None] = {}
    pending = list(written_test(knowledge, number).args[2:4])
    while pending:
        match term := pending.pop():
            case Compound(":", ("submission", Compound(name, arguments))) if name.isidentifier():
                found[name, len(arguments)] = None
            case list(parts) | Compound(_, parts):
                pending += parts
        for key in [key for key in helpers if key[1] == getattr(term, "name", term)]:
            helpers.remove(key)
            pending += [body for _, body, _, _ in knowledge.prolog.clauses(key)]
    return list(found)


def read_suite(path: str, timeout: float, memory: int) -> Suite:
    """Raises if the file has an error, since then no marks could be trusted."""
    knowledge = Knowledge(memory=memory)
    begin_marking(knowledge)
    Transcript(knowledge.prolog.streams)
    results: list[Result] = []
    load_file(Runner(knowledge, results.append, lambda _: None, timeout), path)
    # A directive may well need the submission's predicates.
    for error in (result.error for result in results if isinstance(result, Failure)):
        if not error.message.startswith("unknown predicate"):
            raise error
    keys = [*map(Variable, ("Number", "Unit", "Name", "Marks", "Goal", "Expected"))]
    rows: list[Any] = list(
        knowledge.predicates.solutions(in_plunit(knowledge, "described_test", *keys), {}, Limits(timeout))
    )
    if not rows:
        raise ReasonerError(
            f"{path} has no tests", hint="put them between `:- begin_tests(name).` and `:- end_tests(name).`"
        )
    tests: list[Test] = []
    for row in rows:
        is_shared = any(other["Name"] == row["Name"] and other["Unit"] != row["Unit"] for other in rows)
        name = base = f"{row['Unit']}:{row['Name']}" if is_shared or row["Name"] in ("file", "total") else row["Name"]
        while any(name == test.name for test in tests):
            name = f"{base} ({sum(test.name.startswith(base) for test in tests) + 1})"
        tests.append(Test(name, row["Marks"], row["Goal"], row["Expected"], needs_of(knowledge, row["Number"])))
    own = (key for key in knowledge.predicates.own() if knowledge.predicates.clause_count(*key))
    return Suite(os.path.abspath(path), tests, frozenset(own))


class Sitting:
    """One submission with the tests loaded after it. `problems` are the errors that came of loading."""

    def __init__(
        self, path: str, suite: Suite, readable: Sequence[str], timeout: float, memory: int, begun: Callable[[], None]
    ):
        self.knowledge = knowledge = Knowledge(memory=memory)
        self.timeout, engine = timeout, knowledge.prolog
        engine.streams.input.refill = None
        self.transcript = Transcript(engine.streams)
        self.problems: list[Failure] = []
        begin_marking(knowledge)
        # All of its directives together have the time of one test.
        runner = Runner(
            knowledge, self.note, lambda _: None, most=1, within=Limits(timeout, memory=memory), is_lenient=True
        )
        begun()
        try:
            load_file(runner, path)
        except ReasonerError as error:
            self.note(Failure(verb="read", error=error))
        begun()
        self.forget_own_tests()
        needs = {shape for test in suite.tests for shape in test.needs}
        self.lacking = {shape for shape in needs if not engine.modules.own_predicate("user", *shape)}
        set_apart(knowledge, suite.helpers)
        engine.notation.double_quotes = "string"
        engine.folders |= set(readable)
        folders = set(engine.folders)
        load_file(Runner(knowledge, self.note, lambda _: None, timeout), suite.path)
        engine.folders = folders  # The tests' own folder may have a model answer.
        self.transcript.take()

    def note(self, result: Result) -> None:
        self.problems += result.each() if isinstance(result, Failure) else []

    def forget_own_tests(self) -> None:
        """A submission's units must not be taken for the marker's, nor add to them."""
        engine = self.knowledge.prolog
        for key in engine.predicates():
            if key[0].startswith("plunit_"):
                _catalogue.erase(engine.program, key)
        _catalogue.erase(engine.program, (PLUNIT, "unit", 3))
        _catalogue.declare_flags(engine.program, (PLUNIT, "unit", 3), Flag.DEFINED | Flag.DYNAMIC)

    def take(self, number: int, test: Test) -> Line:
        """The outcome of the test with this number, from 1."""
        for name, arity in self.lacking.intersection(test.needs):
            return {"status": "no", "came": "nothing", "why": f"the submission does not define {name}/{arity}"}
        goal = in_plunit(self.knowledge, "marked", number, *map(Variable, ("goal", "came", "why")))
        try:
            with within_host_limits():
                found = self.knowledge.predicates.first(goal, {}, Limits(self.timeout, memory=self.knowledge.memory))
            line: Line = {"status": "no" if not found or found["why"] else "yes"}
            line |= {
                key: UNIT.sub("", str(text))
                for key, text in (found or {"why": "the test could not be run"}).items()
                if text
            }
        except LimitReached as limit:
            line = {"status": "unknown", "came": "nothing", "why": limit.message}
        except ReasonerError as error:
            line = {"status": "no", "came": "an error", "why": error.message}
        return line | ({"output": output} if (output := self.transcript.take()) else {})

    def working(self, number: int) -> Iterator[str]:
        """How the goal of a test came to fail, to raise or to loop."""
        knowledge = self.knowledge
        limits = Limits(min(self.timeout, WORKING_SECONDS), WORKING_STEPS, knowledge.memory)
        views: Any = ()
        with suppress(ReasonerError), within_host_limits():
            module, _, options, body, _ = written_test(knowledge, number).args
            # Without its setup the goal would fail for another reason.
            if not any(getattr(option, "name", "") in ("setup", "forall") for option in options):
                try:
                    views = explain_query(
                        knowledge.prolog, Compound(":", module, body), limits, 1, knowledge.source_name
                    ).explanation
                except ReasonerError as error:
                    views = error.found.explanation if error.found is not None else ()
        self.transcript.take()
        for _, line in zip(range(WORKING_LINES), view_lines(views), strict=False):
            yield line


def run_tests(
    sit: Callable[[], Sitting], suite: Suite, first: int, with_working: bool, begun: Callable[[], None]
) -> Iterator[Line]:
    """A line for each problem in loading, and then for each test from the `first` on."""
    sitting = sit()
    for problem in sitting.problems if first == 1 else ():
        yield problem.to_json() | {"text": str(problem.error)}
    for number in range(first, len(suite.tests) + 1):
        begun()
        line = sitting.take(number, suite.tests[number - 1])
        is_spoilt = line["status"] == "unknown" or "memory" in line.get("why", "")
        yield {"kind": "test", "number": number} | line
        if (
            with_working
            and line["status"] != "yes"
            and (is_spoilt or line.get("came", "").startswith(("no answer", "the exc")))
        ):
            begun()
            # It runs the goal again, so it is done in a program of its own.
            yield {"kind": "working", "number": number, "lines": list(sit().working(number))}
        if is_spoilt and number < len(suite.tests):
            sitting = sit()  # What a runaway test has asserted must not starve the next.
