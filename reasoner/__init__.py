"""Logic programming and symbolic reasoning, with the working shown."""

from reasoner.core.build import check_build

check_build()

from reasoner.core.errors import InternalError, LimitReached, ReadError, ReasonerError, ReasonerWarning  # noqa: E402
from reasoner.core.limits import Limits  # noqa: E402
from reasoner.core.results import MEDIA, Result  # noqa: E402
from reasoner.knowledge.base import KnowledgeBase  # noqa: E402
from reasoner.prolog.errors import PrologError  # noqa: E402
from reasoner.render.text import result_lines  # noqa: E402
from reasoner.syntax.terms import Compound, String, Term, Variable  # noqa: E402

__version__ = "0.1.0"
__all__ = [
    "Compound",
    "InternalError",
    "KnowledgeBase",
    "LimitReached",
    "Limits",
    "PrologError",
    "ReadError",
    "ReasonerError",
    "ReasonerWarning",
    "Result",
    "String",
    "Term",
    "Variable",
]


def as_html(result: Result) -> str:
    from reasoner.render.html import cell

    return cell(result)


MEDIA.update({"text/plain": lambda result: "\n".join(result_lines(result)), "text/html": as_html})


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext reasoner` calls."""
    from reasoner.cli.notebook import register

    register(shell)
