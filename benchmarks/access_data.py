"""Generated facts for kb/access.kb, and its answers worked out in plain Python."""

import random
from collections import defaultdict

AWKWARD = ["Alice", "o'brien", "a@b.com"]


def generate(size: int, seed: int = 0) -> dict[str, list[tuple[str, ...]]]:
    """About `size` facts. The groups form a tree, with a cycle through its top."""
    rng = random.Random(seed)
    groups = [f"group{number}" for number in range(size // 100)]
    users = [*AWKWARD, *(f"user{number}" for number in range(size // 4))]
    resources = [f"doc{number}" for number in range(size // 10)]

    def rules(count: int, among: list[str]) -> list[tuple[str, ...]]:
        return sorted({(rng.choice(among), "read", rng.choice(resources)) for _ in range(count)})

    return {
        "member_of": [(user, group) for user in users for group in rng.sample(groups, 2)],
        "subgroup": [(groups[n], groups[(n - 1) // 3]) for n in range(1, len(groups))] + [(groups[0], groups[4])],
        "grant": rules(size * 2 // 5, groups[: len(groups) // 10]),
        "deny": rules(size // 10, groups[: len(groups) // 5]),
    }


class Oracle:
    def __init__(self, facts: dict[str, list[tuple[str, ...]]]) -> None:
        self.outer: dict[str, set[str]] = defaultdict(set)
        self.rules: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for inner, outer in facts["member_of"] + facts["subgroup"]:
            self.outer[inner].add(outer)
        for kind in "grant", "deny":
            for group, action, resource in facts[kind]:
                self.rules[kind, action, resource].add(group)

    def allowed(self, user: str, action: str, resource: str) -> bool:
        groups: set[str] = set()
        pending = [user]
        while pending:
            new = self.outer.get(pending.pop(), set()) - groups
            groups |= new
            pending += new
        granted, denied = (self.rules.get((kind, action, resource), set()) for kind in ("grant", "deny"))
        return bool(groups & granted) and not groups & denied
