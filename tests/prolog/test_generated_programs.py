import warnings

import pytest

from reasoner import KnowledgeBase
from tests.prolog.generated import program
from tests.support import needs_peer, swipl


@needs_peer("swipl")
@pytest.mark.parametrize("stress", [False, True], ids=["plain", "collecting at every chance"])
# Not every seed will do: swipl 9.0.4 itself is wrong on `p :- A = B, d(A, A)`, which seed 162 makes.
@pytest.mark.parametrize("first", [200, 500])
def test_generated_programs_print_what_swipl_prints(first, stress, tmp_path, capsys):
    path = tmp_path / "generated.pl"
    path.write_text(program(range(first, first + (60 if stress else 300))))
    kb = KnowledgeBase()
    kb.prolog.program.stress = stress
    with warnings.catch_warnings(action="ignore"):
        kb.load(path)
    expected = swipl(path).splitlines()
    assert len(expected) > 900
    assert capsys.readouterr().out.splitlines() == expected
