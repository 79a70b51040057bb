"""Graphs, maps, and state spaces given by rules."""

from reasoner.knowledge.topic import Format, ModelKind, Topic, Verb

TOPIC = Topic(
    __name__,
    ModelKind(
        "graph",
        "models.graph",
        "defines a graph with costs and estimates",
        "graph roads {\n  A -- B: 2;  B -> C: 3;  A -> C: 9\n  h(A, C) = 4\n}",
        grammar="graph",
    ),
    Verb(
        "search",
        "questions.search",
        "finds a path",
        "search A to C with method = astar.",
        check="checking.check",
        grammar="search",
        using=("graph", "map"),
    ),
    Verb(
        "compare",
        "questions.compare",
        "tabulates every search method",
        "compare A to C.",
        grammar="search",
        using=("graph", "map"),
    ),
    Verb(
        "save",
        "models.save",
        "writes a graph or map",
        'save roads to "roads.kb".',
        grammar="search",
        serves=("graph", "map"),
    ),
    Format("movingai", (".map",), "models.load_map"),
)
