"""Graphs, maps, and state spaces given by rules."""

from reasoner.knowledge.table import Format, ModelKind, Verb

ROWS = (
    ModelKind(
        "graph",
        "graph",
        "models.graph",
        "defines a graph with costs and estimates",
        "graph roads {\n  A -- B: 2;  B -> C: 3;  A -> C: 9\n  h(A, C) = 4\n}",
    ),
    Verb("search", "search", "questions.search", "finds a path", "search A to C with method = astar."),
    Verb("compare", "search", "questions.compare", "tabulates every search method", "compare A to C."),
    Verb("save", "search", "models.save", "writes a graph or map", 'save roads to "roads.kb".'),
    Format("movingai", (".map",), "models.load_map"),
)
