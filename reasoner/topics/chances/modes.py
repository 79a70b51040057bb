"""Decides how the grounder runs each predicate, from what its clauses call.

plain     No chance can be reached from it, so the machine runs it as usual.
tabled    It may be uncertain, and each of its answers is an atom of the ground program. A certain predicate that is
          pure and recursive is tabled too, so that it ends on cyclic data as an uncertain one does.
inline    It calls a goal that is not known until run time. Its clauses are interpreted, in Prolog's order.
meta      A built-in that takes goals, for which the interpreter has rules of its own.
"""

from dataclasses import dataclass, field

from reasoner.core.errors import ReasonerError
from reasoner.core.graphs import components
from reasoner.knowledge.predicates import Predicates

# Why: as above.
from reasoner.prolog.compiler import _catalogue

# Why: the grounder is an interpreter of the program, and must know whose predicate each name is.
from reasoner.prolog.reach import UNSTEADY_NAMES

# Why: as above.
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound, Term, Variable

Key = tuple[str, str, int]
LIBRARY = "library(chances)"
# Their clauses are interpreted, so that they can take uncertain goals.
OPEN_LIBRARIES = ("library(apply)", "library(yall)")
OPEN_PREDICATES = {("library(dialect/problog)", name, 3) for name in ("all", "all_or_none")}
EFFECTS = UNSTEADY_NAMES | set(
    """assert asserta assertz retract retractall abolish nb_setval b_setval recorda recordz erase write writeln print
    writeq write_term format nl put_char tab random random_between random_member random_permutation maybe""".split()
)
# They make values that are not in the program, so a recursion that uses them may have no end of answers.
BUILDERS = frozenset("is succ plus between length = =.. functor atom_concat append atom_codes atom_chars".split())
# Traits that a predicate takes from all that it calls.
INHERITED = frozenset(("chance", "unknown", "effects", "builds", "unsteady"))


@dataclass
class Survey:
    """What is known about one of the program's predicates."""

    traits: set[str] = field(default_factory=set)
    callees: list[Key] = field(default_factory=list)
    mode: str = ""
    has_chances: bool = False  # In its own clauses.


def head_of(key: Key) -> Compound:
    """The most general call of a predicate."""
    module, name, arity = key
    return Compound(":", module, Compound(name, *(Variable(f"A{at}") for at in range(arity))) if arity else name)


def in_library(name: str, *arguments: Term) -> Term:
    return Compound(":", LIBRARY, Compound(name, *arguments))


class Modes:
    """Predicates are surveyed when they are first met. It holds until the program changes."""

    def __init__(self, predicates: Predicates) -> None:
        self.predicates, self.engine = predicates, predicates.engine
        self.surveys: dict[Key, Survey] = {}
        self.by_name: dict[str, list[Key]] | None = None
        self.is_steady = True  # Whether nothing that was run can answer otherwise while the clauses stay the same.

    def owned(self, key: Key) -> Key | None:
        """The predicate that a name means, in the module that defines it."""
        if self.engine.has(key):
            return key
        owner = _catalogue.imported_from(self.engine.program, key) or self.engine.modules.owner_of(*key)
        return (owner, *key[1:]) if owner else None

    def goal_arguments(self, key: Key) -> int:
        own = self.owned(key)
        return _catalogue.meta_arguments(self.engine.program, own) if own else 0

    def is_library(self, key: Key) -> bool:
        return key[0] in self.engine.program.libraries

    def mode(self, called: Key) -> Term:
        if (key := self.owned(called)) is None:
            return "plain"
        if key[0] in OPEN_LIBRARIES or key in OPEN_PREDICATES:
            return Compound("inline", key[0], ["cut"] if "cut" in self.own_traits(key) else [])
        if self.is_library(key):
            self.is_steady &= key[1] not in EFFECTS
            return "meta" if self.goal_arguments(key) else "plain"
        survey = self.surveyed(key)
        self.is_steady &= not survey.traits & {"effects", "unsteady"}
        traits = sorted(survey.traits & {"cut", "vetoed", "looping", "endless"})
        return "plain" if survey.mode == "plain" else Compound(survey.mode, key[0], list(traits))

    def is_plain(self, trait: Term) -> bool:
        """Whether a goal with this trait can be left to the machine."""
        is_plain = trait != "unknown"
        for key in self.callees(trait):
            self.mode(key)
            is_plain &= self.is_library(key) or self.surveys[key].mode == "plain"
        return is_plain

    def callees(self, trait: Term) -> list[Key]:
        """A closure may be any predicate of its name that has room for its arguments."""
        match trait:
            case Compound("calls", (str(module), str(name), int(arity))):
                called = [(module, name, arity)]
            case Compound("closure", (str(module), str(name), int(least))):
                if self.by_name is None:
                    self.by_name = {}
                    for key in self.engine.predicates():
                        self.by_name.setdefault(key[1], []).append(key)
                called = [(module, name, key[2]) for key in self.by_name.get(name, ()) if key[2] > least]
            case _:
                return []
        return [key for key in map(self.owned, called) if key]

    def own_traits(self, key: Key) -> list[Term]:
        if not any(_catalogue.sources_of(self.engine.program, key).values()):
            return []
        found = self.predicates.first(in_library("traits", head_of(key), Variable("T")), {}, self.engine.limits)
        return found["T"] if found else []  # type: ignore[return-value]

    def successors(self, key: Key) -> list[Key]:
        if key in self.surveys and self.surveys[key].mode:
            return []
        survey = self.surveys[key] = Survey({"unsteady"} if self.engine.has(key, Flag.FOREIGN) else set())
        for trait in self.own_traits(key):
            if isinstance(trait, str):
                survey.traits.add(trait)
            for callee in self.callees(trait):
                if not self.is_library(callee):
                    survey.callees.append(callee)
                elif callee[1] in EFFECTS or callee[1] in BUILDERS:
                    survey.traits.add("effects" if callee[1] in EFFECTS else "builds")
        survey.has_chances = "chance" in survey.traits
        if "vetoed" in survey.traits:
            survey.traits.add("chance")
        return survey.callees

    def surveyed(self, key: Key) -> Survey:
        for group in self.engine.limits.polling(components([key], self.successors)):
            if not self.surveys[group[0]].mode:
                self.decide(group)
        return self.surveys[key]

    def decide(self, group: list[Key]) -> None:
        """These call each other, and whatever else they call has its mode."""
        own = [self.surveys[key] for key in group]
        below = [self.surveys[callee] for survey in own for callee in survey.callees]
        together = set().union(*(survey.traits for survey in own))
        traits = together.union(*(survey.traits & INHERITED for survey in below))
        is_looping = any(callee in group for callee in own[0].callees) and "lists" not in together
        is_declared = any(self.engine.has(key, Flag.TABLED) for key in group)
        if "chance" in traits:
            mode = "tabled"
            for key in group:
                if any(self.engine.table_modes.get(key, ())):
                    raise ReasonerError(
                        f"{key[1]}/{key[2]} is uncertain, so its table cannot keep only its best answers"
                    )
        elif is_declared:
            mode = "plain"
        elif "unknown" in traits:
            mode = "inline"
        elif traits & {"cut", "lists", "effects"}:
            mode = "plain"
        else:
            mode = "tabled" if is_looping or any(survey.mode == "tabled" for survey in below) else "plain"
        is_endless = mode == "tabled" and "chance" not in traits and "builds" in traits
        for survey in own:
            survey.mode = mode
            survey.traits |= traits & INHERITED | {"looping" if is_looping else "", "endless" if is_endless else ""}

    def with_chances(self) -> list[Key]:
        """The program's predicates that have probabilistic clauses."""
        return [key for key in self.engine.predicates() if self.surveyed(key).has_chances]
