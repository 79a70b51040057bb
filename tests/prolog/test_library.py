"""Each line of library_goals.txt must print the output, answers and kind of error that swipl does.

swipl's are stored in library_answers.json, which `python -m tests.prolog.test_library` writes.
"""

import json
import subprocess
import tempfile
import warnings
from pathlib import Path

import pytest

from reasoner import Compound, KnowledgeBase, PrologError, ReasonerError
from reasoner.knowledge.base import knowledge_of
from reasoner.prolog.modules import library_exports
from reasoner.syntax.terms import flatten
from reasoner.syntax.text import read_term
from tests.support import needs_peer, reasoner

GOALS = Path(__file__).with_name("library_goals.txt").read_text("utf-8").splitlines()
ANSWERS = Path(__file__).with_name("library_answers.json")
DRIVER = """
:- use_module(library(dcg/basics)), use_module(library(dcg/high_order)), use_module(library(md5)).
:- open('terms.txt', write, S), write(S, 'a(1). b.\\n'), close(S).
t(Text) :-
    term_string(Goal, Text), term_variables(Goal, Variables),
    catch(forall(Goal, \\+ \\+ ( numbervars(Variables, 0, _), print(Variables), nl )),
          error(Formal, _), ( functor(Formal, Name, _), print(Name) )),
    write('<end>'), nl.
"""
# What swipl 9.0.4 lacks or prints in its own way, with the output that its manual implies.
BY_THE_MANUAL = {
    "expand_function(half/1, X is half(4) + 1, G)": "[A,(half(4,B),A is B+1)]\n",
    "assertz(twice(2, 4)), arithmetic_function(twice/1), arithmetic_expression_value(1 + twice(1 + 1), V)": "[5]\n",
    "call_with_time_limit(5, member(X, [1, 2])), catch(call_with_time_limit(0.02, ( repeat, fail )), "
    "Ball, true)": "[1,time_limit_exceeded]\n",
    "catch(call_with_time_limit(0.02, ( between(1, inf, N), N < 0 )), "
    "A, true), catch(call_with_time_limit(0.02, sleep(20)), B, true)": "[A,time_limit_exceeded,time_limit_exceeded]\n",
    "catch(( alarm(0.01, throw(ring), _, [remove(true)]), sleep(20) ), "
    "Ball, true), \\+ \\+ ( alarm(0.01, throw(no), A), remove_alarm(A) ), sleep(0.03)": "[A,ring,B]\n",
    "assertz((main(A) :- A == [])), main, argv_options(['-vq', b], P, O)": "[A,[b],[v(true),q(true)]]\n",
    r"\+ concurrent_forall(member(X, [1, 2]), X > 1, [threads(2)])": "[A]\n",
    "subseq([a, b], Taken, Left)": "[[],[a,b]]\n[[b],[a]]\n[[a],[b]]\n[[a,b],[]]\n",
    "maplist([A, B, C, D, E]>>(E is A + B + C + D), [1], [2], [3], [4], [10])": "[A,B,C,D,E]\n",
    "atomics_to_string([a, 1], S)": '["a1"]\n',
    'phrase(( csym(A), csyms(B), " " ), `a_1 `)': "[97,[95,49]]\n",
    'text_concat(ab, cd, A), text_concat("ab", cd, S)': '[abcd,"abcd"]\n',
    "ord_insert([a, c], b, S)": "[[a,b,c]]\n",
    'number_string(N, " 42 ")': "[42]\n",
    "get_dict(a, t{a: 1}, Old, 5, New)": "[1,t{a:5}]\n",
    r"dict_same_keys(t{a: 1}, D), is_dict(D, u), \+ dict_same_keys(t{a: 1}, t{b: 1})": "[u{a:A}]\n",
    "catch(abort, Ball, true), with_output_to(codes(Codes), tty_clear)": "['$aborted',[27,91,72,27,91,50,74]]\n",
    "assertz(elsewhere:shown(1)), import(elsewhere:shown/1), shown(X)": "[1]\n",
    "debug, leash([-all, +call]), visible(-exit), leash(+sideways)": "domain_error",
    "mode(append(+, +, -)), statistics": "[]\n",
    "abolish(t/1), assertz(only(1)), listing": ":- dynamic only/1.\n\nonly(1).\n\n[]\n",
    "begin_tests(a), end_tests(a), begin_tests(b, [setup(write(s))]), end_tests(b), run_tests(b), run_tests": "ss[]\n",
}


def script(goals):
    quoted = (goal.replace("\\", "\\\\").replace('"', '\\"') for goal in goals)
    return DRIVER + "".join(f':- t("{goal}").\n' for goal in quoted)


def answers_of_swipl():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "goals.pl").write_text(":- encoding(utf8).\n" + script(GOALS), "utf-8")
        command = ["env", "LC_ALL=C.UTF-8", "swipl", "-q", "-g", "true", "-t", "halt", "goals.pl"]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, cwd=folder).stdout
    return dict(zip(GOALS, output.split("<end>\n")[:-1], strict=True))


@needs_peer("swipl")
def test_the_stored_answers_are_those_of_swipl():
    assert answers_of_swipl() == json.loads(ANSWERS.read_text("utf-8"))


@pytest.mark.parametrize("goal", [*GOALS, *BY_THE_MANUAL], ids=lambda goal: goal[:40])
def test_goal_gives_its_stored_answer(goal, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = (json.loads(ANSWERS.read_text("utf-8")) | BY_THE_MANUAL)[goal]
    for stress in False, True:
        kb = KnowledgeBase(trusted=True)
        knowledge_of(kb).prolog.program.stress = stress
        kb.tell(script([goal]))
        assert capsys.readouterr().out == expected + "<end>\n"


def test_every_export_of_the_library_is_in_some_goal():
    symbols = {symbol for goal in [*GOALS, *BY_THE_MANUAL] for symbol in flatten(Compound("goal", read_term(goal)))}
    shapes = {symbol if isinstance(symbol, tuple) else (symbol, 0) for symbol in symbols}
    for library, exports in library_exports().items():
        if library in ("clpfd", "help", "chances", "dialect/problog", "record"):  # Each has its own tests.
            continue
        written = [(name, arity - 2 * library.startswith("dcg/")) for name, arity in exports if name[0] != "$"]
        assert [export for export in written if export not in shapes] == []


def test_the_library_has_no_slips():
    kb = KnowledgeBase()
    for library, exports in library_exports().items():
        module = knowledge_of(kb).prolog.modules.load_library(library)
        assert [export for export in exports if not knowledge_of(kb).prolog.has((module, *export))] == []


def test_a_missing_library_is_named():
    with pytest.raises(PrologError, match=r"library\(clpr\)"):
        KnowledgeBase().tell(":- use_module(library(clpr)).")


def test_modules_keep_their_own_names_and_pass_goals_correctly(tmp_path):
    (tmp_path / "twice.pl").write_text(
        """:- module(twice, [twice/2, count/1, op(700, xfx, ===>)]).
        :- meta_predicate twice(2, ?).
        :- dynamic seen/1.
        twice(Goal, X-Z) :- call(Goal, X, Y), call(Goal, Y, Z), maplist(step, [X], [S]), assertz(seen(S)).
        step(X, private(X)).
        count(All) :- findall(S, seen(S), All)."""
    )
    (tmp_path / "main.pl").write_text(
        ":- use_module(twice).\n:- initialization(assertz(started)).\nstep(X, Y) :- Y is X + 1.\na ===> b."
    )
    kb = KnowledgeBase(tmp_path / "main.pl")
    assert kb.ask("started, twice(step, 1-Z), count(All), a ===> B").answers == [
        {"Z": "3", "All": "[private(1)]", "B": "b"}
    ]
    assert not kb.holds("current_predicate(seen/1)")


def test_consult_works_inside_a_rule_and_terms_are_expanded(tmp_path):
    (tmp_path / "puzzle.pl").write_text("double(piece).")
    (tmp_path / "main.pl").write_text("term_expansion(double(X), [p(X), p(X)]).\ngo(X) :- [puzzle], p(X).")
    assert KnowledgeBase(tmp_path / "main.pl").ask("go(X)").answers == [{"X": "piece"}] * 2


def test_a_programs_own_attribute_hook_and_leftover_constraints():
    kb = KnowledgeBase()
    with warnings.catch_warnings(action="ignore"):
        kb.tell("even:attr_unify_hook(_, V) :- V mod 2 =:= 0.  first(1) :- !.  first(2).")
    assert kb.ask("put_attr(X, even, true), first(X)").answers == [{"X": "2"}]
    assert sorted(kb.ask("dif(X, a), freeze(Y, fail)").constraints[0]) == ["dif(X,a)", "freeze(Y,fail)"]


def test_plunit_reports_each_failure(tmp_path):
    (tmp_path / "t.pl").write_text(
        """double(X, Y) :- Y is 2 * X.
        :- begin_tests(double).
        test(plain) :- double(1, 2).
        test(value, Y == 4) :- double(2, Y).
        test(every, all(X == [1, 2])) :- member(X, [1, 2]).
        test(each, [forall(member(X, [1, 2])), true(Y > X)]) :- double(X, Y).
        test(fails, fail) :- double(1, 3).
        test(raises, error(instantiation_error)) :- double(_, _).
        test(wrong, [true(Y == 5)]) :- double(2, Y).
        test(skipped, blocked(later)) :- fail.
        :- end_tests(double)."""
    )
    done = reasoner(tmp_path / "t.pl", "-e", "run_tests")
    assert done.stdout == "false\n"
    assert done.stderr == "test double:wrong, line 9: wrong answer: 4==5 is false\n% 1 tests failed, 7 passed\n"


def test_conditional_compilation():
    kb = KnowledgeBase()
    kb.tell(":- if(fail). p(1). :- if(true). p(2). :- endif. :- elif(true). p(3). :- else. p(4). :- endif. p(5).")
    assert kb.ask("p(X)").answers == [{"X": "3"}, {"X": "5"}]


def test_a_global_that_nb_setarg_changed_outlives_the_query():
    kb = KnowledgeBase()
    assert kb.holds("nb_setval(k, c(0, _)), nb_getval(k, _T), nb_setarg(1, _T, f(1)), arg(2, _T, bound)")
    assert kb.holds("nb_getval(k, c(_X, _Y)), _X == f(1), var(_Y)")


def test_an_if_without_its_endif_is_reported_at_the_if():
    with pytest.raises(ReasonerError, match="endif") as caught:
        KnowledgeBase().tell("p.\n:- if(true).\n:- if(true).\n:- endif.\n:- true.")
    assert caught.value.line == 2


if __name__ == "__main__":
    ANSWERS.write_text(json.dumps(answers_of_swipl(), indent=0, ensure_ascii=False) + "\n", "utf-8")
