"""What each statement about formulas is about, made when its file is read."""

from typing import NamedTuple

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source
from reasoner.logic.clauses import Premise
from reasoner.syntax._driver import Driver
from reasoner.syntax._plain import plain_axioms
from reasoner.syntax.formula_reader import read_formula, read_term
from reasoner.syntax.formulas import VARIABLE_NAME, Formula, free_variables
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Term, Variable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


class Sequent(NamedTuple):
    """What `prove` is asked.

    Without `premises` of its own it uses the knowledge base's, and without a `goal` a loaded file's.
    """

    goal: Formula | None
    premises: list[Formula] | None


def axiom(node: Node) -> list[Premise]:
    label = node.first("label")
    return [Premise(premises(node)[0], name_of(label.children[0]) if label else "")]


def more_axioms(subject: list[Premise], source: Source, position: int, notation: Notation) -> int:
    """A long run of axioms is read as one statement, which spares each the work of finding out what it is."""
    if "axiom" in notation.prefix:
        return position
    found, end = plain_axioms(Driver("logic", source), position, notation.infix | notation.postfix, Premise)
    subject += found
    return end


def names(node: Node) -> dict[str, Node]:
    return {name_of(child): child for child in node.all("called")}


def claim(node: Node) -> Sequent:
    """As for `prove`, but the goal asks for no values."""
    closed(node)
    return sequent(node)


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


def unified(node: Node) -> list[Term]:
    """The variables are u to z. But where none of those occurs and X, Y or Z does, they are capitals as in Prolog."""
    names: list[Node] = []
    functions: list[Node] = []
    pending = list(node.all("term"))
    while pending:
        part = pending.pop()
        pending += part.children
        if part.kind == "term" and part.children[0].kind in ("NAME", "PRIMED"):
            (functions if len(part.children) > 1 else names).append(part.children[0])
    if not (capitals := [name for name in names if name.text in ("X", "Y", "Z")]):
        return terms(node)
    if small := [name.text for name in names if VARIABLE_NAME.fullmatch(name.text)]:
        hint = f"write every variable in one way, and quote a constant: `'{capitals[0].text}'` or `'{small[0]}'`"
        raise ReadError(
            f"it is not clear whether `{capitals[0].text}` or `{small[0]}` is a variable", capitals[0].span, hint
        )
    # In Knows(John, X), a capital does not mark a variable.
    is_prolog = not any(name.text[0].isupper() for name in functions)
    variables = {
        name.text
        for name in names
        if (name.text[0].isupper() if is_prolog else VARIABLE_NAME.fullmatch(name.text.swapcase()))
    }
    return [read_term(child, "premise", frozenset(variables)) for child in node.all("term")]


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
