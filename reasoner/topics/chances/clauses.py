"""Reads `P::Head; … :- Body` into ordinary clauses, as `prolog/library/chances.pl` describes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from reasoner.core.errors import ReadError
from reasoner.knowledge.statements import ClausePlace
from reasoner.syntax.terms import Compound, Term, Variable, flatten, operands, unflatten
from reasoner.syntax.text import write_term
from reasoner.topics.chances.amounts import NeedsProlog, is_tunable, marked, weights_of

MISPLACED = "a probability stands before a clause's head, as in `0.5::head :- body.`"
OWN_OPERATOR = "for an operator of your own, first declare it, as in `:- op(200, xfy, ::).`"
# Files repeat a few annotations many times.
REMEMBERED = 1 << 12


class Option(NamedTuple):
    """One head of a clause, with its annotation if it has one. A veto is a negated head."""

    amount: Term | None
    head: Term
    is_veto: bool


def translate(clause: Term, place: ClausePlace, is_problog: bool = False) -> list[Term]:
    """One for each head."""
    match clause:
        case Compound("::", (int() | float() as amount, head)) if is_flat_fact(head):
            check_written(amount)
            return [stored(head, Compound("at", *place), 1, [Compound("-", amount, head)], [], "true")]
        case Compound(":-" | "?-", (_,)):
            raise ReadError("this directive is not Prolog")
    clause, variables = named_apart(clause)
    match clause:
        case Compound(":-" | "<-", (left, body)):
            pass
        case left:
            body = "true"
    options = [*map(annotated, operands(left, ";") if isinstance(left, Compound) else [left])]
    if not is_problog and (all(own.amount is None for own in options) or any(own.is_veto for own in options)):
        raise ReadError(MISPLACED, hint=OWN_OPERATOR)
    if len(options) == 1 and options[0].amount is None:
        return [Compound(":-", options[0].head, Compound("::", body) if options[0].is_veto else body)]
    amounts = [stored_amount(option, body) for option in options]
    known: list[Any] = [*filter(is_known, amounts)]
    check_written(*known)
    # The start of `t(_)` is no part of a grounding.
    starts = [amount.args[0] for amount in amounts if isinstance(amount, Compound) and is_tunable(amount)]
    variables = [own for own in variables if own not in starts]
    heads: list[Term] = [Compound("-", amount, own.head) for amount, own in zip(amounts, options, strict=True)]
    return [
        stored(option.head, Compound("at", *place), number, heads, variables, body, option.is_veto)
        for number, option in enumerate(options, 1)
    ]


def stored_amount(option: Option, body: Term) -> Term:
    """The annotation with its symbols marked. An unknown weight also has the name that `learn` will give it."""
    if option.amount is None:
        raise ReadError(f"the head `{option.head}` has no probability", hint="write `0.5::one; 0.5::other`")
    if isinstance(option.head, Compound) and option.head.name in ("-->", "::", ":-", "<-"):
        raise ReadError(MISPLACED, hint=OWN_OPERATOR)
    amount = marked(option.amount)
    if isinstance(amount, Compound) and is_tunable(amount):
        name = write_term(option.head if body == "true" else Compound(":-", option.head, body))
        return Compound("t", amount.args[0], re.sub(r"_#\d+", "_", name), *amount.args[1:])
    return amount


def translate_problog(clause: Term, place: ClausePlace) -> list[Term]:
    """ProbLog also has `<-` in any rule, and negated heads, which veto what the other clauses prove."""
    return translate(clause, place, True)


def stored(
    head: Term, place: Term, number: int, heads: list[Term], variables: list[Term], body: Term, is_veto: bool = False
) -> Term:
    chance = Compound("::", place, number, heads, variables, body)
    return Compound(":-", head, Compound("::", chance) if is_veto else chance)


def is_flat_fact(head: Term) -> bool:
    """The usual case, which needs no search for variables."""
    if not isinstance(head, Compound):
        return type(head) is str
    return head.name.isidentifier() and head.name != "not" and all(type(part) in (str, int) for part in head.args)


@lru_cache(REMEMBERED, typed=True)
def check_written(*amounts: Any) -> None:
    with suppress(NeedsProlog):
        weights_of(amounts)


def is_known(amount: Term) -> bool:
    if isinstance(amount, list):
        raise ReadError(f"a probability must be a number, not `{write_term(amount)}`")
    return not any(isinstance(symbol, Variable) for symbol in flatten(amount))


def annotated(written: Term) -> Option:
    match written:
        case Compound("::", (amount, Compound("\\+" | "not", (head,)))) | Compound("::\\+", (amount, head)):
            return Option(amount, head, True)
        case Compound("::", (amount, head)):
            return Option(amount, head, False)
        case Compound("\\+" | "not", (head,)):
            return Option(None, head, True)
    return Option(None, written, False)


def named_apart(clause: Term) -> tuple[Term, list[Term]]:
    """The clause with a name for each `_`, since its parts are repeated; and its variables."""
    fresh: Iterator[int] = count()
    symbols = [
        Variable(f"_#{next(fresh)}") if isinstance(symbol, Variable) and symbol.name == "_" else symbol
        for symbol in flatten(clause)
    ]
    variables = dict.fromkeys(symbol for symbol in reversed(symbols) if isinstance(symbol, Variable))
    return unflatten(symbols), list(variables)
