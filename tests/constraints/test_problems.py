"""Known problems, the Python interface, the working, and what is refused."""

import itertools
import pickle
import random

import numpy as np
import pytest

from reasoner import InternalError, KnowledgeBase, ReasonerError
from reasoner.constraints import Colouring, Problem, alldifferent, holds, maximum, total
from reasoner.constraints._backtracking import Search
from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from tests.support import ROOT, SHARED, ask, needs_shared

DATA = SHARED / "data" / "search"
AUSTRALIA = """csp australia {
  WA, NT, Q, NSW, V, SA, T in {red, green, blue}
  WA ≠ NT;  WA ≠ SA;  NT ≠ SA;  NT ≠ Q;  SA ≠ Q;  SA ≠ NSW;  SA ≠ V;  Q ≠ NSW;  NSW ≠ V
}"""


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase(ROOT / "kb" / "constraints.kb", ROOT / "kb" / "sudoku.kb")
    kb.tell(AUSTRALIA)
    return kb


def is_peaceful(rows, n):
    diagonals = {row + i for i, row in enumerate(rows)}, {row - i for i, row in enumerate(rows)}
    return sorted(rows) == list(range(1, n + 1)) and all(len(each) == n for each in diagonals)


def solve(entries, rest=""):
    return ask(f"solve p {rest}", f"csp p {{ {entries} }}")


@pytest.mark.parametrize("inference", ["strong", "none", "forward_checking", "arc_consistency"])
def test_queens_are_counted(kb, inference):
    counts = [kb.ask(f"count queens(n = {n}) with inference = {inference}").count for n in range(1, 10)]
    assert counts == [1, 0, 0, 2, 10, 4, 40, 92, 352]


@pytest.mark.parametrize("n", [1, 4, 6, 8, 20, 64, 65, 130, 500])
def test_queens_are_placed_by_both_methods(kb, n):
    assert is_peaceful(kb.ask(f"solve queens(n = {n})").solution["Row"], n)
    for seed in range(10):
        assert is_peaceful(kb["queens"](n=n).solve(method="min_conflicts", seed=seed).solution["Row"], n)


def test_min_conflicts_needs_few_steps_however_many_queens(kb):
    result = kb.ask("solve queens(n = 100000) with method = min_conflicts")
    assert is_peaceful(result.solution["Row"], 100000) and result.steps < 1000
    assert result.to_json()["solution"] == result.solution


def test_min_conflicts_follows_its_seed_its_start_and_what_is_given(kb):
    def rows(options):
        return kb.ask(f"solve queens(n = 70) given Row[3] = 9 with method = min_conflicts, {options}").solution["Row"]

    assert rows("seed = 1") == rows("seed = 1") != rows("seed = 2")
    assert rows(f"start = {[1] * 70}")[2] == 9
    assert kb.ask("solve queens(n = 4) with method = min_conflicts, start = {Row: [3, 1, 4, 2]}").steps == 0
    assert kb.ask(f"solve queens with method = min_conflicts, start = {[1] * 8}, steps = 2").status == "unknown"


@needs_shared
def test_hard_sudokus_have_their_published_solutions(kb):
    puzzles, answers = ((DATA / f"sudoku-top95{end}.txt").read_text().split() for end in ("", "-solutions"))
    for puzzle, answer in zip(puzzles, answers, strict=True):
        problem = kb["sudoku"](clue=np.array(list(puzzle.replace(".", "0")), int).reshape(9, 9))
        assert ["".join(map(str, sum(each["Cell"], []))) for each in problem.solutions()] == [answer]


@pytest.mark.parametrize("seed", range(40))
def test_a_graph_needs_as_many_colours_as_brute_force_says(seed):
    generator = random.Random(seed)
    edges = [edge for edge in itertools.combinations(range(1, 8), 2) if generator.random() < 0.55]
    for colours in 2, 3, 4:
        rows = np.array(list(itertools.product(range(colours), repeat=7)))
        count = np.all([rows[:, a - 1] != rows[:, b - 1] for a, b in edges], axis=0).sum()
        problem = Colouring(7, edges)(colours=colours)
        assert (problem.solve().status, problem.count().count) == ("yes" if count else "no", count)


@pytest.mark.parametrize("seed", range(150))
def test_linear_programs_have_the_optimum_of_brute_force(seed):
    generator, problem = np.random.default_rng(seed), Problem()
    low = int(generator.integers(-2, 2))
    x, points = problem.array("X", 6, range(low, low + 4)), np.array(list(itertools.product(range(4), repeat=6))) + low
    for relation in generator.choice(["__le__", "__ge__", "__le__", "__eq__"], generator.integers(1, 4)):
        factors = generator.integers(-4, 12, 6)
        bound = int(factors @ (generator.integers(0, 4, 6) + low))
        problem.add(getattr(total(x * factors), relation)(bound))
        points = points[getattr(points @ factors, relation)(bound)]
    worths = generator.integers(-5, 20, 6) * generator.choice([-1, 1])
    problem.maximize(total(x * worths) + 3)
    assert problem.solve().cost == ((points @ worths).max() + 3 if len(points) else None)


def test_a_large_knapsack_has_the_optimum_of_dynamic_programming():
    weights, worths = np.random.default_rng(0).integers(10, 100, (2, 150))
    best = np.zeros(4001, int)
    for weight, worth in zip(weights, worths, strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + worth)
    problem = Problem()
    take = problem.array("Take", 150, [0, 1])
    problem.add(total(take * weights) <= 4000)
    problem.maximize(total(take * worths))
    assert problem.solve(limits=Limits(steps=10**6)).cost == best[-1]


def test_the_timetable_has_the_costs_of_brute_force():
    hours, deadline, price = [2, 1, 2, 1, 1], [11, 10, 15, 12, 14], [3, 1, 2, 4, 1]
    costs = {}
    for starts in itertools.permutations(range(9, 18), 5):
        ends = [start + length for start, length in zip(starts, hours, strict=True)]
        busy = [12, 18, *(hour for start, end in zip(starts, ends, strict=True) for hour in range(start, end))]
        if len(set(busy)) == len(busy) and starts[0] < starts[2] and starts[1] < starts[4]:
            costs[starts] = sum(p * max(0, end - due) for p, end, due in zip(price, ends, deadline, strict=True))
    free, early, _ = KnowledgeBase().load(ROOT / "kb" / "timetable.kb")
    assert (free.cost, early.cost) == (min(costs.values()), min(costs[s] for s in costs if s[1] < 12))


def test_restarts_lose_no_answer():
    # The shortest Golomb ruler of 7 marks has length 25.
    marks = "G[1..7] in 0..49; G[1] = 0; G[i] < G[i+1] for i in 1..6"
    result = solve(marks + "; alldifferent(G[j] - G[i] for i in 1..7 for j in i+1..7); minimize G[7]")
    assert (result.cost, result.optimal) == (25, True) and result.failures > 100


@pytest.mark.parametrize(
    ("entries", "solution"),
    [
        ("X, Y in 0..10**9; X + Y = 1234567891; X - Y = 7", {"X": 617283949, "Y": 617283942}),
        ("X, Y in 2..10**6; X * Y = 999983 * 1009; X < Y", {"X": 1009, "Y": 999983}),
        ("X, Y in 0..10**9; 2*X = 2*Y + 1", None),
        ("X in 0..10**9; maximize min(X, 10**9 - X)", {"X": 500000000}),
        ("X, Y in 0..10**9; alldifferent(X, Y); X = 0; Y < 2", {"X": 0, "Y": 1}),
        ("X[1..200] in 1..199; alldifferent(X)", None),
        ("X in {a, 1, 1000000}; X ≠ a; X ≠ 1", {"X": 1000000}),
        ("X in {red, 'New York'}; Y in {'New York', blue}; X = Y", {"X": "New York", "Y": "New York"}),
        ("A, B in {true, false}; A ∨ B; ¬A", {"A": "false", "B": "true"}),
        ("X[1..3] in 1..3; alldifferent(X); X[X[1]] = 3; X[1] ∉ {1}", {"X": [2, 3, 1]}),
        (
            "X[0..1, 2..3] in 0..1; sum(X[0]) = 2; sum(X[0..1, 3]) = 1; any(v = 1 for v in X[1])",
            {"X": [[1, 1], [1, 0]]},
        ),
        ("X[1..3] in 1..3; alldifferent(X[j] for j in i..3) for i in 1..4; X[1] > X[3] > 1", {"X": [3, 1, 2]}),
        ("X[1..0] in 1..3; alldifferent(X); sum(X) = 0", {"X": []}),
        ("X, Y in 1..2; v ≠ 1 for v in {X, Y}", {"X": 2, "Y": 2}),
        ("X in 0..9; 2 < X / 3 < 2.5", {"X": 7}),
        ("X in 0..3; X = 0 ∨ 6 // X = 9", {"X": 0}),
        ("X in 0..9; 2**X = 64", {"X": 6}),
        ("X in 1..0", None),
    ],
)
def test_what_the_language_can_say(entries, solution):
    result = solve(entries)
    assert (result.status, result.solution) == ("yes" if solution else "no", solution)


@pytest.mark.parametrize(
    ("entries", "message", "place"),
    [
        ("Row[1..10**12] in 1..3", "at most 1,000,000,000 variables", "Row"),
        ("X in 1..2**(10**10)", "too large", "2**"),
        ("X in 1..10**10; X * X = 4", "too large", "X * X"),
        ("Row in 1..3; row = 1", "did you mean `Row`", "row"),
        ("X in {a, b}; X < b", "names cannot be used in arithmetic", "X < b"),
        ("X[1..3] in 1..3; X[i + 1] > 1 for i in 1..3", "the index 4 is outside", "i + 1"),
        ("X[1..3] in 1..3; X = 1", "is an array", "X"),
        ("X in 1..3; X + 1", "expected a condition", "X + 1"),
        ("X in 1..3; 6 / X = 2", "only by a constant", "6 / X"),
        ("X in 1..3; X mod 0 = 2", "division by zero", "X mod"),
        ("X in 1..3; X ≠ i for i in 1..3 if X > 1", "cannot depend on a variable", "if"),
        ("X in 1..3; X = 1 → X = 2 → X = 3", "two ways", "X = 1"),
        ("X in {0.5, 1}", "whole numbers", "X in"),
        ("X in 1..3; X = " + "-" * 5000 + "1", "nested at most", "---"),
    ],
)
def test_a_faulty_model_is_refused_when_it_is_read(entries, message, place):
    kb = KnowledgeBase()
    with pytest.raises(ReasonerError, match=message) as caught:
        kb.tell(f"csp p {{ {entries} }}")
    assert caught.value.span.text.startswith(place) and "p" not in kb


def test_every_fault_of_a_model_is_reported():
    with pytest.raises(ReasonerError) as caught:
        KnowledgeBase().tell("csp p {\n X in 1..3\n Y = 1\n Z = 2\n}")
    assert [error.line for error in caught.value.errors] == [3, 4]


def test_a_limit_gives_unknown(kb):
    for entries in ["X[1..10**8] in 1..3", "X[1..10**8, 1..0] in 1..3", "X in 1..3; X ≠ i for i in 1..10**12"]:
        assert "memory limit" in solve(entries).reason
    counted = kb.ask("count queens(n = 30) with timeout = 0.05")
    assert (counted.status, counted.count) == ("unknown", None)
    with pytest.raises(LimitReached):
        list(kb["queens"](n=30).solutions(limits=Limits(steps=100)))
    problem = Problem()
    x = problem.array("X", 30, range(40))
    problem.add(alldifferent(x))
    problem.minimize(total(x * x))
    best = problem.solve(limits=Limits(steps=2000))
    assert (best.status, best.optimal) == ("unknown", False) and best.cost == sum(v * v for v in best.solution["X"])


def test_solutions_come_lazily_and_free_variables_are_not_enumerated(kb):
    assert is_peaceful(next(kb["queens"](n=40).solutions())["Row"], 40)
    assert ask("count p", "csp p { X[1..30] in 1..10; X[1] < X[2] }").count == 45 * 10**28


def test_a_wrong_solution_is_never_returned(kb, monkeypatch):
    class Faulty(Search):
        def collect(self, rows):
            rows[:] = 1
            return 1

    monkeypatch.setattr("reasoner.constraints.solving.Search", Faulty)
    with pytest.raises(InternalError, match="failed its check"):
        kb.ask("solve queens")


def test_the_python_interface():
    problem = Problem()
    a, b, colour = problem.variable("A", range(5)), problem.variable("B", [4, 2]), problem.variable("C", ["r", (1, 2)])
    problem.add((a < b) & (colour != "r"), holds(lambda x, y: (x + y) % 3 == 0, a, b), a.among([1, 2]))
    assert list(problem.solutions({"B": 2})) == [{"A": 1, "B": 2, "C": (1, 2)}]
    assert problem.count([maximum(a, 0) == 2]).count == 1 and problem.count().count == 2
    for wrong in lambda: 1 < a < 3, lambda: a == Problem().variable("A", [1]), lambda: problem.solve(inference="x"):
        with pytest.raises(ReasonerError):
            wrong()


def test_a_model_uses_the_program_of_the_knowledge_base_that_is_asked():
    kb = KnowledgeBase()
    kb.tell("csp p { X[1..2] in 1..3; fits(X[i], large) for i in 1..2 if on(i) }\non(1). fits(1, large).")
    twin = pickle.loads(pickle.dumps(kb.copy()))
    twin.tell("on(2). fits(2, large).")
    assert (kb.ask("count p").count, twin.ask("count p").count) == (3, 4)


def test_the_working_of_forward_checking_is_the_textbook_s(kb):
    question = "explain propagate australia given WA = red, Q = green, V = blue with inference = forward_checking"
    assert [row[:-1] for row in kb.ask(question).explanation[1].rows][1:] == [
        ["WA = red", "{red}", "{green, blue}", *["{red, green, blue}"] * 3, "{green, blue}", "{red, green, blue}"],
        [
            "Q = green",
            "{red}",
            "{blue}",
            "{green}",
            "{red, blue}",
            "{red, green, blue}",
            "{blue}",
            "{red, green, blue}",
        ],
        ["V = blue", "{red}", "{blue}", "{green}", "{red, blue}", "{blue}", "∅", "{red, green, blue}"],
    ]


def test_the_working_of_arc_consistency_lists_each_arc():
    steps = ask("explain propagate p", "csp p { A, B in 1..3; A < B }").explanation[2].steps
    assert [step.text.strip() for step in steps] == [
        "B → A: removes {1}, leaving {2, 3}",
        "A → B: removes {3}, leaving {1, 2}",
        "B → A: removes nothing",
    ]


def test_the_working_of_min_conflicts_counts_each_value_s_conflicts(kb):
    table = kb.ask("explain solve queens(n = 4) with method = min_conflicts, start = [2, 4, 1, 1]").explanation[1]
    assert table.rows == [["1", "Row[4]", "1: 1, 2: 3, 3: 0, 4: 1", "1 → 3", "0"]]


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("with variable_order = degree", ["SA = red", "NT = green", "NSW = green"]),
        ("given SA = red with variable_order = mrv", ["WA = green", "NT = blue", "Q = green"]),
        ("given WA = red, NT = green, V ≠ blue with value_order = least_constraining", ["Q = red", "NSW = green"]),
        ("given SA = red with method = domain_splitting", ["WA in {green}", "WA = green"]),
    ],
)
def test_the_orderings_choose_as_the_textbook_does(kb, question, choices):
    rows = kb.ask(f"explain solve australia {question}, inference = forward_checking").explanation[1].rows
    assert [row[0][3:] for row in rows if row[0][0].isdigit()][: len(choices)] == choices


def test_the_least_constraining_value_comes_first():
    options = "with inference = forward_checking, value_order = least_constraining"
    assert solve("X, Y in 1..4; Y ≤ X", options).solution == {"X": 4, "Y": 1}


def test_pictures_show_the_constraint_graph(kb):
    (graph,) = kb.ask("draw australia").pictures
    assert (len(graph.vertices), len(graph.edges), graph.vertices[0].note) == (7, 9, "{red, green, blue}")
    result = kb.ask("draw solve australia")
    assert {vertex.label: vertex.note for vertex in result.pictures[0].vertices} == result.solution
    assert len(kb.ask("draw queens").pictures[0].edges) == 3 * 8
    assert len(kb.ask("draw solve queens(n = 1000) with method = min_conflicts").pictures[0].vertices) < 300


@pytest.mark.parametrize("seed", range(12))
def test_runs_of_constraints_of_one_shape_agree_with_brute_force(seed):
    rng = random.Random(seed)
    shapes = [
        lambda v, a, b, c, k: v[a] != v[b] + k,
        lambda v, a, b, c, k: k * v[a] != v[b],
        lambda v, a, b, c, k: v[a] + v[b] <= 2 * v[c] + k,
        lambda v, a, b, c, k: (v[a] < v[b]) | (abs(v[c] - k) == 1),
    ]
    problem, stated = Problem(), []
    cells = problem.array("X", 5, range(4))
    for shape in rng.sample(shapes, 2):
        stated += [(shape, *rng.sample(range(5), 3), rng.randrange(3)) for _ in range(3)]
    problem.add(*(shape(cells, *rest) for shape, *rest in stated))
    groups = [rng.sample(range(5), size) for size in (2, 3)]
    problem.add(*(alldifferent(cells[group]) for group in groups))
    right = sum(
        all(shape(values, *rest) for shape, *rest in stated)
        and all(len({values[at] for at in group}) == len(group) for group in groups)
        for values in itertools.product(range(4), repeat=5)
    )
    assert problem.count().count == problem.count(inference="forward_checking").count == right


def test_the_working_names_each_of_a_run_of_like_constraints():
    model = "csp c { A, B, C in 1..2;  A = 1;  A ≠ B;  B ≠ C;  A ≠ C }"
    assert "dead end: B ≠ C" in str(ask("explain solve c with inference = forward_checking", model))


@pytest.mark.parametrize("data", ["[[1, -2], [30, 4]]", "[ [1,-2],\n[30, 4] ]", "[[1, -2], [5 * 6, 04]]"])
def test_a_parameter_is_the_same_however_its_numbers_are_written(data):
    model = "csp c(d) { X[1..2, 1..2] in -9..99;  X[i, j] = d[i, j] for i in 1..2 for j in 1..2 }"
    assert ask(f"solve c(d = {data})", model).solution == {"X": [[1, -2], [30, 4]]}
