from libc.stdint cimport uint32_t
from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._types cimport Bits, Bytes, Int, Long, Size
from reasoner.prolog.store._chains cimport Link, Predicates
from reasoner.prolog.store._instructions cimport CALL_FUNCTION, REGISTERS, Code, Instruction
from reasoner.prolog.store._program cimport Program, wants_sweep
from reasoner.syntax._cells cimport REF, Area, Cell, Cells, at

cdef struct Frame:
    # It lies just below E, with its slots below that.
    Instruction* CP
    uint32_t back       # cells from here down to the caller's E
    uint32_t slots

cdef enum Role:
    # What the choice point of a TRY has become.
    ORDINARY
    SOFTLY_CUT          # its alternative must fail
    CATCHING            # it belongs to a catch/3

cdef union Memo:
    Long generation     # for RETRY_CHAIN: that of the call, which sees no later change to the clauses
    Size bag            # for CATCHING: the bag of the findall/3 that was running

cdef union Cursor:
    Link* link          # for RETRY_CHAIN: the next clause that may match
    Bits clauses        # for RETRY_PLAN: those still to try
    Size answer         # for a table: where its next answer starts

cdef struct Choice:
    # The `arity` registers that it saves lie just below it, and the previous choice point below them.
    Instruction* alternative
    Instruction* CP
    Cells E
    Cells top           # frames below this must be kept
    Size H, TR          # the tops of the heap and the trail
    Int arity, role
    Memo memo
    Cursor cursor
    void* owner         # what the alternative goes on with: a predicate, plan, table or consumer

ctypedef Frame* Frames
ctypedef Choice* Choices

cdef enum:
    # Heap cells with a fixed meaning. Cell 0 is the variable that register ZERO refers to.
    BINDINGS = 1        # the list of backtrackable global variables
    CLEANUPS = 2        # the list of pending cleanup goals, newest first
    GLOBALS = 3         # the list of the compound values of other global variables that this query has read
    SOLVER_EPOCH = 4    # how much of the constraint solver's own trail still stands; see clpfd/_linking.py
    SHARED_LISTS = 5    # the long lists that tables know by their places; see machine/_suffixes.py
    FIXED_CELLS = 6
    # What a built-in may return beside 0 and 1.
    DEFER = 2           # its fallback predicate takes over
    THROWN = 3

cdef class Machine

cdef class Solver:
    cdef Size weight    # in bytes
    cdef Size count_roots(self) except -1
    cdef Cells root(self, Size index) noexcept
    cdef Cell portable(self, Cell attributes) except -1

cdef class Machine(Area):
    # The area is the heap, and `size` its top. MARGIN more cells lie beyond `capacity`.
    cdef Size limit, fuel
    cdef Cell HB, least_HB    # a variable below HB is trailed when it is bound
    cdef Choices B, B0
    cdef Code CP, P
    cdef Cells E
    cdef Predicates predicate
    cdef Cells trail
    cdef Size TR
    cdef Size frozen    # backtracking frees no heap below this
    cdef dict borrowed  # the record behind each entry of GLOBALS
    cdef bint mutated   # whether nb_setarg/3 may have changed one
    cdef Size mutations     # how often setarg/3 or nb_setarg/3 has run
    cdef Bytes marks
    cdef Size marked
    cdef bint cramped
    cdef bint has_attributes    # whether there may be an attributed variable, and so goals to wake
    cdef Size attributes_from   # backtracking to this top of the heap takes them all away; -1 if some could outlive that
    cdef bint refused   # whether the occurs check is why the running instruction fails
    cdef Code refuser, refusers_caller  # the first such instruction and its continuation, or NULL
    cdef bint captures  # whether it has sent its output to memory
    cdef bint timed     # whether its limits have a deadline
    cdef Bits inert     # see _inert.pxd
    cdef Bits given     # the part of `inert` that was passed to this very query
    cdef Size bag       # where in `bags` the innermost running findall/3 collects, or 0
    cdef Size indexed   # how much of the trail is in `trail_places`, which says where a heap cell is on the trail
    cdef Area trail_places
    cdef Size watched
    cdef Cells frames, frames_end, choices, choices_end
    cdef Size collect_at, tank
    cdef Size source, line      # of the clause last read
    cdef Long birth             # of that clause, which no other shares
    cdef list alarms    # see _alarms.py; None when there are none
    cdef Size alarms_set
    cdef readonly Size inferences, collections
    cdef Solver solver  # None until the query posts a constraint
    cdef Program program
    cdef object limits
    cdef Size memory
    cdef Area work, queue, scratch, bags, ball
    cdef Cell[3] operands
    cdef Cell[REGISTERS] X
    cdef int reset(self, object limits) except -1
    cdef Size room(self) noexcept
    cdef Size allowance(self, Size now, Size needed, Size unit) except -1
    cdef int grow_frames(self, Size more) except -1
    cdef int grow_choices(self, Size more) except -1
    cdef int resize_heap(self, Size size) except -1
    cdef int resize_frames(self, Size size) except -1
    cdef int resize_choices(self, Size size) except -1
    cdef int shrink(self) except -1
    cdef int grow_area(self, Area area, Size more) except -1
    cdef int afford(self, Size size) except -1
    cdef int overflow(self) except -1
    cdef int refuel(self) except -1
    cdef int ring(self) except -1
    cdef void set_limit(self) noexcept
    cdef void watch(self, Size arity) noexcept
    cdef void forget_marks(self) noexcept
    cdef int tidy(self, Predicates predicate) except -1

ctypedef int (*Builtin)(Machine, Cells) except? -1
ctypedef Code (*Handler)(Machine) except? NULL

cdef inline Instruction function_call(Handler handler) noexcept: return Instruction(CALL_FUNCTION, False, 0, 0, 0, <Cell>handler, 0)

cdef inline Frames frame_of(Cells E) noexcept: return <Frames>E - 1
cdef inline Cells saved(Choices B) noexcept: return <Cells>B - B.arity
cdef inline Choices previous(Choices B) noexcept: return <Choices>saved(B) - 1
cdef inline Size level_of(Machine m, Choices B) noexcept: return <Cells>B - m.choices
cdef inline Choices first_choice(Machine m) noexcept: return <Choices>(m.choices + 1)
cdef inline Cells frames_top(Machine m, Cells E) noexcept: return E if E > m.B.top else m.B.top

cdef inline void cut_to(Machine m, Choices B) noexcept:
    m.B = B
    m.HB = max(B.H << 3, m.least_HB)

cdef inline void choose_what_to_trail(Machine m) noexcept:
    # Goals are woken from the trail, so with attributes every binding goes there.
    m.least_HB = <Cell>1 << 62 if m.has_attributes else m.frozen << 3
    cut_to(m, m.B)

cdef inline void freeze(Machine m) noexcept:
    # Keep all that is on the heap from backtracking. Any of its cells may then need to be trailed.
    m.frozen = m.size
    choose_what_to_trail(m)

cdef inline void bind(Machine m, Cell variable, Cell value) noexcept:
    # The trail cannot overflow: it is as long as the heap, and no cell is on it twice.
    at(m.cells, variable, REF)[0] = value
    if variable < m.HB:
        m.trail[m.TR] = variable
        m.TR += 1

cdef inline Choices push_choice(Machine m, Code alternative, Size arity) except NULL:
    cdef Size i
    if rarely(<Cells>(m.B + 2) + arity > m.choices_end):
        m.grow_choices(arity)
    cdef Cells registers = <Cells>(m.B + 1)
    cdef Choices B = <Choices>(registers + arity)
    for i in range(arity):
        registers[i] = m.X[i]
    B.alternative, B.CP, B.E, B.top = alternative, m.CP, m.E, frames_top(m, m.E)
    B.H, B.TR, B.arity, B.role = m.size, m.TR, arity, ORDINARY
    cut_to(m, B)
    return B

cdef inline void drop_bag(Machine m) noexcept:
    m.bags.size = m.bag - 1
    m.bag = m.bags.cells[m.bag - 1]

cdef inline int charge(Machine m, Size work) except -1:
    # Count a built-in's work towards the next poll of the limits, though not as inferences.
    m.fuel -= work
    m.tank -= work
    return m.refuel() if m.fuel < 0 else 0

cdef inline int count_step(Machine m) except -1:
    m.fuel -= 1
    if rarely(m.fuel < 0):
        m.refuel()
        m.ring()
    return 0

cdef inline int need_bytes(Machine m, Size size) except -1:
    # Before making Python objects. Small ones are counted when the sweeper next runs.
    return m.afford(size) if size > 4096 else 0

cdef inline void heed_garbage(Machine m) noexcept:
    # Stop at the next call, if a sweep is due.
    if wants_sweep(m.program):
        m.limit = 0

cdef inline int need(Machine m, Area area, Size more) except -1:
    # Reserve in one of the machine's other areas, within the memory limit.
    return m.grow_area(area, more) if area.size + more > area.capacity else 0
