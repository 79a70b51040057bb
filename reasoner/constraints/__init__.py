"""Constraint satisfaction and optimisation over finite domains."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reasoner.constraints.expressions import Expression, alldifferent, holds, maximum, minimum, total
    from reasoner.constraints.models import Colouring
    from reasoner.constraints.problem import Problem
    from reasoner.constraints.scheduling import circuit, cumulative, element, no_overlap, table

__all__ = [
    "Colouring",
    "Expression",
    "Problem",
    "alldifferent",
    "circuit",
    "cumulative",
    "element",
    "holds",
    "maximum",
    "minimum",
    "no_overlap",
    "table",
    "total",
]


def __getattr__(name: str) -> Any:
    """The names are imported when they are asked for, because Prolog uses the kernels here and has no need of NumPy."""
    if name in __all__:
        for module in "expressions", "scheduling", "problem", "models":
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
