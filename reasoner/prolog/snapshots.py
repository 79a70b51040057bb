"""A program as plain Python data, for copying and pickling. Tables and open streams are not part of it."""

from typing import Any

from reasoner.prolog import embedding
from reasoner.prolog.builtins.tabling import declare_table
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_clauses
from reasoner.prolog.engine import Engine
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound
from reasoner.syntax.text import read_term

KEPT_FLAGS = Flag.DEFINED | Flag.DYNAMIC | Flag.MULTIFILE
# What the library stores for a program: its records, units of tests and listeners.
LIBRARY_STATE = (
    ("library(utilities)", "record", 3),
    ("library(utilities)", "topic", 1),
    ("library(plunit)", "unit", 3),
    ("library(broadcast)", "listener", 3),
)
GLOBAL_VALUE = "nb_getval(Name, _Held), copy_term(_Held, Value, Goals)"


def export_state(engine: Engine) -> dict[str, Any]:
    """The program's clauses, declarations, operators and flags."""
    program = engine.program
    return {
        "flags": engine.flags | {"double_quotes": engine.notation.double_quotes},
        "conversions": dict(engine.notation.conversions),
        "modules": {name: dict(getattr(engine.modules, name)) for name in ("operators", "unknown", "enclosing")},
        "random": engine.random.getstate() if "random" in vars(engine) else None,
        "inert": program.inert,
        "library": {key: engine.clauses(key) for key in LIBRARY_STATE if _catalogue.clause_count(program, key)},
        "operators": engine.notation.operators(),
        "folders": set(engine.folders),
        "exports": {name: names for name, names in engine.modules.exports.items() if name not in program.libraries},
        "imports": list(engine.modules.imports),
        "functions": list(engine.functions.values()),
        "tables": {key: modes for key, modes in engine.table_modes.items() if engine.has(key, Flag.TABLED)},
        "globals": {
            name: (answer["Value"], answer["Goals"])
            for name in _catalogue.global_names(program)
            for answer in engine.solutions(read_term(GLOBAL_VALUE), {"Name": name}, engine.limits)
        },
        "predicates": [
            (
                key,
                _catalogue.flags_of(program, key) & KEPT_FLAGS,
                _catalogue.meta_arguments(program, key),
                engine.clauses(key),
            )
            for key in engine.predicates()
            if key not in engine.functions
        ],
    }


def import_state(engine: Engine, state: dict[str, Any]) -> None:
    """`engine` must be new."""
    for name, value in state["flags"].items():
        if engine.flags.get(name) != value:
            engine.holds(Compound("set_prolog_flag", name, value), {}, engine.limits)
    engine.holds(Compound("set_prolog_flag", "double_quotes", state["flags"]["double_quotes"]), {}, engine.limits)
    for _, kind, name in engine.notation.operators():
        engine.notation.define(0, kind, name)
    for operator in state["operators"]:
        engine.notation.define(*operator)
    engine.notation.conversions |= state["conversions"]
    vars(engine.modules).update(state["modules"])
    if state["random"]:
        engine.random.setstate(state["random"])
    for key, clauses in state["library"].items():
        engine.modules.load_library(library_name(key[0]))
        add_clauses(engine.program, key, clauses)
    engine.folders |= state["folders"]
    engine.modules.exports |= state["exports"]
    for key, flags, meta, clauses in state["predicates"]:
        _catalogue.declare_flags(engine.program, key, flags, meta)
        add_clauses(engine.program, key, clauses)
    for importer, module, only in state["imports"]:
        if module.startswith("library("):
            engine.modules.load_library(library_name(module))
        engine.modules.imports.append((importer, module, only))
        for name, arity in engine.modules.exports.get(module, ()) if only is None else only:
            _catalogue.link(engine.program, (importer, name, arity), module)
    for key, modes in state["tables"].items():
        declare_table(engine, key, modes)
    for function in state["functions"]:
        embedding.define(engine, function)
    for name, (value, goals) in state["globals"].items():
        goal = Compound("nb_setval", name, value)
        for constraint in goals:
            goal = Compound(",", constraint, goal)
        engine.holds(goal, {}, engine.limits)
    engine.program.inert = state["inert"]


def library_name(module: str) -> str:
    return module.removeprefix("library(").removesuffix(")")
