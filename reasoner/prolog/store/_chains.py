"""A predicate's clauses as linked chains, with hash indexes on whichever arguments calls turn out to bind.

Links are only ever added at a chain's ends, and erased clauses dropped from its front, so a call that is walking a
chain keeps its view. Anything more waits until no call is (`drop_erased`).

This is demand-driven indexing (Santos Costa, Sagonas and Lopes, 2007). After a call `edge(_, b)`:

    clauses             edge(a, b) → edge(a, c) → edge(d, b)
    index on arg. 2     b: edge(a, b) → edge(d, b)        c: edge(a, c)
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, exceptval, inline, sizeof
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._memory import release, resized, zeroed
from cython.cimports.reasoner.core.native._types import Bits, Size
from cython.cimports.reasoner.syntax._cells import (
    REF, Cell, Cells, arguments, arity_of, deref, functor_of, is_compound, tag,
)  # fmt: skip

# A chain this short is quicker to walk than to index.
SHORT = declare(Size, 8)
# Links are allocated this many at a time.
BLOCK = declare(Size, 256)
# For one predicate. Each costs memory, and time at every assert.
MAX_INDEXES = declare(Size, 12)
# How much of a ground argument goes into its key.
DEEP_CELLS = declare(Size, 96)


@cfunc
@inline
@exceptval(check=False)
def attach(chain: Chains, link: Links, at_end: bint) -> cython.void:
    chain.length += 1
    link.next = NULL if at_end else chain.first
    if chain.first == NULL:
        chain.first = chain.last = link
    elif at_end:
        chain.last.next = link
        chain.last = link
    else:
        chain.first = link


@cfunc
@inline
@exceptval(check=False)
def trimmed(chain: Chains) -> Chains:
    while chain.first != NULL and chain.first.clause.death != forever():
        chain.first = chain.first.next
        chain.length -= 1
    return chain


def insert(predicate: Predicates, clause: Clauses, at_end: bint) -> cython.int:
    """Link a clause into its predicate's chain and into each of its indexes."""
    clause.link.clause = clause
    attach(trimmed(address(predicate.clauses)), address(clause.link), at_end)
    index = predicate.indexes
    while index != NULL:
        enter(predicate, index, clause, at_end)
        index = index.next
    return 0


@cfunc
@exceptval(check=False)
def hash_of(index: Indexes, base: Cells, values: Cells) -> uint32_t:
    """The key of these arguments, or 0 where a variable leaves it open."""
    pending = declare(Cell[192])
    code: Bits = 0
    positions = index.positions
    while positions:
        pending[0] = values[lowest_bit(positions)]
        positions &= positions - 1
        done: Size = 0
        count: Size = 1
        while done < count:
            term = deref(base, pending[done])
            done += 1
            if tag(term) == REF:
                return 0
            code = mixed(code, key_of(base, term))
            if index.deep and is_compound(term):
                for position in range(min(arity_of(functor_of(base, term)), DEEP_CELLS - count)):
                    pending[count] = arguments(base, term)[position]
                    count += 1
    return (code >> 32) or 1


@cfunc
@inline
@exceptval(check=False)
def bucket_for(index: Indexes, key: uint32_t) -> Chains:
    slot: Size = key & index.mask
    while index.buckets[slot].key and index.buckets[slot].key != key:
        slot = (slot + 1) & index.mask
    return index.buckets + slot


@cfunc
def add_link(index: Indexes, chain: Chains, clause: Clauses, at_end: bint) -> cython.int:
    if index.block == NULL or index.block_used == BLOCK:
        block = cast(Links, resized(NULL, BLOCK * sizeof(Link)))
        block.next = index.block
        index.block = block
        index.block_used = 1
        index.weight += BLOCK * sizeof(Link)
    link = index.block + index.block_used
    index.block_used += 1
    link.clause = clause
    attach(trimmed(chain), link, at_end)
    return 0


@cfunc
def enter(predicate: Predicates, index: Indexes, clause: Clauses, at_end: bint) -> cython.int:
    before = index.weight
    add_to_buckets(predicate, index, clause, at_end)
    predicate.account[0] += index.weight - before
    return 0


@cfunc
@inline
def add_to_buckets(predicate: Predicates, index: Indexes, clause: Clauses, at_end: bint) -> cython.int:
    # Copying many unkeyed clauses to many buckets would take quadratic space.
    index.useless |= index.unkeyed.length > SHORT and index.unkeyed.length * index.used > 8 * predicate.count + 1000
    if index.useless:
        return 0
    key = hash_of(index, clause.cells, arguments(clause.cells, clause.head))
    if not key:
        for slot in range(index.mask + 1):
            if index.buckets[slot].key:
                add_link(index, index.buckets + slot, clause, at_end)
        return add_link(index, address(index.unkeyed), clause, at_end)
    if index.used * 4 > index.mask * 3:
        enlarge(index, 2 * index.mask + 2)
    bucket = bucket_for(index, key)
    if not bucket.key:
        bucket.key = key
        index.used += 1
        link = trimmed(address(index.unkeyed)).first
        while link != NULL:
            add_link(index, bucket, link.clause, True)
            link = link.next
    return add_link(index, bucket, clause, at_end)


@cfunc
def enlarge(index: Indexes, size: Size) -> cython.int:
    old, old_size = index.buckets, index.mask + 1
    index.buckets = cast(Chains, zeroed(size * sizeof(Chain)))
    index.mask = size - 1
    index.weight += (size - old_size) * sizeof(Chain)
    for slot in range(old_size):
        if old[slot].key:
            bucket_for(index, old[slot].key)[0] = old[slot]
    release(old)
    return 0


@cfunc
def index_on(predicate: Predicates, positions: Bits, deep: bint) -> Indexes:
    """The index, built now if this is its first use. NULL when the predicate has too many."""
    index = predicate.indexes
    count: Size = 0
    while index != NULL:
        if index.positions == positions and index.deep == deep:
            return index
        count += index.positions != 0  # Without any, it has been given up, and waits to be freed.
        index = index.next
    if count >= MAX_INDEXES:
        return NULL
    index = cast(Indexes, zeroed(sizeof(Index)))
    index.positions, index.deep, index.mask, index.next = positions, deep, -1, predicate.indexes
    enlarge(index, 16)
    predicate.indexes = index
    predicate.account[0] += index.weight
    link = predicate.clauses.first
    while link != NULL:
        if link.clause.death == forever():
            enter(predicate, index, link.clause, True)
        link = link.next
    return index


@cfunc
@inline
@exceptval(check=False)
def shorter(best: Chains, index: Indexes, heap: Cells, values: Cells) -> Chains:
    if index == NULL or index.useless:
        return best
    chain = bucket_for(index, hash_of(index, heap, values))
    chain = trimmed(chain if chain.key else address(index.unkeyed))
    return chain if chain.length < best.length else best


def shortest_chain(predicate: Predicates, heap: Cells, values: Cells) -> Chains:
    """A short chain with every clause that these dereferenced arguments could match."""
    best = trimmed(address(predicate.clauses))
    if best.length <= SHORT:
        return best
    # The index that served the last call will most often serve this one.
    index = predicate.favourite
    if index != NULL and tag(values[lowest_bit(index.positions)]) != REF:
        best = shorter(best, index, heap, values)
        if best.length <= SHORT:
            return best
    whole: Index
    whole.deep = True
    ground: Bits = 0
    arity = min(arity_of(predicate.functor), 64)
    for position in range(arity):
        if tag(values[position]) != REF:
            index = index_on(predicate, cast(Bits, 1) << position, False)
            best = shorter(best, index, heap, values)
            if best.length <= 2 * SHORT:
                predicate.favourite = index
                return best
    structured: bint = False
    for position in range(arity):
        whole.positions = cast(Bits, 1) << position
        if hash_of(address(whole), heap, values):
            ground |= whole.positions
            structured |= is_compound(values[position])
    if structured or ground & (ground - 1):
        best = shorter(best, index_on(predicate, ground, True), heap, values)
    return best


def chain_of_equals(predicate: Predicates, heap: Cells, values: Cells) -> Chains:
    """A short chain with every clause that has just these ground arguments. It costs one index, whatever the data."""
    best = trimmed(address(predicate.clauses))
    if best.length <= SHORT:
        return best
    arity = arity_of(predicate.functor)
    positions: Bits = ~cast(Bits, 0) if arity >= 64 else (cast(Bits, 1) << arity) - 1
    return shorter(best, index_on(predicate, positions, True), heap, values)


def drop_indexes(predicate: Predicates) -> cython.void:
    predicate.favourite = NULL
    while predicate.indexes != NULL:
        index = predicate.indexes
        predicate.indexes = index.next
        predicate.account[0] -= index.weight
        while index.block != NULL:
            block = index.block
            index.block = block.next
            release(block)
        release(index.buckets)
        release(index)


def drop_erased(predicate: Predicates) -> cython.void:
    """Unlink the erased clauses. No call may be walking any of the chains."""
    drop_indexes(predicate)
    link = predicate.clauses.first
    predicate.clauses.first = NULL
    predicate.clauses.length = 0
    while link != NULL:
        following = link.next
        if link.clause.death == forever():
            attach(address(predicate.clauses), link, True)
        link = following
