"""Why a problem has no solution: a set of its constraints that has none, and from which none can be dropped.

Constraints are left out for as long as the rest still conflict: first by halves, and in the end one at a time. One that
was needed then is still needed later, since what remains only shrinks.
"""

from collections.abc import Callable, Sequence

from reasoner.constraints.batches import Stated
from reasoner.core.views import Table, Text, View


def minimal_conflict(count: int, is_solvable: Callable[[list[int]], bool]) -> list[int]:
    """The constraints are numbered from 0."""
    kept, size = list(range(count)), count
    while size:
        size = (size + 1) // 2
        start = 0
        while start < len(kept):
            if is_solvable(rest := kept[:start] + kept[start + size :]):
                start += size
            else:
                kept = rest
        if size == 1:
            break
    return kept


def conflict_views(conflict: Sequence[Stated]) -> list[View]:
    if not conflict:
        return [Text("The domains, with any given values, allow no solution even without the constraints.")]
    rows = [[str(span.line) if span else "", text] for _, text, span, _ in conflict]
    return [
        Text("These cannot all hold, though without any one of them the rest can:"),
        Table(["line", "constraint"], rows),
    ]
