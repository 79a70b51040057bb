cimport cython
from reasoner.core.native._memory cimport Arena
from reasoner.core.native._types cimport Address, Addresses, Bits, Bytes, Int, Long, Size

cdef enum:
    EQUALITY = 0
    ANSWER = 1
    MAX_SIZE = 4000     # of a term that the prover keeps, in symbols. It bounds all recursion over terms.
    SATURATED = 1 << 24 # sizes and weights stop growing here

cdef struct Term:
    Int symbol          # variable n is -n - 1
    Int arity
    Int size
    Int weight          # in the ordering
    Int[2] costs        # for choosing clauses
    Int normal_at       # the number of rewrite rules under which it was last found irreducible
    Int visited         # by the occurs check, or another walk
    Int marks           # where it has occurred: see _guidance.pxd
    Int linked_at       # the simplifier's clock when `rewritten` was set
    Bits variables      # bit n % 64 for each variable n
    Bits hash
    Bits assumes        # what the link to `rewritten` rests on, as for a clause
    Term* rewritten     # what it was rewritten to, which proofs can follow
    Address rule        # the clause that rewrote it at the top, or NULL if its arguments were rewritten
    Term* args[1]

ctypedef Term* Terms
ctypedef Terms* TermArray

cdef struct Symbol:
    Int arity, weight, rank
    Int[2] costs
    bint commutes       # it is associative and commutative

ctypedef Symbol* Symbols

cdef struct Slot:
    # What is known of one variable on one side of an inference.
    Term* value
    Term* renamed
    Int side
    Int balance

ctypedef Slot* Slots


@cython.final
cdef class Stack:
    cdef Addresses items
    cdef Size size, capacity
    cdef int grow(self) except -1

@cython.final
cdef class Bank:
    cdef Arena arena
    cdef Stack variables, trail, pending, scanning, arguments, renamed
    cdef TermArray table
    cdef Size mask, count
    cdef Symbols symbols
    cdef Slots slots
    cdef Int[2] variable_costs
    cdef Int scans, fuel
    cdef readonly Long work
    cdef list recorder
    cdef Terms variable(self, Size number) except NULL
    cdef Terms make(self, Int symbol, Size arity) except NULL
    cdef int rehash(self) except -1
    cdef bint occurs(self, Terms variable, Int side, Terms term, Int term_side) except -1
    cdef bint unify(self, Terms left, Int left_side, Terms right, Int right_side) except -1
    cdef bint match(self, Terms pattern, Terms term) except -1
    cdef Terms instance(self, Terms term, Int side) except NULL
    cdef Terms matched(self, Terms term) except NULL
    cdef Terms replaced(self, Terms term, Terms old, Terms new) except NULL
    cdef void reset(self) noexcept
    cdef Terms read(self, tuple flat)
    cdef tuple flat(self, Terms term)

cdef inline int push(Stack stack, Address item) except -1:
    if stack.size == stack.capacity:
        stack.grow()
    stack.items[stack.size] = item
    stack.size += 1
    return 0

cdef inline Address pop(Stack stack) noexcept:
    stack.size -= 1
    return stack.items[stack.size]

cdef inline Slots slot_of(Bank bank, Terms variable, Int side) noexcept: return bank.slots + 2 * ~variable.symbol + side
cdef inline Address tagged(Terms term, Int side) noexcept: return <Bytes>term + side
cdef inline Terms term_of(Address item) noexcept: return <Terms>(<Size>item & ~1)
cdef inline Int side_of(Address item) noexcept: return <Size>item & 1
cdef inline Bits bit(Size number) noexcept: return (<Bits>1) << (number & 63)


cdef inline void undo(Bank bank, Size mark) noexcept:
    while bank.trail.size > mark:
        (<Terms*>pop(bank.trail))[0] = NULL

cdef inline int bind(Bank bank, Slots slot, Terms value) except -1:
    slot.value = value
    return push(bank.trail, &slot.value)

