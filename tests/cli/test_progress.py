import os
import sys

import pexpect
import pyte

from tests.support import reasoner

SLOW = ["--timeout", "1.5", "-e", "repeat, fail"]


def on_terminal(*arguments, **environment):
    command = ["-m", "reasoner", *arguments]
    child = pexpect.spawn(sys.executable, command, encoding="utf-8", env=os.environ | environment, timeout=60)
    return child.read()


def screen_of(output):
    screen = pyte.Screen(80, 24)
    pyte.Stream(screen).feed(output)
    return [line.rstrip() for line in screen.display if line.strip()]


def test_a_long_statement_shows_progress_and_then_removes_it():
    output = on_terminal(*SLOW)
    assert "running: " in output and " of 1.5 s" in output
    assert screen_of(output) == ["unknown", "(the time limit of 1.5 s was reached)"]


def test_progress_does_not_write_over_an_unfinished_line():
    output = on_terminal("--timeout", "1.5", "-e", "write(begun), flush_output, repeat, fail")
    assert screen_of(output)[0] == "begun"


def test_there_is_none_when_piped():
    assert reasoner(*SLOW).stderr == ""


def test_colour_follows_no_color():
    assert "\x1b[" in on_terminal("-e", "absent", NO_COLOR="")
    assert "\x1b[" not in on_terminal("-e", "absent", NO_COLOR="1")
