import pickle
import random
from fractions import Fraction
from itertools import product

import numpy
import pytest
import sympy
from scipy import sparse

from reasoner import KnowledgeBase, ReasonerError
from reasoner.decisions import MDP, evaluate, from_arrays, grid_world, solve
from reasoner.knowledge.base import knowledge_of
from tests.support import ask

METHODS = [None, "value_iteration", "policy_iteration", "modified_policy_iteration"]
ROOM = 'grid = ["...+", ".#.-", "S..."]; slip = 0.2; exit("+") = 1; exit("-") = -1'


def random_arrays(seed):
    rng = numpy.random.default_rng(seed)
    count, width = rng.integers(2, 40), rng.integers(1, 5)
    transitions = numpy.zeros((count, width, count))
    for state, action in product(range(count), range(width)):
        targets = rng.integers(count, size=rng.integers(1, 4)) if state or seed % 2 else [0]
        numpy.add.at(transitions[state, action], targets, rng.dirichlet(numpy.ones(len(targets))))
    return transitions, rng.normal(size=(count, width)), rng.choice([0, 0.5, 0.9, 0.99])


def values_of(policy, transitions, rewards, discount):
    states = numpy.arange(len(rewards))
    return numpy.linalg.solve(numpy.eye(len(states)) - discount * transitions[states, policy], rewards[states, policy])


@pytest.mark.parametrize("seed", range(30))
def test_every_method_keeps_its_error_bound(seed):
    transitions, rewards, discount = arrays = random_arrays(seed)
    model = from_arrays(*arrays)
    truth = values_of([*solve(model, method="policy_iteration").policy.values()], *arrays)
    assert (rewards + discount * transitions @ truth).max(axis=1) == pytest.approx(truth, abs=1e-10)
    for method, error in product(METHODS, [1e-1, 1e-7]):
        found = solve(model, method=method, error=error)
        assert abs(numpy.array(found.values.array) - truth).max() <= found.error + 1e-12 <= error + 1e-12
        assert (truth - values_of([*found.policy.values()], *arrays)).max() <= found.error + 1e-12
    some = [state % rewards.shape[1] for state in range(len(rewards))]
    assert [*evaluate(model, dict(enumerate(some))).values.values()] == pytest.approx(values_of(some, *arrays))


def test_quantecon_agrees():
    markov = pytest.importorskip("quantecon.markov")
    for seed in range(30):
        transitions, rewards, discount = random_arrays(seed)
        theirs = markov.DiscreteDP(rewards, transitions, discount).solve("pi")
        for given in transitions, [sparse.csr_array(matrix) for matrix in transitions.transpose(1, 0, 2)]:
            ours = solve(from_arrays(given, rewards, discount))
            assert [*ours.values.values()] == pytest.approx(theirs.v, abs=1e-7)
            assert [*ours.policy.values()] == [*theirs.sigma]


def totals(moves, policy):
    """Each state's expected total over 4096 steps and over 8192."""
    steps, rewards = numpy.zeros((5, 5)), numpy.zeros(5)
    for state, action in enumerate(policy):
        targets, rewards[state] = moves[state, action]
        numpy.add.at(steps[state], targets, 1 / len(targets))
    for _ in range(13):
        half, rewards, steps = rewards, rewards + steps @ rewards, steps @ steps
    return half, rewards


@pytest.mark.parametrize("seed", range(150))
def test_without_a_discount_it_agrees_with_trying_every_policy(seed):
    rng = random.Random(seed)
    pay = [0, 0, 0, -1.01, -2.07, 1.3]
    moves = {key: (rng.sample(range(5), rng.choice([1, 1, 2])), rng.choice(pay)) for key in product(range(4), "ab")}
    rows = [(*key, t, Fraction(1, len(ts)), Fraction(str(r))) for key, (ts, r) in moves.items() for t in ts]
    model = MDP(rows, 1, states=range(5))
    half, whole = numpy.max([totals(moves, policy) for policy in product("ab", repeat=4)], axis=0)
    for options in {}, {"exact": False}, {"method": "value_iteration"}:
        if abs(whole - half).max() > 1:
            with pytest.raises(ReasonerError, match="diverge"):
                solve(model, **options)
        else:
            found = solve(model, **options)
            assert [*map(float, found.values.values())] == pytest.approx(whole, abs=1e-6)
            assert totals(moves, found.policy.values())[1] == pytest.approx(whole, abs=1e-6)


@pytest.mark.parametrize("discount", [0.99, 0.99999, 1])
def test_a_large_grid_satisfies_its_equations(discount):
    model = grid_world(["." * 60] * 59 + ["." * 59 + "+"], discount, slip=0.2, rewards={".": -0.04}, exits={"+": 1})
    found = solve(model)
    assert max(abs(max(found.q[state].values()) - found.values[state]) for state in found.policy) < 1e-6
    assert evaluate(model, found.policy).values.array == pytest.approx(found.values.array, abs=2e-6)


def test_a_random_walk_has_the_textbook_values():
    found = ask("evaluate random", 'mdp m { grid = ["+...", "....", "....", "...+"]; r(".") = -1; exit("+") = -1 }')
    assert [found.values[x, 0] for x in range(4)] + [found.values[1, 1]] == [0, -14, -20, -22, -18]


def test_values_are_formulas_in_the_symbols():
    found = ask("evaluate {s: go}", "mdp m { symbols g, x; γ = g; δ(s, go) = s; r(s, go) = 2 * x }")
    assert sympy.simplify(found.values["s"] - sympy.sympify("2 * x / (1 - g)")) == 0


def test_each_range_of_the_step_reward_has_the_policy_that_numbers_give():
    kb = KnowledgeBase()
    kb.tell(f'mdp m {{ symbols x; {ROOM}; r(".") = x }}')
    *ranges, last = kb.ask("solve m").ranges
    assert (last.low, last.high, last.policy) == (0, None, None)
    assert len(ranges) == 9 and float(ranges[0].high) == pytest.approx(-1.6497, abs=1e-4)
    for part in ranges:
        for x in part.high - 1e-5, (part.low or -9) + 1e-5:
            assert kb.ask(f"solve m with symbols = {{x: {x:.7f}}}").policy == part.policy


@pytest.mark.parametrize(
    "entries, complaint",
    [
        ("P(a | a, x) = 0.5; P(b | a, x) = 0.4", r"1:9: the rows P\(… \| a, x\) sum to 0.9, not 1"),
        ("δ(a, x) = a; r(a, x) = 1", "diverge: whatever is done, the rewards from `a`"),
        ("δ(a, x) = a; r(a, x) = 1; δ(a, y) = b", "diverge: from `a` rewards can be collected for ever"),
        ("γ = 2; δ(a, x) = a", "outside 0..1"),
        ("δ(a, stay) = a; r(a, sty) = 1", "did you mean `stay`"),
        ("δ(a, x) = a; δ(a, x) = b", "repeats"),
        ('grid = ["..", "."]', "row 2"),
        ('grid = [".G"]', "`G` has no meaning"),
        ("transition = absent", "absent/5"),
        ("", "no actions"),
    ],
)
def test_faulty_models(entries, complaint):
    with pytest.raises(ReasonerError, match=complaint):
        ask("solve m", f"mdp m {{ {entries} }}")


@pytest.mark.parametrize("seed", range(8))
def test_what_is_saved_or_pickled_gives_the_same_answers(seed, tmp_path):
    kb = KnowledgeBase(trusted=True)
    if seed > 1:
        knowledge_of(kb).define("m", "mdp", from_arrays(*random_arrays(seed)))
    else:
        kb.tell(f"mdp m {{ {[ROOM, 'δ([a, 1], f(x)) = (1, -2); r([a, 1]) = 1/3'][seed]}; γ = 0.9 }}")
    kb.tell(f'solve m as best. save m to "{tmp_path}/m.kb". save best to "{tmp_path}/best.kb".')
    wanted = [*map(float, kb.ask("solve m").values.values())]
    for other in KnowledgeBase(tmp_path / "m.kb", tmp_path / "best.kb"), pickle.loads(pickle.dumps(kb)):
        assert [*map(float, other.ask("evaluate best using m").values.values())] == pytest.approx(wanted, abs=1e-7)


def test_a_policy_is_drawn_on_its_grid():
    (grid,) = ask("draw solve m", f'mdp m {{ {ROOM}; r(".") = -0.04 }}').pictures
    assert grid.rows == ["...+", ".#.-", "o..."] and grid.labels[2, 0] == "→\n0.958"


@pytest.mark.parametrize(
    "question", ["solve m with sweeps = 10000000000", "learn p from m with steps = 10000000000000"]
)
def test_long_work_stops_at_its_timeout(question):
    assert ask(f"{question}, timeout = 0.05", "mdp m { γ = 0.9; δ(a, x) = a }").status == "unknown"


@pytest.mark.parametrize("method", METHODS)
def test_a_large_sparse_model_keeps_the_bound(method):
    rng = numpy.random.default_rng(0)
    cells = rng.dirichlet(numpy.ones(3), 6000).ravel(), rng.integers(2000, size=18_000), numpy.arange(0, 18_001, 3)
    matrix, rewards = sparse.csr_array(cells, (6000, 2000)), rng.normal(size=(2000, 3))
    truth = numpy.zeros(2000)
    for _ in range(700):
        truth = (rewards + 0.95 * (matrix @ truth).reshape(2000, 3)).max(axis=1)
    found = solve(from_arrays(matrix, rewards, 0.95), method=method, error=1e-6)
    assert abs(found.values.array - truth).max() <= found.error <= 1e-6


def test_a_distant_exit_takes_far_fewer_sweeps_than_value_iteration():
    model = grid_world(["." * 150] * 149 + ["." * 149 + "+"], 0.99, slip=0.2, rewards={".": -0.04}, exits={"+": 1})
    assert solve(model).iterations < solve(model, method="value_iteration").iterations / 2


@pytest.mark.parametrize("reach", [1, 3, 40])
@pytest.mark.parametrize("ends", [0, 0.02])
def test_a_slowly_mixing_ring_gets_the_values_of_a_dense_solver(reach, ends):
    rng, count, discount = random.Random(reach), 400, 0.995
    rows = [
        (state, action, (state + step) % count, chance, rng.uniform(-1, 1))
        for state in range(count)
        if rng.random() >= ends
        for action in range(3)
        for step, chance in zip(rng.choices(range(-reach, reach + 1), k=2), (0.75, 0.25), strict=True)
    ]
    found = solve(MDP(rows, discount, states=range(count)), error=1e-8)
    moves, rewards = numpy.zeros((3, count, count)), numpy.zeros((3, count))
    for state, action, target, chance, reward in rows:
        moves[action, state, target] += chance
        rewards[action, state] += chance * reward
    chosen = [found.policy.get(state) or 0 for state in range(count)], range(count)
    values = numpy.linalg.solve(numpy.eye(count) - discount * moves[chosen], rewards[chosen])
    assert [found.values[state] for state in range(count)] == pytest.approx(values, abs=1e-7)
    assert (rewards + discount * moves @ values).max(0) == pytest.approx(values, abs=1e-7)


@pytest.mark.parametrize("method", [None, "policy_iteration"])
@pytest.mark.parametrize("ends", [0, 5])
@pytest.mark.parametrize("outcomes", [(1, 1), (2, 2), (3, 3), (1, 4), (1, 9)], ids=str)
def test_rows_of_any_length_satisfy_bellmans_equation(outcomes, ends, method):
    rng, count, discount = random.Random(0), 300, 0.95
    chances, rewards = numpy.zeros((count, 3, count)), numpy.zeros((count, 3))
    for state, action in product(range(ends, count), range(3)):
        targets = rng.sample(range(count), rng.randint(*outcomes))
        chances[state, action, targets], rewards[state, action] = 1 / len(targets), rng.uniform(-1, 1)
    rows = [(s, a, t, chances[s, a, t], rewards[s, a]) for s, a, t in numpy.argwhere(chances).tolist()]
    values = numpy.asarray(solve(MDP(rows, discount, states=range(count)), method=method).values.array)
    assert abs((rewards + discount * chances @ values).max(axis=1) - values).max() < 1e-9


def test_plain_and_quoted_arguments_name_the_same_states():
    entries = "γ = 1/2;  δ(1, go) = b;  δ( b ,'go') = (1, 2);  r(01, go) = 2;  r('b') = 4;  P(1 | (1, 2), go) = 1"
    assert ask("solve m", f"mdp m {{ {entries} }}").exact[1] == "32/7"
