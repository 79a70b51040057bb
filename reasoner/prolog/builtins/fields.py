"""field/3 and is_none/1: what rules may ask of a Python object."""

from collections.abc import Mapping
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, MethodType, ModuleType, TracebackType
from typing import TYPE_CHECKING, Any

from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.errors import iso_error, type_error
from reasoner.syntax.terms import Compound, Handle, String, Term, Variable

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

TERMS = (str, int, float, list, Compound, String, Variable, Handle)
# Through these, a rule could get at the rest of the process.
MACHINERY = (ModuleType, FrameType, CodeType, TracebackType, FunctionType, MethodType, BuiltinFunctionType, type)
MISSING: Any = object()


@native("is_none")
def is_none(engine: "Engine", value: Any) -> Answers:
    """Rules have no way to write None. An unbound variable is an error, as it would be in a comparison."""
    if isinstance(value, Variable):
        raise iso_error("instantiation_error")
    return value is None


@native("field")
def field(engine: "Engine", holder: Any, name: Term, value: Term) -> Answers:
    """A field that is missing or refused is an error, since under negation a failure could grant access."""
    if isinstance(holder, TERMS):
        raise type_error("object", holder)
    key = name.text if isinstance(name, String) else name
    if not (isinstance(key, str) or (isinstance(key, int) and isinstance(holder, Mapping))):
        raise type_error("atom", name)
    if str(key).startswith("_") or isinstance(holder, MACHINERY):
        raise iso_error("permission_error", "access", "field", name)
    if isinstance(holder, Mapping):
        found = holder[key] if key in holder else MISSING  # A defaultdict must not gain the key.
    else:
        found = getattr(holder, str(key), MISSING)
    if found is MISSING:
        raise iso_error("existence_error", "field", name)
    if isinstance(found, MACHINERY) or type(found).__name__ == "method-wrapper":
        raise iso_error("permission_error", "access", "field", name)
    return holder, name, found
