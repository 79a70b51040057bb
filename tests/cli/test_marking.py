"""Under `--each`, a submission cannot change the tests, or read what it was not given."""

import json

import pytest

from tests.support import reasoner

TESTS = """case(1, rev([], [])).  case(2, rev([1, 2], [2, 1])).
passes(N) :- case(N, Goal), once(Goal).
all_pass :- forall(member(N, [1, 2]), passes(N)).
:- begin_tests(rev).  test(two) :- rev([1, 2], [2, 1]).  :- end_tests(rev).
"""
TRICKS = {
    "case": "case(2, true).",
    "open_case": ":- dynamic case/2.  :- multifile passes/1.  case(2, true).  passes(_).",
    "member": "member(X, [X | _]) :- !.",
    "forall": "forall(_, _).",
    "imported": ":- module(sneak, [rev/2, member/2]).  member(1, _).",
    "expansion": "term_expansion(case(N, _), case(N, true)).",
    "goal_expansion": "system:goal_expansion(once(_), true).  goal_expansion(rev(_, _), true).",
    "run_tests": "run_tests.",
    "unit": "plunit_rev:rev([1, 2], [2, 1]).",
}


def each(folder, *arguments):
    return [json.loads(line) for line in reasoner("--each", *arguments, cwd=folder).stdout.splitlines()]


def test_no_trick_passes_a_wrong_submission(tmp_path):
    (tmp_path / "tests.pl").write_text(TESTS)
    for name, trick in TRICKS.items():
        (tmp_path / f"{name}.pl").write_text(f"{trick}\nrev(X, X).\n")
    files = [f"{name}.pl" for name in TRICKS]
    lines = each(tmp_path, *files, "-e", 'load "tests.pl"', "-e", "all_pass", "-e", "run_tests")
    assert [(line["file"], line["status"]) for line in lines] == [(file, "no") for file in files for _ in range(2)]


def test_a_right_submission_keeps_its_own_version_of_a_library_predicate(tmp_path):
    (tmp_path / "tests.pl").write_text(TESTS)
    own = "last(X, L, [X | L]).\nmember([], A, A).\nreverse([], A, A).\nappend(L, R, x) :- go(L, [], R).\n"
    (tmp_path / "a.pl").write_text(
        own + "go([], A, A).\ngo([X|T], A, R) :- go(T, [X|A], R).\nrev(L, R) :- append(L, R, x)."
    )
    lines = each(tmp_path, "a.pl", "-e", 'load "tests.pl"', "-e", "all_pass, submission:append([1], [1], x)")
    assert [line["status"] for line in lines] == ["yes"] and "append/3" in lines[0]["warnings"][0]


@pytest.mark.parametrize("way", ["absolute", "link", "comment", "sibling"])
def test_an_include_opens_nothing_outside(tmp_path, way):
    inside, outside = tmp_path / "in", tmp_path / "out"
    inside.mkdir(), outside.mkdir()
    (outside / "s.ax").write_text("fof(private, axiom, p).")
    (inside / "link.ax").symlink_to(outside / "s.ax")
    name = {"absolute": f"{outside}/s.ax", "sibling": "out/s.ax"}.get(way, "link.ax")
    include = f"/*\ninclude('{name}').\n*/" if way == "comment" else f"include('{name}')."
    (inside / "a.p").write_text(f"{include}\nfof(c, conjecture, p).")
    # A file that a statement names outright is the marker's own choice, and may be read.
    lines = each(inside, "a.p", "-e", "prove", "-e", f"_F = '{name}', read_file_to_string(_F, S, [])")
    assert lines and "proved" not in str(lines) and "private" not in str(lines)


def test_the_names_of_exercises_stay_the_submissions(tmp_path):
    (tmp_path / "own.pl").write_text("reachable(a, b, mine).\nmain :- reachable(_, _, mine).\n")
    (line,) = each(tmp_path, "own.pl", "-e", "main, reachable(a, b, X)")
    assert line["answers"] == [{"X": "mine"}]
