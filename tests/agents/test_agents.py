import warnings

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.agents import ModelEnvironment, Remembering, Vacuum, Wumpus, describe, simulate
from reasoner.decisions import MDP, grid_world, solve
from tests.support import ROOT, ask

HALL = 'mdp hall { γ = 0.9; grid = ["S..+"]; r(".") = -1; exit("+") = 10 }\n'


def agent(program, percepts="any", actions="left, right", more=""):
    return (
        f"agent a {{ percepts: {percepts}; actions: {actions}; goals: g; environment: hall; program: {program}{more} }}"
    )


@pytest.mark.parametrize("program", ["optimal", "search((3, 0))", "[right, right, right]", "east", "count", "habit"])
def test_every_kind_of_program_runs_in_the_one_loop(program):
    rules = "east(_, right).\ncount(_, Past, right, [x|Past]).\nlearn habit from hall.\n"
    found = ask("simulate a", HALL + rules + agent(program))
    assert (found.actions, found.reward, found.ended) == (["right"] * 3, 8, "terminal")


def test_python_programs():
    model = grid_world(["S..+"], 0.9, exits={"+": 10})
    for program in lambda _: "right", solve(model), Remembering(lambda _, n: ("right", n + 1), 0):
        assert simulate(model, program).reward == 10


@pytest.mark.parametrize(
    "declaration, complaint",
    [
        (agent("[up]"), "step 1 .* `up`, which is not one of the agent's actions"),
        (agent("random", actions="rihgt"), "did you mean `right`"),
        (agent("[right, right]", percepts="(0, 0)"), r"step 2 .* percept `\(1, 0\)`"),
        (agent("absent"), "absent/4 or absent/2"),
        ("agent a { percepts: x }", "lacks `actions:`"),
    ],
)
def test_declarations_are_checked(declaration, complaint):
    with pytest.raises(ReasonerError, match=complaint):
        ask("simulate a", HALL + declaration)


def test_properties_are_computed_or_else_declared():
    assert describe(MDP([("s", "a", "won", 1, 1), ("s", "b", "lost", 1, 0)])).episodic
    assert not ask("describe a", HALL + "blind(_, dark).\n" + agent("random", more="; sensor: blind")).fully_observable
    taxi = ask("describe t", 'agent t { percepts: c; actions: d; goals: g; environment: "roads"; properties: dynamic }')
    assert (taxi.static, taxi.discrete) == (False, None)
    with pytest.raises(ReasonerError, match="is deterministic"):
        ask("describe a", HALL + agent("random", more="; properties: stochastic"))


@pytest.mark.parametrize(
    "world",
    [
        Vacuum(),
        Vacuum(squares=3, dirt=0.1),
        Wumpus(),
        ModelEnvironment(grid_world(["S.+"], slip=0.2, exits={"+": 1})),
        ModelEnvironment(MDP([("s", "a", "t", 1, 1), ("t", "b", "end", 1, 2)])),
    ],
)
def test_gymnasium_accepts_our_environments(world):
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        checker.check_env(world.to_gymnasium(), skip_render_check=True)


def test_an_agent_lives_in_one_of_gymnasiums():
    pytest.importorskip("gymnasium")
    lake = 'environment: gym("FrozenLake-v1") with is_slippery = false'
    text = (
        f"agent a {{ percepts: any; actions: any; goals: g; {lake}; program: p }}\nlearn p from a with steps = 20000."
    )
    found = ask("simulate a", text)
    assert (found.reward, found.steps) == (1, 6)


def test_the_wumpus_agent_proves_only_safe_squares_safe_and_outscores_chance():
    kb = KnowledgeBase(ROOT / "kb" / "wumpus.kb")
    total = 0
    for seed in range(200):
        found = kb.ask(f"simulate explorer with seed = {seed}")
        cave, proved = found.states[-1], {square.args for square in found.memory.args[2]}
        assert found.ended == "terminal" and not proved & cave.pits and (cave.slain or cave.wumpus not in proved)
        assert cave.fate == "out" or cave.square not in proved
        total += found.reward
    assert total / 200 > max(0, kb.ask("simulate explorer with episodes = 200, program = random").reward)
