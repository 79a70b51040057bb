"""Tables and learned models as predicates of the program."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError, ReasonerWarning
from reasoner.core.limits import Limits
from reasoner.knowledge.predicates import Clause
from reasoner.learning.tables import MISSING, NUMERAL, Column, Table, as_table, plain_number
from reasoner.prolog.errors import PrologError, iso_error
from reasoner.syntax.terms import Compound, String, Term, Variable, is_ground

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# A table with more cells than this makes its facts when they are first called.
MANY_CELLS = 100_000
# Facts that are made between two polls.
BLOCK = 4096


def term_of(text: str) -> Term:
    """Text that a number would be written as is that number."""
    if text == "-0" or not NUMERAL.fullmatch(text):
        return text
    return int(text) if "." not in text else float(text) if f"{float(text)}" == text or len(text) < 17 else text


def value_terms(column: Column) -> list[Term]:
    values = column.values or []
    return [*(values if column.literal else map(term_of, values)), MISSING]


def conjunction(goals: list[Term]) -> Term:
    """The goals as a clause's body."""
    body = goals[-1] if goals else "true"
    for goal in reversed(goals[:-1]):
        body = Compound(",", goal, body)
    return body


def offer_clauses(
    knowledge: "Knowledge", name: str, arity: int, clauses: Iterable[Clause], are_data: bool = False
) -> None:
    """A model is of use even if it cannot be a predicate."""
    try:
        knowledge.predicates.replace_made(name, arity, clauses, knowledge.origin, are_data)
    except ReasonerError as error:
        if knowledge.runner:
            knowledge.runner.warn(ReasonerWarning(f"`{name}` is not a predicate, because {error.message}"))


def facts_of(name: str, table: Table, limits: Limits) -> Iterator[list[Clause]]:
    terms = [value_terms(column) for column in table.columns]
    for start in range(0, table.size, BLOCK):
        limits.poll()
        parts = []
        for column, own in zip(table.columns, terms, strict=True):
            cells = column.cells[start : start + BLOCK].tolist()
            numbers = (plain_number(cell) if cell == cell else MISSING for cell in cells)
            parts.append(numbers if column.values is None else map(own.__getitem__, cells))
        yield [(Compound(name, *row), "true") for row in zip(*parts, strict=True)]


def waiting_clause(name: str, arity: int) -> Clause:
    """The new call tries every clause, so the cut drops those that were added after this one."""
    head = Compound(name, *(Variable(f"A{at}") for at in range(arity)))
    return head, conjunction(
        [Compound(":", "system", Compound("ask", String("facts $1"), [name], Variable())), "!", head]
    )


def is_written(knowledge: "Knowledge", name: str, arity: int) -> bool:
    return knowledge.predicates.clause_count(name, arity) > 0


def forget(knowledge: "Knowledge", name: str) -> None:
    """The clauses that were made for this name before."""
    for arity in knowledge.predicates.arities(name):
        knowledge.predicates.remove_made(name, arity)


def define_table(knowledge: "Knowledge", name: str, table: Table) -> None:
    """Name a table, and make its rows the facts of a predicate of that name."""
    forget(knowledge, name)
    knowledge.define(name, "data", table)
    arity = len(table.columns)
    if table.size * arity > MANY_CELLS and not is_written(knowledge, name, arity):
        offer_clauses(knowledge, name, arity, [waiting_clause(name, arity)])
    else:
        facts = (fact for block in facts_of(name, table, Limits()) for fact in block)
        offer_clauses(knowledge, name, arity, facts, table.from_python)


def add_table(knowledge: "Knowledge", name: str, data: Any, columns: Sequence[str] | None) -> Table:
    table = replace(as_table(data, columns).dense(), from_python=True)
    with knowledge.lock:
        define_table(knowledge, name, table)
    return table


def make_facts(knowledge: "Knowledge", name: str, table: Table, limits: Limits) -> None:
    """All of them or, if a limit is reached, none."""
    arity, origin = len(table.columns), knowledge.models[name].origin
    if not knowledge.predicates.starts_with_made(name, arity):
        return
    limits.require(table.size * (8 * arity + 150), f"the facts of `{name}`")
    knowledge.predicates.remove_made(name, arity)
    try:
        for block in facts_of(name, table, limits):
            knowledge.predicates.add_made(name, arity, block, origin, table.from_python)
    except BaseException:
        knowledge.predicates.replace_made(name, arity, [waiting_clause(name, arity)], origin)
        raise


class Reference:
    """The machine keeps every function that it is given, and must not keep every model that was ever taught."""

    def __init__(self, model: Any) -> None:
        self.model = weakref.ref(model)

    def __reduce__(self) -> tuple[Any, ...]:
        return (Reference, (model,)) if (model := self.model()) is not None else (Reference, (Reference,))


def example_of(term: Term) -> Any:
    """A text, a list of values, or a list of `Column = Value`."""
    if not is_ground(term):
        raise iso_error("instantiation_error")
    if not isinstance(term, list):
        return term.text if isinstance(term, String) else term
    pairs = [item.args for item in term if isinstance(item, Compound) and item.name in "=-:" and len(item.args) == 2]
    if len(pairs) == len(term):
        return {str(example_of(name)): example_of(value) for name, value in pairs}
    return [example_of(item) if isinstance(item, String) else item for item in term]


def classes_of(
    reference: Reference, example: Term, wanted: Term, label: Term, share: Term
) -> Iterator[tuple[Term, ...]]:
    try:
        result = reference.model().classify(example_of(example))  # type: ignore[union-attr]
    except PrologError:
        raise
    except ReasonerError as error:
        raise iso_error("domain_error", Compound("example", String(error.message)), example) from None
    given = [result.label] if result.labels is None else result.labels
    shares = result.distribution if wanted == "all" and result.distribution else dict.fromkeys(given, 1)
    for name, own in sorted(shares.items(), key=lambda pair: -pair[1]):
        yield example, wanted, name if label == name else term_of(name), float(own)


def define_model(knowledge: "Knowledge", name: str, kind: str, model: Any) -> None:
    """`name(Example, Label)` gives the class, and `name(Example, Label, P)` each class with its probability."""
    forget(knowledge, name)
    knowledge.define(name, kind, model)
    function = partial(classes_of, Reference(model))
    vars(function)["__name__"] = hidden = f"$classes of {name}"
    knowledge.predicates.define(function)
    example, label, share = map(Variable, ("Example", "Label", "P"))
    for wanted, head in ("best", Compound(name, example, label)), ("all", Compound(name, example, label, share)):
        if not is_written(knowledge, name, len(head.args)):
            offer_clauses(knowledge, name, len(head.args), [(head, Compound(hidden, example, wanted, label, share))])
        elif knowledge.runner:
            knowledge.runner.warn(
                ReasonerWarning(f"{name}/{len(head.args)} stays the program's own, and does not classify")
            )
