"""Constraint satisfaction problems."""

from reasoner.knowledge.table import Format, ModelKind, Verb

ROWS = (
    ModelKind(
        "csp",
        "csp",
        "questions.csp",
        "defines a constraint satisfaction problem",
        "csp pair(n = 3) {\n  X, Y in 1..n\n  X < Y\n}",
    ),
    Verb("solve", "solving", "questions.solve", "finds a solution, or the cheapest", "solve pair(n = 5)."),
    Verb("solutions", "solving", "questions.solutions", "lists a problem's solutions", "solutions pair."),
    Verb("count", "solving", "questions.count", "counts a problem's solutions", "count pair."),
    Verb("propagate", "solving", "questions.propagate", "narrows a problem's domains", "propagate pair given X = 2."),
    Format("col", (".col",), "questions.load_colouring"),
)
