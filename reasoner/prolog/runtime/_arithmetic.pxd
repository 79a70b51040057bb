from libc.math cimport NAN
from reasoner.core.native._intrinsics cimport add_overflows, multiply_overflows, subtract_overflows
from reasoner.core.native._types cimport Bits, Long
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport Cell

cdef enum Function:
    NO_FUNCTION
    PLUS, MINUS, TIMES, QUOTIENT, MODULO, REMAINDER, FLOOR_DIVIDE, SHIFT_RIGHT, SHIFT_LEFT, AND, OR, XOR
    MINIMUM, MAXIMUM, GCD, LCM, DIVIDE, POWER, INTEGER_POWER, ATAN2, COPYSIGN, LOG_BASE
    IDENTITY, NEGATE, ABS, SIGN, COMPLEMENT, MSB, SUCCESSOR, POPCOUNT, RANDOM
    TRUNCATE, ROUND, CEILING, FLOOR, TO_INTEGER
    TO_FLOAT, INTEGER_PART, FRACTIONAL_PART, SQRT, SIN, COS, TAN, ASIN, ACOS, ATAN, EXP, LOG, LOG2, LOG10
    SINH, COSH, TANH, ASINH, ACOSH, ATANH
    LITERAL     # the value of a word, string or list that the clause itself spells out

cdef int function_for(Cell shape) noexcept
cdef Cell evaluate(Machine m, Cell term) except -1
cdef Cell unary(Machine m, int function, Cell x) except -1
cdef Cell binary(Machine m, int function, Cell x, Cell y) except -1
cdef int compare_values(Machine m, Cell x, Cell y) except -1


cdef inline double basic_float(int function, double x, double y) noexcept:
    # The four operations; NaN for any other.
    return x * y if function == TIMES else x + y if function == PLUS else x - y if function == MINUS else x / y if function == DIVIDE else NAN

cdef inline bint long_binary(int function, Long x, Long y, Long* result) noexcept:
    # The result on 64-bit integers; false when it overflows, is an error, or is no integer.
    if function == MODULO or function == QUOTIENT or function == REMAINDER or function == FLOOR_DIVIDE:
        if y == 0 or y == -1:
            return False
        if function == QUOTIENT or function == REMAINDER:
            result[0] = x / y if function == QUOTIENT else x % y
        elif function == MODULO:
            result[0] = x % y + y if x % y and (x ^ y) < 0 else x % y
        else:
            result[0] = x / y - (x % y != 0 and (x ^ y) < 0)
    elif function == TIMES:
        return not multiply_overflows(x, y, result)
    elif function == PLUS:
        return not add_overflows(x, y, result)
    elif function == MINUS:
        return not subtract_overflows(x, y, result)
    elif function == SHIFT_RIGHT or function == SHIFT_LEFT:
        if <Bits>y > 62:
            return False
        result[0] = x >> y if function == SHIFT_RIGHT else <Long>(<Bits>x << y)
        return function == SHIFT_RIGHT or result[0] >> y == x
    elif function == AND:
        result[0] = x & y
    elif function == OR:
        result[0] = x | y
    elif function == XOR:
        result[0] = x ^ y
    elif function == MINIMUM or function == MAXIMUM:
        result[0] = x if (x < y) == (function == MINIMUM) else y
    else:
        return False
    return True
