"""The prompt, on a pseudo-terminal whose screen is emulated."""

import os
import sys
import time

import pexpect
import pyte
import pytest


class Terminal:
    def __init__(self, folder):
        self.screen = pyte.Screen(120, 100)
        self.stream = pyte.Stream(self.screen)
        environment = {**os.environ, "TERM": "xterm", "XDG_STATE_HOME": str(folder), "PROMPT_TOOLKIT_NO_CPR": "1"}
        environment.pop("NO_COLOR", None)
        self.child = pexpect.spawn(
            sys.executable, ["-m", "reasoner"], cwd=folder, env=environment, dimensions=(100, 120), encoding="utf-8"
        )
        self.type("", "?-")

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, keys, ending):
        """Type, and wait until the screen has changed to end like this."""
        before = self.text()
        self.child.send(keys)
        deadline = time.monotonic() + 30
        while self.text() == before or not self.text().endswith(ending):
            assert time.monotonic() < deadline, self.text()
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.1))
            except pexpect.TIMEOUT:
                pass


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.child.close(force=True)


def test_answers_come_one_at_a_time(terminal):
    terminal.type("member(X, [a, b, c]).\r", "X = a")
    terminal.type(";", "X = a ;\nX = b")
    terminal.type("\r", "X = b.\n?-")


def test_a_rule_may_take_several_lines_and_is_listed(terminal):
    terminal.type("double(X, Y) :-\r", "|")
    terminal.type("Y is 2 * X.\r", "\n?-")
    terminal.type("listing(double).\r", "double(A, B) :-\n    B is 2*A.\n\ntrue.\n?-")


def test_ctrl_c_stops_a_query_and_keeps_the_knowledge(terminal):
    terminal.type("tell kept(yes).\r", "\n?-")
    terminal.type("writeln(started), repeat, fail.\r", "\nstarted")
    terminal.type("\x03", "interrupted\n?-")
    terminal.type("kept(X).\r", "X = yes.\n?-")


def test_loading_completion_and_colour(terminal, tmp_path):
    (tmp_path / "family.pl").write_text("grandparent(ann, cy).")
    terminal.type("[family].\r", "true.\n?-")
    terminal.type("grandp\t", "?- grandparent")
    terminal.type("(ann, Who)", "Who)")
    row = terminal.screen.buffer[terminal.screen.cursor.y]
    assert row[terminal.screen.cursor.x - 2].fg != row[4].fg
    terminal.type(".\r", "Who = cy.\n?-")
    terminal.type("grandparnt(_, _).\r", "did you mean grandparent/2?\n?-")
    terminal.type("help.\r", "an example.\n?-")


def test_history_outlives_the_process(terminal, tmp_path):
    terminal.type("X = remembered.\r", "X = remembered.\n?-")
    terminal.child.sendeof()
    terminal.child.expect(pexpect.EOF)
    later = Terminal(tmp_path)
    time.sleep(0.3)
    later.type("\x1b[A", "?- X = remembered.")
    later.child.close(force=True)


def test_a_trace_is_stepped_with_keys(terminal):
    terminal.type("[user].\r", "|:")
    terminal.type("p(X) :- q(X), r(X).  q(1).  r(X) :- s(X).  s(1).\nend_of_file.\n", "true.\n?-")
    terminal.type("trace, p(1).\r", "Call: (1) p(1) ?")
    terminal.type("\r", "Call: (2) q(1) ?")
    terminal.type("c", "Exit: (2) q(1) ?")
    terminal.type("r", "retry\n  Call: (2) q(1) ?")
    terminal.type("s", "skip\n  Exit: (2) q(1) ?")
    terminal.type("c", "Call: (2) r(1) ?")
    terminal.type("s", "skip\n  Exit: (2) r(1) ?")
    terminal.type("l", "leap\ntrue.\n?-")
    terminal.type("spy(s/1).\r", "true.\n?-")
    terminal.type("catch(p(1), _, true).\r", "true).\n    Call: (3) s(1) ?")
    terminal.type("a", "^\n?-")
    assert "the trace was aborted" in terminal.text()


def test_help_notes_and_undefined_answers(terminal):
    terminal.type("help(last/2).\r", "the last element of a list.\ntrue.\n?-")
    terminal.type("X = f(X).\r", "does\n?-")
    assert "false.\nnote: the occurs check refused" in terminal.text()
    terminal.type(":- table odd/1.\r", "odd/1.\n?-")
    terminal.type("odd(1) :- \\+ odd(1).\r", "odd(1).\n?-")
    terminal.type("odd(X).\r", "undefined: X = 1.\n?-")
