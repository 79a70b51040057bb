"""Which clauses were running when an exception was thrown.

The machine keeps no record of that. It is worked out from the addresses that it needs anyway: the last in-line
built-in's, and each frame's continuation. A clause whose last goal has been called has no frame, so is left out.
"""

from cython import NULL, bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._types import Size, Sizes
from cython.cimports.reasoner.prolog.compiler._flatten import accepted_outcomes
from cython.cimports.reasoner.prolog.runtime._state import Machine, frame_of
from cython.cimports.reasoner.prolog.store._chains import Links, Predicates
from cython.cimports.reasoner.prolog.store._instructions import (
    ARGUMENT, BUILTIN, COMPARE, COMPARE_CONSTANT, FAIL, GET_ARGUMENT, MOVE,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import DEFINED, Program, as_predicate, block_size, shared
from cython.cimports.reasoner.syntax._cells import Cell, arity_of, functor, known, text_of

# A predicate of more clauses than this, which begins and ends with a fact, is taken for data and not searched.
TABLE_OF_FACTS = declare(Size, 10000)


@cfunc
def raised_at_last_note(m: Machine) -> bint:
    """Whether the exception comes from the instruction in `m.P`, which only built-ins and arithmetic set."""
    if m.P.op == ARGUMENT or m.P.op == GET_ARGUMENT:
        return m.predicate == m.program.system("arg", 3)
    if m.P.op != BUILTIN:
        return m.predicate == m.program.evaluator
    if cast(Predicates, m.P.k) == m.program.system("$here", 0):
        return not m.predicate.flags & DEFINED or m.predicate == m.program.system("throw", 1)
    return cast(Predicates, m.P.k) == m.predicate


def blamed(m: Machine) -> Cell:
    """The functor of the goal that raised. In-line arithmetic is is/2's, unless a comparison takes its result."""
    P = m.P
    while m.predicate == m.program.evaluator and MOVE <= P.op <= COMPARE_CONSTANT and (P == m.P or not P.starts_goal):
        if P.op == COMPARE or P.op == COMPARE_CONSTANT:
            for name in "<", ">", "=<", ">=", "=:=", "=\\=":
                if accepted_outcomes(functor(known(name), 2), True) == (P.k if P.op == COMPARE else P.b):
                    return functor(known(name), 2)
        P += 1
    return m.predicate.functor


def note_addresses(m: Machine, addresses: Sizes, most: Size) -> Size:
    """Fill in the places in code that are running, innermost first, and return how many."""
    addresses[0], addresses[1] = cast(Size, m.P) if raised_at_last_note(m) else 0, cast(Size, m.CP)
    m.P = shared(FAIL, 0)
    count: Size = 2
    E = m.E
    while count < most and frame_of(E).back:
        addresses[count] = cast(Size, frame_of(E).CP)
        E -= frame_of(E).back
        count += 1
    return count


def clauses_at(program: Program, addresses: Sizes, count: Size) -> list:
    """The program's own clauses at these addresses, each as (module, name, arity, source, line)."""
    found: list = [None] * count
    for number in program.all_predicates():
        predicate = as_predicate(number)
        link: Links = predicate.clauses.first
        if link == NULL or (
            predicate.count > TABLE_OF_FACTS and not (link.clause.body or predicate.clauses.last.clause.body)
        ):
            continue
        module = text_of(program.atoms, predicate.module)
        while link != NULL and module not in program.libraries:
            clause = link.clause
            if clause.code != NULL:
                for index in range(count):
                    if 0 <= addresses[index] - cast(Size, clause.code) < block_size(clause.code):
                        name = text_of(program.atoms, predicate.functor)
                        found[index] = module, name, arity_of(predicate.functor), clause.source, clause.line
            link = link.next
    return [place for place in found if place is not None]
