"""Reads a whole text into statements, before any of them runs.

Each statement is tried as Prolog first. Where that fails, its first word picks a grammar from the table.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from reasoner.core.collector import collector_paused
from reasoner.core.errors import (
    Misquoted,
    ReadError,
    ReadErrors,
    ReasonerError,
    ReasonerWarning,
    Unfinished,
    did_you_mean,
    listed,
    raise_together,
)
from reasoner.core.files import name_parts
from reasoner.core.sources import Source, Span
from reasoner.knowledge.dispatch import check_drawable
from reasoner.knowledge.foreign import ForeignClauses
from reasoner.knowledge.lookahead import Lookahead
from reasoner.knowledge.openings import opening_at
from reasoner.knowledge.options import check_options, option_nodes
from reasoner.knowledge.programs import format_for, is_prolog_file
from reasoner.knowledge.statements import (
    PLAINLY,
    Ask,
    Clauses,
    Definition,
    Directive,
    Manner,
    Query,
    Reading,
    Statement,
)
from reasoner.knowledge.table import find_outside_topics, keywords, rows, table
from reasoner.knowledge.topic import ModelKind, Verb, function
from reasoner.prolog.compiler._loader import Batch
from reasoner.prolog.engine import Engine
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax._reader import Reader
from reasoner.syntax.diagnosis import diagnose, resume_after
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound
from reasoner.syntax.text import offer_constraints
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

# A file in another language would otherwise have one on every line.
MAX_ERRORS = 50
CHECK_FORM = "write `check QUESTION against { … }`"
# The end of the question in a `check`. A full stop that ends a line comes first if there is no work.
BEFORE_WORK = re.compile(r"\bagainst\s*\{|(?P<stop>(?<![∀∃].)\.[ \t]*$)", re.MULTILINE)


class Script:
    """One text, as it is read into statements.

    With `conversational`, as at the prompt, bare text is a query and not a fact.
    """

    def __init__(
        self,
        engine: Engine,
        source: Source,
        conversational: bool = False,
        outer: Lookahead | None = None,
        dialect: str | None = None,
    ) -> None:
        self.engine = engine
        self.source = source
        self.conversational = conversational
        self.is_prolog = is_prolog_file(source.path) or dialect is not None
        self.verbs = frozenset() if self.is_prolog else table().verbs
        self.notation: Notation = outer.notation if outer else engine.notation.copy()
        self.ahead = Lookahead(engine, source, self.notation, outer.seen if outer else {}, read_through)
        self.reader = Reader(source, self.notation, engine.program.atoms)
        self.statements: list[Statement] = []
        self.engine_operators: list[tuple[int, str, str]] = []  # For the engine to define before it runs them.
        self.errors: list[ReasonerError] = []
        # What takes more statements into the last verb that allows it, and how many statements there were by then.
        self.run: Callable[[int, Notation], int] | None = None
        self.run_ends = 0
        self.builds = True  # Without this a model is parsed, but not made.
        self.singletons: list[tuple[str, int]] = []
        self.warnings: list[ReasonerWarning] = []
        self.foreign = ForeignClauses(engine, source, self.notation, dialect)
        self.statements += self.foreign.prelude()

    def read(self, is_lenient: bool = False) -> "Script":
        """Raises all the errors together, and then leaves nothing behind. If lenient, it keeps them and the rest."""
        text = self.source.text
        position: int | None = text.index("\n") if text.startswith("#!") else 0
        try:
            with collector_paused():
                while position is not None and (is_lenient or len(self.errors) < MAX_ERRORS):
                    position = self.read_from(position)
            del self.errors[MAX_ERRORS:]
            if not is_lenient:
                raise_together(self.errors, None)
        except BaseException:
            self.discard()
            raise
        finally:
            self.engine.program.atoms.iso = self.engine.notation.iso
        for name, place in self.singletons:
            if not [wanted for start, wanted in self.ahead.singleton_checks if start <= place][-1]:
                continue
            span = Span(self.source, place, place)
            self.warnings.append(
                ReasonerWarning(f"the variable {name} occurs only once", span, f"write _{name} if that is meant")
            )
        return self

    def passages(self) -> list[tuple[int, str]]:
        """Each run of lines that begin with `%%`, without that, and with its place. The last comes first."""
        runs = re.finditer(r"(?:^[ \t]*%%(?!%).*\n)+", self.source.text, re.MULTILINE)
        return [(run.start(), re.sub(r"(?m)^[ \t]*%% ?", "", run[0])) for run in runs][::-1]

    def discard(self) -> None:
        for statement in self.statements:
            if isinstance(statement, Clauses):
                statement.batch.discard()

    def batch(self) -> Batch:
        if not (self.statements and isinstance(last := self.statements[-1], Clauses)):
            self.statements.append(last := Clauses(Batch(self.engine.program)))
        return last.batch

    def read_from(self, position: int) -> int | None:
        """Read some statements, and return where the next begins."""
        reader = self.reader
        try:
            if self.conversational:
                return self.prolog_statement() if reader.advance(position) else None
            return (
                self.prolog_statement()
                if self.batch().read(reader, position, self.verbs, self.singletons, True)
                else None
            )
        except ReadError as error:
            start = reader.start
            if (later := self.run_continued(start)) > start:
                return later
            if self.takes_constraints(start, error):
                return start
            try:
                end = self.foreign.read(start, self.batch, error)
            except ReadError as own:
                return self.fail(own, start)
            if end is None and not self.is_prolog:
                end = self.other_statement(start, start)
            return self.fail(error, start) if end is None else end

    def run_continued(self, start: int) -> int:
        """Add what begins here to the last run of like statements, if only clauses lie between. Returns its end."""
        if self.run is None or len(self.statements) > self.run_ends + 1 or not isinstance(self.statements[-1], Clauses):
            return start
        return self.run(start, self.notation)

    def takes_constraints(self, start: int, error: ReadError) -> bool:
        """Outside a Prolog file, the first statement that needs library(clpfd)'s operators brings them in."""
        atoms = self.engine.program.atoms
        added = [] if self.is_prolog else offer_constraints(self.source, self.notation, atoms, start, error)
        self.engine_operators += added
        return bool(added)

    def advance(self, position: int) -> bool:
        """Read the term that follows a keyword."""
        try:
            return self.reader.advance(position)
        except ReadError as error:
            if not self.takes_constraints(position, error):
                raise
            return self.reader.advance(position)

    def fail(self, error: ReadError, start: int) -> int:
        error = diagnose(error, start)
        opening = None if self.is_prolog else opening_at(self.source, start)
        if opening and opening.follower == "GAP" and opening.word.islower() and opening.word not in keywords():
            after = self.reader.skip_layout(opening.end)
            if error.span and error.span.start == after and error.span.text != "(":
                error.hint = did_you_mean(opening.word, keywords()) or error.hint
        if self.ahead.missing and "an operator" in error.message:
            libraries = listed([f"library({name})" for name in self.ahead.missing])
            error.hint = f"is this an operator of {libraries}, which is not part of reasoner?"
        self.errors.append(error)
        return max(resume_after(error, start), start + 1)

    def prolog_statement(self) -> int | None:
        """Take the term just read as a query, a directive or a clause. Returns where the next begins."""
        reader = self.reader
        start, end = reader.start, reader.position
        term = reader.goal()
        may_be_bare = not self.is_prolog and (isinstance(term, str) or getattr(term, "name", "") == "|")
        opening = opening_at(self.source, start) if may_be_bare else None
        if opening and opening.is_bare_question and (other_end := self.other_statement(start, start)) is not None:
            return other_end
        span = Span(self.source, start, reader.full_stop + 1)
        match term:
            case "end_of_file":
                return None
            case Compound("?-", (goal,)):
                self.statements.append(Directive(span, goal) if self.is_prolog else Query(span, goal))
                self.ahead.obey(goal, start)
            case Compound(":-", (goal,)) | (list() as goal):
                self.statements.append(
                    Query(span, goal) if self.conversational and goal is term else Directive(span, goal)
                )
                self.ahead.obey(goal, start)
            case "help" | Compound("help", (str(),)) if self.conversational and not self.engine.has(
                ("user", "help", 0)
            ):
                return self.other_statement(start, start)
            case _ if self.conversational and not (isinstance(term, Compound) and term.name in (":-", "-->", "=>")):
                self.statements.append(Query(span, term))
                self.ahead.obey(term, start)
            case _:
                self.batch().keep(reader, self.singletons, True)
                if isinstance(term, Compound) and term.name in self.verbs:
                    self.note_lone_fact(term.name, span)
                elif re.match(r"(axiom|prove|decide|valid|satisfiable|models)\s+-\w", span.text) and self.verbs:
                    hint = "for a formula, write `¬` or `~` in place of its first `-`"
                    self.warnings.append(ReasonerWarning("this is Prolog, and adds a fact to (-)/2", span, hint))
        return end

    def note_lone_fact(self, verb: str, span: Span) -> None:
        """`prove(p).` is a fact. With no other clause or caller, the question was probably meant."""
        text, opening = self.source.text, verb + "("
        alone = text.find(opening) == span.start and text.find(opening, span.start + 1) < 0
        if alone and not self.engine.has(("user", verb, 1)):
            hint = f"to ask, write `{verb} …` without the brackets"
            self.warnings.append(ReasonerWarning(f"this adds a fact to {verb}/1, and asks nothing", span, hint))

    def other_statement(self, start: int, position: int, manner: Manner = PLAINLY) -> int | None:
        """Read a statement that is not Prolog, if a keyword at `position` says that it is one."""
        if (opening := opening_at(self.source, position)) is None:
            return None
        word, after, is_first = opening.word, self.reader.skip_layout(opening.end), manner == PLAINLY
        is_spaced = opening.follower not in ("HEAD", "OTHER")
        if opening.kind == "word" and opening.follower != "HEAD" and word not in keywords():
            find_outside_topics()
        try:
            is_model = word == "draw" and (drawn := opening_at(self.source, after)) and drawn.is_lone_name
            if opening.kind == "manner" and is_spaced and not is_model:
                if getattr(manner, word):
                    raise ReadError(f"`{word}` is said twice", Span(self.source, position, after))
                manner = manner._replace(**{word: True})
                return self.other_statement(start, after, manner) or self.worked_query(start, after, manner)
            if opening.kind == "check" and is_spaced:
                return self.checked_work(start, after, manner)
            if opening.kind == "query" and (not is_first or self.options_after(after)):
                return self.worked_query(start, after, manner)
            if opening.kind == "tell" and is_first and is_spaced and (end := self.told(after)):
                return end
            if (kinds := rows(ModelKind, word)) and is_first and is_spaced and opening_at(self.source, after):
                return self.definition(kinds[0], start)
            if verbs := rows(Verb, word):
                return self.question(verbs, start, position, manner._replace(draw=manner.draw or bool(is_model)))
        except ReadError as error:
            is_faulty_clause = opening.follower == "HEAD" and word.islower() and is_first
            return None if is_faulty_clause else self.fail(error, start)
        return None

    def told(self, start: int) -> int | None:
        """Take the clause after `tell`, and return where it ends."""
        try:
            if not self.advance(start):
                return None
        except ReadError as error:
            if end := self.foreign.read(start, self.batch, error):
                return end
            raise
        self.batch().keep(self.reader, self.singletons, True)
        return self.reader.position

    def worked_query(self, start: int, position: int, manner: Manner) -> int:
        reader = self.reader
        if node := self.options_after(position):
            reader = Reader(self.ended_at(node.start), self.notation, self.engine.program.atoms)
        if not (reader.advance(position) if node else self.advance(position)):
            raise ReadError("expected a question after this", Span(self.source, start, position))
        end = node.end if node else reader.position
        span = Span(self.source, start, self.source.text.rindex(".", start, end) + 1)
        self.statements.append(Query(span, reader.goal(), manner, node))
        return end

    def ended_at(self, end: int) -> Source:
        """The text with a full stop here, for reading the first part of a statement."""
        return Source(self.source.text[:end] + " .", self.source.name, self.source.path, self.source.first_line)

    def checked_work(self, start: int, position: int, manner: Manner) -> int:
        """Read `QUESTION against { … }`, and return where it ends."""
        text, opening = self.source.text, opening_at(self.source, position)
        if not (opening and (verbs := rows(Verb, opening.word))):
            raise ReadError("expected a question after `check`", Span(self.source, position, position), CHECK_FORM)
        if not (against := BEFORE_WORK.search(text, position)) or against["stop"]:
            place = against.start() if against else len(text) - 1
            fault = ReadError if against else Unfinished
            raise fault("expected `against` and the work to check", Span(self.source, place, place), CHECK_FORM)
        work = Driver("work", self.source).tree(against.start())
        end, ending = work.end, None
        if re.compile(r"\s*with\s+\w+\s*=").match(text, end):
            end = (ending := Driver("commands", self.source).tree(self.reader.skip_layout(end))).end
        self.question(verbs, start, position, manner, self.ended_at(against.start()))
        asked = self.statements.pop()
        assert isinstance(asked, Ask)
        span = Span(self.source, start, text.rindex(".", start, end) + 1 if ending else end)
        self.statements.append(asked._replace(span=span, work=work, ending=ending))
        return end + (not ending and text[end : end + 1] == ".")

    def options_after(self, position: int) -> Node | None:
        """The `with file = …` that ends the query which begins here."""
        text, kind = self.source.text, ""
        while kind != "END" and (start := self.reader.skip_layout(position)) < len(text):
            kind, position = self.reader.token_at(start)
            if text[start:position] == "with":
                with suppress(UnexpectedToken):
                    return Driver("commands", self.source).tree(start)
        return None

    def question(
        self, verbs: list[Verb], start: int, position: int, manner: Manner, source: Source | None = None
    ) -> int:
        """Read a question with the grammar of each topic that has its verb. Returns where it ends."""
        source = source or self.source
        trees: dict[str, Node] = {}
        failures: list[UnexpectedToken] = []
        for grammar in dict.fromkeys(row.grammar for row in verbs):
            try:
                trees[grammar] = Driver(grammar, source).tree(position)
            except UnexpectedToken as failure:
                failures.append(failure.with_traceback(None))
        if not trees:
            furthest = max(failures, key=lambda failure: failure.span.start)
            for other in failures:
                if other.span.start == furthest.span.start:
                    furthest.expected = other.expected | furthest.expected
            raise furthest
        end = next(iter(trees.values())).end
        readings = self.readings([(row, node) for row in verbs if (node := trees.get(row.grammar))], manner)
        span = Span(source, start, source.text.rindex(".", start, end) + 1)
        self.statements.append(Ask(span, readings, manner))
        if len(readings) == 1:
            row, node, _ = readings[0]
            check_options_of(row, node, manner, self.errors)
            check_drawable(row, manner, span)
            if row.name == "load":
                # The statements after it may need the topic that reads this file.
                named = option_nodes(node).get("format")
                format_for(name_parts(name_of(node.children[0]))[1], name_of(named.children[1]) if named else None)
                self.ahead.preview(name_of(node.children[0]))
        row, _, subject = readings[0]
        if row.more and len(readings) == 1 and subject and source is self.source and not self.conversational:
            self.run, self.run_ends = partial(function(row.more), subject, source), len(self.statements)
            end = self.run(end, self.notation)
        return end

    def readings(self, trees: list[tuple[Verb, Node]], manner: Manner) -> list[Reading]:
        """Each topic's reading of a question. Its errors are the text's only if no other topic can read it."""
        known, found, faults = len(self.errors), [], []
        for row, node in trees:
            reading = Reading(row, node, self.checked(function(row.read), node) if row.read else node)
            faults.append(self.errors[known:])
            found += [] if faults[-1] else [reading]
            del self.errors[known:]
        if not found:
            self.errors += faults[0]
            return [Reading(*trees[0], None)]
        if len(found) > 1 and any(own.row.claims for own in found):
            # Whichever gets it, an option that none has can be reported now.
            faults = []
            for row, node, _ in found:
                faults.append(check_options_of(row, node, manner, []))
                if not faults[-1]:
                    return found
            self.errors += faults[0]
        return found

    def definition(self, row: ModelKind, start: int) -> int:
        text = self.source.text
        try:
            node = Driver(row.grammar, self.source).tree(start)
        except UnexpectedToken as error:
            self.errors.append(diagnose(error, error.span.start))
            closing = re.compile(r"^\s*\}|\}[ \t]*$", re.MULTILINE).search(text, error.span.start)
            end = closing.end() if closing else len(text)
        else:
            end = node.end
            model = self.checked(function(row.build), node) if self.builds else None
            self.statements.append(Definition(node.span, row, node, model))
        return end + (text[end : end + 1] == ".")

    def checked(self, make: Callable[[Node], Any], node: Node) -> Any:
        try:
            return make(node)
        except ReasonerError as error:
            self.errors += error.errors if isinstance(error, ReadErrors) else [error.at(node.span)]
            return None


def read_through(source: Source, outer: Lookahead) -> None:
    """Read a file that another text loads, only for what that does to the syntax."""
    Script(outer.engine, source, outer=outer).read().discard()


def check_options_of(row: Verb, node: Node, manner: Manner, errors: list[ReasonerError]) -> list[ReasonerError]:
    """Add to the errors any fault in the options, as this verb has them."""
    try:
        if options := option_nodes(node):
            check_options(function(row.run), options, manner.draw)
    except ReasonerError as error:
        errors += error.errors if isinstance(error, ReadErrors) else [error.at(node.span)]
    return errors


def is_complete(engine: Engine, text: str) -> bool:
    """Whether the text ends where a statement does, so that it can be run, or be said to be wrong."""
    script = Script(engine, Source(text), True)
    script.builds = False
    try:
        script.read().discard()
    except ReasonerError:
        if not script.errors:
            return True
        if isinstance(script.errors[-1], Unfinished):
            return False
        return text.rstrip().endswith((".", "}")) or isinstance(script.errors[-1], Misquoted)
    return True
