from reasoner.core.native._intrinsics cimport lowest_bit, rarely
from reasoner.core.native._types cimport Bits, Int, Size
from reasoner.prolog.store._chains cimport Predicates
from reasoner.prolog.store._instructions cimport Code, Instruction, outcome
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport INT, LIS, STR, Cell, Cells, argument, at, deref, points, tag

cdef struct Keyed:
    Cell key
    Bits clauses

cdef struct Operand:
    Int position    # an argument, or -1 for `constant`
    Int first_item  # whether it is the first item of the list there

cdef struct Test:
    Bits concerns       # the clauses that it can rule out
    Operand left, right
    Cell constant
    Bits[8] allows      # by tag, or for a comparison by outcome
    Keyed* table        # NULL for a comparison
    Size mask

cdef struct Plan:
    Instruction select
    Bits everything
    Size arity, test_count
    Test* tests
    Instruction* code[1]

ctypedef Plan* Plans
ctypedef Test* Tests
ctypedef Keyed* KeyTable
ctypedef Operand* Operands

cdef enum:
    MAX_PLANNED = 64

cdef int make_plan(Program program, Predicates predicate) except -1

cdef inline Cell fetch(Cells heap, Cells values, Operand operand) noexcept:
    # 0, which counts as a variable, when there is no such item.
    cdef Cell term = deref(heap, values[operand.position])
    return term if not operand.first_item else argument(heap, term, 0) if tag(term) == LIS else 0

cdef inline KeyTable keyed(Tests test, Cell key) noexcept:
    cdef Size slot = (key >> 32 ^ key >> 3) & test.mask
    while test.table[slot].key != key and test.table[slot].key:
        slot = (slot + 1) & test.mask
    return test.table + slot

cdef inline Code first_of(Plans plan, Bits clauses) noexcept:
    # A loop, for the reason given in `entry_of`.
    cdef Code* code = plan.code
    if rarely(not clauses & 0xFFF):
        return code[lowest_bit(clauses)]
    while not clauses & 1:
        clauses >>= 1
        code += 1
    return code[0]

cdef inline Bits candidates(Plans plan, Cells heap, Cells values) noexcept:
    # The clauses that these arguments may match, as bits.
    cdef Bits remaining = plan.everything
    cdef Tests test = plan.tests, end = plan.tests + plan.test_count
    cdef Cell left, right
    while test < end:
        if remaining & test.concerns:
            left = fetch(heap, values, test.left)
            if test.table == NULL:
                right = test.constant if test.right.position < 0 else fetch(heap, values, test.right)
                if tag(left) == tag(right) == INT:
                    remaining &= test.allows[outcome(left, right)]
            elif not points(left) or tag(left) == STR:
                right = left if not points(left) else at(heap, left, STR)[0]
                remaining &= test.allows[tag(left)] | keyed(test, right).clauses
            else:
                remaining &= test.allows[tag(left)]
            if not remaining & (remaining - 1):
                break
        test += 1
    return remaining
