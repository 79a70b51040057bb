"""Makes the ground program that a question needs, by running `prolog/library/chances.pl` on the machine.

The ground program and the machine's tables last until a clause changes, so a later question grounds only what is new.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from reasoner.chances.inference import Conditional, Inference
from reasoner.chances.program import FALSE, TRUE, Chance, GroundProgram
from reasoner.core.collector import collector_paused
from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.sources import Source, Span

# Why: the grounder's own predicates are Python functions and tables of a library module.
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import PrologError

# Why: as above.
from reasoner.prolog.machine._tabling import make_tabled
from reasoner.syntax.terms import Compound, Handle, Term, Variable, flatten, is_ground
from reasoner.syntax.text import write_term
from reasoner.topics.chances.amounts import NeedsProlog, Weights, is_tunable, parameter_name, weights_of
from reasoner.topics.chances.modes import LIBRARY, Modes, head_of, in_library

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

TABLED = (("derived", 5), ("mode", 5), ("goal_arguments", 5), ("is_plain_trait", 2))
# What Python holds for each atom and for each rule, about.
ATOM_BYTES, RULE_BYTES = 700, 200
# A clause is taken to have no end of groundings once listing them has taken this many steps.
LISTING_STEPS = 5_000_000
# No program's variable has such a name.
TEXT, LITERALS, LEAF, ALL = map(Variable, ("Text#", "Literals#", "Leaf#", "All#"))
Listing = TypeVar("Listing")


class NotGround(ReasonerError):
    """A chance was reached with a variable in one of its heads."""


class Grounding:
    """The ground program so far. The `ground_*` methods are the predicates that the interpreter calls."""

    def __init__(self, knowledge: "Knowledge", inference: Inference) -> None:
        self.knowledge, self.engine = knowledge, knowledge.prolog
        self.inference = inference
        self.program = GroundProgram()
        self.modes = Modes(knowledge.predicates)
        self.handle = Handle(self)
        self.leaves: dict[Any, list[int]] = {}  # Of each chance.
        self.weights: dict[Hashable, Weights] = {}
        self.learned: dict[Hashable, list[float]] = {}
        for lesson in knowledge.remembered("chances"):
            self.learned |= lesson
        self.unknown: set[int] = set()  # The chances whose weights have yet to be learned.
        self.rules = 0
        self.generation = -1
        install(knowledge)

    def ground_mode(self, module: str, name: str, arity: int) -> Term:
        return self.modes.mode((module, name, arity))

    def ground_rule(self, call: Any, text: str, literals: list[int]) -> int | None:
        program = self.program
        atom = program.atom((call, text) if call else text, text)
        self.rules += 1
        if not self.rules & 0xFFF:
            size = ATOM_BYTES * len(program.labels) + RULE_BYTES * self.rules + self.engine.program.weight
            self.engine.limits.require(size, "the ground program")
        return atom if program.add_rule(atom, literals) else None

    def ground_any(self, bodies: list[list[int]]) -> int:
        return self.program.any_of(bodies)

    def ground_probability(self, asked: int, given: list[int]) -> float:
        return float(self.conditional([asked], given, False, self.engine.limits).probabilities()[0][0])

    def ground_totals(self, values: list[Any], literals: list[int]) -> list[Term]:
        """Each sum that those of the values whose literals hold can have, with the literal for that."""
        totals: dict[Any, int] = {0: TRUE}
        for value, literal in zip(values, literals, strict=True):
            ways: dict[Any, list[list[int]]] = {}
            for total, reached in self.engine.limits.polling(totals.items()):
                ways.setdefault((total, type(total)), []).append([reached, -literal])
                ways.setdefault((total + value, type(total + value)), []).append([reached, literal])
            self.engine.limits.require(ATOM_BYTES * len(self.program.labels), "the ground program")
            totals = {
                total: own for (total, _), bodies in ways.items() if (own := self.program.any_of(bodies)) != FALSE
            }
        return [[total, literal] for total, literal in totals.items()]

    def ground_chance(
        self, place: Compound, grounding: str, amounts: list[Term], heads: list[str], is_bound: str, number: int
    ) -> int:
        """The leaf of one head's outcome, in one grounding of a clause."""
        if (leaves := self.leaves.get(key := (place.args, grounding))) is None:
            try:
                if is_bound == "false":
                    hint = "bind its variables before it is called, or in its body"
                    raise NotGround(
                        f"a chance must be ground, and this one is reached as {'; '.join(heads)}", hint=hint
                    )
                chance = self.new_chance(place, amounts, heads)
            except ReasonerError as error:
                raise error.at(self.span_of(*place.args)) from None
            self.program.add_chance(chance)
            leaves = self.leaves[key] = chance.leaves
        return leaves[number - 1]

    def new_chance(self, place: Compound, amounts: list[Term], heads: list[str]) -> Chance:
        key = tuple(amounts) if all(type(amount) is float for amount in amounts) else tuple(flatten(amounts))
        if (weights := self.weights.get(key)) is None:
            try:
                weights = weights_of(amounts)
            except NeedsProlog:
                weights = weights_of([*map(self.evaluated, amounts)])
            self.weights[key] = weights
        chance = Chance(heads, weights.values, [], place.args)
        if any(weights.tunable):
            chance.names, chance.tunable = [*map(parameter_name, amounts)], weights.tunable
            chance.parameter = (place.args, *chance.names)
            chance.weights = self.learned.get(chance.parameter, chance.weights)
            if weights.is_guess and chance.parameter not in self.learned:
                self.unknown.add(len(self.program.chances))
        return chance

    def evaluated(self, amount: Term) -> Term:
        if is_tunable(amount) or not is_ground(amount):
            return amount
        found = self.knowledge.predicates.first(Compound("is", Variable("P"), amount), {}, self.engine.limits)
        return found["P"] if found else amount

    def span_of(self, name: Any, line: Any, *_: Term) -> Span:
        """Where a clause was written. Text that was told is no longer there to be quoted."""
        origins = (origin for origin, file in enumerate(self.knowledge.files) if file.name == name)
        return self.knowledge.line_in(next(origins, 0), line) or Span(Source("", name, first_line=line), 0, 0)

    def solutions(self, goal: Term, limits: Limits) -> list[dict[str, Any]]:
        try:
            with self.engine.running(limits), collector_paused():
                return list(self.knowledge.predicates.solutions(goal, {}, limits))
        except PrologError as error:
            raise self.explained(error) from None

    def instances(self, goal: Term, shown: Term, limits: Limits) -> dict[str, int]:
        """The literal for each instance of `shown` that the goal gives in some world."""
        ways: dict[str, list[list[int]]] = {}
        answer = in_library("answer", self.handle, goal, shown, TEXT, LITERALS)
        for text, literals in self.every([TEXT, LITERALS], answer, limits):
            ways.setdefault(text, []).append(literals)
        return {text: self.program.any_of(bodies) for text, bodies in ways.items()}

    def possible(self, goal: Term, limits: Limits) -> list[dict[str, Term]]:
        """The answers that the goal has in some world."""
        return self.solutions(in_library("answer", self.handle, goal, "true", Variable(), Variable()), limits)

    def literal(self, goal: Term, limits: Limits) -> int:
        """The literal that holds where the goal has an answer."""
        return self.instances(goal, "true", limits).get("true", FALSE)

    def every(self, template: Term, goal: Term, limits: Limits) -> list[Any]:
        """What findall/3 gives."""
        return self.solutions(Compound("findall", template, goal, ALL), limits)[0][ALL.name]  # type: ignore[no-any-return]

    def all_leaves(self, limits: Limits) -> tuple[list[int], list[str]]:
        """A leaf for every chance that can be listed, and the predicates that have others."""
        leaves: list[int] = []
        unlisted: dict[str, None] = {}
        for key in self.modes.with_chances():
            leaves += self.every(LEAF, in_library("closed_leaf", self.handle, head_of(key), LEAF), limits)
            for body in self.every(TEXT, in_library("open_clause", head_of(key), TEXT), limits):
                found = if_finite(partial(self.every, LEAF, in_library("leaf", self.handle, body, LEAF)), limits)
                leaves += found or ()
                if found is None:
                    unlisted[f"{key[1]}/{key[2]}"] = None
        return leaves, list(unlisted)

    def explained(self, error: PrologError) -> ReasonerError:
        match error.term:
            case Compound("error", (Compound("unstratified", (Compound(":", (_, goal)),)), _)):
                message = f"`{write_term(goal)}` depends on itself through a negation, a cut or a list of its answers"
                hint = "probabilistic rules must be stratified"
                return ReasonerError(message, self.clause_that_calls(goal), hint)
            case Compound("error", (Compound("probabilistic", (head,)), _)):
                message = (
                    f"`{write_term(head)}` is uncertain, and is reached through a built-in that cannot take chances"
                )
                return ReasonerError(
                    message, self.knowledge.line_in(*error.backtrace[0][1::2]) if error.backtrace else None
                )
        return error

    def clause_that_calls(self, goal: Term) -> Span | None:
        """The likeliest place of a cycle: the first recursive clause that negates the goal's predicate, or calls it."""
        found = []
        for key, survey in self.modes.surveys.items():
            if "looping" in survey.traits and (called := names_in(goal) & {callee[1] for callee in survey.callees}):
                for _, body, origin, line in self.engine.clauses(key):
                    if (names := names_in(body)) & called:
                        found.append((names.isdisjoint(("\\+", "not", "findall", "!", "->")), origin, line))
        return self.span_of(self.knowledge.source_name(min(found)[1]), min(found)[2]) if found else None

    def conditional(
        self, asked: Sequence[int], evidence: Sequence[int], exact: bool | None, limits: Limits
    ) -> Conditional:
        question = Conditional(self.inference, self.program, asked, evidence, exact, limits)
        for number in self.unknown.intersection(question.arithmetic.written):
            chance = self.program.chances[number]
            message = f"the probability of {chance.heads[0]} is not known yet"
            raise ReasonerError(message, self.span_of(*chance.place), "`learn from` some observations first")
        return question


def names_in(term: Term) -> set[object]:
    return {symbol[0] if isinstance(symbol, tuple) else symbol for symbol in flatten(term)}


def if_finite(listing: Callable[[Limits], Listing], limits: Limits) -> Listing | None:
    """None if the goal that is being listed needs some of its arguments, or seems to have no end of answers."""
    try:
        return listing(limits.around(Limits(steps=LISTING_STEPS, memory=limits.memory)))
    except NotGround:
        pass
    except PrologError as error:
        if "instantiation_error" not in flatten(error.term):
            raise
    except LimitReached as limit:
        if limit.limit == "timeout":
            raise
    return None


@contextmanager
def grounding(knowledge: "Knowledge") -> Iterator[Grounding]:
    """The one to use now. It is kept only if all went well, and nothing but the clauses had a say in it."""
    kept: Grounding | None = knowledge.caches.pop("chances", None)
    program = knowledge.prolog.program
    if kept is None or kept.generation != program.generation:
        kept = Grounding(knowledge, kept.inference if kept else Inference())
    yield kept
    kept.generation = program.generation if kept.modes.is_steady else -1
    knowledge.caches["chances"] = kept


def install(knowledge: "Knowledge") -> None:
    """Load the interpreter, give it its predicates, and drop the tables of any earlier grounding."""
    engine = knowledge.prolog
    engine.modules.load_library("chances")
    for name, arity in TABLED:
        make_tabled(engine.program, (LIBRARY, name, arity), 0, "")
    if engine.has((LIBRARY, "ground_rule", 5)):
        return
    functions: dict[tuple[str, int], Callable[..., Any]] = {
        (method.__name__, method.__code__.co_argcount + 1): partial(answer_from, method)
        for method in (
            Grounding.ground_mode, Grounding.ground_rule, Grounding.ground_any, Grounding.ground_totals,
            Grounding.ground_chance, Grounding.ground_probability,
        )
    }  # fmt: skip
    functions["ground_is_plain", 2] = lambda handle, trait: grounding_in(handle).modes.is_plain(trait)
    functions["ground_meta", 4] = lambda *key: (*key[:3], Modes(knowledge.predicates).goal_arguments(key[:3]))
    for (name, arity), function in functions.items():
        _catalogue.define_function(engine.program, (LIBRARY, name, arity), function)


def grounding_in(handle: Term) -> Grounding:
    if not (isinstance(handle, Handle) and isinstance(handle.target, Grounding)):
        raise ReasonerError("this predicate is only for the grounder")
    return handle.target


def answer_from(method: Callable[..., Term | None], handle: Term, *arguments: Term) -> Any:
    """Call a method as a predicate whose last argument is its result. The others need not be unified again."""
    result = method(grounding_in(handle), *arguments[:-1])
    return False if result is None else (ANYTHING,) * len(arguments) + (result,)


ANYTHING = Variable()
