"""What a model knows of its input columns, and rows in the form that the kernels take.

Each numeric column, each value of a categorical one and each word has a *slot*: its row in the model's counts or
weights. The numeric columns come first. Only rows that are learned from can add slots.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy

from reasoner.core.limits import Limits
from reasoner.learning._sums import moments
from reasoner.learning._texts import first_seen, renumber, words_of
from reasoner.learning.tables import (
    MISSING,
    Array,
    Column,
    DataError,
    Table,
    column_of,
    place_of,
    recoded,
    some,
    truth_of,
)

Role = Literal["number", "category", "words"]
# The codes for a value that learning never met, and for a missing one.
UNSEEN, ABSENT = -1, -2
NO_STARTS, NO_WORDS, NO_AMOUNTS = numpy.zeros(0, numpy.int64), numpy.zeros(0, numpy.int32), numpy.zeros(0)
# A text column whose cells average this many words is prose, and not a category.
PROSE_WORDS = 6
# Numbers are kept below this, so that their squares and sums are still floats.
LARGEST = 1e100


class Encoded(NamedTuple):
    """Rows as arrays for the kernels.

    `numbers` and `codes` have a row for each column. A row's words begin at its place in `starts`.

    Unless they are for learning, `numbers` may be the user's own array. Without `amounts` each word counts once.
    Without `starts` there are no words.
    """

    numbers: Array
    codes: Array
    starts: Array = NO_STARTS
    words: Array = NO_WORDS
    amounts: Array = NO_AMOUNTS


@dataclass
class Input:
    """A column that a model uses: as a number, a category or words."""

    name: str
    role: Role
    slots: dict[str, int] = field(default_factory=dict)


@dataclass
class Inputs:
    """How a model reads a table.

    `columns` are all those of the table, used or not. With `gaps`, being missing is a categorical value.

    `sparse` is the number of columns of the matrix, for a model that was learned from one.
    """

    columns: list[str]
    named: bool
    used: list[Input]
    gaps: bool = True
    sparse: int = 0
    size: int = 0

    def __post_init__(self) -> None:
        self.numeric = [own for own in self.used if own.role == "number"]
        self.categorical = [own for own in self.used if own.role == "category"]
        self.textual = [own for own in self.used if own.role == "words"]
        self.size = self.size or self.sparse or len(self.numeric)

    def copy(self) -> "Inputs":
        return replace(self, used=[replace(own, slots=dict(own.slots)) for own in self.used])

    def slot_names(self) -> list[str]:
        names = [own.name for own in self.numeric] or [f"c{slot + 1}" for slot in range(self.sparse)]
        names += [""] * (self.size - len(names))
        for own in self.used:
            alone = own.role == "words" and len(self.textual) == 1
            for value, slot in own.slots.items():
                names[slot] = value if alone else f"{own.name} {'has' if own.role == 'words' else '='} {value}"
        return names

    def columns_in(self, table: Table) -> dict[str, Column]:
        """They are found by name; or by place, where this table or the one learned from had no names."""
        found = {column.name: column for column in table.columns}
        if not (table.named and (self.named or all(own.name in found for own in self.used))):
            if len(found) != len(self.columns):
                raise DataError(f"X has {len(found)} features, but the model is expecting {len(self.columns)}")
            return dict(zip(self.columns, table.columns, strict=True))
        return {own.name: found.get(own.name) or table[own.name] for own in self.used}

    def encode(self, table: Table, limits: Limits, learning: bool = False) -> Encoded:
        """The table's rows as arrays, with the slots that were fixed when the model learned."""
        if self.sparse:
            return self.encode_matrix(table)
        columns = self.columns_in(table.dense())
        limits.require(table.size * (8 * len(self.numeric) + 4 * len(self.categorical)), "encoding this table")
        if table.block is not None and len(self.numeric) == len(table.columns):
            numbers = contiguous(table.block) if learning else table.block
        else:
            numbers = numpy.empty((len(self.numeric), table.size))
            for at, own in enumerate(self.numeric):
                numbers[at] = columns[own.name].as_numbers()
        if learning or table.size == 1:
            self.check_sizes(numbers)
        codes = numpy.empty((len(self.categorical), table.size), numpy.int32)
        for at, own in enumerate(self.categorical):
            limits.poll()
            cells, values = columns[own.name].as_text()
            if learning:
                met = [values[code] if code >= 0 else MISSING for code in first_seen(cells, len(values))]
                self.extend(own, met if self.gaps else [value for value in met if value != MISSING])
            slots = [*(own.slots.get(value, UNSEEN) for value in values), own.slots.get(MISSING, ABSENT)]
            renumber(cells, numpy.array(slots, numpy.int32), codes[at])
        bags = []
        for own in self.textual:
            cells, values = columns[own.name].as_text()
            starts, found, words = words_of(values, cells, limits)
            if learning:
                self.extend(own, words)
            bags.append((starts, recoded(found, [*(own.slots.get(word, UNSEEN) for word in words), UNSEEN])))
        if len(bags) > 1:
            rows = numpy.concatenate([numpy.repeat(numpy.arange(table.size), numpy.diff(bag[0])) for bag in bags])
            joined = numpy.concatenate([bag[1] for bag in bags])[rows.argsort(kind="stable")]
            bags = [(numpy.sum([bag[0] for bag in bags], axis=0), joined)]
        return Encoded(numbers, codes, *(bags[0] if bags else ()))

    def check_sizes(self, numbers: Array) -> None:
        if numbers.size and (numpy.fmax.reduce(numbers, None) > LARGEST or numpy.fmin.reduce(numbers, None) < -LARGEST):
            name = self.numeric[int((abs(numbers) > LARGEST).any(1).argmax())].name
            raise DataError(f"`{name}` has a number beyond ±{LARGEST:g}, which is too large to compute with")

    def extend(self, own: Input, values: list[str]) -> None:
        new = [value for value in values if value not in own.slots] if own.slots else values
        own.slots.update(zip(new, range(self.size, self.size + len(new)), strict=True))
        self.size += len(new)

    def encode_matrix(self, table: Table) -> Encoded:
        matrix, size = table.matrix, table.size
        if (width := len(table.columns) if matrix is None else matrix.shape[1]) != self.sparse:
            raise DataError(f"X has {width} features, but the model is expecting {self.sparse}")
        if matrix is None:
            starts, words = numpy.arange(size + 1) * width, numpy.tile(numpy.arange(width), size)
            amounts = numpy.nan_to_num(numpy.stack([column.as_numbers() for column in table.columns], 1).ravel())
        else:
            starts, words, amounts = matrix.indptr, matrix.indices, matrix.data
        parts = starts.astype(numpy.int64), words.astype(numpy.int32), amounts.astype(float)
        return Encoded(numpy.empty((0, size)), numpy.empty((0, size), numpy.int32), *parts)


def choose_inputs(
    table: Table, notes: list[str], *, reads: Literal["never", "prose", "always"], words: Sequence[str] | None = None
) -> Inputs:
    """`reads` says which text columns are bags of words, unless `words` names them."""
    if table.matrix is not None:
        return Inputs([], False, [], sparse=table.matrix.shape[1])
    names = table.names
    chosen = None if words is None else {names[place_of(name, names)] for name in words}
    used, identifiers = [], []
    for column in table.columns:
        role: Role = "number" if column.values is None else "category"
        sample = [column.values[code] for code in set(column.cells[:64].tolist()) if code >= 0] if column.values else []
        if chosen is not None and column.name in chosen:
            role = "words"
        elif sample and reads == "always" and all(truth_of(value) is not None for value in column.distinct()):
            role = "number"
        elif sample and reads != "never" and chosen is None:
            length = "".join(sample).count(" ") / len(sample) + 1
            alone = reads == "always" or (len(names) == 1 and 2 * len(sample) > min(64, table.size))
            role = "words" if length >= PROSE_WORDS or (length > 1 and alone) else role
        if (role == "category" and is_identifier(column)) or (column.is_index and role != "words"):
            identifiers.append(column.name)
        used.append(Input(column.name, "words" if role == "category" and reads == "always" else role))
    if identifiers and len(identifiers) < len(used):
        notes += [f"`{name}` was left out, as an identifier: it differs in every row" for name in identifiers]
        used = [own for own in used if own.name not in identifiers]
    if not used:
        raise DataError("there is no column to learn from, beside the target")
    return Inputs(names, table.named, used)


def contiguous(block: Array) -> Array:
    """A copy, made a few columns at a time so that a transposed array is fetched from memory only once."""
    out, step = numpy.empty(block.shape), max(64, 16384 // len(block))
    for start in range(0, block.shape[1], step):
        out[:, start : start + step] = block[:, start : start + step]
    return out


def is_identifier(column: Column) -> bool:
    size = len(column.cells)
    return 2 < size <= len(column.values or ()) and len(column.distinct()) == size


def example_table(inputs: Inputs, example: object) -> Table:
    """One row, from a text, from a dictionary of some of the columns, or from a list of all of them."""
    if isinstance(example, str):
        if len(inputs.textual) != 1:
            hint = (
                f"name the columns, as in {{{(inputs.textual or inputs.used or [Input('c1', 'number')])[0].name}: …}}"
            )
            raise DataError("only a model with one column of words can be given a text", hint=hint)
        example = {inputs.textual[0].name: example}
    if isinstance(example, dict):
        given = {inputs.columns[place_of(name, inputs.columns)]: value for name, value in example.items()}
    elif isinstance(example, list | tuple) and len(example) in (len(inputs.columns), len(inputs.used)):
        names = inputs.columns if len(example) == len(inputs.columns) else [own.name for own in inputs.used]
        given = dict(zip(names, example, strict=True))
    else:
        raise DataError(f"an example is a text, named values, or a value for each of {some(inputs.columns)}")
    nothing = numpy.full(1, math.nan)
    return Table(
        [column_of(name, [given[name]]) if name in given else Column(name, nothing) for name in inputs.columns], 1
    )


def scaling_of(numbers: Array) -> Array:
    """Each column's mean, and the factor that gives it a standard deviation of 1."""
    counts, means, squares = moments(numbers, numpy.zeros(numbers.shape[1], numpy.int32), 1)[:, :, 0]
    deviations = numpy.sqrt(squares / numpy.maximum(counts, 1))
    return numpy.array([means, 1 / numpy.where(deviations > 1e-10 * abs(means), deviations, 1)])


def scale(numbers: Array, scaling: Array) -> None:
    numbers -= scaling[0, :, None]
    numbers *= scaling[1, :, None]
