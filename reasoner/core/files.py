"""Reading and writing a user's files."""

import os

from reasoner.core.errors import ReasonerError
from reasoner.core.sources import Source

MAX_FILE_BYTES = 1 << 30
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_source(path: str | os.PathLike[str]) -> Source:
    return Source(read_text(os.fspath(path)), os.fspath(path), os.path.abspath(path))


def read_text(name: str, encoding: str | None = None) -> str:
    data = read_bytes(name)
    return data.decode(encoding) if encoding else decode(data, name)


def read_bytes(name: str) -> bytes:
    try:
        with open(name, "rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > MAX_FILE_BYTES:
                raise ReasonerError(f"cannot read {name}: it is larger than the limit of 1 GB")
            return file.read(size or MAX_FILE_BYTES)
    except OSError as error:
        raise ReasonerError(f"cannot read {name}: {(error.strerror or str(error)).lower()}") from None


def decode(data: bytes, name: str) -> str:
    """The text in these bytes, with every kind of line end made a newline."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise ReasonerError(f"cannot read {name}: it is not text (it holds control characters)")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise ReasonerError(f"cannot read {name}: byte {error.start} is not {encoding}; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_file(path: str, data: bytes) -> None:
    """Whoever reads `path` finds the old contents or the new, never a part."""
    if "\0" in path or (os.path.exists(path) and not os.path.isfile(path)):
        raise ReasonerError(f"cannot write {path!r}: it is not the name of an ordinary file")
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "xb") as file:
            try:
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
        raise ReasonerError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
