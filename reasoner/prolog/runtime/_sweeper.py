"""Frees the erased clauses, atoms, big integers, code and plans that a program and its open queries no longer use.

It is conservative: a word on a stack that looks like a reference is taken for one.

It is mark and sweep, conservative in the manner of Boehm and Weiser, 1988.
"""

import cython
from cython import NULL, cast, cfunc, declare, exceptval, sizeof
from cython.cimports.libc.stdlib import qsort
from cython.cimports.reasoner.core.native._memory import release
from cython.cimports.reasoner.core.native._types import Address, Bytes, Size
from cython.cimports.reasoner.prolog.runtime._state import Machine, first_choice, frames_top, level_of, previous
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import RETRY_CHAIN, SELECT_PLAN, Code
from cython.cimports.reasoner.prolog.store._program import (
    WALKED, Holder, Program, as_predicate, block_size, block_start, mark_atoms,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import Area, Cell, Cells, atom_index

# Bytes. A sweep looks at the whole program, so it waits until it can free at least this.
LEAST_GARBAGE = declare(Size, 1 << 19)


def sweep(program: Program, memory: Size) -> cython.int:
    """Every machine must be between instructions, or inside a call to Python."""
    purge_erased(program)
    work = sweep_code(program) + program.weight
    count = len(program.atoms.values)
    table = bytearray(count)
    marked = cast(Bytes, cast(cython.p_char, table))
    for number in program.all_predicates():
        mark_predicate(marked, count, as_predicate(number))
    for index in range(program.graveyard.size):
        block = cast(Cells, program.graveyard.cells[index])
        mark_atoms(marked, count, block, block_size(block) // sizeof(Cell))
    m: Machine
    for m in program.machines:
        mark_atoms(marked, count, m.cells, m.size)
        mark_atoms(marked, count, m.X, program.registers)
        mark_atoms(marked, count, m.operands, 3)
        mark_atoms(marked, count, m.frames, frames_top(m, m.E) - m.frames)
        mark_atoms(marked, count, m.choices, level_of(m, m.B))
        mark_atoms(marked, count, m.bags.cells, m.bags.size)
        mark_atoms(marked, count, m.scratch.cells, m.scratch.size)
        mark_atoms(marked, count, m.ball.cells, m.ball.size)
        work += 8 * (m.size + m.bags.size)
    area: Area
    for area in program.globals.values():
        mark_atoms(marked, count, area.cells, area.size)
    holder: Holder
    for holder in program.holders:
        holder.mark(marked, count)
    if program.long_lists is not None:
        program.long_lists.mark(marked, count)
    program.atoms.sweep(marked)
    # The next sweep waits for enough garbage to pay for this one, but not for so much that it would fill the memory.
    used: Size = work + program.atoms.weight
    garbage: Size = min(max(LEAST_GARBAGE, used // 2), max((memory - used) // 4, memory // 64))
    program.sweep_at = program.erased_weight + (0 if program.stress else garbage)
    return 0


@cfunc
def purge_erased(program: Program) -> cython.int:
    if not program.erased_weight:
        return 0
    m: Machine
    for m in program.machines:
        choice = m.B
        while choice != first_choice(m):
            if choice.alternative.op == RETRY_CHAIN:
                cast(Predicates, choice.owner).flags |= WALKED
            choice = previous(choice)
    for number in program.all_predicates():
        predicate = as_predicate(number)
        # Purging drops the indexes, which a few erased clauses are not worth.
        if predicate.erased_count > predicate.count // 16 and not predicate.flags & WALKED:
            program.purge(predicate)
        predicate.flags &= ~WALKED
    return 0


@cfunc
@exceptval(check=False)
def mark_predicate(marked: Bytes, count: Size, predicate: Predicates) -> cython.void:
    marked[atom_index(predicate.functor)] = marked[atom_index(predicate.module)] = True
    link = predicate.clauses.first
    while link != NULL:
        mark_atoms(marked, count, link.clause.cells, link.clause.size)
        link = link.next
    for index in range(predicate.erased_count):
        mark_atoms(marked, count, predicate.erased[index].cells, predicate.erased[index].size)


@cfunc
@cython.nogil
@exceptval(check=False)
def by_address(left: cython.p_const_void, right: cython.p_const_void) -> cython.int:
    return (cast(Cells, left)[0] > cast(Cells, right)[0]) - (cast(Cells, left)[0] < cast(Cells, right)[0])


@cfunc
@exceptval(check=False)
def keep_blocks(graveyard: Area, kept: Bytes, words: Cells, count: Size) -> Size:
    """Keep the blocks that these words point into."""
    blocks = graveyard.cells
    for index in range(count):
        word = words[index]
        if word >= blocks[0] and not word & 7:
            low: Size = 0
            high: Size = graveyard.size
            while high - low > 1:
                middle: Size = (low + high) >> 1
                low, high = (middle, high) if blocks[middle] <= word else (low, middle)
            kept[low] |= word <= blocks[low] + block_size(cast(Address, blocks[low]))
    return 8 * count


@cfunc
def sweep_code(program: Program) -> Size:
    """Returns the bytes that it had to look at."""
    graveyard = program.graveyard
    work: Size = 0
    program.buried = 0
    # A suspended call of an incomplete table may be in the middle of any code.
    if not graveyard.size or program.evaluating:
        return 0
    qsort(graveyard.cells, graveyard.size, sizeof(Cell), by_address)
    table = bytearray(graveyard.size)
    kept = cast(Bytes, cast(cython.p_char, table))
    m: Machine
    for m in program.machines:
        running = declare(Cell[2], [cast(Cell, m.P), cast(Cell, m.CP)])
        keep_blocks(graveyard, kept, running, 2)
        work += keep_blocks(graveyard, kept, m.frames, frames_top(m, m.E) - m.frames)
        work += keep_blocks(graveyard, kept, m.choices, cast(Cells, m.B + 1) - m.choices)
    # A plan points at code, and code at no other block.
    for index in range(graveyard.size):
        block = cast(Cells, graveyard.cells[index])
        if kept[index] and cast(Code, block).op == SELECT_PLAN:
            keep_blocks(graveyard, kept, block, block_size(block) // sizeof(Cell))
    count: Size = 0
    for index in range(graveyard.size):
        if kept[index]:
            graveyard.cells[count] = graveyard.cells[index]
            count += 1
        else:
            program.weight -= block_size(cast(Address, graveyard.cells[index]))
            release(block_start(cast(Address, graveyard.cells[index])))
    graveyard.size = count
    return work
