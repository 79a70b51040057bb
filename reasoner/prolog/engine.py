"""One Prolog program with its flags, modules and streams: the machine's host."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakSet

from reasoner.core._lock import Lock
from reasoner.core.errors import ReasonerError, ReasonerWarning
from reasoner.core.limits import Limits
from reasoner.core.sources import Source, Span
from reasoner.prolog import explanation, search_tree  # noqa: F401  (importing these registers their built-ins)
from reasoner.prolog.builtins import (  # noqa: F401
    _format,
    _output,
    _stream_io,
    _terms,
    _text,
    dates,
    declarations,
    fields,
    files,
    flags,
    system,
    tabling,
)  # fmt: skip
from reasoner.prolog.builtins.natives import NATIVES
from reasoner.prolog.builtins.streams import Streams
from reasoner.prolog.compiler import _catalogue, _database, _loader
from reasoner.prolog.errors import Place, PrologError, as_limit, iso_error
from reasoner.prolog.machine import _alarms, _control, _machine, _tabling
from reasoner.prolog.machine._query import Query, Template, holds
from reasoner.prolog.modules import Modules
from reasoner.prolog.reach import Reach
from reasoner.prolog.store._program import Flag, Program
from reasoner.prolog.tracer import Tracer
from reasoner.syntax._reader import Reader
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, Term

if TYPE_CHECKING:
    from random import Random

Key = tuple[str, str, int]
# The ways in which a user's goal is entered, and the goals that only declare.
ENTRIES = ("call", "$explain", "$trace", "$debug", "$search_tree")
DECLARATIONS = ("table", "dynamic", "discontiguous", "multifile", "meta_predicate", "use_module", "op")
KERNELS = (_machine, _control, _database, _terms, _text, _output, _stream_io, _format, _loader, _tabling, _alarms)


class Engine:
    """A Prolog system.

    It is not thread-safe: whoever uses it holds its `lock`.

    `consult` loads a file and returns the module that it defines, `reload` loads changed files again, `ask` answers a
    question, and `explain_unknown` may say more about a predicate that does not exist. `redefining` hears that a second
    file adds to a predicate. The knowledge base supplies them, `warn`, `tell` for `[user]`, `unload`, and
    `sources`, `source_name` and `line_in` for where a clause is from.
    """

    consult: Callable[[str, str], str | None]
    redefining: Callable[[Key, int, int], None]
    warn: Callable[[ReasonerWarning], None]
    line_in: Callable[[int, int], Span | None]
    tell: Callable[[str], None]
    source_name: Callable[[int], str]
    reload: Callable[[], None]
    sources: Callable[[], dict[int, str]]
    unload: Callable[[int], None]
    ask: Callable[[str, list[Term]], Term]
    explain_unknown: Callable[[str, int], str | None]
    image: ClassVar[_loader.Image | None] = None

    def __init__(self, trusted: bool = False) -> None:
        self.trusted = trusted
        self.folders: set[str] = set()
        self.search_paths: list[tuple[str, str]] = []  # As file_search_path/2 has them, from the command line.
        self.failed_tests = False
        self.entry = "call"  # Or "$trace" while tracing, or "$debug" while there are spy points.
        self.tracer = Tracer()
        self.table_modes: dict[Key, list[Term | None]] = {}
        self.reach: Reach | None = None  # The call graph below the tabled predicates.
        self.passed_over = 0  # The undefined answers that explanations have taken for no answers.
        self.lock = Lock()
        # Open queries that Python has begun to read, and those that it dropped while another thread had the lock.
        self.half_read: WeakSet[Any] = WeakSet()
        self.abandoned: list[Query] = []
        self.functions: dict[Key, Callable[..., Any]] = {}
        self.clocks: dict[str, int] = {}
        self.notation = Notation()
        self.flags = dict(flags.DEFAULTS)
        self.program = program = Program()
        program.host, program.notation = self, self.notation
        self.streams = Streams(program)
        self.modules = Modules(self)
        self.boot()

    @cached_property
    def text_reader(self) -> Reader:
        """For term_to_atom/2 and its like, which give it one text after another."""
        return Reader(Source(""), self.notation, self.program.atoms)

    def boot(self) -> None:
        """Give the program its built-ins. Only the first in a process reads the system's files."""
        program, image = self.program, Engine.image
        if image:
            image.give_atoms(program)
        for kernel in KERNELS:
            kernel.install(program)
        _catalogue.define_natives(program, NATIVES)
        if image:
            image.give_clauses(program)
        else:
            self.modules.boot()
            Engine.image = _loader.Image(program)

    @cached_property
    def random(self) -> "Random":
        from random import Random

        return Random(0)

    @property
    def busy(self) -> bool:
        return self.program.limits is not None

    @property
    def limits(self) -> Limits:
        """Those of the work now running."""
        return self.program.limits or Limits()

    @contextmanager
    def running(self, limits: Limits) -> Iterator[None]:
        """Meanwhile, Prolog that is run for this work shares its limits."""
        outer, self.program.limits = self.program.limits, limits
        try:
            yield
        finally:
            self.program.limits = outer

    def open(self, goal: Term | Template, values: dict[str, Any], limits: Limits, entry: str = "call") -> Query:
        """`entry` is the system's predicate that is given the goal."""
        return Query(self.program, goal, values, limits, self.entry if entry == "call" else entry)

    def holds(self, goal: Term | Template, values: dict[str, Any], limits: Limits) -> bool:
        return holds(self.program, goal, values, limits, self.entry)

    def solutions(self, goal: Term, values: dict[str, Any], limits: Limits) -> Iterator[dict[str, Term]]:
        with closing(self.open(goal, values, limits)) as query:
            while query.next():
                yield query.values()

    def call_system(self, name: str, argument: Term) -> bool:
        """Run one of the system's private predicates of arity 1."""
        return holds(self.program, argument, {}, self.limits, name)

    def on_unknown(self, module: str) -> Term:
        """The flag `unknown`, which each module has for itself."""
        return self.modules.unknown.get(module, self.flags["unknown"])

    def resolve(self, module: str, name: str, arity: int) -> str | None:
        """The machine's question on meeting an undefined name: whose predicate is meant? None makes the call fail."""
        owner = self.modules.owner_of(module, name, arity)
        if owner is None and self.on_unknown(module) == "error":
            indicator = Compound("/", name, arity)
            qualified = indicator if module == "user" else Compound(":", module, indicator)
            raise PrologError(Compound("error", Compound("existence_error", "procedure", qualified), indicator))
        if owner is None and self.on_unknown(module) == "warning":
            self.streams.error.output.write(f"warning: unknown predicate {name}/{arity}\n")
        return owner

    def watch_tables(self) -> None:
        """The machine's request, before it uses a table when the rules have changed."""
        tabling.watch_tables(self)

    def before_query(self, goal: Term | Template, entry: str) -> None:
        """The rules have changed, and how `\\+` is compiled depends on them. A file's declarations need not know."""
        _, plain = declarations.unqualified(goal) if isinstance(goal, Compound) else ("", goal)
        if entry in ENTRIES and not (isinstance(plain, Compound) and plain.name in DECLARATIONS):
            tabling.watch_tables(self)

    def dependents_of(self, cause: int) -> list[int]:
        """The machine's question on meeting a table after a change."""
        return tabling.dependents_of(self, cause)

    def planner(self, store: Any) -> object:
        """The machine's request, at the first call of a tabled predicate."""
        from reasoner.prolog.datalog.planner import Planner

        return Planner(self, store)

    def explained(self, error: PrologError) -> ReasonerError:
        match error.term:
            case Compound(
                "error", (Compound("existence_error", ("procedure", Compound("/", (str(name), int(arity))))), _)
            ):
                error.hint = error.hint or self.explain_unknown(name, arity) or self.modules.suggest(name, arity)
        return as_limit(error)

    def backtrace(self, clauses: list[tuple[str, str, int, int, int]]) -> tuple[Place, ...]:
        """The machine's request, for the clauses that were running when an exception was thrown and not caught."""
        places = []
        for (module, name, arity, source, line), _ in groupby(clauses):
            prefix = "" if module == "user" else f"{module}:"
            places.append(Place(f"{prefix}{name}/{arity}", source, self.source_name(source), line))
        return tuple(places)

    def has_hooks(self) -> bool:
        """Whether the program has a say in how the terms now being loaded are expanded."""
        modules = "user", self.modules.current
        return any(self.has((module, name, 2)) for module in modules for name in ("term_expansion", "goal_expansion"))

    def check_modifiable(self, name: str, arity: int, module: str = "user") -> None:
        control = arity == 2 and name in (",", ";", "->", "*->", "|", ":", ":-", "-->")
        protected = self.has(("system", name, arity), Flag.PROTECTED) or self.has((module, name, arity), Flag.NATIVE)
        if control or protected or module in self.program.libraries:
            raise iso_error("permission_error", "modify", "static_procedure", Compound("/", name, arity))

    def has(self, key: Key, flag: int = Flag.DEFINED) -> bool:
        # `&` would go through the enum's own operator, which is written in Python.
        return bool(int.__and__(_catalogue.flags_of(self.program, key), flag))

    def predicates(self, name: str | None = None) -> list[Key]:
        """The program's own predicates, or those with one name, in the order of their first clauses."""
        return [key for key in _catalogue.defined(self.program, name) if key[0] not in self.program.libraries]

    def clauses(self, key: Key) -> list[tuple[Term, Term, int, int]]:
        """Each as (head, body, the number of its source, line). A fact's body is "true"."""
        return _catalogue.clauses_of(self.program, key)
