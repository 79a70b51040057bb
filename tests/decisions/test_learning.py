import pytest

from reasoner.decisions import MDP, evaluate, from_gymnasium, learn, solve
from tests.support import ask

CHAIN = "mdp m { γ = 1/2; δ(a, go) = b; δ(b, go) = a; δ(b, stop) = c; r(a, go) = 4; r(b, stop) = 8 }"


def shortfall(model, policy):
    best, own = solve(model).values.array, evaluate(model, policy).values.array
    return sum(p * (best[s] - own[s]) for s, p in model.starts.items()) / abs(
        sum(p * best[s] for s, p in model.starts.items())
    )


def environment(name):
    gymnasium = pytest.importorskip("gymnasium")
    return gymnasium.make(max(key for key in gymnasium.registry if key.startswith(f"{name}-v")))


@pytest.mark.parametrize("name", ["FrozenLake", "CliffWalking", "Taxi"])
def test_the_defaults_learn_a_nearly_optimal_policy(name):
    model = from_gymnasium(environment(name))
    assert max(shortfall(model, learn(model, seed=seed).policy) for seed in range(5)) < 0.02


def test_an_environment_is_learned_step_by_step():
    world = environment("CliffWalking")
    assert shortfall(from_gymnasium(world), dict(learn(world, steps=60_000).policy)) < 1e-6


def test_sarsa_keeps_away_from_the_cliff_and_q_learning_does_not():
    cliff = 'mdp m { grid = ["......", "......", "SCCCC+"]; r(".") = -1; exit("+") = -1; restart("C") = -100 }'
    found = [ask(f"learn p from m with method = {rule}, epsilon = 0.1", cliff) for rule in ("q_learning", "sarsa")]
    assert [own.policy[0, 1] for own in found] == ["right", "up"]
    assert found[0].curve[-1][1] < found[1].curve[-1][1]


def test_outcomes_are_drawn_with_their_probabilities():
    chances = [0.02, 0.4, 0.03, 0.3, 0.1, 0.15]
    for paid, chance in enumerate(chances):
        model = MDP([("s", "go", t, p, float(t == paid)) for t, p in enumerate(chances)], 0)
        assert learn(model, steps=400_000).q["s"]["go"] == pytest.approx(chance, abs=0.003)


def test_a_seed_fixes_the_result():
    first, again, other = (ask(f"learn p from m with steps = 20, seed = {seed}", CHAIN).q for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("rule, third", [("q_learning", 3.125), ("sarsa", 3)])
def test_a_replay_makes_the_updates_that_one_makes_by_hand(rule, third):
    found = ask(f"learn p from m with method = {rule}, start = a, actions = [go, go, go, stop], rate = 0.5", CHAIN)
    assert [update.q for update in found.updates] == [2, 0.5, third, 4]
