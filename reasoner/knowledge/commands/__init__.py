"""Statements about the knowledge base itself."""

from reasoner.knowledge.table import Verb

ROWS = (
    Verb("load", "commands", "loading.load", "reads a file, replacing what it defined before", 'load "family.kb".'),
    Verb(
        "draw",
        "commands",
        "drawing.draw_model",
        "shows the picture of a model or a question; `with file` saves it",
        'draw prove P, P → Q ⊢ Q with file = "proof.svg".',
    ),
    Verb("help", "commands", "help.show_help", "lists the statements, or describes one", "help load."),
)
