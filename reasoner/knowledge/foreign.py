"""Reads the clauses that topics add to Prolog's, such as `0.6::link(a, b).`

Only what Prolog has refused is tried, so whatever is valid Prolog stays Prolog, and its operators do not change.
"""

from collections.abc import Callable

from reasoner.core.errors import ReadError, ReasonerError
from reasoner.core.sources import Source, Span
from reasoner.knowledge.statements import ClausePlace, Directive
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import ClauseKind, function
from reasoner.prolog.compiler._loader import Batch
from reasoner.prolog.engine import Engine
from reasoner.syntax._reader import Reader
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound


class ForeignClauses:
    """Those of one text. `notation` is the one that it is being read with."""

    def __init__(self, engine: Engine, source: Source, notation: Notation, dialect: str | None) -> None:
        self.engine, self.source, self.notation, self.dialect = engine, source, notation, dialect
        self.readers: dict[str, tuple[int, Reader]] = {}  # By kind, with the version of the notation that each has.

    def prelude(self) -> list[Directive]:
        """What a file in a dialect begins with."""
        libraries = [kind.library for kind in rows(ClauseKind, self.dialect) if kind.library] if self.dialect else []
        return [
            Directive(Span(self.source, 0, 0), Compound("use_module", Compound("library", own))) for own in libraries
        ]

    def reader_for(self, kind: ClauseKind) -> Reader:
        version, reader = self.readers.get(kind.name, (-1, None))
        if reader is None or version != self.notation.version:
            notation = self.notation.copy(with_outer=False)
            for operator in kind.operators:
                if operator[2] not in notation.table(operator[1]):
                    notation.define(*operator)
            reader = Reader(self.source, notation, self.engine.program.atoms)
            self.readers[kind.name] = self.notation.version, reader
        return reader

    def read(self, start: int, batch: Callable[[], Batch], refusal: ReadError) -> int | None:
        """Add what the clause at `start` stands for to the batch, and return its end. None if it is of no kind."""
        at = refusal.span.start if refusal.span else start
        for kind in rows(ClauseKind, self.dialect):
            # Prolog stops at the kind's own operator.
            is_meant = self.source.text.startswith(kind.name, at) and kind.name not in self.notation.infix
            if self.dialect or is_meant and not kind.library:
                reader = self.reader_for(kind)
                reader.advance(start)
                place = ClausePlace(self.source.name, reader.line(), self.engine.program.generation, start)
                try:
                    for clause in function(kind.translate)(reader.term(), place):
                        batch().put(clause, place.line)
                except ReasonerError as error:
                    raise ReadError(error.message, Span(self.source, start, reader.position), error.hint) from None
                return reader.position
        return None
