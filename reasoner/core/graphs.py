"""Strongly connected components, by Tarjan's method (1972) with a stack of its own."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def components(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> Iterator[list[Node]]:
    """The components that the roots reach. Each comes after all those that it reaches."""
    low: dict[Node, int] = {}  # For an open node, the earliest place in `open_nodes` that it reaches.
    closed: set[Node] = set()
    open_nodes: list[Node] = []
    path: list[tuple[Node, int, Iterator[Node]]] = []

    def enter(node: Node) -> None:
        low[node] = len(open_nodes)
        path.append((node, len(open_nodes), iter(successors(node))))
        open_nodes.append(node)

    for root in roots:
        if root not in low:
            enter(root)
        while path:
            node, place, untried = path[-1]
            for other in untried:
                if other not in low:
                    enter(other)
                    break
                if other not in closed:
                    low[node] = min(low[node], low[other])
            else:
                path.pop()
                if low[node] == place:
                    members = open_nodes[place:]
                    del open_nodes[place:]
                    closed.update(members)
                    yield members
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
