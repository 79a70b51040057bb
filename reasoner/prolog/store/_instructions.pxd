# The instruction set. An operand is a slot: register X[n] when n >= 0, else the frame's cell E[n].
# Every variable lives on the heap, so a slot never points into a frame.

from reasoner.core.native._types cimport Int, Long, Size
from reasoner.syntax._cells cimport (
    ATOM, BOX, FLOAT, FUNCTOR, HANDLE, INT, NIL, REF, STRING_BIT, Cell, Cells, box_kind, pointer, tag,
)

cdef enum Op:
    # Unification. `a` holds the term to match.
    GET_CONSTANT        # with k
    GET_VALUE           # with slot b
    GET_LIST_NEW        # with [b|c], both new
    GET_LIST_VALUE      # with [b|c], c new
    GET_LIST_CONSTANT   # with [k|c], c new
    GET_STRUCTURE       # with functor k and the b entries that follow. Reading copies each argument to its entry's
                        # slot a, for the next c instructions to check. Writing builds the term and skips them.
    NEW_ENTRY
    VALUE_ENTRY         # slot b
    CONSTANT_ENTRY      # k
    # Construction, into slot a.
    MOVE                # from b
    MOVE_TWO            # these have `Moves` in place of their operands
    MOVE_THREE
    MOVE_FOUR
    MOVE_FIVE
    PUT_CONSTANT        # k
    PUT_VARIABLE        # a new one, into b as well
    PUT_TWO_VARIABLES   # and another into c and k
    PUT_LIST            # [b|c]
    BUILD               # the term k, relative to the b entries that follow: each is the cell k + slot b, also kept in its a
    RESERVE             # k heap cells
    # Arithmetic, into slot a from slot b and slot c or constant k.
    ADD
    SUBTRACT
    MULTIPLY
    ADD_CONSTANT
    BINARY              # function k
    BINARY_CONSTANT     # function c
    UNARY               # function k
    # Tests, which on failure jump by c, or backtrack when c is 0.
    COMPARE             # numbers a and b; k has the accepted outcomes
    COMPARE_CONSTANT    # number a and integer k; b has the accepted outcomes
    ORDER               # terms a and b in standard order; k has the accepted outcomes
    TYPE                # of a; b has the accepted kinds
    # Built-ins in line.
    ARGUMENT            # into a, argument number b of c. With k, a call of arg/3 follows, for when b is no number, and
                        # otherwise it jumps by k
    GET_ARGUMENT        # the same, but unified with a
    ORDERING            # into a, what compare/3 says of b and c
    BUILTIN             # predicate k on a, b and c
    # Control.
    ALLOCATE            # a frame of a cells; the level for a cut goes to b
    CALL                # predicate k
    EXECUTE
    LEAVE_EXECUTE
    PROCEED
    LEAVE_PROCEED
    TRY                 # a choice point for the code c further on; the level before it goes to a. With k, it goes
                        # straight there unless slot b may match that key
    TRUST
    JUMP                # by c
    FAIL
    NECK_CUT
    GET_LEVEL           # into a
    CUT                 # to the level in a, or with b to the choice point after it. With c, it follows a call,
                        # and no register is live, so that cleanup goals can run
    SOFT_CUT            # remove just the choice point above the level in a
    MARK_CATCH
    POP_CATCH
    RESUME              # the instruction that woken goals interrupted; its registers are in a
    # Where a predicate is entered or retried. The machine's `predicate` says which.
    PREPARE
    FORWARD
    QUALIFY             # a meta-predicate of the program
    SELECT_PLAN         # plan k
    RETRY_PLAN
    SELECT_CHAIN        # for purpose a
    RETRY_CHAIN         # for purpose a
    CALL_BUILTIN
    CALL_FUNCTION       # k, which returns the code to go on with
    CALL_PYTHON
    RETRY_PYTHON
    CALL_GOAL
    INSPECT             # clause/2 or retract/1, by purpose a
    BETWEEN
    RETRY_BETWEEN
    REENTER
    SUCCEED
    EXHAUSTED

cdef enum:
    # Outcomes of a comparison.
    LESS = 1
    EQUAL = 2
    GREATER = 4
    UNORDERED = 8
    # Kinds of term, for TYPE.
    IS_VARIABLE = 1
    IS_COMPOUND = 2
    IS_INTEGER = 4
    IS_FLOAT = 8
    IS_ATOM = 16
    IS_STRING = 32
    IS_OTHER = 64
    # Why a predicate's clauses are being walked.
    TO_CALL = 0
    TO_READ = 1
    TO_RETRACT = 2
    # Registers.
    MAX_ARITY = 1024
    ZERO = 3072         # always 0, which as a term is an unused variable
    BASE = 3073         # during BUILD, the offset of the first new cell
    SCRATCH = 3074
    REGISTERS = 3075
    # The frame slots that `live` has bits for. Any beyond are filled on entry, and always live.
    TRACKED_SLOTS = 63
    # Heap cells that code may use between two checks.
    MARGIN = 1024

cdef struct Instruction:
    unsigned short op           # an Op
    unsigned short starts_goal  # whether it is a goal's first instruction, before which any woken goals must run
    Int a, b, c
    Cell k
    Long live           # the frame's slots that hold terms on entry; negative once the clause has its frame

ctypedef Instruction* Code

cdef struct Move:
    short target, origin

ctypedef Move* Moves

cdef inline Moves moves_of(Code instruction) noexcept: return <Moves>&instruction.a

cdef inline int kind_of(Cells base, Cell c) noexcept:
    if c & 7 == ATOM:
        return IS_STRING if c & STRING_BIT else IS_OTHER if c == NIL else IS_ATOM
    if c & 7 == BOX:
        return IS_FLOAT if box_kind(base, c) == FLOAT else IS_OTHER if box_kind(base, c) == HANDLE else IS_INTEGER
    return IS_VARIABLE if c & 7 == REF else IS_INTEGER if c & 7 == INT else IS_COMPOUND

# A level is the place of a choice point. Its tag tells it from every term.
cdef inline Cell level_cell(Size level) noexcept: return pointer(level, FUNCTOR)
cdef inline bint is_level(Cell c) noexcept: return tag(c) == FUNCTOR

cdef inline int outcome(Long left, Long right) noexcept: return 1 << (left > right) + (left >= right)

