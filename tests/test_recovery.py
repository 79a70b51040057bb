"""A timeout, a memory limit or Ctrl-C at any moment leaves a knowledge base that answers rightly.

REASONER_FUZZ sets how many moments are tried in each engine.
"""

import json
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from benchmarks.stopping import ENDLESS, Endless, after_interrupt
from reasoner import KnowledgeBase, LimitReached
from tests.support import ROOT, contains

ROUNDS = int(os.environ.get("REASONER_FUZZ", "2"))
SEED = os.environ.get("REASONER_SEED", "")
STEADY = """
:- table path/2.
:- dynamic link/2, junk/1.
link(a, b).  link(b, c).  link(c, a).
path(X, Y) :- link(X, Y).
path(X, Y) :- path(X, Z), link(Z, Y).
network lawn { P(Rain) = 0.2;  P(Wet | Rain) = 0.9;  P(Wet | ¬Rain) = 0.1 }
graph town { A -- B: 4;  A -- C: 2;  C -- B: 1 }
csp pair { X, Y in 1..3;  X < Y }
mdp once { δ(s, go) = end;  r(s, go) = 3 }
"""
# Each answer was worked out on paper.
QUESTIONS = {
    "setof(Y, path(a, Y), L)": {"answers": [{"L": "[a,b,c]"}]},
    "numlist(1, 20000, _L), sum_list(_L, S), assertz(junk(S)), retract(junk(S))": {"answers": [{"S": "200010000"}]},
    "current_output(_S), stream_property(_S, alias(A))": {"answers": [{"A": "user_output"}]},
    "prove P, P → Q ⊢ Q": {"status": "proved"},
    "P(Rain | Wet) using lawn": {"exact": "9/13"},
    "search A to B using town": {"cost": 3},
    "count pair": {"count": 3},
    'parse "x and x and x" using tiny': {"count": 2},
    "solve once": {"values": {"s": 3}},
}
MORE_PROLOG = [
    Endless("assert", "", "between(1, inf, I), atom_concat(k, I, K), assertz(junk(f(K))), fail"),
    Endless("findall", "", "findall(X, catch(between(1, inf, X), e, true), _)"),
    Endless("output", "", "with_output_to(string(_), setup_call_cleanup(true, (repeat, write(abc), fail), true))"),
    Endless("coroutines", "grow(L) :- freeze(X, true), dif(X, a), grow([X|L]).", "grow([])"),
    Endless("many tables", ":- table up/1.\nup(N) :- M is N + 1, up(M).", "up(0)"),
]


@pytest.mark.parametrize("case", ENDLESS + MORE_PROLOG, ids=lambda case: case.name)
def test_it_answers_rightly_after_any_stop(case):
    rng = random.Random(case.name + SEED)
    for stop in ["timeout", "memory", "interrupt"] * ROUNDS:
        kb = KnowledgeBase(memory=rng.randint(3 << 20, 12 << 20) if stop == "memory" else 1 << 30)
        kb.tell(STEADY + case.program)
        seconds = 10 ** rng.uniform(-4, -1)
        if stop == "interrupt":
            assert after_interrupt(kb, case.question, seconds)[0] == "interrupted"
        else:
            with suppress(LimitReached):
                assert kb.ask(case.question, timeout=0.3 if stop == "memory" else seconds).status == "unknown"
        kb.tell(":- retractall(junk(_)).\ngrammar tiny { T → T and T | x }")
        for question, expected in QUESTIONS.items():
            assert contains(kb.ask(question).to_json(), expected), (stop, seconds, question)


@pytest.mark.parametrize("tenths", [30, 39, 48, 81])
def test_a_table_abandoned_at_the_memory_limit_makes_way(tenths):
    kb = KnowledgeBase(memory=(tenths << 20) // 10)
    kb.tell(":- table n/1.\nn(0).\nn(M) :- n(N), M is N + 1.")
    assert kb.ask("n(-1)").status == "unknown"
    assert kb.holds("numlist(1, 20000, L), sum_list(L, 200010000)")


HUNGRY = {
    "recursion": ("p :- p, q.", "p"),
    "choices": ("p(N) :- M is N + 1, (p(M) ; true).", "p(0)"),
    "clauses": ("", "between(1, inf, I), assertz(f(I, I)), fail"),
    "indexes": ("", "between(1, inf, I), assertz(f(I, I, I)), f(I, _, _), f(_, I, _), f(_, _, I), fail"),
    "compiled clauses": ("", "between(1, inf, I), assertz((f(I, X) :- atom(X) ; X = g(I, I))), f(I, _), fail"),
    "atoms": ("p(I, L) :- atom_concat(k, I, K), J is I + 1, p(J, [K|L]).", "p(0, [])"),
    "strings": ("p(A) :- string_concat(A, A, B), p(B).", 'p("😀")'),
    "split": ('p(A) :- string_concat(A, A, B), split_string(B, ",", "", _), p(B).', 'p("ab,")'),
    "globals": ("", "between(1, inf, I), numlist(1, 99, L), atom_concat(k, I, K), nb_setval(K, L), fail"),
    "integers": ("p(I, L) :- X is (1 << 1000000) + I, J is I + 1, p(J, [X|L]).", "p(0, [])"),
    "a ball": ("dag(0, a) :- !.\ndag(N, f(T, T)) :- M is N - 1, dag(M, T).", "dag(40, _T), atom_length(_T, _)"),
    "a question": (
        "dag(0, a) :- !.\ndag(N, f(T, T)) :- M is N - 1, dag(M, T).",
        'dag(40, _T), ask("unify $1, a", [_T], _)',
    ),
    "writing": ("dag(0, a) :- !.\ndag(N, f(T, T)) :- M is N - 1, dag(M, T).", "dag(40, _T), term_to_atom(_T, _)"),
    "streams": ("", 'repeat, open_string("a", _), fail'),
    "distinct": ("", "distinct(X, (between(1, inf, I), numlist(1, 50, L), X = I-L)), fail"),
    **{case.name: case[1:] for case in MORE_PROLOG + ENDLESS},
}
MEASURE = """
import json, resource, sys
from reasoner import KnowledgeBase, LimitReached
program, question, memory, seconds = json.load(sys.stdin)
def peak_after(memory, seconds):
    kb = KnowledgeBase(memory=memory)
    kb.tell(program)
    status = kb.ask(question, timeout=seconds).status
    with open("/proc/self/status") as lines:
        return status, next(int(line.split()[1]) << 10 for line in lines if line.startswith("VmHWM"))
baseline = peak_after(2 << 20, 0.2)[1]
status, peak = peak_after(memory, seconds)
print(status, (peak - baseline) / memory)
"""


def growth(name, memory, seconds):
    """The status, and the peak beyond a run with next to no memory, as a multiple of the limit."""
    given = json.dumps([*HUNGRY[name], memory, seconds])
    done = subprocess.run([sys.executable, "-c", MEASURE], input=given, capture_output=True, text=True, cwd=ROOT)
    assert not done.stderr
    status, ratio = done.stdout.split()
    return status, float(ratio)


@pytest.mark.skipif(sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="it reads Linux's own count")
@pytest.mark.parametrize("name", HUNGRY)
def test_the_peak_stays_near_the_memory_limit(name):
    status, ratio = growth(name, 32 << 20, ROUNDS / 2)
    assert status == "unknown" and ratio < 1.25


def test_what_is_retracted_or_tabled_makes_way():
    kb = KnowledgeBase(memory=16 << 20)
    kb.tell(":- table under/2.  under(R, R).  under(R, F) :- R = d, under(f, F).")
    for _ in range(6):
        assert kb.holds("forall(between(1, 100000, I), assertz(f(I))), retractall(f(_))")
    assert sum(kb.holds("under(R, R)", R=number) for number in range(200_000)) == 200_000
    assert kb.holds("length(_, 500000)")


def test_facts_past_the_limit_are_refused_whole():
    kb = KnowledgeBase(memory=16 << 20)
    with pytest.raises(LimitReached):
        kb.add_facts("f", ((number, f"a{number}") for number in range(2_000_000)))
    assert kb.add_facts("f", [(1, "a")]) == 1 and list(kb.query("f(N, _)")) == [{"N": 1}]
    assert kb.holds("length(_, 500000)")


def test_work_that_cannot_be_stopped_is_not_begun():
    assert "would pass" in KnowledgeBase().ask("_X is 1 << 200000000, atom_length(_X, _)", timeout=1).reason


def test_ctrl_c_in_the_sat_solver_leaves_the_key_working():
    case = next(case for case in ENDLESS if case.name == "SAT")
    kb = KnowledgeBase()
    kb.tell(case.program)
    sender = subprocess.Popen(["sh", "-c", f"sleep 1; kill -INT {os.getpid()}"])
    with pytest.raises(KeyboardInterrupt):
        kb.ask(case.question, timeout=60)
    assert sender.wait() == 0 and signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full here")
def test_a_full_disk_under_the_output_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "reasoner", "-e", "X = 1"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"cannot write the output: no space left on device\n")
