"""From the rows of a `joint` or `network` block to its model. Each error names its row."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from reasoner.core.errors import MOST_ERRORS, ReadError, ReadErrors, ReasonerError, did_you_mean, listed, raise_together
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number, constant, decimal
from reasoner.core.views import Step
from reasoner.probability._planning import ancestors
from reasoner.probability.choosing import DecisionNetwork, Utility
from reasoner.probability.inference import Solver
from reasoner.probability.model import BOOLEAN, TableError, literal_text
from reasoner.probability.network import Joint, Network, Structure, parents_first
from reasoner.probability.problem import Problem
from reasoner.probability.rows import Entry, Row, literals, read_entries, refuse_decisions
from reasoner.probability.tutor import written
from reasoner.syntax.amounts import Amounts
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

# An expected utility must fit a float.
LARGEST_UTILITY = 10**290
States = dict[str, list[str]]


def read_rows(model: Node) -> tuple[list[Row], States]:
    """The rows, and each variable's values in the order that rows about it give them."""
    rows = [Row(entry, literals(entry.events), literals(entry.given)) for entry in read_entries(model)]
    states: States = {}
    for row in rows:
        for name, state in row.events.items():
            own = states.setdefault(name, list(BOOLEAN) if state in BOOLEAN else [])
            if state not in own:
                own.append(state)
                if "true" in own or "false" in own:
                    raise row.error(f"uses `{name}` both as true or false and with other values")
    return rows, states


def labelled(states: States, names: Sequence[str], values: Sequence[str]) -> str:
    pairs = zip(names, values, strict=True)
    return ", ".join(literal_text(name, states[name], states[name].index(value)) for name, value in pairs)


def missing(
    states: States, names: Sequence[str], present: Mapping[tuple[str, ...], object]
) -> Iterator[tuple[str, ...]]:
    return islice((key for key in product(*(states[name] for name in names)) if key not in present), MOST_ERRORS)


def read_joint(model: Node) -> Joint:
    refuse_decisions(model)
    rows, states = read_rows(model)
    names = list(states)
    cells: dict[tuple[str, ...], Row] = {}
    errors = []
    for row in rows:
        if row.given:
            errors.append(row.error("is conditional, and a joint table's rows are not", "did you mean a `network`?"))
        elif absent := [f"`{name}`" for name in names if name not in row.events]:
            errors.append(row.error(f"leaves out {listed(absent, 'and')}: each row names every variable"))
        elif (first := cells.setdefault(tuple(row.events[name] for name in names), row)) is not row:
            errors.append(row.error(f"repeats the row on line {first.entry.node.span.line}"))
    raise_together(errors)
    absences = (labelled(states, names, key) for key in missing(states, names, cells))
    raise_together([ReadError(f"the row P({label}) is missing", model.span) for label in absences])
    return Joint(states, [cells[key].entry.value for key in product(*states.values())])


def read_network(model: Node) -> Network:
    """The network that a `network` block states."""
    arrows = read_arrows(model)
    if arrows and not model.first("row"):
        refuse_decisions(model)
        above: dict[str, list[str]] = {name: [] for arrow in arrows for name in arrow}
        for parent, child in arrows:
            above[child].append(parent)
        return Structure(above)
    rows, states = read_rows(model)
    families: dict[str, list[Row]] = {name: [] for name in states}
    decisions = read_decisions(model, states)
    states |= decisions
    errors: list[ReasonerError] = []
    for row in rows:
        if len(row.events) > 1:
            errors.append(row.error("is about several variables, and a network's row is about one"))
        errors += strangers(row, states)
        families[next(iter(row.events))].append(row)
    raise_together(errors)
    parents = {name: [*max(own, key=lambda row: len(row.given)).given] for name, own in families.items()}
    parents |= {name: [] for name in decisions}
    for (parent, child), node in arrows.items():
        if parent not in parents.get(child, ()):
            raise ReadError(f"no row gives the probability of `{child}` given `{parent}`", node.span)
    try:
        tables: dict[str, list[Number]] = {}
        stated: dict[str, list[Step]] = {}
        for name in filter(families.__contains__, parents_first(parents)):
            try:
                tables[name] = table_of(name, families[name], states, parents, tables, stated)
            except ReadError as error:
                errors += error.errors if isinstance(error, ReadErrors) else [error]
        raise_together(errors)
        if decisions or model.first("utility"):
            return DecisionNetwork(states, parents, tables, list(decisions), read_utilities(model, states))
        network = Network(states, parents, tables)
        network.stated = {network.numbers[name]: steps for name, steps in stated.items()}
        return network
    except TableError as error:
        raise error.at(families[error.variable][0].entry.node.span) from None


def read_arrows(model: Node) -> dict[tuple[str, str], Node]:
    """Each parent and child of the entries such as `A, B → C ← D`."""
    found = {}
    for entry in model.all("arrows"):
        for left, arrow, right in zip(entry.children[::2], entry.children[1::2], entry.children[2::2], strict=False):
            for pair in product(map(name_of, left.children), map(name_of, right.children)):
                found[pair if arrow.kind == "forward" else (pair[1], pair[0])] = entry
    return found


def strangers(row: Row, states: States) -> Iterator[ReadError]:
    """An error for each of the row's conditions whose variable or value the network lacks."""
    for (name, state), node in zip(row.given.items(), row.entry.given, strict=True):
        if name not in states:
            hint = did_you_mean(name, states) or f"add a row P({name}) = …"
            yield ReadError(f"unknown name `{name}` in {row.entry.head}", node.span, hint)
        elif state not in states[name]:
            yield ReadError(f"`{name}` has no value `{state}`: it has {listed(states[name], 'and')}", node.span)


def read_decisions(model: Node, chances: States) -> States:
    decisions: States = {}
    for entry in model.all("decision"):
        name, *values = map(name_of, entry.children)
        if name in chances or name in decisions:
            problem = "is a decision, so it cannot have a probability" if name in chances else "is declared twice"
            raise ReadError(f"`{name}` {problem}", entry.span)
        if len(set(values)) < len(values):
            raise ReadError(f"`{name}` has the same value twice", entry.span)
        if not model.first("utility"):
            raise ReadError("a decision needs utilities to be judged by", entry.span, f"write `U({name} = …) = …`")
        decisions[name] = values
    return decisions


def read_utilities(model: Node, states: States) -> list[Utility]:
    """A table for each set of variables that the `U` rows name."""
    amount = Amounts(model).read
    groups: dict[frozenset[str], list[Row]] = {}
    for node in model.all("utility"):
        events, value = node.children[0].children, amount(node.children[-1])
        row = Row(Entry(node, [], events, value), {}, literals(events))
        if not model.first("decision"):
            raise row.error("has no decision to judge", "write `decision Name in {one, other}`")
        if abs(constant(value) or 0) > LARGEST_UTILITY:
            raise row.error("is too large")
        raise_together(list(strangers(row, states)))
        groups.setdefault(frozenset(row.given), []).append(row)
    return [utility_of(rows, states) for rows in groups.values()]


def utility_of(rows: Sequence[Row], states: States) -> Utility:
    """One table, from a row for each assignment to its variables."""
    names = list(rows[0].given)
    cells: dict[tuple[str, ...], Row] = {}
    for row in rows:
        if (first := cells.setdefault(tuple(row.given[name] for name in names), row)) is not row:
            raise row.error(f"repeats the row on line {first.entry.node.span.line}")
    absences = (labelled(states, names, key) for key in missing(states, names, cells))
    raise_together([ReadError(f"the row U({label}) is missing", rows[0].entry.node.span) for label in absences])
    return Utility(names, [cells[key].entry.value for key in product(*(states[name] for name in names))])


def table_of(
    name: str,
    rows: list[Row],
    states: States,
    parents: Mapping[str, list[str]],
    tables: Mapping[str, list[Number]],
    stated: dict[str, list[Step]],
) -> list[Number]:
    """One variable's table, from the rows about it. What the rows leave out must follow from the rest.

    If they give its probability outright, as well as given its parents, `stated` gets the working for what followed.
    """
    above = parents[name]
    cases: dict[tuple[str, ...], dict[str, Row]] = {}
    for row in rows:
        if row.given and set(row.given) != set(above):
            raise row.error(f"is not given the same variables as another row for `{name}`: {listed(above, 'and')}")
        key = tuple(row.given[parent] for parent in above) if row.given else ()
        if (first := cases.setdefault(key, {}).setdefault(row.events[name], row)) is not row:
            raise row.error(f"repeats the row on line {first.entry.node.span.line}")
    filled = {key: completed(name, own, states) for key, own in cases.items()}
    marginal = filled.pop(()) if above and () in filled else None
    gaps = list(missing(states, above, filled))
    if len(gaps) > (marginal is not None):
        event = labelled(states, [name], states[name][:1])
        labels = (written(event, labelled(states, above, key)) for key in gaps)
        raise_together([ReadError(f"the row {label} is missing", rows[0].entry.node.span) for label in labels])
    keys = list(product(*(states[parent] for parent in above)))
    if marginal is not None:
        row = next(iter(cases[()].values()))
        weights = dict(zip(keys, parent_distribution(row, above, states, parents, tables), strict=True))
        rest = [total - sum(weights[key] * filled[key][i] for key in filled) for i, total in enumerate(marginal)]
        stated[name] = []
        if gaps:
            label = written(name, labelled(states, above, gaps[0]))
            if not weights[gaps[0]]:
                raise row.error(f"cannot stand in for {label}, whose condition has probability 0")
            others = "".join(f" − {decimal(filled[key][0])} × {decimal(weights[key])}" for key in filled)
            filled[gaps[0]] = solved = [part / weights[gaps[0]] for part in rest]
            event = labelled(states, [name], states[name][:1])
            text = f"{written(event, labelled(states, above, gaps[0]))} = ({decimal(marginal[0])}{others})"
            text += f" / {decimal(weights[gaps[0]])} = {decimal(solved[0])}"
            stated[name] = [Step(text, f"from the given {written(event)}")]
            if any((value := constant(cell)) is not None and not 0 <= value <= 1 for cell in solved):
                raise row.error(f"contradicts the other rows: {label} would be {decimal(solved[0])}")
        elif any(rest):
            state = states[name].index(row.events[name])
            raise row.error(f"contradicts the other rows, which make it {decimal(marginal[state] - rest[state])}")
    return [cell for key in keys for cell in filled[key]]


def completed(name: str, rows: Mapping[str, Row], states: States) -> list[Number]:
    """The distribution under one condition. A Boolean's complement is implied."""
    first = next(iter(rows.values()))
    values = {state: row.entry.value for state, row in rows.items()}
    total = sum(values.values())
    given = labelled(states, list(first.given), list(first.given.values()))
    if absent := [state for state in states[name] if state not in rows]:
        if tuple(states[name]) != BOOLEAN:
            label = written(labelled(states, [name], absent[:1]), given)
            raise ReadError(f"the row {label} is missing", first.entry.node.span)
        values[absent[0]] = 1 - total
    elif total != 1:
        close = (value := constant(total)) is not None and math.isclose(value, 1, abs_tol=0.011)
        hint = "numbers are exact here: write a third as 1/3" if close else None
        raise ReadError(f"the rows {written(name, given)} sum to {decimal(total)}, not 1", first.entry.node.span, hint)
    return [values[state] for state in states[name]]


def parent_distribution(
    row: Row, above: list[str], states: States, parents: Mapping[str, list[str]], tables: Mapping[str, list[Number]]
) -> list[Number]:
    names = list(states)
    numbers = {name: number for number, name in enumerate(names)}
    scopes = [tuple(numbers[parent] for parent in parents[name]) for name in names]
    needed = [names[v] for v in ancestors(scopes, [numbers[name] for name in above])]
    if not all(name in tables for name in needed):
        raise row.error("cannot be used below a decision, or until the rows above it are mended")
    top = Network({n: states[n] for n in needed}, {n: parents[n] for n in needed}, {n: tables[n] for n in needed})
    return Solver(Problem(top), None, True, Limits()).posterior(tuple(map(top.number, above)))
