"""Every `%=>` line in kb/ is what the question before it must answer."""

import json

import pytest

from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.runner import Runner
from tests.support import ROOT, SHARED, contains, needs_shared, reasoner

EXAMPLES = sorted(ROOT.glob("kb/*.kb"))


def check(path):
    lines = path.read_text("utf-8").splitlines()
    expected = [json.loads(line[3:]) for line in lines if line.startswith("%=>")]
    done = reasoner("--json", path)
    actual = [json.loads(line) for line in done.stdout.splitlines()]
    assert bool(done.returncode) == any(wanted.get("status") == "error" for wanted in expected), actual
    assert len(actual) == len(expected)
    for answer, wanted in zip(actual, expected, strict=True):
        assert contains(answer, wanted), (answer, wanted)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_gives_its_answers(path):
    check(path)


@needs_shared
def test_the_course_files_behind_the_examples_give_their_answers():
    originals = [SHARED / "examples" / path.name for path in EXAMPLES]
    for path in filter(lambda path: path.exists(), originals):
        check(path)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_drawing_changes_no_answer(path):
    def answers(illustrates):
        results = []
        load_file(Runner(Knowledge(), results.append, illustrates=illustrates), str(path))
        return [result.to_json() for result in results]

    assert answers(True) == answers(False)
