"""The finite model finder. For each size in turn, the SAT solver is asked for the tables, as in MACE and Paradox.

Clauses are first made *shallow*, with only variables as arguments: a function of n arguments becomes a relation of
n + 1. A clause with k variables has size^k instances, so clauses are split to have as few as possible.
"""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, compress, count, islice, product

from reasoner.core.limits import Limits
from reasoner.logic.clauses import EQUALITY, Clause, Signature
from reasoner.logic.interpretations import Model, constant_key
from reasoner.logic.sat import WORK_PER_CLAUSE, SatSolver
from reasoner.logic.sorts import Sorts

# (positive, relation, variables)
Shallow = tuple[bool, int, tuple[int, ...]]
# About what the solver takes for a ground clause. A size that would not fit is not tried.
BYTES_PER_INSTANCE = 200
MOST_LITERALS_OF_ONE = 1 << 22
# Ground clauses given to the solver between two chances for the other searches.
BATCH = 4096
# What preparing a clause counts as, in the prover's units, so that the turns are fair.
WORK_PER_SYMBOL = 2000


def shallow(clause: Clause, arities: Sequence[int]) -> list[Shallow]:
    """Each subterm f(…) is replaced by a variable y, and f(…) ≠ y added."""
    names: dict[tuple[int, tuple[int, ...]], int] = {}
    literals: list[Shallow] = []
    for positive, atom in clause:
        stack: list[int] = []
        for symbol in reversed(atom[1:]):
            if symbol >= 0:
                symbol = names.setdefault((symbol, tuple([stack.pop() for _ in range(arities[symbol])])), len(names))
            stack.append(symbol)
        literals.append((positive, atom[0], tuple(stack[::-1])))
    literals += [(False, symbol, (*arguments, name)) for (symbol, arguments), name in names.items()]
    while same := next((literal for literal in literals if literal[:2] == (False, EQUALITY)), None):
        old, new = same[2]
        literals.remove(same)
        literals = [(sign, symbol, tuple(new if v == old else v for v in args)) for sign, symbol, args in literals]
    # f(…) ≠ y ∨ y = z, with y nowhere else, is f(…) = z.
    for equation in [literal for literal in literals if literal[1] == EQUALITY]:
        for name, other in equation[2], equation[2][::-1]:
            users = [literal for literal in literals if name in literal[2] and literal is not equation]
            if name >= 0 and name != other and len(users) == 1 and users[0][2].index(name) == len(users[0][2]) - 1:
                sign, symbol, args = users[0]
                if not sign and len(args) > arities[symbol]:
                    literals = [literal for literal in literals if literal is not equation and literal is not users[0]]
                    literals.append((True, symbol, (*args[:-1], other)))
                    break
    return literals


def split(literals: list[Shallow], widths: dict[int, int], limits: Limits) -> Iterator[list[Shallow]]:
    """The literals around the variable with the fewest neighbours go to a clause of their own, under a new relation."""
    while True:
        limits.poll()
        neighbours: dict[int, set[int]] = defaultdict(set)
        for _, _, variables in literals:
            for variable in variables:
                neighbours[variable].update(variables)
        near = min(neighbours.values(), key=len, default=set())
        if len(near) == len(neighbours):
            yield literals
            return
        rest = [literal for literal in literals if not near.issuperset(literal[2])]
        shared = tuple(sorted(near.intersection(variable for literal in rest for variable in literal[2])))
        link = -len(widths) - 1
        widths[link] = len(shared)
        yield [*(literal for literal in literals if near.issuperset(literal[2])), (True, link, shared)]
        literals = [*rest, (False, link, shared)]


def column(start: int, steps: Sequence[int], size: int) -> list[int]:
    """start + Σ step × value, for every choice of values."""
    numbers = [start]
    for step in reversed(steps):
        numbers = [n + shift for shift in range(0, step * size, step) for n in numbers] if step else numbers * size
    return numbers


def model_of_one(clauses: Sequence[Clause], signature: Signature) -> Model | None:
    """A model with one individual, if one is found without backtracking. That is much quicker than a `Finder`.

    Each predicate is then just true or false. The shortest clause is made true, by a negative literal if it has one.
    """
    rows = [{atom[0] if positive else ~atom[0] for positive, atom in clause} for clause in clauses]
    true, chosen = set(), EQUALITY
    while rows := [row - {~chosen} if ~chosen in row else row for row in rows if chosen not in row]:
        if not (shortest := min(rows, key=len)):
            return None
        true.add(chosen := min(shortest))
    model = Model(1, {}, {})
    for symbol in dict.fromkeys([s for clause in clauses for _, atom in clause for s in atom if s > EQUALITY]):
        if symbol not in signature.invented:
            name, arity = signature.names[symbol], signature.arities[symbol]
            if signature.is_predicate[symbol]:
                model.relations[str(name), arity] = {(0,) * arity} if symbol in true else set()
            else:
                model.functions[constant_key(name), arity] = {(0,) * arity: 0}
    return model


class Finder:
    """Looks for a model of some clauses, with one individual, then two, and so on."""

    def __init__(self, clauses: Sequence[Clause], signature: Signature, limits: Limits) -> None:
        self.given, self.signature, self.limits = clauses, signature, limits
        used = dict.fromkeys(s for clause in clauses for _, atom in clause for s in atom if s > EQUALITY)
        self.functions = [symbol for symbol in used if not signature.is_predicate[symbol]]
        self.widths = {symbol: signature.arities[symbol] + (not signature.is_predicate[symbol]) for symbol in used}
        self.clauses: list[tuple[list[int], list[Shallow]]] = []
        self.starts: dict[int, int] = {}

    def search(self, turn: int) -> Generator[int, None, Model | None]:
        """Yields the work done as it goes. It gives up at a size that would not fit, or could not help."""
        for clause in self.given:
            for part in split(shallow(clause, self.signature.arities), self.widths, self.limits):
                self.clauses.append((sorted({variable for literal in part for variable in literal[2]}), part))
            yield WORK_PER_SYMBOL * sum(len(atom) for _, atom in clause)
        sorts = Sorts(self.given, self.signature)
        # For each sort, its constants and the functions that stay within it.
        families: dict[Hashable, list[int]] = defaultdict(list)
        for symbol in self.functions:
            if len({sorts.of((symbol, index)) for index in range(self.widths[symbol])}) == 1:
                families[sorts.of((symbol, 0))].append(symbol)
        only_constants = all(self.widths[symbol] == 1 for symbol in self.functions)
        exponents = [len(variables) for variables, _ in self.clauses] + [self.widths[f] + 1 for f in self.functions]
        for size in count(1):
            sizes = [size**exponent for exponent in (*exponents, *self.widths.values(), 0)]
            widest = max((size ** len(variables) * len(literals) for variables, literals in self.clauses), default=0)
            if widest > MOST_LITERALS_OF_ONE or sum(sizes) * BYTES_PER_INSTANCE > self.limits.memory // 2:
                break
            yield WORK_PER_SYMBOL * size
            self.limits.poll()
            solver = SatSolver()
            for rows in map(iter, self.encoding(size, list(families.values()))):
                while batch := list(islice(rows, BATCH)):
                    self.limits.poll()
                    solver.add(batch)
                    yield WORK_PER_CLAUSE * (len(batch) + 20)
            if (yield from solver.turns(self.limits, turn)):
                return self.model(size, solver.true_variables())
            if only_constants and size >= len(self.functions):
                break
        return None

    def encoding(self, size: int, families: list[list[int]]) -> Iterator[Iterable[Sequence[int]]]:
        """The propositional clauses that say that there is a model of this size."""
        end = 1
        for symbol, width in self.widths.items():
            self.starts[symbol], end = end, end + size**width
        for symbol in self.functions:
            cells = range(self.starts[symbol], self.starts[symbol] + size ** self.widths[symbol], size)
            yield [range(cell, cell + size) for cell in cells]
            yield ((-cell - a, -cell - b) for cell in cells for a, b in combinations(range(size), 2))
        for family in families:
            yield self.least_numbers(size, family)
        for variables, literals in self.clauses:
            columns, equations = [], []
            for positive, symbol, args in literals:
                steps = dict.fromkeys(variables, 0)
                if symbol == EQUALITY:
                    steps[args[0]] += 1
                    steps[args[1]] -= 1
                    equations.append(column(0, list(steps.values()), size))
                    continue
                sign = 1 if positive else -1
                for power, variable in enumerate(reversed(args)):
                    steps[variable] += sign * size**power
                columns.append(column(sign * self.starts[symbol], list(steps.values()), size))
            rows = zip(*columns, strict=True) if columns else [()] * size ** len(variables)
            yield compress(rows, map(all, zip(*equations, strict=True))) if equations else rows

    def least_numbers(self, size: int, family: list[int]) -> Iterator[list[int]]:
        """Individuals of one sort can be renamed, so a cell takes an unmentioned one only if it is the next."""
        cells = [(-1, self.starts[symbol]) for symbol in family if self.widths[symbol] == 1]
        for largest in range(size):
            for symbol in family:
                if self.widths[symbol] == 2:
                    cells.append((largest, self.starts[symbol] + largest * size))
                elif self.widths[symbol] == 3:
                    cells += [(largest, self.starts[symbol] + (row * size + largest) * size) for row in range(largest)]
        before: list[int] = []
        for largest, cell in cells[: 4 * size]:
            for value in range(largest + 2, size):
                yield [-cell - value, *(other + value - 1 for other in before)]
            before.append(cell)

    def model(self, size: int, true: set[int]) -> Model:
        model = Model(size, {}, {})
        signature = self.signature
        for symbol, width in self.widths.items():
            if symbol < 0 or symbol in signature.invented:
                continue
            cells = enumerate(product(range(size), repeat=width), self.starts[symbol])
            rows = [row for cell, row in cells if cell in true]
            if signature.is_predicate[symbol]:
                model.relations[str(signature.names[symbol]), width] = set(rows)
            else:
                model.functions[constant_key(signature.names[symbol]), width - 1] = {row[:-1]: row[-1] for row in rows}
        return model
