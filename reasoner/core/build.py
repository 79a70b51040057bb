"""Kernels only run compiled, so a missing or stale build is refused at import."""

import marshal
import os
import zlib

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
REMEDY = "run `make build`, or install the package again"


def check_build(package: str = PACKAGE) -> None:
    """Raise `ImportError` unless every kernel was compiled from its source as that now is."""
    try:
        with open(os.path.join(package, "built.marshal"), "rb") as file:
            sums: dict[str, int] = marshal.loads(file.read())
    except FileNotFoundError:
        raise ImportError(f"reasoner's kernels are not compiled: {REMEDY}") from None
    for name, expected in sums.items():
        with open(os.path.join(package, name), "rb") as file:
            if zlib.crc32(file.read()) != expected:
                raise ImportError(f"reasoner/{name} has changed since it was compiled: {REMEDY}")
