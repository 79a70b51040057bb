"""Lays a clause's body out as a list of steps: goals, cuts, and the brackets of its disjunctions.

    (A ; B)  ⇒  OPEN A OTHERWISE B CLOSE            (C -> T ; E)  ⇒  OPEN C THEN T OTHERWISE E CLOSE

Negation, once/1, ignore/1, forall/2 and findall/3 are rewritten to those, so that their goals are compiled too.
"""

import cython
from cython import NULL, bint, cast, cfunc, declare, sizeof
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._memory import pop, push, reserve
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.store._chains import Clauses, Predicates
from cython.cimports.reasoner.prolog.store._instructions import (
    EQUAL, GREATER, IS_ATOM, IS_COMPOUND, IS_FLOAT, IS_INTEGER, IS_VARIABLE, LESS, MAX_ARITY, UNORDERED,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import BYPASSED, DEFINED, PRIVATE, PROTECTED, Program, body_of
from cython.cimports.reasoner.syntax._cells import (
    FUNCTOR, HEADER, INT, NIL, REF, STR, Area, Cell, argument, arguments, arity_of, atom_index, deref, functor,
    functor_of, has_functor, is_atom, is_callable, is_compound, known, small, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import too_large


@cfunc
def known_functor(name: str, arity: Size) -> Cell:
    return functor(known(name), arity)


COMMA = declare(Cell, known_functor(",", 2))
SEMICOLON = declare(Cell, known_functor(";", 2))
BAR = declare(Cell, known_functor("|", 2))
ARROW = declare(Cell, known_functor("->", 2))
SOFT_ARROW = declare(Cell, known_functor("*->", 2))
COLON = declare(Cell, known_functor(":", 2))
NEGATION = declare(Cell, known_functor("\\+", 1))
NOT = declare(Cell, known_functor("not", 1))
ONCE = declare(Cell, known_functor("once", 1))
IGNORE = declare(Cell, known_functor("ignore", 1))
FORALL = declare(Cell, known_functor("forall", 2))
FINDALL = declare(Cell, known_functor("findall", 3))
TRUE = declare(Cell, known("true"))
FAILURE = declare(Cell, known("fail"))
BANG = declare(Cell, known("!"))
SYSTEM = declare(Cell, known("system"))
USER = declare(Cell, known("user"))
CALL_NAME = declare(Cell, known("call"))
BAG_OPEN = declare(Cell, known("$bag_open"))
BAG_ADD = declare(Cell, known("$bag_add"))
BAG_CLOSE = declare(Cell, known("$bag_close"))
# In place of a module: a goal that the flattener made, and that may therefore be private.
GENERATED = declare(Cell, 0)

# What each test accepts, by its name's index among the known atoms.
NUMERIC = declare(cython.uchar[256])
STANDARD = declare(cython.uchar[256])
KINDS = declare(cython.uchar[256])
for numeric, standard, outcomes in (
    ("<", "@<", LESS),
    (">", "@>", GREATER),
    ("=<", "@=<", LESS | EQUAL),
    (">=", "@>=", GREATER | EQUAL),
    ("=:=", "==", EQUAL),
    ("=\\=", "\\==", LESS | GREATER | UNORDERED),
):
    NUMERIC[atom_index(known(numeric))] = STANDARD[atom_index(known(standard))] = outcomes
for name, kinds in (
    ("var", IS_VARIABLE),
    ("nonvar", 127 - IS_VARIABLE),
    ("atom", IS_ATOM),
    ("number", IS_INTEGER | IS_FLOAT),
    ("atomic", 127 - IS_VARIABLE - IS_COMPOUND),
    ("compound", IS_COMPOUND),
    ("callable", IS_ATOM | IS_COMPOUND),
    ("integer", IS_INTEGER),
    ("float", IS_FLOAT),
):
    KINDS[atom_index(known(name))] = kinds


# For each comparison of library(clpfd), the index of the one that is the same on integers.
ARITHMETIC = declare(cython.uchar[256])
for name, numeric in ("#=", "=:="), ("#\\=", "=\\="), ("#<", "<"), ("#>", ">"), ("#=<", "=<"), ("#>=", ">="):
    ARITHMETIC[atom_index(known(name))] = atom_index(known(numeric))
EQUATION = declare(Cell, known_functor("#=", 2))
UNIFICATION = declare(Cell, known_functor("=", 2))
IS = declare(Cell, known_functor("is", 2))
VAR = declare(Cell, known("var"))
INTEGER = declare(Cell, known("integer"))
TOTAL_FUNCTIONS = {known_functor(name, 2) for name in ("+", "-", "*", "min", "max")}
TOTAL_FUNCTIONS |= {known_functor("-", 1), known_functor("abs", 1)}
DIVISIONS = {known_functor(name, 2) for name in ("//", "div", "mod", "rem")}
# A deeper expression gets no shortcut.
SHORTCUT_DEPTH = declare(Size, 8)


def accepted_outcomes(shape: Cell, numeric: bint) -> cython.int:
    """For a comparison such as `=<`, the bits of the outcomes on which it succeeds; otherwise 0."""
    if arity_of(shape) != 2 or atom_index(shape) >= 256:
        return 0
    return NUMERIC[atom_index(shape)] if numeric else STANDARD[atom_index(shape)]


def accepted_kinds(shape: Cell) -> cython.int:
    """For a type test such as `atom`, the bits of the kinds on which it succeeds; otherwise 0."""
    return KINDS[atom_index(shape)] if arity_of(shape) == 1 and atom_index(shape) < 256 else 0


def is_control(shape: Cell) -> bint:
    """Whether the functor joins goals: `,` `;` `|` `->` or `*->`."""
    return shape == COMMA or shape == SEMICOLON or shape == ARROW or shape == SOFT_ARROW or shape == BAR


def invalid_part(area: Area, body: Cell, work: Area, variables_too: bint) -> Cell:
    """A part of the body that stands as a goal but cannot be one, or HEADER if there is none."""
    floor = work.size
    push(work, body)
    found: Cell = HEADER
    steps: Size = 0
    while work.size > floor and found == HEADER:
        goal = deref(area.cells, pop(work))
        steps += 1
        if steps > max(area.size, 1 << 24):
            too_large()
        if tag(goal) == STR and is_control(functor_of(area.cells, goal)):
            push(work, arguments(area.cells, goal)[1])
            push(work, arguments(area.cells, goal)[0])
        elif has_functor(area.cells, goal, COLON):
            push(work, arguments(area.cells, goal)[1])
        elif not is_callable(goal) and (variables_too or tag(goal) != REF):
            found = goal
    work.size = floor
    return found


def bypass(program: Program, module: Cell, shape: Cell) -> Predicates:
    """The built-in that this name means in the module, if code may go straight to it; else NULL."""
    builtin = program.find(SYSTEM, shape)
    if builtin == NULL or not builtin.flags & DEFINED:
        return NULL
    if module == GENERATED or module == SYSTEM:
        return builtin
    if builtin.flags & PRIVATE:
        return builtin if text_of(program.atoms, module) in program.libraries else NULL
    if not builtin.flags & PROTECTED:
        local = program.obtain(module, shape)
        if local.flags & DEFINED or (local.target != NULL and local.target != builtin):
            return NULL
        if module != USER and text_of(program.atoms, module) not in program.libraries:
            if bypass(program, USER, shape) == NULL:
                return NULL
        local.flags |= BYPASSED
    return builtin


class Flattener:
    """Makes the steps of one clause. `terms` is a copy of the clause, with whatever the rewriting adds."""

    def __init__(self, program: Program):
        self.program = program
        self.terms = Area(program.atoms)
        self.steps = Area()
        self.tasks = Area()

    def flatten(self, clause: Clauses, module: Cell) -> cython.int:
        """Fill `steps` with the clause's body, without recursion."""
        terms, tasks = self.terms, self.tasks
        terms.size = tasks.size = self.steps.size = self.count = 0
        reserve(terms, clause.size + 1)
        memcpy(terms.cells, clause.cells, clause.size * sizeof(Cell))
        terms.size = clause.size
        if clause.body:
            self.later(GOAL, with_shared_shortcut(self.program, terms, clause, module), module, -1)
        while tasks.size:
            tasks.size -= 4
            task = tasks.cells + tasks.size
            if task[0] == GOAL:
                self.expand(deref(terms.cells, task[1]), task[2], task[3])
            else:
                self.add(task[0], NIL, module, task[3])
                steps_of(self)[task[3]].closing = self.count - 1
        self.add(CLOSE, NIL, module, -1).final = True
        self.count -= 1
        steps = steps_of(self)
        for index in range(self.count - 1, -1, -1):
            if steps[index].kind == CLOSE:
                steps[index].final = steps[index + 1].final
            elif steps[index].kind == OTHERWISE:
                steps[index].final = steps[steps[steps[index].opening].closing].final
        return 0

    def later(self, kind: Size, goal: Cell, module: Cell, opening: Size) -> cython.int:
        push(self.tasks, kind)
        push(self.tasks, goal)
        push(self.tasks, module)
        return push(self.tasks, opening)

    def add(self, kind: Size, goal: Cell, module: Cell, opening: Size) -> Steps:
        reserve(self.steps, sizeof(Step) // sizeof(Cell))
        self.steps.size += sizeof(Step) // sizeof(Cell)
        step = steps_of(self) + self.count
        step[0] = Step(kind, goal, module, opening, 0, 0, False, 0, 0, 0, 0, 0)
        self.count += 1
        return step

    def expand(self, goal: Cell, module: Cell, barrier: Size) -> cython.int:
        """Lay out one goal: as a step, or as brackets whose parts wait their turn."""
        terms = self.terms
        if goal == TRUE:
            return 0
        if goal == BANG:
            self.add(CUT_BACK, NIL, module, barrier)
            return 0
        if not is_callable(goal) or arity_of(functor_of(terms.cells, goal)) > MAX_ARITY:
            self.add(GOAL, terms.wrap(CALL_NAME, goal), module, -1)
            return 0
        shape = functor_of(terms.cells, goal)
        if not (is_control(shape) or shape == COLON):
            other = self.rewritten(goal, module)
            if other != goal:
                return self.later(GOAL, other, module, barrier)
            if must_raise(self.program, module, shape):
                self.add(GOAL, terms.atoms.intern("$here"), GENERATED, -1)
            self.add(GOAL, goal, module, -1)
            return 0
        left, right = argument(terms.cells, goal, 0), argument(terms.cells, goal, 1)
        if shape == COMMA:
            self.later(GOAL, right, module, barrier)
            return self.later(GOAL, left, module, barrier)
        if shape == COLON:
            if left == HEADER:  # A constraint that has been given its shortcut.
                self.add(GOAL, right, module, -1)
                return 0
            if left == FUNCTOR or (is_atom(left) and text_of(terms.atoms, left) not in self.program.libraries):
                return self.later(GOAL, right, GENERATED if left == FUNCTOR else left, barrier)
            self.add(GOAL, terms.wrap(CALL_NAME, goal), module, -1)
            return 0
        if shape == ARROW or shape == SOFT_ARROW:
            left, right = goal, FAILURE
        if not (has_functor(terms.cells, left, ARROW) or has_functor(terms.cells, left, SOFT_ARROW)):
            return self.branch(DISJUNCTION, TRUE, left, right, module, barrier)
        condition = argument(terms.cells, left, 0)
        construct: Size = CONDITIONAL if has_functor(terms.cells, left, ARROW) else SOFT_CONDITIONAL
        if self.is_test(condition):
            construct = TEST
        return self.branch(construct, condition, argument(terms.cells, left, 1), right, module, barrier)

    def branch(self, construct: Size, condition: Cell, then: Cell, otherwise: Cell, module: Cell, barrier: Size):
        opening = self.count
        self.add(OPEN, self.terms.variable(), module, opening).construct = construct
        self.later(CLOSE, NIL, module, opening)
        self.later(GOAL, otherwise, module, barrier)
        self.later(OTHERWISE, NIL, module, opening)
        self.later(GOAL, then, module, barrier)
        self.later(THEN, NIL, module, opening)
        return self.later(GOAL, condition, module, opening)

    def is_test(self, goal: Cell) -> bint:
        """Whether the condition binds nothing, so that it can jump rather than backtrack."""
        cells = self.terms.cells
        while True:
            last: bint = not has_functor(cells, goal, COMMA)
            first = goal if last else argument(cells, goal, 0)
            if tag(first) != STR:
                return False
            shape = functor_of(cells, first)
            if not (accepted_outcomes(shape, True) or accepted_outcomes(shape, False) or accepted_kinds(shape)):
                return False
            if last:
                return True
            goal = argument(cells, goal, 1)

    def rewritten(self, goal: Cell, module: Cell) -> Cell:
        terms = self.terms
        shape = functor_of(terms.cells, goal)
        if is_constraint(self.program, module, shape):
            return with_shortcut(terms, goal)
        if shape not in (NEGATION, NOT, ONCE, IGNORE, FORALL, FINDALL) or bypass(self.program, module, shape) == NULL:
            return goal
        if self.program.wavering and shape in (NEGATION, NOT, FORALL):
            if text_of(terms.atoms, module) not in self.program.libraries:
                return goal  # The built-in knows what to do with an undefined answer.
        inner = argument(terms.cells, goal, shape == FINDALL)
        if shape == FORALL:
            inner = terms.pair(COMMA, inner, terms.wrap(NEGATION, argument(terms.cells, goal, 1)))
        if invalid_part(terms, inner, self.tasks, tag(inner) != REF) != HEADER:
            return goal
        if shape == FINDALL:
            template, results = argument(terms.cells, goal, 0), argument(terms.cells, goal, 2)
            bag = terms.variable()
            collect = terms.pair(COMMA, generated(terms, BAG_ADD, template, bag), FAILURE)
            search = terms.pair(SEMICOLON, terms.pair(ARROW, terms.pair(COMMA, inner, collect), TRUE), TRUE)
            search = terms.pair(COMMA, search, generated(terms, BAG_CLOSE, bag, results))
            return terms.pair(COMMA, generated(terms, BAG_OPEN, results, bag), search)
        then = TRUE if shape == ONCE or shape == IGNORE else FAILURE
        return terms.pair(SEMICOLON, terms.pair(ARROW, inner, then), FAILURE if shape == ONCE else TRUE)


@cfunc
def is_constraint(program: Program, module: Cell, shape: Cell) -> bint:
    """Whether the name is library(clpfd)'s in this module. If that changes, the code is made again."""
    if atom_index(shape) >= 256 or not ARITHMETIC[atom_index(shape)] or arity_of(shape) != 2:
        return False
    if module == GENERATED or text_of(program.atoms, module) in program.libraries:
        return False
    local = program.obtain(module, shape)
    if local.flags & DEFINED:
        return False
    if local.target == NULL:
        if module != USER:
            return False
    elif text_of(program.atoms, local.target.module) != "library(clpfd)":
        return False
    local.flags |= BYPASSED
    return True


@cfunc
def integer_tests(terms: Area, term: Cell, tests: Cell, depth: Size) -> Cell:
    """`tests`, and that each of the expression's variables is an integer. FAILURE if is/2 might give another answer."""
    if tag(term) == INT or tests == FAILURE:
        return tests
    if tag(term) == REF:
        test = terms.wrap(INTEGER, term)
        return test if tests == TRUE else terms.pair(COMMA, test, tests)
    if tag(term) != STR or depth > SHORTCUT_DEPTH:
        return FAILURE
    shape = functor_of(terms.cells, term)
    if shape not in TOTAL_FUNCTIONS:
        if shape not in DIVISIONS or tag(argument(terms.cells, term, 1)) != INT:
            return FAILURE
        if argument(terms.cells, term, 1) == small(0):
            return FAILURE
    for index in range(arity_of(shape)):
        tests = integer_tests(terms, argument(terms.cells, term, index), tests, depth + 1)
    return tests


@cfunc
def as_arithmetic(terms: Area, shape: Cell, left: Cell, right: Cell) -> Cell:
    return terms.pair(cast(Cell, ARITHMETIC[atom_index(shape)]) << 32, left, right)


@cfunc
def variables_in(terms: Area, term: Cell) -> set:
    found, waiting = set(), [term]
    while waiting:
        term = deref(terms.cells, waiting.pop())
        if tag(term) == REF:
            found.add(term)
        elif is_compound(term):
            for index in range(arity_of(functor_of(terms.cells, term))):
                waiting.append(arguments(terms.cells, term)[index])
    return found


@cfunc
def joined(terms: Area, goals: list, rest: Cell) -> Cell:
    for goal in reversed(goals):
        rest = goal if rest == TRUE else terms.pair(COMMA, goal, rest)
    return rest


@cfunc
def first_goal(terms: Area, goals: Cell) -> Cell:
    return argument(terms.cells, goals, 0) if has_functor(terms.cells, goals, COMMA) else goals


@cfunc
def with_shared_shortcut(program: Program, terms: Area, clause: Clauses, module: Cell) -> Cell:
    """The clause's body. Its first run of constraints shares one test, and what follows is repeated in each branch, so
    that the results can stay in registers.

        N #> 0, M #= N - 1, p(M)  ⇒  ( integer(N) -> N > 0, M is N - 1, p(M) ; N #> 0, M #= N - 1, p(M) )
    """
    body = start = deref(terms.cells, body_of(clause))
    while True:
        goal = first_goal(terms, start)
        if tag(goal) == STR and is_constraint(program, module, functor_of(terms.cells, goal)):
            break
        if goal == start:
            return body
        start = argument(terms.cells, start, 1)
    before, seen = [], variables_in(terms, clause.head)
    rest = body
    while rest != start:
        before.append(first_goal(terms, rest))
        seen |= variables_in(terms, first_goal(terms, rest))
        rest = argument(terms.cells, rest, 1)
    plain, inputs, results = [], set(), set()
    while tag(goal) == STR and is_constraint(program, module, functor_of(terms.cells, goal)):
        shape = functor_of(terms.cells, goal)
        left, right = argument(terms.cells, goal, 0), argument(terms.cells, goal, 1)
        if shape == EQUATION and tag(left) != REF:
            left, right = right, left
        defines: bint = shape == EQUATION and tag(left) == REF
        used = variables_in(terms, right if defines else goal)
        if integer_tests(terms, left, integer_tests(terms, right, TRUE, 0), 0) == FAILURE or not used <= seen:
            break
        if defines and left in seen:
            break
        plain.append(terms.pair(IS, left, right) if defines else as_arithmetic(terms, shape, left, right))
        inputs |= used - results
        if defines:
            seen.add(left)
            results.add(left)
        rest = TRUE if goal == rest else argument(terms.cells, rest, 1)
        goal = first_goal(terms, rest)
    if not inputs:
        return body
    tests = joined(terms, [terms.wrap(INTEGER, variable) for variable in sorted(inputs)], TRUE)
    return joined(terms, before, terms.pair(SEMICOLON, terms.pair(ARROW, tests, joined(terms, plain, rest)), start))


@cfunc
def with_shortcut(terms: Area, goal: Cell) -> Cell:
    """A constraint on known integers is plain arithmetic.

    X #= Y + 1  ⇒  ( integer(Y) -> T is Y + 1, ( var(X) -> X = T ; X #= T ) ; X #= Y + 1 )
    """
    shape = functor_of(terms.cells, goal)
    left, right = argument(terms.cells, goal, 0), argument(terms.cells, goal, 1)
    if shape == EQUATION and tag(left) != REF:
        left, right = right, left
    tests = integer_tests(terms, right, TRUE, 0)
    if shape == EQUATION and tag(left) == REF:
        value = terms.variable()
        binding = terms.pair(ARROW, terms.wrap(VAR, left), terms.pair(UNIFICATION, left, value))
        binding = terms.pair(SEMICOLON, binding, terms.pair(COLON, HEADER, terms.pair(shape, left, value)))
        plain = terms.pair(COMMA, terms.pair(IS, value, right), binding)
    else:
        tests = integer_tests(terms, left, tests, 0)
        plain = as_arithmetic(terms, shape, left, right)
    if tests == FAILURE or tests == TRUE:
        return goal
    return terms.pair(SEMICOLON, terms.pair(ARROW, tests, plain), terms.pair(COLON, HEADER, goal))


@cfunc
def must_raise(program: Program, module: Cell, shape: Cell) -> bint:
    """Whether a program's goal is throw/1, or unknown. '$here' goes before it, so that a backtrace has its clause."""
    if module == GENERATED or text_of(program.atoms, module) in program.libraries:
        return False
    own = program.find(module, shape)
    if own != NULL and (own.flags & DEFINED or (own.target != NULL and own.target.module != SYSTEM)):
        return False
    name = text_of(program.atoms, shape)
    if program.find(SYSTEM, shape) != NULL:
        return name == "throw"
    return program.host.modules.is_unknown(text_of(program.atoms, module), name, arity_of(shape))


@cfunc
def generated(terms: Area, name: Cell, first: Cell, second: Cell) -> Cell:
    return terms.pair(COLON, FUNCTOR, terms.pair(name, first, second))
