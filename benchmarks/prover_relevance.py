"""A goal that needs 5 of 100,000 premises, and one that needs all of 10,000: processor time to load and to prove."""

import time

from reasoner import KnowledgeBase

RULE = "axiom parent(x, y) ∧ parent(y, z) ∧ parent(z, u) ∧ parent(u, v) → far(x, v).\n"


def facts(count: int) -> str:
    return "".join(f"parent(p{n}, p{n + 1}).\n" for n in range(count))


def axioms(count: int) -> str:
    return "".join(f"axiom ∀x (kind{n}(x) → kind{n + 1}(x)).\n" for n in range(count))


def main() -> None:
    for name, text, goal in [
        ("facts", facts(100_000) + RULE, "far(p500, p504)"),
        ("half and half", facts(50_000) + axioms(50_000) + RULE, "far(p500, p504)"),
        ("axioms", axioms(100_000) + "kind500(a).", "kind504(a)"),
        ("chain of facts", facts(10_000) + "at(p0).\nat(Y) :- parent(X, Y), at(X).", "at(p10000)"),
    ]:
        kb, start = KnowledgeBase(), time.process_time()
        kb.tell(text)
        loaded = time.process_time()
        result = kb.ask(f"prove {goal} with timeout = 60")
        proved = time.process_time()
        # A long chain's lines are written when they are first read.
        used = sum(line.rule == "Premise" for line in result.proof or ())
        written = time.process_time()
        times = f"load {loaded - start:5.2f} s   prove {proved - loaded:5.2f} s   lines {written - proved:5.2f} s"
        print(f"{name:14} {times}   {result.status} from {used} premises")


if __name__ == "__main__":
    main()
