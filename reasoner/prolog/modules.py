"""Modules, and the library, whose files are loaded when one of their predicates is first called.

A name that a module does not define or import means `user`'s predicate, or else a built-in, or else the library's.
The library's own modules skip `user`, so a program's append/3 does not change them.
"""

import os
import re
from functools import cache
from typing import TYPE_CHECKING

from reasoner.core.errors import ReasonerWarning, listed, near
from reasoner.core.limits import Limits
from reasoner.core.sources import Source
from reasoner.prolog.builtins.declarations import declare_meta, define_operators, indicators
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import Batch
from reasoner.prolog.store._program import Flag
from reasoner.syntax._reader import Reader
from reasoner.syntax.notation import CONSTRAINT_OPERATORS, Notation
from reasoner.syntax.terms import Compound, Handle, Term, Variable, operands
from reasoner.syntax.text import read_term, write_term

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine, Key

FOLDER = os.path.join(os.path.dirname(__file__), "library")
LIBRARY_NOTATION = Notation()  # No library file changes it.
LIBRARY_NOTATION.add_constraint_operators()
SYSTEM_FILES = ("control", "solutions", "text", "loading", "io", "tabling")
CLPFD_FILES = ("domains", "reification", "globals", "labeling", "residuals", "exact")
# The libraries whose predicates are built into SWI-Prolog, as programs that ask predicate_property/2 expect.
CORE_LIBRARIES = frozenset(
    """attributes cleanup ctypes depth dicts expansion files loading messages numbers program references streams
    terms utilities""".split()
)
# Names that an exercise or a formula is likelier to mean in its own sense, such as reachable/3 and rational/1.
EVERYDAY_LIBRARIES = ("main", "ugraphs", "quintus", "backcomp", "broadcast", "clpfd", "program", "record")
EVERYDAY_WORDS = frozenset(
    "sleep alarm rational public volatile export require option instance spy shell prompt field is_none help".split()
)


@cache
def library_source(name: str) -> Source:
    with open(os.path.join(FOLDER, f"{name}.pl"), encoding="utf-8") as file:
        return Source(file.read(), f"library({name})")


@cache
def library_headers() -> dict[str, Term]:
    """Each library file's list of exports."""
    headers = {}
    for folder, _, files in os.walk(FOLDER):
        for file in files:
            name = os.path.relpath(os.path.join(folder, file), FOLDER).removesuffix(".pl").replace(os.sep, "/")
            if header := re.search(r"^:- module\(\w+, (\[.*?\])\)\.$", library_source(name).text, re.M | re.S):
                headers[name] = read_term(header[1])
    return headers


@cache
def library_exports() -> dict[str, list[tuple[str, int]]]:
    """The predicates that each library exports. Those in subfolders, such as dcg/basics, must be asked for."""
    return {name: [key[1:] for key in indicators(header)] for name, header in library_headers().items()}


@cache
def autoloads() -> dict[tuple[str, int], str]:
    """The library that has each predicate which needs no `use_module`."""
    return {export: name for name, exports in library_exports().items() if "/" not in name for export in exports}


def is_everyday(name: str, arity: int) -> bool:
    """Whether the library gives this name up to a submission that is being marked, and to the prover."""
    return name in EVERYDAY_WORDS or autoloads().get((name, arity)) in EVERYDAY_LIBRARIES


def library_operators(name: str | None) -> list[Compound]:
    """The `op/3` terms that a library exports."""
    if name == "clpfd":
        return [Compound("op", *row[:2], sign) for row in CONSTRAINT_OPERATORS for sign in row[2].split()]
    return exported_operators(library_headers().get(name or "", []))


def names_operator(item: Term, operator: Compound) -> bool:
    """Whether this item of an import list, such as `op(_, _, beats)`, covers the operator."""
    if not (isinstance(item, Compound) and item.name == "op" and len(item.args) == 3):
        return False
    return all(isinstance(one, Variable) or one == other for one, other in zip(item.args, operator.args, strict=True))


def exported_operators(exports: Term) -> list[Compound]:
    """The `op/3` terms in a module's list of exports."""
    return [
        item for item in operands(exports) if isinstance(item, Compound) and (item.name, len(item.args)) == ("op", 3)
    ]


class Modules:
    """Says whose predicate a name means in each module, and loads libraries."""

    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.exports: dict[str, list[tuple[str, int]]] = {}
        self.operators: dict[str, list[Compound]] = {}  # The op/3 terms that each module exports.
        self.unknown: dict[str, Term] = {}
        self.enclosing: dict[str, str] = {}
        self.imports: list[tuple[str, str, list[tuple[str, int]] | None]] = []
        self.checks_singletons = True  # In the files that are loaded from now on.
        # Where the clauses now being loaded go, and the folder of their file.
        self.current = "user"
        self.folder = ""
        self.files: tuple[str, ...] = ()  # That file, after the one that includes it, if any.
        # Goals to run when it has been loaded.
        self.postponed: list[Term] = []

    def qualified(self, goal: Term) -> Term:
        return goal if self.current == "user" else Compound(":", self.current, goal)

    def boot(self) -> None:
        for name in SYSTEM_FILES:
            self.load_trusted(f"system/{name}", "system")

    def own_predicate(self, module: str, name: str, arity: int) -> "Key | None":
        """The program's predicate that this name means in the module: defined there, imported or inherited."""
        engine = self.engine
        if engine.has((module, name, arity)):
            owner: str | None = module
        else:
            owner = _catalogue.imported_from(engine.program, (module, name, arity))
            owner = owner or self.inherited(module, name, arity)
        is_own = owner and owner not in engine.program.libraries and engine.has((owner, name, arity))
        return (owner, name, arity) if owner and is_own else None

    def inherited(self, module: str, name: str, arity: int) -> str | None:
        engine = self.engine
        if module == "user" or module in engine.program.libraries:
            return None
        for outer in self.enclosing.get(module, "user"), "user":
            if engine.has((outer, name, arity)):
                return outer
            if imported := _catalogue.imported_from(engine.program, (outer, name, arity)):
                return imported
        return None

    def owner_of(self, module: str, name: str, arity: int) -> str | None:
        engine = self.engine
        is_library = module in engine.program.libraries
        if outer := self.inherited(module, name, arity):
            return outer
        flags = _catalogue.flags_of(engine.program, ("system", name, arity))
        if flags & Flag.DEFINED and (is_library or not flags & Flag.PRIVATE):
            return "system"
        library = autoloads().get((name, arity)) if is_library or name[:1] != "$" else None
        return library and self.load_library(library)

    def is_unknown(self, module: str, name: str, arity: int) -> bool:
        """The compiler's question, about a name that is neither the module's own nor a built-in."""
        return not self.inherited(module, name, arity) and (name, arity) not in autoloads()

    def is_built_in(self, name: str, arity: int) -> bool:
        key = "system", name, arity
        is_public = self.engine.has(key) and not self.engine.has(key, Flag.PRIVATE)
        return is_public or (autoloads().get((name, arity)) in CORE_LIBRARIES and name[:1] != "$")

    def load_library(self, name: str) -> str:
        """Returns its module's name, which no program can define."""
        module = f"library({name})"
        if module not in self.exports:
            self.engine.program.libraries.add(module)
            # Half a library would be worse than a late answer, so the query's limits wait.
            with self.engine.running(Limits()):
                try:
                    if name == "clpfd":
                        self.load_solver(module)
                    self.load_trusted(name, module)
                except BaseException:  # Ctrl-C.
                    for key in _catalogue.defined(self.engine.program):
                        if key[0] == module:
                            _catalogue.erase(self.engine.program, key)
                    raise
            self.exports[module], self.operators[module] = library_exports()[name], library_operators(name)
        return module

    def load_solver(self, module: str) -> None:
        """The parts of library(clpfd) that are not in its own file."""
        from reasoner.prolog import clpfd

        clpfd.install(self.engine, module)
        for part in CLPFD_FILES:
            self.load_trusted(f"clpfd/{part}", module)

    def load_trusted(self, name: str, module: str) -> None:
        program = self.engine.program
        iso, program.atoms.iso = program.atoms.iso, False
        reader = Reader(library_source(name), LIBRARY_NOTATION, program.atoms)
        batch = Batch(program)
        batch.aim(module, 0, False)
        try:
            while batch.read(reader, reader.position, frozenset(), [], False):
                self.obey(reader.term(), module)
            if not batch.add_trusted():
                self.engine.call_system("$load_library", Handle(batch))
        finally:
            batch.discard()
            program.atoms.iso = iso

    def obey(self, directive: Term, module: str) -> None:
        program = self.engine.program
        match directive:
            case Compound(":-", (Compound("meta_predicate", (heads,)),)):
                declare_meta(self.engine, Compound(":", module, heads))
            case Compound(":-", (Compound("iso" | "dynamic" as kind, (names,)),)):
                for key in indicators(names, module):
                    flags = Flag.PROTECTED if kind == "iso" else Flag.DYNAMIC | Flag.DEFINED
                    _catalogue.declare_flags(program, key, flags)

    def import_into(self, importer: str, module: str, only: list[tuple[str, int]] | None = None) -> None:
        if (importer, module, only) not in self.imports:
            self.imports.append((importer, module, only))
        engine = self.engine
        for name, arity in self.exports.get(module, ()) if only is None else only:
            key, earlier = (importer, name, arity), _catalogue.imported_from(engine.program, (importer, name, arity))
            if module not in engine.program.libraries and module != importer:
                if engine.has(key):
                    engine.warn(
                        ReasonerWarning(f"{name}/{arity} is not imported from {module}: {importer} has its own")
                    )
                elif earlier and earlier != module and earlier not in engine.program.libraries:
                    engine.warn(ReasonerWarning(f"{name}/{arity} is now {module}'s, and no longer {earlier}'s"))
            _catalogue.link(engine.program, key, module)

    def import_operators(self, module: str, wanted: list[Term] | None = None) -> None:
        """All that the module exports, or only those that an import list names."""
        for operator in self.operators.get(module, ()):
            if wanted is None or any(names_operator(item, operator) for item in wanted):
                define_operators(self.engine.notation, *operator.args)

    def visible(self) -> set[tuple[str, int]]:
        """Every predicate that a query can call."""
        defined = _catalogue.defined(self.engine.program)
        own = {(name, arity) for module, name, arity in defined if module in ("user", "system") and name[:1] != "$"}
        return own | {key for key in autoloads() if key[0][:1] != "$"}

    def suggest(self, name: str, arity: int) -> str | None:
        visible = self.visible()
        visible.discard((name, arity))
        names = [name] if any(other == name for other, _ in visible) else near(name, {other for other, _ in visible})
        found = [write_term(Compound("/", *key)) for other in names for key in sorted(visible) if key[0] == other]
        for library, exports in library_exports().items():
            if (name, arity) in exports and (name, arity) not in autoloads():
                return f"it is in library({library}): add `:- use_module(library({library})).`"
        return f"did you mean {listed(found[:5])}?" if found else None
