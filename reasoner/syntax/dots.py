"""Functional notation on dicts. Each `Dict.key` in a goal gives way to a variable, which a call of ./3 binds first.

    show(P) :- writeln(P.name).      becomes      show(P) :- .(P, name, V), writeln(V).

The reader gives `Dict.key` as '$dot'(Dict, key).
"""

from enum import Enum, auto
from typing import NamedTuple

from reasoner.syntax.terms import Compound, Term, Variable


class Role(Enum):
    """What a part of a clause is. A goal or a grammar's body gets the calls for the dots in its own data."""

    DATA = auto()
    GOAL = auto()
    QUANTIFIED = auto()  # A goal of bagof/3, whose new variables must not split its answers into groups.
    GRAMMAR = auto()


ROLES = {"?": Role.DATA, "0": Role.GOAL, "^": Role.QUANTIFIED, "/": Role.GRAMMAR}
# For each pattern of roles, the predicates whose arguments have them.
META_PREDICATES = {
    "0": ":- ?- \\+ not call once ignore time initialization assertion",
    "00": ", ; | -> *-> forall foreach call_cleanup",
    "000": "setup_call_cleanup",
    "0?": "initialization",
    "?0": ": ^ >> limit offset distinct order_by freeze when with_output_to call_with_time_limit",
    "?0?": "findall aggregate_all",
    "?0??": "findall",
    "?^?": "bagof setof aggregate",
    "0?0": "catch",
}
GRAMMAR_CONSTRUCTS = {"//": ", ; | -> *->", "/": "\\+", "0": "{}"}


def by_functor(table: dict[str, str]) -> dict[tuple[str, int], list[Role]]:
    return {(name, len(row)): [ROLES[sign] for sign in row] for row, names in table.items() for name in names.split()}


IN_GOALS, IN_GRAMMARS = by_functor(META_PREDICATES), by_functor(GRAMMAR_CONSTRUCTS)


class Visit(NamedTuple):
    """A part to rewrite. Once its arguments are under way, `first` says how many variables had been made before."""

    term: Term
    role: Role
    first: int | None = None


def conjunction(goals: list[Term]) -> Term:
    whole = goals[-1]
    for goal in goals[-2::-1]:
        whole = Compound(",", goal, whole)
    return whole


class Expansion:
    """Rewrites the parts of one clause. `calls` has those that wait for each enclosing goal, the innermost last."""

    def __init__(self) -> None:
        self.variables: list[Term] = []
        self.calls: list[list[Term]] = [[]]

    def rewritten(self, root: Term, role: Role) -> Term:
        done: list[Term] = []
        pending = [Visit(root, role)]
        while pending:
            term, role, first = pending.pop()
            parts = term.args if isinstance(term, Compound) else term if isinstance(term, list) else ()
            if not parts:
                done.append(term)
            elif first is None:
                if role is not Role.DATA:
                    self.calls.append([])
                pending.append(Visit(term, role, len(self.variables)))
                table = {} if role is Role.DATA else IN_GRAMMARS if role is Role.GRAMMAR else IN_GOALS
                roles = table.get((getattr(term, "name", ""), len(parts))) or [Role.DATA] * len(parts)
                pending += map(Visit, parts[::-1], roles[::-1])
            else:
                new = done[-len(parts) :]
                whole = self.value_of(Compound(term.name, *new)) if isinstance(term, Compound) else new
                done[-len(parts) :] = [whole if role is Role.DATA else self.after_calls(whole, role, first)]
        return done[0]

    def value_of(self, term: Compound) -> Term:
        if term.name != "$dot" or len(term.args) != 2:
            return term
        # No variable that is written can have this name.
        self.variables.append(value := Variable(f"_.{len(self.variables) + 1}"))
        self.calls[-1].append(Compound(".", *term.args, value))
        return value

    def after_calls(self, goal: Term, role: Role, first: int) -> Term:
        if calls := self.calls.pop():
            goal = conjunction([Compound("{}", conjunction(calls)), goal] if role is Role.GRAMMAR else [*calls, goal])
        made = self.variables[first:] if role is Role.QUANTIFIED else []
        return Compound("^", made, goal) if made else goal

    def clause(self, head: Term, body: Term | None) -> Term:
        """`Dict.f(X) := Value` defines f(X, Dict, Value), whose dots come after the body. Another head's come first."""
        written = head
        match head:
            case Compound(":=", (Compound("$dot", (receiver, Compound(name, arguments))), value)):
                head = Compound(name, *arguments, receiver, value)
        is_function, head = head is not written, self.rewritten(head, Role.DATA)
        own = [] if body is None else [self.rewritten(body, Role.GOAL)]
        goals = own + self.calls[0] if is_function else self.calls[0] + own
        return Compound(":-", head, conjunction(goals)) if goals else head


def without_dots(term: Term, is_goal: bool) -> Term:
    """A rule, a directive, or else a goal or a fact as `is_goal` says, with its functional notation turned to calls."""
    expansion = Expansion()
    match term:
        case Compound(":-", (head, body)):
            return expansion.clause(head, body)
        case Compound("-->", (head, body)):
            head, body = expansion.rewritten(head, Role.DATA), expansion.rewritten(body, Role.GRAMMAR)
            return Compound("-->", head, conjunction([*(Compound("{}", call) for call in expansion.calls[0]), body]))
        case Compound("=>", (Compound(",", (head, guard)), body)):
            guarded = Compound(",", head, expansion.rewritten(guard, Role.GOAL))
            return Compound("=>", guarded, expansion.rewritten(body, Role.GOAL))
        case Compound("=>", (head, body)):
            return Compound("=>", head, expansion.rewritten(body, Role.GOAL))
    return expansion.rewritten(term, Role.GOAL) if is_goal else expansion.clause(term, None)
