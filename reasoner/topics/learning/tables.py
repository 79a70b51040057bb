"""Tables enter the knowledge base: written, loaded, collected from a predicate, or given from Python."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from reasoner.core import views
from reasoner.core.errors import ReasonerError, a_model, counted
from reasoner.core.files import InputFile
from reasoner.core.options import with_options_of
from reasoner.core.results import Result
from reasoner.formats.tables import Loaded, Options, load_table, read_data
from reasoner.knowledge.question import Question
from reasoner.learning.tables import Table, as_table, made_up_names
from reasoner.syntax.constants import MEASURES, family
from reasoner.syntax.terms import Compound, String, Variable, flatten
from reasoner.syntax.text import write_term
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of
from reasoner.topics.learning.predicates import define_table, make_facts

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# About what a cell takes on its way into a table, for the memory limit.
CELL_BYTES = 100


@dataclass(frozen=True, kw_only=True)
class Description(Result):
    """Each column's type, its numbers of distinct and missing values, and its first few."""

    kind = "describe"
    rows: int
    columns: dict[str, dict[str, Any]]

    def summary(self) -> Sequence[views.View]:
        lines = [
            (name, own["type"], f"{own['distinct']:,}", f"{own['missing']:,}", ", ".join(own["first"])[:60])
            for name, own in self.columns.items()
        ]
        return [views.Table(("column", "type", "values", "missing", "first"), lines, counted(self.rows, "row"))]


def build(node: Node) -> Loaded | None:
    return None if node.first("goal") else read_data(node)


def define(question: Question, name: str, loaded: Loaded | None) -> None:
    """What `build` made is not yet a table, and must not stay under the name if collecting fails."""
    knowledge = question.knowledge
    del knowledge.models[name]
    if goal := question.node.first("goal"):
        predicate, *columns = map(name_of, goal.all("name"))
        loaded = Loaded(collected(question, predicate, len(columns), columns), [])
    assert loaded is not None
    install(knowledge, name, loaded)


def install(knowledge: "Knowledge", name: str, loaded: Loaded) -> None:
    define_table(knowledge, name, loaded.table)
    for warning in loaded.warnings:
        knowledge.warn(warning)


def collected(question: Question, predicate: str, arity: int, names: list[str] | None = None) -> Table:
    """A row for each answer. An unbound argument or None is missing, and a compound term is its text."""
    program, limits, rows = question.predicates, question.limits, []
    keys = made_up_names(arity)
    goal = program.qualified(Compound(predicate, *map(Variable, keys)))
    for answer in program.solutions(goal, {}, limits):
        rows.append([cell_of(answer.get(key, Variable())) for key in keys])
        if not len(rows) & 1023:
            limits.poll()
            limits.require(len(rows) * arity * CELL_BYTES, f"the table of the answers of {predicate}/{arity}")
    relation = question.knowledge.relations.declared.get(predicate) if question.knowledge.has_relations else None
    own_names = relation.columns if relation is not None and len(relation.columns) == arity else None
    return as_table(rows, names or own_names or (None if rows else keys))


def cell_of(term: Any) -> Any:
    if term is None or isinstance(term, str | int | float) or family(term, MEASURES):
        return term
    if isinstance(term, String):
        return term.text
    return None if any(isinstance(part, Variable) for part in flatten(term)) else write_term(term)


def table_for(question: Question, node: Node) -> Table:
    """A table, or else the answers of the program's one predicate of that name."""
    knowledge, name = question.knowledge, name_of(node)
    if name not in knowledge.models:
        arities = [arity for arity in question.predicates.arities(name) if arity]
        if len(arities) == 1:
            return collected(question, name, arities[0])
    try:
        table: Table = question.model("data", name=node)
    except ReasonerError as error:
        what = (
            f"`{name}` is {a_model(knowledge.models[name].kind)}, not a table"
            if name in knowledge.models
            else f"there is no table called `{name}`"
        )
        hint = (
            error.hint or "a table is written as `data name { … }`, loaded, or collected by `data name from p(A, B).`"
        )
        raise ReasonerError(what, node.span, hint) from None
    return table


def loader(format: str) -> Callable[..., Callable[[], None]]:
    @with_options_of(Options)
    def load(question: Question, path: InputFile, name: str, **options: Any) -> Callable[[], None]:
        knowledge = question.knowledge
        loaded = load_table(path, format, Options(**options), question.limits)
        # Loading a file again removes what it defined. If it has not changed, its other sheets and names stay.
        origin = knowledge.origin_of(path)
        unchanged = origin is not None and knowledge.files[origin].changed == os.stat(path).st_mtime_ns
        others = {
            key: own.model
            for key, own in knowledge.models.items()
            if unchanged and own.origin == origin and key != name
        }

        def put() -> None:
            for key, table in others.items():
                define_table(knowledge, key, table)
            install(knowledge, name, loaded)

        return put

    return load


load_csv, load_tsv, load_xlsx = map(loader, ("csv", "tsv", "xlsx"))


def describe(question: Question) -> Description:
    table, columns = table_for(question, question.node.children[0]), {}
    for column in table.columns:
        question.limits.poll()
        values, missing = column.distinct(), table.size - int(column.known().sum())
        kind = "number" if column.values is None else "text"
        columns[column.name] = {"type": kind, "distinct": len(values), "missing": missing, "first": values[:5]}
    return Description(status="yes", rows=table.size, columns=columns, notes=table.notes)


def facts(question: Question) -> None:
    name = question.node.children[0]
    make_facts(question.knowledge, name_of(name), question.model("data", name=name), question.limits)
