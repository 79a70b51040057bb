import os
import subprocess
import sys
import warnings

import pytest

from reasoner import KnowledgeBase
from reasoner.knowledge.base import knowledge_of
from tests.prolog.generated import program
from tests.prolog.mixed import differences
from tests.support import ROOT, needs_peer, swipl

CHECKED = ROOT / "build" / "checked"
RUNTIMES = ("libasan.so", "libstdc++.so")


@needs_peer("swipl")
@pytest.mark.parametrize("stress", [False, True], ids=["plain", "collecting at every chance"])
# Not every seed will do: swipl 9.0.4 itself is wrong on `p :- A = B, d(A, A)`, which seed 162 makes.
@pytest.mark.parametrize("first", [200, 500])
def test_generated_programs_print_what_swipl_prints(first, stress, tmp_path, capsys):
    path = tmp_path / "generated.pl"
    path.write_text(program(range(first, first + (60 if stress else 300))))
    kb = KnowledgeBase()
    knowledge_of(kb).prolog.program.stress = stress
    with warnings.catch_warnings(action="ignore"):
        kb.load(path)
    expected = swipl(path).splitlines()
    assert len(expected) > 900
    assert capsys.readouterr().out.splitlines() == expected


@needs_peer("swipl")
@pytest.mark.parametrize("stress", [False, True], ids=["plain", "collecting at every chance"])
def test_mixed_constructs_print_what_swipl_prints(stress):
    assert list(differences(0, 600 if stress else 3000, stress)) == []


@needs_peer("swipl")
@pytest.mark.skipif(not (CHECKED / "reasoner").is_dir(), reason="there is no sanitizer build: run `make checked`")
def test_mixed_constructs_on_the_sanitizer_build():
    libraries = [subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip() for name in RUNTIMES]
    settings = {"LD_PRELOAD": " ".join(libraries), "PYTHONMALLOC": "malloc", "ASAN_OPTIONS": "detect_leaks=0"}
    environment = os.environ | settings | {"PYTHONPATH": os.pathsep.join([str(CHECKED), str(ROOT)])}
    # With -P, the checkout's own build does not come first.
    command = [sys.executable, "-P", "-m", "tests.prolog.mixed", "1000", "4500"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("0 of 4500 queries differ\n", "")
