"""Which ports of a trace are shown, and what a person at the prompt says to do next.

`library/explain.pl` runs the goal, and comes here at each Call, Exit, Redo and Fail of Byrd's box model.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError
from reasoner.prolog.builtins.declarations import indicators, unqualified
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.errors import domain_error
from reasoner.syntax.terms import Compound, Term, operands

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

ACTIONS = {**dict.fromkeys("c \r\n", "creep"), "s": "skip", "l": "leap", "r": "retry", "a": "abort"}
KEYS = "Enter creeps to the next port, s skips this goal, l leaps to a spy point, r retries this goal, a aborts\n"
PORTS = frozenset(("Call", "Exit", "Redo", "Fail"))
# What leash/1 and visible/1 call each set of ports.
PORT_SETS = {port.lower(): frozenset([port]) for port in PORTS} | {
    "all": PORTS,
    "full": PORTS,
    "tight": PORTS - {"Exit"},
    "half": frozenset(("Call", "Redo")),
    "loose": frozenset(["Call"]),
}
# Deeper calls are indented no further, so that they stay on the screen.
DEEPEST_INDENT = 30


class Tracer:
    """The state of tracing. With `read_key`, which the prompt supplies, it waits at each port that it shows."""

    def __init__(self) -> None:
        self.read_key: Callable[[], str] | None = None
        self.spied: set[tuple[str, int | None]] = set()  # None stands for any arity.
        self.leaping = False
        self.visible = self.leashed = PORTS  # The ports that are shown, and those at which it waits.
        self.deepest = math.inf  # While a goal is being skipped, its depth.

    def shows(self, depth: int, name: str, arity: int) -> bool:
        if depth > self.deepest:
            return False
        return not self.leaping or (name, arity) in self.spied or (name, None) in self.spied

    def obey(self, action: str, port: str, depth: int) -> None:
        if action == "abort":
            raise ReasonerError("the trace was aborted")
        self.leaping = action == "leap"
        self.deepest = depth if action == "skip" and port in ("Call", "Redo") else math.inf


def spy_points(predicates: Term) -> list[tuple[str, int | None]]:
    points: list[tuple[str, int | None]] = []
    for item in operands(unqualified(predicates)[1]):
        points += [(item, None)] if isinstance(item, str) else [key[1:] for key in indicators(item)]
    return points


@native("$tracing")
def tracing(engine: "Engine", on: Term) -> Answers:
    engine.entry = "$trace" if on == "true" else "$debug" if engine.tracer.spied else "call"
    return True


@native("spy")
def spy(engine: "Engine", predicates: Term) -> Answers:
    engine.tracer.spied.update(spy_points(predicates))
    return engine.entry == "$trace" or tracing(engine, "false")


@native("nospy")
def nospy(engine: "Engine", predicates: Term) -> Answers:
    for name, arity in spy_points(predicates):
        engine.tracer.spied -= {
            point for point in engine.tracer.spied if point[0] == name and arity in (None, point[1])
        }
    return engine.entry == "$trace" or tracing(engine, "false")


@native("nodebug")
def nodebug(engine: "Engine") -> Answers:
    engine.tracer.spied.clear()
    return tracing(engine, "false")


def changed_ports(ports: frozenset[str], changes: Term) -> frozenset[str]:
    """After `+Name` or `-Name`, or a list of those. A bare name adds."""
    for change in operands(changes):
        match change:
            case Compound("-", (str(name),)) if name in PORT_SETS:
                ports -= PORT_SETS[name]
            case Compound("+", (str(name),)) | str(name) if name in PORT_SETS:
                ports |= PORT_SETS[name]
            case _:
                raise domain_error("port", change)
    return ports


@native("$leash")
def leash(engine: "Engine", changes: Term) -> Answers:
    engine.tracer.leashed = changed_ports(engine.tracer.leashed, changes)
    return True


@native("$visible")
def visible(engine: "Engine", changes: Term) -> Answers:
    engine.tracer.visible = changed_ports(engine.tracer.visible, changes)
    return True


@native("$begin_trace")
def begin_trace(engine: "Engine", action: Any) -> Answers:
    engine.tracer.obey(action, "Call", 0)
    return True


@native("$is_shown")
def is_shown(engine: "Engine", depth: Any, name: Any, arity: Any) -> Answers:
    return engine.tracer.shows(depth, name, arity)


@native("$port")
def port(engine: "Engine", name: Any, depth: Any, text: Any, action: Term) -> Answers:
    tracer, line = engine.tracer, f"{'  ' * min(depth, DEEPEST_INDENT)}{name}: ({depth + 1}) {text.text}"
    tracer.deepest = math.inf  # A goal that was being skipped has ended.
    if name not in tracer.visible:
        return name, depth, text, "creep"
    if tracer.read_key is None or name not in tracer.leashed:
        engine.streams.writing.output.write(line + "\n")
        return name, depth, text, "creep"
    output = engine.streams.standard.output
    while True:
        output.write(("\n" if output.column else "") + line + " ? ")
        output.flush()
        with engine.limits.paused():
            chosen = ACTIONS.get(tracer.read_key())
        output.write(f"{chosen}\n" if chosen else "\n" + KEYS)
        if chosen:
            tracer.obey(chosen, name, depth)
            return name, depth, text, chosen
