"""The built-ins that reach outside the program: loading, asking, halting, clocks and counters."""

import os
import sys
import time
from typing import TYPE_CHECKING

from reasoner.core.errors import ReasonerWarning
from reasoner.core.files import is_inside
from reasoner.core.limits import Limits
from reasoner.prolog.builtins.declarations import indicators, unqualified
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.compiler import _catalogue
from reasoner.prolog.errors import Halt, PrologError, describe, domain_error, iso_error, need_integer, need_text
from reasoner.syntax.terms import Compound, Handle, String, Term, Variable, operands

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

PROLOG_SUFFIXES = (".pl", ".pro", ".prolog")
SUFFIXES = (".pl", ".kb", ".prolog", ".pro", "")
# Libraries of SWI-Prolog whose predicates are built in here, or are in a file of another name.
BUILT_IN_LIBRARIES = (
    "tabling",
    "system",
    "debug",
    "dialect",
    "apply_macros",
    "gensym",
    "when",
    "dif",
    "statistics",
    "edinburgh",
    "ansi_term",
    "pio",
    "arithmetic",
    "codesio",
    "filesex",
    "varnumbers",
    "prolog_stack",
    "tty",
)
# What file_search_path/2 may take to answer, since it is also asked while a file is being read and no limit applies.
SEARCH_STEPS = 100_000
# An alias may stand for a folder within another alias, to this depth.
DEEPEST_ALIAS = 10
# sleep/1 looks at the limits and alarms this often, and counts this many steps each time.
NAP_SECONDS, NAP_STEPS = 0.01, 100_000

# None leaves the choice to the file's content.
CODECS = {
    **dict.fromkeys(("utf8", "utf-8", "UTF-8"), "utf-8"),
    **dict.fromkeys(("iso_latin_1", "octet", "ISO-8859-1"), "latin-1"),
    **dict.fromkeys(("unicode_be", "utf16be"), "utf-16-be"),
    **dict.fromkeys(("unicode_le", "utf16le"), "utf-16-le"),
    **dict.fromkeys(("text", "default"), None),
    "ascii": "ascii",
}


def path_text(name: Term) -> str:
    """A file may be named by an atom or string, or as `folder/file`."""
    return "/".join(need_text(part) for part in operands(name, "/"))


def may_read(engine: "Engine", path: str) -> bool:
    """Untrusted code may read only within the folders of the files that its owner loaded."""
    real = os.path.realpath(path)
    return engine.trusted or any(is_inside(real, folder) for folder in engine.folders)


def check_readable(engine: "Engine", path: str, name: Term) -> None:
    """Throw a permission error unless the program may read this file."""
    if not may_read(engine, path):
        raise iso_error("permission_error", "open", "source_sink", name)


def is_aliased(name: Term) -> bool:
    """Whether the file is named like `library(lists)`."""
    return isinstance(name, Compound) and len(name.args) == 1


def spellings(engine: "Engine", name: Term, depth: int = 0) -> list[str]:
    """The paths that a name stands for: one, or for `Alias(Path)` one for each of the alias's folders."""
    if not (isinstance(name, Compound) and is_aliased(name)):
        return [os.path.expanduser(path_text(name))]
    folders: list[Term] = [folder for alias, folder in engine.search_paths if alias == name.name]
    goals = [Compound("file_search_path", name.name, Variable("Folder"))]
    if name.name == "library":
        goals.append(Compound("library_directory", Variable("Folder")))
    for goal in goals:
        if depth < DEEPEST_ALIAS and engine.has(("user", goal.name, len(goal.args))):
            limits = Limits(steps=SEARCH_STEPS, memory=engine.limits.memory)
            folders += [answer["Folder"] for answer in engine.solutions(goal, {}, limits)]
    inner = path_text(name.args[0])
    return [os.path.join(path, inner) for folder in folders for path in spellings(engine, folder, depth + 1)]


def places_for(engine: "Engine", name: Term, first: str, suffixes: tuple[str, ...] = ("",)) -> list[str]:
    """Where a program may look for a file: in the folder `first`, then beside the files that are or were loaded."""
    texts = spellings(engine, name)
    if any("\0" in text for text in texts):
        raise domain_error("source_sink", name)
    folders = [first, engine.modules.folder, *sorted(engine.folders)]
    paths = (os.path.join(folder, text) + end for text in texts for folder in folders for end in suffixes)
    return [path for path in paths if may_read(engine, path)]


def locate(engine: "Engine", name: Term, first: str, suffixes: tuple[str, ...] = ("",)) -> str:
    """The first of a file's places that has it."""
    allowed = places_for(engine, name, first, suffixes)
    if not allowed and not is_aliased(name):
        raise iso_error("permission_error", "open", "source_sink", name)
    for path in allowed:
        if os.path.exists(path) and not (os.path.isdir(path) and len(suffixes) > 1):
            return path
    raise iso_error("existence_error", "source_sink", name)


@native("$load")
def load(engine: "Engine", target: Term, manner: Term, imports: Term) -> Answers:
    """`manner` is `again`, `once`, `include`, or `reexport`, which is `once` and passes the imports on."""
    from reasoner.prolog.modules import library_exports

    importer, name = unqualified(target)
    module: str | None
    if name == "user":
        engine.tell(typed_clauses(engine))
        return True
    library = library_named(name)
    if library in library_exports():
        module = engine.modules.load_library(str(library))
    elif library in BUILT_IN_LIBRARIES:
        return True
    else:
        if library and not any(map(os.path.isfile, places_for(engine, name, engine.modules.folder, SUFFIXES))):
            error = Compound("existence_error", "source_sink", name)
            raise PrologError(Compound("error", error, Compound("context", "use_module", "it is not part of reasoner")))
        path = locate(engine, name, engine.modules.folder, SUFFIXES)
        module = engine.consult(path, "once" if manner == "reexport" else str(manner))
    if module is not None:
        only = None
        engine.modules.import_operators(module, imports if isinstance(imports, list) else None)
        named = list(imports.args) if isinstance(imports, Compound) else imports
        if any(isinstance(item, Compound) and item.name == "as" for item in operands(named)):
            raise domain_error("import_specifier", imports)
        if isinstance(imports, list):
            only = [key[1:] for key in indicators(imports)]
        elif isinstance(imports, Compound) and (imports.name, len(imports.args)) == ("except", 1):
            unwanted = [key[1:] for key in indicators(imports.args[0])]
            only = [export for export in engine.modules.exports[module] if export not in unwanted]
        elif imports != "all":
            raise domain_error("import_specifier", imports)
        engine.modules.import_into(importer, module, only)
        if manner == "reexport" and importer not in engine.program.libraries:
            passed = engine.modules.exports[module] if only is None else only
            engine.modules.exports[importer] = [*engine.modules.exports.get(importer, ()), *passed]
            operators = engine.modules.operators
            operators[importer] = [*operators.get(importer, ()), *operators.get(module, ())]
    return True


def typed_clauses(engine: "Engine") -> str:
    """What `[user]` loads: the standard input, up to its end or the line `end_of_file.`"""
    stream, lines, size = engine.streams.input, [], 0
    while stream.available():
        end = stream.text.find("\n", stream.position) + 1 or len(stream.text)
        line, stream.position = stream.text[stream.position : end], end
        if line.strip() == "end_of_file.":
            break
        lines.append(line)
        size += sys.getsizeof(line)
        engine.limits.require(size, "the text for [user]")
    return "".join(lines)


def library_named(name: Term) -> str | None:
    """The name in `library(Name)`. SWI-Prolog keeps clpfd in a folder, which programs may name too."""
    if isinstance(name, Compound) and (name.name, len(name.args)) == ("library", 1):
        return path_text(name.args[0]).replace("clp/clpfd", "clpfd")
    return None


@native("exists_source")
def exists_source(engine: "Engine", name: Term) -> Answers:
    from reasoner.prolog.modules import library_exports

    if library_named(name) in (*library_exports(), *BUILT_IN_LIBRARIES):
        return True
    return any(map(os.path.isfile, places_for(engine, name, engine.modules.folder, SUFFIXES)))


@native("$loading")
def loading(engine: "Engine", whole: Term, part: Term) -> Answers:
    """The file now being loaded, and the one that is being read, which it may have included."""
    files = engine.modules.files
    return bool(files) and (files[0], files[-1])


@native("$source_files")
def source_files(engine: "Engine", files: Term) -> Answers:
    """The files that have been loaded, each as `Number-Path`."""
    found: list[Term] = [Compound("-", number, path.replace(os.sep, "/")) for number, path in engine.sources().items()]
    return (found,)


@native("$unload")
def unload(engine: "Engine", source: Term) -> Answers:
    engine.unload(need_integer(source))
    return True


@native("$import")
def import_each(engine: "Engine", importer: Term, predicates: Term) -> Answers:
    for module, name, arity in indicators(predicates):
        engine.modules.import_into(need_text(importer), module, [(name, arity)])
    return True


@native("$check_singletons")
def check_singletons(engine: "Engine", change: Term) -> Answers:
    engine.modules.checks_singletons = isinstance(change, Compound) and change.name == "+"
    return True


@native("$warn")
def warn(engine: "Engine", text: Term) -> Answers:
    engine.warn(ReasonerWarning(need_text(text)))
    return True


@native("$tests_failed")
def tests_failed(engine: "Engine") -> Answers:
    engine.failed_tests = True
    return True


@native("$nap")
def nap(engine: "Engine", seconds: Term) -> Answers:
    """A small part of sleep/1."""
    assert isinstance(seconds, float)
    engine.streams.flush()
    time.sleep(min(seconds, NAP_SECONDS))
    engine.limits.poll(NAP_STEPS)
    return True


@native("$codec")
def codec(engine: "Engine", encoding: Term, name: Term) -> Answers:
    return encoding, codec_for(encoding) or "utf-8"


@native("$help")
def help_on(engine: "Engine", name: Term, arity: Term, text: Term) -> Answers:
    from reasoner.prolog.manual import help_text

    return name, arity, String(help_text(engine, need_text(name), arity if isinstance(arity, int) else None))


@native("$apropos")
def apropos(engine: "Engine", words: Term, text: Term) -> Answers:
    from reasoner.prolog.manual import apropos_text

    return words, String(apropos_text(engine, need_text(words)))


@native("make")
def make(engine: "Engine") -> Answers:
    engine.reload()
    return True


@native("ask")
def ask(engine: "Engine", question: Term, result: Term) -> Answers:
    return question, engine.ask(need_text(question), [])


@native("ask")
def ask_with(engine: "Engine", question: Term, values: Term, result: Term) -> Answers:
    if not isinstance(values, list):
        raise iso_error("type_error", "list", values)
    return question, values, engine.ask(need_text(question), values)


@native("encoding")
def encoding(engine: "Engine", name: Term) -> Answers:
    """The directive. It was obeyed when its file was read, and this only checks it."""
    codec_for(name)
    return True


def codec_for(name: Term) -> str | None:
    """Python's name for one of SWI-Prolog's encodings."""
    if name not in tuple(CODECS):
        raise domain_error("encoding", name)
    return CODECS[str(name)]


@native("$postpone")
def postpone(engine: "Engine", goal: Term) -> Answers:
    engine.modules.postponed.append(goal)
    return True


@native("$load_module")
def load_module(engine: "Engine", module: Term) -> Answers:
    return (engine.modules.current,)


@native("$trusted")
def trusted(engine: "Engine") -> Answers:
    return engine.trusted


@native("halt")
def halt(engine: "Engine", status: Term) -> Answers:
    code = need_integer(status)
    if not engine.trusted:
        raise iso_error("permission_error", "end", "process", "halt")
    raise Halt(code)


@native("$message")
def message(engine: "Engine", ball: Term, text: Term) -> Answers:
    return ball, String(describe(ball, engine.notation))


@native("$enter_module")
def enter_module(engine: "Engine", module: Term, outer: Term) -> Answers:
    """A unit of tests has a module to itself, so nothing that another file put there is kept."""
    for key in engine.predicates():
        if key[0] == module:
            _catalogue.erase(engine.program, key)
    engine.notation.enter_module(inherits=True)
    engine.modules.current = need_text(module)
    engine.modules.enclosing[need_text(module)] = need_text(outer)
    return True


@native("$leave_module")
def leave_module(engine: "Engine", module: Term) -> Answers:
    if engine.modules.current == module:
        engine.notation.leave_modules(max(0, len(engine.notation.outer) - 1))
        engine.modules.current = engine.modules.enclosing[need_text(module)]
    return True


class Seen(set[str]):
    """The answers that distinct/2 has given, as they are written."""

    weight = 0


@native("$new_set")
def new_set(engine: "Engine", handle: Term) -> Answers:
    return (Handle(Seen()),)


@native("get_time")
def get_time(engine: "Engine", now: Term) -> Answers:
    return (time.time(),)


@native("$seed")
def seed(engine: "Engine", number: Term) -> Answers:
    engine.random.seed(need_integer(number))
    return True


@native("$globals")
def global_names(engine: "Engine", names: Term) -> Answers:
    found: list[Term] = [*_catalogue.global_names(engine.program)]
    return (found,)


@native("$statistics")
def statistics(engine: "Engine", key: Term, value: Term) -> Answers:
    if key == "process_cputime":
        return key, time.process_time()
    if key in ("runtime", "walltime", "real_time"):
        now = int(time.process_time() * 1000 if key == "runtime" else time.time() * (1000 if key == "walltime" else 1))
        before = engine.clocks.get(str(key), now if key != "runtime" else 0)
        engine.clocks[str(key)] = now
        times: list[Term] = [now, now - before]
        return key, times
    counters = _catalogue.usage(engine.program)
    if not isinstance(key, str) or key not in counters:
        raise domain_error("key", key)
    return key, counters[key]
