"""How long each engine goes on after its timeout, and after Ctrl-C."""

import os
import signal
import time
from typing import NamedTuple

from benchmarks import workloads
from benchmarks.workloads import model
from reasoner import KnowledgeBase


class Endless(NamedTuple):
    name: str
    program: str
    question: str


def pigeons(holes: int) -> str:
    somewhere = [" ∨ ".join(f"P{p}_{h}" for h in range(holes)) for p in range(holes + 1)]
    apart = [f"¬P{a}_{h} ∨ ¬P{b}_{h}" for h in range(holes) for a in range(holes + 1) for b in range(a)]
    return "".join(f"axiom {clause}.\n" for clause in somewhere + apart)


COUNTING = "step(N, M, 1) :- M is N + 1.\nnever(-1).\n"
PARITY = model("data t", ["a, b, c", *["0, 0, 0", "0, 1, 1", "1, 0, 1", "1, 1, 0"] * 3])
SWING = model("mdp m", ["γ = 0.999999999", "δ(a, go) = b", "δ(b, go) = a", "r(a, go) = 1"])
QUEENS = model(
    "csp q(n = 40)", ["R[1..n] in 1..n", *(f"alldifferent(R[i] {s} for i in 1..n)" for s in ("", "+ i", "- i"))]
)
ENDLESS = [
    Endless("Prolog", "", "repeat, fail"),
    Endless("tabling", ":- table n/1.\nn(0).\nn(M) :- n(N), M is N + 1.", "n(-1)"),
    Endless("big integers", "", "between(1, inf, N), X is 7 ** (1000000 + N), X < 0"),
    Endless("explain ?-", "", "explain repeat, fail"),
    Endless("prover", "axiom ∀x ∃y r(x, y).\naxiom ¬r(x, x).\naxiom r(x, y) ∧ r(y, z) → r(x, z).", "prove q"),
    Endless("SAT", pigeons(14), "satisfiable"),
    Endless("cnf", "", "cnf " + " ∨ ".join(f"(A{i} ∧ B{i})" for i in range(15)) + " with simplify = true"),
    Endless("parse", model("grammar g", ["S → S S | a"]), f'parse "{"a " * 3000}"'),
    Endless("generate", model("grammar g", ["S → S S | a | b"]), "generate 100000000"),
    Endless("sampling", workloads.network(50), "P(V0 | V50) with method = likelihood_weighting, samples = 10000000000"),
    Endless("search", COUNTING, "search 0 with successor = step, goal = never"),
    Endless("ida_star", COUNTING, "search 0 with successor = step, goal = never, method = ida_star"),
    Endless("perceptron", PARITY, "learn m from t with method = perceptron, epochs = 10000000000"),
    Endless("mlp", PARITY, "learn m from t with method = mlp, epochs = 10000000000"),
    Endless("crossvalidate", PARITY, "crossvalidate t with method = mlp, folds = 2, epochs = 10000000000"),
    Endless("value iteration", SWING, "solve m with method = value_iteration, exact = false, error = 1000"),
    Endless("q_learning", workloads.mdp(2), "learn p from m with steps = 100000000000"),
    Endless("simulate", workloads.agent(2), "simulate a with steps = 100, episodes = 1000000"),
    Endless("count", QUEENS, "count q"),
    Endless("min_conflicts", QUEENS, "solve q(n = 3) with method = min_conflicts, steps = 100000000000"),
]


def after_timeout(kb: KnowledgeBase, question: str, seconds: float) -> tuple[str, float]:
    start = time.perf_counter()
    return kb.ask(question, timeout=seconds).status, time.perf_counter() - start - seconds


def after_interrupt(kb: KnowledgeBase, question: str, seconds: float) -> tuple[str, float]:
    """A timer's signal stands for Ctrl-C. A thread could not send it while a library holds the interpreter's lock."""
    outer = signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
    start = time.perf_counter()
    try:
        # Python drops an interrupt that falls in a finaliser, and a person would then press the key again.
        signal.setitimer(signal.ITIMER_REAL, seconds, 3)
        status = kb.ask(question, timeout=60).status
    except KeyboardInterrupt:
        status = "interrupted"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer)
    return status, time.perf_counter() - start - seconds


if __name__ == "__main__":
    for case in ENDLESS:
        kb = KnowledgeBase()
        kb.tell(case.program)
        stops = (stop(kb, case.question, seconds) for stop in (after_timeout, after_interrupt) for seconds in (0.5, 2))
        print(f"{case.name:16}", *(f"{status:>12} {late:6.3f} s" for status, late in stops), flush=True)
