cimport cython
from reasoner.core.native._types cimport Bits, Int, Long, Size
from reasoner.logic._terms cimport EQUALITY, Bank, Term, Terms

cdef enum:
    UNORIENTED = 2

cpdef enum Rule:
    INPUT, RESOLUTION, FACTORING, SUPERPOSITION, EQUALITY_RESOLUTION, EQUALITY_FACTORING, REWRITING, CUT, COPY

cpdef enum Selection:
    # Which negative literal is selected. BINDING has most variables, and SPECIFIC most other symbols.
    NOTHING, LARGEST, SMALLEST, GROUND_FIRST, BINDING, MAXIMAL, RAREST, LINEAR, SPECIFIC

cpdef enum Abstention:
    # When none is selected after all: if there is just one maximal literal, if that one is also positive, or if it is
    # moreover larger than the selected one, which is not ground.
    NO_ABSTENTION, ONE_MAXIMAL, ONE_HEAD, LARGER_HEAD

cpdef enum Boldness:
    # When one positive literal is selected, though a proof may be lost by that: in a clause that has no other kind, or
    # wherever it has more appeal than the negative ones.
    CAUTIOUS, IF_POSITIVE, ANYWHERE

cdef struct Literal:
    Term* atom
    char positive
    char eligible
    char smaller        # which side of an equation is the smaller, or UNORIENTED

ctypedef Literal* Literals

cdef struct Clause

cdef struct Step:
    # Enough to make the inference again. `first` and `second` are literals, of `left` and of the last premise.
    Clause* left
    Clause* right
    Term* target
    Int first, second
    unsigned char rule, first_side, second_side

ctypedef Step* Steps

cdef struct Lineage:
    # What a learned choice of clauses remembers of an active one. The leaves are those of its derivation, as a tree.
    Int steps, leaves, goal_leaves, remoteness, count, size, is_ground
    Int born, children, chosen
    Bits inputs         # bit n % 64 for each input n among the leaves

ctypedef Lineage* Lineages

cdef struct Clause:
    Step step
    Lineage* lineage
    Bits assumes        # a bit for each component of a split clause that it rests on: see splitting.py
    Int count
    char dead, from_goal, taken, selects
    Literal literals[1]

ctypedef Clause* Clauses

@cython.final
cdef class Ordering:
    cdef Bank bank
    cdef bint by_paths, by_predicate
    cdef Int selection, abstention, boldness
    cdef bint greater(self, Terms left, Terms right) noexcept
    cdef bint path_greater(self, Terms left, Terms right) noexcept
    cdef bint tally(self, Terms term, Int change) noexcept
    cdef bint above(self, Literals left, Literals right) noexcept
    cdef Long appeal(self, Literals literal) noexcept
    cdef bint abstains(self, Clauses clause, Literals selected) noexcept
    cdef void mark(self, Clauses clause) noexcept

cdef inline bint is_equation(Literals literal) noexcept: return literal.atom.symbol == EQUALITY
cdef inline Size is_variable(Terms atom, Size side) noexcept: return atom.args[side].symbol < 0
cdef inline bint is_rule(Clauses clause) noexcept:
    return clause.count == 1 and clause.literals[0].positive and is_equation(clause.literals)
