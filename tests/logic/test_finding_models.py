"""The finite model finder, which must miss no size."""

from itertools import product
from random import Random

import pytest

from reasoner import Limits
from reasoner.logic import Premise, finder, parse_formula
from reasoner.logic.search import TURN, Problem, Turns
from reasoner.syntax.formulas import Not, Or, closure
from tests.logic.oracles import first_order, holds

ATOM = first_order([("=", 2), ("=", 2), ("P", 1)], [("f", 1), ("f", 1)])


def size_found(formulas, work):
    problem = Problem([*map(Premise, formulas)], Limits(20))
    outcome = next(Turns({problem.find_model(): 1}).outcomes(work), None)
    return outcome and outcome.model.size


def has_model(formulas, size):
    """By trying every interpretation of a, b, f and P. Some individual is a, so it may as well be the first."""
    rows = [(individual,) for individual in range(size)]
    for b, *images in product(range(size), repeat=size + 1):
        functions = {("a", 0): {(): 0}, ("b", 0): {(): b}, ("f", 1): dict(zip(rows, images, strict=True))}
        for members in product((False, True), repeat=size):
            relations = {("P", 1): {row for row, member in zip(rows, members, strict=True) if member}}
            if all(holds(formula, size, functions, relations) for formula in formulas):
                return True
    return False


def test_the_model_found_is_a_smallest_one(monkeypatch):
    monkeypatch.setattr(finder, "FEW_INSTANCES", 1)
    random, seen = Random(1), set()

    def literal():
        return Not(ATOM(random, "x" * random.randrange(2))) if random.random() < 0.5 else ATOM(random, "xy")

    for _ in range(60):
        formulas = [closure(Or((literal(), literal()))) for _ in range(4)] + [parse_formula("∀x f(x) ≠ x")]
        if smallest := next((size for size in (1, 2, 3) if has_model(formulas, size)), None):
            assert size_found(formulas, TURN) == smallest
            seen.add(smallest)
    assert seen == {2, 3}


@pytest.mark.parametrize("prime", [2, 3, 5, 7])
def test_a_group_with_an_element_of_prime_order_has_at_least_that_many(prime):
    power = "a"
    for _ in range(prime - 1):
        power = f"m(a, {power})"
    group = ["m(m(x, y), z) = m(x, m(y, z))", "m(e, x) = x", "m(i(x), x) = e", "a ≠ e", f"{power} = e"]
    assert size_found([*map(parse_formula, group)], 50 * TURN) == prime
