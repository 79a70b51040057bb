"""Declaring tables, and finding what they depend on, so that none outlives the facts behind it.

A change to a predicate drops the tables of those that can reach it. A goal that is not known until run time counts as
reaching every predicate. Tables that reach one, a Python predicate or a global variable last for one query.
"""

from typing import TYPE_CHECKING

from reasoner.prolog.builtins.declarations import check_table_options, indicators, unqualified
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import domain_error
from reasoner.prolog.machine._tabling import make_tabled
from reasoner.prolog.reach import UNKNOWN, UNSTEADY, Reach
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound, Term, Variable, operands

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine, Key

PLAIN_MODES = ("min", "max", "first", "last", "sum", "-")
# What the kernel calls the two causes of staleness that are no predicate's change.
EACH_QUERY, ANY_CHANGE = 0, 1
NEGATED = "system", "$negated", 1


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
        if isinstance(name, Compound):
            name = name.args[0] if (name.name, len(name.args)) == ("/", 2) else name.name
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


def watch_tables(engine: "Engine") -> None:
    """Bring the call graph below the tabled predicates up to date."""
    program = engine.program
    tabled = [key for key in engine.table_modes if engine.has(key, Flag.TABLED)] if program.stale_reach else []
    if program.stale_reach or engine.reach is None:
        reach, edges = Reach(engine, True), -1
        for key in tabled:
            for mode in engine.table_modes[key]:
                if isinstance(mode, Compound):
                    reach.closure(key, False, key[0], mode.args[0])
    else:
        reach, edges = engine.reach, engine.reach.edges
    grown, program.grown, program.stale_reach, engine.reach = program.grown, [], False, reach
    try:
        reach.add([*tabled, *dict.fromkeys(grown)])
        if reach.edges != edges:
            program.dependents.clear()
            find_wavering(engine, reach)
            program.watches_all = UNKNOWN in reach.callers or bool(program.wavering)
            program.unsteady_tables = UNSTEADY in reach.callers or program.watches_all
    except BaseException:
        program.stale_reach = True
        raise


def find_wavering(engine: "Engine", reach: Reach) -> None:
    """Name the predicates that reach negation through a cycle. While there are any, `\\+` is not compiled in line."""
    program = engine.program
    names: set[str] = set()
    if cyclic := reach.on_negative_cycles(list(engine.table_modes) if reach.negated_edges else []):
        reach.add(engine.predicates())
        names = {name for _, name, _ in reach.above([*cyclic, UNKNOWN]) - {UNKNOWN}}
    if bool(names) != bool(program.wavering):
        _catalogue.forget_code(program)
        program.stale_tables = True
    program.wavering = names


def dependents_of(engine: "Engine", cause: int) -> list[int]:
    """The tabled predicates whose tables this cause makes stale. It and they are given by address."""
    program = engine.program
    causes = {EACH_QUERY: [UNSTEADY, UNKNOWN], ANY_CHANGE: [UNKNOWN]}.get(cause)
    above = engine.reach.above(causes or [_catalogue.key_at(program, cause)]) if engine.reach else set()
    keys = [key for key in above if key in engine.table_modes] + ([NEGATED] if causes else [])
    found = program.dependents[cause] = [_catalogue.address_of(program, key) for key in keys]
    return found
