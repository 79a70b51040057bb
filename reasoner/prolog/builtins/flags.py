"""Prolog's flags."""

from typing import TYPE_CHECKING

from reasoner.core.errors import ReasonerWarning, did_you_mean
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import domain_error, iso_error, need_atom
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, Term, Variable

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

# The first of a flag's values is its default.
CHOICES = {
    "occurs_check": ("true", "false", "error"),
    "double_quotes": ("string", "codes", "chars", "atom"),
    "unknown": ("error", "fail", "warning"),
    "iso": ("false", "true"),
    "debug": ("off", "on", "false", "true"),
    "char_conversion": ("off", "on", "false", "true"),
}
FIXED: dict[str, Term] = {
    "bounded": "false",
    "max_integer": 2**63 - 1,
    "min_integer": -(2**63),
    "max_arity": 1024,
    "integer_rounding_function": "toward_zero",
    "dialect": "reasoner",
    "argv": [],
}
# SWI-Prolog's flags that would change answers, each with the one value that is true here.
UNSUPPORTED: dict[str, Term] = {
    "back_quotes": "codes",
    "character_escapes": "true",
    "var_prefix": "false",
    "allow_variable_name_as_functor": "false",
    "prefer_rationals": "false",
    "rational_syntax": "compatibility",
    "float_overflow": "error",
    "float_zero_div": "error",
    "float_undefined": "error",
    "float_rounding": "to_nearest",
    "float_format": "",
}
DEFAULTS: dict[str, Term] = {**{name: values[0] for name, values in CHOICES.items()}, **FIXED}


def set_syntax_flag(notation: Notation, name: Term, value: Term) -> None:
    """Reading a file obeys these before anything in it runs."""
    notation.version += 1
    if name == "double_quotes" and value in CHOICES["double_quotes"]:
        notation.double_quotes = str(value)
    elif name == "iso" and value in CHOICES["iso"] and notation.iso != (value == "true"):
        notation.iso = value == "true"
        notation.double_quotes = "codes" if notation.iso else "string"


@native("set_prolog_flag")
def set_flag(engine: "Engine", flag: Term, value: Term) -> Answers:
    """set_prolog_flag/2, with ISO's errors."""
    if isinstance(value, Variable):
        raise iso_error("instantiation_error")
    name = need_atom(flag)
    if name not in engine.flags and engine.notation.iso:
        raise domain_error("prolog_flag", flag)
    if (name in CHOICES and value not in CHOICES[name]) or (name in FIXED and type(value) is not type(FIXED[name])):
        raise domain_error("flag_value", Compound("+", flag, value))
    if name in FIXED:
        raise iso_error("permission_error", "modify", "flag", flag)
    if name in UNSUPPORTED and value != UNSUPPORTED[name]:
        raise iso_error("permission_error", "modify", "flag", flag)
    if name not in engine.flags and name not in UNSUPPORTED and (similar := did_you_mean(name, CHOICES)):
        engine.warn(ReasonerWarning(f"`{name}` is a new flag, which changes nothing", hint=similar))
    if name == "unknown" and engine.modules.current != "user":
        engine.modules.unknown[engine.modules.current] = value
    else:
        engine.flags[name] = value
    set_syntax_flag(engine.notation, name, value)
    engine.program.atoms.iso = engine.notation.iso
    if name == "occurs_check":
        engine.program.occurs_check = ("false", "true", "error").index(str(value))
        _catalogue.forget_marks(engine.program)
    return True


@native("$current_prolog_flag")
def current_flag(engine: "Engine", flag: Term, value: Term) -> Answers:
    engine.flags["double_quotes"] = engine.notation.double_quotes
    if flag == "unknown":
        return flag, engine.on_unknown(engine.modules.current)
    if isinstance(flag, Variable):
        return list(engine.flags.items())
    if need_atom(flag) in engine.flags:
        return flag, engine.flags[need_atom(flag)]
    if engine.notation.iso:
        raise domain_error("prolog_flag", flag)
    return False
