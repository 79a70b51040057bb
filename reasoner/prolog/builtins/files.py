"""The built-ins for files, folders and the process. An untrusted program may only look at what it may read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from reasoner.core.files import reason_for
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.builtins.system import path_text, places_for
from reasoner.prolog.errors import PrologError, domain_error, iso_error, need_text
from reasoner.syntax.terms import Compound, Term, Variable

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

ACCESS = {"read": os.R_OK, "write": os.W_OK, "append": os.W_OK, "execute": os.X_OK, "exist": os.F_OK, "none": None}
# How often the limits are looked at while another program runs.
POLL_SECONDS = 0.05


def need_path(name: Term) -> str:
    if "\0" in (text := path_text(name)):
        raise domain_error("file_name", name)
    return text


def with_slashes(path: str) -> str:
    """Prolog programs take paths apart at `/`, on Windows too."""
    return path.replace(os.sep, "/")


def need_trust(engine: "Engine", action: str, kind: str, culprit: Term) -> None:
    if not engine.trusted:
        raise iso_error("permission_error", action, kind, culprit)


def readable_path(engine: "Engine", name: Term) -> str:
    """Where a file is, as open/3 would look for it."""
    places = places_for(engine, name, "")
    if not places:
        raise iso_error("permission_error", "open", "source_sink", name)
    return next(filter(os.path.exists, places), places[0])


@contextmanager
def as_iso_errors(action: str, kind: str, name: Term) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        formal = (
            Compound("existence_error", kind, name) if missing else Compound("permission_error", action, kind, name)
        )
        raise PrologError(Compound("error", formal, Compound("context", Variable(), reason_for(error)))) from None


@native("exists_directory")
def exists_directory(engine: "Engine", name: Term) -> Answers:
    return any(map(os.path.isdir, places_for(engine, name, "")))


@native("access_file")
def access_file(engine: "Engine", name: Term, mode: Term) -> Answers:
    if not isinstance(mode, str) or mode not in ACCESS:
        raise domain_error("io_mode", mode)
    wanted = ACCESS[mode]
    if wanted is None:
        return True
    if wanted != os.W_OK:
        return any(os.access(path, wanted) for path in places_for(engine, name, ""))
    path = os.path.abspath(need_path(name))
    return engine.trusted and os.access(path if os.path.exists(path) else os.path.dirname(path), wanted)


@native("size_file")
def size_file(engine: "Engine", name: Term, size: Term) -> Answers:
    with as_iso_errors("size", "file", name):
        return name, os.path.getsize(readable_path(engine, name))


@native("time_file")
def time_file(engine: "Engine", name: Term, stamp: Term) -> Answers:
    with as_iso_errors("time", "file", name):
        return name, os.path.getmtime(readable_path(engine, name))


@native("directory_files")
def directory_files(engine: "Engine", name: Term, entries: Term) -> Answers:
    with as_iso_errors("open", "directory", name):
        found: list[Term] = [".", "..", *sorted(os.listdir(readable_path(engine, name)))]
    return name, found


@native("expand_file_name")
def expand_file_name(engine: "Engine", pattern: Term, names: Term) -> Answers:
    import glob

    need_trust(engine, "expand", "file_name", pattern)
    text = os.path.expandvars(os.path.expanduser(need_path(pattern)))
    found: list[Term] = [*map(with_slashes, sorted(glob.glob(text)) if glob.has_magic(text) else [text])]
    return pattern, found


@native("$file_places")
def file_places(engine: "Engine", name: Term, first: Term, paths: Term) -> Answers:
    """The absolute paths that a file's name may mean, for absolute_file_name/3."""
    found: list[Term] = [with_slashes(os.path.abspath(path)) for path in places_for(engine, name, need_path(first))]
    if not found and not engine.trusted:
        raise iso_error("permission_error", "open", "source_sink", name)
    return name, first, found


@native("delete_file")
def delete_file(engine: "Engine", name: Term) -> Answers:
    need_trust(engine, "delete", "file", name)
    with as_iso_errors("delete", "file", name):
        os.remove(need_path(name))
    return True


@native("rename_file")
def rename_file(engine: "Engine", old: Term, new: Term) -> Answers:
    need_trust(engine, "rename", "file", old)
    with as_iso_errors("rename", "file", old):
        os.replace(need_path(old), need_path(new))
    return True


@native("make_directory")
def make_directory(engine: "Engine", name: Term) -> Answers:
    need_trust(engine, "create", "directory", name)
    with as_iso_errors("create", "directory", name):
        os.mkdir(need_path(name))
    return True


@native("delete_directory")
def delete_directory(engine: "Engine", name: Term) -> Answers:
    need_trust(engine, "delete", "directory", name)
    with as_iso_errors("delete", "directory", name):
        os.rmdir(need_path(name))
    return True


@native("tmp_file")
def tmp_file(engine: "Engine", base: Term, name: Term) -> Answers:
    """A name that no file has. The file is neither made nor removed."""
    import secrets
    import tempfile

    need_trust(engine, "create", "file", base)
    return base, with_slashes(f"{tempfile.gettempdir()}/reasoner_{need_path(base)}_{secrets.token_hex(8)}")


@native("working_directory")
def working_directory(engine: "Engine", old: Term, new: Term) -> Answers:
    need_trust(engine, "access", "working_directory", new)
    before = with_slashes(os.path.join(os.getcwd(), ""))
    if not isinstance(old, Variable) and old != before:
        return False
    if new is not old and new != "":
        with as_iso_errors("change", "directory", new):
            os.chdir(need_path(new))
    return before, new


@native("getenv")
def getenv(engine: "Engine", name: Term, value: Term) -> Answers:
    need_trust(engine, "access", "environment_variable", name)
    found = os.environ.get(need_text(name))
    return found is not None and (name, found)


@native("setenv")
def setenv(engine: "Engine", name: Term, value: Term) -> Answers:
    need_trust(engine, "modify", "environment_variable", name)
    try:
        os.environ[need_text(name)] = need_text(value)
    except (ValueError, OSError):
        raise domain_error("variable_name", name) from None
    return True


@native("unsetenv")
def unsetenv(engine: "Engine", name: Term) -> Answers:
    need_trust(engine, "modify", "environment_variable", name)
    os.environ.pop(need_text(name), None)
    return True


@native("shell")
def shell(engine: "Engine", command: Term, status: Term) -> Answers:
    import subprocess

    need_trust(engine, "run", "command", command)
    engine.streams.flush()
    with subprocess.Popen(need_path(command), shell=True) as process:
        try:
            while True:
                try:
                    return command, process.wait(POLL_SECONDS)
                except subprocess.TimeoutExpired:
                    engine.limits.poll()
        finally:
            process.kill()
