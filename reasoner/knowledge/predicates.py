"""The one bridge from topics to the Prolog program: calling its predicates, reading them, and making some.

Clauses that a topic makes, such as a table's facts, have the origin of the file being loaded and no line. So loading
that file again removes them, and they can be told from the user's own.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from reasoner.core.errors import ReasonerError, listed
from reasoner.core.limits import Limits
from reasoner.prolog import embedding
from reasoner.prolog.builtins.declarations import MAX_ARITY
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_clauses
from reasoner.prolog.engine import Engine
from reasoner.prolog.errors import PrologError
from reasoner.prolog.modules import autoloads, is_everyday
from reasoner.prolog.store._program import Flag, Program
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, Term, Variable

# A head and a body. A fact's body is "true".
Clause = tuple[Term, Term]
# The lists of arguments that a predicate may have in some role, the fullest first: (("State", "Next", "Cost"), …).
Shapes = Sequence[Sequence[str]]


class Predicates:
    """The program as a topic sees it. A name and arity mean a predicate of the module `user`."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @property
    def notation(self) -> Notation:
        """The program's operators and flags, for reading and writing terms as it would."""
        return self.engine.notation

    @property
    def compiled(self) -> Program:
        """For a kernel that calls predicates without making Python objects."""
        return self.engine.program

    def qualified(self, goal: Term) -> Term:
        """The goal as it would be called from the statement now running, which may be in a module."""
        return self.engine.modules.qualified(goal)

    def holds(self, goal: Term, limits: Limits) -> bool:
        """Whether the goal has an answer."""
        return self.engine.holds(goal, {}, limits)

    def solutions(self, goal: Term, values: dict[str, Term], limits: Limits) -> Iterator[dict[str, Term]]:
        """The goal's answers, each by its variables' names. `values` binds some of them first."""
        return self.engine.solutions(goal, values, limits)

    def first(self, goal: Term, values: dict[str, Term], limits: Limits) -> dict[str, Term] | None:
        """The goal's first answer, if it has one."""
        with closing(self.engine.open(goal, values, limits)) as query:
            return query.values() if query.next() else None

    def goals_for(self, role: str, predicate: Any, shapes: Shapes) -> list[Compound]:
        """A call of the predicate in each of the shapes that it has. `p(a)` is `p` with the first argument `a`."""
        name, leading = (predicate.name, predicate.args) if isinstance(predicate, Compound) else (predicate, ())
        if not isinstance(name, str):
            raise ReasonerError(f"the {role} must be the name of a predicate, not `{predicate}`")
        engine = self.engine
        goals = [Compound(name, *leading, *map(Variable, shape)) for shape in shapes]
        keys = {(engine.modules.current, name, len(goal.args)): goal for goal in goals}
        # The program's own predicates come before any built-in that shares their name.
        own = [goal for key, goal in keys.items() if engine.has(key) or _catalogue.imported_from(engine.program, key)]
        return own or [goal for key, goal in keys.items() if engine.modules.owner_of(*key)]

    def goal_for(self, role: str, predicate: Any, shapes: Shapes, notes: list[str]) -> Term:
        """The call in the fullest shape that the predicate has. If it has others, a note says so."""
        if not (goals := self.goals_for(role, predicate, shapes)):
            name, leading = (predicate.name, len(predicate.args)) if isinstance(predicate, Compound) else (predicate, 0)
            wanted = listed(f"{name}/{leading + len(shape)}" for shape in shapes)
            raise ReasonerError(f"the {role} needs a predicate {wanted}", hint=self.engine.modules.suggest(name, 0))
        if len(goals) > 1:
            used, *others = (f"{goal.name}/{len(goal.args)}" for goal in goals)
            notes.append(f"{used} was taken as the {role}, and not {listed(others)}")
        return self.qualified(goals[0])

    def own(self) -> list[tuple[str, int]]:
        """The program's predicates, in the order of their first clauses."""
        return [(name, arity) for module, name, arity in self.engine.predicates() if module == "user"]

    def arities(self, name: str) -> list[int]:
        """Those with which the program has a predicate of this name."""
        return [arity for own, arity in self.own() if own == name]

    def clauses(self, name: str, arity: int) -> list[Clause]:
        return [(head, body) for head, body, _, _ in self.engine.clauses(("user", name, arity))]

    def clause_count(self, name: str, arity: int) -> int:
        return _catalogue.clause_count(self.engine.program, ("user", name, arity))

    def is_python(self, name: str, arity: int) -> bool:
        """Whether it is a Python function, and so has no clauses."""
        return self.engine.has(("user", name, arity), Flag.FOREIGN)

    def is_provided(self, name: str, arity: int) -> bool:
        """Whether the system, a library or an imported module has this predicate. Everyday words are left free."""
        owner = _catalogue.imported_from(self.engine.program, ("user", name, arity))
        if is_everyday(name, arity):
            return owner is not None and owner not in self.engine.program.libraries
        return self.engine.has(("system", name, arity)) or (name, arity) in autoloads() or owner is not None

    def define(self, function: Callable[..., Any]) -> None:
        """Make a Python function a predicate, as `KnowledgeBase.predicate` does."""
        embedding.define(self.engine, function)

    def starts_with_made(self, name: str, arity: int) -> bool:
        """Whether its first clause is one that a topic made."""
        first = _catalogue.clauses_of(self.engine.program, ("user", name, arity), True)
        return any(origin and not line for _, _, origin, line in first)

    def add_made(self, name: str, arity: int, clauses: Iterable[Clause], origin: int, are_data: bool = False) -> None:
        """With `are_data` their text came from Python, and arithmetic must not evaluate it."""
        made = [(head, body, origin, 0) for head, body in clauses]
        add_clauses(self.engine.program, ("user", name, arity), made, are_data)

    def remove_made(self, name: str, arity: int) -> None:
        """Remove the clauses that topics made, and keep the user's own."""
        program, key = self.engine.program, ("user", name, arity)
        clauses = self.engine.clauses(key) if arity <= MAX_ARITY else []
        for origin in {origin for _, _, origin, line in clauses if origin and not line}:
            _catalogue.erase(program, key, origin)
            if written := [clause for clause in clauses if clause[2] == origin and clause[3]]:
                add_clauses(program, key, written)

    def replace_made(
        self, name: str, arity: int, clauses: Iterable[Clause], origin: int, are_data: bool = False
    ) -> None:
        """Put these clauses in place of those that were made before. A built-in's name is refused."""
        if not 0 < arity <= MAX_ARITY:
            raise ReasonerError(f"a predicate has from 1 to {MAX_ARITY} arguments")
        try:
            self.engine.check_modifiable(name, arity)
        except PrologError:
            raise ReasonerError(f"{name}/{arity} is built in") from None
        made = list(clauses)
        self.remove_made(name, arity)
        flags = Flag.DEFINED | (0 if made else Flag.DYNAMIC)
        _catalogue.declare_flags(self.engine.program, ("user", name, arity), flags)
        self.add_made(name, arity, made, origin, are_data)
