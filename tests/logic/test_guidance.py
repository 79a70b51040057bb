"""The learned choice of clauses, and the ways of selecting literals."""

from itertools import product
from random import Random

import numpy as np
import pytest

from reasoner import Limits
from reasoner.logic import Premise, parse_formula
from reasoner.logic._guidance import SHAPE
from reasoner.logic._ordering import Abstention, Boldness, Selection
from reasoner.logic._saturation import Saturation
from reasoner.logic.schedules import MANY_CLAUSES, schedule
from reasoner.logic.search import TURN, Problem, Refuted, Satisfied, Turns
from reasoner.logic.strategies import COMPLETE, LEARNED, Queue, Strategy
from reasoner.logic.weights import NETWORKS
from tests.logic.test_proving import random_clauses

RINGS = [
    "p(x, y) = p(y, x)",
    "p(p(x, y), z) = p(x, p(y, z))",
    "m(x, p(y, z)) = p(m(x, y), m(x, z))",
    "L(x, y) ∧ L(y, z) → L(x, z)",
    "L(x, y) ∨ L(y, p(x, a))",
    "¬L(m(a, b), m(b, b))",
]


def problem_of(texts):
    return Problem([Premise(parse_formula(text), "", text is texts[-1]) for text in texts], Limits(20))


@pytest.mark.parametrize("network", range(len(NETWORKS)))
def test_the_clause_chosen_is_the_one_that_the_network_likes_best(network):
    strategy = Strategy((Queue(1, costs=LEARNED),), network=network)
    search = Saturation(problem_of(RINGS).census(), strategy, Limits(), True)
    search.run(TURN // 10)
    numbers = np.array(NETWORKS[network].split(), np.int64)
    first, second = numbers[: -SHAPE[0]].reshape(SHAPE), numbers[-SHAPE[0] :]
    features = np.array([np.frombuffer(row, np.int16) for _, row in search.guide.examples])
    merits = (np.maximum(features @ first.T, 0) @ second >> 16).astype(float)
    assert len(search.guide.choices) > 20
    for place, made in search.guide.choices:
        assert place == merits[:made].argmax()
        merits[place] = -np.inf


def test_only_a_complete_selection_may_say_that_there_is_a_model():
    random, seen = Random(3), []
    kinds = [own for own in Selection if own != Selection.LINEAR]
    settings = list(product(kinds, Abstention, Boldness, (False, True), (False, True)))
    names = "selection", "abstention", "boldness", "looks_ahead", "inputs_first"
    for setting in settings:
        problem = Problem([Premise(f, "", n == 0) for n, f in enumerate(random_clauses(random))], Limits(20))
        strategy = COMPLETE._replace(**dict(zip(names, setting, strict=True)))
        usual, found = (next(Turns({problem.saturate(s): 1}).outcomes(TURN // 4), None) for s in (COMPLETE, strategy))
        assert None in (usual, found) or type(usual) is type(found)
        assert not (strategy.boldness and isinstance(found, Satisfied))
        seen.append(type(found))
    assert min(seen.count(Refuted), seen.count(Satisfied)) > 20


def test_a_search_of_some_premises_cannot_say_that_there_is_a_model():
    chain = [f"P{n}(x) → P{n + 1}(x)" for n in range(MANY_CLAUSES)]
    problem = problem_of(["P0(a)", *chain, f"¬P{MANY_CLAUSES}(a)"])
    partial = [own for own in schedule(problem.useful) if own.reach]
    assert partial and not list(Turns(problem.searches(partial, False)).outcomes())
    assert isinstance(Turns(problem.searches()).first(), Refuted)
