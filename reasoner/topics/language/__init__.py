"""Grammars, and reasoning from sentences."""

from reasoner.knowledge.topic import Format, ModelKind, Topic, Verb

TOPIC = Topic(
    __name__,
    ModelKind(
        "grammar",
        "models.build",
        "defines a grammar, perhaps with features, weights and meanings",
        "grammar tiny {\n  S → Name V : $2($1)\n  Name → Tom | Fido\n  V → sleeps : sleep\n}",
        grammar="grammar",
        define="models.define",
    ),
    Verb(
        "parse",
        "questions.parse",
        "counts and shows a sentence's trees",
        'parse "Tom sleeps".',
        check="checking.check",
        grammar="sentences",
        using=("grammar",),
    ),
    Verb(
        "meaning",
        "reasoning.meaning",
        "gives a sentence's readings",
        'meaning "Tom sleeps".',
        grammar="sentences",
        using=("grammar",),
    ),
    Verb(
        "generate",
        "questions.generate",
        "lists a grammar's shortest sentences",
        "generate 10.",
        grammar="sentences",
        using=("grammar",),
    ),
    Verb(
        "axiom",
        "reasoning.axiom",
        "adds a sentence's meaning",
        'axiom "All cats sleep".',
        grammar="sentences",
        using=("grammar",),
    ),
    Verb(
        "prove",
        "reasoning.prove",
        "proves a sentence's meaning",
        'prove "Tom sleeps".',
        grammar="sentences",
        using=("grammar",),
    ),
    Format("cfg", (".cfg",), "models.load"),
    Format("pcfg", (".pcfg",), "models.load"),
    Format("fcfg", (".fcfg",), "models.load_features"),
)
