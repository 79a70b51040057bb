"""Reads and writes a graph in the notation of `grammars/graph.lark`."""

from typing import Any

from reasoner.core.errors import MOST_ERRORS, ReadError, ReasonerError, did_you_mean, raise_together
from reasoner.search.graphs import Graph, amount
from reasoner.search.working import number_text
from reasoner.syntax.quoting import quote
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of


def read_graph(node: Node) -> Graph:
    """The graph that a `graph` block states."""
    edges, directed, lone = [], [], []
    estimates: dict[Any, dict[Any, Any]] = {}
    mentions: list[Node] = []
    errors: list[ReasonerError] = []
    for entry in node.children[1:]:
        parts = entry.children
        try:
            if entry.kind == "edge":
                cost = quantity(parts[3], "this cost") if len(parts) > 3 else 1
                edges.append((leaf(parts[0]), leaf(parts[2]), cost))
                directed.append(parts[1].kind == "one_way")
            elif entry.kind == "estimate":
                if parts[0].text != "h":
                    raise ReadError("an estimate is written `h(Vertex, Goal) = 3`", parts[0].span)
                value = quantity(parts[3], "this estimate")
                if estimates.setdefault(leaf(parts[2]), {}).setdefault(leaf(parts[1]), value) != value:
                    raise ReadError(f"h({parts[1].text}, {parts[2].text}) already has another value", entry.span)
                mentions += parts[1:3]
            else:
                lone.append(leaf(entry))
        except ReasonerError as error:
            errors.append(error.at(parts[-1].span))
    if mentions and not errors:
        known = {*lone, *(vertex for edge in edges for vertex in edge[:2])}
        strays = {leaf(mention): mention for mention in reversed(mentions) if leaf(mention) not in known}
        for mention in sorted(strays.values(), key=lambda mention: mention.start)[:MOST_ERRORS]:
            hint = did_you_mean(mention.text, map(str, known)) if len(known) < 10_000 else None
            errors.append(ReadError(f"the graph has no vertex `{mention.text}`", mention.span, hint))
    raise_together(errors)
    return Graph(edges, directed, estimates, lone)


def write_graph(graph: Graph, name: str) -> str:
    """The graph as a `graph` block."""
    names = [spelling(vertex) for vertex in graph.vertices]
    edges = zip(graph.sources, graph.targets, graph.costs, graph.both, strict=True)
    entries = [f"{names[a]} {'--' if both else '->'} {names[b]}: {spelling(cost)}" for a, b, cost, both in edges]
    entries += [names[number] for number in sorted(set(range(len(names))).difference(graph.sources, graph.targets))]
    for goal, row in graph.estimates.items():
        entries += [f"h({names[number]}, {names[goal]}) = {spelling(h)}" for number, h in row.items()]
    return "\n  ".join([f"graph {spelling(name)} {{", *entries]) + "\n}\n"


def spelling(value: Any) -> str:
    if not isinstance(value, str):
        return number_text(value)
    return value if value.isascii() and value.isidentifier() else quote(value, "'")


def leaf(node: Node) -> Any:
    if node.kind == "name":
        return name_of(node)
    text = node.text
    return int(text) if len(text) < 19 and text.isdigit() else number_of(node)


def quantity(node: Node, what: str) -> Any:
    value = leaf(node)
    return value if 0 <= value < 1e300 else amount(value, what)
