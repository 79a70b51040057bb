"""Random problems, written as text, against brute force in Python's own arithmetic."""

import itertools
import operator
import os
import random
from fractions import Fraction

import pytest

from reasoner import KnowledgeBase

SEEDS = range(int(os.environ.get("REASONER_FUZZ", 120)))
INFERENCES = ["strong", "none", "forward_checking", "arc_consistency"]
OPTIONS = [
    {"method": method, "inference": inference, "variable_order": variables, "value_order": values}
    for method in ["backtracking", "domain_splitting"]
    for inference in INFERENCES
    for variables in ["declared", "mrv", "degree", "mrv_degree", "conflicts"]
    for values in ["declared", "least_constraining"]
]
RELATIONS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "mod": operator.mod}
CONNECTIVES = {"∧": operator.and_, "∨": operator.or_, "→": operator.le, "↔": operator.eq}


def defined(test):
    def total(values):
        try:
            return test(values)
        except ZeroDivisionError:
            return False

    return total


class Generator:
    """Each method gives a text, and the function of an assignment that it stands for."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.domains = {name: self.domain() for name in "ABCDE"[: self.random.randint(2, 5)]}
        if self.random.random() < 0.2:
            self.domains = {"A": range(-40, 50), "B": self.random.sample(range(-99, 99), self.random.choice([3, 70]))}
        self.constraints = [self.constraint() for _ in range(self.random.randint(1, 4))]

    def domain(self):
        size, low = self.random.randint(1, 5), self.random.randint(-3, 2)
        return range(low, low + size) if self.random.random() < 0.6 else self.random.sample(range(-4, 7), size)

    def variable(self):
        name = self.random.choice(list(self.domains))
        return name, lambda v: v[name]

    def shifted(self):
        (text, f), shift = self.variable(), self.random.randint(0, 2)
        return f"{text} + {shift}", lambda v: f(v) + shift

    def number(self, depth):
        pick = self.random.random()
        if depth == 0 or pick < 0.2:
            return self.variable()
        (a, f), (b, g), k = self.number(depth - 1), self.number(depth - 1), self.random.choice([-3, -2, 2, 3])
        if pick < 0.55:
            sign = self.random.choice(list(ARITHMETIC))
            if self.random.random() < 0.3:
                b, g = str(k), lambda v: k
            return f"({a} {sign} {b})", lambda v: ARITHMETIC[sign](f(v), g(v))
        if pick < 0.62:
            text, test = self.condition(depth - 1)
            return f"sum({text}, {a})", lambda v: test(v) + f(v)
        (x, h) = self.variable()
        return self.random.choice(
            [
                (f"abs({a})", lambda v: abs(f(v))),
                (f"min({a}, {b})", lambda v: min(f(v), g(v))),
                (f"max({a}, {b}, {k})", lambda v: max(f(v), g(v), k)),
                (f"({x}**{abs(k)})", lambda v: h(v) ** abs(k)),
                (f"({k} * {a} - {b})", lambda v: k * f(v) - g(v)),
                (f"sum(i * {a} for i in 0..2 for j in i..1)", lambda v: f(v)),
                (f"table[{x}]", lambda v: [4, -1, 2][h(v) - 1] if 1 <= h(v) <= 3 else 1 // 0),
            ]
        )

    def condition(self, depth):
        pick = self.random.random()
        if depth and pick < 0.3:
            (a, f), (b, g) = self.condition(depth - 1), self.condition(depth - 1)
            if (sign := self.random.choice([*CONNECTIVES, "¬"])) == "¬":
                return f"(¬{a})", lambda v: not f(v)
            return f"({a} {sign} {b})", lambda v: CONNECTIVES[sign](f(v), g(v))
        (a, f), (b, g), sign = self.number(depth), self.number(depth), self.random.choice(list(RELATIONS))
        x, h = self.shifted()
        text, test = self.random.choice(
            [
                *[(f"({a} {sign} {b})", lambda v: RELATIONS[sign](f(v), g(v)))] * 4,
                (f"({a} / 2 {sign} 0.25 * {b} + 1)", lambda v: RELATIONS[sign](2 * f(v), g(v) + 4)),
                (f"({a} in {{-1, 2..4}})", lambda v: f(v) in (-1, 2, 3, 4)),
                (f"odd_sum({a}, {b})", lambda v: (f(v) + g(v)) % 2 == 1),
                (f"alldifferent({a}, {b}, {x})", lambda v: len({f(v), g(v), h(v)}) == 3),
            ]
        )
        return text, defined(test)

    def constraint(self):
        if self.random.random() < 0.7:
            return self.condition(self.random.randint(0, 2))
        terms = [self.shifted() for _ in range(self.random.randint(2, 5))]
        text = ", ".join(text for text, _ in terms)
        return f"alldifferent({text})", lambda v: len({f(v) for _, f in terms}) == len(terms)

    def text(self, *more):
        entries = [
            f"{name} in {f'{d[0]}..{d[-1]}' if isinstance(d, range) else '{' + str(d)[1:-1] + '}'}"
            for name, d in self.domains.items()
        ]
        entries += [text for text, _ in self.constraints]
        return "csp p(table = [4, -1, 2]) {\n" + "\n".join([*entries, *more]) + "\n}"

    def solutions(self, domains=None, constraints=None):
        rows = itertools.product(*(domains or self.domains).values())
        assignments = (dict(zip(self.domains, row, strict=True)) for row in rows)
        return [v for v in assignments if all(test(v) for _, test in constraints or self.constraints)]


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase()
    kb.tell("odd_sum(A, B) :- (A + B) mod 2 =:= 1.")
    return kb


def problem_of(kb, text):
    kb.tell(text)
    problem = kb["p"]()
    problem.predicates = lambda name, values: sum(values) % 2 == 1
    return problem


def options_for(generator):
    """The widest problems take a sample of the options."""
    return OPTIONS if len(generator.domains["A"]) < 10 else [OPTIONS[0], *generator.random.sample(OPTIONS, 5)]


def rows(solutions):
    return sorted(tuple(solution.values()) for solution in solutions)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_option_finds_the_solutions_of_brute_force(kb, seed):
    generator = Generator(seed)
    expected, problem = generator.solutions(), problem_of(kb, generator.text())
    for options in options_for(generator):
        assert rows(problem.solutions(**options)) == rows(expected), options
        assert problem.count(**options).count == len(expected), options
        assert problem.solve(**options).solution in (expected or [None]), options
    for inference in INFERENCES[1:]:
        assert list(problem.solutions(inference=inference, variable_order="declared")) == expected
    for inference in INFERENCES:
        question = f"solve p with inference = {inference}"
        assert kb.ask(f"explain {question}").solution == kb.ask(question).solution
    repaired = problem.solve(method="min_conflicts", seed=seed, steps=3000, explain=True)
    assert repaired.solution in expected if repaired.status == "yes" else repaired.status == "unknown" or not expected


@pytest.mark.parametrize("seed", SEEDS)
def test_every_option_finds_the_best_cost(kb, seed):
    generator = Generator(seed)
    (text, cost), (verb, best) = generator.number(2), generator.random.choice([("minimize", min), ("maximize", max)])
    costs = [Fraction(cost(v), 2) for v in generator.solutions() if defined(lambda v: cost(v) is not None)(v)]
    problem = problem_of(kb, generator.text(f"{verb} {text} / 2"))
    for options in options_for(generator):
        assert problem.solve(**options).cost == best(costs, default=None), options


@pytest.mark.parametrize("seed", SEEDS)
def test_propagation_keeps_every_solution(kb, seed):
    generator = Generator(seed)
    value = generator.random.choice(generator.domains["A"])
    expected, problem = [v for v in generator.solutions() if v["A"] == value], problem_of(kb, generator.text())
    for inference in INFERENCES:
        domains = problem.propagate({"A": value}, inference=inference).domains
        assert all(v[name] in domains[name] for v in expected for name in v)
        assert problem.count({"A": value}, inference=inference).count == len(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_arc_consistency_leaves_exactly_the_supported_values(kb, seed):
    generator = Generator(seed)
    generator.constraints = []
    for _ in range(3):
        (a, f), (b, g), sign = generator.shifted(), generator.variable(), generator.random.choice(list(RELATIONS))
        (c, h), relation = generator.variable(), RELATIONS[sign]
        generator.constraints += [(f"{a} {sign} {b} * {c}", lambda v, f=f, g=g, h=h, r=relation: r(f(v), g(v) * h(v)))]
    domains, before = {name: list(values) for name, values in generator.domains.items()}, None
    while domains != before:
        before = domains
        for constraint in generator.constraints:
            supports = generator.solutions(domains, [constraint])
            kept = {(name, value) for v in supports for name, value in v.items()}
            domains = {name: [value for value in domains[name] if (name, value) in kept] for name in domains}
    assert problem_of(kb, generator.text()).propagate().domains == (domains if domains["A"] else None)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_strong_alldifferent_leaves_exactly_the_supported_values(kb, seed):
    generator = Generator(seed)
    generator.domains = {name: generator.random.sample(range(7), generator.random.randint(2, 4)) for name in "ABCDEF"}
    generator.constraints = [("alldifferent(A, B, C, D, E, F)", lambda v: len(set(v.values())) == 6)]
    solutions = generator.solutions()
    expected = {name: [x for x in xs if any(v[name] == x for v in solutions)] for name, xs in generator.domains.items()}
    assert problem_of(kb, generator.text()).propagate(inference="strong").domains == (expected if solutions else None)
