"""Solving beside each of quantecon's methods, and Q-learning beside a plain Python loop.

Both solvers get the same arrays, and promise values and a policy within 1e-6.
"""

import random
import sys
from functools import partial
from itertools import accumulate, product

import numpy
from quantecon.markov import DiscreteDP
from scipy import sparse

from benchmarks.harness import Case, compare, timed
from reasoner import KnowledgeBase
from reasoner.decisions import MDP, from_arrays, grid_world, learn, solve

ERROR, STEPS = 1e-6, 1_000_000


def slippery(side: int, walls: float = 0.0, discount: float = 0.99) -> MDP:
    rng = random.Random(0)
    cells = [["#" if rng.random() < walls else "." for _ in range(side)] for _ in range(side)]
    cells[-1][-1], cells[side // 2][side // 2] = "+", "-"
    return grid_world(
        ["".join(row) for row in cells], discount, slip=0.2, rewards={".": -0.04}, exits={"+": 1, "-": -1}
    )


def arrays_of(model: MDP) -> tuple[sparse.csr_array, numpy.ndarray]:
    """quantecon has no end of an episode, so such a state stays where it is, for nothing."""
    count, width = len(model.states), len(model.actions)
    moves, rewards = [], numpy.zeros((count, width))
    for state in range(count):
        for action in range(width):
            pair = model.pairs(state)[action] if model.pairs(state) else None
            rewards[state, action] = 0 if pair is None else model.reward(pair)
            outcomes = {state: 1} if pair is None else model.outcomes(pair)
            moves += [(state * width + action, target, float(chance)) for target, chance in outcomes.items()]
    rows, targets, chances = zip(*moves, strict=True)
    return sparse.csr_array((chances, (rows, targets)), (count * width, count)), rewards


def scattered(count: int, width: int, outcomes: int) -> tuple[sparse.csr_array, numpy.ndarray]:
    rng = numpy.random.default_rng(0)
    chances = rng.dirichlet(numpy.ones(outcomes), count * width).ravel()
    targets, offsets = rng.integers(count, size=len(chances)), numpy.arange(0, len(chances) + 1, outcomes)
    matrix = sparse.csr_array((chances, targets.astype("i"), offsets.astype("i")), (count * width, count))
    return matrix, rng.normal(size=(count, width))


def solving(name: str, make, methods=("vi", "mpi")):
    matrix, rewards = make()
    count, width = rewards.shape
    pairs = numpy.arange(count).repeat(width), numpy.tile(numpy.arange(width), count)
    model, peer = (
        from_arrays(matrix, rewards, 0.99),
        DiscreteDP(rewards.ravel(), sparse.csr_matrix(matrix), 0.99, *pairs),
    )
    for method in methods:
        yield Case(
            f"{name}, {method}",
            timed(lambda: numpy.asarray(solve(model, error=ERROR).values.array)),
            timed(lambda method=method: peer.solve(method, epsilon=ERROR, max_iter=100_000).v),
            lambda ours, theirs: abs(ours - theirs).max() <= ERROR,
        )


def written(name: str, discount: float, steps) -> Case:
    """20,000 states with three actions, asked through `kb.ask`. `steps` gives an action's two outcomes."""
    rng, count = random.Random(0), 20_000
    lines, cells, rewards = [f"γ = {discount}"], [], []
    for state, action in product(range(count), range(3)):
        chance, reward = rng.randint(1, 99), rng.randint(-1000, 1000) / 100
        one, other = ((state + step) % count for step in steps(rng, state))
        for target, share in [(one, 1)] if one == other else [(one, chance / 100), (other, (100 - chance) / 100)]:
            lines.append(f"P({target} | {state}, a{action}) = {share}")
            cells.append((share, len(rewards), target))
        lines.append(f"r({state}, a{action}) = {reward}")
        rewards.append(reward)
    kb = KnowledgeBase()
    kb.tell("mdp m {\n" + "\n".join(lines) + "\n}")
    shares, *places = zip(*cells, strict=True)
    pairs = numpy.arange(count).repeat(3), numpy.tile(numpy.arange(3), count)
    peer = DiscreteDP(numpy.array(rewards), sparse.csr_matrix((shares, places), (3 * count, count)), discount, *pairs)
    return Case(
        f"written {name}, γ = {discount}",
        timed(lambda: numpy.asarray(kb.ask("solve m").values.array)),
        timed(lambda: peer.solve("mpi", epsilon=ERROR, max_iter=100_000).v),
        lambda ours, theirs: abs(ours - theirs).max() <= ERROR,
    )


SHAPES = {
    "ring": lambda rng, state: rng.sample(range(-2, 3), 2),
    "one-way ring": lambda rng, state: rng.sample(range(1, 6), 2),
    "wide ring": lambda rng, state: rng.sample(range(-50, 51), 2),
    "scattered": lambda rng, state: rng.sample(range(20_000), 2),
    "torus": lambda rng, state: rng.sample([1, -1, 141, -141], 2),
    "slide": lambda rng, state: [rng.randint(1, 2), -(state + 1) // 2],
    # These three were not used in tuning.
    "clusters": lambda rng, state: [place - state % 100 for place in rng.sample(range(102), 2)],
    "doubling": lambda rng, state: [state + step for step in rng.sample(range(4), 2)],
    "stock": lambda rng, state: [min(rng.randint(0, 400), 19_999 - state), -min(rng.randint(1, 300), state)],
}


def plain_loop(model: MDP, steps: int, rate: float = 0.1, epsilon: float = 0.1) -> int:
    """Lists and the standard library only: numpy's scalars would make it several times slower."""
    _, _, _, targets, chances, payoffs = model.tables
    table = [
        [
            list(
                zip(
                    accumulate(float(chances[c]) for c in cells),
                    (targets[c] for c in cells),
                    (float(payoffs[c]) for c in cells),
                    strict=True,
                )
            )
            for cells in map(model.cells, model.pairs(state))
        ]
        for state in range(len(model.states))
    ]
    q = [[0.0] * len(actions) for actions in table]
    starts, discount, rng = [state for state, row in enumerate(q) if row], float(model.discount), random.Random(0)
    state, age = rng.choice(starts), 0
    for _ in range(steps):
        row = q[state]
        action = rng.randrange(len(row)) if rng.random() < epsilon else row.index(max(row))
        draw = rng.random()
        for outcome in table[state][action]:
            if draw < outcome[0]:
                break
        _, after, reward = outcome
        row[action] += rate * (reward + discount * (max(q[after]) if q[after] else 0) - row[action])
        state, age = (after, age + 1) if q[after] and age < 99 else (rng.choice(starts), 0)
    return steps


def learning(name: str, model: MDP) -> Case:
    ours = timed(lambda: learn(model, steps=STEPS, rate=0.1, epsilon=0.1).steps)
    return Case(name, ours, timed(partial(plain_loop, model, STEPS)))


PROBLEMS = {
    "grid 300": lambda: arrays_of(slippery(300)),
    "grid 200 walls": lambda: arrays_of(slippery(200, 0.2)),
    "random 100000x4x5": lambda: scattered(100_000, 4, 5),
    "random 10000x10x10": lambda: scattered(10_000, 10, 10),
}

if __name__ == "__main__":
    only = sys.argv[1:]
    for name, make in PROBLEMS.items():
        if not only or any(word in name for word in only):
            compare(
                solving(name, make, ("vi", "mpi") if "grid" in name else ("mpi",)),
                "quantecon",
                2 if "grid" in name else 5,
            )
    for (name, steps), discount in product(SHAPES.items(), (0.9, 0.99)):
        if not only or "written" in only:
            compare([written(name, discount, steps)], "quantecon", 5)
    small = MDP([(s, a, t, 0.5, s - a) for s in range(6) for a in range(3) for t in ((s + a) % 6, s * a % 6)], 0.9)
    cases = [
        learning("learn written", small),
        learning("learn grid 4", slippery(4)),
        learning("learn grid 30", slippery(30)),
    ]
    compare(cases, "Python", only=only)
