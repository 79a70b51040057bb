"""Whether a file is a program or has one of the table's formats, and how a program's bytes become its text."""

import os
import re
from dataclasses import replace

from reasoner.core.files import InputFile, decode, name_parts, read_bytes
from reasoner.core.sources import Source
from reasoner.knowledge.table import find_outside_topics, rows
from reasoner.knowledge.topic import Format
from reasoner.prolog.builtins.system import CODECS, PROLOG_SUFFIXES

ENCODING_WITHIN = 1 << 16  # Bytes from the start of a file.


def is_prolog_file(path: str | None) -> bool:
    """Whether the file's suffix says that it is pure Prolog, with no models or questions."""
    return name_parts(path or "")[1] in PROLOG_SUFFIXES


def format_for(suffix: str, name: str | None = None) -> Format | None:
    """The format with this name, or with no name the one for this suffix. None is a program."""
    if name == "kb" or (not name and suffix in ("", ".kb", *PROLOG_SUFFIXES)):
        return None

    def known() -> Format | None:
        return next((row for row in rows(Format) if (row.name == name if name else suffix in row.suffixes)), None)

    if row := known():
        return row
    find_outside_topics()
    return known()


def read_program(file: InputFile) -> Source:
    """A program's text, in the encoding that its directive `:- encoding(…)` states, if it has one."""
    data = read_bytes(file)
    stated = re.search(rb"(?m)^:- *encoding\('?([\w-]+)'?\)", data[:ENCODING_WITHIN])
    if stated and not file.encoding and not data.startswith(b"\xef\xbb\xbf"):
        file = replace(file, encoding=CODECS.get(stated[1].decode()))
    return Source(decode(data, file), file.name, os.path.abspath(file))
