"""One file's job, and the files that must travel with it to a worker on another machine."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.files import InputFile, is_inside, read_bytes, read_text

if TYPE_CHECKING:
    from reasoner.cli.batch.testing import Suite

NAMED = re.compile(
    r"""\b(?:load|consult|ensure_loaded|use_module|include|open|see|read_file_to_\w+)\b\s*\(?\s*(\[[^\]]*\]|"[^"\n]*"|'[^'\n]*'|[\w/]+)"""
    r"|:-\s*(\[[^\]]*\])\s*\."
)
NAME = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|([\w/]+)""")
PROGRAMS = (".kb", ".pl", ".pro", ".prolog", ".p", ".tptp", ".ax")


@dataclass(frozen=True)
class Job:
    """All that a worker needs to run one file.

    `name` is the file as the user gave it, from the folder `here`. `allowed` may be read, besides its own folder.

    `files` has the contents for each absolute path, when the worker cannot read them from its own disk.
    """

    name: str
    statements: Sequence[str]
    timeout: float
    memory: int
    most: int | None
    here: str
    allowed: Sequence[str] = ()
    library: str = ""  # The caller's $TPTP.
    files: dict[str, bytes] | None = field(default=None, repr=False)
    # For marking: the tests, the number of the first to run, and whether to show how a goal came to fail.
    suite: "Suite | None" = None
    first: int = 1
    with_working: bool = False

    def line(self, status: str, **keys: Any) -> dict[str, Any]:
        return {"file": self.name, "question": "", "kind": "file", "status": status, **keys}


class Stop(NamedTuple):
    """Why a job ended before its file did. The `status` is `unknown` at a limit, and otherwise `error`."""

    status: str
    cause: str

    def line(self, job: Job) -> dict[str, Any]:
        key = "reason" if self.status == "unknown" else "message"
        return job.line(self.status, **{key: f"{self.cause}, and the rest was not run"})


def placed(root: str, path: str) -> str:
    """Where a file that was sent along is, if `root` stands for the top of the sender's disk. A drive is a folder."""
    if not root or not os.path.isabs(path):
        return path
    drive, rest = os.path.splitdrive(path)
    return root + (drive and os.sep + drive.strip(":" + os.sep)) + rest


def named_files(text: str, folder: str) -> Iterator[str]:
    """The files that a text names in so many words. One whose name is computed cannot be known."""
    for statement in NAMED.finditer(text):
        for match in NAME.finditer(statement[1] or statement[2]):
            name = match[1] or match[2] or match[3] or ""
            for suffix in "", ".pl", ".kb":
                if "\0" not in name and os.path.isfile(path := os.path.abspath(os.path.join(folder, name + suffix))):
                    yield path


def included_files(path: str) -> Iterator[str]:
    """A problem library keeps its axioms beside the problems, in a folder `Axioms` above them, or under $TPTP.

    Only a relative path down from there counts, to a file that is no link out of that folder.
    """
    from reasoner.formats.tptp import include_folders, included_names

    own = [os.path.dirname(path), os.environ.get("TPTP")]
    with suppress(ReasonerError):
        for name in included_names(InputFile(path, warn=lambda _: None)):
            if name.endswith(".ax") and not os.path.isabs(name) and ".." not in name and "\0" not in name:
                for folder in include_folders(path):
                    place = os.path.join(os.path.realpath(folder), name)
                    allowed = folder in own or os.path.dirname(name) in ("", "Axioms") or name.startswith("Axioms/")
                    if allowed and os.path.isfile(place) and os.path.realpath(place) == os.path.normpath(place):
                        yield os.path.abspath(os.path.join(folder, name))
                        break


def needed_files(path: str, allowed: Sequence[str]) -> dict[str, bytes]:
    """This file, the `allowed` ones, and all that they name and may read."""
    roots = [os.path.dirname(os.path.realpath(path)), *map(os.path.realpath, allowed)]
    files = {os.path.abspath(path): read_bytes(path, unpack=False)}
    pending = [*files, *allowed]
    seen = set()
    while pending:
        path = pending.pop()
        real = os.path.realpath(path)
        if real not in seen and any(is_inside(real, root) for root in roots):
            seen.add(real)
            with suppress(ReasonerError):
                files[path] = read_bytes(path, unpack=False)
                if path.endswith(PROGRAMS):
                    pending += named_files(read_text(InputFile(path, warn=lambda _: None)), os.path.dirname(path))
    return files
