"""The 8-puzzle: as rules beside the same A* in `swipl -O`, and as Python functions beside A* written with heapq."""

import heapq
import json
import random
import re
import sys
import tempfile
from functools import partial
from itertools import combinations, count
from pathlib import Path

from benchmarks.harness import Case, Run, command, compare, timed
from reasoner import KnowledgeBase
from reasoner.search import astar

HERE = Path(__file__).resolve().parent
RULES = re.sub(r"^(explain )?search .*$", "", (HERE.parent / "kb" / "puzzle.kb").read_text(), flags=re.MULTILINE)
GOAL = tuple(range(9))
DISTANCE = [[abs(t // 3 - p // 3) + abs(t % 3 - p % 3) if t else 0 for t in range(9)] for p in range(9)]
NEIGHBOURS = [[q for q in range(9) if abs(p // 3 - q // 3) + abs(p % 3 - q % 3) == 1] for p in range(9)]


def boards(number):
    generator, found = random.Random(0), []
    while len(found) < number:
        board = tuple(generator.sample(range(9), 9))
        if sum(a > b for a, b in combinations(filter(None, board), 2)) % 2 == 0:
            found.append(board)
    return found


SETS = {"100 random": boards(100), "the two hardest": [(8, 0, 6, 5, 4, 7, 2, 3, 1), (8, 7, 6, 0, 4, 1, 2, 5, 3)]}


def successors(board):
    blank = board.index(0)
    for place in NEIGHBOURS[blank]:
        tiles = list(board)
        tiles[blank], tiles[place] = tiles[place], 0
        yield tuple(tiles), 1


def manhattan(board):
    return sum(DISTANCE[place][tile] for place, tile in enumerate(board))


def with_heapq(start, tuned):
    """The plain version breaks ties by age. The tuned one does as reasoner does, and so expands the same nodes."""
    ticket, best, parents = count(0, -1 if tuned else 1), {start: 0}, {start: None}
    frontier = [(0, 0, 0, 0, start) if tuned else (0, 0, 0, start)]
    while frontier:
        entry = heapq.heappop(frontier)
        g, board = entry[-2], entry[-1]
        if board == GOAL:
            path = []
            while board:
                path.append(board)
                board = parents[board]
            return len(path) - 1
        if g > best[board]:
            continue
        for child, step in successors(board):
            cost = g + step
            if child not in best or cost < best[child]:
                best[child], parents[child] = cost, board
                h = manhattan(child)
                if tuned:
                    heapq.heappush(frontier, (cost + h, h, next(ticket), cost, child))
                else:
                    heapq.heappush(frontier, (cost + h, next(ticket), cost, child))


def rows(board):
    return [list(board[start : start + 3]) for start in (0, 3, 6)]


def with_rules(kb, chosen):
    question = "search {} with successor = slide, goal = solved, heuristic = manhattan"
    return [kb.ask(question.format(rows(board))).cost for board in chosen]


def with_swipl(chosen):
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as program:
        print(RULES, (HERE / "search_astar.pl").read_text(), file=program, flush=True)
        goal = f"timed({[rows(board) for board in chosen]})"
        return Run(*json.loads(command("swipl", "-O", "-g", goal, "-t", "halt", program.name)().answer))


def with_functions(chosen):
    return [astar(successors, board, GOAL, manhattan).cost for board in chosen]


def all_with_heapq(chosen, tuned):
    return [with_heapq(board, tuned) for board in chosen]


def main():
    kb = KnowledgeBase()
    kb.tell(RULES)
    cases = [Case(f"rules, {n}", timed(partial(with_rules, kb, s)), partial(with_swipl, s)) for n, s in SETS.items()]
    compare(cases, "swipl -O", only=sys.argv[1:])
    for peer, tuned in ("heapq", False), ("heapq, our ties", True):
        cases = [
            Case(f"functions, {name}", timed(partial(with_functions, s)), timed(partial(all_with_heapq, s, tuned)))
            for name, s in SETS.items()
        ]
        compare(cases, peer, repeats=5, only=sys.argv[1:])


if __name__ == "__main__":
    main()
