"""Turns a closure round when it is called from its far end (Naughton, Ramakrishnan, Sagiv and Ullman, 1989).

Demands alone would answer `path(X, z)` by making a table for every node that reaches z, which is quadratic. But X only
passes through the recursion, so it is enough to walk back from z once, remembering where the walk began:

    path(X, Y) :- path(X, Z), edge(Z, Y).          walk(Y0, Y0).
                                                   walk(Y0, Z) :- walk(Y0, Y), edge(Z, Y).
    path(X, Y) :- edge(X, Y).                      path(X, Y0) :- walk(Y0, Y), edge(X, Y).
"""

from collections import Counter

from reasoner.prolog.datalog._joins import Kind
from reasoner.prolog.datalog.admission import Admission, chosen
from reasoner.prolog.datalog.rules import MOST_COLUMNS, MOST_SLOTS, Literal, Predicate, Rule


def passes_through(rule: Rule, call: Literal, free: int) -> bool:
    """Whether the head's free arguments are the recursive call's, and nothing else uses them."""
    uses = Counter(one for arguments in (rule.head, *(part.arguments for part in rule.body)) for one in arguments)
    heads = chosen(rule.head, free)
    return heads == chosen(call.arguments, free) and all(isinstance(one, str) and uses[one] == 2 for one in heads)


def turned_round(predicate: Predicate, pattern: int, admission: Admission) -> list[Rule] | None:
    """The rules for calls that bind these arguments, if it is such a closure.

    Calls share no part of their walks. So it must be one in which each step gives an answer, and pays for itself.
    """
    free, width = (1 << predicate.arity) - 1 & ~pattern, pattern.bit_count()
    if not (pattern and free) or len(predicate.component) > 1 or predicate.facts >= 0 or 2 * width > MOST_COLUMNS:
        return None
    steps: list[tuple[Rule, Literal]] = []
    exits: list[Rule] = []
    for rule in predicate.rules:
        calls = [literal for literal in rule.body if literal.predicate is predicate]
        size = len(rule.head) + sum(len(literal.arguments) for literal in rule.body)
        if len(calls) > 1 or size + width > MOST_SLOTS or (calls and not passes_through(rule, calls[0], free)):
            return None
        steps.append((rule, calls[0])) if calls else exits.append(rule)
    ways_out = [{part.predicate for part in rule.body} for rule in exits]
    if not steps or not all(
        any(way <= {part.predicate for part in rule.body} for way in ways_out) for rule, _ in steps
    ):
        return None
    start = tuple(f"$start{column}" for column in range(predicate.arity))
    origin = chosen(start, pattern)
    walk = Predicate(2 * width, level=predicate.level, size=predicate.size, rules=[Rule((*origin, *origin), [])])

    def so_far(rule: Rule) -> Literal:
        return Literal(Kind.MATCH, (*origin, *chosen(rule.head, pattern)), walk)

    for rule, call in steps:
        rest = [literal for literal in rule.body if literal is not call]
        walk.rules.append(Rule((*origin, *chosen(call.arguments, pattern)), [so_far(rule), *rest]))
    rules = []
    for rule in exits:
        head = tuple(start[column] if pattern >> column & 1 else one for column, one in enumerate(rule.head))
        rules.append(Rule(head, [so_far(rule), *rule.body]))
    return rules if admission.is_safe(Predicate(predicate.arity, rules=rules), pattern) else None
