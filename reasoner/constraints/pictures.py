"""The constraint graph. A constraint on more than two variables is a vertex of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reasoner.constraints._intervals import Op
from reasoner.constraints._network import Kind
from reasoner.constraints.flattening import Flat
from reasoner.constraints.variables import Variables
from reasoner.core.views import Edge, Graph, Vertex

# A larger graph could not be read, so only its beginning is made.
MOST_VARIABLES, MOST_CONSTRAINTS = 200, 2000


def constraint_graph(variables: Variables, flat: Flat, notes: Sequence[Any], title: str) -> Graph:
    """`notes` go under the first variables, and the rest are left out."""
    vertices = [Vertex(str(number), variables.label(number), str(note)) for number, note in enumerate(notes)]
    edges: dict[tuple[str, str], Edge] = {}
    for number, (kind, start, end) in enumerate(flat.constraints[:MOST_CONSTRAINTS].tolist()):
        code = flat.code[start:end]
        members = code[code[:, 0] == Op.VARIABLE, 1] if kind == Kind.EXPRESSION else flat.variables[start:end]
        scope = [str(member) for member in np.unique(members[members < len(notes)]).tolist()]
        if number == flat.objective or len(scope) < 2:
            continue
        links = [(scope[0], scope[1])]
        if len(scope) > 2:
            vertices.append(Vertex(f"c{number}", flat.text(number) if kind else "alldifferent", emphasis="seen"))
            links = [(f"c{number}", member) for member in scope]
        edges |= {link: Edge(*link, directed=False) for link in links}
    if len(notes) < variables.count or len(flat.constraints) > MOST_CONSTRAINTS:
        title += " (the first part)"
    return Graph(vertices, list(edges.values()), title, "spread" if len(vertices) == len(notes) else "down")
