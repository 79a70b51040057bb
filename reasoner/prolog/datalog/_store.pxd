cimport cython
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Bits, Bytes, Size
from reasoner.prolog.datalog._joins cimport Joiner
from reasoner.prolog.datalog._rows cimport Relations
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._chains cimport Clauses, Predicates
from reasoner.prolog.store._program cimport Holder, Program
from reasoner.syntax._cells cimport Area

@cython.final
cdef class Instance:
    cdef Bits pattern
    cdef Relations demands, rows

@cython.final
cdef class Entry:
    cdef Relations facts
    cdef dict repeats
    cdef bint needs_facts   # some plan rests on its facts, or on its having none
    cdef bint is_counted    # a count or a sum rests on each fact being there once
    cdef bint is_admitted, is_refused
    cdef list instances
    cdef set refused_patterns

@cython.final
cdef class Store(Joiner):
    cdef Program program
    cdef object planner
    cdef dict entries
    cdef Vector relations, rules
    cdef Vector pending     # a bit for each rule that has news
    cdef Area constants
    cdef Machine bench      # a heap for looking at facts, outside any query
    cdef bint is_busy, is_retired, has_changes, is_sorted
    cdef Size calls, copied
    cdef public Size cost

cdef class Datalog(Holder):
    cdef Program program
    cdef Store store
    cdef list retired
    cdef Size patience, short_lives
    cdef dict penalties

    cdef void mark(self, Bytes marked, Size count) noexcept
    cdef int make_room(self) except -1
    cdef int note(self, Predicates predicate, Clauses clause, int change) except -1

cdef Entry entry_for(Store store, Predicates predicate)
cdef void wake_readers(Store store, Relations relation) noexcept
cdef int sort_rules(Store store) except -1
cdef int settle(Store store, Size end) except -1
cdef int catch_up(Store store) except -1
cdef int retire(Datalog datalog) except -1
cdef int abolish_plans(Program program) except -1
