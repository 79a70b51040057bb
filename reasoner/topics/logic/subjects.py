"""What each statement about formulas is about, made when its file is read."""

from typing import NamedTuple

from reasoner.core.errors import ReadError
from reasoner.logic.clauses import Premise
from reasoner.syntax.formula_reader import read_formula, read_term
from reasoner.syntax.formulas import Formula, free_variables
from reasoner.syntax.terms import Term, Variable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


class Sequent(NamedTuple):
    """What `prove` is asked.

    Without `premises` of its own it uses the knowledge base's, and without a `goal` a loaded file's.
    """

    goal: Formula | None
    premises: list[Formula] | None


def axiom(node: Node) -> Premise:
    label = node.first("label")
    return Premise(premises(node)[0], name_of(label.children[0]) if label else "")


def premises(node: Node) -> list[Formula]:
    return [read_formula(child) for child in node.all("formula")]


def sequent(node: Node) -> Sequent:
    goal, given = node.first("formula"), node.first("premises")
    own = premises(given) if given else [] if node.first("turnstile") else None
    return Sequent(read_formula(goal, "goal") if goal else None, own)


def closed(node: Node) -> list[Formula]:
    formulas = [read_formula(child, "goal") for child in node.all("formula")]
    if asked := [name for formula in formulas for name in free_variables(formula)]:
        raise ReadError(f"`{asked[0]}` asks for a value, which only the goal of `prove` can do", node.span)
    return formulas


def terms(node: Node) -> list[Term]:
    return [read_term(child) for child in node.all("term")]


def substitutions(node: Node) -> list[dict[Variable, Term]]:
    found: list[dict[Variable, Term]] = []
    for written in node.all("substitution"):
        found.append({})
        for binding in written.children:
            variable, value = terms(binding)
            if not isinstance(variable, Variable):
                hint = "a binding is variable/term, and the variables are u to z"
                raise ReadError(f"`{binding.children[0].text}` is not a variable", binding.span, hint)
            if found[-1].setdefault(variable, value) is not value:
                raise ReadError(f"`{variable.name}` is bound twice", binding.span)
    return found
