"""Finds, by unit propagation, the resolutions behind each clause that a SAT solver learned.

Each learned clause follows by reverse unit propagation (Goldberg and Novikov, 2003): assume it false, propagate to a
conflict, and resolve backwards along the reasons.

    to derive Q from P ∨ Q and ¬P ∨ Q:     assume ¬Q;  P ∨ Q gives P;  ¬P ∨ Q is false;  so resolve those two on P
"""

import cython
from cython import bint
from cython.cimports.reasoner.core.native._types import Size

# Unit clauses are taken a few at a time, between rounds of propagation.
UNITS_A_STEP = cython.declare(Size, 32)


def chains(clauses: list, inputs: Size, variables: Size, limits) -> dict:
    """For each learned clause that the last one needs, the clauses to resolve in turn, by their numbers.

    The first `inputs` clauses are given. Literals are numbered as in DIMACS, and none is repeated in a clause.
    """
    watched: list = [list(literals) for literals in clauses]
    watches: list = [[] for _ in range(2 * variables + 1)]
    units: list = []
    number: Size
    literal: Size
    clause: list
    for number in range(len(watched)):
        clause = watched[number]
        if len(clause) == 1:
            units.append(number)
        elif clause:
            watches[variables + clause[0]].append(number)
            watches[variables + clause[1]].append(number)
    true: bytearray = bytearray(2 * variables + 1)
    found: dict = {}
    needed: set = {len(clauses) - 1}
    for number in range(len(clauses) - 1, inputs - 1, -1):
        if number not in needed:
            continue
        limits.poll()
        trail: list = [-member for member in clauses[number]]
        reasons: dict = {}
        conflict = propagate(watched, watches, units, true, trail, reasons, number)
        if conflict < 0:
            raise RuntimeError("a clause that the SAT solver learned does not follow by unit propagation")
        chain: list = [conflict]
        falsified: set = set(clauses[conflict])
        for literal in reversed(trail):
            true[variables + literal] = 0
            if -literal in falsified and literal in reasons:
                chain.append(reasons[literal])
                falsified.update(clauses[reasons[literal]])
        found[number] = chain
        needed.update(chain)
    return found


@cython.cfunc
def propagate(
    watched: list, watches: list, units: list, true: bytearray, trail: list, reasons: dict, end: Size
) -> Size:
    """Extend the trail by the clauses before `end`, and return one that is false. Later ones are dropped."""
    middle: Size = len(true) // 2
    literal: Size
    number: Size
    for literal in trail:
        true[middle + literal] = 1
    while units and units[len(units) - 1] >= end:
        units.pop()
    unused: Size = len(units)
    done: Size = 0
    while done < len(trail) or unused:
        # Taking every unit first would cost as much for a conflict that the newest one gives at once.
        for _ in range(min(unused, UNITS_A_STEP)):
            unused -= 1
            number = units[unused]
            literal = watched[number][0]
            if true[middle - literal]:
                return number
            if not true[middle + literal]:
                true[middle + literal] = 1
                reasons[literal] = number
                trail.append(literal)
        if done == len(trail):
            continue
        literal = trail[done]
        done += 1
        watching: list = watches[middle - literal]
        at: Size = 0
        while at < len(watching):
            number = watching[at]
            stays: bint = number < end
            if stays:
                clause: list = watched[number]
                other: Size = clause[0]
                if other == -literal:
                    clause[0], clause[1] = clause[1], clause[0]
                    other = clause[0]
                if not true[middle + other]:
                    for index in range(2, len(clause)):
                        candidate: Size = clause[index]
                        if not true[middle - candidate]:
                            clause[1], clause[index] = clause[index], clause[1]
                            watches[middle + candidate].append(watching[at])
                            stays = False
                            break
                    if stays:
                        if true[middle - other]:
                            return number
                        true[middle + other] = 1
                        reasons[other] = number
                        trail.append(other)
            if stays:
                at += 1
            else:
                watching[at] = watching[len(watching) - 1]
                watching.pop()
    return -1
