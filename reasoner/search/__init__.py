"""State-space search over graphs, maps and functions.

Its names are imported when they are first used, since the planner wants only a kernel from here, and starts sooner so.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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
# The rest are in `interface`.
HOMES = {"compare": "comparison", "Graph": "graphs", "Map": "maps"}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES.get(name, 'interface')}"), name)
