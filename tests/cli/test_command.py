import os
import subprocess
import sys

import pytest

from tests.support import json_lines, reasoner


def test_statements_run_in_order_after_the_files(tmp_path):
    (tmp_path / "a.pl").write_text("p(1).")
    done = reasoner(tmp_path / "a.pl", "-e", "tell p(2)", "-e", "q(X) :- p(X)", "-e", "q(X)")
    assert (done.stdout, done.returncode) == ("X = 1\nX = 2\n", 0)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["-e", "fail"], 0), (["-e", "nothing"], 1), (["-e", "a b"], 1), (["absent.kb"], 1), (["--bad"], 2),
     (["--memory", "lots"], 2), (["-e", "halt(3)"], 3), (["--timeout", "0.1", "-e", "repeat, fail"], 0)],
)  # fmt: skip
def test_exit_status(arguments, status):
    done = reasoner(*arguments)
    assert done.returncode == status
    assert "Traceback" not in done.stderr


def test_json_keeps_the_programs_output_apart():
    done = reasoner("--json", "-e", "write(hello), X = f(Y, 'A b')")
    assert done.stderr == "hello\n"
    assert '"answers": [{"X": "f(Y,\'A b\')"}]' in done.stdout


def test_json_reports_errors_with_their_place(tmp_path):
    (tmp_path / "a.kb").write_text("ok.\n  ?- missing.\n?- ok.\n")
    failed, answered = json_lines(tmp_path / "a.kb")
    assert [failed[key] for key in ("kind", "status", "line", "column")] == ["query", "error", 2, 3]
    assert answered["status"] == "yes"


def test_a_query_prints_twenty_answers_and_says_that_there_are_more():
    lines = reasoner("-e", "between(1, inf, X)").stdout.splitlines()
    assert lines[19] == "X = 20"
    assert "more" in lines[20]
    assert len(json_lines("-e", "between(1, 50, X)")[0]["answers"]) == 50


def test_piped_input_is_a_conversation():
    done = reasoner(stdin="tell p(1).\nq(X) :-\n  p(X).\nbad bad.\nread(T).\nhello.\nq(X)")
    assert done.stdout == "T = hello\nX = 1\n"
    assert done.stderr.startswith("<stdin>:4:5:")


def test_a_closed_pipe_ends_quietly():
    command = f"{sys.executable} -m reasoner -e 'repeat, write(line), nl, fail' | head -1"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("line\n", "")


def test_a_statement_keeps_its_letters_in_an_ascii_locale():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert reasoner("-e", "atom_length('Zoë', N)", env=plain).stdout == "N = 3\n"


def test_a_long_piped_model_ends_where_its_braces_do():
    entries = "".join(f"  X{i} in {{{i}, {i + 1}}}  % up to {{ {i}.\n" for i in range(3000))
    done = reasoner(stdin=f"csp c {{\n{entries}}}\nwrong(a b).\npropagate c given X0 = 5.\nX = 1.5, Y = '{{'.\n")
    assert done.stdout == "no: a dead end\nX = 1.5, Y = '{'\n"
    assert "<stdin>:3003:" in done.stderr
