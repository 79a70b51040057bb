"""Global constraints, the hand-over to CP-SAT, and conflicts, against trying every assignment."""

import itertools
import random

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.constraints import (
    Problem,
    alldifferent,
    circuit,
    cumulative,
    element,
    handover,
    holds,
    maximum,
    no_overlap,
    solving,
    table,
    total,
)
from reasoner.core.limits import Limits

VALUES = range(-1, 4)


def peak(starts, durations, uses):
    tasks = list(zip(starts, durations, uses, strict=True))
    return max(sum(use for start, length, use in tasks if start <= time < start + length) for time in range(-9, 12))


def is_tour(successors):
    place, seen = 0, []
    while 0 <= place < len(successors) and len(seen) < len(successors):
        seen.append(place := successors[place])
    return sorted(seen) == list(range(len(successors))) and place == 0


def case(seed):
    """A constraint on four variables, as a function of those and as a test of their values."""
    chance = random.Random(seed)
    lengths, uses = ([chance.randint(0, 3) for _ in range(4)] for _ in range(2))
    rows = [[chance.choice(VALUES) for _ in range(3)] for _ in range(30)]
    a, b = chance.choice([-2, -1, 2]), chance.randint(-2, 2)
    cases = [
        (lambda x: no_overlap(x, lengths), lambda v: peak(v, lengths, [1] * 4) <= 1),
        (lambda x: no_overlap([x[0], a * x[1], 1], [x[2], 2, x[3]]),
         lambda v: min(v[2:]) >= 0 and peak([v[0], a * v[1], 1], [v[2], 2, v[3]], [1] * 3) <= 1),
        (lambda x: cumulative(x, lengths, uses, 3), lambda v: peak(v, lengths, uses) <= 3),
        (lambda x: cumulative([x[0], x[1] + x[0], 0], [2, x[2], 2], [1, 2, uses[0]], x[3]),
         lambda v: v[2] >= 0 and peak([v[0], v[1] + v[0], 0], [2, v[2], 2], [1, 2, uses[0]]) <= v[3]),
        (lambda x: cumulative(x[:2], [2, x[2]], [x[3], 2], 3),
         lambda v: min(v[2:]) >= 0 and peak(v[:2], [2, v[2]], [v[3], 2]) <= 3),
        (lambda x: table([x[0], b - x[1], x[3]], rows), lambda v: [v[0], b - v[1], v[3]] in rows),
        (circuit, is_tour),
        (lambda x: alldifferent(a * x + [b, 0, 1, 2]),
         lambda v: len({a * n + k for n, k in zip(v, [b, 0, 1, 2], strict=True)}) == 4),
        (lambda x: x[x[0]] > element(uses, x[1]), lambda v: min(v[:2]) >= 0 and v[v[0]] > uses[v[1]]),
        (lambda x: (x[0] // x[1] == x[2] % a) | (abs(x[3] * x[0]) ** 2 == 9),
         lambda v: (v[1] != 0 and v[0] // v[1] == v[2] % a) or abs(v[3] * v[0]) == 3),
        (lambda x: holds(lambda m, n: m + n == b, x[0], x[1]) & (maximum(x) >= x[2] % x[3] + 2),
         lambda v: v[0] + v[1] == b and v[3] != 0 and max(v) >= v[2] % v[3] + 2),
    ]  # fmt: skip
    make, test = cases[seed % len(cases)]
    is_negated = seed // len(cases) % 3 == 2
    problem = Problem()
    x = problem.array("X", 4, VALUES)
    problem.add(~make(x) if is_negated else make(x))
    return problem, x, [list(v) for v in itertools.product(VALUES, repeat=4) if bool(test(v)) != is_negated]


@pytest.mark.parametrize("seed", range(66))
def test_every_search_finds_just_the_solutions(seed):
    problem, x, expected = case(seed)
    assert sorted(each["X"] for each in problem.solutions()) == expected
    assert problem.count(inference=["none", "forward_checking", "arc_consistency"][seed % 3]).count == len(expected)
    if expected:
        assert problem.solve(method="min_conflicts").solution["X"] in expected
    weights = [random.Random(seed + place).randint(-9, 9) for place in range(4)]
    problem.minimize(total(x * weights))
    least = min((sum(map(int.__mul__, v, weights)) for v in expected), default=None)
    assert problem.solve().cost == least
    run = problem.run(None, "strong", Limits())
    run.hand_over({"steps": 0, "failures": 0})
    assert (None if run.best is None else run.cost(run.best)) == least


# Fisher and Thompson's 6 × 6 job shop, whose shortest schedule takes 55.
SHOP = """csp shop(machine = [[2,0,1,3,5,4], [1,2,4,5,0,3], [2,3,5,0,1,4], [1,0,2,3,4,5], [2,1,4,5,0,3], [1,3,5,0,4,2]],
  hours = [[1,3,6,7,3,6], [8,5,10,10,10,4], [5,4,8,9,1,7], [5,5,5,3,8,9], [9,3,5,4,3,1], [3,3,9,10,4,1]]) {
  S[1..6, 1..7] in 0..200
  S[j, k] + hours[j][k] ≤ S[j, k + 1] for j in 1..6 for k in 1..6
  no_overlap([S[j, k] for j in 1..6 for k in 1..6 if machine[j][k] = m], HOURS) for m in 0..5
  minimize max(S[j, 7] for j in 1..6)
}""".replace("HOURS", "[hours[j][k] for j in 1..6 for k in 1..6 if machine[j][k] = m]")


def test_a_hard_problem_is_handed_over_and_gets_the_same_answer_each_time(monkeypatch):
    monkeypatch.setattr(solving, "SCHEDULING_TURN", 1)
    kb = KnowledgeBase()
    kb.tell(SHOP)
    first = kb.ask("explain solve shop")
    assert (first.cost, first.optimal) == (55, True)
    assert solving.HANDED_OVER in first.explanation
    assert kb.ask("solve shop").solution == kb.ask("solve shop").solution
    monkeypatch.setattr(handover, "solve", None)
    assert kb.ask("solve shop with variable_order = conflicts").cost == 55


def test_a_timeout_stops_cp_sat_and_keeps_its_best():
    problem, chance = Problem(), random.Random(0)
    start, hours = (
        problem.array("S", (15, 16), range(9000)),
        [[chance.randint(1, 99) for _ in range(15)] for _ in range(15)],
    )
    routes = [chance.sample(range(15), 15) for _ in range(15)]
    for job in range(15):
        problem.add(start[job, :-1] + hours[job] <= start[job, 1:])
        steps = [(other, route.index(job)) for other, route in enumerate(routes)]
        problem.add(no_overlap([start[step] for step in steps], [hours[other][step] for other, step in steps]))
    problem.minimize(maximum(start[:, -1]))
    result = problem.solve(timeout=0.5)
    assert (result.status, result.optimal) == ("unknown", False) and "time limit" in result.reason


def test_names_in_tables_and_in_cp_sat():
    kb = KnowledgeBase()
    kb.tell("""csp shirt {
      Colour in {red, green}; Size in 1..3; Next[0..2] in 0..2
      table([Colour, Size], [[red, 1], [green, 2], [green, 3]])
      table([Size, Next[0]], [[i, i - 1] for i in 1..3])
      circuit(Next)
    }""")
    assert kb.ask("count shirt").count == kb.ask("count shirt with inference = none").count == 2
    run = kb["shirt"]().run({"Size": 3}, "strong", Limits())
    run.hand_over({"steps": 0, "failures": 0})
    assert run.variables.solution(run.best.tolist()) == {"Colour": "green", "Size": 3, "Next": [2, 0, 1]}


@pytest.mark.parametrize(
    "entry, message",
    [
        ("no_overlap(X, [1, 2])", "equally long"),
        ("no_overlap(X)", "starts, durations"),
        ("cumulative(X, X, X, X)", "one number"),
        ("table(X, [[1, 2], [1, 2, 3, 4]])", "one value for each"),
        ("table([X[1]], [[X[2]]])", "constants"),
        ("no_overlap(X, [1, 2, 0.5])", "whole numbers"),
    ],
)
def test_mistakes(entry, message):
    with pytest.raises(ReasonerError, match=message):
        KnowledgeBase().tell(f"csp wrong {{\n X[1..3] in 1..3\n {entry}\n}}")


@pytest.mark.parametrize("seed", range(10))
def test_a_conflict_is_impossible_and_minimal(seed):
    chance, problem = random.Random(seed), Problem()
    x = problem.array("X", 4, range(4))
    gaps = [(*chance.sample(range(4), 2), chance.randint(-1, 2)) for _ in range(14)]
    problem.add(*(x[one] + gap <= x[other] for one, other, gap in gaps))

    def is_possible(numbers):
        chosen = [gaps[number - 1] for number in numbers]
        return any(all(v[i] + gap <= v[j] for i, j, gap in chosen) for v in itertools.product(range(4), repeat=4))

    conflict = problem.solve(explain=True).conflict
    assert not is_possible(conflict)
    assert all(is_possible(set(conflict) - {number}) for number in conflict)


def test_large_models_as_people_write_them():
    kb = KnowledgeBase()
    kb.tell("""csp queens(n) {
      C[1..n] in 1..n
      alldifferent(C); alldifferent(j - C[j] for j in 1..n); alldifferent(2 * C[j] + 2 * j for j in 1..n)
    }
    csp half(n) { X[1..n] in 0..9; Sum in 0..9*n; sum(X) = Sum; Sum = n // 2 }""")
    assert kb.ask("count queens(n = 8)").count == 92
    rows = kb.ask("solve queens(n = 20000) with method = min_conflicts").solution["C"]
    assert len({place - row for place, row in enumerate(rows)}) == len(rows)
    assert sum(kb.ask("solve half(n = 20000)").solution["X"]) == 10000


def test_a_model_that_is_asked_again_heeds_its_new_parameters():
    kb = KnowledgeBase()
    kb.tell("""csp row(n = 3, gap = 1, first = [1]) {
      X[1..n] in 1..5
      X[i] + gap ≤ X[i + 1] for i in 1..n-1
      X[1] = first[1]
    }""")
    asked = ["", "(first = [2])", "(gap = 2)", "(n = 2)", "(first = [3])", " given X[3] = 5", ""]
    assert [kb.ask(f"count row{each}").count for each in asked] == [6, 3, 1, 4, 1, 3, 6]
