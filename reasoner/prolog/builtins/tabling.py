"""Declaring tables, and finding what they depend on, so that none outlives the facts behind it.

A change to any predicate that a tabled one can reach drops all the tables. Where a goal is not known until run time,
every predicate counts as reachable. Where a Python predicate or a global variable is, tables last for one query.
"""

from typing import TYPE_CHECKING

from reasoner.prolog.builtins.declarations import check_table_options, indicators, unqualified
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import domain_error
from reasoner.prolog.machine._tabling import make_tabled
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound, Term, Variable, operands

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine, Key

PLAIN_MODES = ("min", "max", "first", "last", "sum", "-")
CONTROL = (",", ";", "->", "*->", "|")
# Built-ins whose answers depend on something other than clauses.
UNSTEADY = frozenset(
    """nb_getval b_getval nb_current flag gensym recorded get_time statistics ask current_op current_prolog_flag
    current_predicate predicate_property open exists_file see read read_term read_line_to_string read_line_to_codes
    read_file_to_string read_file_to_codes read_file_to_terms read_stream_to_codes read_string get_char get_code
    get_byte peek_char peek_code peek_byte get get0 at_end_of_stream stream_property current_input current_output
    term_to_atom term_string atom_to_term read_term_from_atom current_char_conversion phrase_from_file
    phrase_from_stream csv_read_file csv_read_stream getenv shell exists_directory directory_files size_file time_file
    access_file expand_file_name absolute_file_name working_directory get_single_char peek_string get_flag instance
    call_with_time_limit current_module prolog_load_context broadcast broadcast_request""".split()
)
CLOSURE_EXTRAS = range(12)


@native("table")
def table(engine: "Engine", specification: Term) -> Answers:
    module, specification = unqualified(specification)
    for item in operands(specification):
        options: list[Term] = []
        if isinstance(item, Compound) and item.name == "as" and len(item.args) == 2:
            check_table_options(item.args[1])
            options, item = list(operands(item.args[1])), item.args[0]
        for one in operands(item):
            owner, one = unqualified(one, module)
            if isinstance(one, Compound) and one.name not in ("/", "//"):
                keys, modes = [(owner, one.name, len(one.args))], list(map(checked_mode, one.args))
            else:
                keys, modes = list(indicators(one, owner)), []
            for key in keys:
                declare_table(engine, key, modes)
                _catalogue.declare_flags(engine.program, key, Flag.DYNAMIC if "dynamic" in options else 0)
    return True


def checked_mode(mode: Term) -> Term | None:
    """None for an argument that is part of the key."""
    if isinstance(mode, Variable) or mode in ("index", "+"):
        return None
    if isinstance(mode, Compound) and mode.name in ("lattice", "po") and len(mode.args) == 1:
        module, name = unqualified(mode.args[0], "")
        name = name.args[0] if isinstance(name, Compound) and name.name == "/" else getattr(name, "name", name)
        return Compound(mode.name, Compound(":", module, name) if module else name)
    if mode not in PLAIN_MODES:
        raise domain_error("tabled_mode", mode)
    return mode


def declare_table(engine: "Engine", key: "Key", modes: list[Term | None]) -> None:
    """Make a predicate tabled, with these modes for its arguments."""
    engine.check_modifiable(key[1], key[2], key[0])
    if any(modes[54:]):
        raise domain_error("tabled_mode", Compound("/", key[1], key[2]))
    aggregated = [mode for mode in modes if mode is not None]
    engine.table_modes[key] = modes
    bits = sum(1 << index for index, mode in enumerate(modes) if mode is not None)
    make_tabled(engine.program, key, bits, str(aggregated[0]) if len(aggregated) == 1 else "")


@native("$table_modes")
def table_modes(engine: "Engine", module: Term, name: Term, arity: Term, modes: Term) -> Answers:
    assert isinstance(module, str) and isinstance(name, str) and isinstance(arity, int)
    return module, name, arity, [mode for mode in engine.table_modes[module, name, arity] if mode is not None]


class Reach:
    """The predicates that the tabled ones may call."""

    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.seen: set[Key] = set()
        self.goals: list[tuple[str, Term]] = []
        self.everything = False
        self.unsteady = False
        for key, modes in engine.table_modes.items():
            self.visit(key)
            for mode in modes:
                if isinstance(mode, Compound):
                    self.closure(key[0], mode.args[0])
        while self.goals:
            self.follow(*self.goals.pop())

    def visit(self, key: "Key") -> None:
        program = self.engine.program
        if key not in self.seen and key[2] <= 1024:
            self.seen.add(key)
            _catalogue.declare_flags(program, key, Flag.WATCHED)
            self.unsteady |= self.engine.has(key, Flag.FOREIGN)
            self.goals += [(key[0], body) for _, body, _, _ in _catalogue.clauses_of(program, key, True)]

    def follow(self, module: str, goal: Term) -> None:
        module, goal = unqualified(goal, module)
        name, args = (goal.name, goal.args) if isinstance(goal, Compound) else (goal, ())
        if not isinstance(name, str) or (name == ":" and len(args) == 2):
            self.everything = True
        elif name in CONTROL and len(args) == 2:
            self.goals += [(module, part) for part in args]
        else:
            meta = self.called((module, name, len(args)))
            for index, argument in enumerate(args):
                if meta >> index & 1:
                    self.closure(module, argument)

    def called(self, key: "Key") -> int:
        """Visit what the name means, and return which of its arguments are goals."""
        engine = self.engine
        module, name, arity = key
        self.visit(key)
        if not engine.has(key):
            module = _catalogue.imported_from(engine.program, key) or engine.modules.owner_of(*key) or "user"
        if module not in engine.program.libraries:
            self.visit((module, name, arity))
        else:
            self.unsteady |= name in UNSTEADY
        return _catalogue.meta_arguments(engine.program, (module, name, arity))

    def closure(self, module: str, term: Term) -> None:
        """A goal that may get more arguments; or a clause or an indicator."""
        module, term = unqualified(term, module)
        name, args = (term.name, term.args) if isinstance(term, Compound) else (term, ())
        if name in CONTROL or name == "\\+":
            self.goals.append((module, term))
        elif name in ("^", ">>") and len(args) == 2:
            self.closure(module, args[1])
        elif not isinstance(name, str) or name in (":", ":-", "/", "\\", "{}", "call", "phrase"):
            self.everything = True
        else:
            self.goals.append((module, term))
            for extra in CLOSURE_EXTRAS[1:]:
                self.everything |= bool(self.called((module, name, len(args) + extra)))


def watch_tables(engine: "Engine") -> None:
    program = engine.program
    reach = Reach(engine)
    program.watches_all = reach.everything
    program.unsteady_tables = reach.unsteady or reach.everything
    program.stale_reach = False
