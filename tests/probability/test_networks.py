"""Joint tables and networks, against brute force, textbook figures and other programs' posteriors."""

import json
import math
import random
from fractions import Fraction
from itertools import product

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.probability import Network
from tests.support import ROOT, SHARED, ask, needs_shared

MODELS = (ROOT / "kb" / "probability.kb").read_text("utf-8")
BOOLEAN = ("true", "false")


@pytest.fixture(scope="module")
def kb():
    return KnowledgeBase(ROOT / "kb" / "probability.kb")


def random_network(seed):
    """A network, and the probability of each of its worlds."""
    rng = random.Random(seed)
    states = {f"V{n}": "abc"[: rng.choice((2, 2, 3))] for n in range(rng.randint(3, 7))}
    names = list(states)
    parents = {name: rng.sample(names[:n], min(n, rng.randint(0, 3))) for n, name in enumerate(names)}
    rows = {}
    for name in names:
        for key in product(*(states[parent] for parent in parents[name])):
            counts = [rng.randint(1, 50), *(rng.choice((0, 7, 13, 29)) for _ in states[name][1:])]
            rows |= {(name, key, s): Fraction(c, sum(counts)) for s, c in zip(states[name], counts, strict=True)}
    worlds = [dict(zip(names, values, strict=True)) for values in product(*states.values())]
    weighted = [(w, math.prod(rows[n, tuple(w[p] for p in parents[n]), w[n]] for n in names)) for w in worlds]
    tables = {name: [cell for key, cell in rows.items() if key[0] == name] for name in names}
    return Network({name: states[name] for name in rng.sample(names, len(names))}, parents, tables), weighted


@pytest.mark.parametrize("seed", range(40))
def test_every_exact_method_agrees_with_brute_force(seed):
    network, worlds = random_network(seed)
    worlds = [(w, p) for w, p in worlds if w["V2"] == "a" and (w["V0"] == "a" or w["V1"] != "a")]
    given, total = "V2 = a ∧ (V0 = a ∨ V1 ≠ a)", sum(p for _, p in worlds)
    last = max(network.names)
    query = sum(p for w, p in worlds if (w[last] == "b") == (w["V0"] == "a")) / total
    marginals = {
        name: {state: sum(p for w, p in worlds if w[name] == state) / total for state in states}
        for name, states in zip(network.names, network.states, strict=True)
        if name != "V2"
    }
    for method in None, "enumeration", "elimination", "junction_tree":
        assert network.probability(f"{last} = b ↔ V0 = a", given, method=method).number == query
        assert network.marginals(given, method=method).marginals == marginals
        best = network.mpe(given, method=method)
        assert best.number == max(p for _, p in worlds) / total
        assert (best.assignment | {"V2": "a"}, best.number * total) in worlds
        floats = network.marginals(given, method=method, exact=False).marginals
        assert floats == {name: pytest.approx(row) for name, row in marginals.items()}
        assert network.probability("V1 = a", {"V2": "a"}, method=method, explain=True).explanation


@pytest.mark.parametrize("seed", range(25))
def test_what_is_d_separated_is_independent(seed):
    network, worlds = random_network(seed)

    def chance(**values):
        return sum(p for w, p in worlds if values.items() <= w.items())

    x, y, z = random.Random(seed).sample(network.names, 3)
    answer = network.independent(x, y, z, explain=True)
    if answer.status == "yes":
        both = chance(**{x: "a", y: "a", z: "a"}) * chance(**{z: "a"})
        assert both == chance(**{x: "a", z: "a"}) * chance(**{y: "a", z: "a"})
    else:
        assert (answer.path[0], answer.path[-1]) == (x, y)


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("data/networks/expected/*.json")), ids=lambda path: path.stem)
def test_posteriors_match_other_programs(path):
    expected = json.loads(path.read_text())
    network = KnowledgeBase(path.parents[1] / expected["network"])[path.stem]
    for case in expected["cases"]:
        found = network.marginals(case["evidence"]).marginals
        wanted = {name: row for name, row in case["marginals"].items() if name not in case["evidence"]}
        for name, row in wanted.items():
            assert found[name] == pytest.approx(row, abs=1e-6)
        for name in list(wanted)[::9]:
            assert network.distribution(name, case["evidence"]).distribution == pytest.approx(wanted[name], abs=1e-6)


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("P(JohnCalls | Burglary)", "0.9 × 0.94002 + 0.05 × 0.05998"),
        ("P(¬cavity | toothache)", "0.016 + 0.064 = 0.08"),
        ("P(Ill | Positive)", "Bayes' rule"),
        ("P(Burglary | JohnCalls, MaryCalls) with method = elimination", "Σ Earthquake"),
        ("P(Weather | Weather ≠ Sunny)", "divided by 0.2"),
        ("independent Burglary, Earthquake given JohnCalls", "Burglary → Alarm ← Earthquake"),
        ("independent JohnCalls, MaryCalls given Alarm", "blocked because Alarm is given"),
        ("marginals given JohnCalls", "Junction tree"),
        ("mpe given Burglary", "0.001 × 0.998 × 0.94 × 0.9 × 0.7"),
    ],
)
def test_the_working_puts_the_numbers_in(kb, question, line):
    assert line in str(kb.ask(f"explain {question}").explanation)


def test_a_certain_root_is_still_asked_about_and_contradicted():
    model = "network n { P(A) = 1; P(B | A) = 0.25; P(B | ¬A) = 0.5 }"
    assert ask("marginals given B", model).marginals == {"A": {"true": 1, "false": 0}}
    assert (ask("P(¬A)", model).exact, ask("P(B)", model).exact) == ("0", "1/4")
    with pytest.raises(ReasonerError, match="impossible"):
        ask("P(B | ¬A)", model)


def test_symbols_give_a_formula(kb):
    assert kb.ask("P(Ill | Positive)").exact == "18*p/(17*p + 1)"
    assert "true: p" in str(kb.ask("marginals using screening").summary())
    assert str(kb.ask("marginals given Positive").marginals["Ill"]["true"]) == "18*p/(17*p + 1)"


def test_a_joint_table_tests_independence_by_its_numbers(kb):
    assert kb.ask("independent toothache, catch given cavity").status == "yes"
    assert kb.ask("independent toothache, catch").status == "no"


def test_estimates_are_seeded_and_within_their_error(kb):
    question = "P(Burglary | JohnCalls, MaryCalls) with method = likelihood_weighting"
    estimate = kb.ask(question)
    assert abs(estimate.value - 0.284172) < 4 * estimate.standard_error < 0.15
    assert kb.ask(question).value == estimate.value != kb.ask(question + ", seed = 1").value


def test_samples_follow_the_posterior(kb):
    rows = kb.ask("sample 3000 given JohnCalls, MaryCalls").rows
    assert sum(row[0] == "true" for row in rows) / 3000 == pytest.approx(0.284, abs=0.03)
    rows = kb.ask("sample 3000 using dentist").rows
    assert sum(row[0] == "true" for row in rows) / 3000 == pytest.approx(0.2, abs=0.03)


def test_a_thousand_observations_do_not_underflow():
    """The first half makes one cause 1e-1500 times as likely as the other, and the second half undoes that."""
    signs = [f"S{n}" for n in range(1000)]
    tables = {sign: [0.999, 0.001, 0.001, 0.999] for sign in signs} | {"C": [0.3, 0.7]}
    network = Network(dict.fromkeys(["C", *signs], BOOLEAN), dict.fromkeys(signs, ["C"]), tables)
    given = {sign: n < 500 for n, sign in enumerate(signs)}
    assert network.probability("C", given).value == pytest.approx(0.3)
    answer = network.marginals(given)
    assert answer.marginals["C"]["true"] == pytest.approx(0.3)
    assert answer.log_evidence == pytest.approx(500 * math.log(0.999 * 0.001))


def test_a_plan_too_large_is_refused_and_names_the_estimate():
    cells = list(product(range(40), repeat=2))
    parents = {f"{r}_{c}": [f"{a}_{b}" for a, b in ((r - 1, c), (r, c - 1)) if min(a, b) >= 0] for r, c in cells}
    tables = {name: [0.25, 0.75] * 2 ** len(above) for name, above in parents.items()}
    grid = Network(dict.fromkeys(parents, BOOLEAN), parents, tables)
    with pytest.raises(LimitReached, match="table cells and needs .* likelihood_weighting"):
        grid.distribution("39_39", limits=Limits(memory=1 << 26))
    estimate = grid.probability({"39_39": True}, method="likelihood_weighting", samples=2000)
    assert estimate.value == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("network n { P(A) = 0.5; P(B | A) = 0.1 }", "the row P(B | ¬A) is missing"),
        ("network n { P(A) = 0.5; P(A) = 0.5 }", "P(A) repeats the row on line 1"),
        ("network n { P(A) = 0.5; P(¬A) = 0.6 }", "the rows P(A) sum to 1.1"),
        ("network n { P(A) = 1.5 }", "P(A) is 1.5, which is outside 0..1"),
        ("network n { P(A | B) = 1; P(A | ¬B) = 0; P(B | A) = 1; P(B | ¬A) = 0 }", "cycle: A → B → A"),
        ("network n { P(Rain) = 0.5; P(B | Rian) = 0.1 }", "unknown name `Rian` in P(B | Rian)"),
        ("network n { P(A) = q }", "unknown name `q`"),
        ("network n { P(A) = 0.5; P(B | A) = 1; P(B) = 0.1 }", "P(B) contradicts the other rows"),
        ("joint j { P(a, b) = 0.5; P(a, ¬b) = 0.25; P(¬a, b) = 0.25 }", "the row P(¬a, ¬b) is missing"),
        ("joint j { P(a) = 0.5; P(¬a) = 0.25 }", "sum to 0.75"),
        ("hmm h { P(N | start) = 0.7; P(V | start) = 0.7 }", "P(V | start) brings the sum"),
        ('hmm h { P(N | start) = 1; P("a" | M) = 1 }', "unknown name `M`"),
    ],
)
def test_a_faulty_model_names_its_row(model, message):
    with pytest.raises(ReasonerError) as caught:
        KnowledgeBase().tell(model)
    assert message in str(caught.value)
    assert caught.value.line == 1


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("P(Alarm | Burglary, ¬Burglary)", "impossible"),
        ("marginals given Weather = Rain, Weather = Snow", "impossible"),
        ("P(Weather = Hail)", "has no value `Hail`"),
        ("P(Weather = Rain | Weather)", "not true or false"),
        ("P((Alarm | Burglary))", "write `∨`"),
        ("P(Alram) using burglary", "did you mean `Alarm`"),
        ("mpe using screening", "symbols"),
        ('save burglary to "b.bif"', "trusted"),
    ],
)
def test_a_faulty_question_says_why(question, message):
    with pytest.raises(ReasonerError, match=message):
        ask(question, MODELS)
