"""Plans are as cheap as those that a search through every state finds."""

import heapq
import random
from itertools import count, product

import pytest

from reasoner import InternalError, KnowledgeBase, Limits, ReasonerError
from reasoner.planning.tasks import Step
from tests.support import ask

ARITIES = {"p": 1, "q": 1, "r": 2, "s": 0}
OBJECTS = "ab"


def random_task(rng):
    def literals(names, fewest, most, denials):
        chosen = rng.choices(list(ARITIES), k=rng.randint(fewest, most))
        return [(rng.random() > denials, name, *rng.choices(names, k=ARITIES[name])) for name in chosen]

    actions = []
    for _ in range(rng.randint(3, 7)):
        before = literals("xxyya", 0, 2, 0.25) + [(rng.random() < 0.5, "=", "x", "y")] * (rng.random() < 0.2)
        actions.append((before, literals("xxyyb", 1, 3, 0.35), rng.choice([0, 1, 1, 2, 5, 0.5])))
    start = [*literals(OBJECTS, 1, 3, 0), (True, "thing", "a"), (True, "thing", "b")]
    return actions, start, literals(OBJECTS, 2, 5, 0.2)


def written(actions, start, goal):
    def text(literals):
        def atom(name, *args):
            return "x = y" if name == "=" else f"{name}({', '.join(args)})" if args else name

        return " ∧ ".join(("" if sign else "¬") + atom(*rest) for sign, *rest in literals) or "⊤"

    lines = [f"action a{n}(x, y) costs {c}: {text(pre)} → {text(post)}" for n, (pre, post, c) in enumerate(actions)]
    return "\n".join(["strips t {", *lines, f"start: {text(start)}", f"goal: {text(goal)}", "}"])


def cheapest(actions, start, goal):
    def holds(literals, state):
        return all((fact[1] == fact[2] if fact[0] == "=" else fact in state) == sign for sign, fact in literals)

    def bound(literals, values):
        return [(sign, tuple(values.get(part, part) for part in fact)) for sign, *fact in literals]

    bindings = [{"x": x, "y": y} for x, y in product(OBJECTS, repeat=2)]
    steps = [(bound(pre, values), bound(post, values), cost) for pre, post, cost in actions for values in bindings]
    serial, seen = count(1), set()
    frontier = [(0, 0, frozenset(fact for _, fact in bound(start, {})))]
    while frontier:
        cost, _, state = heapq.heappop(frontier)
        if holds(bound(goal, {}), state):
            return cost
        for pre, post, price in () if state in seen else steps:
            if holds(pre, state):
                after = state - {fact for sign, fact in post if not sign} | {fact for sign, fact in post if sign}
                heapq.heappush(frontier, (cost + price, next(serial), after))
        seen.add(state)
    return None


def test_generated_tasks_agree_with_a_search_of_every_state():
    kb, solved = KnowledgeBase(), 0
    for seed in range(400):
        task = random_task(random.Random(seed))
        kb.tell(written(*task))
        best, greedy, cost = kb.ask("plan t"), kb.ask("plan t with method = greedy"), cheapest(*task)
        assert best.cost == cost, seed
        assert greedy.status == best.status == ("no" if cost is None else "yes"), seed
        solved += cost is not None
    assert 100 < solved < 380


def hanoi(discs):
    sizes = [f"d{n}" for n in range(discs)]
    smaller = [f"smaller({a}, {b})" for at, a in enumerate(sizes) for b in [*sizes[at + 1 :], "l", "m", "r"]]
    tower = " ∧ ".join(f"on({a}, {b})" for a, b in zip(sizes, sizes[1:], strict=False))
    return f"""strips hanoi {{
      action move(x, y, z): on(x, y) ∧ clear(x) ∧ clear(z) ∧ smaller(x, z) → on(x, z) ∧ clear(y) ∧ ¬on(x, y) ∧ ¬clear(z)
      start: {tower} ∧ on({sizes[-1]}, l) ∧ clear(d0) ∧ clear(m) ∧ clear(r) ∧ {" ∧ ".join(smaller)}
      goal: {tower} ∧ on({sizes[-1]}, r)
    }}"""


@pytest.mark.parametrize("discs", [2, 7])
def test_the_towers_of_hanoi_take_their_known_number_of_moves(discs):
    assert ask("plan hanoi", hanoi(discs)).cost == 2**discs - 1


@pytest.mark.parametrize("method", ["astar", "greedy"])
def test_a_limit_is_unknown_and_not_no(method):
    assert ask(f"plan hanoi with method = {method}, timeout = 0.1", hanoi(25)).status == "unknown"
    kb = KnowledgeBase(memory=4 << 20)
    kb.tell(hanoi(18))
    assert "memory" in kb.ask(f"plan hanoi with method = {method}").reason


def test_the_replay_refuses_what_is_no_plan():
    kb = KnowledgeBase()
    kb.tell(hanoi(2))
    task = kb["hanoi"]
    for arguments, message in [(("d1", "l", "r"), "cannot be taken"), (("d0", "d1", "m"), "does not reach")]:
        with pytest.raises(InternalError, match=message):
            list(task.replay([Step(task.actions[0], arguments)], Limits()))


@pytest.mark.parametrize(
    ("goal", "why"),
    [
        ("bun ∧ gold", "No actions lead to gold."),
        ("bun ∧ tea", "No actions lead to tea."),
        ("bun ∧ jam", "Each goal can be reached alone, but no reachable state has them all."),
    ],
)
def test_explain_says_which_goals_cannot_be_reached(goal, why):
    actions = "action a: coin → bun ∧ ¬coin; action b: coin → jam ∧ ¬coin; action c: bun ∧ jam → tea"
    assert str(ask("explain plan s", f"strips s {{ {actions}; start: coin; goal: {goal} }}")) == f"{why}\nno plan"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("start: a", "lacks `goal:`"),
        ("start: a; start: b; goal: a", "given twice"),
        ("start: a ∧ ¬a; goal: a", "its opposite"),
        ("start: a; goal: a ∨ b", "not an atom"),
        ("start: p(f(a)); goal: a", "must be a name"),
        ("action m(x): p(x) → p(y); start: a; goal: a", "`y` is a variable but not a parameter"),
        ("action m(x, x): p(x); start: a; goal: a", "named twice"),
        ("action m(x): x = a; start: a; goal: a", "only in a precondition"),
        ("action m costs -1: b; start: a; goal: a", "negative"),
    ],
)
def test_a_faulty_model_is_refused_with_its_place(entries, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        KnowledgeBase().tell(f"strips s {{ {entries} }}")
    assert caught.value.line == 1


def test_an_agent_follows_a_plan():
    program = """
        strips tidy {
          action suck: at(b) → clean(b)
          action right: at(a) → at(b) ∧ ¬at(a)
          start: at(a)
          goal: clean(b)
        }
        agent cleaner { percepts: any; actions: any; goals: "clean"; environment: vacuum; program: tidy }"""
    assert ask("simulate cleaner with start = [a, clean, dirty]", program).actions == ["right", "suck"]
