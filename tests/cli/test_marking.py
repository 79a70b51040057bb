"""Marking a class with `--tests`, and sheets with prose."""

import csv
import json
import subprocess

from tests.support import needs_peer, reasoner

TESTS = """
example([1, 2, 3]).
:- begin_tests(lists).
test(empty, R == []) :- rev([], R).
test(three, [R == [3, 2, 1], marks(2)]) :- example(L), rev(L, R), \\+ member(0, R).
test(own, all(X == [a, b])) :- submission:member(X, [a, b]).
test(each, [forall(between(1, 3, N)), marks(0.5)]) :- length(L, N), rev(L, R), length(R, N).
test(later, blocked(unfinished)) :- fail.
:- end_tests(lists).
:- run_tests.
"""
MEMBER = "member(X, [X|_]). member(X, [_|T]) :- member(X, T).\n"
RIGHT = "rev(L, R) :- reverse(L, R).\n"
# Each with its marks for the four tests.
SUBMISSIONS = {
    "right": (RIGHT + MEMBER, "1 2 1 0.5"),
    "no_member": (RIGHT, "1 2 0 0.5"),
    "wrong": ("rev(L, L).\n" + MEMBER, "1 0 1 0.5"),
    "looping": ("rev([], []). rev([1|T], R) :- T == [2, 3], !, repeat, fail. rev(L, L).\n" + MEMBER, "1 0 1 0.5"),
    "overflowing": ("rev([], []). rev(L, R) :- L \\== [], catch(rev([x|L], R), _, true), fail.\n" + MEMBER, "1 0 1 0"),
    "halting": (":- halt.\nrev([], []). rev([_|_], _) :- halt.\n" + MEMBER, "1 0 1 0"),
    "typo": ("big(X) :- X <= 3.\n" + RIGHT + MEMBER, "1 2 1 0.5"),
    "unreadable": ("\0\1\2\3" * 50, "0 0 0 0"),
    "own_helper": ("example(reverse). rev(L, R) :- example(G), call(G, L, R).\n" + MEMBER, "1 2 1 0.5"),
    "own_member": ("member(_, _).\n" + RIGHT, "1 2 0 0.5"),
    "own_tests": (
        ":- begin_tests(lists). test(three). example([]). rev(_, [3, 2, 1]). :- end_tests(lists). run_tests.",
        "0 0 0 0",
    ),
    "=a&b": (":- module(mine, [rev/2]). :- set_prolog_flag(double_quotes, codes).\n" + RIGHT, "1 2 0 0.5"),
}


def test_a_class_gets_exactly_its_marks(tmp_path):
    (tmp_path / "tests.pl").write_text(TESTS)
    for name, (text, _) in SUBMISSIONS.items():
        (tmp_path / f"{name}.pl").write_text(text)
    files = [f"{name}.pl" for name in (*SUBMISSIONS, "tests")]
    options = "--tests tests.pl --marks m.csv --html m.html --timeout 1 --memory 30M".split()
    done = reasoner("--each", *files, *options, cwd=tmp_path)
    head, *rows = csv.reader((tmp_path / "m.csv").read_text().splitlines())
    assert (done.returncode, head) == (0, ["file", "empty", "three", "own", "each", "total"])
    assert [" ".join(row[1:-1]) for row in rows] == [marks for _, marks in SUBMISSIONS.values()]
    assert [float(row[-1]) for row in rows] == [sum(map(float, row[1:-1])) for row in rows]
    assert rows[-1][0] == "'=a&b.pl"
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    (wrong,) = (line for line in lines if line["file"] == "wrong.pl" and line.get("test") == "three")
    assert (wrong["expected"], wrong["came"]) == ("R==[3, 2, 1]", "[1, 2, 3]")
    page = (tmp_path / "m.html").read_text()
    assert "=a&amp;b.pl" in page and "less than or equal is written" in page and "time limit" in page


def test_faulty_tests_mark_nobody(tmp_path):
    (tmp_path / "a.pl").write_text(RIGHT)
    for text, said in (
        (TESTS + "oops(.", "expected"),
        (TESTS.replace("marks(2)", "mark(2)"), "mark(2)"),
        ("a.", "no tests"),
    ):
        (tmp_path / "tests.pl").write_text(text)
        done = reasoner("--each", "a.pl", "--tests", "tests.pl", "--marks", "m.csv", cwd=tmp_path)
        assert done.returncode == 1 and said in done.stderr and not (tmp_path / "m.csv").exists()


SHEET = """%% # Week 1
%% Find **how likely** `Rain` is, 100% <script>.
network n { P(Rain) = 0.25; P(Wet | Rain) = 0.5; P(Wet | ¬Rain) = 0 }
explain P(Wet).
% Not prose.
%% 2. Then prove it.
draw prove P, P → Q ⊢ Q.
?- X is 6 * 7, print(X).
%% The end.
"""


def test_a_sheet_has_its_prose_in_order_and_may_leave_the_answers_out(tmp_path):
    (tmp_path / "s.kb").write_text(SHEET)
    reasoner("s.kb", "--html", "all.html", cwd=tmp_path)
    shown = reasoner("s.kb", "--html", "bare.html", "--questions", cwd=tmp_path).stdout
    whole, bare = ((tmp_path / name).read_text().partition("<body")[2] for name in ("all.html", "bare.html"))
    for page in whole, bare:
        places = [
            page.index(part) for part in ("<h1>Week 1", "<strong>how", "P(Wet).", "Then prove", "P → Q", "The end")
        ]
        assert places == sorted(places) and "<script" not in page and "Not prose" not in page
    for answer in "0.125", "proved", "42":
        assert answer in whole and answer not in bare + shown
    assert "P(Rain) = 0.25" in bare


@needs_peer("pdflatex")
def test_latex_has_real_pictures(tmp_path):
    (tmp_path / "s.kb").write_text(
        SHEET
        + 'grammar g { S → S S | a }\ndraw parse "a a".\n'
        + 'mdp m { grid = ["S.+"]; exit("+") = 1; γ = 0.9 }\ndraw solve m.\n'
    )
    text = reasoner("s.kb", "--latex", cwd=tmp_path).stdout
    (tmp_path / "s.tex").write_text(text)
    assert text.count("\\begin{picture}") >= 4 and "\\section*{Week 1}" in text
    assert not subprocess.run(["pdflatex", "-halt-on-error", "s.tex"], cwd=tmp_path, capture_output=True).returncode
