"""Grammars, and reasoning from sentences."""

from reasoner.knowledge.table import Format, ModelKind, Verb

ROWS = (
    ModelKind(
        "grammar",
        "grammar",
        "models.build",
        "defines a grammar, perhaps with features, weights and meanings",
        "grammar tiny {\n  S → Name V : $2($1)\n  Name → Tom | Fido\n  V → sleeps : sleep\n}",
        define="models.define",
    ),
    Verb("parse", "sentences", "questions.parse", "counts and shows a sentence's trees", 'parse "Tom sleeps".'),
    Verb("meaning", "sentences", "reasoning.meaning", "gives a sentence's readings", 'meaning "Tom sleeps".'),
    Verb("generate", "sentences", "questions.generate", "lists a grammar's shortest sentences", "generate 10."),
    Verb("axiom", "sentences", "reasoning.axiom", "adds a sentence's meaning", 'axiom "All cats sleep".'),
    Verb("prove", "sentences", "reasoning.prove", "proves a sentence's meaning", 'prove "Tom sleeps".'),
    Format("cfg", (".cfg",), "models.load"),
    Format("pcfg", (".pcfg",), "models.load"),
)
