"""Hands a hard problem to OR-Tools' CP-SAT, which learns clauses from its dead ends.

The flattened problem is written in CP-SAT's text format. Each node of an expression's code becomes a linear form; one
that is not linear gets a new variable, and a constraint that defines it:

    |X - Y| ≤ 3 ∨ B        A = max(X - Y, Y - X)        T ↔ A - 3 ≤ 0        T ∨ B

One worker with a fixed seed makes the answer the same on every run.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from threading import Thread
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints._intervals import Op
from reasoner.constraints._network import Kind
from reasoner.constraints.evaluation import Column, Test
from reasoner.constraints.expressions import FIRST_NAME
from reasoner.constraints.flattening import Flat
from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits

# CP-SAT wants all of its variables' bounds together to fit 63 bits. Names are renumbered from just above this.
LARGEST = 1 << 44
# A predicate or a power is written as a table, if its operands have at most this many combinations of values.
MOST_ROWS = 20_000
# CP-SAT makes a Boolean of each value of each term of an alldifferent. With more, our own search does better.
MOST_BOOLEANS = 200_000
# About what CP-SAT needs for each node of code and each term.
NODE_BYTES = 1000
POLL_SECONDS = 0.02
# A linear relaxation says little about a schedule, and costs time at every node.
SCHEDULE_SETTINGS = "linearization_level:0"


class Unsuitable(Exception):
    """CP-SAT cannot be given this problem."""


class Form(NamedTuple):
    """A constant plus multiples of CP-SAT's variables, with bounds on its value."""

    factors: dict[int, int]
    constant: int
    low: int
    high: int

    def __str__(self) -> str:
        return f"{{vars:{list(self.factors)} coeffs:{list(self.factors.values())} offset:{self.constant}}}"


def known(value: int) -> Form:
    value = value - FIRST_NAME + LARGEST if value >= FIRST_NAME else value
    return Form({}, value, value, value)


def combined(terms: Iterable[tuple[int, Form]], constant: int = 0) -> Form:
    """The sum of these multiples."""
    factors: dict[int, int] = {}
    low = high = constant
    for factor, form in terms:
        for variable, own in form.factors.items() if factor else ():
            factors[variable] = factors.get(variable, 0) + factor * own
        constant += factor * form.constant
        low += factor * (form.low if factor > 0 else form.high)
        high += factor * (form.high if factor > 0 else form.low)
    return Form(factors, constant, low, high)


def difference(left: Form, right: Form, gap: int = 0) -> Form:
    return combined([(1, left), (-1, right)], gap)


class Model:
    """The text of one problem. Its first variables are the problem's own. A literal is a variable v, or ¬v as -v-1."""

    def __init__(self, flat: Flat, test: Test, limits: Limits) -> None:
        self.flat, self.test, self.limits = flat, test, limits
        self.declarations: list[str] = []
        self.lines: list[str] = []
        self.forms: list[Form] = []
        self.truths: dict[Any, Form] = {}
        self.booleans = 0
        domains = [self.ends_of(*row) for row in flat.domains.tolist()]
        for domain in flat.domain_of.tolist():
            self.declare(domains[domain])

    def ends_of(self, base: int, count: int, table: int, _: int) -> list[int]:
        """A domain as the ends of its runs."""
        values = [base, base + count - 1] if table < 0 else self.flat.tables[table : table + count].tolist()
        if any(LARGEST <= abs(value) < FIRST_NAME for value in values):
            raise Unsuitable
        values = [known(value).constant for value in values]
        if table < 0:
            return values
        ends = [values[0]]
        for value, following in itertools.pairwise(values):
            ends += [value, following] if following > value + 1 else []
        return [*ends, values[-1]]

    def declare(self, ends: list[int]) -> Form:
        self.declarations.append(f"variables{{domain:{ends}}}")
        self.forms.append(Form({len(self.forms): 1}, 0, ends[0], ends[-1]))
        return self.forms[-1]

    def new(self, low: int, high: int) -> Form:
        if max(-low, high) > 2 * LARGEST:
            raise Unsuitable
        return self.declare([low, high])

    def add(self, constraint: str, *conditions: int) -> int:
        """It must hold if all these literals do. Returns its number."""
        self.lines.append(f"constraints{{enforcement_literal:{list(conditions)} {constraint}}}")
        return len(self.lines) - 1

    def compare(self, op: int, form: Form, holds: bool, *conditions: int) -> None:
        """Whether the form is equal to 0, unequal, or at most 0, as `op` says."""
        low, high = min(form.low, -1), max(form.high, 1)
        if op == Op.AT_MOST:
            ends = [low, 0] if holds else [1, high]
        else:
            ends = [0, 0] if holds == (op == Op.EQUAL) else [low, -1, 1, high]
        terms = f"vars:{list(form.factors)} coeffs:{list(form.factors.values())}"
        self.add(f"linear{{{terms} domain:{[end - form.constant for end in ends]}}}", *conditions)

    def truth(self, op: int, form: Form) -> Form:
        if op == Op.UNEQUAL:
            return difference(known(1), self.truth(Op.EQUAL, form))
        if form.low > 0 or form.high < 0 or form.low == form.high or (op == Op.AT_MOST and form.high == 0):
            return known(int(form.high <= 0 if op == Op.AT_MOST else form.low == 0))
        if form.high - form.low == 1:
            return difference(known(1), form) if form.low == 0 else combined([(1, form)], 1)
        key = op, form.constant, *form.factors.items()
        if key not in self.truths:
            self.truths[key] = self.new(0, 1)
            literal = len(self.forms) - 1
            self.compare(op, form, True, literal)
            self.compare(op, form, False, -literal - 1)
        return self.truths[key]

    def simple(self, form: Form) -> Form:
        """The same value, as a multiple of at most one variable."""
        if len(form.factors) < 2:
            return form
        made = self.new(form.low, form.high)
        self.compare(Op.EQUAL, difference(made, form), True)
        return made

    def literal(self, form: Form) -> int:
        """For a form that is 0 or 1."""
        if len(form.factors) == 1:
            ((variable, factor),) = form.factors.items()
            if (factor, form.constant) in ((1, 0), (-1, 1)) and self.forms[variable][2:] == (0, 1):
                return variable if factor == 1 else -variable - 1
        self.compare(Op.EQUAL, difference(self.new(0, 1), form), True)
        return len(self.forms) - 1

    def greatest(self, forms: Sequence[Form]) -> Form:
        if len(forms) == 1:
            return forms[0]
        if all(form.low >= 0 and form.high <= 1 for form in forms):
            literals = list(map(self.literal, forms))
            made, own = self.new(0, 1), len(self.forms) - 1
            self.add(f"bool_or{{literals:{literals}}}", own)
            self.add(f"bool_and{{literals:{[-literal - 1 for literal in literals]}}}", -own - 1)
            return made
        made = self.new(max(form.low for form in forms), max(form.high for form in forms))
        self.add(f"lin_max{{target{made} {each('exprs', forms)}}}")
        return made

    def product(self, x: Form, y: Form) -> Form:
        if not (x.factors and y.factors):
            return combined([(y.constant, x) if x.factors else (x.constant, y)])
        corners = [a * b for a in (x.low, x.high) for b in (y.low, y.high)]
        operands, made = [self.simple(x), self.simple(y)], self.new(min(corners), max(corners))
        self.add(f"int_prod{{target{made} {each('exprs', operands)}}}")
        return made

    def divided(self, x: Form, y: Form) -> tuple[Form, Form]:
        """The quotient, rounded down, and the remainder. A divisor of 0, whose comparison is false, is taken as 1."""
        y = combined([(1, y), (1, self.truth(Op.EQUAL, y))])
        most = max(x.high, -x.low)
        quotient, remainder = self.new(-most, most), self.new(min(0, y.low + 1), max(0, y.high - 1))
        self.compare(Op.EQUAL, combined([(1, self.product(quotient, y)), (1, remainder), (-1, x)]), True)
        if y.factors:
            is_negative = self.literal(self.truth(Op.AT_MOST, y))
            for sign, literal in (-1, is_negative), (1, -is_negative - 1):
                self.compare(Op.AT_MOST, combined([(-sign, remainder)]), True, literal)
                self.compare(Op.AT_MOST, combined([(sign, remainder), (-sign, y)], 1), True, literal)
        return quotient, remainder

    def tabulated(self, function: Callable[..., int], operands: list[Form]) -> Form:
        ranges = [range(form.low, form.high + 1) for form in operands]
        if math.prod(form.high - form.low + 1 for form in operands) > MOST_ROWS:
            raise Unsuitable
        rows = [(*row, int(function(*row))) for row in self.limits.polling(itertools.product(*ranges))]
        terms = [*map(self.simple, operands), self.new(min(row[-1] for row in rows), max(row[-1] for row in rows))]
        self.add(f"table{{{each('exprs', terms)} values:{[value for row in rows for value in row]}}}")
        return terms[-1]

    def value(self, op: int, argument: int, operands: list[Form]) -> Form:
        """The form for one node of code."""
        if op == Op.SUM or op == Op.NEGATIVE:
            return combined((1 if op == Op.SUM else -1, form) for form in operands)
        if op in (Op.EQUAL, Op.UNEQUAL, Op.AT_MOST):
            return self.truth(op, difference(operands[0], operands[1], argument))
        if op == Op.PRODUCT:
            return self.product(*operands)
        if op == Op.ABS:
            return self.greatest([operands[0], combined([(-1, operands[0])]), known(0)])
        if op == Op.MAX:
            return self.greatest(operands or [known(argument)])
        if op == Op.MIN:
            opposites = [difference(known(1), form) for form in operands or [known(argument)]]
            return difference(known(1), self.greatest(opposites))
        if op == Op.QUOTIENT or op == Op.REMAINDER:
            return self.divided(*operands)[op == Op.REMAINDER]
        if op == Op.POWER and not operands[1].factors and operands[1].constant <= 64:
            result = known(1)
            for _ in range(operands[1].constant):
                result = self.product(result, operands[0])
            return result
        if op == Op.POWER:
            return self.tabulated(lambda base, exponent: base ** max(exponent, 0), operands)
        # A predicate must be asked only about values that its operands can have.
        if any(len(form.factors) > 1 or self.has_holes(form) for form in operands):
            raise Unsuitable
        predicate = self.flat.predicates[argument]
        return self.tabulated(lambda *row: self.test(predicate, tuple(map(own_code, row))), operands)

    def has_holes(self, form: Form) -> bool:
        return any(abs(factor) != 1 or self.declarations[v].count(",") > 1 for v, factor in form.factors.items())

    def evaluate(self, code: list[list[int]], is_required: bool) -> Form:
        """Go through postfix code. If it `is_required` to be true, its last node needs no variable."""
        stack: list[Form] = []
        places: list[int] = []
        for at, (op, argument, span) in enumerate(code):
            first = len(stack)
            while first and places[first - 1] > at - span:
                first -= 1
            operands = stack[first:]
            del stack[first:], places[first:]
            if op == Op.VARIABLE or op == Op.CONSTANT:
                form = self.forms[argument] if op == Op.VARIABLE else known(argument)
            elif is_required and at == len(code) - 1:
                self.require(op, argument, operands)
                return known(1)
            else:
                form = self.value(op, argument, operands)
            stack.append(form)
            places.append(at)
        if is_required:
            self.compare(Op.AT_MOST, stack[0], False)
        return stack[0]

    def require(self, op: int, argument: int, operands: list[Form]) -> None:
        if op in (Op.EQUAL, Op.UNEQUAL, Op.AT_MOST):
            self.compare(op, difference(operands[0], operands[1], argument), True)
        elif op == Op.MAX:
            self.add(f"bool_or{{literals:{list(map(self.literal, operands))}}}")
        else:
            self.compare(Op.AT_MOST, self.value(op, argument, operands), False)

    def add_global(self, kind: int, terms: list[Form], data: Any) -> None:
        if kind == Kind.DIFFERENT and len(terms) == 2:
            self.compare(Op.UNEQUAL, difference(terms[0], terms[1]), True)
        elif kind == Kind.DIFFERENT:
            self.booleans += sum(min(term.high - term.low, len(terms)) for term in terms)
            if self.booleans > MOST_BOOLEANS:
                raise Unsuitable
            self.add(f"all_diff{{{each('exprs', terms)}}}")
        elif kind == Kind.TABLE:
            values = [known(value).constant for value in data.ravel().tolist()]
            self.add(f"table{{{each('exprs', terms)} values:{values}}}")
        elif kind == Kind.CIRCUIT and len(terms) > 1:
            arcs = [(tail, head) for tail, head in itertools.permutations(range(len(terms)), 2)]
            truths = [self.truth(Op.EQUAL, combined([(1, terms[tail])], -head - data)) for tail, head in arcs]
            tails, heads = map(list, zip(*arcs, strict=True))
            self.add(f"circuit{{tails:{tails} heads:{heads} literals:{list(map(self.literal, truths))}}}")
        elif kind == Kind.CIRCUIT:
            self.compare(Op.EQUAL, combined([(1, terms[0])], -data), True)
        else:
            count = len(terms) // 3
            terms[count:] = map(self.amount, terms[count:])
            tasks = list(map(self.interval, terms[:count], terms[count : 2 * count]))
            uses = f"capacity{terms[-1]} {each('demands', terms[2 * count : -1])}"
            self.add(
                f"no_overlap{{intervals:{tasks}}}"
                if kind == Kind.NO_OVERLAP
                else f"cumulative{{intervals:{tasks} {uses}}}"
            )

    def amount(self, form: Form) -> Form:
        """CP-SAT refuses a duration, use or capacity whose domain has negative values."""
        if form.low >= 0:
            return form
        made = self.new(0, max(0, form.high))
        self.compare(Op.EQUAL, difference(made, form), True)
        return made

    def interval(self, start: Form, duration: Form) -> int:
        """A task that takes no time is in nothing's way, so for CP-SAT it is absent."""
        conditions = [] if duration.low > 0 else [-self.literal(self.truth(Op.AT_MOST, duration)) - 1]
        end = self.simple(combined([(1, start), (1, duration)]))
        return self.add(f"interval{{start{start} end{end} size{duration}}}", *conditions)

    def text(self, fixed: Column, most: int | None) -> str:
        """The whole problem, with these variables' values, and a cost of at most `most`."""
        flat, objective = self.flat, ""
        for variable, value in fixed.tolist():
            self.compare(Op.EQUAL, difference(self.forms[variable], known(value)), True)
        code, variables, offsets = flat.code.tolist(), flat.variables.tolist(), flat.offsets.tolist()
        factors = flat.factors.tolist() or [1] * len(variables)
        for number, (kind, start, end) in enumerate(self.limits.polling(flat.constraints.tolist())):
            if number == flat.objective:
                cost = self.evaluate(code[start:end], False)
                objective = f"objective{{vars:{list(cost.factors)} coeffs:{list(cost.factors.values())}}}"
                if most is not None:
                    self.compare(Op.AT_MOST, combined([(1, cost)], -most), True)
            elif kind == Kind.EXPRESSION:
                self.evaluate(code[start:end], True)
            else:
                terms = [
                    combined([(factors[at], self.forms[variables[at]])], known(offsets[at]).constant)
                    for at in range(start, end)
                ]
                self.add_global(kind, terms, flat.data.get(number))
        return "\n".join([*self.declarations, *self.lines, objective])


def each(field: str, forms: Iterable[Form]) -> str:
    return " ".join(f"{field}{form}" for form in forms)


def own_code(value: int) -> int:
    return value - LARGEST + FIRST_NAME if value >= LARGEST else value


class Outcome(NamedTuple):
    """The best solution found, if any. `limit` is what stopped the search short of a proof."""

    row: Column | None
    limit: LimitReached | None
    steps: int
    failures: int


def arc_count(flat: Flat) -> int:
    """CP-SAT takes a circuit as a truth value for each pair of its nodes."""
    rows = flat.constraints[[*flat.data]].tolist() if flat.data else ()
    return sum((end - start) ** 2 for kind, start, end in rows if kind == Kind.CIRCUIT)


def is_schedule(flat: Flat) -> bool:
    return bool((flat.constraints[:, 0] >= Kind.CUMULATIVE).any())


def solve(flat: Flat, fixed: Column, most: int | None, test: Test, limits: Limits, seed: int) -> Outcome:
    """Raises `Unsuitable` if CP-SAT cannot take the problem."""
    if NODE_BYTES * (len(flat.code) + len(flat.variables) + len(flat.domain_of)) > limits.memory:
        raise Unsuitable
    text = Model(flat, test, limits).text(fixed, most)
    try:
        # Not cp_model, which would import pandas and take four times as long.
        from ortools.sat.python import cp_model_helper
    except ImportError:
        raise Unsuitable from None
    native: Any = cp_model_helper
    model, parameters, solver = native.CpModelProto(), native.SatParameters(), native.SolveWrapper()
    if not model.parse_text_format(text):
        raise Unsuitable
    settings = f"num_workers:1 random_seed:{seed % 2**31} catch_sigint_signal:false absolute_gap_limit:0 "
    parameters.parse_text_format(settings + (SCHEDULE_SETTINGS if is_schedule(flat) else ""))
    solver.set_parameters(parameters)
    responses: list[Any] = []
    # It runs in a thread, so that this one can heed the limits and Ctrl-C.
    worker, limit = Thread(target=lambda: responses.append(solver.solve(model))), None
    worker.start()
    try:
        while worker.is_alive():
            limits.poll()
            worker.join(POLL_SECONDS)
    except LimitReached as reached:
        limit = reached
    finally:
        while worker.is_alive():
            solver.stop_search()
            worker.join(POLL_SECONDS)
    status = responses[0].status.name if responses else "UNKNOWN"
    is_proved = status in ("OPTIMAL", "INFEASIBLE")
    if not (is_proved or limit) or not responses:
        raise Unsuitable
    values = list(responses[0].solution)[: len(flat.domain_of)]
    row = np.array(list(map(own_code, values)), np.int64) if status in ("OPTIMAL", "FEASIBLE") else None
    return Outcome(row, None if is_proved else limit, responses[0].num_branches, responses[0].num_conflicts)
