# A term is a 64-bit cell. The low three bits are its tag; a cell that points holds a byte offset from its area's base.
#
#   REF      a variable, unbound when the cell that it points at is itself
#   STR      points at a FUNCTOR cell and the arguments after it, of which `f()` has none
#   LIS      points at two cells, the head and the tail
#   BOX      points at a HEADER cell and one raw word
#   ATOM     an index into the atom table, in the high half; with STRING_BIT, the string of the same text
#   INT      a 61-bit integer
#
# Each integer has one form: INT if it fits, else a WIDE box if it fits 64 bits, else a BIG box.
# The word of a BIG or HANDLE box is an ATOM cell, whose entry in the table is the Python object.

from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_KIND
from reasoner.core.native._intrinsics cimport usually
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Bits, Bytes, Ints, Long, Size

ctypedef Long Cell
ctypedef Cell* Cells

cdef enum:
    REF = 0
    STR = 1
    LIS = 2
    BOX = 3
    ATOM = 4
    INT = 5
    FUNCTOR = 6
    HEADER = 7
    STRING_BIT = 8
    FLOAT = 7
    WIDE = 15
    BIG = 23
    HANDLE = 31
    NIL = 4


cdef inline int tag(Cell c) noexcept: return c & 7
cdef inline bint points(Cell c) noexcept: return not c & 4
cdef inline bint is_compound(Cell c) noexcept: return <unsigned>((c & 7) - 1) < 2
cdef inline bint is_atom(Cell c) noexcept: return c & 15 == ATOM
cdef inline bint is_string(Cell c) noexcept: return c & 15 == ATOM | STRING_BIT
cdef inline Size place(Cell c) noexcept: return c >> 3
cdef inline Cell pointer(Size index, int kind) noexcept: return index << 3 | kind
cdef inline Cells at(Cells base, Cell c, int kind) noexcept: return <Cells>(<char*>base + c - kind)
cdef inline Cell small(Long n) noexcept: return <Cell>(<Bits>n << 3) | INT
cdef inline Long small_value(Cell c) noexcept: return c >> 3
cdef inline bint fits(Long n) noexcept: return <Long>(<Bits>n << 3) >> 3 == n
cdef inline Size atom_index(Cell c) noexcept: return c >> 32
cdef inline Cell functor(Cell name, Size arity) noexcept: return name >> 32 << 32 | arity << 3 | FUNCTOR
cdef inline Cell name_of(Cell f) noexcept: return f >> 32 << 32 | ATOM
cdef inline Size arity_of(Cell f) noexcept: return <Size>(<unsigned>f >> 3)
cdef inline Cell cons_functor() noexcept: return <Cell>1 << 32 | 2 << 3 | FUNCTOR
cdef inline Cell box_kind(Cells base, Cell c) noexcept: return at(base, c, BOX)[0]
cdef inline Long box_word(Cells base, Cell c) noexcept: return at(base, c, BOX)[1]
cdef inline double box_float(Cells base, Cell c) noexcept: return (<double*>at(base, c, BOX))[1]
cdef inline bint is_float(Cells base, Cell c) noexcept: return c & 7 == BOX and box_kind(base, c) == FLOAT
cdef inline bint is_number(Cells base, Cell c) noexcept: return c & 7 == INT or c & 7 == BOX and box_kind(base, c) != HANDLE
cdef inline bint is_integer(Cells base, Cell c) noexcept: return is_number(base, c) and not is_float(base, c)
cdef inline bint is_callable(Cell c) noexcept: return is_compound(c) or is_atom(c) and c != NIL
cdef inline Long float_word(double x) noexcept: return (<Long*>&x)[0]
cdef inline Cells arguments(Cells base, Cell c) noexcept: return base + (c >> 3) + (c & 1)

cdef inline Cell functor_of(Cells base, Cell c) noexcept:
    # Of a compound or an atom.
    return at(base, c, STR)[0] if c & 7 == STR else cons_functor() if c & 7 == LIS else functor(c, 0)

cdef inline bint has_functor(Cells base, Cell c, Cell f) noexcept: return c & 7 == STR and at(base, c, STR)[0] == f

cdef inline Cell deref(Cells base, Cell c) noexcept:
    cdef Cell target
    if usually(c & 7):
        return c
    target = at(base, c, REF)[0]
    if usually(target & 7 or target == c):
        return target
    while not c & 7:
        target = at(base, c, REF)[0]
        if target == c:
            break
        c = target
    return c

cdef inline Cell argument(Cells base, Cell c, Size n) noexcept: return deref(base, arguments(base, c)[n])

cdef struct BigObject:
    # The start of MPZ_Object in gmpy2.h: an object header, and GMP's mpz_t.
    PyObject header
    int allocated, size

cdef inline int limbs_of(object big) noexcept:
    # Negative for a negative number.
    return (<BigObject*><void*>big).size

cdef inline Size text_bytes(str text) noexcept: return len(text) * PyUnicode_KIND(text)

cdef Cell known(str name) except -1


cdef class Atoms:
    cdef list values
    cdef Ints slots
    cdef Cell[128] ascii
    cdef Size mask, named, free_from
    cdef readonly Size count
    cdef Size weight, fresh_weight
    cdef public bint iso
    cdef Cell intern(self, str text) except -1
    cdef Cell hold(self, object value, Size weight) except -1
    cdef Cell character(self, Py_UCS4 code) except -1
    cdef int rehash(self) except -1
    cdef int sweep(self, Bytes marked) except -1

cdef inline object value_of(Atoms atoms, Cell c): return atoms.values[c >> 32]
cdef inline str text_of(Atoms atoms, Cell c): return <str>atoms.values[c >> 32]


cdef class Area(Vector):
    cdef Size most      # unless 0, growing past this many cells is the memory limit
    cdef Atoms atoms
    cdef int grow(self, Size more) except -1
    cdef Cell variable(self) except -1
    cdef Cell box(self, Cell kind, Long word) except -1
    cdef Cell long_integer(self, Long n) except -1
    cdef Cell integer(self, object n) except -1
    cdef Cell structure(self, Cell name, Size arity) except -1
    cdef Cell pair(self, Cell name, Cell left, Cell right) except -1
    cdef Cell wrap(self, Cell name, Cell inner) except -1
    cdef Cell sequence(self, Size length, Cell tail) except -1
    cdef Cell characters(self, str text, bint codes) except -1
    cdef object number(self, Cell c)


cdef inline Cell moved(Cell c, Cell distance) noexcept: return c + distance if points(c) else c

cdef inline void relocate(Cells target, Cells origin, Size count, Cell distance) noexcept:
    # Copy whole terms that point only at each other, to where their offsets are `distance` bytes greater.
    cdef Size i = 0
    while i < count:
        target[i] = moved(origin[i], distance)
        if origin[i] & 7 == HEADER:
            i += 1
            target[i] = origin[i]
        i += 1
