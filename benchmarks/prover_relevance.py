"""A goal that needs 5 of 100,000 premises: the time to prove it, beside the time to load them."""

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
    ]:
        kb, start = KnowledgeBase(), time.perf_counter()
        kb.tell(text)
        loaded = time.perf_counter()
        result = kb.ask(f"prove {goal}")
        seconds = time.perf_counter() - loaded
        used = sum(line.rule == "Premise" for line in result.proof or ())
        print(f"{name:14} load {loaded - start:6.2f} s   prove {seconds:6.2f} s   {result.status} from {used} premises")


if __name__ == "__main__":
    main()
