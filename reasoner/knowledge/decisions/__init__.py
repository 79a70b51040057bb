"""Markov decision processes, policies and agents."""

from reasoner.knowledge.table import ModelKind, Verb

ROWS = (
    ModelKind(
        "mdp",
        "mdp",
        "models.mdp",
        "defines a Markov decision process",
        "mdp game {\n  γ = 0.9\n  P(in | in, play) = 2/3;  P(out | in, play) = 1/3;  r(in, play) = 4\n"
        "  δ(in, quit) = out;  r(in, quit) = 9\n}",
        define="models.complete",
    ),
    ModelKind("policy", "mdp", "models.policy", "gives each state an action", "policy bold { in: play }"),
    ModelKind(
        "agent",
        "agent",
        "agents.read",
        "declares an agent",
        'agent player {\n  percepts: in, out\n  actions: play, quit\n  goals: "win"\n  environment: game\n'
        "  program: bold\n}",
        define="agents.check",
    ),
    Verb(
        "solve",
        "decisions",
        "questions.solve",
        "finds an mdp's best policy",
        "solve game as best.",
        applies="kinds.solves",
    ),
    Verb(
        "evaluate",
        "decisions",
        "questions.evaluate",
        "gives a policy's values",
        "evaluate {in: quit} using game.",
        applies="kinds.evaluates",
    ),
    Verb(
        "learn",
        "decisions",
        "questions.learn",
        "finds a policy by trial and error",
        "learn habit from game with method = q_learning.",
        applies="kinds.learns",
    ),
    Verb("simulate", "decisions", "agents.simulate", "runs an agent", "simulate player with episodes = 100."),
    Verb(
        "describe",
        "decisions",
        "agents.describe",
        "classifies an agent's environment",
        "describe player.",
        applies="kinds.describes",
    ),
    Verb(
        "save",
        "decisions",
        "models.save",
        "writes an mdp or a policy",
        'save game to "game.kb".',
        applies="kinds.saves",
    ),
)
