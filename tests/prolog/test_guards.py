"""What the built-ins for files, the process and time leave an untrusted program unable to do."""

import os

import pytest

from reasoner import KnowledgeBase, PrologError

REFUSED = """delete_file(Own); rename_file(Own, Other); make_directory(Other); delete_directory(Outside); tmp_file(a, _)
    shell('exit 0'); getenv('PATH', _); setenv(a, b); unsetenv(a); working_directory(D, D); expand_file_name('$HOME', _)
    directory_files(Outside, _); size_file(Secret, _); time_file(Secret, _); absolute_file_name(Secret, _)
    csv_write_file(Other, []); csv_read_file(Secret, _); phrase_from_file([], Secret); load_files(Secret)"""


@pytest.fixture
def ask(tmp_path):
    (tmp_path / "own").mkdir()
    own, secret = tmp_path / "own" / "own.pl", tmp_path / "secret.pl"
    own.write_text("own.")
    secret.write_text("secret.")
    paths = {"Own": own, "Other": own.with_name("other"), "Secret": secret, "Outside": tmp_path}
    kb = KnowledgeBase(own)
    yield lambda goal: kb.holds(goal, **{name: str(path) for name, path in paths.items() if name in goal})
    assert os.listdir(own.parent) == ["own.pl"]


@pytest.mark.parametrize("goal", [goal.strip() for line in REFUSED.splitlines() for goal in line.split(";")])
def test_it_is_refused(goal, ask):
    with pytest.raises(PrologError, match="permission error"):
        ask(goal)


def test_it_learns_only_of_what_it_may_read(ask):
    assert ask("size_file(Own, 4), access_file(Own, read), exists_source(Own)")
    for goal in "exists_directory(Outside)", "access_file(Secret, exist)", "exists_source(Secret)":
        assert not ask(goal)
    assert not ask("access_file(Own, write)")


@pytest.mark.parametrize("goal", ["sleep(30)", "call_with_time_limit(30, (repeat, fail))"])
def test_the_timeout_holds_and_cannot_be_caught(goal):
    assert KnowledgeBase().ask(f"catch({goal}, _, true)", timeout=0.1).status == "unknown"


def test_an_alarm_ends_with_its_query():
    kb = KnowledgeBase()
    assert kb.holds("alarm(0.01, throw(late), _)")
    assert kb.holds("sleep(0.05)")


def test_a_static_clause_cannot_be_erased(ask):
    with pytest.raises(PrologError, match="permission error"):
        ask("clause(own, true, R), erase(R)")
