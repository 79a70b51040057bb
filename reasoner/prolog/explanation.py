"""Why a query succeeded, or why not. `library/explain.pl` runs it, and tells the recorder here what happens."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from reasoner.core.views import Text, Tree, View
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import Place
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound, Handle, Term

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

# How much an explanation shows: proofs, failed goals of a rule, rules of a goal, and levels of a failure.
PROOFS_SHOWN = 5
FAILURES_SHOWN = 3
RULES_SHOWN = 20
DEEPEST_FAILURE = 12
REASONS = {"built_in": "built in", "foreign": "Python", "negation": "no proof exists", "tabled": "from its table"}


@dataclass(eq=False)
class Attempt:
    """One try of a rule, with those of its goals that failed furthest along."""

    place: tuple[int, int]
    depth: int
    failures: list["Call"] = field(default_factory=list)
    unshown: int = 0
    cut: bool = False
    proofs: list[Any] = field(default_factory=list)
    # For the query itself: the last goal that raised, and the deepest recursion, each with the calls that led there.
    raised: tuple[str, list[Any], int] | None = None
    deepest: tuple[list[Any], int, Term] | None = None


@dataclass(eq=False)
class Call:
    """One call of a goal, with the rules that were tried for it."""

    within: Attempt
    position: int
    text: str
    kind: str
    attempts: list[Attempt] = field(default_factory=list)
    refutation: Any = None


@native("$kind")
def kind_of(engine: "Engine", module: Any, name: Any, arity: Any, kind: Term, owner: Term) -> Answers:
    key = module, name, arity
    if isinstance(name, str) and not engine.has(key):
        key = _catalogue.imported_from(engine.program, key) or engine.modules.owner_of(*key) or "system", name, arity
    if not isinstance(name, str) or key[0] in engine.program.libraries:
        return module, name, arity, "built_in", module
    found = "foreign" if engine.has(key, Flag.NATIVE) else "tabled" if engine.has(key, Flag.TABLED) else "rules"
    return module, name, arity, found, key[0]


@native("$note_call")
def note_call(engine: "Engine", rule: Any, position: Any, text: Any, kind: Any, call: Term) -> Answers:
    return rule, position, text, kind, Handle(Call(rule.target, position, text.text, kind))


@native("$note_rule")
def note_rule(engine: "Engine", call: Any, source: Any, line: Any, rule: Term) -> Answers:
    attempt = Attempt((source, line), call.target.within.depth + 1)
    if len(call.target.attempts) > RULES_SHOWN:
        return call, source, line, "none"
    call.target.attempts.append(attempt)
    return call, source, line, Handle(attempt) if attempt.depth < DEEPEST_FAILURE else "none"


@native("$note_failure")
def note_failure(engine: "Engine", handle: Any) -> Answers:
    call: Call = handle.target
    attempt = call.within
    if all(call.text != other.text for other in attempt.failures):
        ranked = sorted([*attempt.failures, call], key=lambda failure: -failure.position)
        attempt.failures = ranked[:FAILURES_SHOWN]
        attempt.unshown += len(ranked) > FAILURES_SHOWN
    return True


@native("$note_cut")
def note_cut(engine: "Engine", rule: Any) -> Answers:
    rule.target.cut = True
    return True


@native("$note_refutation")
def note_refutation(engine: "Engine", call: Any, steps: Term) -> Answers:
    call.target.refutation = steps
    return True


@native("$note_raise")
def note_raise(engine: "Engine", root: Any, text: Any, calls: Any, unshown: Any) -> Answers:
    root.target.raised = text.text, calls, unshown
    return True


@native("$note_depth")
def note_depth(engine: "Engine", root: Any, calls: Any, depth: Any, loop: Term) -> Answers:
    """`loop` is the predicate that is calling itself with the same goal, or `[]`."""
    root.target.deepest = calls, depth, loop
    return True


@native("$proved")
def proved(engine: "Engine", root: Any, steps: Term) -> Answers:
    if len(root.target.proofs) <= PROOFS_SHOWN:
        root.target.proofs.append(steps)
    return True


class Explanation:
    """The record of one query. Run `goal` through the entry '$explain', and then ask for the views."""

    def __init__(self, goal: Term, source_name: Callable[[int], str]) -> None:
        self.root = Attempt((0, 0), 0)
        self.goal = Compound("explain", goal, Handle(self.root))
        self.source_name = source_name
        self.variables: dict[str, str] = {}

    def views(self, status: str) -> list[View]:
        if status == "no":
            return list(self.failures(self.root))
        if status == "error":
            return self.way_to_error()
        views: list[View] = [self.proof(step) for steps in self.root.proofs[:PROOFS_SHOWN] for step in steps]
        if len(self.root.proofs) > PROOFS_SHOWN:
            views.append(Text(f"(only the first {PROOFS_SHOWN} proofs are shown)"))
        return views + self.way_to_limit() if status == "unknown" else views

    def way_to_error(self) -> list[View]:
        if self.root.raised is None:
            return []
        text, calls, unshown = self.root.raised
        tree = self.chain(calls, text, "raises the error")
        return [Tree(f"… {unshown} calls", [tree]) if unshown else tree]

    def backtrace(self) -> tuple[Place, ...]:
        """The rules that were running at the last exception. The machine saw only the interpreter's."""
        calls = [call.args[1:] for call in self.root.raised[1]] if self.root.raised else []
        return tuple(Place(name, source, self.source_name(source), line) for source, line, name in reversed(calls))

    def way_to_limit(self) -> list[View]:
        if self.root.deepest is None:
            return []
        calls, depth, loop = self.root.deepest
        views: list[View] = [self.chain(calls, f"… and on, at least {depth:,} calls deep", "")]
        if loop:
            hint = f"{loop} calls itself with the same goal, so it never ends. `:- table {loop}.` would stop that."
            views.append(Text(hint))
        return views

    def chain(self, calls: list[Any], last: str, note: str) -> Tree:
        """Calls, each within the one before."""
        labels = [(self.label(call.args[0].text), self.place("rule", *call.args[1:3])) for call in calls]
        tree = Tree(self.label(last), (), note)
        for label, place in reversed(labels):
            tree = Tree(label, [tree], place)
        return tree

    def label(self, text: str) -> str:
        """The machine's variable numbers give way to small ones. Quoted text is left alone."""

        def renamed(match: re.Match[str]) -> str:
            return match[0] if match[1] is None else self.variables.setdefault(match[1], f"_{len(self.variables) + 1}")

        return re.sub(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b_G(\d+)""", renamed, text)

    def place(self, kind: str, source: int, line: int) -> str:
        return f"{kind}, {self.source_name(source)}:{line}" if line else f"{kind}, added"

    def proof(self, step: Any) -> Tree:
        text, reason, steps = step.args
        note = self.place(reason.name, *reason.args) if isinstance(reason, Compound) else REASONS.get(reason, "")  # type: ignore[arg-type]
        return Tree(self.label(text.text), [self.proof(inner) for inner in steps], note)

    def failures(self, attempt: Attempt) -> list[Tree]:
        trees = [self.failure(call) for call in attempt.failures]
        return trees + [Tree(f"… and {attempt.unshown} more")] * bool(attempt.unshown)

    def failure(self, call: Call) -> Tree:
        label = self.label(call.text)
        if call.refutation is not None:
            return Tree(label, [self.proof(step) for step in call.refutation], "fails, since this can be proved")
        if call.kind in ("built_in", "foreign"):
            return Tree(label, (), "fails")
        if not call.attempts:
            return Tree(label, (), "fails: no clause matches" if call.kind == "rules" else "fails: not in its table")
        rules = [
            Tree(self.place("rule", *attempt.place), self.failures(attempt), "its cut rules out the rest" * attempt.cut)
            for attempt in call.attempts[:RULES_SHOWN]
        ]
        return Tree(label, rules + [Tree("… and more rules")] * (len(call.attempts) > RULES_SHOWN), "fails")
