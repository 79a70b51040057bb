"""Planning tasks, written in `strips` blocks or in PDDL."""

from reasoner.knowledge.topic import Format, ModelKind, Topic, Verb

TOPIC = Topic(
    __name__,
    ModelKind(
        "strips",
        "questions.strips",
        "defines a planning task",
        "strips lamp {\n  action go(x, y): at(x) ∧ door(x, y) → at(y) ∧ ¬at(x)\n"
        "  start: at(hall) ∧ door(hall, den)\n  goal: at(den)\n}",
        grammar="strips",
    ),
    Verb("plan", "questions.plan", "finds the actions that reach a goal", "plan lamp.", grammar="planning"),
    Format("pddl", (".pddl",), "questions.load_pddl"),
)
