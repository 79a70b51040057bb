"""Bayesian networks and joint tables: how each is made and checked, and what each says of independence."""

import math
from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import Number, constant, decimal
from reasoner.core.options import entry_point
from reasoner.core.views import Picture
from reasoner.probability import tutor
from reasoner.probability.inference import Solver
from reasoner.probability.model import BOOLEAN, Model, TableError
from reasoner.probability.problem import Event, Problem
from reasoner.probability.results import Independence
from reasoner.probability.separation import open_path

# How far from 1 a row of floats may sum. It is then divided by its sum.
TOLERANCE = 0.005


class Network(Model):
    """A Bayesian network: a table of P(variable | parents) for each variable.

    `tables[name]` lists a row for each assignment to `parents[name]`, the last parent changing fastest.
    """

    def __init__(
        self,
        states: Mapping[str, Sequence[str]],
        parents: Mapping[str, Sequence[str]],
        tables: Mapping[str, Sequence[Number]],
    ) -> None:
        super().__init__(states)
        for name in *parents, *tables:
            self.number(name)
        self.scopes = [(*map(self.number, parents.get(name, ())), v) for v, name in enumerate(self.names)]
        self.order = [self.numbers[name] for name in parents_first({name: parents.get(name, ()) for name in states})]
        self.adopt([self.checked(v, list(tables.get(name, ()))) for v, name in enumerate(self.names)])

    def checked(self, variable: int, table: list[Number]) -> list[Number]:
        name, size, scope = self.names[variable], self.sizes[variable], self.scopes[variable]
        if len(set(scope)) < len(scope):
            raise TableError(f"`{name}` has the same parent twice", name)
        if len(table) != (wanted := math.prod([self.sizes[v] for v in scope])):
            raise TableError(f"the table of `{name}` needs {wanted} numbers, and has {len(table)}", name)
        floats = type(table[0]) is float or any(isinstance(cell, float) for cell in table)
        plain = table if floats else [value for cell in table if (value := constant(cell)) is not None]
        if plain and (min(plain) < 0 or max(plain) > 1):
            bad = next(cell for cell in plain if cell < 0 or cell > 1)
            raise self.fault(variable, table.index(bad) // size, f"holds {decimal(bad)}, which is outside 0..1")
        for row, total in enumerate(map(sum, zip(*[iter(table)] * size, strict=True))):
            if total != 1 and not (floats and abs(total - 1) < 1e-14):
                if not (floats and abs(total - 1) <= TOLERANCE):
                    raise self.fault(variable, row, f"sums to {decimal(total)}, not 1")
                table[row * size : (row + 1) * size] = [cell / total for cell in table[row * size : (row + 1) * size]]
        return table

    def fault(self, variable: int, row: int, problem: str) -> TableError:
        parts, rest = [], row
        for parent in reversed(self.scopes[variable][:-1]):
            rest, state = divmod(rest, self.sizes[parent])
            parts.append(self.literal(parent, state))
        name = self.names[variable]
        return TableError(f"{tutor.written(name, ', '.join(reversed(parts)))} {problem}", name, row)

    @entry_point
    def independent(
        self,
        first: str | Sequence[str],
        second: str | Sequence[str],
        given: str | Sequence[str] = (),
        *,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Independence:
        """d-separation: whether the arrows alone make them independent, whatever the numbers."""
        limits = limits_for(timeout, limits)
        starts, ends, known = map(frozenset, self.sides(first, second, given))
        path = open_path(self.scopes, sorted(starts), ends, known)
        if path is None:
            unblocked = open_path(self.scopes, sorted(starts), ends, ()) if explain else None
            working = tutor.path(self, unblocked, known) if explain else ()
            return Independence(status="yes", because="every path between them is blocked", explanation=working)
        text = self.names[path[0]]
        text += "".join(f" {'→' if a in self.scopes[b] else '←'} {self.names[b]}" for a, b in pairwise(path))
        return Independence(
            status="no",
            path=[self.names[v] for v in path],
            because=f"the path {text} is open",
            explanation=tutor.path(self, path, known) if explain else (),
        )


class Structure(Network):
    """A network's arrows with no numbers, which are enough to tell what is independent."""

    symbolic = exact = False

    def __init__(self, parents: Mapping[str, Sequence[str]]) -> None:
        Model.__init__(self, dict.fromkeys(parents, BOOLEAN))
        self.scopes = [(*map(self.number, parents[name]), v) for v, name in enumerate(self.names)]
        self.order = [self.numbers[name] for name in parents_first(parents)]

    def check_question(self, asked: Iterable[str], given: Event) -> None:
        raise ReasonerError(
            "this network has only arrows, and no numbers", hint="`independent A, B given C` needs none"
        )

    def pictures(self, given: Event = None, asked: Sequence[str] = (), limits: Limits | None = None) -> list[Picture]:
        from reasoner.probability.pictures import structure_graph

        return [structure_graph(self, {}, asked)]


class Joint(Model):
    """A full joint distribution.

    `table` has a cell for each assignment to all the variables, the last changing fastest.
    """

    def __init__(self, states: Mapping[str, Sequence[str]], table: Sequence[Number]) -> None:
        super().__init__(states)
        self.order = list(range(len(states)))
        if len(table) != math.prod(self.sizes):
            raise ReasonerError(f"this joint table needs {math.prod(self.sizes)} numbers, and has {len(table)}")
        if any((value := constant(cell)) is not None and not 0 <= value <= 1 for cell in table):
            raise ReasonerError("a probability must be within 0..1")
        if (total := sum(table)) != 1 and not (isinstance(total, float) and abs(total - 1) <= TOLERANCE):
            raise ReasonerError(f"the rows of this joint table sum to {decimal(total)}, not 1")
        self.always = (self.order[-1],)
        self.scopes = [*((v,) for v in self.order[:-1]), tuple(self.order)]
        ones: list[list[Number]] = [[1] * size for size in self.sizes[:-1]]
        self.adopt([*ones, list(table) if total == 1 else [cell / total for cell in table]])

    @entry_point
    def independent(
        self,
        first: str | Sequence[str],
        second: str | Sequence[str],
        given: str | Sequence[str] = (),
        *,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Independence:
        """Whether P(x, y | z) = P(x | z) P(y | z) for all values."""
        limits = limits_for(timeout, limits)
        xs, ys, zs = self.sides(first, second, given)
        cells = iter(Solver(Problem(self), None, self.exact, limits).posterior(zs + xs + ys))
        x_values, y_values, z_values = ([*tutor.assignments(self, side)] for side in (xs, ys, zs))
        for z in z_values:
            block = [[next(cells) for _ in y_values] for _ in x_values]
            rows, columns = [*map(sum, block)], [*map(sum, zip(*block, strict=True))]
            total = sum(rows)
            for (i, x), (j, y) in product(enumerate(x_values), enumerate(y_values)) if total else ():
                both, apart = block[i][j] / total, rows[i] * columns[j] / total**2
                if both != apart and (self.exact or not math.isclose(both, apart)):
                    together, each = tutor.written(f"{x}, {y}", z), f"{tutor.written(x, z)} × {tutor.written(y, z)}"
                    return Independence(
                        status="no", because=f"{together} = {decimal(both)}, but {each} = {decimal(apart)}"
                    )
        return Independence(status="yes", because="their joint probability is the product, for all values")


def parents_first(parents: Mapping[str, Sequence[str]]) -> list[str]:
    """The variables in an order in which each comes after its parents."""
    earlier: set[str] = set()
    for name, above in parents.items():
        if not earlier.issuperset(above):
            break
        earlier.add(name)
    else:
        return list(parents)
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise TableError(f"a network cannot have a cycle: {' → '.join(cycle)}", cycle[0]) from None
