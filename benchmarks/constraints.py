"""Constraint problems beside CP-SAT on one worker, and python-constraint2. Each side's time includes making its model.

python -m benchmarks.constraints [sudoku] [queens] [colouring] [others] [millions]
"""

import random
import sys
from pathlib import Path

import constraint
import numpy as np
from ortools.sat.python import cp_model

from benchmarks.harness import REASONER, SHARED, Case, command, compare, timed
from reasoner import KnowledgeBase
from reasoner.constraints import Problem, alldifferent, total
from reasoner.core.limits import Limits
from reasoner.formats.dimacs import read_graph

DATA = SHARED / "data" / "search"
KB = Path(__file__).resolve().parents[1] / "kb"
TIMEOUT = 10
UNITS = [[(r, c) for c in range(9)] for r in range(9)] + [[(r, c) for r in range(9)] for c in range(9)]
UNITS += [[(r + i // 3, c + i % 3) for i in range(9)] for r in (0, 3, 6) for c in (0, 3, 6)]


def cp_sat(model):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, TIMEOUT
    status = solver.solve(model)
    return solver, {cp_model.OPTIMAL: "yes", cp_model.INFEASIBLE: "no"}.get(status, "unknown")


def sudoku_problem():
    problem = Problem()
    cell = problem.array("Cell", (9, 9), range(1, 10))
    for i in range(9):
        r, c = i // 3 * 3, i % 3 * 3
        problem.add(alldifferent(cell[i]), alldifferent(cell[:, i]), alldifferent(cell[r : r + 3, c : c + 3]))
    return problem


def sudoku_peer(grid):
    model = cp_model.CpModel()
    cell = [[model.new_int_var(clue or 1, clue or 9, "") for clue in row] for row in grid]
    for unit in UNITS:
        model.add_all_different(cell[r][c] for r, c in unit)
    solver, _ = cp_sat(model)
    return [[solver.value(variable) for variable in row] for row in cell]


def sudoku():
    lines = (DATA / "sudoku-top95.txt").read_text().split()
    grids = [[[None if c == "." else int(c) for c in line[r : r + 9]] for r in range(0, 81, 9)] for line in lines]
    kb = KnowledgeBase(KB / "sudoku.kb")
    questions = [f"solve sudoku(clue = {str(grid).replace('None', '0')})" for grid in grids]

    def one_model():
        problem = sudoku_problem()
        return [problem.solve({"Cell": grid}).solution["Cell"] for grid in grids]

    ways = {
        "95 sudokus, one model": one_model,
        "95 sudokus, a model each": lambda: [sudoku_problem().solve({"Cell": g}).solution["Cell"] for g in grids],
        "95 sudokus, as .kb text": lambda: [kb.ask(question).solution["Cell"] for question in questions],
    }
    peer = timed(lambda: list(map(sudoku_peer, grids)))
    compare([Case(name, timed(way), peer) for name, way in ways.items()], "CP-SAT", repeats=5)


def queens_peer(n):
    problem = constraint.Problem()
    problem.addVariables(range(n), range(1, n + 1))
    problem.addConstraint(constraint.AllDifferentConstraint())
    for i in range(n):
        for j in range(i + 1, n):
            problem.addConstraint(lambda a, b, gap=j - i: abs(a - b) != gap, (i, j))
    return sorted([solution[i] for i in range(n)] for solution in problem.getSolutions())


def queens():
    kb = KnowledgeBase(KB / "constraints.kb")

    def ours(n):
        return sorted(each["Row"] for each in kb.ask(f"solutions queens(n = {n}) with limit = 100000").solutions)

    cases = [Case(f"all of {n} queens", timed(lambda n=n: ours(n)), timed(lambda n=n: queens_peer(n))) for n in (8, 10)]
    compare(cases, "python-constraint2")


def colouring_peer(path, colours):
    graph, model = read_graph(path), cp_model.CpModel()
    colour = [model.new_int_var(1, colours, "") for _ in range(graph.vertices)]
    for a, b in graph.edges:
        model.add(colour[a - 1] != colour[b - 1])
    return cp_sat(model)[1]


def colouring():
    """With the fewest colours, and with one less. A side that runs out of time shows about 10 s."""
    cases = []
    for line in (DATA / "chromatic-numbers.tsv").read_text().splitlines()[1:]:
        name, fewest = line.split()
        for colours, expected in (int(fewest), "yes"), (int(fewest) - 1, "no"):
            path, question = DATA / f"{name}.col", f"solve '{name}'(colours = {colours}) with timeout = {TIMEOUT}"
            ours = timed(lambda path=path, question=question: KnowledgeBase(path).ask(question).status)
            peer = timed(lambda path=path, colours=colours: colouring_peer(path, colours))
            cases.append(
                Case(f"{name}, {colours}: {expected}", ours, peer, lambda *s, e=expected: {*s} <= {e, "unknown"})
            )
    compare(cases, "CP-SAT", repeats=1)


def knapsack(items):
    generator = random.Random(items)
    weights, worths = (np.array([generator.randint(10, 99) for _ in range(items)]) for _ in range(2))
    room = int(weights.sum()) // 2

    def ours():
        problem = Problem()
        take = problem.array("Take", items, range(2))
        problem.add(total(take * weights) <= room)
        problem.maximize(total(take * worths))
        return problem.solve(limits=Limits(TIMEOUT)).cost

    def peer():
        model = cp_model.CpModel()
        take = [model.new_bool_var("") for _ in range(items)]
        model.add(cp_model.LinearExpr.weighted_sum(take, weights) <= room)
        model.maximize(cp_model.LinearExpr.weighted_sum(take, worths))
        return cp_sat(model)[0].objective_value

    return Case(f"knapsack of {items}", timed(ours), timed(peer), lambda ours, theirs: ours <= theirs)


def job_shop(size):
    generator = random.Random(size)
    hours = [[generator.randint(1, 20) for _ in range(size)] for _ in range(size)]
    machine = [generator.sample(range(size), size) for _ in range(size)]
    horizon = sum(map(sum, hours))
    text = f"""csp shop(n = {size}, d = {hours}, m = {machine}) {{
        S[1..n, 1..n], End in 0..{horizon}
        S[j, t] + d[j, t] ≤ S[j, t + 1] for j in 1..n for t in 1..n-1
        S[j, n] + d[j, n] ≤ End for j in 1..n
        (S[j, t] + d[j, t] ≤ S[k, u] ∨ S[k, u] + d[k, u] ≤ S[j, t]
            for j in 1..n for k in j+1..n for t in 1..n for u in 1..n if m[j, t] = m[k, u])
        minimize End
    }}
    solve shop with timeout = {TIMEOUT}."""

    def peer():
        model = cp_model.CpModel()
        end, uses = model.new_int_var(0, horizon, ""), [[] for _ in range(size)]
        for job in range(size):
            starts = [*(model.new_int_var(0, horizon, "") for _ in range(size)), end]
            for task in range(size):
                model.add(starts[task] + hours[job][task] <= starts[task + 1])
                uses[machine[job][task]].append(model.new_fixed_size_interval_var(starts[task], hours[job][task], ""))
        for intervals in uses:
            model.add_no_overlap(intervals)
        model.minimize(end)
        return cp_sat(model)[0].objective_value

    ours = timed(lambda: KnowledgeBase().tell(text)[0].cost)
    return Case(f"job shop, {size} by {size}", ours, timed(peer), lambda ours, theirs: ours >= theirs)


def others():
    """Optimisation. Where our side shows about 10 s, it has not shown that its best is the best."""
    compare([knapsack(20), knapsack(30), knapsack(60), job_shop(4), job_shop(6), job_shop(8)], "CP-SAT", repeats=1)


def millions():
    """The ratio is the time of ten million queens over that of a million."""

    def run(n):
        question = f"solve queens(n = {n}) with method = min_conflicts"
        return command(REASONER, "--memory", "4GB", KB / "constraints.kb", "-e", question)

    def solved(small, large):
        return "… 999,900 more" in small and "… 9,999,900 more" in large

    def inside(n):
        return timed(lambda: kb.ask(f"solve queens(n = {n}) with method = min_conflicts").status)

    kb = KnowledgeBase(KB / "constraints.kb", memory=4 << 30)
    whole = Case("a million, whole process", run(10**6), run(10**7), solved)
    compare([whole, Case("a million, the question", inside(10**6), inside(10**7))], "ten million")


if __name__ == "__main__":
    for part in sudoku, queens, colouring, others, millions:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
