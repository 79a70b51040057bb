"""The bridge from library(clpfd) to the constraint store. It is imported when the library is first loaded."""

from typing import TYPE_CHECKING

from reasoner.prolog.clpfd import _predicates, exact
from reasoner.prolog.compiler import _catalogue

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine


def install(engine: "Engine", module: str) -> None:
    """Give the library's module its built-ins."""
    _predicates.install(engine.program, module)
    _catalogue.define_function(engine.program, ("system", "$fd_narrowed", 4), exact.narrowed)
