"""Notation as exercise sheets print it, and working that leaves nothing out. The numbers are worked by hand."""

import re
from fractions import Fraction

import nltk
import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.render import html
from tests.support import ask

CHAIN = "network n { P(A) = 0.2; P(B | A) = 0.9; P(B | ¬A) = 0.3; P(C | B) = 0.9; P(C | ¬B) = 0;"
CHAIN += " P(D | B) = 0.7; P(D | ¬B) = 0.1 }"
WEATHER = """hmm w { P(R | start) = 0.5; P(D | start) = 0.5
P(R | R) = 0.7; P(D | R) = 0.3; P(R | D) = 0.3; P(D | D) = 0.7
P(u | R) = 0.9; P(n | R) = 0.1; P(u | D) = 0.2; P(n | D) = 0.8 }"""
BOOLEAN_WEATHER = "hmm w { P(R | start) = .5; P(R | R) = .7; P(¬R | ¬R) = .7; P(u | R) = .9; P(u | ¬R) = .2 }"
SKY = "data d { Sky, Play; sun, yes; sun, yes; sun, no; rain, no }\nlearn m from d with method = naive_bayes."


@pytest.mark.parametrize(
    ("program", "question", "key", "value"),
    [
        ("network n { P(A) = 75% }", "P(A)", "exact", "3/4"),
        ("network n { P(A) = 0.5% of the time\n}", "P(A)", "exact", "1/2"),
        ("network n { P(A) = .108; P(B) = 100% - 2.5%\n}", "P(A ∧ B)", "exact", "1053/10000"),
        ("mdp m { δ(s, go) = end; r(s, go) = +1; r(end) = 0 }", "solve m", "values", {"s": 1, "end": 0}),
        ("mdp m { γ = 50%; δ(s, go) = t; r(s) = -1; r(t) = +4 }", "solve m", "values", {"s": 1, "t": 4, "done": 0}),
        ("graph g { A -> B: +2 }", "search A to B with method = A*.", "method", "astar"),
        ("graph g { A -> B }", "search A to B with method = Breadth-First", "method", "breadth_first"),
        ("grammar g { S → a M [1]; M → b M [.25] | Λ [0.75] }", 'parse "a b"', "exact", "3/16"),
        ("grammar g { 0.25: S → a; .75 : S → b }", 'parse "b"', "exact", "3/4"),
        ("network n { P(Ill) = 1/10,000 }", "P(¬ill)", "exact", "9999/10000"),
        (BOOLEAN_WEATHER, 'likelihood "u ¬u"', "exact", "397/2000"),
        ("grammar g { S → a [1] }", 'parse "a 1"', "count", 1),
        ("", "unify p(a, X, Long), p(Y, b, c)", "unifier", {"Y": "a", "X": "b", "Long": "c"}),
        ("", "unify Knows(John, X), Knows(Y, Jane)", "unifier", {"Y": "John", "X": "Jane"}),
        (WEATHER, 'likelihood "u u"', "exact", "703/2000"),
        ("network n { A, P → C → D; E ← C }", "independent A, P", "status", "yes"),
        ("network n { A, P → C → D; E ← C }", "independent A, P given E", "status", "no"),
        ("", "truthtable P → Q, ¬Q |= ¬P", "status", "yes"),
        ("", "truthtable P → Q, Q ⊨ P", "counterexamples", [3]),
        ("loop :- loop.", "?- loop with timeout = 0.01", "status", "unknown"),
        ("grammar g { S → S S [0.4] | a [0.6] }", 'parse "a a a"', "probabilities", [Fraction("0.03456")] * 2),
        ("grammar g { S → S S [0.4] | a [0.6] }", 'parse "a a a a" with trees = 1', "total", pytest.approx(0.041472)),
        ("grammar g { S → S [0.5] | a [0.5] }", 'parse "a"', "total", pytest.approx(1)),
    ],
)
def test_it_is_read_as_it_is_meant(program, question, key, value):
    assert getattr(ask(question, program), key) == value


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("wet(X) -> rained_on(X).", "`Head :- Body`"),
        ("unify p(x, X), p(a, b).", "quote a constant"),
        ("prove P v Q ⊢ P.", "'or' is written"),
        ("network n { A → B }\nP(A).", "only arrows"),
        ("network n { A → B; P(A) = 0.5; P(B) = 0.5 }", "no row gives"),
        (CHAIN + "\nP(A | C) with order = [A].", "cannot be eliminated"),
        ("likes(tom ann).", "is a comma"),
    ],
)
def test_what_is_not_read_gets_the_right_hint(text, said):
    with pytest.raises(ReasonerError) as raised:
        KnowledgeBase().tell(text)
    assert said in str(raised.value) and ("comma" in said or "comma" not in str(raised.value))


@pytest.mark.parametrize(
    ("program", "question", "parts"),
    [
        ("", "prove ∀x ∃y (P(x) → Q(y)), P(a) ⊢ ∃y Q(y)", ["[Skolemise]", "1.  ¬P(x) ∨ Q(sk1(x))"]),
        ("", "prove P → Q, Q ⊢ P", ["¬P ∨ Q", "No step gives a new clause"]),
        (
            "",
            f"prove {' ∨ '.join(f'(A{n} ∧ B{n})' for n in range(9))} ⊢ {' ∨ '.join(f'A{n}' for n in range(9))}",
            ["def1 ↔ ¬A"],
        ),
        (CHAIN, "P(A | C, D)", ["0.9 × 0.7 × 0.9 + 0 × 0.1 × 0.1 = 0.567", "= 0.189"]),
        (CHAIN, "P(A ∧ B ∧ C ∧ D)", ["0.2 × 0.9 × 0.9 × 0.7 = 0.1134"]),
        (CHAIN, "P(D) with order = [B, A]", ["f1(A, D) = Σ B", "f2(D) = Σ A"]),
        ("network m { P(S | M) = 0.5; P(M) = 0.01; P(S) = 0.1 }", "P(M | S)", ["P(S) = 0.1", "[given]"]),
        ("network m { P(S | M) = 0.5; P(M) = 0.2; P(S) = 0.3 }", "P(¬M | S)", ["(0.3 − 0.5 × 0.2) / 0.8 = 0.25"]),
        (WEATHER, 'posteriors "u u"', ["= 0.69", "= 0.41", "0.45 × 0.69 / 0.3515"]),
        (SKY, "classify {Sky: sun}", ["2 of 2: (2 + 1) / (2 + 2)", "smoothing = 0"]),
        (
            "data d { A, B, Y; t, t, y; t, f, n; f, t, n; f, f, n; f, f, n; t, t, n }",
            "learn m from d",
            ["prune = false"],
        ),
        ("axiom Q.", "satisfiable ¬Q", ["leaves out the axioms"]),
        ("p(a). axiom ¬p(a).", "satisfiable", ["leaves out the program's facts"]),
    ],
)
def test_the_working_is_complete(program, question, parts):
    text = str(ask(f"explain {question}", program))
    assert [part for part in parts if part not in text] == [], text


@pytest.mark.parametrize("question", ["P(A | D)", "P(¬B | C, ¬D)", "P(A, D | C)", "P(C, D)", "P(D | A)", "P(A, D)"])
def test_every_number_in_a_derivation_is_given_or_derived(question):
    result = ask(f"explain {question}", CHAIN)
    lines = [step.text for view in result.explanation for step in view.steps]
    given = {round(one, 6) for own in re.findall(r"= ([\d.]+)", CHAIN) for one in (float(own), 1 - float(own))}
    sums = [line.split(" = ")[1:] for line in lines if re.search(r"\d = [\d.]+$", line)]
    for left, right in sums:
        assert eval(left.replace("×", "*")) == pytest.approx(float(right), rel=1e-4)
        assert {*map(float, re.findall(r"[\d.]+", left))} <= given | {float(own) for _, own in sums}
    assert any(float(right) == pytest.approx(result.value, rel=1e-5) for _, right in sums)


def test_a_contradiction_s_table_has_no_green_yes():
    assert ">unsatisfiable<" in html.section(ask("truthtable P ∧ ¬P"))


@pytest.mark.parametrize(
    "question", ["truthtable (Rain → Wet ∧ Cold) ↔ ¬(Wet ∧ Cold) → ¬Rain ∨ Snow ∧ Wind", "compare A to C"]
)
def test_a_wide_table_fits_80_columns_and_loses_nothing(question):
    result = ask(question, "graph g { A -- B; B -- C }")
    (table,) = result.summary()
    assert max(map(len, str(result).splitlines())) <= 80
    assert {word for row in (table.columns, *table.rows) for cell in row for word in cell.split()} <= set(
        str(result).split()
    )


SENTENCES = "a dog barks|a dogs see dog|the dogs see a dog|dogs see|dogs do dogs see|dog do dog see|do dogs see"
FEATURES = """% start S
S[-INV] -> NP[AGR=?a] VP[AGR=?a]
S[-INV] -> NP S[+INV]/NP
S[+INV]/?x -> V[+AUX, AGR=?a] NP[AGR=?a] VP/?x
NP[AGR=?a] -> Det[AGR=?a] N[AGR=?a] | N[AGR=?a]
VP[AGR=?a] -> V[-AUX, AGR=?a, SUBCAT=tr] NP | V[-AUX, AGR=?a, SUBCAT=in]
VP/?x -> V[-AUX, SUBCAT=tr] NP/?x
NP/NP ->
Det[AGR=[NUM=sg]] -> 'a'
Det -> 'the'
N[AGR=[NUM=sg, PER=3], SEM=<\\x.(dog(x) -> pet(x))>] -> 'dog'
N[AGR=[NUM=pl, PER=3]] -> 'dogs'
V[-AUX, AGR=[NUM=pl], SUBCAT=tr] -> 'see'
V[-AUX, AGR=[NUM=sg, PER=3], SUBCAT=in] -> 'barks'
V[+AUX, AGR=[NUM=pl]] -> 'do'
"""


def test_a_feature_grammar_parses_as_in_nltk(tmp_path):
    (tmp_path / "g.fcfg").write_text(FEATURES)
    kb, peer = (
        KnowledgeBase(tmp_path / "g.fcfg"),
        nltk.FeatureChartParser(nltk.grammar.FeatureGrammar.fromstring(FEATURES)),
    )
    counts = []
    for sentence in SENTENCES.split("|"):
        counts.append(kb.ask(f'parse "{sentence}"').count)
        assert counts[-1] == len(list(peer.parse(sentence.split()))), sentence
    assert sum(counts) == 3
