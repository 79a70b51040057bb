"""State-space search over graphs, maps and functions.

Its names are imported when they are first used, since the planner wants only a kernel from here, and starts sooner so.
"""

from typing import TYPE_CHECKING

from reasoner.core.exports import lazily

if TYPE_CHECKING:
    from reasoner.search.comparison import compare as compare
    from reasoner.search.graphs import Graph as Graph
    from reasoner.search.interface import astar as astar
    from reasoner.search.interface import bidirectional as bidirectional
    from reasoner.search.interface import breadth_first as breadth_first
    from reasoner.search.interface import depth_first as depth_first
    from reasoner.search.interface import depth_limited as depth_limited
    from reasoner.search.interface import greedy as greedy
    from reasoner.search.interface import ida_star as ida_star
    from reasoner.search.interface import iterative_deepening as iterative_deepening
    from reasoner.search.interface import search as search
    from reasoner.search.interface import uniform_cost as uniform_cost
    from reasoner.search.maps import Map as Map

EXPORTS = {
    "search.comparison": ("compare",),
    "search.graphs": ("Graph",),
    "search.maps": ("Map",),
    "search.interface": (
        "astar",
        "bidirectional",
        "breadth_first",
        "depth_first",
        "depth_limited",
        "greedy",
        "ida_star",
        "iterative_deepening",
        "search",
        "uniform_cost",
    ),
}
__all__, __dir__, __getattr__ = lazily(__name__, EXPORTS)
