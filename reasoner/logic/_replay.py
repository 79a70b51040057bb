"""Makes the steps of a refutation again, to learn the substitutions that the search did not keep.

A clause is named by its handle, which is valid while its `Saturation` lives.

    the search kept      RESOLUTION, of clause 3's literal 0 with clause 7's literal 1
    the replay adds      x/socrates for clause 3, and nothing for clause 7
"""

from cython import NULL, bint, cast, cfunc
from cython.cimports.reasoner.core.native._types import Int, Size
from cython.cimports.reasoner.logic._ordering import Clauses, Rule, Steps
from cython.cimports.reasoner.logic._saturation import Saturation
from cython.cimports.reasoner.logic._terms import EQUALITY, MAX_SIZE, Bank, Terms


@cfunc
def substitution(bank: Bank, clause: Clauses, side: Int, matching: bint) -> dict:
    found: dict = {}
    for index in range(clause.count):
        for symbol in bank.flat(clause.literals[index].atom):
            if symbol < 0 and symbol not in found:
                variable = bank.variable(~symbol)
                bank.fuel = MAX_SIZE
                found[symbol] = bank.flat(bank.matched(variable) if matching else bank.instance(variable, side))
    return found


def describe(search: Saturation, handle: Size) -> tuple:
    """The clause's rule, literals and premises, and for an input its number."""
    clause = cast(Clauses, handle)
    literals = [
        (clause.literals[index].positive != 0, search.bank.flat(clause.literals[index].atom))
        for index in range(clause.count)
    ]
    premises = [cast(Size, clause.step.left), cast(Size, clause.step.right)]
    return cast(Int, clause.step.rule), tuple(literals), [premise for premise in premises if premise], clause.step.first


def substitutions(search: Saturation, handle: Size) -> list:
    """One for each premise of an inference or a cut. It maps the premise's variables to terms of the conclusion."""
    bank, calculus = search.bank, search.calculus
    step = cast(Clauses, handle).step
    if step.rule == Rule.CUT:
        calculus.subsumes(step.right, step.left, step.first)
        return [{}, substitution(bank, step.right, 0, True)]
    calculus.size_limit = 0
    calculus.derive(cast(Steps, handle))
    first = substitution(bank, step.left, 0, False)
    return [first] if step.right == NULL else [first, substitution(bank, step.right, 1, False)]


def rewrites(search: Saturation, handle: Size) -> list:
    """The single steps of a rewriting, in order: (literal, place in it, length replaced, new term, rule, its match)."""
    bank = search.bank
    clause = cast(Clauses, handle)
    steps: list = []
    for index in range(clause.count):
        start, end = clause.step.left.literals[index].atom, clause.literals[index].atom
        pending: list = [(cast(Size, start), cast(Size, end), 0, clause.step.first)]
        if start.symbol == EQUALITY:
            pending = [
                (cast(Size, start.args[1]), cast(Size, end.args[1]), 1 + end.args[0].size, clause.step.first),
                (cast(Size, start.args[0]), cast(Size, end.args[0]), 1, clause.step.first),
            ]
        while pending:
            search.simplifier.limits.poll()
            here, goal, place, time = pending.pop()
            if here == goal:
                continue
            term = cast(Terms, cast(Size, here))
            link = None, cast(Size, term.rewritten), cast(Size, term.rule), term.linked_at
            for old in reversed(search.simplifier.history.get(here, ())):
                link = old if old[0] > time else link
            result, rule = cast(Terms, cast(Size, link[1])), cast(Clauses, cast(Size, link[2]))
            pending.append((link[1], goal, place, time))
            if rule == NULL:
                # The arguments go from left to right, so those before one already have their final sizes.
                place += result.size
                for at in range(term.arity - 1, -1, -1):
                    place -= result.args[at].size
                    pending.append((cast(Size, term.args[at]), cast(Size, result.args[at]), place, link[3]))
                continue
            for side in range(2):
                if search.simplifier.rewritten_by(term, rule.literals[0].atom, side, True) == result:
                    break
            steps.append((index, place, term.size, bank.flat(result), link[2], substitution(bank, rule, 0, True)))
    return steps
