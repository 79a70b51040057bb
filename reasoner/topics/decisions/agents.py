"""`agent`, `simulate` and `describe`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from reasoner import agents, decisions
from reasoner.agents.agent import Agent, Description, Mismatch, environment_of
from reasoner.agents.environments import Environment, ModelEnvironment
from reasoner.agents.programs import Remembering, Searching, Wandering
from reasoner.agents.simulation import Simulated
from reasoner.core.errors import ReadError, ReasonerError, listed
from reasoner.core.options import with_options_of
from reasoner.core.sources import Span
from reasoner.decisions.labels import Items, as_term, hint_among, written_label
from reasoner.decisions.model import MDP
from reasoner.decisions.policies import RANDOM
from reasoner.knowledge.options import check_options
from reasoner.knowledge.question import Question
from reasoner.syntax.terms import Compound
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, value_of
from reasoner.topics.decisions import WORLDS
from reasoner.topics.decisions.predicates import Role, can_serve, label, remembering

REQUIRED = ("percepts", "actions", "goals", "environment")
SINGLE = ("program", "memory", "sensor")
ENTRIES = (*REQUIRED, *SINGLE, "properties")
BUILT_IN: dict[str, Any] = dict(zip(WORLDS, (agents.Vacuum, agents.Wumpus), strict=True))


@dataclass(frozen=True)
class Declared(Agent):
    """An agent from an `agent` block.

    `environment` is None when it is only described in words. Names are looked up when a question is asked.
    """

    environment: Any = None
    words: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    program: Any = None
    memory: Any = None
    sensor: Any = None
    spans: dict[str, Span] = field(default_factory=dict, repr=False)

    @contextmanager
    def blaming(self, entry: str) -> Iterator[None]:
        try:
            yield
        except ReasonerError as error:
            span = self.spans.get(error.entry if isinstance(error, Mismatch) else entry)
            raise (error.at(span) if span else error) from None


def read(node: Node) -> Declared:
    """The agent that a block declares."""
    entries: dict[str, list[Node]] = {}
    options: dict[str, Node] = {}
    for entry in node.all("entry"):
        head, *items = entry.children
        if head.text not in ENTRIES:
            raise ReadError(f"an agent has no entry `{head.text}`", head.span, hint_among(head.text, ENTRIES, "it has"))
        if head.text in entries:
            raise ReadError(f"`{head.text}` is given twice", head.span)
        if items[-1].kind == "options":
            if head.text != "environment":
                raise ReadError("only the environment takes options", items[-1].span)
            options = {option.children[0].text: option for option in items.pop().children}
        if head.text in SINGLE and len(items) > 1:
            raise ReadError(f"an agent has one {head.text}", items[1].span, "a list is written in square brackets")
        entries[head.text] = items
    if absent := [f"`{name}:`" for name in REQUIRED if name not in entries]:
        raise ReadError(f"this agent lacks {listed(absent, 'and')}", node.span)

    def labels(name: str) -> list[Any]:
        return [written_label(value_of(item)) for item in entries.get(name, ())]

    def vocabulary(name: str) -> list[Any] | None:
        return None if [item.text for item in entries[name]] == ["any"] else labels(name)

    place = entries["environment"]
    environment = labels("environment")[0] if len(place) == 1 and place[0].kind != "text" else None
    if environment in BUILT_IN:
        if "timeout" in options:
            raise ReadError("an environment takes no `timeout`", options["timeout"].span, "give it to `simulate`")
        given = check_options(BUILT_IN[environment].__init__, options)
    else:
        plain = {name: value_of(option.children[1]) for name, option in options.items()}
        given = {name: foreign_value(value) for name, value in plain.items()}
    declared = Declared(
        vocabulary("percepts"),
        vocabulary("actions"),
        [*map(str, labels("goals"))],
        [str(word).replace(" ", "_") for word in labels("properties")],
        environment,
        ", ".join(map(str, labels("environment"))),
        given,
        spans={name: items[0].span for name, items in entries.items()},
        **{name: labels(name)[0] for name in SINGLE if name in entries},
    )
    with declared.blaming("properties"):
        declared.declared_traits()
    return declared


def foreign_value(value: Any) -> Any:
    if value in ("true", "false"):
        return value == "true"
    return float(value) if hasattr(value, "limit_denominator") and abs(value) < 1e300 else value


def is_runnable(question: Question, agent: Declared) -> bool:
    place = agent.environment
    return isinstance(place, Compound) or place in BUILT_IN or place in question.knowledge.models


def check(question: Question, name: str, agent: Declared) -> None:
    if is_runnable(question, agent) or agent.program is not None:
        world_of(question, agent)


def world_of(question: Question, agent: Declared) -> Environment:
    """A new environment of the kind that the agent names, checked against its declaration."""
    place, entry = agent.environment, question.knowledge.models.get(agent.environment)
    with agent.blaming("environment"):
        if entry and entry.kind == "mdp":
            if agent.options:
                raise ReasonerError("an mdp takes no options here")
            world: Environment = ModelEnvironment(entry.model, sensor_of(question, agent))
        elif agent.sensor is not None:
            raise Mismatch("a sensor needs an environment that is an mdp", "sensor")
        elif place in BUILT_IN:
            world = BUILT_IN[place](**agent.options)
        elif (
            isinstance(place, Compound)
            and (place.name, len(place.args)) == ("gym", 1)
            and isinstance(place.args[0], str)
        ):
            from reasoner.agents.gym import make

            world = environment_of(make(place.args[0], agent.options))
        else:
            names = [
                *(name for name, other in question.knowledge.models.items() if other.kind == "mdp"),
                *WORLDS,
                'gym("…")',
            ]
            raise ReasonerError(
                f"`{agent.words}` is not an environment that can be run", hint=hint_among(place, names, "there are")
            )
        agent.check(world)
    return world


def sensor_of(question: Question, agent: Declared) -> Any:
    if agent.sensor is None:
        return None
    with agent.blaming("sensor"):
        function = Role(question, "sensor", agent.sensor).function("State", "Percept")

    def sense(state: Any) -> Any:
        if (percept := function(state)) is None:
            raise Mismatch(f"the sensor gives no percept for the state `{state}`", "sensor")
        return percept

    return sense


def visible_model(world: Environment, what: str) -> MDP:
    if not (isinstance(world, ModelEnvironment) and world.sensed is world.model.states):
        raise ReasonerError(f"{what} needs an environment that is an mdp, with no sensor")
    return world.model


def learning_ground(question: Question, agent: Declared) -> Any:
    """The model where its states are the percepts, since learning in its tables is far quicker."""
    world = world_of(question, agent)
    return (
        world.model
        if isinstance(world, ModelEnvironment) and world.sensed is world.model.states
        else world.to_gymnasium()
    )


def program_for(question: Question, agent: Declared, world: Environment, notes: list[str]) -> Any:
    """The knowledge base's own names come before `random`, `optimal` and `search`."""
    program, entry = agent.program, question.knowledge.models.get(agent.program)
    if program is None:
        raise ReasonerError("this agent has no program", hint="add `program: …` to it, or `with program = random`")
    if isinstance(program, Items):
        return [written_label(action) for action in program]
    if entry and entry.kind == "policy":
        return entry.model
    if entry and entry.kind == "strips":
        from reasoner.planning import plan

        if (actions := plan(entry.model, limits=question.limits).actions) is None:
            raise ReasonerError(f"`{program}` has no plan for the agent to follow")
        return actions
    if not (isinstance(program, str | Compound) and can_serve(question, "program", program)):
        if program == RANDOM:
            return Wandering(agent.actions)
        if program == "optimal":
            return decisions.solve(visible_model(world, "`optimal`"), limits=question.limits).policy
        if isinstance(program, Compound) and (program.name, len(program.args)) == ("search", 1):
            return Searching(visible_model(world, "`search`"), written_label(program.args[0]), question.limits)
    role = Role(question, "program", program)
    notes += role.notes
    if "Memory" in role.names:
        return Remembering(remembering(role), [] if agent.memory is None else as_term(agent.memory))
    return role.function("Percept", "Action")


@with_options_of(agents.simulate)
def simulate(question: Question, *, start: Any = None, program: Any = None, **options: Any) -> Simulated:
    agent: Declared = question.model("agent", name=question.node.children[0])
    world, notes = world_of(question, agent), list[str]()
    with agent.blaming("program" if program is None else ""):
        mind = program_for(question, agent if program is None else replace(agent, program=label(program)), world, notes)
    result = agents.simulate(world, mind, agent, start=label(start), **options, **question.manner)
    return replace(result, notes=notes or ())


def describe(question: Question) -> Description:
    name = question.node.children[0]
    if name_of(name) not in question.knowledge.models and name_of(name) in BUILT_IN:
        subject = BUILT_IN[name_of(name)]()
    else:
        subject = question.model("agent", "mdp", name=name)
    if not isinstance(subject, Declared):
        return agents.describe(subject, None, name_of(name))
    world = world_of(question, subject) if is_runnable(question, subject) else None
    with subject.blaming("properties"):
        return agents.describe(world, subject, subject.words)
