from libc.stdint cimport uint32_t
from reasoner.core.native._hashing cimport golden
from reasoner.core.native._types cimport Bits, Int, Long, Size
from reasoner.prolog.store._instructions cimport Instruction
from reasoner.syntax._cells cimport (
    BOX, HEADER, WIDE, Cell, Cells, argument, box_kind, box_word, deref, functor_of, points,
)

cdef struct Link:
    Clause* clause
    Link* next

cdef struct Clause:
    # A clause is kept as its term. It is compiled when first called.
    Link link
    Long birth, death   # a call of generation g sees it when birth <= g < death
    Instruction* code
    Cell head
    Int body        # where in `cells` the body is, or 0 for a fact
    Int size, line, source
    Cell[1] cells

cdef struct Chain:
    Link* first
    Link* last
    uint32_t length
    uint32_t key

cdef struct Index:
    Index* next
    Bits positions      # the arguments that make the key
    bint deep           # whether the key is of whole ground arguments, or just of one's principal functor
    bint useless
    Chain* buckets
    Size mask, used
    Chain unkeyed       # clauses with a variable there; they are in every bucket too
    Link* block         # links are cut from blocks; a block's first link points at the block before
    Size block_used
    Size weight         # its bytes

cdef struct Predicate:
    Instruction* entry[8]   # where a call goes, by the tag of register `switch`
    Int switch
    uint32_t flags
    Cell functor, module
    Chain clauses
    Size count          # of clauses not erased
    Index* indexes
    Index* favourite
    void* plan
    Size calls          # since the clauses last changed
    Clause** erased
    Size erased_count, erased_capacity, purge_at
    Predicate* target   # the definition that an undefined name stands for, or a built-in's fallback
    void* function      # a built-in's C function
    Size python_function    # where its function is in the program's `functions`
    Bits moded          # the arguments that its table aggregates
    int better          # LESS or GREATER, when its table keeps one argument's minimum or maximum; else 0
    Bits meta           # the arguments that name goals or predicates, and so depend on the caller's module
    Size source         # the file that last added a clause
    Size* account       # the program's weight, which its indexes count towards
    void* mirror        # what the Datalog planner knows of it, or NULL
    uint32_t version    # of a tabled one: it rises when something that it depends on changes
    bint is_dirty       # it is among the program's `dirty`
    bint is_relation    # its changes go to the journal even outside a transaction
    bint is_pinned      # the journal may bring its erased clauses back, so they must not be freed
    bint is_library
    bint is_referenced  # it has an index for following references to its clauses
    Predicate* next

cdef struct Filter:
    # Some bound arguments of a call, which rule most clauses out at a glance.
    Size count
    Size[4] positions
    Cell[4] keys

ctypedef Link* Links
ctypedef Clause* Clauses
ctypedef Clause** ClauseArray
ctypedef Chain* Chains
ctypedef Index* Indexes
ctypedef Predicate* Predicates
ctypedef Filter* Filters

cdef inline Long forever() noexcept: return 0x7FFFFFFFFFFFFFFFLL

cdef inline Cell key_of(Cells base, Cell c) noexcept:
    # Terms with different keys do not unify, unless one key is 0.
    if c & 7 == BOX:
        # The low half of a Python constant's word has its hash code; see `_objects.py`.
        return (box_word(base, c) if box_kind(base, c) <= WIDE else <uint32_t>box_word(base, c)) * golden() | HEADER
    return c if not points(c) else functor_of(base, c) if c & 7 else 0

cdef inline void make_filter(Filter* wanted, Cells heap, Cells values, Size arity) noexcept:
    cdef Size i, count = 0
    for i in range(arity):
        values[i] = deref(heap, values[i])
        if values[i] & 7 and count < 4:
            wanted.positions[count] = i
            wanted.keys[count] = key_of(heap, values[i])
            count += 1
    wanted.count = count

cdef inline Link* next_match(Link* link, Filter* wanted, Long generation) noexcept:
    cdef Clause* clause
    cdef Size i
    cdef Cell key
    while link != NULL:
        clause = link.clause
        if clause.birth <= generation < clause.death:
            for i in range(wanted.count):
                key = key_of(clause.cells, argument(clause.cells, clause.head, wanted.positions[i]))
                if key != wanted.keys[i] and key:
                    break
            else:
                return link
        link = link.next
    return NULL

cdef int insert(Predicates predicate, Clauses clause, bint at_end) except -1
cdef Chains shortest_chain(Predicates predicate, Cells heap, Cells values) except NULL
cdef Chains chain_of_equals(Predicates predicate, Cells heap, Cells values) except NULL
cdef void drop_indexes(Predicates predicate) noexcept
cdef void drop_erased(Predicates predicate) noexcept
