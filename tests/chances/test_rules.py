"""Probabilistic rules as users meet them. The expected numbers are worked by hand."""

import math
import pickle
import time
from fractions import Fraction
from random import Random

import pytest
import sympy

from benchmarks.chances import reliability
from reasoner import KnowledgeBase, ReasonerError
from reasoner.knowledge.base import knowledge_of
from tests.support import ask

LINKS = """
0.6::link(a, b).  1/3::link(b, c).  0.1::link(a, c).  0.7::link(c, a).
reach(X, Y) :- link(X, Y).
reach(X, Y) :- reach(X, Z), link(Z, Y).
"""


def told(text, **options):
    kb = KnowledgeBase(**options)
    kb.tell(text)
    return kb


def grid(size):
    return "\n".join(line for line in reliability(Random(1), size * size) if not line.startswith("query"))


@pytest.mark.parametrize(
    ("program", "question", "exact"),
    [
        (LINKS, "P(reach(a, _))", "16/25"),
        (LINKS, "P(reach(a, c) | \\+ link(a, c)) using rules", "1/5"),
        ("0.5::a. 0.5::a.", "P(a)", "3/4"),
        ("tell 0.5::a. 0.5::b <- a.", "P(b)", "1/4"),
        ("w(a, 4). P::f(X) :- w(X, W), P is 1 / W.", "P(f(a))", "1/4"),
        ("1/N::f(N).", "P(f(3) ∧ f(7))", "1/21"),
        ("0.5::f(_). l :- f([a, b | c]), f([]), f('[]').", 'P(l | f([a, b | c]), f("s"))', "1/4"),
        ("0.5::m:f. g :- m:f.", "P(g)", "1/2"),
        ("0.5::c(X) :- between(1, 40, X). h :- aggregate_all(count, c(_), N), N >= 39.", "P(h)", f"41/{2**40}"),
        ("e(a, b). e(X, Y) :- e(Y, X). 0.3::s(X) :- e(X, _).", "P(s(b))", "3/10"),
        ("n(0). n(N) :- n(M), N is M + 1. 0.3::s(X) :- once((n(X), X > 4)).", "P(s(5))", "3/10"),
        ("0.5::a. s --> [x], { a }. g :- phrase(s, [x]).", "P(g)", "1/2"),
        (":- table t/1. t(1). t(X) :- t(X). 0.5::a(X) :- t(X).", "P(a(1))", "1/2"),
        ("0.5::a(X) :- X > 0. s(10). s(N) :- a(N), fail. p(N) :- s(N) ; \\+ s(N), M is N + 1, p(M).", "P(p(1))", "1"),
    ],
)
def test_written_numbers_give_exact_answers(program, question, exact):
    assert ask(question, program).exact == exact


def test_symbols_give_formulas():
    p, q = sympy.symbols("p q")
    result = ask("P(up(1) | works)", "p::up(1). q::up(2). works :- up(_). loop :- loop ; works.")
    assert sympy.simplify(result.number - p / (p + q - p * q)) == 0
    assert sympy.expand(ask("P(loop)", "p::a; q::b. loop :- loop ; a ; b.").number) == p + q


def test_a_computed_probability_is_a_float():
    result = ask("P(a)", "exp(-1)::a.")
    assert (result.value, result.exact) == (pytest.approx(1 / math.e), None)


@pytest.mark.parametrize(
    ("program", "question", "line", "message"),
    [
        ("a.\n1.5::b.", "P(a)", 2, "from 0 to 1"),
        ("a.\n0.5::b; 0.6::c.", "P(a)", 2, "sum to 1.1"),
        ("a.\n0.5::b; c.", "P(a)", 2, "no probability"),
        ("a.\nb :- 0.5::c.", "P(a)", 2, "before a clause's head"),
        ("w(2).\nP::b :- w(P).", "P(b)", 2, "from 0 to 1"),
        ("w(high).\nP::b :- w(P).", "P(b)", 2, "must be a number"),
        ("w(0.6).\nP::b; P::c :- w(P).", "P(b)", 2, "sum to 1.2"),
        ("a.\n0.5::b(_).", "P(b(_))", 2, "must be ground"),
        ("0.5::a.\nb :- a, c.\nc :- \\+ b.", "P(b)", 3, "depends on itself"),
        ("a.\nt(_)::b.", "P(b)", 2, "not known yet"),
        ("0.5::a. b :- limit(1, a).", "P(b)", 1, "cannot take chances"),
        ("0.5::a. 0::b.", "P(a | b)", 1, "impossible"),
        ("0.5::a.", "?- a", 1, "ask for a probability"),
        ("0.5::a(1).", "P(a(1) | a(X))", 1, "cannot have a variable"),
        ("0.5::a(1).", "P(a(1)) with seed = 2", 1, "only for"),
    ],
)
def test_a_fault_is_an_error_at_its_line(program, question, line, message):
    with pytest.raises(ReasonerError, match=message) as raised:
        ask(question, program)
    assert raised.value.line == line


def test_a_program_keeps_an_operator_of_its_own():
    assert ask("?- X::Y", ":- op(200, xfy, ::). 0.5::a.").answers == [{"X": "0.5", "Y": "a"}]
    assert ask("?- '::'(a, Y), \\+ current_op(_, _, ::)", "::(a, b).").answers == [{"Y": "b"}]


def test_networks_and_rules_answer_side_by_side():
    kb = told(LINKS + "0.9::sun.\nnetwork lawn { P(Rain) = 0.2 }")
    assert [kb.ask(f"P({event})").value for event in ("Rain", "sun", "link(a, b)")] == [0.2, 0.9, 0.6]
    assert kb.ask("mpe.").assignment == {"Rain": "false"}
    assert kb.ask("mpe using rules.").assignment["sun"] == "true"


def test_a_change_of_the_program_or_of_python_is_seen():
    kb, weights = told("P::e(X) :- w(X, P). P::f :- live(P). any :- e(_). any :- any. :- dynamic w/2."), [0.5]

    @kb.predicate
    def live(share):
        yield weights[0]

    kb.add_facts("w", [("a", 0.5), ("b", 0.5)])
    assert (kb.ask("P(any)").value, kb.ask("P(f)").value) == (0.75, 0.5)
    weights[0] = 0.25
    assert kb.ask("P(f)").value == 0.25
    kb.remove_facts("w", [("b", 0.5)])
    kb.add_facts("w", [("b", 0.8), ("c", 1)])
    assert kb.ask("P(any | ¬e(c) ∨ e(a))").value == 1
    assert kb.copy().ask("P(e(a) ∨ e(b))").value == 0.9
    assert pickle.loads(pickle.dumps(told(LINKS))).ask("P(reach(a, c))").exact == "7/25"


def test_diagrams_are_kept_for_other_evidence_and_other_weights():
    kb = told(":- dynamic w/3.\n" + "P::link(X, Y) :- w(X, Y, P).\n" + LINKS.split("\n", 2)[2])
    kb.add_facts("w", [("a", "b", 0.5), ("b", "a", 0.5)])
    assert kb.ask("P(reach(a, a))").value == 0.25
    compiler = knowledge_of(kb).caches["chances"].inference.compiler
    kept = compiler.kept
    kb.remove_facts("w", [("b", "a", 0.5)])
    kb.add_facts("w", [("b", "a", 0.2)])
    assert kb.ask("P(reach(a, a))").value == 0.1
    assert kb.ask("P(reach(a, a) | link(a, b))").value == 0.2
    assert compiler.kept is kept


def test_a_table_and_a_learned_model_can_be_the_facts():
    kb = KnowledgeBase()
    kb.add_table("roads", {"From": ["a", "b"], "To": ["b", "c"], "Open": [0.5, 0.4]})
    kb.add_table("days", {"Sky": ["sun", "sun", "rain", "sun"], "Play": ["yes", "yes", "no", "no"]})
    kb.tell("""
        P::open(X, Y) :- roads(X, Y, P).
        learn m from days with method = naive_bayes.
        P::plays(Sky) :- m([Sky], yes, P).
    """)
    assert kb.ask("P(open(a, b) ∧ open(b, c))").exact == "1/5"
    assert kb.ask("P(plays(sun))").value == pytest.approx(kb["m"].classify({"Sky": "sun"}).distribution["yes"])


def test_rules_can_ask_for_a_probability():
    assert ask('?- ask("P(reach(a, c))", R), memberchk(value-V, R)', LINKS).answers[0]["V"] == "0.28"


def test_long_chains_neither_underflow_nor_overflow_a_stack():
    kb = told("0.1::step(_). at(0). at(T) :- T > 0, S is T - 1, at(S), step(T).")
    for method in "junction_tree", "diagram":
        result = kb.ask(f"P(at(1501) | at(1500)) with method = {method}, exact = false.")
        assert result.value == pytest.approx(0.1)


def test_too_large_a_problem_is_unknown_with_true_bounds():
    right = ask("P(path(n0_0, n5_5))", grid(6)).value
    result = told(grid(6), memory=2 << 20).ask("P(path(n0_0, n5_5))")
    assert result.status == "unknown" and 0 < result.bounds[0] <= right <= result.bounds[1] < 1
    start = time.monotonic()
    late = told(grid(14)).ask("P(path(n0_0, n13_13))", timeout=1)
    assert late.status == "unknown" and time.monotonic() - start < 10


def test_an_estimate_s_interval_is_honest():
    kb = told(LINKS)
    runs = [
        kb.ask(f"P(link(a, b) | reach(a, c)) with method = sampling, samples = 200, seed = {n}") for n in range(100)
    ]
    assert sum(run.interval[0] <= 6 / 7 <= run.interval[1] for run in runs) >= 90
    assert ask("P(a) with method = sampling, samples = 100", "1e-9::a.").interval[1] > 0.01
    assert ask("P(a | b) with method = sampling", "1e-9::b. 0.5::a :- b.").value == pytest.approx(0.5, abs=0.01)
    assert ask("P(a | b) with method = sampling", "1e-9::b :- a. 0.5::a.").status == "unknown"


def test_samples_come_from_the_posterior():
    result = ask("sample 4000 given reach(a, c)", LINKS)
    worlds = [dict(zip(result.columns, row, strict=True)) for row in result.rows]
    assert all(world["reach(a,c)"] == "true" for world in worlds)
    for atom, right in ("link(a,b)", 6 / 7), ("link(c,a)", 0.7):
        assert sum(world[atom] == "true" for world in worlds) / 4000 == pytest.approx(right, abs=0.03)


def test_the_working_shows_why_proofs_do_not_add():
    text = str(ask("explain P(reach(a, c))", LINKS))
    assert text.index("link(a,b) ∧ link(b,c)") < text.index("link(a,c)  ")
    assert "cannot simply be added: 0.3" in text and "0.08" in text


def test_the_picture_has_each_atom_once():
    (graph,) = ask("draw P(reach(a, c))", LINKS).pictures
    labels = [vertex.label for vertex in graph.vertices if vertex.label != "∧"]
    assert len(labels) == len(set(labels)) and {"link(a,b)", "reach(a,c)"} <= set(labels)


def test_listing_shows_clauses_as_they_were_written(capsys):
    ask("?- listing(w)", "0.2::w(D, rain); 1-p::w(D, dry) :- day(D).")
    assert capsys.readouterr().out.endswith("0.2::w(A, rain); 1-p::w(A, dry) :-\n    day(A).\n\n")


def test_a_problog_file(tmp_path):
    (tmp_path / "more.pl").write_text("query(d). b <- a.\n")
    (tmp_path / "m.problog").write_text("""
        :- consult(more).
        0.5::a. 0.2::c. 0.5::d :- not c. 0.5::\\+d :- b. n(1). n(2).
        0.3::p(X) <- n(X).
        evidence(p(1); p(2)). evidence(c, none).
        query(p(X)) :- n(X).  query(\\+a).  query(s(_)).
        s(P) :- subquery(b, P, [d]).
    """)
    found = KnowledgeBase(tmp_path / "m.problog").ask("marginals.").instances
    third, ten = Fraction(3, 10), Fraction(10, 17)
    assert found == {"d": third, "p(1)": ten, "p(2)": ten, "\\+a": Fraction(1, 2), f"s({1 / 3})": 1}


def test_complete_observations_are_counted():
    kb = told("""
        t(_)::rain.  t(_)::wet :- rain.  t(_)::s(a); t(_)::s(b).  t(_, X)::bias(X).  t(_)::never.
        observations seen {
          rain, wet, s(a), bias(1)
          rain, ¬wet, s(a), ¬bias(1), bias(2)
          ¬rain, ¬wet, s(b); rain, wet, s(a)
        }
    """)
    weights = {"rain": 0.75, "wet:-rain": 2 / 3, "s(a)": 0.75, "s(b)": 0.25, "bias(X) for 1": 0.5, "bias(X) for 2": 1}
    assert kb.ask("learn from seen.").weights == pytest.approx(weights)
    assert kb.ask("P(wet)").value == pytest.approx(0.5)


@pytest.mark.parametrize("source", ["file", "table"])
def test_partial_observations_are_fitted(tmp_path, source):
    kb = told("t(0.1)::a. 0.5::b. c :- a. c :- b.", trusted=True)
    if source == "table":
        kb.add_table("seen", {"c": ["true"] * 7 + ["false"] * 3 + [None]})
    else:
        (tmp_path / "seen.ev").write_text("---\n".join(["evidence(c, true).\n"] * 7 + ["evidence(\\+c).\n"] * 3))
        kb.load(tmp_path / "seen.ev")
    result = kb.ask("learn from seen.")
    assert result.weights == pytest.approx({"a": 0.4}, abs=1e-6)
    assert result.log_likelihood == pytest.approx(7 * math.log(0.7) + 3 * math.log(0.3))


def test_an_impossible_observation_is_named():
    with pytest.raises(ReasonerError, match="impossible.*:3"):
        ask("learn from o", "t(_)::a. b :- a.\nobservations o { a\n a, ¬b }")
