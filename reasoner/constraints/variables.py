"""Variables and arrays of them. Each has a number, in the order of declaration."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints.evaluation import Column
from reasoner.constraints.expressions import FIRST_NAME, LARGEST, Expression, Kind, Names, too_large
from reasoner.constraints.scheduling import element
from reasoner.core.errors import ReasonerError, did_you_mean

# The kernels number variables in 32 bits.
MOST_VARIABLES = 1_000_000_000


class Block(NamedTuple):
    """One variable, whose `axes` are none, or an array. `domain` has the codes of its values, as declared."""

    name: str
    first: int
    axes: tuple[range, ...]
    domain: range | tuple[int, ...]
    kind: Kind
    size: int

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))

    @property
    def length(self) -> int:
        return math.prod(self.shape)

    @property
    def extent(self) -> int:
        """A bound on its answer's size: an array without items may still have many empty rows."""
        return math.prod(max(1, axis.stop - axis.start) for axis in self.axes)

    def nested(self, items: list[Any]) -> Any:
        for depth in range(len(self.axes) - 1, 0, -1):
            width = len(self.axes[depth])
            items = [items[row * width : (row + 1) * width] for row in range(math.prod(self.shape[:depth]))]
        return items if self.axes else items[0]


class Array(Expression):
    """Variables that can be indexed as a NumPy array can. In an expression they are one row each."""

    __slots__ = ("numbers",)

    def __init__(self, model: Expression, numbers: Column) -> None:
        super().__init__("variable", (), numbers.size, numbers.ravel(), model.size, model.kind)
        self.names, self.numbers = model.names, numbers

    def __getitem__(self, index: Any) -> Any:
        """An `Array`, or if an index is itself an expression, the expression for the item that it picks."""
        indices = index if isinstance(index, tuple) else (index,)
        if any(isinstance(each, Expression) for each in indices):
            return element(self, *indices)
        return Array(self, np.asarray(self.numbers[index]))

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator["Array"]:
        return (self[index] for index in range(len(self)))


class Variables:
    """A problem's variables, by name and by number."""

    def __init__(self) -> None:
        self.names = Names()
        self.blocks: dict[str, Block] = {}
        self.ordered: list[Block] = []
        self.count = 0

    def declare(self, name: str, axes: tuple[range, ...], values: Any) -> Block:
        if name in self.blocks:
            raise ReasonerError(f"`{name}` is declared twice")
        domain: range | tuple[int, ...]
        if isinstance(values, range) and values.step == 1:
            domain, ends = values, (values.start, values.stop - 1)
            if max(map(abs, ends)) > LARGEST:
                raise too_large()
        else:
            # A Python set has no order of its own, and the same input must give the same answer.
            listed = sorted(values, key=lambda v: (len(repr(v)), repr(v))) if isinstance(values, set) else values
            domain = tuple(dict.fromkeys(self.names.code(value, add=True) for value in listed))
            ends = min(domain, default=0), max(domain, default=0)
        is_flag = ends[0] >= FIRST_NAME and ends[1] <= FIRST_NAME + 1
        kind: Kind = "number" if ends[1] < FIRST_NAME else "flag" if is_flag else "name"
        block = Block(name, self.count, axes, domain, kind, max(1, *map(abs, ends)) if kind == "number" else 1)
        if self.count + block.extent > MOST_VARIABLES:
            raise ReasonerError(f"a problem may have at most {MOST_VARIABLES:,} variables")
        self.count += block.length
        self.blocks[name] = block
        self.ordered.append(block)
        return block

    def column(self, block: Block, places: Column) -> Expression:
        numbers = places.astype(np.int32)
        numbers += block.first
        made = Expression("variable", (), len(numbers), numbers, block.size, block.kind)
        made.names = self.names
        return made

    def block(self, name: str) -> Block:
        if name not in self.blocks:
            hint = did_you_mean(str(name), self.blocks)
            raise ReasonerError(f"there is no variable called `{name}`", hint=hint)
        return self.blocks[name]

    def label(self, number: int) -> str:
        block = self.ordered[bisect_right(self.ordered, number, key=lambda block: block.first) - 1]
        if not block.axes:
            return block.name
        places = np.unravel_index(number - block.first, block.shape)
        return f"{block.name}[{', '.join(str(axis[place]) for axis, place in zip(block.axes, places, strict=True))}]"

    def by_name(self, items: list[Any]) -> dict[str, Any]:
        """An item for each variable, with those of an array in nested lists."""
        return {
            block.name: block.nested(
                items if block.length == self.count else items[block.first : block.first + block.length]
            )
            for block in self.ordered
        }

    def solution(self, codes: list[int]) -> dict[str, Any]:
        plain = all(block.kind == "number" for block in self.ordered)
        return self.by_name(codes if plain else self.names.decoded(codes))

    def pairs(self, assignment: Mapping[str, Any] | Sequence[Any]) -> Column:
        """Rows of a variable's number and a value's code. An array's values are nested lists, with None for a gap."""
        if not isinstance(assignment, Mapping):
            if len(assignment) == self.count and not any(block.axes for block in self.ordered):
                assignment = dict(zip(self.blocks, assignment, strict=True))
            elif len(self.ordered) == 1:
                assignment = {self.ordered[0].name: assignment}
            else:
                raise ReasonerError("name the variables that these values are for, as in {X: 1, Row: [2, 1]}")
        found: list[int] = []
        for name, given in assignment.items():
            block, values = self.block(name), [given]
            for width in block.shape:
                if not all(isinstance(row, list | tuple | np.ndarray) and len(row) == width for row in values):
                    raise ReasonerError(f"`{name}` needs a list of {' × '.join(map(str, block.shape))} values")
                values = [value for row in values for value in row]
            for number, value in enumerate(values, block.first):
                if value is not None:
                    found += number, self.names.code(value)
        return np.array(found, np.int64).reshape(-1, 2)
