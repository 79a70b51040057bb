"""Statements about the knowledge base itself."""

from reasoner.knowledge.topic import Topic, Verb

TOPIC = Topic(
    __name__,
    Verb(
        "load",
        "loading.load",
        "reads a file, replacing what it defined before",
        'load "family.kb".',
        grammar="commands",
    ),
    Verb(
        "draw",
        "drawing.draw_model",
        "shows the picture of a model or a question; `with file` saves it",
        'draw prove P, P → Q ⊢ Q with file = "proof.svg".',
        grammar="commands",
    ),
    Verb("help", "help.show_help", "lists the statements, or describes one", "help load.", grammar="commands"),
)
