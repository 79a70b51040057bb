cimport cython
from reasoner.core.native._hashing cimport scattered
from reasoner.core.native._memory cimport Arena
from reasoner.core.native._types cimport Int, Size
from reasoner.logic._ordering cimport Clause, Clauses
from reasoner.logic._terms cimport Bank, Stack, Term, TermArray, Terms

cdef struct Entry:
    Entry* next
    Clause* clause
    Term* term
    Int literal, side, stamp
    bint eligible

ctypedef Entry* Entries

cdef struct Node:
    Int key, newest, fanout
    Node* parent
    Node* symbols       # the children, linked by `sibling`
    Node* variables
    Node* sibling
    Entry* entries

ctypedef Node* Nodes
ctypedef Nodes* NodeArray

@cython.final
cdef class Index:
    cdef Bank bank
    cdef Arena arena
    cdef Stack found
    cdef bint exact
    cdef Nodes root
    cdef NodeArray table
    cdef Size mask, count
    cdef Int stamp, since
    cdef TermArray waiting, bound
    cdef Nodes child(self, Nodes node, Int key) noexcept
    cdef Nodes extended(self, Nodes node, Int key) except NULL
    cdef Entries add(self, Terms term, Clauses clause, Int literal, Int side) except NULL
    cdef int collect(self, Nodes node) except -1
    cdef int generalise(self, Nodes node, Size depth) except -1
    cdef int overlap(self, Nodes node, Size depth, Size skipped, bint instances) except -1
    cdef Size generalisations(self, Terms term, Int since) except -1
    cdef Size candidates(self, Terms term, bint instances) except -1

cdef inline Entries entry_at(Index index, Size at) noexcept: return <Entries>index.found.items[at]
cdef inline Size place_of(Nodes node, Int key) noexcept: return scattered(<Size>node + key * 0x10001ULL) >> 8
cdef void file_node(Index index, Nodes node) noexcept
