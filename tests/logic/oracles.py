"""Seeded random formulas, and their meaning by brute force."""

import re
import subprocess
from itertools import product

from reasoner.formats.tptp_output import tptp_formula
from reasoner.syntax.formulas import And, Atom, Exists, ForAll, Iff, Implies, Not, Or, Truth, closure
from reasoner.syntax.terms import Compound, Variable


def random_formula(random, depth, atom, quantifiers=False, bound=()):
    if depth == 0 or random.random() < 0.08:
        return Truth(random.random() < 0.5) if random.random() < 0.03 else atom(random, bound)
    kind = random.choice([Not, And, Or, Implies, Iff, *[ForAll, Exists] * 2 * quantifiers])
    if kind in (ForAll, Exists):
        name = random.choice("xyz")
        return kind((name,), random_formula(random, depth - 1, atom, True, (*bound, name)))
    count = 1 if kind is Not else random.choice([2, 2, 3]) if kind in (And, Or) else 2
    parts = [random_formula(random, depth - 1, atom, quantifiers, bound) for _ in range(count)]
    return kind(tuple(parts)) if kind in (And, Or) else kind(*parts)


def proposition(random, bound):
    return Atom(random.choice("PQRS"))


def random_term(random, bound, functions, depth=2):
    if functions and depth and random.random() < 0.3:
        name, arity = random.choice(functions)
        return Compound(name, *[random_term(random, bound, functions, depth - 1) for _ in range(arity)])
    return Variable(random.choice(bound)) if bound and random.random() < 0.8 else random.choice("ab")


def first_order(predicates, functions=()):
    def atom(random, bound):
        name, arity = random.choice(predicates)
        return Atom(name, tuple(random_term(random, bound, functions) for _ in range(arity)))

    return atom


def holds(formula, size, functions, relations, values=None):
    """Tarski's definition, over the tables of a `Model`."""
    values = values or {}

    def value(term):
        if isinstance(term, Variable):
            return values[term.name]
        name, args = (term.name, term.args) if isinstance(term, Compound) else (term, ())
        return functions.get((name, len(args)), {}).get(tuple(map(value, args)), 0)

    def of(part, more=()):
        return holds(part, size, functions, relations, values | dict(more))

    match formula:
        case Truth(truth):
            return truth
        case Atom("=", (left, right)):
            return value(left) == value(right)
        case Atom(name, args):
            return tuple(map(value, args)) in relations.get((name, len(args)), ())
        case Not(body):
            return not of(body)
        case And(parts) | Or(parts):
            return (all if isinstance(formula, And) else any)(map(of, parts))
        case Implies(left, right):
            return not of(left) or of(right)
        case Iff(left, right):
            return of(left) == of(right)
        case ForAll(names, body) | Exists(names, body):
            rows = product(range(size), repeat=len(names))
            return (all if isinstance(formula, ForAll) else any)(of(body, zip(names, r, strict=True)) for r in rows)


def e_refutes(formulas):
    """True, False, or None where E does not know."""
    text = "".join(f"fof(f{n}, axiom, {tptp_formula(closure(formula))}).\n" for n, formula in enumerate(formulas))
    done = subprocess.run(["eprover", "--auto", "--cpu-limit=1", "-s"], input=text, capture_output=True, text=True)
    status = re.search(r"SZS status (\w+)", done.stdout)
    return {"Unsatisfiable": True, "Satisfiable": False}.get(status and status[1])
