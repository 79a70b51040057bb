"""Finding a plan: ground the actions, number them, search, and replay what was found."""

import typing
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from reasoner.core.collector import collector_paused
from reasoner.core.errors import LimitReached, counted, listed
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.results import PRIVATE, Result, plain
from reasoner.core.views import Edge, Graph, Table, Text, Vertex, View
from reasoner.planning._progression import Cheapest, Greedy
from reasoner.planning.encoding import Encoder
from reasoner.planning.grounding import LITERAL_BYTES, changing_predicates, ground
from reasoner.planning.tasks import Cost, Fact, Literal, Step, Task, fact_text
from reasoner.syntax.terms import Compound, Term

# For trying the goals one at a time, once it is known that there is no plan.
SECONDS_FOR_GOALS = 5.0
# Of a state in a picture.
MOST_DRAWN_FACTS = 12


@dataclass(frozen=True, kw_only=True)
class Planned(Result):
    """A plan, or `no` if there is none. `actions` are its steps as terms, which an agent can follow."""

    kind = "plan"
    plan: Sequence[str] | None = None
    cost: Cost | None = None
    optimal: bool | None = None
    expanded: int = 0
    actions: Sequence[Term] | None = field(default=None, metadata=PRIVATE, repr=False)

    def summary(self) -> Sequence[View]:
        if self.plan is None:
            return [Text("no plan")]
        total = f"{counted(len(self.plan), 'step')}, cost {plain(self.cost)}"
        return [Text("\n".join([*self.plan, total if self.optimal else f"{total}; there may be a cheaper plan"]))]


@entry_point
def plan(
    task: Task,
    *,
    method: typing.Literal["astar", "greedy"] = "astar",
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Planned:
    """A cheapest plan; or with `greedy` any plan, much sooner. At a limit it raises `LimitReached`."""
    limits = limits_for(timeout, limits)
    with collector_paused():
        encoder = Encoder(task.start, ground(task, limits), limits)
        steps, expanded = search(encoder, task.goal, Cheapest if method == "astar" else Greedy, limits)
    if steps is None:
        working = [why_not(encoder, task.goal, limits)] if explain else []
        return Planned(status="no", expanded=expanded, notes=task.notes, explanation=working)
    names = [*map(str, steps)]
    cost = sum(cost for cost, _ in task.replay(steps, limits))
    states = states_along(task, steps, limits) if explain or draw else []
    return Planned(
        status="yes",
        plan=names,
        cost=cost,
        optimal=method == "astar" or not cost,
        expanded=expanded,
        actions=[Compound(action.name, *arguments) if arguments else action.name for action, arguments in steps],
        notes=task.notes,
        explanation=[state_table(names, states)] if explain else (),
        pictures=[state_chain(names, states)] if draw else (),
    )


def search(
    encoder: Encoder, goal: Sequence[Literal], method: type[Cheapest] | type[Greedy], limits: Limits
) -> tuple[list[Step] | None, int]:
    """The steps to the goal, if there are any, and the number of states expanded."""
    if any(map(encoder.is_hopeless, goal)):
        return None, 0
    encoded = encoder.encode(goal)
    searcher = method(encoded, limits)
    if (operators := searcher.run()) is None:
        return None, searcher.steps
    chosen = [encoded.steps[number] for number in operators]
    return [Step(step.action, step.arguments) for step in chosen], searcher.steps


def why_not(encoder: Encoder, goal: Sequence[Literal], limits: Limits) -> Text:
    """Which goals cannot be reached even alone. Looking for them must not change the answer."""
    limits = limits.within(SECONDS_FOR_GOALS)
    lost, undecided = [], []
    for literal in goal:
        try:
            if search(encoder, [literal], Greedy, limits)[0] is None:
                lost.append(str(literal))
        except LimitReached:
            undecided.append(str(literal))
    lines = [f"No actions lead to {listed(lost)}."] if lost else []
    if undecided:
        lines.append(f"A limit was reached while trying {listed(undecided, 'and')} alone.")
    return Text("\n".join(lines) or "Each goal can be reached alone, but no reachable state has them all.")


def states_along(task: Task, steps: Sequence[Step], limits: Limits) -> list[list[str]]:
    """The start and the state after each step, without the facts that no action changes."""
    changing = changing_predicates(task)

    def shown(state: Collection[Fact]) -> list[str]:
        return sorted(fact_text(fact) for fact in state if fact[0] in changing)

    states, size = [shown(set(task.start))], 0
    for _, state in task.replay(steps, limits):
        limits.poll()
        states.append(shown(state))
        size += LITERAL_BYTES * len(states[-1])
        limits.require(size, "showing each state")
    return states


def state_table(names: Sequence[str], states: Sequence[Sequence[str]]) -> Table:
    rows = [(name, " ∧ ".join(state)) for name, state in zip(["(start)", *names], states, strict=True)]
    return Table(("action", "state"), rows)


def state_chain(names: Sequence[str], states: Sequence[Sequence[str]]) -> Graph:
    vertices = []
    for at, state in enumerate(states):
        more = [f"and {len(state) - MOST_DRAWN_FACTS} more"] if len(state) > MOST_DRAWN_FACTS else []
        note = "\n".join([*state[:MOST_DRAWN_FACTS], *more])
        vertices.append(Vertex(str(at), f"s{at}", note, "main" if at == len(names) else ""))
    return Graph(vertices, [Edge(str(at), str(at + 1), name) for at, name in enumerate(names)])
