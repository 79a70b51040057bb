"""Probabilistic rules: clauses with chances, and the questions of probability about them."""

from reasoner.knowledge.topic import ClauseKind, Format, ModelKind, Topic, Verb

OPERATORS = ((950, "xfx", "::"), (1200, "xfx", "<-"))
SHARED = {"grammar": "probability", "read": "events.read", "claims": "events.is_about_rules", "using": ("rules",)}

TOPIC = Topic(
    __name__,
    ClauseKind("::", "clauses.translate", OPERATORS),
    ClauseKind(
        "problog",
        "clauses.translate_problog",
        (*OPERATORS, (950, "xfx", "::\\+"), (900, "fy", "not")),
        library="dialect/problog",
    ),
    Format("problog", (".problog",), "", dialect="problog"),
    Verb(
        "P",
        "questions.probability",
        "gives the probability of a goal, under rules with chances",
        "P(reach(a, c) | ¬link(b, a)).",
        kind="probability",
        **SHARED,  # type: ignore[arg-type]
    ),
    Verb(
        "marginals",
        "questions.marginals",
        "gives the probability of a ProbLog file's queries, or of every uncertain atom",
        "marginals given reach(a, c).",
        bare=True,
        **SHARED,  # type: ignore[arg-type]
    ),
    Verb(
        "mpe",
        "questions.mpe",
        "finds the likeliest outcome of every chance",
        "mpe given reach(a, c).",
        bare=True,
        **SHARED,  # type: ignore[arg-type]
    ),
    Verb(
        "sample",
        "questions.sample",
        "draws worlds from rules with chances",
        "sample 5 given reach(a, c).",
        **SHARED,  # type: ignore[arg-type]
    ),
    ModelKind(
        "observations",
        "learning.observations",
        "lists what was seen in some worlds, one a line",
        "observations seen {\n  link(a, b), ¬link(b, c)\n  reach(a, c)\n}",
        grammar="observations",
    ),
    Format("observations", (".ev",), "learning.load_observations"),
    Verb("learn", "learning.learn", "fits the chances that are written t(_)", "learn from seen.", grammar="fitting"),
)
