"""λ-terms, and their reduction to ordinary formulas.

    (λx M)(N)  ⇒  M with N for x

Reduction is by evaluation: a binder becomes a Python function, so no name is ever substituted and none can be
captured. Reading the value back names each bound variable by its depth. So terms that differ only in those names have
the same normal form.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.syntax import formulas
from reasoner.syntax.formulas import (
    EQUALS,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    write_argument,
)
from reasoner.syntax.terms import Compound, Term, Variable

LAMBDA, APPLY, VARIABLE, CONSTANT, CHILD, STORED = "λ", "apply", "variable", "constant", "child", "stored"
QUANTIFIERS: dict[str, type[ForAll] | type[Exists]] = {"∀": ForAll, "∃": Exists}
CONNECTIVES: dict[str, Any] = {"¬": Not, "∧": And, "∨": Or, "→": Implies, "↔": Iff}
TRUTHS = {"⊤": True, "⊥": False}
BINDERS = (LAMBDA, *QUANTIFIERS)
MAX_DEPTH = formulas.MAX_DEPTH - 10
# A λ-term may reduce for ever, and this stops it.
MAX_STEPS = 1_000_000


class Expression(NamedTuple):
    """A λ-term.

    A binder, a variable and a constant have a `name`. A child's is its number, and a stored phrase's its span.
    """

    operator: str
    name: Any = None
    parts: tuple["Expression", ...] = ()


class Closure(NamedTuple):
    """The value of a binder."""

    operator: str
    body: Callable[[Any], Any]


class NotFirstOrder(Exception):
    """The reduced term is not a formula."""


def apply(function: Expression, argument: Expression) -> Expression:
    """The λ-term for a function applied to an argument, not yet reduced."""
    return Expression(APPLY, None, (function, argument))


def subexpressions(expression: Expression) -> Iterator[Expression]:
    pending = [expression]
    while pending:
        yield (part := pending.pop())
        pending += part.parts


def normalise(expression: Expression, given: Mapping[Expression, Expression], limits: Limits) -> Expression:
    """The normal form, with the `given` closed terms in place of children and stored phrases."""
    steps = depth = 0

    def enter() -> None:
        nonlocal steps, depth
        steps, depth = steps + 1, depth + 1
        if not steps & 0xFFF:
            limits.poll()
        if depth > 2 * MAX_DEPTH or steps > MAX_STEPS:
            raise ReasonerError("this meaning does not reduce: it is endless, or too large")

    def evaluate(part: Expression, scope: dict[Any, Any]) -> Any:
        nonlocal depth
        operator, name, parts = part
        if operator == VARIABLE:
            return scope[name]
        if operator in BINDERS:
            return Closure(operator, lambda value: evaluate(parts[0], scope | {name: value}))
        enter()
        if not parts:
            value = evaluate(given[part], {}) if part in given else part
        else:
            values = [evaluate(inner, scope) for inner in parts]
            if operator == APPLY and values[0].operator == LAMBDA:
                value = values[0].body(values[1])
            else:
                if operator in "∧∨":
                    values = [v for one in values for v in (one.parts if one.operator == operator else (one,))]
                value = Expression(operator, None, tuple(values))
        depth -= 1
        return value

    def read_back(value: Any, level: int, nesting: int) -> Expression:
        nonlocal depth
        if nesting > MAX_DEPTH:
            raise ReasonerError(f"a meaning may be nested at most {MAX_DEPTH} deep")
        enter()
        if isinstance(value, Closure):
            body = read_back(value.body(Expression(VARIABLE, level)), level + 1, nesting + 1)
            found = Expression(value.operator, level, (body,))
        else:
            found = value._replace(parts=tuple([read_back(part, level, nesting + 1) for part in value.parts]))
        depth -= 1
        return found

    return read_back(evaluate(expression, {}), 0, 0)


def spine(expression: Expression) -> tuple[Expression, list[Expression]]:
    """`f(x)(y)` as `f` and `[x, y]`."""
    arguments: list[Expression] = []
    while expression.operator == APPLY:
        expression, argument = expression.parts
        arguments.append(argument)
    return expression, arguments[::-1]


def variable_name(number: int, letters: str = "xyzuvw") -> str:
    return letters[number % len(letters)] + str(number // len(letters) or "")


def to_formula(expression: Expression) -> Formula | None:
    """The formula that a normal form is, if it is one. A quantifier that binds nothing is dropped."""

    def application(part: Expression) -> tuple[str, list[Term]]:
        head, arguments = spine(part)
        if head.operator != CONSTANT or not isinstance(head.name, str):
            raise NotFirstOrder
        return head.name, [term(argument) for argument in arguments]

    def term(part: Expression) -> Term:
        if part.operator in (VARIABLE, CONSTANT):
            return Variable(variable_name(part.name)) if part.operator == VARIABLE else part.name
        name, arguments = application(part)
        return Compound(name, *arguments)

    def formula(part: Expression) -> Formula:
        operator, level, parts = part
        if operator in QUANTIFIERS:
            body = formula(parts[0])
            binds = Expression(VARIABLE, level) in subexpressions(parts[0])
            return QUANTIFIERS[operator]((variable_name(level),), body) if binds else body
        if operator in CONNECTIVES:
            inner = tuple([formula(one) for one in parts])
            made: Formula = CONNECTIVES[operator](inner) if operator in "∧∨" else CONNECTIVES[operator](*inner)
            return made
        if operator == EQUALS:
            return Atom(EQUALS, (term(parts[0]), term(parts[1])))
        if operator in TRUTHS:
            return Truth(TRUTHS[operator])
        name, arguments = application(part)
        return Atom(name, tuple(arguments))

    try:
        return formula(expression)
    except NotFirstOrder:
        return None


def expression_text(expression: Expression, outer: Sequence[str] = ()) -> str:
    """A normal form. A variable that is applied to something is called p, q or r."""

    def operand(part: Expression) -> str:
        text = expression_text(part, outer)
        return f"({text})" if part.operator in (LAMBDA, "∧", "∨", "→", "↔") else text

    operator, name, parts = expression
    if operator in BINDERS:
        variable = Expression(VARIABLE, name)
        applied = any(part.operator == APPLY and part.parts[0] == variable for part in subexpressions(parts[0]))
        letters = "pqr" if applied else "xyzuvw"
        outer = [*outer, variable_name(sum(other[0] in letters for other in outer), letters)]
        return f"{operator}{outer[-1]} {expression_text(parts[0], outer) if operator == LAMBDA else operand(parts[0])}"
    if operator == APPLY:
        head, arguments = spine(expression)
        return f"{operand(head)}({', '.join([expression_text(argument, outer) for argument in arguments])})"
    if parts:
        return "¬" + operand(parts[0]) if operator == "¬" else f" {operator} ".join([operand(part) for part in parts])
    if operator == VARIABLE:
        return str(outer[name])
    return write_argument(name) if operator == CONSTANT else operator
