"""Reading and writing a user's files."""

import codecs
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from importlib import import_module

from reasoner.core.errors import ReadError, ReasonerError, ReasonerWarning
from reasoner.core.limits import Limits
from reasoner.core.sources import Source, Span

# A file is read whole, so a larger one is refused, even one that is small until it is decompressed.
MAX_FILE_BYTES = 1 << 30
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Given the other one-byte encodings too, chardet takes short Western files for Czech, Russian or Greek ones.
ENCODINGS = (*UNICODE, "ascii", "cp1252", "cp1254", "gb18030", "cp950", "cp932", "euc-jp", "cp949")
# Control characters that real text has: a bell, a backspace, Ctrl-Z and a terminal's escape.
HARMLESS = (b"\a", b"\b", b"\x1a", b"\x1b")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
# For each byte of a file: itself, and its character.
TEXT_BYTES = 2

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class InputFile:
    """A path, with how to read it. Every reader takes one in place of a plain path."""

    name: str
    encoding: str | None = None
    warn: Callable[[ReasonerWarning], None] = lambda warning: warnings.warn(warning, stacklevel=2)
    limits: Limits | None = None

    def __fspath__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name


def input_file(path: Path) -> InputFile:
    return path if isinstance(path, InputFile) else InputFile(os.fspath(path))


def name_parts(path: Path) -> tuple[str, str]:
    """The file's stem, and the suffix that gives its format: `("a", ".cnf")` for `a.CNF.gz`."""
    stem, suffix = os.path.splitext(os.path.basename(path))
    if suffix.lower() in COMPRESSIONS:
        stem, suffix = os.path.splitext(stem)
    return stem, suffix.lower()


def reason_for(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def read_source(path: Path) -> Source:
    """A file's text, with the name that messages give it."""
    return Source(read_text(path), os.fspath(path), os.path.abspath(path))


def read_text(path: Path) -> str:
    return decode(read_bytes(path), input_file(path))


def read_bytes(path: Path, unpack: bool = True) -> bytes:
    """With `unpack`, a compressed file gives its content."""
    name, limits = os.fspath(path), input_file(path).limits or Limits()
    library = COMPRESSIONS.get(os.path.splitext(name)[1].lower()) if unpack else None
    parts, size = list[bytes](), 0
    try:
        with (import_module(library).open if library else open)(name, "rb") as file:
            stated = 0 if library else os.fstat(file.fileno()).st_size
            while True:
                if max(size, stated) > MAX_FILE_BYTES:
                    raise ReasonerError(f"cannot read {name}: it is larger than the limit of 1 GB")
                limits.require(TEXT_BYTES * max(size, stated), f"reading {name}")
                limits.poll()
                if not (part := file.read(stated if stated > size else 1 << 20)):
                    return b"".join(parts)
                parts.append(part)
                size += len(part)
    except ReasonerError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise ReasonerError(f"cannot read {name}: {reason_for(error)}", hint=backslash_hint(name)) from None


def backslash_hint(name: str) -> str | None:
    """The Windows path "data\\table.csv", typed with one backslash, has a tab in it."""
    return None if name.isprintable() else "in quotes `\\t` and `\\n` are escapes: write `/` between folders"


def decode(data: bytes, file: InputFile) -> str:
    """The text in these bytes, with every kind of line end made a newline."""
    encoding = file.encoding or guess_encoding(data, file)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise bad_byte(data, error.start, encoding, file) from None
    except (LookupError, ValueError):
        raise ReasonerError(f"there is no encoding called `{encoding}`", hint='try "utf-8" or "cp1250"') from None
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def guess_encoding(data: bytes, file: InputFile) -> str:
    import chardet

    sample = reduce(lambda text, control: text.replace(control, b" "), HARMLESS, data)
    guess = chardet.detect(sample, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    if guess is None:
        raise ReasonerError(f"cannot read {file}: it is not text (it holds control characters)")
    if (encoding := codecs.lookup(guess).name) not in UNICODE and not data.isascii():
        refuse_mixture(data, file)
        hint = 'if its letters are wrong, save it as UTF-8, or name the encoding, as in `with encoding = "cp1251"`'
        file.warn(ReasonerWarning(f"{file} is not UTF-8, and was read as {encoding}", hint=hint))
    return encoding


def refuse_mixture(data: bytes, file: InputFile) -> None:
    """UTF-8 with a stray byte has no right reading: another encoding would garble all its other letters."""
    text = data.decode("utf-8", "surrogateescape")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * (len(text) - len(data.decode("utf-8", "ignore"))):
        stray = re.search("[\udc80-\udcff]", text)
        if stray:
            raise bad_byte(data, len(text[: stray.start()].encode()), "utf-8", file)


def bad_byte(data: bytes, offset: int, encoding: str, file: InputFile) -> ReadError:
    at = len(data[:offset].decode(encoding, "replace"))
    span = Span(Source(data[: offset + 200].decode(encoding, "replace"), file.name), at, at)
    hint = 'mend it and save the file as UTF-8, or load it `with encoding = "…"`'
    return ReadError(f"the byte 0x{data[offset]:02X} is not {encoding}", span, hint)


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or below it. Both are absolute, with their links resolved."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def shortest_name(path: str) -> str:
    """The path from here or from the top, whichever is shorter. There is none from here to another drive."""
    whole = os.path.abspath(path)
    try:
        return min(os.path.relpath(whole), whole, key=len)
    except ValueError:
        return whole


def write_file(path: str, data: bytes) -> None:
    """Whoever reads `path` finds the old contents or the new, never a part."""
    if "\0" in path or (os.path.exists(path) and not os.path.isfile(path)):
        raise ReasonerError(f"cannot write {path!r}: it is not the name of an ordinary file")
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        file = open(draft, "xb")
        try:
            # It is closed first: Windows will not move or remove a file that is open.
            with file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            os.replace(draft, target)
        except BaseException:
            os.remove(draft)
            raise
    except OSError as error:
        raise ReasonerError(f"cannot write {path}: {reason_for(error)}", hint=backslash_hint(path)) from None
