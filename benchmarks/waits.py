"""How long a check waits while another thread runs a slow question, on kb/access.kb over 100,000 facts."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.access_data import Oracle
from benchmarks.writes import FACTS, RULES
from reasoner import KnowledgeBase

SECONDS = 2
SLOW_RULES = """
:- table pair/2, counting/1.
pair(A, B) :- member_of(A, _), member_of(B, _).
counting(0).
counting(N) :- counting(M), N is M + 1.
"""
SLOW = {
    "a loop": "repeat, fail",
    "a growing table": "counting(_)",
    "a growing planned table": "pair(_, _)",
    "lists and sorting": "repeat, findall(X, (between(1, 999999, N), X is N * 7919 mod 999983), L), msort(L, _), fail",
    "a Python predicate": "repeat, nap, fail",
    "a proof": "prove ∀x (p(x) → p(f(x))), ∀x (p(x) → ¬p(g(x))), ∀x ∀y (f(x) = f(y) → x = y), ∀x f(x) ≠ a, p(a) ⊢ q",
}

if __name__ == "__main__":
    oracle, rng = Oracle(FACTS), random.Random(0)
    for name, question in SLOW.items():
        kb = KnowledgeBase()
        kb.tell(RULES + SLOW_RULES)
        for relation, rows in FACTS.items():
            kb.add_facts(relation, rows)

        @kb.predicate
        def nap() -> bool:
            time.sleep(0.3)
            return True

        waits = []
        kb.holds("allowed(_, read, doc1), allowed(user1, read, _), fail")
        with ThreadPoolExecutor(1) as pool:
            slow = pool.submit(kb.ask, question, timeout=SECONDS)
            while not slow.done():
                user, thing = f"user{rng.randrange(25000)}", f"doc{rng.randrange(10000)}"
                time.sleep(0.003)
                start = time.perf_counter()
                verdict = kb.holds("allowed(U, read, R)", U=user, R=thing)
                waits.append(1000 * (time.perf_counter() - start))
                assert verdict == oracle.allowed(user, "read", thing)
        print(f"{name:26}{len(waits):5} checks: median {statistics.median(waits):5.1f} ms, worst {max(waits):5.1f} ms")
