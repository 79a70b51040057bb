"""State-space search over graphs, maps and functions."""

from reasoner.search.comparison import compare
from reasoner.search.graphs import Graph
from reasoner.search.interface import (
    astar,
    bidirectional,
    breadth_first,
    depth_first,
    depth_limited,
    greedy,
    ida_star,
    iterative_deepening,
    search,
    uniform_cost,
)
from reasoner.search.maps import Map

__all__ = [
    "Graph",
    "Map",
    "astar",
    "bidirectional",
    "breadth_first",
    "compare",
    "depth_first",
    "depth_limited",
    "greedy",
    "ida_star",
    "iterative_deepening",
    "search",
    "uniform_cost",
]
