"""`learn … with method = network`."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any

from reasoner.core import views
from reasoner.core.errors import ReasonerError, counted
from reasoner.knowledge.question import Question
from reasoner.learning.results import MOST_SHOWN, Learned
from reasoner.learning.tables import Array, Column, Table, recoded, some, truth_of
from reasoner.probability.fitting import fit_network
from reasoner.probability.network import Network
from reasoner.topics.learning.predicates import forget


def learn_network(question: Question, name: str, table: Table, structure: Any, smoothing: float = 1) -> Learned:
    """The structure is a map from variables to their parents, or that of a network."""
    if isinstance(structure, dict):
        parents = {
            table[child].name: [table[parent].name for parent in (own if isinstance(own, list) else [own])]
            for child, own in structure.items()
        }
        named = {*parents, *(parent for own in parents.values() for parent in own)}
        states = {column.name: states_of(column) for column in table.columns if column.name in named}
    else:
        written = (option := question.option("structure")) and option.children[1]
        try:
            given: Network = question.model(
                "network", name=written, fits=lambda model: set(model.names) <= set(table.names)
            )
        except ReasonerError as error:
            error.hint = error.hint or "give `structure = NETWORK`, or `structure = {Child: [Parent, …], …}`"
            raise
        states = dict(zip(given.names, given.states, strict=True))
        parents = {given.names[scope[-1]]: [given.names[v] for v in scope[:-1]] for scope in given.scopes}
    cases = {variable: numbered(table[variable], own) for variable, own in states.items()}
    network = fit_network(states, parents, cases, smoothing=smoothing, limits=question.limits)
    forget(question.knowledge, name)
    question.define(name, "network", network)
    return Learned(
        status="yes",
        model=network,
        notes=table.notes,
        description=[views.Text(f"a network of {counted(len(states), 'variable')}, from {counted(table.size, 'row')}")],
        explanation=[table_view(network, v) for v in network.order[:MOST_SHOWN]] if question.explain else (),
        pictures=network.pictures(limits=question.limits) if question.draw else (),
    )


def states_of(column: Column) -> Sequence[str]:
    values = column.distinct()
    if not values:
        raise ReasonerError(f"`{column.name}` has no values")
    return ("true", "false") if {value.lower() for value in values} <= {"true", "false"} else values


def numbered(column: Column, states: Sequence[str]) -> Array:
    """A variable that is true or false takes any of their usual spellings."""
    places: dict[Any, int] = {state.casefold(): at for at, state in enumerate(states)}
    if {truth_of(state) for state in states} == {True, False} and len(states) == 2:
        places |= {truth_of(state): at for at, state in enumerate(states)}
    exact = {state: at for at, state in enumerate(states)}
    found = {
        value: exact.get(value, places.get(value.casefold(), places.get(truth_of(value), -1)))
        for value in column.distinct()
    }
    if odd := [value for value, place in found.items() if place < 0]:
        raise ReasonerError(f"the table has `{column.name}` = `{odd[0]:.40}`, and the network only {some(states)}")
    codes, values = column.as_text()
    return recoded(codes, [*(found.get(value, -1) for value in values), -1])


def table_view(network: Network, variable: int) -> views.Table:
    parents, size, cells = network.scopes[variable][:-1], network.sizes[variable], network.tables[variable]
    rows = [
        (*given, *(f"{cell:.4g}" for cell in cells[row * size : (row + 1) * size]))
        for row, given in enumerate(islice(product(*(network.states[v] for v in parents)), MOST_SHOWN))
    ]
    heads = [f"P({network.names[variable]} = {state})" for state in network.states[variable]]
    return views.Table([*(network.names[v] for v in parents), *heads], rows)
