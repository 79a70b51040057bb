"""Every engine can be stopped, and input past a limit is refused within a small memory cap."""

import gc
import json
import os
import resource
import subprocess
import sys

import pytest

from benchmarks.stopping import ENDLESS, after_interrupt, after_timeout, pigeons
from reasoner import KnowledgeBase
from reasoner.core.collector import collector_paused
from reasoner.logic.sat import SatSolver
from tests.support import ROOT, reasoner

MILLION = 10**6
HUGE = {
    "an array": "csp c { Row[1..10**12] in 1..2 }\nsolve c.",
    "a power in a model": "csp c { X in 1..2**(10**10) }\nsolve c.",
    "a comprehension": "csp c { X in 1..2;  X ≠ i for i in 1..10**12 }\nsolve c.",
    "a power": "?- X is 2**(10**10).",
    "a shift": "?- X is 1 << (10**11).",
    "a list": "?- length(L, 100000000000).",
    "a term": "?- functor(T, f, 200000000).",
    "a text": '?- format(atom(A), "~*c", [100000000000, 65]).',
    "recursion": "p :- p, q.\n?- p.",
    "brackets in a query": "?- " + "(" * MILLION,
    "brackets in a formula": "prove " + "(" * MILLION + "P" + ")" * MILLION + ".",
    "negations": "prove " + "¬" * MILLION + "P.",
    "brackets in a grammar": "grammar g { S → " + "(" * MILLION + "a" + ")" * MILLION + " }",
    "brackets in a probability": "network n { P(A) = " + "(-" * MILLION + "1" + ")" * MILLION + " }",
    "brackets in a constraint": "csp c { X in 1..2;  X = " + "(-" * MILLION + "1" + ")" * MILLION + " }",
    "brackets in an option": "prove P with timeout = " + "[" * MILLION + "]" * MILLION + ".",
    "a truth table": "truthtable " + " ∧ ".join(f"P{i}" for i in range(60)) + ".",
    "a normal form": "dnf " + " ∧ ".join(f"(A{i} ∨ B{i})" for i in range(60)) + ".",
    "a number": "network n { P(A) = 1e-999999999 }",
    "a layer": "data t { a, b;  0, 1;  1, 0 }\nlearn m from t with method = mlp, hidden = [1000000, 1000000].",
    "samples": "network n { P(A) = 0.5 }\nsample 1000000000000.",
}


def cap_memory():
    # The sanitizers reserve terabytes.
    if "LD_PRELOAD" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))


@pytest.mark.parametrize("name", HUGE)
def test_too_much_is_refused(name, tmp_path):
    (tmp_path / "a.kb").write_text(HUGE[name], "utf-8")
    done = reasoner("--json", "--memory", "200M", "--timeout", "60", tmp_path / "a.kb", preexec_fn=cap_memory)
    last = json.loads(done.stdout.splitlines()[-1])
    cause = last.get("reason") or last["message"]
    assert done.stderr == "" and last["status"] in ("unknown", "error")
    assert "time limit" not in cause and "computer's memory" not in cause and "Python" not in cause and len(cause) < 300


@pytest.mark.parametrize("case", ENDLESS, ids=lambda case: case.name)
def test_it_stops_and_the_knowledge_base_stays_usable(case):
    kb = KnowledgeBase()
    kb.tell(case.program + "\nstill(here).")
    assert after_timeout(kb, case.question, 0.1)[0] == "unknown"
    assert after_interrupt(kb, case.question, 0.1)[0] == "interrupted"
    assert kb.holds("still(here)") and kb.ask("valid P → P").status == "yes"


def test_a_proof_that_runs_out_of_time_gives_its_memory_back_at_once():
    kb = KnowledgeBase()
    kb.tell(pigeons(14))
    with collector_paused():
        before = sum(type(item) is SatSolver for item in gc.get_objects())
        assert kb.ask("satisfiable", timeout=0.5).status == "unknown"
        assert sum(type(item) is SatSolver for item in gc.get_objects()) == before


@pytest.mark.parametrize("options", [[], ["--json"], ["--latex"], ["--each"]], ids=str)
def test_a_closed_pipe_ends_quietly(options):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "reasoner", ROOT / "kb" / "logic.kb", *options]
    assert subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=120).stderr == b""
    os.close(writing)


@pytest.mark.parametrize("options", [[], ["--json"]], ids=str)
def test_a_terminal_that_has_only_ascii(options):
    done = reasoner(ROOT / "kb" / "logic.kb", *options, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "") and "\\u2200" in done.stdout
