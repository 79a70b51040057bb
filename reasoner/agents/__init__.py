"""Agents: programs, environments, and the loop that joins them."""

from reasoner.agents.agent import Agent, describe
from reasoner.agents.environments import Environment, ModelEnvironment
from reasoner.agents.programs import Remembering, Searching
from reasoner.agents.simulation import simulate
from reasoner.agents.vacuum import Vacuum
from reasoner.agents.wumpus import Wumpus

__all__ = [
    "Agent",
    "Environment",
    "ModelEnvironment",
    "Remembering",
    "Searching",
    "Vacuum",
    "Wumpus",
    "describe",
    "simulate",
]
