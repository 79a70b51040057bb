"""Runs statements in order, and reports each result as it comes."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from reasoner.core.errors import LimitReached, ReasonerError, ReasonerWarning
from reasoner.core.limits import Limits
from reasoner.core.results import Failure, Result, Unknown
from reasoner.core.sources import Source, Span
from reasoner.core.views import Tree
from reasoner.knowledge.dispatch import check_drawable, check_using, chosen
from reasoner.knowledge.options import check_options, option_nodes
from reasoner.knowledge.question import Question
from reasoner.knowledge.script import Script
from reasoner.knowledge.statements import Ask, Clauses, Definition, Directive, Query, Statement
from reasoner.knowledge.topic import function
from reasoner.prolog.builtins.declarations import define_operators, indicators
from reasoner.prolog.compiler._loader import Batch
from reasoner.prolog.errors import Place, PrologError
from reasoner.prolog.modules import exported_operators
from reasoner.prolog.results import answer_query, explain_query, failure_notes, search_query
from reasoner.syntax.terms import Compound, Handle, Term
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# In place of a directive's goal: the end of a Prolog file, of which term_expansion/2 is told.
END_OF_FILE = Handle(None)


@dataclass
class Runner:
    """Runs texts in a knowledge base, for one caller.

    `report` gets every result, failures too. `most` bounds a query's answers; `converse` takes queries over.

    Each statement runs inside `watch(its kind)`. With `illustrates`, answers have their pictures without a `draw`.
    """

    knowledge: "Knowledge"
    report: Callable[[Result], None]
    warn: Callable[[ReasonerWarning], None] = lambda warning: warnings.warn(warning, stacklevel=2)
    timeout: float | None = None
    most: int | None = None
    converse: Callable[[Query, Limits], None] | None = None
    watch: Callable[[str], AbstractContextManager[object]] = nullcontext
    illustrates: bool = False
    within: Limits | None = None  # For all its statements together.
    is_lenient: bool = False  # Whether what can be read of a faulty text is run, after its errors are reported.
    # For a report: it gets each passage of `%%` lines in a file that was named, and each model, as they come.
    narrate: Callable[[str, bool], None] | None = None
    dialect: str | None = None  # Of the programs that it reads: the name of a `ClauseKind`.

    def limits(self) -> Limits:
        """Each statement has the whole timeout, within the limits of any query that is loading it."""
        engine = self.knowledge.prolog
        timeout = self.timeout if self.within is None else self.within.timeout
        if engine.busy:
            return engine.limits.within(timeout)
        return self.within or Limits(timeout, memory=self.knowledge.memory)

    def run(
        self,
        source: Source,
        conversational: bool = False,
        single: bool = False,
        identity: str = "",
        includer: int | None = None,
    ) -> None:
        """Errors in the text are raised, before anything changes. With `single` it must be one question.

        A text with an `identity` replaces what the last one with that identity defined, as a file does.
        """
        knowledge = self.knowledge
        modules = knowledge.prolog.modules
        with knowledge.lock, within_host_limits():
            with self.watch("load"):
                script = Script(knowledge.prolog, source, conversational, dialect=self.dialect).read(self.is_lenient)
            for operator in script.engine_operators:
                knowledge.prolog.notation.define(*operator)
            outer = knowledge.runner, modules.current, modules.folder, modules.postponed, modules.files
            depth, checks_singletons = len(knowledge.prolog.notation.outer), modules.checks_singletons
            try:
                if single and not (len(script.statements) == 1 and isinstance(script.statements[0], Ask | Query)):
                    raise ReasonerError("expected one question", Span(source, 0, 0), "tell() takes any statements")
                knowledge.runner, modules.postponed = self, []
                modules.folder = os.path.dirname(source.path) if source.path else modules.folder
                if source.path:
                    modules.files = (*modules.files[:1], source.path) if includer else (source.path,)
                with knowledge.loading(source.name if source.path or identity else None, identity, includer) as file:
                    file.dialect = self.dialect
                    self.run_script(script, outer[3] if includer else None)
                    knowledge.warn_of_shared_rules(file)
            finally:
                script.discard()
                knowledge.prolog.notation.leave_modules(depth)
                modules.checks_singletons = checks_singletons
                knowledge.runner, modules.current, modules.folder, modules.postponed, modules.files = outer

    def run_script(self, script: Script, includers_goals: list[Term] | None) -> None:
        """An included file's `initialization` goals wait for the end of the whole file."""
        modules = self.knowledge.prolog.modules
        for warning in script.warnings:
            self.warn(warning)
        for error in script.errors:
            self.report(Failure(verb="read", error=error))
        passages = script.passages() if self.narrate and script.source.path and self.is_outermost() else []
        last: list[Statement] = []
        ending = (
            [Directive(Span(script.source, 0, 0), END_OF_FILE)] if script.is_prolog and includers_goals is None else []
        )
        for statement in self.selected(script.statements + ending):
            if self.narrate and not isinstance(statement, Clauses):
                while passages and passages[-1][0] < statement.span.start:
                    self.narrate(passages.pop()[1], True)
                if isinstance(statement, Definition) and self.is_outermost():
                    self.narrate(statement.span.text, False)
            self.attempt(statement, script.source, script.is_prolog)
            span = Span(script.source, 0, 0) if isinstance(statement, Clauses) else statement.span
            if includers_goals is None:
                last += [Directive(span, goal) for goal in modules.postponed]
            else:
                includers_goals += modules.postponed
            modules.postponed.clear()
        for statement in last:
            self.attempt(statement, script.source)
        while self.narrate and passages:
            self.narrate(passages.pop()[1], True)

    def is_outermost(self) -> bool:
        """Whether the file that is being run was not loaded by another."""
        return sum(file.loading for file in self.knowledge.files) == 1

    def selected(self, statements: list[Statement]) -> Iterator[Statement]:
        """The statements that `:- if(Goal)`, `elif`, `else` and `endif` leave in."""
        states: list[str] = []  # For each open `if`: this branch is "taken", one is "sought", or one is "past".
        outermost: Span | None = None
        for statement in statements:
            match statement:
                case Directive(span, Compound("if", (goal,))):
                    outermost = outermost if states else span
                    states.append(self.branch(goal, span) if set(states) <= {"taken"} else "past")
                case Directive(span, Compound("elif", (goal,))) if states:
                    states[-1] = self.branch(goal, span) if states[-1] == "sought" else "past"
                case Directive(_, "else") if states:
                    states[-1] = "taken" if states[-1] == "sought" else "past"
                case Directive(_, "endif") if states:
                    states.pop()
                case _ if set(states) <= {"taken"}:
                    yield statement
        if states:
            self.report(Failure(verb="directive", error=ReasonerError("a `:- if` has no `:- endif`", outermost)))

    def branch(self, goal: Term, span: Span) -> str:
        engine = self.knowledge.prolog
        try:
            return "taken" if engine.holds(engine.modules.qualified(goal), {}, self.limits()) else "sought"
        except ReasonerError as error:
            self.report(Failure(verb="directive", error=error.at(span)))
            return "sought"

    def attempt(self, statement: Statement, source: Source, expands: bool = False) -> None:
        """With `expands`, a directive goes through the program's expansion hooks."""
        if isinstance(statement, Clauses):
            with self.watch("load"):
                return self.add(statement.batch, source)
        question = statement.span.text if not isinstance(statement, Definition) else ""
        try:
            with within_host_limits(), nullcontext() if self.converses(statement) else self.watch(kind_of(statement)):
                result = self.execute(statement, expands)
        except ReasonerError as error:
            verb = kind_of(statement)
            if isinstance(error, LimitReached) and isinstance(statement, Ask | Query) and verb != "load":
                result = Unknown(verb=verb, reason=error.message)
            else:
                result = Failure(verb=verb, error=self.placed(error, statement.span))
        if result is not None:
            self.report(replace(result, question=question))

    def placed(self, error: ReasonerError, asked: Span) -> ReasonerError:
        """An error points at the clause that raised it, if that is in a file, and otherwise at what was asked."""
        if isinstance(error, PrologError) and error.backtrace and not error.span:
            innermost = error.backtrace[0]
            if span := self.knowledge.line_in(innermost.source, innermost.line):
                error.span = span
                error.backtrace += (Place("the goal", self.knowledge.origin, asked.source.name, asked.line),)
        return error.at(asked)

    def converses(self, statement: Statement) -> bool:
        """Whether it is a query whose answers a person takes one at a time."""
        if not (self.converse and isinstance(statement, Query)):
            return False
        return not (any(statement.manner) or statement.node or self.knowledge.prolog.busy or statement.span.source.path)

    def add(self, batch: Batch, source: Source) -> None:
        engine = self.knowledge.prolog
        batch.aim(engine.modules.current, self.knowledge.origin, source.path is None)
        while batch.done < len(batch):
            done = batch.done
            try:
                # Only a program's own hooks can run for ever, so only they are timed.
                timed = engine.busy or engine.has_hooks()
                with engine.running(self.limits() if timed else Limits(memory=self.knowledge.memory)):
                    engine.call_system("$load_batch", Handle(batch))
            except ReasonerError as error:
                self.report(Failure(verb="clause", error=error.at(source.line_span(batch.line))))
                if isinstance(error, LimitReached) or batch.done == done:
                    return

    def execute(self, statement: Directive | Query | Ask | Definition, expands: bool) -> Result | None:
        engine = self.knowledge.prolog
        match statement:
            case Directive(_, Compound("module", (str(name), exports))):
                self.begin_module(name, exports)
            case Directive(span, goal):
                if expands and engine.has_hooks():
                    if not self.expand("end_of_file" if goal is END_OF_FILE else Compound(":-", goal), span):
                        raise ReasonerError("this directive failed")
                elif goal is not END_OF_FILE:
                    with closing(engine.open(engine.modules.qualified(goal), {}, self.limits())) as query:
                        if not query.next():
                            raise ReasonerError("this directive failed", hint=next(iter(failure_notes(query)), None))
            case Query(_, _, manner, node) if any(manner) or node:
                return self.worked_query(statement)
            case Query() if self.converse and self.converses(statement):
                self.converse(statement, self.limits())
            case Query(_, goal):
                return answer_query(engine, engine.modules.qualified(goal), self.limits(), self.most)
            case Definition(_, row, node, model):
                name = name_of(next(node.all("name")))
                self.knowledge.define(name, row.name, model)
                if row.define:
                    function(row.define)(Question(self.knowledge, node, model, False, self.limits()), name, model)
            case Ask():
                return self.ask(statement)
        return None

    def expand(self, term: Term, span: Span) -> bool:
        """Load what the hooks make of a term that is no clause. False if a directive fails."""
        engine = self.knowledge.prolog
        batch = Batch(engine.program)
        try:
            batch.aim(engine.modules.current, self.knowledge.origin, False, span.line)
            with engine.running(self.limits()):
                return engine.call_system("$load_term", Compound("-", Handle(batch), term))
        finally:
            batch.discard()

    def begin_module(self, name: str, exports: Term) -> None:
        engine = self.knowledge.prolog
        if name in engine.program.libraries or name.startswith("library("):
            raise ReasonerError(f"the module name `{name}` is taken")
        engine.modules.exports[name] = [key[1:] for key in indicators(exports)]
        engine.modules.current = self.knowledge.files[self.knowledge.origin].module = name
        engine.notation.enter_module()
        engine.modules.operators[name] = exported_operators(exports)
        engine.modules.import_operators(name)
        if self.knowledge.files[self.knowledge.origin].path is None:  # Text that is told has no importer.
            for operator in engine.modules.operators[name]:
                priority, kind, names = operator.args
                define_operators(engine.notation, priority, kind, Compound(":", "user", names))

    def worked_query(self, statement: Query) -> Result:
        engine, (explain, draw) = self.knowledge.prolog, statement.manner

        def answer(question: Question | None = None, *, tree: Literal["proof", "search"] = "proof") -> Result:
            goal, limits = engine.modules.qualified(statement.goal), question.limits if question else self.limits()
            if question and not draw:
                question.refuse("for `draw`", "tree")
            if not (explain or draw):
                return answer_query(engine, goal, limits, self.most)
            run = search_query if tree == "search" else explain_query
            result = run(engine, goal, limits, self.most, self.knowledge.source_name)
            trees = [view for view in result.explanation if isinstance(view, Tree) and (draw or self.illustrates)]
            return replace(result, explanation=result.explanation if explain else (), pictures=trees)

        if statement.node is None:
            return answer()
        return self.answer(answer, Question(self.knowledge, statement.node, None, explain, self.limits(), draw))  # type: ignore[return-value]

    def ask(self, statement: Ask) -> Result | None:
        limits, (explain, draw) = self.limits(), statement.manner
        row, node, subject = chosen(statement.readings, self.knowledge)
        check_using(row, node)
        check_drawable(row, statement.manner, statement.span)
        question = Question(self.knowledge, node, subject, explain, limits, draw)
        if statement.work is None:
            return self.answer(function(row.run), question)
        from reasoner.knowledge.work import checked, value_checker

        run = function(row.run)
        if run.__annotations__.get("return", Result) is None:
            raise ReasonerError(f"`{row.name}` has no answer to check")
        checker = function(row.check) if row.check else value_checker(run)
        return self.answer(partial(checked, checker, statement.work), question, run, statement.ending)

    def answer(
        self,
        run: Callable[..., Result | None],
        question: Question,
        owner: Callable[..., Any] | None = None,
        ending: Node | None = None,
    ) -> Result | None:
        """`owner` declares the options, if `run` does not. `ending` has more of them."""
        given = option_nodes(question.node) | (option_nodes(ending) if ending else {})
        options = check_options(owner or run, given, question.draw)
        question = replace(question, limits=question.limits.within(options.pop("timeout", None)))
        if question.draw:
            from reasoner.knowledge.commands.drawing import drawn

            options.pop("file", None)
            run = partial(drawn, run, given["file"].children[1] if "file" in given else None)
        with self.knowledge.prolog.running(question.limits):
            return run(replace(question, draw=True) if self.illustrates else question, **options)


@contextmanager
def within_host_limits() -> Iterator[None]:
    """Questions, rules and loads can call each other, and Python's stack then grows."""
    try:
        yield
    except RecursionError:
        raise LimitReached("the nesting of questions, loads and Python predicates is too deep") from None
    except MemoryError:
        raise LimitReached("the computer's memory ran out") from None


def kind_of(statement: Directive | Query | Ask | Definition) -> str:
    if isinstance(statement, Ask):
        return "check" if statement.work else statement.readings[0].row.kind or statement.readings[0].row.name
    return statement.row.name if isinstance(statement, Definition) else type(statement).__name__.lower()
