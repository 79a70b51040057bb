"""Games have the values that the textbook's recursive definitions give."""

import math
import random
from fractions import Fraction
from functools import cache

import pytest

from benchmarks import games
from reasoner import KnowledgeBase, ReasonerError
from tests.support import ask, needs_peer


def random_tree(rng, depth, lines):
    """A leaf, or (player, name, children). Its entries are added to `lines`, the root first."""
    if not depth or (lines and rng.random() < 0.15):
        return rng.randint(-4, 4)
    player, place = rng.choices(["max", "min", "chance"], [5, 5, 1])[0], len(lines)
    lines.append("")
    children = [random_tree(rng, depth - 1, lines) for _ in range(rng.randint(1, 3))]
    share = f"1/{len(children)}: " if player == "chance" else ""
    lines[place] = f"{player} N{place} -> " + ", ".join(share + name_of(child) for child in children)
    return player, f"N{place}", children


def name_of(tree):
    return str(tree) if isinstance(tree, int) else tree[1]


def value_of(tree, leaves, prunes=False, alpha=-math.inf, beta=math.inf):
    if isinstance(tree, int):
        leaves.append(tree)
        return tree
    player, _, children = tree
    if player == "chance":
        return Fraction(sum(value_of(child, leaves) for child in children), len(children))
    values = []
    for child in children:
        values.append(value_of(child, leaves, prunes, alpha, beta))
        alpha, beta = (max(alpha, values[-1]), beta) if player == "max" else (alpha, min(beta, values[-1]))
        if prunes and alpha >= beta:
            break
    return max(values) if player == "max" else min(values)


def test_generated_trees():
    kb = KnowledgeBase()
    for seed in range(200):
        tree = random_tree(random.Random(seed), 5, lines := [])
        kb.tell("game g {\n" + "\n".join(lines) + "\n}")
        value = value_of(tree, [])
        move = None if tree[0] == "chance" else next(name_of(one) for one in tree[2] if value_of(one, []) == value)
        for method in "minimax", "alpha_beta":
            value_of(tree, leaves := [], method == "alpha_beta")
            result = kb.ask(f"explain play g with method = {method}")
            assert (result.value, result.move, result.leaves) == (value, move, leaves), seed


@pytest.mark.parametrize("seed", range(60))
def test_generated_rules_whose_positions_are_met_many_times(seed):
    rng, size = random.Random(seed), 40
    moves = {n: [m for m in range(n + 1, min(n + 7, size)) if rng.random() < 0.6] for n in range(size)}
    payoffs = {n: rng.randint(-9, 9) for n in moves}
    turns = {n: rng.choices(["max", "min", "chance"], [9, 9, 1])[0] for n in moves} if seed % 2 else {}
    facts = [f"u({n}, {payoff}). e({n}, {payoff * 2})." for n, payoff in payoffs.items()]
    facts += [f"t({n}, {player})." for n, player in turns.items()]
    for n, targets in moves.items():
        facts += [f"m({n}, {f'1/{len(targets)}' if turns.get(n) == 'chance' else m}, {m})." for m in targets]

    @cache
    def value(n, sign, depth):
        if not moves[n] or not depth:
            return payoffs[n] * (2 if moves[n] else 1)
        values = [value(m, -sign, depth - 1) for m in moves[n]]
        player = turns.get(n, "max" if sign > 0 else "min")
        return Fraction(sum(values), len(values)) if player == "chance" else (max if player == "max" else min)(values)

    kb = KnowledgeBase()
    kb.tell("\n".join(sorted(facts)))
    for depth in -1, 1, 3, 6:
        options = ", turn = t" * bool(turns) + f", depth = {depth}, evaluation = e" * (depth > 0)
        result = kb.ask(f"play 0 with move = m, utility = u{options}")
        assert result.value == value(0, 1, depth)
        if moves[0] and turns.get(0) != "chance":
            assert result.move == next(str(m) for m in moves[0] if value(m, -1, depth - 1) == result.value)


def test_noughts_and_crosses_is_a_draw_with_4520_unfinished_positions():
    start = games.GAMES["noughts and crosses"][0]
    result = KnowledgeBase(games.RULES).ask(f"play {start} with move = mark, utility = outcome, method = minimax")
    assert (result.value, result.expanded) == (0, 5478 - 958)


@needs_peer("swipl")
@pytest.mark.parametrize("name", games.GAMES)
def test_the_board_games_agree_with_the_same_search_in_swipl(name):
    game = games.GAMES[name][:-1]
    assert games.ours(*game, 1).answer == games.peer(*game, 1).answer


def test_explain_names_the_actions_and_the_cuts_of_rules():
    program = "m(a, l, b). m(a, r, c). m(b, x, d). m(c, y, d). m(c, z, e). u(d, 1). u(e, 2)."
    assert str(ask("explain play a with move = m, utility = u", program)).splitlines()[1:] == [
        "├─ l → b = 1  [min: α = -∞, β = ∞ → 1]",
        "│  └─ x → d = 1",
        "└─ r → c ≤ 1  [min: α = 1, β = ∞ → 1]",
        "   ├─ y → d ≤ 1  [seen before]",
        "   └─ z → e  [cut]",
        "l, with value 1",
    ]


def test_a_long_game_needs_no_recursion_and_an_endless_one_is_unknown():
    program = "down(N, go, M) :- N > 0, M is N - 1.  up(N, go, M) :- M is N + 1.  u(_, 7)."
    assert ask("play 50000 with move = down, utility = u", program).value == 7
    assert ask("play 0 with move = up, utility = u, timeout = 0.05", program).status == "unknown"
    kb = KnowledgeBase(memory=8 << 20)
    kb.tell(program)
    assert "memory" in kb.ask("play 0 with move = up, utility = u").reason


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("play a with move = loop, utility = u", "go round for ever"),
        ("play a with move = m, utility = none", "gives no answer for b"),
        ("play a with move = m, utility = word", "not a finite number"),
        ("play a with move = m, utility = u, turn = word", "not max, min or chance"),
        ("play a with move = m, utility = u, turn = luck", "sum to 1"),
        ("play a with move = m", "needs a `utility`"),
        ("play a with move = m, utility = u, depth = 2", "with an `evaluation`"),
        ("play a with move = m, utility = u, evaluation = u", "to a `depth`"),
        ("play a with move = m, utility = u, evaluation = u, depth = 0", "at least 1"),
        ("play g with depth = 1", "given by rules"),
    ],
)
def test_faulty_rules_and_options(question, message):
    program = "loop(a, x, a). m(a, 1/2, b). u(_, 1). none(c, 1). word(_, won). luck(_, chance). game g { max A -> 1 }"
    with pytest.raises(ReasonerError, match=message):
        ask(question, program)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("max A -> B", "no node `B`"),
        ("max A -> B; min B -> A", "cycle"),
        ("max A -> 1; min B -> 2", "no move leads to `B`"),
        ("max A -> 1; min A -> 2", "given twice"),
        ("chance A -> 1/2: 1, 1/3: 2", "sum to 5/6"),
        ("max A -> 1/2: 1", "has a probability"),
    ],
)
def test_a_faulty_tree_is_refused(entries, message):
    with pytest.raises(ReasonerError, match=message):
        KnowledgeBase().tell(f"game g {{ {entries} }}")
