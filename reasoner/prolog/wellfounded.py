"""The well-founded semantics (Van Gelder, Ross and Schlipf, 1991), for the answers that tabling left conditional.

Those answers and their conditions are a program without variables, the *residual* one. Two steps decide it:

    Propagation     an answer is true if all of one body is, and false if each body has something false
    Unfounded sets  answers that could only be proved from each other are false

What neither step decides is undefined. With `wins(a) :- ¬wins(b).  wins(b) :- ¬wins(a).` that is both.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from reasoner.core.errors import ReasonerError
from reasoner.core.graphs import components
from reasoner.core.limits import Limits
from reasoner.core.views import Text, View
from reasoner.syntax.terms import Term

# The steps of a loop that an explanation shows.
STEPS_SHOWN = 40


class UndefinedAnswer(ReasonerError):
    """A yes or no was needed, and the well-founded semantics gives neither."""

    def __init__(self) -> None:
        super().__init__(
            "the answer is undefined: it depends on its own negation", hint="`explain` shows the loop behind it"
        )

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return UndefinedAnswer, ()


class Answer:
    """An answer that was found only under conditions. `truth` is None while it is undecided, and if it is undefined."""

    __slots__ = ("bodies", "call", "goal", "truth")
    goal: Term

    def __init__(self, call: "Call") -> None:
        self.call = call
        self.truth: bool | None = None
        self.bodies: set[tuple[Condition, ...]] = set()


class Call:
    """A table: `truth` says whether it has a true answer. As a condition it stands for its negation."""

    __slots__ = ("answers", "goal", "truth")
    goal: Term

    def __init__(self, has_answer: bool) -> None:
        self.truth: bool | None = has_answer or None
        self.answers: dict[int, Answer] = {}  # By their offsets in the table. One that is not here is true.

    def add(self, offset: int, is_new: bool, body: list["Condition"]) -> None:
        """One more proof of the answer at this offset."""
        if is_new and body:
            self.answers[offset] = Answer(self)
        answer = self.answers.get(offset)
        if not body:
            self.truth = True
        if answer is not None and not answer.truth:
            answer.bodies.add(tuple(dict.fromkeys(body)))


Condition = Answer | Call


def holds(condition: Condition) -> bool | None:
    return condition.truth if isinstance(condition, Answer) or condition.truth is None else not condition.truth


class Rule:
    """One body of an answer. `waiting` counts its conditions that are not yet true, and is negative once one fails."""

    __slots__ = ("body", "head", "waiting")

    def __init__(self, head: Answer, body: list[Condition]) -> None:
        self.head, self.body, self.waiting = head, body, len(body)


class Residue:
    """The residual program of some tables that complete together."""

    def __init__(self, calls: Sequence[Call], limits: Limits) -> None:
        self.limits = limits
        self.rules: dict[Answer, list[Rule]] = {}
        self.users: dict[Condition, list[Rule]] = defaultdict(list)
        self.decided: list[Condition] = []
        for call in limits.polling(calls):
            for answer in call.answers.values():
                bodies = (body for body in answer.bodies if all(holds(part) is not False for part in body))
                self.rules[answer] = [Rule(answer, [part for part in body if not holds(part)]) for body in bodies]
                for rule in self.rules[answer]:
                    for part in rule.body:
                        self.users[part].append(rule)
        # How many of an answer's bodies, or of a call's answers, may still be true.
        self.chances: dict[Condition, int] = {answer: len(rules) for answer, rules in self.rules.items()}
        self.chances.update((call, len(call.answers)) for call in calls)
        for node, chances in self.chances.items():
            if not chances:
                self.settle(node, False)
            elif isinstance(node, Answer) and any(not rule.waiting for rule in self.rules[node]):
                self.settle(node, True)

    def settle(self, node: Condition, truth: bool) -> None:
        if node.truth is None:
            node.truth = truth
            self.decided.append(node)

    def lose_chance(self, node: Condition) -> None:
        self.chances[node] -= 1
        if not self.chances[node]:
            self.settle(node, False)

    def propagate(self) -> None:
        while self.decided:
            self.limits.poll()
            node = self.decided.pop()
            if isinstance(node, Answer):
                self.settle(node.call, True) if node.truth else self.lose_chance(node.call)
            for rule in self.users.get(node, ()):
                if rule.waiting > 0 and holds(node):
                    rule.waiting -= 1
                    if not rule.waiting:
                        self.settle(rule.head, True)
                elif rule.waiting > 0:
                    rule.waiting = -1
                    self.lose_chance(rule.head)

    def unfounded(self, answers: list[Answer]) -> list[Answer]:
        """Those of these answers that cannot be proved, even if all else that is undecided is taken to hold."""
        unproved = {answer for answer in answers if answer.truth is None}
        live = (rule for answer in unproved for rule in self.rules[answer] if rule.waiting > 0)
        needs = {rule: sum(part in unproved for part in rule.body) for rule in self.limits.polling(live)}
        ready = [rule.head for rule, count in needs.items() if not count]
        while ready:
            if (answer := ready.pop()) in unproved:
                unproved.remove(answer)
                for rule in self.users.get(answer, ()):
                    if rule in needs:
                        needs[rule] -= 1
                        if not needs[rule]:
                            ready.append(rule.head)
        return list(unproved)

    def rests_on(self, node: Condition) -> Iterable[Condition]:
        if isinstance(node, Call):
            return [answer for answer in node.answers.values() if answer.truth is None and answer in self.rules]
        live = (rule for rule in self.rules.get(node, ()) if rule.waiting > 0)
        return [part for rule in live for part in rule.body if part.truth is None and part in self.chances]


def decide(calls: Sequence[Call], limits: Limits) -> None:
    """Give each answer and call its truth. An undefined answer keeps the undefined parts of its bodies."""
    residue = Residue(calls, limits)
    residue.propagate()
    undecided: list[Condition] = [answer for answer in residue.rules if answer.truth is None]
    for members in list(limits.polling(components(undecided, residue.rests_on))):
        while unfounded := residue.unfounded([node for node in members if isinstance(node, Answer)]):
            for answer in unfounded:
                residue.settle(answer, False)
            residue.propagate()
    for answer, rules in residue.rules.items():
        live = [rule for rule in rules if rule.waiting > 0 and answer.truth is None]
        answer.bodies = {tuple(part for part in rule.body if part.truth is None) for rule in live}


def causes(node: Condition) -> list[Condition]:
    """What leaves this undefined, in an order that is the same in every run."""
    if isinstance(node, Call):
        return [answer for answer in node.answers.values() if answer.truth is None]
    return sorted({part for body in node.bodies for part in body}, key=lambda part: str(part.goal))


def shortest_way(start: Condition, is_end: Callable[[Condition], bool]) -> list[Condition]:
    """The nodes after `start` on a shortest way to an end."""
    before: dict[Condition, Condition] = {}
    pending = deque([start])
    while True:
        node = pending.popleft()
        for cause in causes(node):
            if is_end(cause):
                way = [cause]
                while node is not start:
                    way.append(node)
                    node = before[node]
                return way[::-1]
            if cause not in before:
                before[cause] = node
                pending.append(cause)


def loop_behind(condition: Condition, show: Callable[[Term], str]) -> View:
    """The way from an undefined condition to a loop through negation, and once round it."""
    loops = (members for members in components([condition], causes) if len(members) > 1)
    on_loop = {node for members in loops for node in members if isinstance(node, Call)}
    way = [condition] if condition in on_loop else [condition, *shortest_way(condition, on_loop.__contains__)]
    negated = way[-1]
    way += shortest_way(negated, lambda node: node is negated)
    lines: list[str] = []
    for node, cause in zip(way, way[1:], strict=False):
        if isinstance(node, Answer):
            line = f"{show(node.goal)} needs " + ("\\+ " if isinstance(cause, Call) else "") + show(cause.goal)
        elif node.goal != cause.goal:
            line = f"{show(node.goal)} may have the answer {show(cause.goal)}"
        else:
            continue
        if line not in lines[:STEPS_SHOWN]:
            lines.append(line)
    if len(lines) > STEPS_SHOWN:
        lines[STEPS_SHOWN - 1 : -1] = [f"… and {len(lines) - STEPS_SHOWN} more steps"]
    ending = f"So {show(negated.goal)} depends on its own negation, and is undefined."
    return Text("\n".join([*lines, ending]))
