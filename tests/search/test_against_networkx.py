"""Seeded random graphs, given in each way, under every combination of options."""

import math
import random
from itertools import pairwise, product

import networkx as nx
import pytest

from reasoner import KnowledgeBase
from reasoner.search import Graph, search
from reasoner.search.options import METHODS, REPEATS, TIES, suits

AXES = {"ties": TIES, "goal_test": ("generated", "expanded"), "repeats": REPEATS}
AXES |= {"depth": (None, 0, 2, 3), "weight": (None, 0, 2.5), "reopen": (True, False)}


def random_case(seed, most=7):
    """The heuristic is admissible and mostly inconsistent. There are free edges and loops."""
    chance = random.Random(seed)
    names = chance.sample(["a", "B", "c", "D", "e", "F", "g", "H", "ab", "Ac", *(f"v{n}" for n in range(most))], most)
    graph = nx.DiGraph() if seed % 3 else nx.Graph()
    graph.add_nodes_from(names)
    for _ in range(chance.randint(most - 2, 2 * most + 2)):
        graph.add_edge(*chance.choices(names, k=2), weight=chance.choice([0, 1, 1, 2, 3, 5, 9]))
    starts, goals = (set(chance.sample(names, chance.choice([1, 1, 2]))) for _ in range(2))
    true = nx.multi_source_dijkstra_path_length(nx.reverse_view(graph) if graph.is_directed() else graph, goals)
    return graph, starts, goals, {name: chance.randint(0, true.get(name, 20)) for name in names}


def every_option(method):
    axes = {name: values for name, values in AXES.items() if suits(name, method)}
    combinations = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    return [options for options in combinations if method != "depth_limited" or options["depth"] is not None]


def cost_of(graph, path):
    return sum(graph[a][b]["weight"] for a, b in pairwise(path))


def functions_of(graph):
    into = graph.pred if graph.is_directed() else graph.adj
    return (lambda v: [(w, e["weight"]) for w, e in graph[v].items()]), (
        lambda v: [(w, e["weight"]) for w, e in into[v].items()]
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_combination_of_options_keeps_its_promises(method):
    for seed in range(40):
        graph, starts, goals, h = random_case(seed)
        ours = Graph.from_networkx(graph)
        paths = [path for start in starts for path in nx.all_simple_paths(graph, start, goals)]
        for options in every_option(method):
            result = search(ours, starts, goals, h, method=method, expansions=300, **options)
            depth = math.inf if options.get("depth") is None else options["depth"]
            within = [path for path in paths if len(path) - 1 <= depth]
            context = seed, options, result
            assert not result.overestimates
            if result.reason and "expansions" in result.reason:
                assert result.status == "unknown"
                assert options["repeats"] != "all" or method in ("ida_star", "iterative_deepening"), context
                continue
            if not within:
                assert result.status == "unknown" if paths else result.status in ("no", "unknown"), context
                assert result.status == "no" or depth < math.inf, context
                continue
            assert result.status == "yes", context
            assert result.path[0] in starts and result.path[-1] in goals and len(result.path) - 1 <= depth
            assert result.cost == cost_of(graph, result.path)
            if method in ("breadth_first", "iterative_deepening"):
                assert len(result.path) == min(map(len, within)), context
            careful = options.get("goal_test") != "generated" and options.get("reopen") is not False
            if method in ("uniform_cost", "bidirectional", "astar", "ida_star") and careful:
                cheapest = min(cost_of(graph, path) for path in within)
                assert cheapest <= result.cost <= cheapest * max(1, options.get("weight") or 0), context


@pytest.mark.parametrize("method", METHODS)
def test_graphs_functions_and_rules_are_searched_alike(method):
    for seed in range(12):
        graph, starts, goals, h = random_case(seed)
        successors, predecessors = functions_of(graph)
        kb = KnowledgeBase()
        kb.add_facts("out", [(v, *move) for v in graph for move in successors(v)])
        kb.add_facts("into", [(v, *move) for v in graph for move in predecessors(v)])
        kb.add_facts("guess", h.items())
        ends = " to ".join("{" + ", ".join(sorted(side, key=repr)) + "}" for side in (starts, goals))
        combinations = [o for o in every_option(method) if o["ties"].endswith("alphabetical")]
        for options in random.Random(seed).choices(combinations, k=8):
            options = {name: value for name, value in options.items() if value is not None}
            options |= {"method": method, "expansions": 60}
            written = ", ".join(f"{name} = {str(value).lower()}" for name, value in options.items())
            results = [
                search(graph, starts, goals, h, explain=True, **options),
                search(successors, starts, goals, h, predecessors=predecessors, explain=True, **options),
                kb.ask(f"explain search {ends} with successor = out, predecessor = into, heuristic = guess, {written}"),
            ]
            first, *others = ((r.status, r.cost, r.expanded, r.order[: r.expanded], r.frontier) for r in results)
            assert others == [first, first], (seed, options)


def test_larger_graphs_have_the_costs_that_networkx_finds():
    for seed in range(40):
        graph, starts, goals, h = random_case(seed, 300)
        lengths = nx.multi_source_dijkstra_path_length(graph, starts)
        expected = min((lengths[goal] for goal in goals if goal in lengths), default=None)
        for options in {}, {"method": "bidirectional"}, {"method": "ida_star", "repeats": "all"}, {"ties": "nearest"}:
            assert search(graph, starts, goals, h, **options).cost == expected, (seed, options)


def test_uninformed_orders_are_those_of_networkx_with_sorted_neighbours():
    def by_name(names):
        return sorted(names, key=str.lower)

    for seed in range(30):
        graph = random_case(seed, 20)[0]
        start = next(iter(graph))
        wide = search(graph, start, set(), method="breadth_first", explain=True)
        assert wide.order == [start, *(v for _, v in nx.bfs_edges(graph, start, sort_neighbors=by_name))]
        deep = search(graph, start, set(), method="depth_first", repeats="all", explain=True)
        assert deep.order == list(nx.dfs_preorder_nodes(graph, start, sort_neighbors=by_name))


def test_just_the_overestimates_are_reported_and_the_default_stays_optimal():
    for seed in range(60):
        graph, starts, goals, _ = random_case(seed)
        chance = random.Random(seed)
        h = {name: chance.randint(0, 8) for name in graph}
        true = {v: min(map(nx.single_source_dijkstra_path_length(graph, v).get, goals, [math.inf] * 2)) for v in graph}
        result = search(graph, starts, goals, h)
        assert set(result.overestimates) == {name for name in graph if h[name] > true[name]}
        assert (math.inf if result.cost is None else result.cost) == min(true[start] for start in starts)
