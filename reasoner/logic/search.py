"""Runs the searches for a refutation and for a model in turns, on one core, until one of them decides.

Turns are measured in work rather than time, so the same problem gets the same answer.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from math import inf

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.logic._saturation import Saturation
from reasoner.logic.census import Census
from reasoner.logic.checker import Checker, FaultyProof, Inference
from reasoner.logic.clauses import ANSWER, EQUALITY, Clause, Input, Premise, Signature
from reasoner.logic.clausification import Clausifier
from reasoner.logic.extraction import extract
from reasoner.logic.finder import Finder, model_of_one
from reasoner.logic.grounding import Grounding
from reasoner.logic.interpretations import Model
from reasoner.logic.introductions import Conversion, verify
from reasoner.logic.relevance import Relevance
from reasoner.logic.sat import WORK_PER_CLAUSE, SatSolver
from reasoner.logic.schedules import schedule
from reasoner.logic.splitting import Splitter
from reasoner.logic.strategies import Reach, Strategy
from reasoner.syntax.formulas import Atom, atoms, evaluate, is_propositional

# A search's work at a turn. It is counted and not timed, so an answer does not depend on the machine's speed.
TURN = 2_000_000
# The share of the work for each search that uses the SAT solver, where each strategy has 1.
FINDER_SHARE = 4.0
# Up to this many, the SAT solver is given them all.
MOST_GROUND_INSTANCES = 100_000
WORK_PER_INSTANCE = 12 * WORK_PER_CLAUSE
# What setting a search up counts as, for each clause.
WORK_PER_INPUT = 2500
# With no more clauses than an exercise has, each search that does not split gets this much work before any that does.
COURSE_SIZE, PLAIN_FIRST = 30, 3 * TURN


@dataclass(frozen=True)
class Refuted:
    """The clauses contradict each other.

    The proof has been checked. It is None only for a propositional problem, when none was wanted.
    """

    proof: list[Inference] | None


@dataclass(frozen=True)
class Satisfied:
    """The clauses have a model.

    The model has been evaluated. It is None when a complete search ran out of inferences.
    """

    model: Model | dict[Atom, bool] | None


Outcome = Refuted | Satisfied
# It yields the work that it has done since it last did, or what it has found.
Search = Iterator[int | Outcome]


@dataclass
class Problem:
    """Premises, among them the negated goal, whose free variables `asked` are to get values.

    `inputs` are the clauses of the first `done` premises, if those have been made already.
    """

    premises: Sequence[Premise]
    limits: Limits
    asked: tuple[str, ...] = ()
    signature: Signature = field(default_factory=Signature)

    inputs: list[Input] = field(default_factory=list)
    done: int = 0

    def __post_init__(self) -> None:
        self.signature.arities[ANSWER] = len(self.asked)
        clausify = Clausifier(self.signature, self.limits).clausify
        for premise in self.premises[self.done :]:
            self.inputs += clausify(premise, self.asked if premise.from_goal else ())
        self.symbols = {symbol for item in self.inputs for _, atom in item.clause for symbol in atom}
        self.memory: dict[Strategy, int] = {}
        self.censuses: dict[Reach | None, Census] = {}
        self.is_ground = min(self.symbols, default=2) > ANSWER

    def extended(self, premise: Premise) -> "Problem":
        """A problem with one more premise, which shares this one's clauses and symbols."""
        return replace(self, premises=[*self.premises, premise], inputs=list(self.inputs), done=len(self.premises))

    @property
    def is_propositional(self) -> bool:
        return self.is_ground and all(is_propositional(premise.formula) for premise in self.premises)

    @cached_property
    def relevance(self) -> Relevance:
        return Relevance(self.premises, self.limits)

    @cached_property
    def useful(self) -> list[Input]:
        """A clause is of no use if one of its predicates never occurs with the other sign."""
        inputs = self.inputs
        for _ in range(20):
            signs = {(positive, atom[0]) for item in inputs for positive, atom in item.clause}
            pure = {symbol for positive, symbol in signs if (not positive, symbol) not in signs and symbol > ANSWER}
            if not pure:
                break
            inputs = [item for item in inputs if not any(atom[0] in pure for _, atom in item.clause)]
        return inputs

    def checked(self, proof: list[Inference]) -> Refuted:
        Checker(self.signature.arities).check(proof, {item.clause for item in self.inputs}, self.limits)
        used: dict[int, tuple[Conversion, list[Clause]]] = {}
        for step in proof:
            if step.source and (conversion := step.source.conversion):
                used.setdefault(id(conversion), (conversion, []))[1].append(step.clause)
            elif step.source and any(s in self.signature.invented for _, atom in step.clause for s in atom):
                raise FaultyProof("a premise's clause has a symbol that was never introduced")
        verify(used, self.signature, self.limits)
        return Refuted(proof)

    def census(self, reach: Reach | None = None) -> Census:
        """Of the useful clauses, or of those among them that are within reach."""
        if reach not in self.censuses:
            inputs = self.useful
            if reach:
                layers = islice(self.relevance.layers(reach.tolerance), reach.depth + 1)
                chosen = {id(premise) for layer in layers for premise in layer}
                inputs = [item for item in inputs if id(item.premise) in chosen]
            self.censuses[reach] = Census(inputs, self.signature)
        return self.censuses[reach]

    def start(self, strategy: Strategy) -> Saturation:
        return Saturation(self.census(strategy.reach), strategy, self.limits)

    def saturate(self, strategy: Strategy, most: float = inf) -> Search:
        """It ends after `most` work. When the searches together have too much memory, the one with most ends too."""
        inputs = self.census(strategy.reach).inputs
        # Paying first lets the searches that are quick to set up go ahead of the others.
        yield WORK_PER_INPUT * len(inputs)
        search, splitter = self.start(strategy), None
        if strategy.splitting and not self.asked:
            splitter = Splitter(search, strategy, inputs, self.signature, self.limits)
        while search.work < most:
            self.memory[strategy] = search.memory
            if sum(self.memory.values()) > self.limits.memory * 2 // 3 and search.memory == max(self.memory.values()):
                break
            before = search.work
            found = search.run(int(min(TURN, most)))
            if found and splitter:
                if not splitter.takes(found):
                    yield self.checked(splitter.proof())
                    break
                yield search.work - before + splitter.work
                splitter.work = 0
                continue
            if found is None:
                # Only an assumption's bit is known to the search, so it cannot vouch for all that it has split.
                if search.complete and len(inputs) == len(self.useful) and not (splitter and splitter.names):
                    yield Satisfied(None)
                break
            if found:
                yield self.checked(extract(search, found, inputs, self.signature, self.limits))
            yield search.work - before
        self.memory.pop(strategy, None)

    def find_model(self) -> Search:
        clauses: list[Clause] = [tuple(x for x in item.clause if x[1][0] != ANSWER) for item in self.inputs]
        model = yield from Finder(clauses, self.signature, self.limits).search(TURN)
        if model:
            yield self.evaluated(model)

    def find_model_of_one(self) -> Satisfied | None:
        """For a problem that asks for no values."""
        model = model_of_one([item.clause for item in self.inputs], self.signature)
        return self.evaluated(model) if model else None

    def evaluated(self, model: Model) -> Satisfied:
        if not all(model.satisfies(premise.formula, self.limits) for premise in self.premises):
            raise FaultyProof("the model that was found does not satisfy the formulas")
        return Satisfied(model)

    def instantiate(self) -> Search:
        """For clauses with no function but constants. The SAT solver does well where there are many cases."""
        yield 2 * TURN
        grounding = Grounding(self.useful, self.signature)
        if grounding.size <= MOST_GROUND_INSTANCES:
            solver = SatSolver()
            for clause in grounding.instantiate(self.limits):
                solver.add([clause])
                yield WORK_PER_INSTANCE
            satisfiable = yield from solver.turns(self.limits, TURN)
            yield Satisfied(None) if satisfiable else self.checked(grounding.proof(self.limits))

    def decide_ground(self) -> tuple[Grounding, int] | Satisfied:
        """A model, or else the clauses with the number of conflicts that refuting them took."""
        grounding, solver = Grounding(self.inputs, self.signature), SatSolver()
        solver.add(grounding.instantiate(self.limits))
        if not solver.solve(self.limits):
            return grounding, solver.conflicts
        true = solver.true_variables()
        values = {atom: False for premise in self.premises for atom in atoms(premise.formula)}
        values |= {
            self.signature.atom(flat): True
            for flat, number in grounding.atoms.items()
            if number in true and flat[0] not in self.signature.invented
        }
        if not all(evaluate(premise.formula, values) for premise in self.premises):
            raise FaultyProof("the model that was found does not satisfy the formulas")
        return Satisfied(values)

    def searches(self, strategies: Sequence[Strategy] | None = None, with_models: bool = True) -> dict[Search, float]:
        """Each with its share of the work."""
        chosen = strategies or schedule(self.useful)
        delay = PLAIN_FIRST if len(self.inputs) <= COURSE_SIZE else 0
        first, *others = [chain([delay] if own.splitting else [], self.saturate(own)) for own in chosen]
        # Most non-theorems have a very small model, so the finder does not wait for every strategy's first turn.
        found: dict[Search, float] = {first: 1.0}
        if with_models:
            found[self.find_model()] = FINDER_SHARE
        found |= dict.fromkeys(others, 1.0)
        signature = self.signature
        functions = (s for s in self.symbols if s >= 0 and signature.arities[s] and not signature.is_predicate[s])
        if not strategies and self.symbols.isdisjoint((EQUALITY, ANSWER)) and not any(functions):
            found[self.instantiate()] = FINDER_SHARE
        return found


class Turns:
    """Gives the next turn to the search that has had the least of its share."""

    def __init__(self, shares: dict[Search, float]) -> None:
        self.shares = shares
        # Their starts are spread over one round, so that a search with a large share has turns between the others'.
        self.spent = {search: TURN * place / len(shares) for place, search in enumerate(shares)}
        self.work = 0

    def outcomes(self, work: float = float("inf")) -> Generator[Outcome, None, None]:
        """What the searches find within this much more work. It ends early when they all have."""
        work += self.work
        while self.spent and self.work < work:
            search = min(self.spent, key=self.spent.__getitem__)
            start = self.work
            for event in search:
                if not isinstance(event, int):
                    yield event
                    continue
                self.work += event
                if self.work - start >= TURN:
                    self.spent[search] += (self.work - start) / self.shares[search]
                    break
            else:
                del self.spent[search]

    def first(self) -> Outcome:
        for outcome in self.outcomes():
            return outcome
        raise LimitReached("every search ran out of memory, or met terms too large to keep")
