"""Which predicates call which, as far as the text of their rules tells.

Tabling asks what a change may touch and where negation goes round a cycle. The lock asks whether a goal can write.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from reasoner.core.graphs import components
from reasoner.prolog.builtins.declarations import MAX_ARITY, unqualified
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.store._program import Flag
from reasoner.syntax.terms import Compound, Term

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine, Key

CONTROL = (",", ";", "->", "*->", "|")
NEGATIONS = ("\\+", "not", "tnot", "forall")
# Built-ins whose answers depend on something other than clauses.
UNSTEADY_NAMES = frozenset(
    """nb_getval b_getval nb_current flag gensym recorded get_time statistics ask current_op current_prolog_flag
    current_predicate predicate_property open exists_file see read read_term read_line_to_string read_line_to_codes
    read_file_to_string read_file_to_codes read_file_to_terms read_stream_to_codes read_string get_char get_code
    get_byte peek_char peek_code peek_byte get get0 at_end_of_stream stream_property current_input current_output
    term_to_atom term_string atom_to_term read_term_from_atom current_char_conversion phrase_from_file
    phrase_from_stream csv_read_file csv_read_stream getenv shell exists_directory directory_files size_file time_file
    access_file expand_file_name absolute_file_name working_directory get_single_char peek_string get_flag instance
    call_with_time_limit current_module prolog_load_context broadcast broadcast_request field readln
    source_file current_key directory_member call_time""".split()
)
# Built-ins that change what another query would find, or where its output goes.
WRITING_NAMES = frozenset(
    """assert asserta assertz retract retractall abolish erase recorda recordz flag set_flag gensym reset_gensym
    nb_setval nb_linkval nb_delete op char_conversion set_prolog_flag create_prolog_flag consult ensure_loaded
    use_module load_files make include table dynamic multifile discontiguous meta_predicate abolish_all_tables ask
    listen unlisten broadcast broadcast_request run_tests see seen tell told append set_input set_output set_stream
    close with_output_to write writeln print writeq write_term write_canonical nl tab put_char put_code format
    print_message portray_clause listing trace notrace spy nospy halt unload_file import record tty_clear
    displayq leash visible""".split()
)
CLOSURE_EXTRAS = range(1, 12)
# Nodes that stand for no predicate: a goal that is known only at run time, and the two kinds of built-in above.
UNKNOWN, UNSTEADY, WRITING = ("", "unknown", 0), ("", "unsteady", 0), ("", "writing", 0)


class Reach:
    """The call graph below some predicates. It only grows: a rule that is erased leaves its calls in it.

    `calls[caller][callee]` says whether one such call is negated. With `watches`, the predicates are marked as WATCHED.
    """

    def __init__(self, engine: "Engine", watches: bool) -> None:
        self.engine, self.watches = engine, watches
        self.calls: dict[Key, dict[Key, bool]] = defaultdict(dict)
        self.callers: dict[Key, set[Key]] = defaultdict(set)
        self.read: dict[Key, int] = {}  # The generation up to which each predicate's rules have been followed.
        self.goals: list[tuple[Key, bool, str, Term]] = []
        self.edges = self.negated_edges = 0

    def add(self, keys: Iterable["Key"]) -> None:
        """Follow the rules that these predicates have gained."""
        for key in keys:
            self.read_rules(key)
        self.finish()

    def finish(self) -> None:
        while self.goals:
            self.follow(*self.goals.pop())

    def read_rules(self, key: "Key") -> None:
        program = self.engine.program
        since, self.read[key] = self.read.get(key, 0), program.generation
        if self.watches:
            _catalogue.declare_flags(program, key, Flag.WATCHED)
        if self.engine.has(key, Flag.FOREIGN):
            self.link(key, UNSTEADY, False)
        self.goals += [(key, False, key[0], body) for _, body, _, _ in _catalogue.clauses_of(program, key, True, since)]

    def link(self, caller: "Key", callee: "Key", is_negated: bool) -> None:
        before = self.calls[caller].get(callee)
        if before is None or is_negated > before:
            self.calls[caller][callee] = is_negated
            self.callers[callee].add(caller)
            self.edges += 1
            self.negated_edges += is_negated

    def follow(self, caller: "Key", is_negated: bool, module: str, goal: Term) -> None:
        module, goal = unqualified(goal, module)
        name, args = (goal.name, goal.args) if isinstance(goal, Compound) else (goal, ())
        if not isinstance(name, str) or (name == ":" and len(args) == 2):
            self.link(caller, UNKNOWN, is_negated)
        elif name in CONTROL and len(args) == 2:
            self.goals += [(caller, is_negated, module, part) for part in args]
        else:
            meta = self.call(caller, is_negated, (module, name, len(args)))
            for index, argument in enumerate(args):
                if meta >> index & 1:
                    self.closure(caller, is_negated or name in NEGATIONS, module, argument)

    def call(self, caller: "Key", is_negated: bool, key: "Key") -> int:
        """Link the caller to what the name means, and return which of its arguments are goals."""
        engine = self.engine
        module, name, arity = key
        if arity > MAX_ARITY:
            return 0
        if not engine.has(key):
            module = _catalogue.imported_from(engine.program, key) or engine.modules.owner_of(*key) or "user"
        is_own = module not in engine.program.libraries
        for callee in {key, (module, name, arity)} if is_own else [key]:
            self.link(caller, callee, is_negated and is_own)
            if callee not in self.read and callee[0] not in engine.program.libraries:
                self.read_rules(callee)
        if not is_own and name in UNSTEADY_NAMES:
            self.link(caller, UNSTEADY, False)
        if not is_own and name in WRITING_NAMES and (name, arity) not in (("append", 2), ("append", 3), ("format", 3)):
            self.link(caller, WRITING, False)
        return _catalogue.meta_arguments(engine.program, (module, name, arity))

    def closure(self, caller: "Key", is_negated: bool, module: str, term: Term) -> None:
        """A goal that may get more arguments; or a clause or an indicator."""
        module, term = unqualified(term, module)
        name, args = (term.name, term.args) if isinstance(term, Compound) else (term, ())
        if name in CONTROL or name in NEGATIONS:
            self.goals.append((caller, is_negated, module, term))
        elif name in ("^", ">>") and len(args) == 2:
            self.closure(caller, is_negated, module, args[1])
        elif not isinstance(name, str) or name in (":", ":-", "/", "\\", "{}", "call", "phrase"):
            self.link(caller, UNKNOWN, is_negated)
        else:
            self.goals.append((caller, is_negated, module, term))
            for extra in CLOSURE_EXTRAS:
                if self.call(caller, is_negated, (module, name, len(args) + extra)):
                    self.link(caller, UNKNOWN, is_negated)

    def above(self, keys: Iterable["Key"]) -> set["Key"]:
        """These, and all that reach one of them."""
        found = set(keys)
        pending = list(found)
        while pending:
            new = self.callers.get(pending.pop(), set()) - found
            found |= new
            pending += new
        return found

    def on_negative_cycles(self, tabled: list["Key"]) -> list["Key"]:
        """The tabled predicates that may depend on their own negation.

        In a program that uses tnot/1, a goal that is not known may be any of them.
        """
        unknown = tabled if any(name == "tnot" for _, name, _ in self.callers) else []

        def callees(key: "Key") -> Iterable["Key"]:
            return unknown if key == UNKNOWN else self.calls.get(key, ())

        found: list[Key] = []
        for members in components(tabled if self.negated_edges else (), callees):
            inside = set(members)
            if any(negated and other in inside for key in members for other, negated in self.calls[key].items()):
                found += inside.intersection(tabled)
        return found


def can_write(engine: "Engine", goal: Term) -> bool:
    """Whether the goal may change the program. A user's Python function is taken not to; the lock sees to those."""
    reach = Reach(engine, False)
    reach.goals.append((("", "goal", 0), False, "user", goal))
    reach.finish()
    return UNKNOWN in reach.callers or WRITING in reach.callers
