"""`%load_ext reasoner`: `%%kb` cells and `%kb` lines."""

import sys
from typing import Any

from reasoner.core.errors import ReasonerError, ReasonerWarning
from reasoner.core.results import Failure, Result
from reasoner.core.sources import Source
from reasoner.knowledge.base import KnowledgeBase, knowledge_of
from reasoner.knowledge.runner import Runner
from reasoner.render.text import harmless
from reasoner.syntax.text import with_full_stop

# Of one query, as on the command line: it may have endlessly many.
MOST_ANSWERS = 20


class CellError(ReasonerError):
    """A failed cell. It stops "Run all", and shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return harmless(self.message).split("\n")


class Cells:
    """Runs cells in the notebook's knowledge bases. Running one again replaces what it defined."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.runs = 0

    def knowledge_base(self, name: str) -> KnowledgeBase:
        if not name.isidentifier():
            raise CellError(f"`%%kb` takes the name of a Python variable, not `{name}`")
        if name not in self.shell.user_ns:
            self.shell.user_ns[name] = KnowledgeBase(trusted=True)
        if not isinstance(kb := self.shell.user_ns[name], KnowledgeBase):
            raise CellError(f"the Python variable `{name}` is not a KnowledgeBase; name another, as in `%%kb rules`")
        return kb

    def run(self, line: str, cell: str | None = None) -> None:
        """A `%%kb [variable]` cell is read as a file is. A `%kb` line is read as at the prompt."""
        from IPython.display import display

        knowledge = knowledge_of(self.knowledge_base("kb" if cell is None else line.strip() or "kb"))
        errors: list[ReasonerError] = []

        def report(result: Result) -> None:
            knowledge.prolog.streams.flush()
            if isinstance(result, Failure):
                errors.append(result.error)
                if result.error.found is not None:
                    display(result.error.found)  # type: ignore[no-untyped-call]
            else:
                display(result)  # type: ignore[no-untyped-call]

        runner = Runner(knowledge, report, warn, most=MOST_ANSWERS)
        try:
            if cell is None:
                runner.run(Source(with_full_stop(line), "<line>"), True)
            else:
                runner.run(Source(with_full_stop(cell), "<cell>", first_line=2), identity=self.identity(cell))
        except ReasonerError as error:
            errors.append(error)
        finally:
            knowledge.prolog.streams.flush()
        if errors:
            raise CellError("\n".join(map(str, errors))) from None

    def identity(self, cell: str) -> str:
        """Running a cell again replaces what it defined. A front end that gives no id is left with the text."""
        parent = self.shell.get_parent() if hasattr(self.shell, "get_parent") else {}
        return f"cell {(parent or {}).get('metadata', {}).get('cellId') or hash(cell)}"


def warn(warning: ReasonerWarning) -> None:
    print(harmless(f"warning: {warning}"), file=sys.stderr)


def register(shell: Any) -> None:
    """Give an IPython shell the `kb` magic, and a knowledge base of that name."""
    from IPython.core.magic import no_var_expand

    cells = Cells(shell)
    # IPython would otherwise take `{1+2}` and `$x` in the line for Python.
    magic = no_var_expand(lambda line, cell=None: cells.run(line, cell))
    magic.__doc__ = Cells.run.__doc__
    shell.register_magic_function(magic, "line_cell", "kb")
    if "kb" not in shell.user_ns:
        cells.knowledge_base("kb")
