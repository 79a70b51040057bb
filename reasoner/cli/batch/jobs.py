"""One file's job, and the files that must travel with it to a worker on another machine."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.files import read_bytes, read_text

NAMED = re.compile(
    r"""\b(?:load|consult|ensure_loaded|use_module|include|open|see|read_file_to_\w+)\b\s*\(?\s*(\[[^\]]*\]|"[^"\n]*"|'[^'\n]*'|[\w/]+)"""
    r"|:-\s*(\[[^\]]*\])\s*\."
)
NAME = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|([\w/]+)""")
PROGRAMS = (".kb", ".pl", ".p", ".tptp", ".ax")


@dataclass(frozen=True)
class Job:
    """`name` is the file as the user gave it, from the folder `here`. `allowed` may be read, besides its own folder.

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

    def line(self, status: str, **keys: Any) -> dict[str, Any]:
        return {"file": self.name, "question": "", "kind": "file", "status": status, **keys}


def named_files(text: str, folder: str) -> Iterator[str]:
    """The files that a text names in so many words. One whose name is computed cannot be known."""
    for statement in NAMED.finditer(text):
        for match in NAME.finditer(statement[1] or statement[2]):
            name = match[1] or match[2] or match[3] or ""
            for suffix in "", ".pl", ".kb":
                if "\0" not in name and os.path.isfile(path := os.path.abspath(os.path.join(folder, name + suffix))):
                    yield path


def included_files(path: str) -> Iterator[str]:
    """A problem library keeps its axioms in a folder above the problems, or under $TPTP."""
    from reasoner.formats.tptp import include_folders

    with suppress(ReasonerError):
        for name in re.findall(r"^\s*include\('([^'\n]+\.ax)'", read_text(path), re.MULTILINE):
            places = (os.path.abspath(os.path.join(folder, name)) for folder in include_folders(path))
            yield from [place for place in places if ".." not in name and os.path.isfile(place)][:1]


def needed_files(path: str, allowed: Sequence[str]) -> dict[str, bytes]:
    """This file, the `allowed` ones, and all that they name and may read."""
    roots = [os.path.dirname(os.path.realpath(path)), *map(os.path.realpath, allowed)]
    files = {os.path.abspath(path): read_bytes(path)}
    pending = [*files, *allowed]
    seen = set()
    while pending:
        path = pending.pop()
        real = os.path.realpath(path)
        if real not in seen and any(os.path.commonpath([real, root]) == root for root in roots):
            seen.add(real)
            with suppress(ReasonerError):
                files[path] = read_bytes(path)
                if path.endswith(PROGRAMS):
                    pending += named_files(read_text(path), os.path.dirname(path))
    return files
