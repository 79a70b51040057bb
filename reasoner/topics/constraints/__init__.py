"""Constraint satisfaction problems."""

from reasoner.knowledge.topic import Format, ModelKind, Topic, Verb

TOPIC = Topic(
    __name__,
    ModelKind(
        "csp",
        "questions.csp",
        "defines a constraint satisfaction problem",
        "csp pair(n = 3) {\n  X, Y in 1..n\n  X < Y\n}",
        grammar="csp",
    ),
    Verb(
        "solve",
        "questions.solve",
        "finds a solution, or the cheapest",
        "solve pair(n = 5).",
        grammar="solving",
        serves=("csp",),
    ),
    Verb("solutions", "questions.solutions", "lists a problem's solutions", "solutions pair.", grammar="solving"),
    Verb("count", "questions.count", "counts a problem's solutions", "count pair.", grammar="solving"),
    Verb(
        "propagate",
        "questions.propagate",
        "narrows a problem's domains",
        "propagate pair given X = 2.",
        check="checking.check",
        grammar="solving",
    ),
    Format("col", (".col",), "questions.load_colouring"),
)
