cimport cython
from reasoner.core.native._memory cimport Arena
from reasoner.core.native._types cimport Int, Size
from reasoner.logic._ordering cimport Clauses, Literal, Ordering, Step, Steps
from reasoner.logic._terms cimport EQUALITY, Bank, Terms, push

cdef enum:
    MAX_LITERALS = 1000
    NO_LITERAL = -1
    ANY_LITERAL = -2

@cython.final
cdef class Calculus:
    cdef Bank bank
    cdef Ordering ordering
    cdef Arena arena
    cdef Literal[2 * MAX_LITERALS + 1] draft
    cdef char[MAX_LITERALS] used
    cdef Size count, max_variables, attempts, size_limit
    cdef Int opposed
    cdef bint lost
    cdef Clauses finish(self, Steps step) except NULL
    cdef int carry(self, Clauses clause, Int side, Int omitted) except -1
    cdef Size size_under(self, Terms term, Int side) noexcept
    cdef bint is_too_large(self, Steps step) noexcept
    cdef Clauses derive(self, Steps step) except? NULL
    cdef Clauses without(self, Clauses clause, Int omitted, Clauses reason) except NULL
    cdef bint embeds(self, Clauses general, Size at, Clauses special, Int opposable) except -1
    cdef bint subsumes(self, Clauses general, Clauses special, Int opposable) except -1

cdef inline Step step_of(char rule, Clauses left, Int first, Clauses right, Int second) noexcept:
    cdef Step step
    step.rule, step.left, step.first, step.right, step.second = rule, left, first, right, second
    step.first_side = step.second_side = 0
    step.target = NULL
    return step

cdef inline void draw_up(Calculus calculus, Terms atom, bint positive) noexcept:
    calculus.draft[calculus.count].atom = atom
    calculus.draft[calculus.count].positive = positive
    calculus.count += 1

cdef inline Terms equation(Bank bank, Terms left, Terms right) except NULL:
    push(bank.arguments, left)
    push(bank.arguments, right)
    return bank.make(EQUALITY, 2)
