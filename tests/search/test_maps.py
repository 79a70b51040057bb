import math
import pickle
import random
from itertools import pairwise

import networkx as nx
import pytest

from reasoner import KnowledgeBase, ReadError, ReasonerError
from reasoner.formats.movingai import read_map
from reasoner.search import Map, search
from tests.support import SHARED, needs_shared

ROWS = ["....@", ".@@..", ".....", "@.@.."]
TEXT = "type octile\nheight 4\nwidth 5\nmap\n" + "\n".join(ROWS) + "\n"


def graph_of(rows):
    kinds = {(x, y): kind for y, row in enumerate(rows) for x, kind in enumerate(row) if kind != "@"}
    graph = nx.Graph()
    graph.add_nodes_from(kinds)
    for (x, y), kind in kinds.items():
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            if all(kinds.get(cell) == kind for cell in [(x + dx, y + dy), (x + dx, y), (x, y + dy)]):
                graph.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy))
    return graph


def test_random_maps_agree_with_networkx_with_and_without_jumps():
    for seed in range(150):
        chance = random.Random(seed)
        width, weights = chance.randint(2, 18), [10, chance.choice([0, 1, 3, 6]), chance.choice([0, 0, 2])]
        rows = ["".join(chance.choices(".@W", weights, k=width)) for _ in range(chance.randint(1, 18))] + ["." * width]
        graph, grid = graph_of(rows), Map(rows)
        for _ in range(6):
            starts, goals = (set(chance.sample(list(graph), chance.choice([1, 1, 2]))) for _ in range(2))
            lengths = nx.multi_source_dijkstra_path_length(graph, starts)
            expected = min((lengths[goal] for goal in goals if goal in lengths), default=None)
            for method in None, "astar", "bidirectional", "uniform_cost":
                result = search(grid, starts, goals, method=method)
                assert result.status == ("no" if expected is None else "yes")
                if expected is not None:
                    assert result.path[0] in starts and result.path[-1] in goals
                    walked = sum(graph[a][b]["weight"] for a, b in pairwise(result.path))
                    assert [result.cost, walked] == pytest.approx([expected, expected]), (seed, method)


@needs_shared
@pytest.mark.parametrize("name", ["arena", "den312d", "den520d", "brc202d", "random512-10-0", "maze512-32-9"])
def test_published_scenarios_are_optimal(name):
    grid = read_map(SHARED / "data" / "search" / f"{name}.map")
    lines = (SHARED / "data" / "search" / f"{name}.map.scen").read_text().strip().splitlines()[1:]
    for line in lines[:: len(lines) // 50]:
        x, y, far_x, far_y, length = map(float, line.split()[4:])
        assert search(grid, (int(x), int(y)), (int(far_x), int(far_y))).cost == pytest.approx(length, rel=1e-5)


def test_a_loaded_map_is_searched_drawn_and_pickled(tmp_path):
    (tmp_path / "yard.map").write_text(TEXT)
    kb = pickle.loads(pickle.dumps(KnowledgeBase(tmp_path / "yard.map")))
    answer = kb.ask("search (0, 0) to (1, 3)").to_json()
    assert answer["path"] == [[0, 0], [0, 1], [0, 2], [1, 2], [1, 3]]
    assert (answer["cost"], answer["actions"]) == (4, ["south", "south", "east", "south"])
    assert kb["yard"].pictures()[0].rows == ["....#", ".##..", ".....", "#.#.."]
    [picture] = search(kb["yard"], (0, 0), (0, 2), method="astar", draw=True).pictures
    assert (picture.rows[:3], picture.path) == (["o...#", "o##..", "o...."], [(0, 0), (0, 1), (0, 2)])
    for question, message in ("(1, 1)", "is blocked"), ("(5, 0)", "not a cell"), ("(-1, 0)", "not a"), ("a", "not a"):
        with pytest.raises(ReasonerError, match=message) as caught:
            kb.ask(f"search (0, 0) to {question}")
        assert caught.value.column == 18


def test_a_saved_map_is_the_file_that_was_read(tmp_path):
    (tmp_path / "yard.map").write_text(TEXT)
    KnowledgeBase(tmp_path / "yard.map", trusted=True).tell(f'save yard to "{tmp_path}/copy.map".')
    assert (tmp_path / "copy.map").read_text() == TEXT


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("height 4", "height 5", 2, "promises 5 rows"),
        (".@@..", ".@@.", 6, "4 cells"),
        (".@@..", ".@x..", 6, "not a kind of cell"),
        ("width 5\n", "", 4, "no `width`"),
        ("octile", "hex", 1, "octile"),
        ("map\n", "", 4, "expected"),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(tmp_path, old, new, line, message):
    (tmp_path / "a.map").write_text(TEXT.replace(old, new))
    with pytest.raises(ReadError, match=message) as caught:
        read_map(tmp_path / "a.map")
    assert caught.value.line == line


def test_files_read_alike_however_saved_and_damage_never_gives_a_traceback(tmp_path):
    path, chance = tmp_path / "a.map", random.Random(0)
    for encoding in "utf-8-sig", "utf-16", "cp1252":
        path.write_bytes(TEXT.replace(" ", "\xa0").replace("\n", " \r\n").encode(encoding))
        assert read_map(path).rows == ROWS
    for _ in range(300):
        place = chance.randrange(len(TEXT))
        path.write_text(TEXT[:place] + chance.choice(["", "\n", "9", "é", "@", " "]) + TEXT[place + 1 :], "utf-8")
        try:
            grid = read_map(path)
        except ReasonerError:
            continue
        assert (grid.width, grid.height) == (5, 4)
