"""`rules`: a decision tree as clauses, one for each way down it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.results import Result
from reasoner.core.views import Text, View
from reasoner.knowledge.predicates import Clause
from reasoner.knowledge.question import Question
from reasoner.learning import DecisionTree
from reasoner.learning._trees import TESTED
from reasoner.learning.tables import MISSING
from reasoner.syntax.terms import Compound, Term, Variable, flatten
from reasoner.syntax.text import write_term
from reasoner.syntax.values import name_of
from reasoner.topics.learning.predicates import conjunction, term_of

# Of the clauses in the answer. The program gets them all.
MOST_SHOWN = 200
# About what a goal takes as a Python term, for the memory limit.
GOAL_BYTES = 600


@dataclass(frozen=True, kw_only=True)
class Rules(Result):
    """The clauses that a tree has become. `rules` are the first of the `count` clauses."""

    kind = "rules"
    predicate: str
    count: int
    rules: Sequence[str]

    def summary(self) -> Sequence[View]:
        more = [f"% … and {self.count - len(self.rules):,} more"] * (self.count > len(self.rules))
        return [Text("\n".join([*self.rules, *more]))]


def variables_for(columns: Sequence[str]) -> dict[str, Variable]:
    names = [re.sub(r"[^A-Za-z0-9]+", "_", column).strip("_") for column in columns]
    names = [name[0].upper() + name[1:] if name[:1].isalpha() else "" for name in names]
    if "" in names or len(set(names)) < len(names):
        names = [f"X{at}" for at in range(1, len(names) + 1)]
    return dict(zip(columns, map(Variable, names), strict=True))


def comparison(variable: Variable, sign: str, threshold: float, takes_missing: bool) -> list[Term]:
    missing = Compound("==", variable, MISSING)
    if threshold == math.inf:
        return [missing if takes_missing else Compound("number", variable)]
    test = Compound("=<" if sign == "≤" else ">", variable, threshold)
    return (
        [Compound(";", Compound("->", missing, "true"), test)]
        if takes_missing
        else [Compound("number", variable), test]
    )


def none_of(variable: Variable, values: list[Term]) -> Term:
    return Compound("\\+", Compound("memberchk", variable, values))


def without(goals: list[Term], variable: Variable) -> list[Term]:
    """The goals that are still needed once the head has this variable's value."""
    return [goal for goal in goals if all(part is not variable for part in flatten(goal))]


def clauses_of(tree: DecisionTree, name: str, limits: Limits) -> Iterator[Clause]:
    """The arguments are the table's columns and then the class, and `?` is a missing value."""
    variables = variables_for(tree.inputs.columns)
    pending: list[tuple[int, bool, dict[str, Term], list[Term]]] = [(0, False, {}, [])]
    size = 0
    while pending:
        node, stops, bound, goals = pending.pop()
        limits.poll()
        limits.require(size := size + GOAL_BYTES * (len(goals) + 1), "these rules")
        if stops or (tested := int(tree.nodes_[node, TESTED])) < 0:
            used = {part for goal in goals for part in flatten(goal) if isinstance(part, Variable)}
            arguments = [
                bound.get(column, own if own in used else Variable(f"_{own.name}")) for column, own in variables.items()
            ]
            yield Compound(name, *arguments, term_of(tree.majority(node))), conjunction(goals)
            continue
        own, ways = tree.inputs.used[tested], []
        variable = variables[own.name]
        met: list[Term] = []
        for value, child, takes_missing, negated in tree.branches(node):
            if child is None:
                continue
            if own.role == "number":
                tests = comparison(variable, value, float(tree.thresholds_[node]), takes_missing)
                ways.append((child, False, bound, goals + [test for test in tests if test not in goals[-8:]]))
                continue
            if negated:
                ways.append((child, False, bound, [*goals, none_of(variable, met)]))
                met = []
                continue
            values = list(dict.fromkeys([term_of(value), value, *[MISSING] * takes_missing]))
            met += values
            if len(values) == 1:
                ways.append((child, False, bound | {own.name: value}, without(goals, variable)))
            else:
                ways.append((child, False, bound, [*goals, Compound("memberchk", variable, values)]))
        if met:
            ways.append((node, True, bound, [*goals, none_of(variable, met)]))
        pending += reversed(ways)


def rules(question: Question) -> Rules:
    knowledge, names = question.knowledge, list(question.node.all("name"))
    tree: DecisionTree = question.model("tree", name=names[0])
    name = name_of(names[1]) if names[1:] else f"{name_of(names[0])}_rule"
    if name in knowledge.models:
        raise ReasonerError(f"`{name}` is the name of a model", names[-1].span, "add `as` and another name")
    clauses, arity = list(clauses_of(tree, name, question.limits)), len(tree.inputs.columns) + 1
    question.predicates.replace_made(name, arity, clauses, knowledge.origin)
    texts = [
        write_term(head) + ("" if body == "true" else f" :- {write_term(body)}") + "."
        for head, body in clauses[:MOST_SHOWN]
    ]
    return Rules(status="yes", predicate=f"{name}/{arity}", count=len(clauses), rules=texts)
