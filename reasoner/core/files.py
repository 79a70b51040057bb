"""Reading a user's text file."""

import os

from reasoner.core.errors import ReasonerError
from reasoner.core.sources import Source

MAX_FILE_BYTES = 1 << 30
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_source(path: str | os.PathLike[str]) -> Source:
    return Source(read_text(os.fspath(path)), os.fspath(path), os.path.abspath(path))


def read_text(name: str, encoding: str | None = None) -> str:
    try:
        with open(name, "rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > MAX_FILE_BYTES:
                raise ReasonerError(f"cannot read {name}: it is larger than the limit of 1 GB")
            data = file.read(size or MAX_FILE_BYTES)
    except OSError as error:
        raise ReasonerError(f"cannot read {name}: {(error.strerror or str(error)).lower()}") from None
    return data.decode(encoding) if encoding else decode(data, name)


def decode(data: bytes, name: str) -> str:
    """The text in these bytes, with every kind of line end made a newline."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise ReasonerError(f"cannot read {name}: it is not text (it holds control characters)")
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise ReasonerError(f"cannot read {name}: byte {error.start} is not {encoding}; save it as UTF-8") from None
