"""FOLIO's problems, each read from its text and decided, beside z3.

python -m benchmarks.folio FOLDER      # `data/v0.0` of github.com/Yale-LILY/FOLIO

The training file has no formula for the conclusion. So there the goal is the last premise, and the others are given.
z3 gets the same formulas as SMT-LIB text, made beforehand, and one solver for both checks. Times are processor time.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

import z3

from reasoner import ReasonerError
from reasoner.logic import decide, parse_formula
from reasoner.syntax.formulas import And, Atom, Exists, ForAll, Iff, Implies, Not, Or, Truth, children, closure
from reasoner.syntax.terms import Compound, Variable

WORDS = {And: "and", Or: "or", Not: "not", Implies: "=>", Iff: "=", ForAll: "forall", Exists: "exists"}
STATUSES = {
    ("unsat", "sat"): "proved",
    ("sat", "unsat"): "refuted",
    ("sat", "sat"): "independent",
    ("unsat", "unsat"): "inconsistent",
}
SECONDS = 2


def smt_lib(goal, premises):
    """The premises, and `goal` as a name for the goal."""
    declarations = {}

    def applied(name, args, sort):
        symbol = f"|{sort} {name} {len(args)}|"
        declarations[f"(declare-fun {symbol} ({' U' * len(args)}) {sort})"] = None
        return f"({symbol} {' '.join(map(text, args))})" if args else symbol

    def text(part):
        match part:
            case Variable(name):
                return f"|?{name}|"
            case Truth(value):
                return str(value).lower()
            case Atom("=", (left, right)):
                return f"(= {text(left)} {text(right)})"
            case Atom(name, args) | Compound(name, args):
                return applied(name, args, "Bool" if isinstance(part, Atom) else "U")
            case ForAll(names, body) | Exists(names, body):
                return f"({WORDS[type(part)]} ({' '.join(f'(|?{name}| U)' for name in names)}) {text(body)})"
            case str() | int() | float():
                return applied(repr(part), (), "U")
        return f"({WORDS[type(part)]} {' '.join(map(text, children(part)))})"

    assertions = [f"(assert {text(closure(premise))})" for premise in premises] + [f"(assert (= goal {text(goal)}))"]
    return "\n".join(["(declare-sort U 0) (declare-const goal Bool)", *declarations, *assertions])


def by_z3(script):
    solver, goal = z3.Solver(), z3.Bool("goal")
    solver.set(timeout=1000 * SECONDS)
    solver.from_string(script)
    return STATUSES.get((str(solver.check(z3.Not(goal))), str(solver.check(goal))), "unknown")


def run(path):
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    refused, statuses, ours, theirs, wrong = Counter(), Counter(), 0.0, 0.0, 0
    for row in rows:
        premises = [text for text in row["premises-FOL"] if text.strip()]
        try:
            formulas = [parse_formula(text) for text in premises]
            goal = row.get("conclusion-FOL") or str(closure(formulas[-1]))
            if "conclusion-FOL" not in row:
                del premises[-1], formulas[-1]
            script = smt_lib(parse_formula(goal, "goal"), formulas)
        except ReasonerError as error:
            refused[f"{error.message}: {error.span.whole_line.strip()}"] += 1
            continue
        start = time.process_time()
        status = decide(goal, premises, timeout=SECONDS).status
        middle = time.process_time()
        expected = by_z3(script)
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
        statuses[status] += 1
        if status != expected:
            wrong += 1
            print(f"  {status}, but z3 says {expected}: {premises} ⊢ {goal}")
    for message, count in refused.most_common():
        print(f"  {count} refused: {message}")
    print(f"{path.name}: {statuses.total()} of {len(rows)} read, {wrong} differ from z3; {dict(statuses)}")
    print(f"  reasoner {ours:.2f} s, z3 {theirs:.2f} s: {theirs / ours:.2f}x")


if __name__ == "__main__":
    for name in "folio-train.jsonl", "folio-validation.jsonl":
        run(Path(sys.argv[1], name))
