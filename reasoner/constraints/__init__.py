"""Constraint satisfaction and optimisation over finite domains."""

from reasoner.constraints.expressions import Expression, alldifferent, holds, maximum, minimum, total
from reasoner.constraints.models import Colouring
from reasoner.constraints.problem import Problem

__all__ = ["Colouring", "Expression", "Problem", "alldifferent", "holds", "maximum", "minimum", "total"]
