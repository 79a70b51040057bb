import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.access_data import AWKWARD, Oracle, generate
from reasoner import KnowledgeBase, LimitReached, PrologError, ReasonerError, Variable
from tests.support import ROOT


def test_access_checks_match_an_oracle_from_four_threads_while_the_facts_change():
    kb, facts = KnowledgeBase(ROOT / "kb" / "access.kb"), generate(100_000)
    assert kb.holds("retractall(member_of(_, _)), retractall(subgroup(_, _))")
    for name, rows in facts.items():
        kb.add_facts(name, rows)
    oracle = Oracle(facts)

    def work(number):
        """Each thread changes only its own user and group, so the oracle needs no lock."""
        rng, user, own, verdicts = random.Random(number), [*AWKWARD, "user7"][number], f"own{number}", set()
        kb.add_facts("member_of", [(user, own)])
        oracle.outer[user].add(own)
        for step in range(2000):
            if step % 20 == 0:
                kb.remove_facts("subgroup", [(own, group) for group in oracle.outer[own]])
                oracle.outer[own] = {f"group{rng.randrange(1000)}"}
                kb.add_facts("subgroup", [(own, group) for group in oracle.outer[own]])
            resource = f"doc{rng.randrange(10000)}"
            verdict = kb.holds("allowed(U, read, R)", U=user, R=resource)
            assert verdict == oracle.allowed(user, "read", resource)
            verdicts.add(verdict)
        return verdicts

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [{True, False}] * 4


def test_queries_with_new_names_leave_no_atoms_behind():
    kb = KnowledgeBase(ROOT / "kb" / "access.kb")
    assert not any(kb.holds("allowed(U, read, payroll)", U=f"stranger{number}") for number in range(150_000))
    assert kb.holds("statistics(atoms, N), N < 40000")


def older(a, b):
    return a > b


def test_functions_and_generators_are_predicates():
    kb = KnowledgeBase()
    kb.predicate(older)

    @kb.predicate
    def divisor(number, factor):
        for candidate in range(1, number + 1):
            if kb.holds("N mod C =:= 0", N=number, C=candidate):
                yield number, candidate

    assert [answer["F"] for answer in kb.query("divisor(12, F), older(F, 3)")] == [4, 6, 12]
    assert kb.holds("divisor(12, 4), \\+ divisor(12, 5)")
    with pytest.raises(PrologError, match="instantiation"):
        kb.holds("older(X, 3)")


def test_a_python_exception_reaches_the_caller_past_any_catch():
    kb = KnowledgeBase()

    @kb.predicate
    def broken():
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        kb.holds("catch(broken, _, true)")
    assert kb.holds("true")


@pytest.mark.parametrize("limit", [{"timeout": 0.05}, {"steps": 10_000}, {}])
def test_no_limit_can_be_swallowed(limit, capsys):
    kb = KnowledgeBase(memory=32 << 20)
    kb.tell("grow(L) :- grow([x|L]). spin :- spin.")
    goal = "spin" if limit else "grow([])"
    with pytest.raises(LimitReached):
        kb.holds(f"\\+ catch(setup_call_cleanup(true, {goal}, write(cleaned)), _, fail)", **limit)
    assert kb.holds("numlist(1, 100000, _)")
    assert capsys.readouterr().out == "cleaned"


def test_an_abandoned_query_is_closed(capsys):
    kb = KnowledgeBase()
    next(kb.query("setup_call_cleanup(true, member(_, [1, 2]), write(closed))"))
    assert capsys.readouterr().out == "closed"


def test_an_unbound_value_cannot_stand_for_a_user_by_accident():
    kb = KnowledgeBase(ROOT / "kb" / "access.kb")
    assert not any(kb.holds("allowed(U, read, payroll)", U=name) for name in ("Bob", "_", "X"))
    assert kb.holds("allowed(U, read, payroll)", U=Variable())
    assert not kb.holds("allowed(U, read, payroll)", U=None)
    with pytest.raises(TypeError):
        bool(kb.query("fail"))


@pytest.mark.parametrize(
    "goal",
    ["halt", "open('inside/new', write, _)", "open('secret.pl', read, _)", "consult(secret)",
     "consult('inside/../secret')",
     "consult('inside/link.pl')",
     "tell('inside/new')", "system:'$tracing'(true)", "'$load'(secret, true, all)",
     "member(_, [a]), 'library(lists)':'$consume'(1, x)"],
)  # fmt: skip
def test_untrusted_code_stays_in_its_folder(goal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inside").mkdir()
    (tmp_path / "secret.pl").write_text("secret.")
    (tmp_path / "inside" / "rules.pl").write_text("rule.")
    (tmp_path / "inside" / "link.pl").symlink_to(tmp_path / "secret.pl")
    kb = KnowledgeBase("inside/rules.pl")
    with pytest.raises(PrologError, match="permission error|existence error|unknown predicate"):
        kb.holds(goal)
    with pytest.raises(ReasonerError, match="permission"):
        kb.tell('load "secret.pl".')
    assert kb.holds("read_file_to_terms('inside/rules.pl', [rule], []), \\+ current_predicate(secret/0)")
    assert not (tmp_path / "inside" / "new").exists()


@pytest.mark.parametrize("duplicate", [KnowledgeBase.copy, lambda kb: pickle.loads(pickle.dumps(kb))])
def test_a_copy_is_whole_and_independent(duplicate):
    kb = KnowledgeBase(ROOT / "kb" / "access.kb")
    kb.predicate(older)
    kb.tell(""":- op(700, xfx, likes). :- use_module(library(dcg/basics)). :- nb_setval(k, f(1)). a likes "s".
        nest(0, z) :- !. nest(N, f(T)) :- M is N - 1, nest(M, T). :- nest(5000, T), assertz(deep(T)).""")
    twin = duplicate(kb)
    kb.remove_facts("member_of", [("Alice", "editors")])
    assert not kb.holds("allowed('Alice', read, payroll)")
    assert twin.holds("allowed('Alice', read, payroll), a likes \"s\", older(2, 1), nb_getval(k, f(1))")
    assert twin.holds("phrase(integer(7), `7`), deep(_T), nest(5000, _T)")


def test_a_nested_query_ends_with_the_one_around_it():
    kb = KnowledgeBase()

    @kb.predicate
    def endless():
        return kb.holds("repeat, fail")

    with pytest.raises(LimitReached):
        kb.holds("endless", timeout=0.05)
