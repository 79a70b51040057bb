"""Keeps a submission from changing the tests that are run on it."""

from collections.abc import Collection

from reasoner.core.errors import ReasonerWarning
from reasoner.knowledge.contents import Knowledge
from reasoner.prolog.builtins.declarations import HOOKS
from reasoner.prolog.builtins.tabling import declare_table
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.compiler._loader import add_clauses
from reasoner.prolog.modules import autoloads, is_everyday
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound

MODULE = "submission"
KEPT_FLAGS = Flag.DEFINED | Flag.DYNAMIC


def set_apart(knowledge: Knowledge, helpers: Collection[tuple[str, int]] = ()) -> list[ReasonerWarning]:
    """From now on the library's names mean the library's predicates, but within the submission's own clauses.

    Its predicates of those names move to the module `submission`, in which all its other rules then run. So do those
    with the names of the tests' own `helpers`.
    """
    engine, program = knowledge.prolog, knowledge.prolog.program
    knowledge.submitted = len(knowledge.files)
    engine.notation.restore_standard_operators()
    taken = {*autoloads(), *HOOKS, *helpers}
    taken |= {key[1:] for key in _catalogue.defined(program) if key[0] == "system"}
    own = [key for key in engine.predicates() if key[0] == "user"]
    clashes = [shape for shape in sorted(taken) if engine.modules.own_predicate("user", *shape)]
    for shape in clashes:
        old, new = ("user", *shape), (MODULE, *shape)
        if not engine.has(old):
            _catalogue.link(program, new, _catalogue.imported_from(program, old) or "user")
        else:
            flags, meta = _catalogue.flags_of(program, old) & KEPT_FLAGS, _catalogue.meta_arguments(program, old)
            _catalogue.declare_flags(program, new, flags, meta)
            add_clauses(program, new, engine.clauses(old))
            if engine.has(old, Flag.TABLED):
                declare_table(engine, new, engine.table_modes.pop(old))
            _catalogue.erase(program, old)
        if shape not in helpers:
            _catalogue.link(program, old, MODULE if is_everyday(*shape) else engine.modules.owner_of(*old) or "system")
    for key in own if clashes else ():
        if key[1:] not in clashes:
            _catalogue.link(program, (MODULE, *key[1:]), "user")
            clauses = engine.clauses(key)
            if any(body != "true" for _, body, _, _ in clauses):
                _catalogue.erase_clauses(program, key, -1)
                moved = [(h, b if b == "true" else Compound(":", MODULE, b), *place) for h, b, *place in clauses]
                add_clauses(program, key, moved)  # type: ignore[arg-type]
    message = "the file defines {0}/{1}: the statements use the library's, and `submission:{0}(…)` calls the file's"
    hidden = [shape for shape in clashes if shape not in HOOKS and not is_everyday(*shape)]
    return [ReasonerWarning(message.format(*shape)) for shape in hidden]
