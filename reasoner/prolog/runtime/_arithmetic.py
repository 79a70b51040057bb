"""Evaluation. Numbers are cells: 64-bit integers and floats are computed here, and larger integers by gmpy2.

An expression is evaluated with an explicit stack. A result takes the smallest form that holds it:

    2 ** 59     an INT cell         2 ** 62     a WIDE box         2 ** 64     a BIG box, which names a gmpy2 integer
"""

import time

import cython
from cython import address, bint, cast, cfunc, declare, double, exceptval, inline
from cython.cimports.libc import math
from cython.cimports.reasoner.core.native._intrinsics import count_bits, lowest_bit, multiply_overflows, rarely
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._types import Long, Longs, Size
from cython.cimports.reasoner.prolog.runtime._errors import indicator, refuse, type_error
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge, heed_garbage
from cython.cimports.reasoner.prolog.store._inert import inert_bit
from cython.cimports.reasoner.prolog.store._instructions import EQUAL, GREATER, LESS, UNORDERED, outcome
from cython.cimports.reasoner.syntax._cells import (
    FLOAT, FUNCTOR, INT, LIS, NIL, STR, STRING_BIT, WIDE, Area, Cell, argument, arguments, arity_of, atom_index,
    box_float, box_kind, box_word, deref, fits, float_word, functor_of, is_atom, is_compound, is_float, is_number,
    is_string, known, limbs_of, name_of, small, small_value, tag, text_of, value_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import is_constant, to_object, too_large

from reasoner.prolog.runtime import functions
from reasoner.syntax._cells import big
from reasoner.syntax.constants import measured_order

BINARY_NAMES = {
    **{"+": PLUS, "-": MINUS, "*": TIMES, "//": QUOTIENT, "mod": MODULO, "rem": REMAINDER, "div": FLOOR_DIVIDE},
    **{">>": SHIFT_RIGHT, "<<": SHIFT_LEFT, "/\\": AND, "\\/": OR, "xor": XOR, "min": MINIMUM, "max": MAXIMUM},
    **{"gcd": GCD, "lcm": LCM, "/": DIVIDE, "**": POWER, "^": INTEGER_POWER, "atan2": ATAN2, "atan": ATAN2},
    **{"copysign": COPYSIGN, "log": LOG_BASE, "plus": PLUS},
}
UNARY_NAMES = {
    **{"+": IDENTITY, "-": NEGATE, "abs": ABS, "sign": SIGN, "\\": COMPLEMENT, "msb": MSB, "succ": SUCCESSOR},
    **{"popcount": POPCOUNT, "random": RANDOM, "truncate": TRUNCATE, "trunc": TRUNCATE, "round": ROUND},
    **{"ceiling": CEILING, "floor": FLOOR, "integer": TO_INTEGER, "float": TO_FLOAT, "sqrt": SQRT, "exp": EXP},
    **{"float_integer_part": INTEGER_PART, "float_fractional_part": FRACTIONAL_PART, "log": LOG, "log2": LOG2},
    **{"log10": LOG10, "sin": SIN, "cos": COS, "tan": TAN, "asin": ASIN, "acos": ACOS, "atan": ATAN},
    **{"sinh": SINH, "cosh": COSH, "tanh": TANH, "asinh": ASINH, "acosh": ACOSH, "atanh": ATANH},
}
FLOAT_NAMES = {
    **{"pi": math.M_PI, "e": math.M_E, "inf": math.INFINITY, "infinite": math.INFINITY, "nan": math.NAN},
    **{"epsilon": 2.0**-52},
}
INTEGER_NAMES = {
    **{"max_tagged_integer": 2**60 - 1, "min_tagged_integer": -(2**60)},
    **{"max_integer": 2**63 - 1, "min_integer": -(2**63)},
}
# By a known atom's index, or 0. Searches compare each cost with `inf`, so this is not left to a dictionary.
FLOATS = declare(cython.double[256])
for name, number in FLOAT_NAMES.items():
    FLOATS[atom_index(known(name))] = number
RANDOM_FLOAT = declare(Cell, known("random_float"))
# By twice a known atom's index, plus the arity less one.
FUNCTIONS = declare(cython.uchar[512])
for name, number in UNARY_NAMES.items():
    FUNCTIONS[2 * atom_index(known(name))] = number
for name, number in BINARY_NAMES.items():
    FUNCTIONS[2 * atom_index(known(name)) + 1] = number
# gmpy2 cannot be interrupted, and ends the process when memory runs out, so sizes are checked before it is called.
MAX_BITS = declare(Size, 1 << 28)
# Beyond this, floats skip whole numbers.
EXACT_IN_FLOAT = declare(Long, 1 << 53)
# The least that GMP takes for each bit of very large operands. What cannot end before the deadline is not begun.
MANY_BITS = declare(Size, 1 << 20)
# Rough costs for each bit. gmpy2 cannot be interrupted, so work that would pass the deadline is refused.
SECONDS_TO_MULTIPLY, SECONDS_TO_DIVIDE, SECONDS_FOR_GCD = 2e-9, 8e-9, 80e-9


def function_for(shape: Cell) -> cython.int:
    """The `Function` that a functor names in an expression."""
    if atom_index(shape) >= 256 or not 1 <= arity_of(shape) <= 2:
        return NO_FUNCTION
    return FUNCTIONS[2 * atom_index(shape) + arity_of(shape) - 1]


def evaluate(m: Machine, term: Cell) -> Cell:
    """The number that an expression stands for."""
    term = deref(m.cells, term)
    if is_number(m.cells, term):
        return term
    work, values = m.work, m.queue
    floor = work.size
    values.size = 0
    push(work, term)
    while work.size > floor:
        term = deref(m.cells, pop(work))
        if tag(term) == FUNCTOR and not function_for(term):
            term = apply_rare(m, term)
        elif tag(term) == FUNCTOR:
            right = pop(values)
            if arity_of(term) == 1:
                term = unary(m, function_for(term), right)
            else:
                term = binary(m, function_for(term), pop(values), right)
            charge(m, 1)
        elif tag(term) == STR and is_function(m, functor_of(m.cells, term)):
            if work.size - floor > 2 * m.size:
                too_large()
            push(work, functor_of(m.cells, term))
            for index in range(arity_of(functor_of(m.cells, term)) - 1, -1, -1):
                push(work, arguments(m.cells, term)[index])
            continue
        elif not is_number(m.cells, term):
            if m.inert & inert_bit(term):
                refuse(m, "type_error", ("number",), term)
            term = constant(m, term)
        push(values, term)
    return values.cells[0]


@cfunc
@inline
def is_function(m: Machine, shape: Cell) -> bint:
    return function_for(shape) != NO_FUNCTION or (text_of(m.atoms, shape), arity_of(shape)) in functions.FUNCTIONS


@cfunc
def apply_rare(m: Machine, shape: Cell) -> Cell:
    """One of `functions.py`, applied to the last values of `m.queue`."""
    arity, values = arity_of(shape), m.queue
    values.size -= arity
    numbers = [to_object(m, values.cells[values.size + index], None, m.memory) for index in range(arity)]
    value = functions.FUNCTIONS[text_of(m.atoms, shape), arity](m.limits, *numbers)
    charge(m, m.tank if m.timed else 64)
    return m.box(FLOAT, float_word(value)) if type(value) is float else big_result(m, value)


@cfunc
def constant(m: Machine, term: Cell) -> Cell:
    if tag(term) == LIS and argument(m.cells, term, 1) == NIL:
        term = argument(m.cells, term, 0)
        if is_number(m.cells, term):
            return term
        if is_atom(term):
            term |= STRING_BIT
    if is_string(term) and len(text_of(m.atoms, term)) == 1:
        return small(ord(text_of(m.atoms, term)[0]))
    if not (is_atom(term) or is_compound(term)):
        return type_error(m, "evaluable", term)
    value = None
    shape = functor_of(m.cells, term)
    if not arity_of(shape):
        if atom_index(shape) < 256 and FLOATS[atom_index(shape)] != 0:
            return m.box(FLOAT, float_word(FLOATS[atom_index(shape)]))
        name = text_of(m.atoms, shape)
        if name_of(shape) == RANDOM_FLOAT:
            return m.box(FLOAT, float_word(m.program.host.random.random()))
        value = time.process_time() if name == "cputime" else int(time.time()) if name == "realtime" else None
        value = INTEGER_NAMES.get(name, value)
    if value is None:
        type_error(m, "evaluable", indicator(m, shape))
    return m.box(FLOAT, float_word(value)) if type(value) is float else m.integer(value)


@cfunc
def evaluation_error(m: Machine, cause: str) -> cython.int:
    return refuse(m, "evaluation_error", (cause,), 0)


@cfunc
@inline
@exceptval(check=False)
def is_long(m: Machine, x: Cell) -> bint:
    return tag(x) == INT or box_kind(m.cells, x) == WIDE


@cfunc
@inline
@exceptval(check=False)
def long_value(m: Machine, x: Cell) -> Long:
    return small_value(x) if tag(x) == INT else box_word(m.cells, x)


@cfunc
@inline
def real(m: Machine, x: Cell) -> double:
    if is_float(m.cells, x):
        return box_float(m.cells, x)
    return long_value(m, x) if is_long(m, x) else big_as_real(m, x)


@cfunc
def big_as_real(m: Machine, x: Cell) -> double:
    try:
        return float(int(m.number(x)))
    except OverflowError:
        return evaluation_error(m, "float_overflow")


@cfunc
@inline
def float_result(m: Machine, result: double, x: double, y: double) -> Cell:
    """Only an infinite argument excuses an infinite result, and only a NaN a NaN."""
    if rarely(result - result != 0):
        if math.isnan(result) and not (math.isnan(x) or math.isnan(y)):
            evaluation_error(m, "undefined")
        if math.isinf(result) and not (math.isinf(x) or math.isinf(y)):
            evaluation_error(m, "float_overflow")
    return Area.box(m, FLOAT, float_word(result))


@cfunc
@inline
def sign_of(m: Machine, x: Cell) -> Long:
    """Of an integer."""
    value: Long = long_value(m, x) if is_long(m, x) else limbs_of(value_of(m.atoms, box_word(m.cells, x)))
    return (value > 0) - (value < 0)


@cfunc
def compare_constants(m: Machine, x: Cell, y: Cell) -> cython.int:
    """Dates, times and decimals from Python compare with their own kind, and decimals with numbers too."""
    x = x if is_constant(m.cells, x) else evaluate(m, x)
    y = y if is_constant(m.cells, y) else evaluate(m, y)
    order = measured_order(to_object(m, x, None, 0), to_object(m, y, None, 0))
    if order is None:
        type_error(m, "comparable", m.pair(known("-"), x, y))
    return outcome(order, 0)


def compare_values(m: Machine, x: Cell, y: Cell) -> cython.int:
    """How two numbers compare: LESS, EQUAL, GREATER, or UNORDERED with a NaN."""
    if rarely(is_constant(m.cells, x) or is_constant(m.cells, y)):
        return compare_constants(m, x, y)
    x = x if is_number(m.cells, x) else evaluate(m, x)
    y = y if is_number(m.cells, y) else evaluate(m, y)
    if is_long(m, x) and is_long(m, y):
        return outcome(long_value(m, x), long_value(m, y))
    if is_long(m, x) != is_long(m, y) and not (is_float(m.cells, x) or is_float(m.cells, y)):
        return outcome(0, sign_of(m, y)) if is_long(m, x) else outcome(sign_of(m, x), 0)
    if is_exact_float(m, x) and is_exact_float(m, y):
        a, b = real(m, x), real(m, y)
        return LESS if a < b else GREATER if a > b else EQUAL if a == b else UNORDERED
    one, other = m.number(x), m.number(y)
    return LESS if one < other else GREATER if one > other else EQUAL if one == other else UNORDERED


@cfunc
@inline
@exceptval(check=False)
def is_exact_float(m: Machine, x: Cell) -> bint:
    return is_float(m.cells, x) or (tag(x) == INT and -EXACT_IN_FLOAT <= small_value(x) <= EXACT_IN_FLOAT)


def binary(m: Machine, function: cython.int, x: Cell, y: Cell) -> Cell:
    """The arguments are dereferenced terms, which need not be evaluated yet."""
    x = x if is_number(m.cells, x) else evaluate(m, x)
    y = y if is_number(m.cells, y) else evaluate(m, y)
    if function == MINIMUM or function == MAXIMUM:
        order = compare_values(m, x, y)
        if order == UNORDERED:
            return x if real(m, x) != real(m, x) else y
        if order == EQUAL:
            return x if is_float(m.cells, x) else y
        return x if (order == LESS) == (function == MINIMUM) else y
    if is_float(m.cells, x) or is_float(m.cells, y) or function >= ATAN2 or (function == POWER and m.atoms.iso):
        if QUOTIENT <= function <= LCM:
            type_error(m, "integer", x if is_float(m.cells, x) else y)
        return float_binary(m, function, real(m, x), real(m, y))
    if is_long(m, x) and is_long(m, y):
        result: Long = 0
        a, b = long_value(m, x), long_value(m, y)
        if long_binary(function, a, b, address(result)) or other_long_binary(function, a, b, address(result)):
            return m.long_integer(result)
        if function == DIVIDE and b and is_exact_float(m, x) and is_exact_float(m, y):
            return m.long_integer(a // b) if a % b == 0 and not m.atoms.iso else float_binary(m, DIVIDE, a, b)
    return big_binary(m, function, x, y)


@cfunc
@exceptval(check=False)
def other_long_binary(function: cython.int, x: Long, y: Long, result: Longs) -> bint:
    if function == GCD and fits(x) and fits(y):
        while y:
            x, y = y, x % y
        result[0] = max(x, -x)
        return True
    if (function != POWER and function != INTEGER_POWER) or y < 0:
        return False
    result[0] = 1
    while y:
        if y & 1 and multiply_overflows(result[0], x, result):
            return False
        y >>= 1
        if y and multiply_overflows(x, x, address(x)):
            return False
    return True


@cfunc
def float_binary(m: Machine, function: cython.int, x: double, y: double) -> Cell:
    result: double
    if function <= DIVIDE:
        if function == DIVIDE and y == 0:
            evaluation_error(m, "zero_divisor" if x != 0 or m.atoms.iso else "undefined")
        result = basic_float(function, x, y)
    elif function == ATAN2:
        result = math.NAN if x == y == 0 and m.atoms.iso else math.atan2(x, y)
    elif function == COPYSIGN:
        result = math.copysign(x, y)
    elif function == LOG_BASE:
        result = math.log(y) / math.log(x)
    else:
        if x == 0 and y < 0:
            evaluation_error(m, "undefined" if m.atoms.iso else "zero_divisor")
        result = math.pow(x, y)
    return float_result(m, result, x, y)


@cfunc
def check_bits(m: Machine, bits, seconds_a_bit) -> cython.int:
    if bits > 4096:
        if bits > MAX_BITS:
            refuse(m, "resource_error", ("integer_size",), 0)
        m.afford(bits)  # GMP's working space is several times the result.
        charge(m, cast(Size, bits) >> 6)
        if bits > MANY_BITS:
            m.limits.require_time(bits * seconds_a_bit, "this arithmetic")
    return 0


@cfunc
def big_result(m: Machine, value) -> Cell:
    cell = m.integer(value)
    heed_garbage(m)
    return cell


@cfunc
@inline
def operand(m: Machine, x: Cell):
    if is_long(m, x):
        return long_value(m, x)
    value = value_of(m.atoms, box_word(m.cells, x))
    charge(m, abs(limbs_of(value)) >> 2)
    return value


@cfunc
def big_binary(m: Machine, function: cython.int, x: Cell, y: Cell) -> Cell:
    """An operation on integers whose operands or result do not fit 64 bits."""
    a, b = operand(m, x), operand(m, y)
    if function == PLUS:
        return big_result(m, a + b)
    if function == MINUS:
        return big_result(m, a - b)
    if function == TIMES:
        if not (is_long(m, x) or is_long(m, y)):
            check_bits(m, a.bit_length() + b.bit_length(), SECONDS_TO_MULTIPLY)
        return big_result(m, a * b)
    if function == AND or function == OR or function == XOR:
        return big_result(m, a & b if function == AND else a | b if function == OR else a ^ b)
    if function == SHIFT_LEFT or function == SHIFT_RIGHT:
        places = b if function == SHIFT_LEFT else -b
        if places <= 0 or not a:
            return big_result(m, a >> min(abs(places), a.bit_length()))
        check_bits(m, a.bit_length() + places, 0)
        return big_result(m, big(a) << places)
    if function == POWER or function == INTEGER_POWER:
        return big_power(m, x, y)
    if not (is_long(m, x) or is_long(m, y)):
        seconds = SECONDS_FOR_GCD if function == GCD or function == LCM else SECONDS_TO_DIVIDE
        check_bits(m, min(a.bit_length(), b.bit_length(), MAX_BITS), seconds)
    if function == GCD or function == LCM:
        import gmpy2

        return big_result(m, gmpy2.gcd(a, b) if function == GCD else gmpy2.lcm(a, b))
    if not b:
        evaluation_error(m, "zero_divisor")
    if function == MODULO:
        return big_result(m, a % b)
    if function == FLOOR_DIVIDE:
        return big_result(m, a // b)
    if function == REMAINDER:
        return big_result(m, a % abs(b) if a >= 0 else -(-a % abs(b)))
    if function == QUOTIENT or not (a % b or m.atoms.iso):
        return big_result(m, a // b if sign_of(m, x) == sign_of(m, y) else -(-a // b))
    try:
        return float_result(m, int(a) / int(b), 0, 0)
    except OverflowError:
        return evaluation_error(m, "float_overflow")


@cfunc
def big_power(m: Machine, x: Cell, y: Cell) -> Cell:
    base, exponent = m.number(x), m.number(y)
    if base == 0 and exponent < 0:
        evaluation_error(m, "zero_divisor")
    if -1 <= base <= 1:
        return small(base if exponent % 2 else abs(base))
    if exponent < 0:
        return type_error(m, "float", x) if m.atoms.iso else float_binary(m, POWER, real(m, x), real(m, y))
    check_bits(m, (base.bit_length() - 1) * exponent, SECONDS_TO_MULTIPLY)
    return big_result(m, big(base) ** exponent)


def unary(m: Machine, function: cython.int, x: Cell) -> Cell:
    """A function of one number."""
    if function == LITERAL:
        return constant(m, x)
    x = x if is_number(m.cells, x) else evaluate(m, x)
    if function == IDENTITY:
        return x
    floating = is_float(m.cells, x)
    if m.atoms.iso and not floating and (TRUNCATE <= function <= FLOOR or INTEGER_PART <= function <= FRACTIONAL_PART):
        type_error(m, "float", x)
    if function >= TO_FLOAT or (floating and function <= SIGN):
        value = real(m, x)
        if value <= 0 and LOG <= function <= LOG10 and (value < 0 or m.atoms.iso):
            evaluation_error(m, "undefined")
        return float_result(m, float_unary(function, value), value, 0)
    if function >= TRUNCATE:
        if not floating:
            return x
        value = float_unary(function, box_float(m.cells, x))
        if value - value != 0:
            evaluation_error(m, "undefined")
        return small(cast(Long, value)) if math.fabs(value) < 1e18 else m.integer(int(value))
    if floating:
        type_error(m, "integer", x)
    if function == COMPLEMENT or function == SUCCESSOR:
        return binary(m, XOR, x, small(-1)) if function == COMPLEMENT else binary(m, PLUS, x, small(1))
    sign = compare_values(m, x, small(0))
    if function == SIGN:
        return small((sign == GREATER) - (sign == LESS))
    if function == NEGATE or function == ABS:
        return binary(m, MINUS, small(0), x) if function == NEGATE or sign == LESS else x
    if function == POPCOUNT and sign != LESS:
        return small(int(m.number(x)).bit_count())
    if sign != GREATER:
        type_error(m, "not_less_than_one", x)
    if function == MSB:
        return small(m.number(x).bit_length() - 1)
    if tag(x) == INT and small_value(x) < EXACT_IN_FLOAT >> 21:
        return small(cast(Long, cast(double, m.program.host.random.random()) * small_value(x)))
    if tag(x) == INT and count_bits(small_value(x)) == 1:
        return small(m.program.host.random.getrandbits(lowest_bit(small_value(x))))
    return m.integer(m.program.host.random.randrange(int(m.number(x))))


@cfunc
@exceptval(check=False)
def float_unary(function: cython.int, x: double) -> double:
    """A function of one float, from C's library."""
    if function == NEGATE:
        return -x
    elif function == ABS:
        return math.fabs(x)
    elif function == SIGN:
        return math.copysign(1.0, x) if x > 0 or x < 0 else x
    elif function == TRUNCATE or function == INTEGER_PART:
        return math.trunc(x)
    elif function == ROUND or function == TO_INTEGER:
        return math.round(x)
    elif function == CEILING:
        return math.ceil(x)
    elif function == FLOOR:
        return math.floor(x)
    elif function == FRACTIONAL_PART:
        return x - math.trunc(x)
    elif function == SQRT:
        return math.sqrt(x)
    elif function == SIN or function == COS or function == TAN:
        return math.sin(x) if function == SIN else math.cos(x) if function == COS else math.tan(x)
    elif function == ASIN or function == ACOS or function == ATAN:
        return math.asin(x) if function == ASIN else math.acos(x) if function == ACOS else math.atan(x)
    elif function == EXP:
        return math.exp(x)
    elif function == LOG or function == LOG2 or function == LOG10:
        return math.log(x) if function == LOG else math.log2(x) if function == LOG2 else math.log10(x)
    elif function == SINH or function == COSH or function == TANH:
        return math.sinh(x) if function == SINH else math.cosh(x) if function == COSH else math.tanh(x)
    elif function == ASINH or function == ACOSH or function == ATANH:
        return math.asinh(x) if function == ASINH else math.acosh(x) if function == ACOSH else math.atanh(x)
    return x
