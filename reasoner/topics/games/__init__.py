"""Games, written as trees or given by rules."""

from reasoner.knowledge.topic import ModelKind, Topic, Verb

TOPIC = Topic(
    __name__,
    ModelKind(
        "game",
        "questions.game",
        "defines a game tree",
        "game pick {\n  max Root -> Left, Toss\n  min Left -> 3, 12\n  chance Toss -> 1/2: 10, 1/2: 0\n}",
        grammar="game",
    ),
    Verb(
        "play",
        "questions.play",
        "finds a game's value and best move",
        "play pick.",
        grammar="playing",
        check="checking.check",
    ),
)
