import pytest

from tests.support import ROOT, needs_peer, reasoner, swipl


@needs_peer("swipl")
@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/programs/*.pl")), ids=lambda path: path.stem)
def test_a_real_program_gives_swipls_answer(path):
    goal = "once(run(X)), print(X), nl"
    assert reasoner(path, "-e", f":- {goal}").stdout == swipl(path, goal) != ""
