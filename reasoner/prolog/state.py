"""A program as plain Python data, for copying and pickling. Tables and open streams are not part of it."""

from typing import Any

from reasoner.prolog import _catalogue, embedding
from reasoner.prolog._loader import add_clauses
from reasoner.prolog._program import Flag
from reasoner.prolog.engine import Engine
from reasoner.prolog.tabling import declare_table
from reasoner.syntax.terms import Compound, Variable

KEPT_FLAGS = Flag.DEFINED | Flag.DYNAMIC | Flag.MULTIFILE


def export_state(engine: Engine) -> dict[str, Any]:
    program = engine.program
    value = Variable("Value")
    return {
        "flags": dict(engine.flags),
        "operators": engine.notation.operators(),
        "folders": set(engine.folders),
        "exports": {name: names for name, names in engine.modules.exports.items() if name not in program.libraries},
        "imports": list(engine.modules.imports),
        "functions": list(engine.functions.values()),
        "tables": {key: modes for key, modes in engine.table_modes.items() if engine.has(key, Flag.TABLED)},
        "globals": {
            name: answer["Value"]
            for name in _catalogue.global_names(program)
            for answer in engine.solutions(Compound("nb_getval", name, value), {}, engine.limits)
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
    engine.folders |= state["folders"]
    engine.modules.exports |= state["exports"]
    for key, flags, meta, clauses in state["predicates"]:
        _catalogue.declare_flags(engine.program, key, flags, meta)
        add_clauses(engine.program, key, clauses)
    for importer, module, only in state["imports"]:
        if module.startswith("library("):
            engine.modules.load_library(module.removeprefix("library(").removesuffix(")"))
        engine.modules.import_into(importer, module, only)
    for key, modes in state["tables"].items():
        declare_table(engine, key, modes)
    for function in state["functions"]:
        embedding.define(engine, function)
    for name, value in state["globals"].items():
        engine.holds(Compound("nb_setval", name, value), {}, engine.limits)
