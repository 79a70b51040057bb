"""Moving AI scenarios beside the faster of scipy's Dijkstra and rustworkx's Dijkstra and A*.

Each side is given its graph ready built. We return the path; the peers' Dijkstra need only give its length.
Options: `--astar` turns our jumps off, and `--all` checks every scenario's length without timing the peers.
"""

import math
import statistics
import sys
import time
from functools import partial

import rustworkx
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.harness import SHARED, Case, compare, timed
from reasoner.formats.movingai import read_map
from reasoner.search import search

SAMPLE = 40
ROOT_TWO = math.sqrt(2)


def scenarios(path):
    rows = [line.split() for line in path.with_suffix(".map.scen").read_text().splitlines()[1:] if line.strip()]
    return [((int(row[4]), int(row[5])), (int(row[6]), int(row[7])), float(row[8])) for row in rows]


def peers(grid):
    cells = [(x, y) for y, row in enumerate(grid.rows) for x, kind in enumerate(row) if kind == "."]
    index = {cell: number for number, cell in enumerate(cells)}
    edges = [
        (index[x, y], index[x + dx, y + dy], math.hypot(dx, dy))
        for x, y in cells
        for dx in (-1, 0, 1)
        for dy in (-1, 0, 1)
        if (dx or dy) and (x + dx, y + dy) in index and (x + dx, y) in index and (x, y + dy) in index
    ]
    sources, targets, costs = zip(*edges, strict=True)
    matrix = csr_array((costs, (sources, targets)), shape=(len(cells), len(cells)))
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(cells)
    graph.add_edges_from(edges)

    def by_scipy(start, end):
        return dijkstra(matrix, indices=index[start])[index[end]]

    def by_dijkstra(start, end):
        if start == end:
            return 0
        return rustworkx.dijkstra_shortest_path_lengths(graph, index[start], float, index[end])[index[end]]

    def by_astar(start, end):
        def octile(cell):
            wide, high = abs(cell[0] - end[0]), abs(cell[1] - end[1])
            return wide + (ROOT_TWO - 1) * high if wide > high else high + (ROOT_TWO - 1) * wide

        path = list(rustworkx.astar_shortest_path(graph, index[start], end.__eq__, float, octile))
        return sum(map(graph.get_edge_data, path, path[1:]))

    return {"scipy": by_scipy, "rustworkx Dijkstra": by_dijkstra, "rustworkx A*": by_astar}


def cost(grid, method, start, end):
    return search(grid, start, end, method=method).cost


def lengths(solve, chosen):
    return [solve(start, end) for start, end, _ in chosen]


def agree(ours, theirs):
    return all(math.isclose(a, b, rel_tol=1e-5) for a, b in zip(ours, theirs, strict=True))


def seconds(solve, scenario):
    begun = time.perf_counter()
    solve(*scenario[:2])
    return time.perf_counter() - begun


def main():
    ratios = []
    for path in sorted((SHARED / "data" / "search").glob("*.map")):
        grid, every = read_map(path), scenarios(path)
        ours = partial(cost, grid, "astar" if "--astar" in sys.argv else None)
        chosen = every if "--all" in sys.argv else every[:: len(every) // SAMPLE][:SAMPLE]
        if not agree(lengths(ours, chosen), [length for _, _, length in chosen]):
            raise SystemExit(f"{path.stem}: a path is not of the published length")
        print(f"{path.stem}: {len(chosen):,} of {len(every):,} scenarios checked, all optimal")
        if "--all" not in sys.argv:
            others = peers(grid)
            times = {name: [seconds(solve, item) for item in chosen] for name, solve in others.items()}
            name = min(times, key=lambda name: sum(times[name]))
            case = Case(path.stem, timed(partial(lengths, ours, chosen)), timed(partial(lengths, others[name], chosen)))
            ratios += compare([case._replace(agree=agree)], name, repeats=2)
            each = [min(row) / seconds(ours, item) for item, *row in zip(chosen, *times.values(), strict=True)]
            print(
                f"    against each scenario's fastest peer, a geometric mean of {statistics.geometric_mean(each):.1f}x"
            )
    if ratios:
        print(f"geometric mean over the maps {statistics.geometric_mean(ratios):.1f}x, lowest {min(ratios):.1f}x")


if __name__ == "__main__":
    main()
