from reasoner.constraints._network cimport Constraints
from reasoner.constraints._store cimport States, Store
from reasoner.core.native._types cimport Long

cdef void load(Store store, Constraints constraint) noexcept
cdef bint revise(Store store, Constraints constraint, Long target) except -1
cdef bint revise_few(Store store, Constraints constraint, States state) except -1
cdef bint bound_expression(Store store, Constraints constraint, States state) except -1
cdef bint bound_operation(Store store, Constraints constraint, States state) except -1
cdef bint bound_member(Store store, Constraints constraint, States state) except -1
cdef bint keep_apart(Store store, Constraints constraint, States state) except -1

cdef inline bint is_resting(Store store, States state) noexcept:
    # A costly step that keeps finding nothing is tried less and less often, where the strength is ours to choose.
    if store.grows or not (store.depth and state.rest):
        return False
    state.rest -= 1
    return True

cdef inline void rest(States state, bint fruitful) noexcept:
    state.rest = state.pause = 0 if fruitful else min(2 * state.pause + 1, 31)
