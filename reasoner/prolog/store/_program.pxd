from reasoner.core.native._hashing cimport mixed
from reasoner.core.native._types cimport Address, Bits, Bytes, Long, Size
from reasoner.prolog.store._chains cimport Clause, Clauses, Predicate, Predicates
from reasoner.prolog.store._instructions cimport Code, Op
from reasoner.syntax._cells cimport ATOM, Area, Atoms, Cell, Cells, atom_index, deref

cpdef enum Flag:
    DEFINED = 1
    DYNAMIC = 2
    PROTECTED = 4       # ISO's, which no program may redefine
    NATIVE = 8          # run by the machine, a kernel or Python, not by clauses
    INLINE = 16
    BYPASSED = 32       # compiled code went straight to the built-in of this name
    PRIVATE = 64        # the system's own, hidden from programs
    MULTIFILE = 256
    TABLED = 512
    WATCHED = 1024      # a table depends on it
    FOREIGN = 2048      # a Python function
    GUARDED = 4096      # its plan rules clauses out by the tests that their bodies begin with
    WALKED = 8192       # during a sweep: a call is part of the way through its clauses

cdef enum:
    OCCURS_IGNORE = 0
    OCCURS_FAIL = 1
    OCCURS_ERROR = 2

ctypedef Predicate** PredicateArray

cdef class Holder:
    # Something outside the program and its machines that holds atoms. It lists itself in the program's `holders`.
    cdef void mark(self, Bytes marked, Size count) noexcept
    cdef int make_room(self) except -1
    cdef int note(self, Predicates predicate, Clauses clause, int change) except -1

cdef enum:
    # What a holder that follows a predicate is told of.
    ERASED = -1
    REDECLARED = 0      # there is no clause
    ADDED = 1

cdef inline void mark_atoms(Bytes marked, Size count, Cells cells, Size size) noexcept:
    # Any word that looks like an atom or a functor keeps that entry, so the words need not be terms.
    cdef Size i
    for i in range(size):
        if cells[i] & 5 == ATOM and <Bits>cells[i] >> 32 < <Bits>count:
            marked[atom_index(cells[i])] = True

cdef class Program:
    cdef readonly Atoms atoms
    cdef public object host, notation, output
    cdef PredicateArray table
    cdef Size mask, predicate_count
    cdef readonly Long generation
    cdef public Size weight     # the bytes of its clauses, code, indexes, tables, global variables and open files
    cdef Size erased_weight     # the part of that which is erased clauses
    cdef public Bits inert      # which evaluable words and forms it holds as data from Python; see _inert.pxd
    cdef bint holds_attributes  # whether a global variable may hold an attributed one
    cdef Size registers
    cdef public int occurs_check
    cdef public bint stress, may_have_written
    cdef public object limits   # of the work now running, or None
    # Tables must be dropped; what they depend on must be found again; any predicate counts; they last for one query.
    cdef public bint stale_tables, stale_reach, watches_all, unsteady_tables
    # Since tables were last checked: something has changed; a query has begun; any predicate at all has changed.
    cdef bint outdated, new_query, any_change
    cdef Area dirty             # the watched predicates that have changed since then
    cdef public list grown      # the watched predicates that have gained a rule, by key
    cdef public dict dependents     # for a dirty predicate, the tabled ones that reach it; by address
    cdef public set wavering    # the names of the predicates that may have undefined answers, if any may
    cdef Size era               # it rises when all tables are dropped
    cdef readonly Long writes, rule_changes     # to the program's own clauses, and to what any call means
    cdef public Size paused     # how many queries are waiting in mid-step for their next turn
    cdef public Holder journal, datalog
    cdef Holder long_lists      # None until a table has one; it marks after all the `holders`
    cdef public bint transacting
    cdef list spare_tables
    cdef bint evaluating        # whether a table is incomplete
    cdef Code tabled_entry
    cdef Area graveyard
    cdef Size buried, sweep_at
    cdef Size epoch             # it rises whenever the tables that exist are all complete and no longer being read
    cdef list machines, idle, holders, functions
    cdef dict globals, templates
    cdef dict births            # for a predicate that `is_referenced`, its clauses by birth; all by address
    cdef readonly set libraries
    cdef object compiler, writer, tables
    cdef Predicates evaluator, generator
    cdef Predicates find(self, Cell module, Cell shape) noexcept
    cdef Predicates obtain(self, Cell module, Cell shape) except NULL
    cdef Predicates named(self, str module, str name, Size arity) except NULL
    cdef Predicates system(self, str name, Size arity) except NULL
    cdef int changed(self, Predicates predicate) except -1
    cdef int altered(self, Predicates predicate) except -1
    cdef int announce(self, Predicates predicate, Clauses clause, int change) except -1
    cdef int define(self, Predicates predicate) except -1
    cdef int add(self, Predicates predicate, Clauses clause, bint at_end) except -1
    cdef int note_birth(self, Predicates predicate, Clauses clause) except -1
    cdef Clauses clause_born(self, Predicates predicate, Long birth) except? NULL
    cdef int erase(self, Predicates predicate, Clauses clause) except -1
    cdef int erase_all(self, Predicates predicate, Size source) except -1
    cdef int purge(self, Predicates predicate) except -1
    cdef Address new_block(self, Size size) except NULL
    cdef int bury(self, Address block) except -1
    cdef int forget_code(self) except -1
    cdef list all_predicates(self)

cdef Code shared(Op op, int purpose) noexcept
cdef void enter_at(Predicates predicate, Code code) noexcept
cdef Clauses new_clause(Cells cells, Size size, Cell head, Size body) except NULL

cdef inline Predicates look_up(Program program, Cell module, Cell shape) noexcept:
    # `Program.find`, for where a call would cost too much.
    cdef Predicates predicate = program.table[mixed(module, shape) >> 40 & program.mask]
    while predicate and (predicate.functor != shape or predicate.module != module):
        predicate = predicate.next
    return predicate

cdef inline Size block_size(Address block) noexcept: return (<Size*>block - 4)[0]
cdef inline void* block_start(Address block) noexcept: return <Size*>block - 4
cdef inline Size clause_weight(Clause* clause) noexcept: return sizeof(Clause) + 8 * clause.size + 8
cdef inline Cell body_of(Clause* clause) noexcept: return deref(clause.cells, clause.cells[clause.body])
cdef inline Predicates as_predicate(object number) except? NULL: return <Predicates><Size>number

cdef inline bint wants_sweep(Program program) noexcept:
    return program.buried + program.erased_weight + program.atoms.fresh_weight > program.sweep_at and not program.paused
