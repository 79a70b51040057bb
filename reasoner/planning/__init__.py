"""Classical planning: the actions that lead from a start to a goal."""

from reasoner.planning.planner import plan
from reasoner.planning.tasks import Action, Literal, Task

__all__ = ["Action", "Literal", "Task", "plan"]
