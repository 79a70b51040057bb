"""Cuts delimited text into cells, and turns each straight into a number or the code of its text.

A cell is quoted only if its closing quote is followed by a separator or the line's end. Other quotes are plain text.

The syntax is RFC 4180's, loosened as above. It is one pass, which fills an array for each column:

    ann,3      text column     codes 0 1 0     with the texts ["ann", "bob"]
    bob,4.5    number column   3.0 4.5 NaN
    ann,
"""

import cython
from cython import NULL, address, bint, cast, cclass, cfunc, declare, double, exceptval, inline, longdouble, uchar
from cython.cimports.libc.float import LDBL_MANT_DIG
from cython.cimports.libc.math import NAN, isfinite
from cython.cimports.libc.string import memchr
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Size
from cython.cimports.reasoner.learning._texts import Dictionary

Cell = cython.struct(start=Bytes, end=Bytes, doubled=bint)
# The commonest of `cells.NO_NUMBER`, which would otherwise send a large column the slow way.
NO_NUMBERS = (b"na", b"n/a", b"nan", b"null")
POWERS = declare(double[23], [float(10**power) for power in range(23)])


@cfunc
@inline
@exceptval(check=False)
def is_blank(byte: uchar, separator: uchar) -> bint:
    return byte == 32 or (byte == 9 and separator != 9)


@cfunc
@exceptval(check=False)
def quoted_cell(at: Bytes, limit: Bytes, separator: uchar, cell: cython.pointer[Cell]) -> Bytes:
    """As `next_cell`, or NULL if this quote opens nothing."""
    at += 1
    cell.start = at
    while True:
        at = cast(Bytes, memchr(at, 34, limit - at))
        if at == NULL:
            return NULL
        if at[1] != 34:
            break
        cell.doubled = True
        at += 2
    cell.end = at
    at += 1
    while at[0] != separator and is_blank(at[0], separator):
        at += 1
    size: Size = cell.end - cell.start
    # Two stray quotes in tab-separated text would swallow the rows between them.
    if separator == 9 and memchr(cell.start, 9, size) != NULL and memchr(cell.start, 10, size) != NULL:
        return NULL
    return at if at[0] == separator or at[0] == 10 else NULL


@cfunc
@inline
@exceptval(check=False)
def next_cell(at: Bytes, limit: Bytes, separator: uchar, quotes: bint, cell: cython.pointer[Cell]) -> Bytes:
    """Finds the cell without its quotes and the spaces outside them, and returns the separator or newline after it."""
    while is_blank(at[0], separator):
        at += 1
    cell.doubled = False
    after: Bytes = quoted_cell(at, limit, separator, cell) if at[0] == 34 and quotes else NULL
    if after == NULL:
        cell.start = after = at
        while after[0] != separator and after[0] != 10:
            after += 1
        cell.end, cell.doubled = after, False
        while cell.end > cell.start and is_blank((cell.end - 1)[0], 0):
            cell.end -= 1
    return after


@cfunc
def bytes_of(cell: Cell) -> bytes:
    data: bytes = cell.start[: cell.end - cell.start]
    return data.replace(b'""', b'"') if cell.doubled else data


@cfunc
@exceptval(check=False)
def python_float(start: Bytes, end: Bytes) -> double:
    return float(cast(bytes, start[: end - start]).replace(b",", b"."))


@cfunc
@inline
@exceptval(check=False)
def read_number(at: Bytes, mark: uchar, out: cython.p_double, decimals: cython.pointer[Bits]) -> Bytes:
    """The end of the plain number here, or NULL. `007`, and a whole number that a float would round, are not plain.

    For a number with n decimals, bit n of `decimals` is set; or bit 32 + n, if the last of them is a 0.
    """
    start: Bytes = at
    negative: bint = at[0] == 45
    at += cast(Size, negative or at[0] == 43)
    digits: Bits = 0
    first: Bytes = at
    while cast(uchar, at[0] - 48) < 10:
        digits = 10 * digits + (at[0] - 48)
        at += 1
    count: Size = at - first
    power: Size = 0
    if (count > 1 and first[0] == 48) or (count > 15 and at[0] != mark):
        return NULL
    if at[0] == mark:
        at += 1
        first = at
        while cast(uchar, at[0] - 48) < 10:
            digits = 10 * digits + (at[0] - 48)
            at += 1
        power = first - at
        count -= power
        decimals[0] |= cast(Bits, 1) << ((-power & 31) + 32 * cast(Size, (at - 1)[0] == 48))
    if not count:
        return NULL
    if at[0] | 32 == 101:
        down: bint = at[1] == 45
        at += 1 + cast(Size, down or at[1] == 43)
        first = at
        exponent: Size = 0
        while cast(uchar, at[0] - 48) < 10 and exponent < 1000:
            exponent = 10 * exponent + (at[0] - 48)
            at += 1
        if at == first:
            return NULL
        power += -exponent if down else exponent
    if count <= 19 and -22 <= power <= 22:
        # One operation on exact operands rounds correctly. With a wider type it does unless it lands near a tie.
        value: double
        if not digits >> 53:
            value = cast(cython.longlong, digits)
            value = value / POWERS[-power] if power < 0 else value * POWERS[power]
            out[0] = -value if negative else value
            return at
        wide: longdouble = digits
        wide = wide / POWERS[-power] if power < 0 else wide * POWERS[power]
        value = cast(double, wide + wide * 2e-19)
        if LDBL_MANT_DIG >= 64 and value == cast(double, wide - wide * 2e-19):
            out[0] = -value if negative else value
            return at
    out[0] = python_float(start, at)
    return at if isfinite(out[0]) else NULL


@cython.final
@cclass
class Scanner:
    """Reads rows from one text.

    `data` is UTF-8 that ends in a newline. Rows with nothing in them are passed over.

    After `fill`, `last` is where the last row read begins, and `ragged` its number of cells if that was wrong. `gaps`
    are the columns in which a word stood for a missing number.
    """

    data: bytes
    separator: uchar
    quotes: bint
    last = declare(Size, visibility="readonly")
    ragged = declare(Size, visibility="readonly")
    gaps = declare(set, visibility="readonly")
    decimals: bytearray

    def __init__(self, data: bytes, separator: str, quotes: bint):
        if not data.endswith(b"\n"):
            raise ValueError("the text must end in a newline")
        self.data, self.separator, self.quotes = data, ord(separator), quotes

    def rows(self, position: Size, most: Size) -> list:
        """Each as (its start, its end, its cells)."""
        base: Bytes = self.data
        at: Bytes = base + position
        limit: Bytes = base + len(self.data)
        cell = declare(Cell)
        found = []
        while at < limit and len(found) < most:
            position = at - base
            cells = []
            while not cells or (at - 1)[0] != 10:
                at = next_cell(at, limit, self.separator, self.quotes, address(cell)) + 1
                cells.append(bytes_of(cell).decode())
            if any(cells):
                found.append((position, at - base, cells))
        return found

    def may_merge(self, column: Size) -> bool:
        """After `fill`: whether a number of this column ends in a 0 that another, with fewer decimals, may lack."""
        bits: Bits = cast(cython.pointer[Bits], cast(cython.p_char, self.decimals))[column]
        padded: Bits = bits >> 32
        lengths: Bits = (bits | padded) & cast(Bits, 0xFFFFFFFE)
        return lengths != 0 and padded >= 2 * (lengths & (~lengths + 1))

    def lines(self) -> int:
        at: Bytes = self.data
        limit: Bytes = at + len(self.data)
        count: Size = 0
        while at < limit:
            at = cast(Bytes, memchr(at, 10, limit - at)) + 1
            count += 1
        return count

    def fill(
        self, position: Size, mark: str, kinds: bytearray, numbers: double[:, ::1], codes: cython.int[:, ::1], limits
    ):
        """Reads as many rows as the arrays, a row of them for each column, can hold. Returns that and the texts.

        A column's kind is 0 for numbers and 1 for text. One that proves to be text too late becomes 2.
        """
        base: Bytes = self.data
        at: Bytes = base + position
        limit: Bytes = base + len(self.data)
        separator, quotes = self.separator, self.quotes
        point: uchar = ord(mark)
        kind: cython.p_char = kinds
        width: Size = len(kinds)
        dictionaries = [Dictionary() for _ in range(width)]
        cell = declare(Cell)
        self.decimals = bytearray(8 * width)
        decimals = cast(cython.pointer[Bits], cast(cython.p_char, self.decimals))
        polled: Bytes = at
        row: Size = 0
        self.ragged, self.gaps = 0, set()
        while at < limit and row < numbers.shape[1] and not self.ragged:
            if at - polled > 1 << 20:
                polled = at
                limits.poll()
            began: Bytes = at
            column: Size = 0
            filled: Size = 0
            while not column or (at - 1)[0] != 10:
                if column < width and not kind[column] and point != separator:
                    end: Bytes = read_number(at, point, address(numbers[column, row]), decimals + column)
                    if end != NULL and (end[0] == separator or end[0] == 10):
                        at = end + 1
                        column += 1
                        filled = column
                        continue
                at = next_cell(at, limit, separator, quotes, address(cell)) + 1
                size: Size = cell.end - cell.start
                filled = column + 1 if size else filled
                if column < width:
                    if not size or (size == 1 and cell.start[0] == 63):
                        if kind[column] != 1:
                            numbers[column, row] = NAN
                        else:
                            codes[column, row] = -1
                    else:
                        if not kind[column] and cell.end != read_number(
                            cell.start,
                            0 if cell.end[0] == point else point,
                            address(numbers[column, row]),
                            decimals + column,
                        ):
                            if size <= 4 and bytes_of(cell).lower() in NO_NUMBERS:
                                numbers[column, row] = NAN
                                self.gaps.add(column)
                            else:
                                kind[column] = 2 if row else 1
                        if kind[column] == 1:
                            if cell.doubled:
                                plain = bytes_of(cell)
                                cell.start, size = plain, len(plain)
                            codes[column, row] = cast(Dictionary, dictionaries[column]).number_of(cell.start, size)
                column += 1
            if filled:
                self.last = began - base
                self.ragged = column if column < width or filled > width else 0
                row += 1
        return row, [cast(Dictionary, dictionary).texts for dictionary in dictionaries]
