"""Checks a conversion to a normal form, and a unifier."""

from collections.abc import Iterator
from itertools import islice, permutations, product

from reasoner.core.errors import LimitReached, Mistake, listed
from reasoner.core.limits import Limits
from reasoner.logic.normal_forms import Form, simplified
from reasoner.logic.prover import prove
from reasoner.logic.results import Proof
from reasoner.logic.tutor.skolems import existentials, function_symbols, prepared, symbol_of, terms_in, universals
from reasoner.logic.unification import Substitution, applied, attempt, substitute, unify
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
    children,
    closure,
    is_propositional,
    joined,
    rebuilt,
    subformulas,
    subterms,
    write_argument,
)
from reasoner.syntax.terms import Compound, Term, Variable

# How many ways to read a Skolemisation are tried, and how many usual slips; and the seconds for telling each slip.
MOST_READINGS, MOST_SLIPS, SLIP_SECONDS = 300, 60, 0.2


def entailment(premises: list[Formula], goal: Formula, limits: Limits) -> Proof:
    """Raises if it cannot be decided."""
    result = prove(closure(goal), premises, limits=limits)
    if result.status == "unknown":
        raise LimitReached(f"whether this step is right could not be decided: {result.reason}")
    return result


def comparison(before: Formula, after: Formula, limits: Limits) -> Proof:
    """Whether they are equivalent, or else a model in which they differ."""
    forward = entailment([before], after, limits)
    return entailment([after], before, limits) if forward else forward


def check_conversion(before: Formula, after: Formula, known: set[Term], limits: Limits) -> None:
    """One step must keep the meaning, or Skolemise. `known` are the function symbols that are in use."""
    ready = prepared(before, limits)
    is_losing = len(existentials(prepared(after, limits))) < len(existentials(ready))
    if is_losing and function_symbols(after) - known and is_skolemisation(ready, after, known, limits):
        return
    if before == after or (compared := comparison(before, after, limits)):
        return
    if is_losing and not function_symbols(after) - known:
        is_skolemisation(ready, after, known, limits)
    for slipped, message in islice(slips(closure(before)), MOST_SLIPS):
        if prove(Iff(slipped, closure(after)), limits=limits.within(SLIP_SECONDS)).status == "proved":
            raise Mistake(message)
    if is_losing and not function_symbols(after) - known:
        raise Mistake("an ∃ cannot just be dropped or changed: its variable needs a new Skolem symbol")
    message = "this is not equivalent to the formula before it"
    if compared.model and is_propositional(before) and is_propositional(after):
        values = [f"{atom} is {str(value).lower()}" for atom, value in compared.model.items()]
        message += f": they differ when {listed(values, 'and')}"
    raise Mistake(message)


def is_skolemisation(ready: Formula, after: Formula, known: set[Term], limits: Limits) -> bool:
    """Raises `Mistake` if it would be one, but for a fault in a Skolem term."""
    variables, everyone = existentials(ready), universals(ready)
    options = []
    for name in variables:
        places = set(places_of(ready, Variable(name)))
        shapes = dict.fromkeys(
            (symbol_of(term), len(getattr(term, "args", ())))
            for term in terms_in(after)
            if not isinstance(term, Variable) and not places.isdisjoint(places_of(after, term))
        )
        own: list[tuple[Term, tuple[str, ...]] | None] = [
            (symbol, arguments)
            for symbol, arity in shapes
            for arguments in islice(permutations(everyone, arity), MOST_READINGS)
        ]
        own.sort(key=lambda way, name=name: (way[0] in known, bool(variables[name].fault(way[1]))))  # type: ignore[misc]
        is_kept = any(isinstance(part, Exists) for part in subformulas(prepared(after, limits)))
        options.append([None, *own] if is_kept or not own else own)
    readings = []
    for choice in islice(product(*options), 20 * MOST_READINGS):
        chosen = {name: way for name, way in zip(variables, choice, strict=True) if way}
        symbols = [symbol for symbol, _ in chosen.values()]
        faults = [variables[name].fault(arguments) for name, (_, arguments) in chosen.items()]
        faults += [f"`{own}` is in use already, and a Skolem symbol must be new" for own in symbols if own in known]
        faults += [
            f"`{own}` stands for two variables, and each needs its own" for own in symbols if symbols.count(own) > 1
        ]
        if chosen and function_symbols(after) - known <= set(symbols):
            readings.append(([*filter(None, faults)], chosen))
    readings.sort(key=lambda reading: len(reading[0]))
    for found, chosen in readings[:MOST_READINGS]:
        values: Substitution = {
            Variable(name): Compound(str(symbol), *map(Variable, arguments)) if arguments else symbol
            for name, (symbol, arguments) in chosen.items()
        }
        if comparison(replaced(ready, values, len(chosen) == len(variables)), after, limits):
            if found:
                raise Mistake(found[0])
            return True
    if len(readings) > MOST_READINGS and not readings[MOST_READINGS][0]:
        raise LimitReached("this Skolemisation can be read in too many ways to check", "steps")
    return False


def places_of(formula: Formula, wanted: Term) -> Iterator[tuple[str, int]]:
    """The predicates and functions that have this term as an argument, and as which."""
    holders = [part for part in (*subformulas(formula), *terms_in(formula)) if isinstance(part, Atom | Compound)]
    return ((own.name, at * (own.name != "=")) for own in holders for at, term in enumerate(own.args) if term == wanted)


def replaced(formula: Formula, values: Substitution, drops_all: bool) -> Formula:
    """With terms for some existential variables. If that is all of them, every ∀ can go too."""
    if isinstance(formula, Atom):
        return Atom(formula.name, tuple(applied(list(formula.args), values)))
    parts = [replaced(part, values, drops_all) for part in children(formula)]
    if isinstance(formula, ForAll | Exists):
        names = tuple(name for name in formula.names if Variable(name) not in values and not drops_all)
        return type(formula)(names, parts[0]) if names else parts[0]
    return rebuilt(formula, parts)


def slips(formula: Formula) -> Iterator[tuple[Formula, str]]:
    """The formula after each of the usual mistakes, at each place where it could be made."""
    yield from local_slips(formula)
    parts = children(formula)
    for at, part in enumerate(parts):
        for slipped, message in slips(part):
            yield rebuilt(formula, [*parts[:at], slipped, *parts[at + 1 :]]), message


def local_slips(formula: Formula) -> Iterator[tuple[Formula, str]]:
    match formula:
        case Not(And(parts) | Or(parts) as inner):
            own, dual = (And, Or) if isinstance(inner, And) else (Or, And)
            signs = "∧ into ∨" if own is And else "∨ into ∧"
            yield own(tuple(map(Not, parts))), f"De Morgan's law must also turn {signs}"
            for junction in dual, own:
                yield (
                    junction((Not(parts[0]), *parts[1:])),
                    "De Morgan's law negates every part, and not only the first",
                )
            yield dual(parts), "De Morgan's law must also negate each part"
        case Not(Implies(left, right)):
            for slipped in Implies(Not(left), Not(right)), Implies(left, Not(right)), And((Not(left), right)):
                yield slipped, "¬ does not move into →: remove the → first"
        case Not(ForAll(names, body) | Exists(names, body) as inner):
            signs = "∀ into ∃" if isinstance(inner, ForAll) else "∃ into ∀"
            yield type(inner)(names, Not(body)), f"moving ¬ past a quantifier must turn {signs}"
        case Not(Not(inner)):
            yield Not(inner), "two negations cancel, and leave none"
        case Implies(left, right):
            yield Or((left, Not(right))), "removing → negates its left side, and not its right"
            yield Or((left, right)), "removing → must negate its left side"
            yield And((Not(left), right)), "removing → gives a ∨, and not a ∧"
        case Iff(left, right):
            for slipped in Implies(left, right), Implies(right, left):
                yield slipped, "↔ stands for two implications, one each way"
        case And(parts) | Or(parts):
            dual = Or if isinstance(formula, And) else And
            for at, part in enumerate(parts):
                if isinstance(part, dual):
                    others = parts[:at] + parts[at + 1 :]
                    swapped = joined(type(formula), [joined(dual, [*others, own]) for own in part.parts])
                    yield swapped, "in distributing, ∧ and ∨ have changed places"
                    for alone in part.parts:
                        rest = [joined(type(formula), [*others, own]) for own in part.parts if own is not alone]
                        yield joined(dual, [*rest, alone]), "distributing must reach every part in the brackets"


def unfinished(formula: Formula, form: Form, simplify: bool, limits: Limits) -> str | None:
    """What keeps the formula from being in the form."""
    parts = list(subformulas(formula))
    outer, inner = (And, Or) if form == "cnf" else (Or, And)
    if any(isinstance(part, Implies | Iff) for part in parts):
        return "it still has → or ↔"
    if any(isinstance(part, Not) and not isinstance(part.body, Atom) for part in parts):
        return "a ¬ still stands before more than an atom"
    if form == "nnf":
        return None
    if any(isinstance(part, Exists) for part in parts):
        return "it still has an ∃"
    for part in parts:
        if isinstance(part, inner) and any(isinstance(own, outer | ForAll) for own in subformulas(part)):
            is_quantified = not any(isinstance(own, outer) for own in subformulas(part))
            return (
                "a ∀ is still inside a ∨"
                if is_quantified
                else "a ∧ is still inside a ∨"
                if form == "cnf"
                else "a ∨ is still inside a ∧"
            )
    rows = [tuple(flat(row, inner)) for row in flat(formula, outer) if not isinstance(row, Truth)]
    return "it can still be simplified" if simplify and len(simplified(rows, limits)) < len(rows) else None


def flat(formula: Formula, junction: type[And] | type[Or]) -> Iterator[Formula]:
    """The parts of a nest of one connective, without any ∀ before them."""
    if isinstance(formula, junction | ForAll):
        for part in children(formula):
            yield from flat(part, junction)
    else:
        yield formula


def check_unifier(left: Term, right: Term, given: Substitution | None) -> None:
    """`given` is None if the student says that there is no unifier."""
    best = unify(left, right)
    if given is None:
        if best is not None:
            raise Mistake("these do have a unifier: go through their arguments again, from left to right")
        return
    for variable, value in given.items():
        if variable != value and variable in subterms([value]):
            raise Mistake(
                f"{variable.name} cannot be bound to {write_argument(value)}, which contains it (the occurs check)"
            )
    one, other = applied([left, right], given)
    if one != other:
        chained = attempt(given.items())
        if chained.unified and len(set(applied([left, right], chained.bindings, True))) == 1:
            inner = next(term for term in subterms(given.values()) if isinstance(term, Variable) and term in given)
            raise Mistake(
                f"all bindings apply at once, so the one for {inner.name} must also be made inside the others"
            )
        raise Mistake(f"this gives {write_argument(one)} and {write_argument(other)}, which are not the same")
    own = {term for term in subterms([left, right]) if isinstance(term, Variable)}
    assert best is not None
    if not is_variant(one, substitute(left, best)):
        raise Mistake("this makes them the same, but it is not most general: it binds more than it must")
    if needless := [variable.name for variable in given if variable not in own]:
        raise Mistake(f"this is not most general: {needless[0]} is in neither term, and need not be bound")


def is_variant(one: Term, other: Term) -> bool:
    """Whether they differ only in their variables' names."""

    def numbered(term: Term) -> Term:
        variables = dict.fromkeys(own for own in subterms([term]) if isinstance(own, Variable))
        return substitute(term, {variable: Variable(str(at)) for at, variable in enumerate(variables)})

    return numbered(one) == numbered(other)
