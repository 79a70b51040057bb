"""Starts and resumes the calls that work through candidates: a chain of clauses, or the integers of between/3."""

import cython
from cython import NULL, address, cast, cfunc, declare, inline
from cython.cimports.reasoner.core.native._intrinsics import prefetch
from cython.cimports.reasoner.core.native._types import Long
from cython.cimports.reasoner.prolog.compiler._compiler import compiled
from cython.cimports.reasoner.prolog.compiler._database import match
from cython.cimports.reasoner.prolog.machine._calls import entry_of, fallback
from cython.cimports.reasoner.prolog.runtime._state import Machine, count_step, cut_to, previous, push_choice
from cython.cimports.reasoner.prolog.store._chains import (
    Clauses, Filter, Predicates, make_filter, next_match, shortest_chain,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._inert import inert_bit
from cython.cimports.reasoner.prolog.store._instructions import FAIL, RETRY_BETWEEN, RETRY_CHAIN, TO_CALL, Code
from cython.cimports.reasoner.prolog.store._program import shared
from cython.cimports.reasoner.syntax._cells import INT, REF, arity_of, deref, is_atom, small, tag, text_of

FAILING = declare(Code, shared(FAIL, 0))
CHAIN_RETRIES = declare(Code, shared(RETRY_CHAIN, 0))


def select_chain(m: Machine, predicate: Predicates, purpose: cython.int) -> Code:
    """Begin a call on the shortest chain of clauses that its bound arguments allow."""
    wanted: Filter
    arity = arity_of(predicate.functor)
    generation = m.program.generation
    make_filter(address(wanted), m.cells, m.X, arity)
    link = next_match(shortest_chain(predicate, m.cells, m.X).first, address(wanted), generation)
    if link == NULL:
        return FAILING
    following = next_match(link.next, address(wanted), generation)
    if following != NULL:
        choice = push_choice(m, CHAIN_RETRIES + purpose, arity + (purpose != TO_CALL))
        choice.cursor.link, choice.memo.generation, choice.owner = following, generation, predicate
    return try_clause(m, predicate, link.clause, purpose)


def retry_chain(m: Machine, purpose: cython.int) -> Code:
    """Go on to the chain's next matching clause, on backtracking."""
    wanted: Filter
    choice = m.B
    predicate, link = cast(Predicates, choice.owner), choice.cursor.link
    count_step(m)
    make_filter(address(wanted), m.cells, m.X, arity_of(predicate.functor))
    choice.cursor.link = next_match(link.next, address(wanted), choice.memo.generation)
    if choice.cursor.link != NULL and choice.cursor.link.next != NULL:
        prefetch(choice.cursor.link.next.clause)
    m.B0 = previous(choice)
    if not choice.cursor.link:
        cut_to(m, m.B0)
    return try_clause(m, predicate, link.clause, purpose)


@cfunc
@inline
def try_clause(m: Machine, predicate: Predicates, clause: Clauses, purpose: cython.int) -> Code:
    if purpose == TO_CALL and clause.body:
        return clause.code if clause.code != NULL else compiled(m.program, predicate, clause)
    if match(m, predicate, clause, purpose):
        return m.CP
    if m.refused and m.refuser == NULL and purpose == TO_CALL:  # A clause is known by its code, which a fact may lack.
        m.refuser = clause.code if clause.code != NULL else compiled(m.program, predicate, clause)
        m.refusers_caller = m.CP
    return FAILING


def between(m: Machine) -> Code:
    """Begin between/3."""
    for index in range(3):
        m.X[index] = deref(m.cells, m.X[index])
    low, high, term = m.X[0], m.X[1], m.X[2]
    if is_atom(high) and text_of(m.atoms, high) in ("inf", "infinite") and not m.given & inert_bit(high):
        high = m.X[1] = small((cast(Long, 1) << 60) - 1)
    if not (tag(low) == tag(high) == INT and (tag(term) == REF or tag(term) == INT)):
        return entry_of(m, fallback(m))
    if tag(term) == INT or low > high:
        return m.CP if tag(term) == INT and low <= term <= high else FAILING
    return push_choice(m, shared(RETRY_BETWEEN, 0), 3).alternative
