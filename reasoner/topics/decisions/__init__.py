"""Markov decision processes, policies and agents."""

from reasoner.knowledge.topic import PREDICATE, ModelKind, Topic, Verb

WORLDS = ("vacuum", "wumpus")

TOPIC = Topic(
    __name__,
    ModelKind(
        "mdp",
        "models.mdp",
        "defines a Markov decision process",
        "mdp game {\n  γ = 0.9\n  P(in | in, play) = 2/3;  P(out | in, play) = 1/3;  r(in, play) = 4\n"
        "  δ(in, quit) = out;  r(in, quit) = 9\n}",
        grammar="mdp",
        define="models.complete",
    ),
    ModelKind("policy", "models.policy", "gives each state an action", "policy bold { in: play }", grammar="mdp"),
    ModelKind(
        "agent",
        "agents.read",
        "declares an agent",
        'agent player {\n  percepts: in, out\n  actions: play, quit\n  goals: "win"\n  environment: game\n'
        "  program: bold\n}",
        grammar="agent",
        define="agents.check",
    ),
    Verb(
        "solve",
        "questions.solve",
        "finds an mdp's best policy",
        "solve game as best.",
        grammar="decisions",
        serves=("mdp",),
    ),
    Verb(
        "evaluate",
        "questions.evaluate",
        "gives a policy's values",
        "evaluate {in: quit} using game.",
        grammar="decisions",
        serves=("policy", PREDICATE),
        built_in=("random",),
        using=("mdp",),
    ),
    Verb(
        "learn",
        "questions.learn",
        "finds a policy by trial and error",
        "learn habit from game with method = q_learning.",
        grammar="decisions",
        serves=("mdp", "agent"),
        subject=1,
    ),
    Verb("simulate", "agents.simulate", "runs an agent", "simulate player with episodes = 100.", grammar="decisions"),
    Verb(
        "describe",
        "agents.describe",
        "classifies an agent's environment",
        "describe player.",
        grammar="decisions",
        serves=("mdp", "agent"),
        built_in=WORLDS,
    ),
    Verb(
        "save",
        "models.save",
        "writes an mdp or a policy",
        'save game to "game.kb".',
        grammar="decisions",
        serves=("mdp", "policy"),
    ),
)
