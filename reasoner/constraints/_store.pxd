from reasoner.constraints._intervals cimport Interval, ceiling_quotient, floor_quotient
from reasoner.constraints._network cimport (
    Constraints, Domain, Network, Occurrence, Occurrences, factor_at, position_from, value_at,
)
from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Address, BitArray, Bits, Ints, Long, Longs, Size

# The events that can happen to a variable. Each includes the next.
cdef enum:
    FIXED
    BOUNDED
    NARROWED

cdef struct Watch:
    Watch* next
    Occurrence occurrence

ctypedef Watch* Watches

# `low` and `high` are positions that are still there. Those between them that are not are told by `bits`, of which the
# first word is the `first_word`-th, or else by `gaps`: a count, and then the first and last position of each.
cdef struct Variable:
    Long low
    Long high
    Long size
    BitArray bits
    Long first_word
    Longs gaps
    Long stamp          # the store's, when the first three were last put on the trail
    int events          # a bit for each event since it was last taken from the queue
    int moves           # how often it has been narrowed and stayed infinite, in the propagation `moved_in`
    Domain domain
    Watches[3] watches  # by event
    Long moved_in
    Long assigned
    Long wide           # whether its values may pass 61 bits
    Long term           # the Prolog term that it stands for, or 0
    double weight
    Long preferred

ctypedef Variable* Variables

# An odd place is that of 32 bits.
cdef struct Change:
    Size place
    Long old

# The running ends of a long sum, and of each term. Apart from the `widest`, no term's ends differ by over `width`.
cdef struct Tally:
    Long low
    Long high
    Long open
    Long width
    Long[4] widest
    Interval* terms

ctypedef Tally* Tallies

# What propagation knows of a constraint. A linear one keeps its sum, with `constant`, from `least` to `most`, or if it
# `differs` away from them. If it limits the cost, `rivals` has its coefficient for each of the cost's variables, then
# those that pull against it.
cdef struct State:
    bint queued
    bint reported       # whether it is among the store's `doubts`
    bint differs
    bint scaled         # whether a coefficient is other than 1 or -1
    Long entailed
    Long modest         # whether its sum is sure to fit 62 bits
    Long exact          # whether 61 bits may be too few to decide it
    Long least
    Long most
    Long constant
    Tallies tally
    Long rest
    Long pause
    Longs rivals
    Long live           # a table's rows that are still possible are the first so many of `rows`
    Ints rows
    Long goal           # the variable whose `term` is the goal that posted it, or 0

cdef struct Queue:
    Ints items
    Long mask
    Long head
    Long tail

cdef struct Half:
    Long variable
    Long low
    Long high
    bint second

cdef struct Chunk:
    Chunk* next
    Long size

ctypedef Change* Changes
ctypedef State* States
ctypedef Half* Halves
ctypedef Queue* Queues
ctypedef Chunk* Chunks

cdef class Store(Network):
    cdef Variables variables
    cdef Changes trail
    cdef Long trail_size, trail_room, depth, culprit, emptied, stamp, changes, propagations
    cdef Long variable_room, constraint_room
    cdef Queue changed, pending, costly
    cdef States states
    cdef Halves halves
    cdef Ints limiters
    cdef Long limiter_count
    cdef Longs combined
    cdef Chunks chunk, first_chunk
    cdef Long chunk_used
    cdef bint grows, overflowed, exacting
    cdef Vector scratch, doubts, fixed

cdef int make_stacks(Store store) except -1
cdef int make_queue(Store store, Queues queue, Long most) except -1
cdef int reset(Store store) except -1
cdef void* grown(Store store, void* old, Long size) except NULL
cdef int grow_trail(Store store) except -1
cdef void* borrow(Store store, Long size) except NULL
cdef void undo(Store store, Long mark) noexcept
cdef Long past_gaps(Variables variable, Long position, bint upwards) noexcept
cdef Long next_from(Variables variable, Long position) noexcept
cdef Long previous_from(Variables variable, Long position) noexcept
cdef Long run_end(Variables variable, Long position) noexcept
cdef Bits window(Variables variable, Long start) noexcept
cdef bint remove(Store store, Variables variable, Long position) except -1
cdef bint narrow(Store store, Variables variable, Long low, Long high) except -1
cdef bint bound(Store store, Variables variable, Long least, Long most) except -1
cdef bint cut_out(Store store, Variables variable, Longs ranges, Long count) except -1
cdef bint remove_range(Store store, Variables variable, Long low, Long high) except -1
cdef bint restrict(Store store, Variables variable, Longs ranges, Long count) except -1
cdef bint eliminate(Store store, Occurrences occurrence, bint arcs) except -1
cdef int watch(Store store, Long number, Long index, Long event) except -1
cdef int doubt(Store store, Long number) except -1
cdef int widen(Store store, Variables variable) except -1

cdef inline int note(Store store, Size place, Long old) except -1:
    if store.depth:
        if rarely(store.trail_size == store.trail_room):
            grow_trail(store)
        store.trail[store.trail_size] = Change(place, old)
        store.trail_size += 1
    return 0

# Each of these three changes something until backtracking.
cdef inline int set_long(Store store, Longs place, Long value) except -1:
    note(store, <Size>place, place[0])
    place[0] = value
    return 0

cdef inline int set_int(Store store, Ints place, Long value) except -1:
    note(store, <Size>place + 1, place[0])
    place[0] = value
    return 0

cdef inline int set_address(Store store, Address place, Address value) except -1:
    return set_long(store, <Longs>place, <Size>value) if sizeof(Size) == 8 else set_int(store, <Ints>place, <Size>value)

cdef inline void put(Queues queue, Long item) noexcept:
    queue.items[queue.tail & queue.mask] = item
    queue.tail += 1

cdef inline Long take(Queues queue) noexcept:
    queue.head += 1
    return queue.items[(queue.head - 1) & queue.mask]

cdef inline void announce(Store store, Variables variable, Long event) noexcept:
    if not variable.events:
        put(&store.changed, variable - store.variables)
    variable.events |= 1 << event

cdef inline int save(Store store, Variables variable) except -1:
    # Before a change to the variable's ends or size. Once between two choices is enough.
    store.changes += 1
    if variable.stamp != store.stamp:
        variable.stamp = store.stamp
        note(store, <Size>&variable.low, variable.low)
        note(store, <Size>&variable.high, variable.high)
        note(store, <Size>&variable.size, variable.size)
    return 0

cdef inline bint entail(Store store, States state) except -1:
    # The constraint holds whatever values are chosen, so it need not run again.
    set_long(store, &state.entailed, 1)
    return True

cdef inline bint has(Variables variable, Long position) noexcept:
    if position < variable.low or position > variable.high:
        return False
    if variable.bits:
        return (variable.bits[(position >> 6) - variable.first_word] >> (position & 63)) & 1
    return variable.gaps == NULL or past_gaps(variable, position, True) == position

cdef inline bint meets(Variables variable, Long low, Long high) noexcept:
    return next_from(variable, max(low, variable.low)) <= min(high, variable.high)

cdef inline bint is_whole(Variables variable) noexcept: return variable.size == variable.high - variable.low + 1

cdef inline Long value_of(Store store, Variables variable, Long position) noexcept:
    return value_at(store, &variable.domain, position)

cdef inline Interval ends_of(Store store, Variables variable) noexcept:
    return Interval(value_of(store, variable, variable.low), value_of(store, variable, variable.high))

# Some position that the variable does not have, if the value is not of its domain.
cdef inline Long position_of(Store store, Variables variable, Long value) noexcept:
    if variable.domain.table < 0:
        return value - variable.domain.base
    cdef Long position = position_from(store, &variable.domain, value)
    return position if position < variable.domain.count and value_of(store, variable, position) == value else -1

# The functions from here on are for a constraint on terms, each `factor * variable + number`.
cdef inline Variables variable_at(Store store, Constraints constraint, Long index) noexcept:
    return store.variables + constraint.variables[index]

cdef inline Interval term_ends(Store store, Constraints constraint, Long index) noexcept:
    cdef Long factor = factor_at(constraint, index), offset = constraint.numbers[index]
    cdef Interval x = ends_of(store, variable_at(store, constraint, index))
    if factor < 0:
        return Interval(factor * x.high + offset, factor * x.low + offset)
    return Interval(factor * x.low + offset, factor * x.high + offset)

cdef inline Long term_position(Store store, Constraints constraint, Long index, Long value) noexcept:
    # Where the variable gives the term this value. The factor is not 0.
    cdef Long factor = factor_at(constraint, index)
    cdef Variables variable = variable_at(store, constraint, index)
    value -= constraint.numbers[index]
    if factor == 1:
        return position_of(store, variable, value)
    return variable.low - 1 if value % factor else position_of(store, variable, value // factor)

cdef inline bint term_has(Store store, Constraints constraint, Long index, Long value) noexcept:
    if not factor_at(constraint, index):
        return value == constraint.numbers[index]
    return has(variable_at(store, constraint, index), term_position(store, constraint, index, value))

cdef inline bint term_remove(Store store, Constraints constraint, Long index, Long value) except -1:
    if rarely(not factor_at(constraint, index)):
        return value != constraint.numbers[index]
    cdef Variables variable = variable_at(store, constraint, index)
    cdef Long position = term_position(store, constraint, index, value)
    return not has(variable, position) or remove(store, variable, position)

cdef inline bint term_bound(Store store, Constraints constraint, Long index, Long least, Long most) except -1:
    cdef Long factor = factor_at(constraint, index), offset = constraint.numbers[index]
    if not factor:
        return least <= offset <= most
    if factor < 0:
        least, most = most, least
    least, most = ceiling_quotient(least - offset, factor), floor_quotient(most - offset, factor)
    return bound(store, variable_at(store, constraint, index), least, most)
