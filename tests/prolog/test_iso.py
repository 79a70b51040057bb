"""With the flag `iso`, each line of iso_goals.txt must give the output, answers and error term that gprolog gives."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reasoner import KnowledgeBase
from tests.support import needs_peer

GOALS = Path(__file__).with_name("iso_goals.txt").read_text().splitlines()
DRIVER = """
:- dynamic(cat/0). :- dynamic(legs/2). :- dynamic(insect/1).
cat.
legs(A, 6) :- insect(A).
legs(A, 7) :- A, call(A).
insect(ant). insect(bee).
elk(X) :- insect(X).
holding(Codes, S) :- open(f, write, W), atom_codes(A, Codes), write(W, A), close(W), open(f, read, S).
reads(Codes) :- holding(Codes, S), read(S, T), write_canonical(T).
show(T) :- \\+ \\+ ( numbervars(T, 0, _), writeq(T), nl ).
main :-
    open(goal, read, S), read(S, Goal), close(S), term_variables(Goal, Variables), write('<begin>'),
    catch(( call(Goal), show(Variables), fail ; true ), Ball, report(Ball)), write('<end>'), nl.
report(error(syntax_error(_), _)) :- !, write(syntax_error).
report(error(Formal, _)) :- !, show(Formal).
report(Ball) :- show(Ball).
"""
# Where gprolog departs from the standard or adds to it, the standard's answer.
STANDARD = {
    "current_predicate(0/0)": "type_error(predicate_indicator,0/0)\n",
    "current_predicate(f/a)": "type_error(predicate_indicator,f/a)\n",
    "retractall(insect(_)), \\+ insect(_), retractall(new(_)), \\+ new(_)": "[A,B,C,D]\n",
    "number_chars(X, [/, *, *, /, '1'])": "[1]\n",
    "char_conversion(ab, a)": "representation_error(character)\n",
    "write_term([1, 2], [ignore_ops(true)])": ".(1,.(2,[]))[]\n",
    "char_conversion(x, y), current_char_conversion(x, X), current_char_conversion(a, Y)": "[y,a]\n",
    "stream_property(S, alias(user_output)), stream_property(S, mode(M)), write(M), fail": "append",
    "put_byte(_)": "instantiation_error\n",
}


def prepare(folder, goal):
    folder.mkdir(exist_ok=True)
    (folder / "goal").write_text(f"{goal} .\n")
    return folder


def between_marks(output):
    """gprolog prints seventeen digits of a float, where fewer say the same."""
    text = output.partition("<begin>")[2].partition("<end>")[0]
    return re.sub(r"\d+\.\d+", lambda number: repr(float(number[0])), text)


@pytest.fixture(scope="module")
def gprolog(tmp_path_factory):
    root = tmp_path_factory.mktemp("iso")
    (root / "driver.pl").write_text(DRIVER)
    subprocess.run(["pl2wam", "-w", "driver.pl"], cwd=root, check=True, capture_output=True)

    def run(number):
        command = ["gprolog", "--init-goal", f"load('{root}/driver.wbc'), main, halt"]
        folder = prepare(root / str(number), GOALS[number])
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
        return between_marks(done.stdout)

    with ThreadPoolExecutor(2) as pool:
        return dict(zip(GOALS, pool.map(run, range(len(GOALS))), strict=True))


@needs_peer("gprolog")
@pytest.mark.parametrize("goal", GOALS, ids=lambda goal: goal[:50])
def test_goal_behaves_as_the_standard_says(goal, gprolog, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(prepare(tmp_path, goal))
    (tmp_path / "driver.pl").write_text(":- set_prolog_flag(iso, true).\n" + DRIVER)
    assert KnowledgeBase("driver.pl", trusted=True).holds("main")
    assert between_marks(capsys.readouterr().out) == STANDARD.get(goal, gprolog[goal])


# From Ulrich Neumerkel's table of conformity to ISO syntax, as ciao-lang/iso_tests has it.
@pytest.mark.parametrize(
    ("operators", "term", "text"),
    [
        ("true", "[-(1), -(-(1)), -(-1), -(1^2), -(a), -{a}]", "[- (1),- - (1),- -1,- (1^2),-a,-{a}]"),
        ("true", r"['\033\', 'a\'b', '\\x', 1.0e100]", r"['\33\','a''b','\\x',1.0e100]"),
        ("op(100, fx, ' op')", "' op'('1')", "' op' '1'"),
        ("op(9, fy, fy), op(9, yf, yf)", "[yf(fy(1)), fy(yf(1))]", "[(fy 1)yf,fy 1 yf]"),
        ("op(9, xfy, xfy), op(9, yf, yf)", "yf(xfy(1, 2))", "(1 xfy 2)yf"),
        ("op(9, fy, f), op(9, yf, f)", "f(f(0))", "0 f f"),
        ("true", "(a --> b, c | d)", "a-->b,c | d"),
    ],
)
def test_terms_are_written_as_the_standard_says(operators, term, text, capsys):
    KnowledgeBase().tell(f":- set_prolog_flag(iso, true).\n:- {operators}.\n:- writeq({term}).")
    assert capsys.readouterr().out == text
