"""d-separation. A path is open when each collider on it is given or has a given descendant, and nothing else on it is.

The search is breadth-first over (variable, whether it was entered from a parent), so it finds a shortest open path.
"""

from collections import deque
from collections.abc import Collection

from reasoner.probability._planning import ancestors


def open_path(
    scopes: list[tuple[int, ...]], starts: Collection[int], ends: Collection[int], given: Collection[int]
) -> list[int] | None:
    """A path from a start to an end that the given variables leave open, if there is one."""
    children: list[list[int]] = [[] for _ in scopes]
    for *parents, child in scopes:
        for parent in parents:
            children[parent].append(child)
    activated = set(ancestors(scopes, given))
    before: dict[tuple[int, bool], tuple[int, bool] | None] = {(start, False): None for start in starts}
    frontier = deque(before)
    while frontier:
        variable, from_parent = here = frontier.popleft()
        if variable in ends:
            path = [here]
            while previous := before[path[-1]]:
                path.append(previous)
            return [variable for variable, _ in reversed(path)]
        onward = [] if variable in given else [(child, True) for child in children[variable]]
        if variable in activated if from_parent else variable not in given:
            onward += [(parent, False) for parent in scopes[variable][:-1]]
        for step in onward:
            if step not in before:
                before[step] = here
                frontier.append(step)
    return None
