"""Normal forms by the textbook's method, one kind of rewrite at a time.

    A ↔ B ⇒ (A → B) ∧ (B → A)      A → B ⇒ ¬A ∨ B      ¬¬A ⇒ A      ¬(A ∧ B) ⇒ ¬A ∨ ¬B      ¬∀x A ⇒ ∃x ¬A

and then, for clauses: rename apart, Skolemise, drop ∀, distribute. The result may be exponentially large.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import chain, count, product
from math import prod
from typing import Literal

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Step, Steps
from reasoner.logic.results import NormalForm
from reasoner.logic.unification import applied
from reasoner.syntax.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    atoms,
    check_depth,
    children,
    free_variables,
    joined,
    rebuilt,
    subformulas,
    subterms,
)
from reasoner.syntax.terms import Compound, Term, Variable

# Distribution can be exponential, and this stops it.
MOST_LITERALS = 1_000_000
Form = Literal["nnf", "cnf", "dnf"]
Junction = type[And] | type[Or]
Rule = Callable[[Formula], Formula | None]


def remove_equivalence(formula: Formula) -> Formula | None:
    match formula:
        case Iff(left, right):
            return And((Implies(left, right), Implies(right, left)))
    return None


def remove_implication(formula: Formula) -> Formula | None:
    return Or((Not(formula.left), formula.right)) if isinstance(formula, Implies) else None


def double_negation(formula: Formula) -> Formula | None:
    match formula:
        case Not(Not(inner)):
            return inner
        case Not(Truth(value)):
            return Truth(not value)
    return None


def de_morgan(formula: Formula) -> Formula | None:
    match formula:
        case Not(And(parts)):
            return Or(tuple(map(Not, parts)))
        case Not(Or(parts)):
            return And(tuple(map(Not, parts)))
    return None


def negate_quantifier(formula: Formula) -> Formula | None:
    match formula:
        case Not(ForAll(names, body)):
            return Exists(names, Not(body))
        case Not(Exists(names, body)):
            return ForAll(names, Not(body))
    return None


INWARD = (
    ("Double negation", double_negation),
    ("De Morgan", de_morgan),
    ("Move ¬ past a quantifier", negate_quantifier),
)


def rewritten(formula: Formula, rule: Rule, limits: Limits) -> Formula:
    """The rule applied throughout, from the inside out. It is the same object if the rule applies nowhere."""
    if not (before := children(formula)):
        return formula
    limits.poll()
    after = [rewritten(part, rule, limits) for part in before]
    if any(new is not old for new, old in zip(after, before, strict=True)):
        formula = joined(type(formula), after) if isinstance(formula, And | Or) else rebuilt(formula, after)
    return rule(formula) or formula


def refuse_if_enormous(literals: int, form: str) -> None:
    if literals > MOST_LITERALS:
        size = f"{literals:,}" if literals < 10**15 else f"more than 10^{(literals.bit_length() - 1) * 3 // 10}"
        hint = "`prove`, `valid` and `satisfiable` name subformulas instead, and have no such limit"
        raise ReasonerError(f"the {form} would have {size} literals, over the limit of {MOST_LITERALS:,}", hint=hint)


def expanded_size(formula: Formula) -> int:
    return sum([expanded_size(part) for part in children(formula)]) * (1 + isinstance(formula, Iff)) or 1


def negation_steps(formula: Formula, limits: Limits) -> Iterator[tuple[str, Formula]]:
    refuse_if_enormous(expanded_size(formula), "normal form")
    rules: list[tuple[str, Rule]] = [("Remove ↔", remove_equivalence), ("Remove →", remove_implication), *INWARD]
    while rules:
        name, rule = rules.pop(0)
        if (new := rewritten(formula, rule, limits)) is not formula:
            yield name, (formula := new)
            rules += [entry for entry in INWARD if entry not in rules]


def names_in(formula: Formula) -> set[object]:
    terms = list(subterms(term for atom in atoms(formula) for term in atom.args))
    return {term.name if isinstance(term, Variable | Compound) else term for term in terms}


def renamed_apart(formula: Formula) -> Formula:
    taken, seen = names_in(formula), set(free_variables(formula))

    def fresh(name: str) -> str:
        if name in seen:
            name = next(new for n in count(1) if (new := name.rstrip("0123456789'′") + str(n)) not in taken)
        seen.add(name)
        taken.add(name)
        return name

    def rename(part: Formula, values: dict[Variable, Term]) -> Formula:
        if isinstance(part, ForAll | Exists):
            new = {name: fresh(name) for name in part.names}
            inner = values | {Variable(old): Variable(name) for old, name in new.items()}
            return type(part)(tuple(new.values()), rename(part.body, inner))
        if isinstance(part, Atom):
            return Atom(part.name, tuple(applied(list(part.args), values)))
        return rebuilt(part, [rename(child, values) for child in children(part)])

    return rename(formula, {})


def skolemised(formula: Formula, in_use: Collection[object] = ()) -> Formula:
    """Each existential variable becomes a new function of the universal ones around it."""
    taken = names_in(formula).union(in_use)
    fresh = (name for number in count(1) if (name := f"sk{number}") not in taken)

    def walk(part: Formula, outer: tuple[str, ...], values: dict[Variable, Term]) -> Formula:
        if isinstance(part, Exists):
            arguments = [Variable(name) for name in outer]
            new = {Variable(name): Compound(next(fresh), *arguments) if outer else next(fresh) for name in part.names}
            return walk(part.body, outer, {**values, **new})
        if isinstance(part, Atom):
            return Atom(part.name, tuple(applied(list(part.args), values)))
        outer += part.names if isinstance(part, ForAll) else ()
        return rebuilt(part, [walk(child, outer, values) for child in children(part)])

    return walk(formula, tuple(free_variables(formula)), {})


def distributed_size(formula: Formula, outer: Junction) -> tuple[int, int]:
    """The number of clauses, and of literals in them all."""
    if not isinstance(formula, And | Or):
        return 1, 1
    sizes = [distributed_size(part, outer) for part in formula.parts]
    if isinstance(formula, outer):
        return sum(size[0] for size in sizes), sum(size[1] for size in sizes)
    rows = prod(size[0] for size in sizes)
    return rows, sum(literals * (rows // own) for own, literals in sizes if own)


def distributed(formula: Formula, outer: Junction, limits: Limits) -> list[tuple[Formula, ...]]:
    if isinstance(formula, Truth):
        return [] if formula.value == (outer is And) else [()]
    if not isinstance(formula, And | Or):
        return [(formula,)]
    parts = [distributed(part, outer, limits) for part in formula.parts]
    if isinstance(formula, outer):
        return list(chain(*parts))
    return [tuple(dict.fromkeys(chain(*choice))) for choice in limits.polling(product(*parts))]


def simplified(rows: list[tuple[Formula, ...]], limits: Limits) -> list[tuple[Formula, ...]]:
    """Without rows that have a literal and its negation, or all the literals of another."""
    kept: dict[frozenset[Formula], int] = {}
    for number, row in sorted(enumerate(rows), key=lambda item: len(item[1])):
        limits.poll()
        members = frozenset(row)
        if not any(Not(literal) in members for literal in row) and not any(other <= members for other in kept):
            kept[members] = number
    return [rows[number] for number in sorted(kept.values())]


def transform(
    formula: Formula, form: Form, simplify: bool, limits: Limits, in_use: Collection[object] = ()
) -> tuple[list[tuple[str, Formula]], list[tuple[Formula, ...]] | None]:
    """The named steps, of which the last has the result, and for CNF and DNF its rows. No Skolem name is `in_use`."""
    steps = [("Given", check_depth(formula)), *negation_steps(formula, limits)]
    if form == "nnf":
        return steps, None

    def step(name: str, new: Formula) -> Formula:
        if new != steps[-1][1]:
            steps.append((name, new))
        return new

    formula = steps[-1][1]
    if any(isinstance(part, ForAll | Exists) for part in subformulas(formula)):
        if form == "dnf":
            raise ReasonerError("`dnf` needs a formula without quantifiers", hint="`cnf` and `nnf` take them")
        formula = step("Skolemise", skolemised(step("Rename apart", renamed_apart(formula)), in_use))
        formula = step("Drop ∀", rewritten(formula, lambda p: p.body if isinstance(p, ForAll) else None, limits))
    outer, inner = (And, Or) if form == "cnf" else (Or, And)
    refuse_if_enormous(distributed_size(formula, outer)[1], form.upper())
    rows = distributed(formula, outer, limits)
    step(
        "Distribute ∨ over ∧" if form == "cnf" else "Distribute ∧ over ∨",
        joined(outer, [joined(inner, r) for r in limits.polling(rows)]),
    )
    if simplify:
        rows = simplified(rows, limits)
        step("Simplify", joined(outer, [joined(inner, row) for row in rows]))
    return steps, rows


def rows_text(rows: list[list[str]], form: Form) -> str:
    """As the formula prints itself, but without writing each literal again at each of its many places."""
    outer, inner = (" ∧ ", " ∨ ") if form == "cnf" else (" ∨ ", " ∧ ")
    return outer.join(f"({inner.join(row)})" if len(row) > 1 else row[0] for row in rows)


@entry_point
def normal_form(
    formula: Formula,
    form: Form,
    *,
    simplify: bool = False,
    explain: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> NormalForm:
    """An equivalent formula in negation, conjunctive or disjunctive normal form: "nnf", "cnf" or "dnf"."""
    limits = limits_for(timeout, limits)
    steps, rows = transform(formula, form, simplify, limits)
    written = cache(str)
    clauses = None if rows is None else [[*map(written, row)] for row in limits.polling(rows)]
    return NormalForm(
        verb=form,
        value=steps[-1][1],
        formula=str(steps[-1][1])
        if len(clauses or ()) < 2 or [] in (clauses or ())
        else rows_text(clauses or [], form),
        clauses=clauses,
        explanation=[Steps([Step(str(part), name) for name, part in steps])] if explain else (),
    )
