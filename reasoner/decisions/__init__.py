"""Markov decision processes: solving them, and learning in them."""

from reasoner.decisions.arrays import from_arrays, from_gymnasium
from reasoner.decisions.grids import grid_world
from reasoner.decisions.learning import learn
from reasoner.decisions.model import MDP
from reasoner.decisions.replaying import replay
from reasoner.decisions.solving import evaluate, solve

__all__ = ["MDP", "evaluate", "from_arrays", "from_gymnasium", "grid_world", "learn", "replay", "solve"]
