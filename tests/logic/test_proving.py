import time
from itertools import combinations
from random import Random

import pytest
import sympy

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.limits import Limits
from reasoner.logic import Premise, parse_formula, prove, satisfiable, schedules, to_sympy, valid
from reasoner.logic.checker import Checker, FaultyProof
from reasoner.logic.numbered import as_premises
from reasoner.logic.search import TURN, Problem, Refuted, Satisfied, Turns
from reasoner.syntax.formulas import Not, Or, closure
from tests.logic.oracles import e_refutes, first_order, holds, proposition, random_formula
from tests.support import ask, needs_peer

GROUP = "m(e, x) = x, m(i(x), x) = e, m(m(x, y), z) = m(x, m(y, z))"
STRATEGIES = list(dict.fromkeys([*schedules.GENERAL, *schedules.EQUATIONAL]))
ATOMS = first_order([("p", 1), ("r", 2), ("=", 2)], [("f", 1), ("g", 2)])


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("prove ∃x man(x) ⊢ ∀x man(x)", "not_entailed"),
        ("prove ⊢ ∃x (drinks(x) → ∀y drinks(y))", "proved"),
        ("prove ⊢ ¬∃y ∀x (in(x, y) ↔ ¬in(x, x))", "proved"),
        ("prove ⊢ ⊤", "proved"),
        ("prove ⊢ ⊥", "not_entailed"),
        ("prove P(1) ⊢ P(1.0)", "not_entailed"),
        ("prove ∀x ∀y x = y ⊢ a = b", "proved"),
        (f"prove {GROUP}, m(x, x) = e ⊢ m(a, b) = m(b, a)", "proved"),
        (f"prove {GROUP} ⊢ i(m(a, b)) = m(i(b), i(a))", "proved"),
        ("satisfiable s(x) ≠ o, s(x) = s(y) → x = y", "yes"),
        ("equivalent ∀x (P(x) ∨ Q(x)), ∀x P(x) ∨ ∀x Q(x)", "no"),
    ],
)
def test_textbook_questions(question, status):
    assert ask(question).status == status


def test_the_smallest_group_that_does_not_commute_has_six_members():
    assert len(ask(f"prove {GROUP} ⊢ m(a, b) = m(b, a)").model["domain"]) == 6


def test_a_limit_gives_unknown_in_time():
    start = time.monotonic()
    # Every model is infinite, and transitivity never runs out of consequences.
    order = "L(x, s(x)), ¬L(x, x), L(x, y) ∧ L(y, z) → L(x, z), L(x, y) ∨ L(y, x) ∨ x = y"
    result = ask(f"satisfiable {order} with timeout = 0.3")
    assert (result.status, result.reason) == ("unknown", "the time limit of 0.3 s was reached")
    assert time.monotonic() - start < 3


def test_terms_that_grow_without_end_meet_a_limit():
    rules = "a(o, y) = s(y), a(s(x), o) = a(x, s(o)), a(s(x), s(y)) = a(x, a(s(x), y)), s(x) ≠ o, s(x) = s(y) → x = y"
    assert ask(f"prove {rules} ⊢ a(s(s(o)), s(o)) = s(s(s(s(s(o)))))").status == "proved"
    assert ask(f"prove {rules} ⊢ a(s(s(s(s(s(o))))), s(s(s(o)))) = s(o) with timeout = 1").status != "proved"


def test_a_proof_has_only_the_lines_used():
    lines = ask("prove man(x) → mortal(x), man(c), tall(c) ⊢ mortal(c)").proof
    assert [line.rule for line in lines] == ["Premise", "Premise", "Negated query", "Resolution", "Resolution"]
    assert lines[-1].clause == "□"
    assert "{x/c}" in [line.substitution for line in lines]


def test_notes():
    assert "inconsistent" in ask("prove P, ¬P ⊢ Q").notes[0]
    assert "did you mean `Fido`" in ask("prove dog(fido)", "dog('Fido').").notes[-1]
    assert "`?Who`" in ask("prove dog(Who)", "dog(rex).").notes[-1]
    either = ask("prove P(a) ∨ P(b) ⊢ P(?X)")
    assert (either.status, either.answers) == ("proved", [])
    assert "X = a" in either.notes[0]


@pytest.mark.parametrize("strategy", ["auto", "sld"])
def test_all_answers_are_prologs(strategy):
    kb = KnowledgeBase()
    kb.tell("e(a, b). e(b, c). e(c, d). e(k, a). path(X, Y) :- e(X, Y). path(X, Y) :- e(X, Z), path(Z, Y).")
    result = kb.ask(f"prove path(a, ?Y) with answers = 10, strategy = {strategy}")
    assert sorted(answer["Y"] for answer in result.answers) == sorted(row["Y"] for row in kb.query("path(a, Y)"))


def test_sld_is_linear_and_needs_horn_clauses():
    lines = ask("prove n(s(s(o))) ∧ n(o) with strategy = sld", "n(o). n(s(X)) :- n(X).").proof
    derived = [line for line in lines if line.parents]
    assert all(line.id - 1 in line.parents and min(line.parents) < derived[0].id for line in derived)
    with pytest.raises(ReasonerError, match="Horn"):
        ask("prove P ∨ Q ⊢ P with strategy = sld")


@pytest.mark.parametrize(
    ("rule", "reason"),
    [("q(X) :- r(X), \\+ s(X).", "negation"), ("q(X) :- r(X), X > 1.", ">/2"), ("q(X) :- r(X), !. q(2).", "cut")],
)
def test_what_is_left_out_makes_a_failure_unknown(rule, reason):
    program = f"r(2). s(3). p(X) :- q(X). {rule} axiom ∀x (p(x) → t(x))."
    for goal in "p(2)", "t(2)":
        result = ask(f"prove {goal}", program)
        assert result.status == "unknown"
        assert reason in result.reason
    assert ask("prove s(2)", "r(2). s(3). " + rule).status == "not_entailed"


def test_five_of_many_facts_and_axioms():
    kb = KnowledgeBase()
    kb.add_facts("parent", [(f"p{n}", f"p{n + 1}") for n in range(100_000)])
    kb.tell("".join(f"axiom ∀x (k{n}(x) → k{n + 1}(x)).\n" for n in range(1500)))
    kb.tell("axiom parent(x, y) ∧ parent(y, z) ∧ parent(z, u) ∧ parent(u, v) → k7(v) ∧ far(x, v).")
    result = kb.ask("prove far(p500, p504) ∧ k9(p504) with timeout = 5")
    assert sum(line.clause.startswith("parent(p") for line in result.proof if line.rule == "Premise") == 4


def test_the_sat_solvers_proof_becomes_resolution_steps():
    pigeons = [[6 * pigeon + hole for hole in range(1, 7)] for pigeon in range(7)]
    clauses = pigeons + [[-a, -b] for hole in zip(*pigeons, strict=True) for a, b in combinations(hole, 2)]
    lines = prove(None, as_premises(clauses), proof=True).proof
    assert {line.rule for line in lines} == {"Premise", "Resolution"}
    for line in filter(lambda line: line.parents, lines):
        left, right = (set(lines[parent - 1].literals) for parent in line.parents)
        (pivot,) = {atom for positive, atom in left if (not positive, atom) in right}
        assert set(line.literals) == {literal for literal in left | right if literal[1] != pivot}
    assert lines[-1].clause == "□"


def test_the_checker_rejects_a_proof_with_any_step_spoilt():
    texts = [
        *GROUP.replace("e, m", "e; m").replace("x, m(i", "x; m(i").split("; "),
        "P(m(a, e))",
        "P(x) → Q(x)",
        "¬Q(a)",
    ]
    problem = Problem([Premise(parse_formula(text)) for text in texts], Limits())
    proof = Turns(problem.searches(with_models=False)).first().proof
    check, inputs = Checker(problem.signature.arities).check, {item.clause for item in problem.inputs}
    check(proof, inputs, Limits())
    for place, step in enumerate(proof[:-1]):
        for clause in (), tuple((not positive, atom) for positive, atom in step.clause):
            with pytest.raises(FaultyProof, match=f"step {place + 1} "):
                check([*proof[:place], step._replace(clause=clause), *proof[place + 1 :]], inputs, Limits())
    with pytest.raises(FaultyProof, match="does not end"):
        check(proof[:-1], inputs, Limits())


def test_propositional_verdicts_agree_with_sympy():
    random = Random(0)
    for _ in range(250):
        formula = random_formula(random, 4, proposition)
        assert (satisfiable(formula).status == "yes") == bool(sympy.satisfiable(to_sympy(formula)))
        assert (valid(formula).status == "no") == bool(sympy.satisfiable(~to_sympy(formula)))


def random_clauses(random):
    def literal():
        return Not(ATOMS(random, "xyz")) if random.random() < 0.5 else ATOMS(random, "xy"[: random.randrange(3)])

    return [Or(tuple(literal() for _ in range(random.choice([1, 2, 2, 3])))) for _ in range(random.randrange(4, 11))]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_retired_rule_does_not_rewrite_its_own_successor_away(strategy):
    texts = ["b ≠ h(h(a))", "g(y, y) = y", "g(y, y) = y", "g(x, y) = b"]
    problem = Problem([Premise(parse_formula(text), "", True) for text in texts], Limits(5))
    assert isinstance(Turns({problem.saturate(strategy): 1}).first(), Refuted)


def test_no_two_searches_disagree():
    """A search that is incomplete would saturate where another finds a checked proof."""
    random, seen = Random(1), []
    for _ in range(200):
        problem = Problem([Premise(f, "", n == 0) for n, f in enumerate(random_clauses(random))], Limits(20))
        searches = [problem.find_model(), *(problem.saturate(strategy) for strategy in STRATEGIES)]
        outcomes = [next(Turns({search: 1}).outcomes(TURN), None) for search in searches]
        kinds = {type(outcome) for outcome in outcomes if outcome}
        assert len(kinds) < 2
        seen += kinds
        if model := outcomes[0] and outcomes[0].model:
            assert all(
                holds(closure(p.formula), model.size, model.functions, model.relations) for p in problem.premises
            )
    assert min(seen.count(Refuted), seen.count(Satisfied)) > 30


@needs_peer("eprover")
def test_first_order_verdicts_never_contradict_e():
    random, agreed = Random(2), []
    for number in range(300):
        formulas = random_clauses(random) if number % 2 else [random_formula(random, 4, ATOMS, True) for _ in range(4)]
        ours, theirs = satisfiable(*formulas, limits=Limits(1)).status, e_refutes(formulas)
        if ours != "unknown" and theirs is not None:
            assert (ours == "no") == theirs, list(map(str, formulas))
            agreed.append(theirs)
    assert min(agreed.count(True), agreed.count(False)) > 50
