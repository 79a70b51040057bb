from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine, bind
from reasoner.syntax._cells cimport LIS, REF, Cell, Cells, at, deref, is_compound, place, points, tag

cdef bint admits(Machine m, Cell variable, Cell term) except -1
cdef bint unify_terms(Machine m, Cell left, Cell right) except -1
cdef void inherit_mark(Machine m, Cell variable, Size start) noexcept
cdef int assign(Machine m, Size cell, Cell value) except -1
cdef int undo_assignment(Machine m, Cell entry) except -1

cdef inline bint may_hold(Machine m, Cell variable, Cell term) except -1:
    # The occurs check, for a dereferenced term that is to become part of the variable's value.
    if not points(term):
        return True
    cdef int mark = m.marks[place(variable)]
    if tag(term) == REF:
        if not mark and term != variable:
            return True
    elif m.marks[place(term)] > mark and (tag(term) != LIS or m.marks[place(term) + 1] > mark):
        return True
    return admits(m, variable, term)

cdef inline bint bind_either(Machine m, Cell left, Cell right) except -1:
    # For different dereferenced terms, of which one is a variable. Of two the younger is bound: it is seldom trailed.
    if tag(right) == REF and (tag(left) != REF or right > left):
        left, right = right, left
    if not may_hold(m, left, right):
        return False
    bind(m, left, right)
    return True

cdef inline bint unify(Machine m, Cell left, Cell right) except -1:
    left, right = deref(m.cells, left), deref(m.cells, right)
    if left == right:
        return True
    if tag(left) == REF or tag(right) == REF:
        return bind_either(m, left, right)
    return tag(left) == tag(right) and points(left) and unify_terms(m, left, right)

cdef inline bint unify_new(Machine m, Cell term, Cell built, Size start) except -1:
    # All of `built` lies in the cells from `start` up, which nothing else points at, so no old variable occurs in it.
    term = deref(m.cells, term)
    if tag(term) != REF or not is_compound(built):
        return unify(m, term, built)
    if m.marks[place(term)]:
        inherit_mark(m, term, start)
    bind(m, term, built)
    return True

cdef inline bint unify_constant(Machine m, Cell term, Cell constant) noexcept:
    term = deref(m.cells, term)
    if tag(term) != REF:
        return term == constant
    bind(m, term, constant)
    return True

cdef inline int undo(Machine m, Size TR) except -1:
    cdef Cell entry
    cdef Cells heap = m.cells, top = m.trail + m.TR, bottom = m.trail + TR
    m.TR = TR
    m.indexed = min(m.indexed, TR)
    while top > bottom:
        top -= 1
        entry = top[0]
        if rarely(tag(entry)):
            undo_assignment(m, entry)
        else:
            at(heap, entry, REF)[0] = entry
    return 0
