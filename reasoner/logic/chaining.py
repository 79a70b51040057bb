"""Forward chaining: from definite clauses, every fact that follows, until the goal is one of them.

    P1′, …, Pn′      P1 ∧ … ∧ Pn → Q      each Pi′θ = Piθ      ⇒      Qθ

Facts leave an agenda in turn. Each is joined only with those that left before it, so no inference is made twice.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.views import Edge, Graph, Step, Steps, Vertex
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import letter
from reasoner.logic.hintikka import check_size, checked_model, refuse_equality
from reasoner.logic.interpretations import constant_key
from reasoner.logic.normal_forms import transform
from reasoner.logic.results import Proof, substitution_text
from reasoner.logic.unification import Substitution, applied, unify
from reasoner.syntax.formulas import (
    And,
    Atom,
    Exists,
    Formula,
    Implies,
    Not,
    atoms,
    free_variables,
    joined,
    subformulas,
    subterms,
    write_argument,
)
from reasoner.syntax.terms import Compound, Term, Variable

# About what a fact takes, with the inference that gave it.
FACT_BYTES = 2000


class Rule(NamedTuple):
    """A definite clause. A fact has no conditions, and the goal no conclusion."""

    conditions: tuple[Atom, ...]
    conclusion: Atom | None


class Match(NamedTuple):
    """A use of a rule: the numbers of the facts that meet its conditions, and the unifier."""

    rule: Rule
    parents: tuple[int, ...]
    unifier: Substitution


def instance(atom: Atom, substitution: Substitution) -> Atom:
    return Atom(atom.name, tuple(applied(list(atom.args), substitution)))


def renamed(atom: Atom, mark: str = "") -> Atom:
    """With its variables called x, y and so on, and then the mark. So facts that differ only in those are equal."""
    names = free_variables(atom)
    return instance(atom, {Variable(name): Variable(letter(at) + mark) for at, name in enumerate(names)})


def apart(fact: Atom, place: int) -> Atom:
    """The fact, sharing no variable with a rule or with the facts at other places in the match."""
    return renamed(fact, f"#{place}")


def rules_in(premise: Formula, limits: Limits) -> Iterator[Rule]:
    inward = transform(premise, "nnf", False, limits)[0][-1][1]
    is_universal = not any(isinstance(part, Exists) for part in subformulas(inward))
    for row in transform(inward, "cnf", False, limits)[1] or ():
        heads = [literal for literal in row if isinstance(literal, Atom)]
        if len(heads) != 1 or not is_universal:
            message = f"forward chaining needs definite clauses, and `{premise}` gives another kind"
            raise ReasonerError(message, hint="a definite clause is an atom, or atoms that together imply one")
        yield Rule(tuple(atom for literal in row if isinstance(literal, Not) for atom in atoms(literal)), heads[0])


def query_of(goal: Formula) -> Rule:
    body = goal
    while isinstance(body, Exists):
        body = body.body
    if not all(isinstance(part, And | Atom) for part in subformulas(body)):
        raise ReasonerError(f"forward chaining proves atoms, joined by `∧` and perhaps after `∃`, and not `{goal}`")
    return Rule(tuple(atoms(body)), None)


class Chainer:
    """The facts so far, each with the match that gave it. Those that have left the agenda are `known`."""

    def __init__(self, rules: Sequence[Rule], limits: Limits) -> None:
        self.limits = limits
        self.facts: list[Atom] = []
        self.matches: list[Match] = []
        self.seen: set[Atom] = set()
        self.known: dict[tuple[str, int], list[int]] = defaultdict(list)
        self.triggers: dict[tuple[str, int], list[tuple[Rule, int]]] = defaultdict(list)
        for rule in limits.polling(rules):
            for place, condition in enumerate(rule.conditions):
                self.triggers[condition.name, len(condition.args)].append((rule, place))
            if not rule.conditions:
                self.conclude(Match(rule, (), {}))

    def conclude(self, match: Match) -> None:
        """Add the match's conclusion, if it is new."""
        assert match.rule.conclusion is not None
        fact = instance(match.rule.conclusion, match.unifier)
        check_size(fact.args)
        if (fact := renamed(fact)) in self.seen:
            return
        self.limits.require(FACT_BYTES * len(self.facts), "forward chaining")
        self.seen.add(fact)
        self.facts.append(fact)
        self.matches.append(match)

    def joins(self, rule: Rule, place: int, newest: int) -> Iterator[Match]:
        """The matches in which the newest fact first stands at this place. That condition is tried first."""
        order = [place, *(at for at in range(len(rule.conditions)) if at != place)]
        pending: list[tuple[dict[int, int], Substitution]] = [({}, {})]
        while pending:
            self.limits.poll()
            parents, unifier = pending.pop()
            if len(parents) == len(order):
                yield Match(rule, tuple(parents[at] for at in sorted(parents)), unifier)
                continue
            condition = rule.conditions[at := order[len(parents)]]
            candidates = [newest] if at == place else self.known[condition.name, len(condition.args)]
            for number in self.limits.polling(reversed(candidates)):
                if number != newest or at >= place:
                    fact = apart(self.facts[number], at)
                    extended = unify(Compound("", "", *fact.args), Compound("", "", *condition.args), unifier)
                    if extended is not None:
                        pending.append(({**parents, at: number}, extended))

    def proofs(self) -> Iterator[Match]:
        """Each match of the goal. The agenda grows as this goes through it."""
        for number, fact in enumerate(self.facts):
            self.known[predicate := (fact.name, len(fact.args))].append(number)
            for rule, place in self.triggers[predicate]:
                for match in self.joins(rule, place, number):
                    if rule.conclusion is None:
                        yield match
                    else:
                        self.conclude(match)

    def forget_after(self, last: int) -> None:
        """Drop the facts that were derived after the goal's last was."""
        end = max(last + 1, sum(not match.parents for match in self.matches))
        del self.facts[end:], self.matches[end:]

    def check(self, goals: Sequence[Match]) -> None:
        """Each fact must follow from earlier ones. This applies the recorded unifiers, and does not unify."""
        for number, (rule, parents, unifier) in enumerate(self.limits.polling([*self.matches, *goals])):
            used = [instance(apart(self.facts[parent], at), unifier) for at, parent in enumerate(parents)]
            is_met = used == [instance(condition, unifier) for condition in rule.conditions]
            follows = rule.conclusion is None or renamed(instance(rule.conclusion, unifier)) == self.facts[number]
            if not (is_met and follows and max(parents, default=-1) < number):
                raise FaultyProof(f"step {number + 1} of the forward chaining does not follow")

    def model(self, formulas: Sequence[Formula]) -> dict[str, object] | None:
        """The least model. It may be infinite where there are both functions and facts with variables."""
        written = [*self.facts, *(atom for formula in formulas for atom in atoms(formula))]
        is_general = any(map(free_variables, self.facts))
        terms = list(subterms(arg for atom in (written if is_general else self.facts) for arg in atom.args))
        if not is_general:
            individuals = list({constant_key(term): term for term in terms}.values())
            return dict(checked_model(self.facts, [None, *individuals], formulas, self.limits))
        if any(isinstance(term, Compound) for term in terms):
            return None
        constants = list({constant_key(t): t for t in terms if not isinstance(t, Variable)}.values()) or ["a"]
        true: list[Atom] = []
        for fact in self.facts:
            variables = [*map(Variable, free_variables(fact))]
            self.limits.require(FACT_BYTES * (len(true) + len(constants) ** len(variables)), "the counter-model")
            for values in self.limits.polling(product(constants, repeat=len(variables))):
                true.append(instance(fact, dict(zip(variables, values, strict=True))))
        return dict(checked_model(true, constants, formulas, self.limits))

    def working(self) -> Steps:
        steps = []
        for number, (fact, match) in enumerate(zip(self.limits.polling(self.facts), self.matches, strict=True), 1):
            reason = "Premise"
            if match.parents and match.rule.conclusion:
                rule = Implies(joined(And, match.rule.conditions), match.rule.conclusion)
                values = values_of(match, free_variables(rule))
                reason = f"{', '.join(str(parent + 1) for parent in match.parents)} by {rule}"
                reason += f" {substitution_text(values)}" if values else ""
            steps.append(Step(str(fact), reason, f"{number}."))
        return Steps(steps)

    def picture(self, goals: Sequence[Match]) -> Graph:
        wanted = {parent for goal in goals for parent in goal.parents}
        vertices, edges = [], []
        for at, (fact, match) in enumerate(zip(self.facts, self.matches, strict=True)):
            vertices.append(Vertex(str(at), str(fact), "", "main" if at in wanted else "" if match.parents else "seen"))
            edges += [Edge(str(parent), str(at)) for parent in dict.fromkeys(match.parents)]
        return Graph(vertices, edges)


def values_of(match: Match, names: Sequence[str]) -> dict[str, str]:
    """What the match gives these variables, as text."""
    values: tuple[Term, ...] = renamed(instance(Atom("", tuple(map(Variable, names))), match.unifier)).args
    return {name.lstrip("?"): write_argument(value) for name, value in zip(names, values, strict=True)}


def chain_forward(
    goal: Formula | None, premises: Sequence[Formula], wanted: int, explain: bool, draw: bool, limits: Limits
) -> Proof:
    """Whether definite clauses entail the goal, with up to `wanted` values for its free variables."""
    if goal is None:
        raise ReasonerError("forward chaining needs a goal")
    refuse_equality([goal, *premises], "forward chaining")
    asked = free_variables(goal)
    chainer = Chainer([query_of(goal), *(rule for premise in premises for rule in rules_in(premise, limits))], limits)
    found: dict[tuple[str, ...], Match] = {}
    notes = []
    try:
        for match in chainer.proofs():
            found.setdefault(tuple(values_of(match, asked).values()), match)
            if not asked or len(found) >= wanted:
                break
    except LimitReached as limit:
        if not found:
            raise
        # A limit takes away nothing that was found. What remains to do is no more work than finding it was.
        notes, chainer.limits = [f"there may be more answers: {limit.message}"], Limits(memory=limits.memory)
    goals = list(found.values())
    if goals:
        chainer.forget_after(max(parent for match in goals for parent in match.parents))
    chainer.check(goals)
    model = None if goals else chainer.model([*premises, Not(goal)])
    if not goals and model is None:
        notes.append("every fact that follows has been derived, and none gives the goal")
    return Proof(
        status="proved" if goals else "not_entailed",
        szs="Theorem" if goals else "CounterSatisfiable",
        derived=[str(fact) for fact, match in zip(chainer.facts, chainer.matches, strict=True) if match.parents],
        answers=[values_of(match, asked) for match in goals] if asked else None,
        model=model,
        notes=notes,
        explanation=[chainer.working()] if explain else (),
        pictures=[chainer.picture(goals)] if draw else (),
    )
