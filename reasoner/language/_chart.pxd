# A chart is a packed forest. A vertex is a word, a constituent or an arc over a span, and each of its links is one way
# to make it:
#
#   an arc           left: the shorter arc, or NONE at a rule's first symbol      right: the word or constituent after it
#   a constituent    left: the finished arc                                       right: ~rule
#
# A word has no link, nor has an arc that has matched nothing. A vertex's first link is to vertices older than itself.

from reasoner.core.native._memory cimport Vector
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Bytes, Int, Ints, Size

cdef enum:
    NONE = -1

cdef struct Vertex:
    # `key` is an arc's state, or ~symbol. `variant` numbers its features.
    Int key, variant, start, end, link, padding

cdef struct Link:
    Int left, right, next, padding

ctypedef Vertex* Vertices
ctypedef Link* Links


cdef class Tables:
    cdef object arrays
    cdef dict sights
    cdef Size categories, symbols, states
    cdef Ints heads, accepts, moves, starts, corners, neighbours, nullable, explicit
    cdef bytes sight(self, Size word)


cdef class Chart(Meter):
    cdef Tables tables
    cdef object features
    cdef Vector vertices, links, waits, agenda
    cdef Ints slots, waiting, empties, verdicts
    cdef Size mask, first, column, width, next_word
    cdef bytes held
    cdef Bytes sight
    cdef bint top_down, bottom_up
    cdef readonly Size root, reached
    cdef readonly list clashes
    cdef Size find(self, Size key, Size variant, Size start) except -1
    cdef int rehash(self) except -1
    cdef Size add_vertex(self, Size key, Size variant, Size start) except -1
    cdef int add_link(self, Size vertex, Size left, Size right) except -1
    cdef int enlist(self, Ints head, Size vertex, Size target) except -1
    cdef int poll(self) except -1
    cdef bint may_come(self, Size symbol) noexcept
    cdef bint is_viable(self, Size state) noexcept
    cdef int predict(self, Size category) except -1
    cdef int extend(self, Size arc, Size child, Size target) except -1
    cdef int enter_arc(self, Size arc) except -1
    cdef int enter_constituent(self, Size child) except -1
    cdef int gather(self, Size first_link) except -1
    cdef int find_root(self, Size start) except -1

cdef inline Vertices vertex_at(Chart chart, Size n) noexcept: return <Vertices>chart.vertices.cells + n
cdef inline Links link_at(Chart chart, Size n) noexcept: return <Links>chart.links.cells + n
cdef inline Size vertex_count(Chart chart) noexcept: return chart.vertices.size // 3
