"""The built-ins that declare predicates and operators, and ask about them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import domain_error, iso_error, need_atom, need_integer, need_list, type_error
from reasoner.prolog.store._program import Flag
from reasoner.syntax.notation import KINDS, Notation
from reasoner.syntax.terms import Compound, Term, Variable, operands

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine, Key

# The machine has this many argument registers.
MAX_ARITY = 1024
# What may follow `as`. Tables always follow the program, so all but `dynamic` ask for answers that they give anyway.
TABLE_OPTIONS = ("dynamic", "incremental", "monotonic", "variant", "subsumptive", "shared", "private", "local")
# Predicates that the system calls if a program defines them. Any number of files may add to them.
HOOKS = frozenset(
    {("term_expansion", 2), ("goal_expansion", 2), ("portray", 1), ("message_hook", 3)}
    | {("file_search_path", 2), ("library_directory", 1)}
)


def unqualified(term: Term, module: str = "user") -> tuple[str, Term]:
    """The module that `Module:Term` names, and the term without it."""
    while isinstance(term, Compound) and term.name == ":" and len(term.args) == 2 and isinstance(term.args[0], str):
        module, term = term.args[0], term.args[1]
    return module, term


def indicators(term: Term, module: str = "user") -> Iterator["Key"]:
    """The predicates in a list or sequence of `Name/Arity` and `Name//Arity`. Operator declarations are passed over."""
    module, term = unqualified(term, module)
    for item in operands(term):
        match unqualified(item, module):
            case owner, Compound("as", (inner, options)):
                check_table_options(options)
                yield from indicators(inner, owner)
            case owner, Compound("/" | "//" as slash, (name, arity)):
                if isinstance(name, Variable) or isinstance(arity, Variable):
                    raise iso_error("instantiation_error")
                owner, name = unqualified(name, owner)
                key = owner, need_atom(name), need_integer(arity) + 2 * (slash == "//")
                if key[2] < 0:
                    raise domain_error("not_less_than_zero", arity)
                if key[2] > MAX_ARITY:
                    raise iso_error("representation_error", "max_arity")
                yield key
            case _, Compound("op", (_, _, _)):
                pass
            case _, other:
                raise type_error("predicate_indicator", other)


def check_table_options(options: Term) -> None:
    for option in operands(options):
        if option not in TABLE_OPTIONS:
            raise domain_error("table_option", option)


def head_key(term: Term, module: str = "user") -> "Key":
    match unqualified(term, module):
        case module, str(name):
            return module, name, 0
        case module, Compound(name, args):
            return module, name, len(args)
        case _, other:
            raise type_error("callable", other)
    raise AssertionError


def declare(engine: "Engine", names: Term, flags: int) -> bool:
    for module, name, arity in indicators(names):
        module = "user" if module == "system" and (name, arity) in HOOKS else module
        engine.check_modifiable(name, arity, module)
        _catalogue.declare_flags(engine.program, (module, name, arity), flags | Flag.DEFINED)
    return True


@native("dynamic")
def dynamic(engine: "Engine", names: Term) -> Answers:
    return declare(engine, names, Flag.DYNAMIC)


@native("multifile")
def multifile(engine: "Engine", names: Term) -> Answers:
    return declare(engine, names, Flag.MULTIFILE)


@native("discontiguous")
def discontiguous(engine: "Engine", names: Term) -> Answers:
    return declare(engine, names, 0)


@native("$indicators")
def listed_indicators(engine: "Engine", names: Term, found: Term) -> Answers:
    """Each as `Module:Name/Arity`."""
    keys: list[Term] = [Compound(":", module, Compound("/", *shape)) for module, *shape in indicators(names)]  # type: ignore[arg-type]
    return names, keys


@native("$export")
def export(engine: "Engine", names: Term) -> Answers:
    for module, name, arity in indicators(names):
        if module in engine.program.libraries:
            raise iso_error("permission_error", "export", "procedure", Compound("/", name, arity))
        if (name, arity) not in (exports := engine.modules.exports.setdefault(module, [])):
            exports.append((name, arity))
    return True


@native("$modules")
def modules(engine: "Engine", names: Term) -> Answers:
    own = {*engine.modules.exports, *(key[0] for key in engine.predicates())} - engine.program.libraries
    found: list[Term] = [*sorted({"user", "system", *own})]
    return (found,)


@native("$is_built_in")
def is_built_in(engine: "Engine", name: Term, arity: Term) -> Answers:
    return isinstance(name, str) and isinstance(arity, int) and engine.modules.is_built_in(name, arity)


def declare_meta(engine: "Engine", heads: Term) -> None:
    """The work of meta_predicate/1."""
    module, heads = unqualified(heads)
    for head in operands(heads):
        key = head_key(head, module)
        head = unqualified(head)[1]
        kinds = head.args[:63] if isinstance(head, Compound) else ()
        mask = sum(1 << index for index, kind in enumerate(kinds) if isinstance(kind, int) or kind in (":", "^", "//"))
        _catalogue.declare_flags(engine.program, key, 0, mask)


@native("meta_predicate")
def meta_predicate(engine: "Engine", heads: Term) -> Answers:
    module, inner = unqualified(heads)
    for head in operands(inner):
        owner, name, arity = head_key(head, module)
        engine.check_modifiable(name, arity, owner)
    declare_meta(engine, heads)
    return True


@native("abolish")
def abolish(engine: "Engine", indicator: Term) -> Answers:
    if isinstance(unqualified(indicator)[1], list):
        raise type_error("predicate_indicator", indicator)
    for key in indicators(indicator):
        module, name, arity = key
        engine.check_modifiable(name, arity, module)
        was_dynamic = engine.has(key, Flag.DYNAMIC)
        if engine.notation.iso and engine.has(key) and not was_dynamic:
            raise iso_error("permission_error", "modify", "static_procedure", Compound("/", name, arity))
        _catalogue.erase(engine.program, key)
    return True


@native("$$predicates")
def predicates(engine: "Engine", module: Term, name: Term, arity: Term) -> Answers:
    """The program's predicates that have clauses or were declared dynamic."""
    if isinstance(module, str) and isinstance(name, str) and isinstance(arity, int):
        return engine.modules.own_predicate(module, name, arity) is not None
    keys = engine.predicates(name if isinstance(name, str) else None)
    if not isinstance(module, str):
        return keys
    shapes = dict.fromkeys(key[1:] for key in keys)
    return [(module, *shape) for shape in shapes if engine.modules.own_predicate(module, *shape)]


@native("$$described")
def described(engine: "Engine", module: Any, head: Term, owner: Term, flags: Term, clauses: Term) -> Answers:
    key = head_key(head, module)
    if not engine.has(key):
        found = _catalogue.imported_from(engine.program, key) or engine.modules.owner_of(*key)
        if found is None:
            return False
        if key[0] == "user":
            _catalogue.link(engine.program, key, found)  # As a call would, so that the kernel answers next time.
        key = found, *key[1:]
    return module, head, key[0], _catalogue.flags_of(engine.program, key), _catalogue.clause_count(engine.program, key)


def define_operators(notation: Notation, priority: Term, kind: Term, names: Term) -> None:
    """The work of op/3, with ISO's errors."""
    module, names = unqualified(names, "")
    if any(isinstance(part, Variable) for part in (priority, kind, names)):
        raise iso_error("instantiation_error")
    number, shape = need_integer(priority), need_atom(kind)
    if not 0 <= number <= 1200:
        raise domain_error("operator_priority", priority)
    if shape not in KINDS:
        raise domain_error("operator_specifier", kind)
    texts = (
        [names] if isinstance(names, str) else ["[]" if name == [] else need_atom(name) for name in need_list(names)]
    )
    rival = notation.postfix if len(shape) == 3 else notation.infix if shape[0] != "f" else {}
    for name in texts:
        if name == ",":
            raise iso_error("permission_error", "modify", "operator", name)
        bad_bar = name == "|" and (len(shape) != 3 or 0 < number <= 1000)
        if bad_bar or name in ("[]", "{}") or (number and notation.iso and name in rival):
            raise iso_error("permission_error", "create", "operator", [] if name == "[]" else name)
    for name in texts:
        (notation.define_everywhere if module in ("user", "system") else notation.define)(number, shape, name)


@native("op")
def op(engine: "Engine", priority: Term, kind: Term, names: Term) -> Answers:
    define_operators(engine.notation, priority, kind, names)
    return True


@native("$current_op")
def current_op(engine: "Engine", priority: Term, kind: Term, name: Term) -> Answers:
    if not isinstance(priority, Variable) and not (isinstance(priority, int) and 0 <= priority <= 1200):
        raise domain_error("operator_priority", priority)
    if not isinstance(kind, Variable) and kind not in KINDS:
        raise domain_error("operator_specifier", kind)
    wanted = None if isinstance(name, Variable) or name == [] else need_atom(name)
    found = engine.notation.operators(wanted)
    return found[0] if len(found) == 1 else found or False
