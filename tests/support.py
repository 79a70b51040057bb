"""What many tests share."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reasoner import KnowledgeBase

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder ../shared is absent")


def needs_peer(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


def ask(question, program=""):
    kb = KnowledgeBase()
    kb.tell(program)
    return kb.ask(question)


def reasoner(*arguments, stdin="", **options):
    command = [sys.executable, "-m", "reasoner", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300, **options)


def json_lines(*arguments, **options):
    return [json.loads(line) for line in reasoner("--json", *arguments, **options).stdout.splitlines()]


def swipl(path, goal="true"):
    command = ["swipl", "-q", "-g", goal, "-t", "halt", str(path)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300).stdout


def contains(actual, expected):
    """Whether a JSON value has all that `expected` has. Numbers match to six significant digits."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            key in actual and contains(actual[key], expected[key]) for key in expected
        )
    if isinstance(expected, list):
        return isinstance(actual, list) and len(actual) == len(expected) and all(map(contains, actual, expected))
    if isinstance(expected, bool | str | None):
        return type(actual) is type(expected) and actual == expected
    return actual == pytest.approx(expected, rel=5e-6, abs=1e-9)
