"""The grammar of an outside topic. Unlike the built-in ones, it needs Lark when the program runs."""

from pathlib import Path
from typing import Any

from reasoner.core.errors import ReasonerError, how_to_install

PACKAGE = Path(__file__).parents[1]
# Where the built-in grammars are: inside an installed package, and beside it in a checkout.
FOLDERS = [str(PACKAGE / "grammars"), str(PACKAGE.parent / "grammars")]


def tables_of(path: str) -> dict[str, Any]:
    """The grammar may `%import frame (…)`, and any other of the built-in ones."""
    try:
        from reasoner.syntax.export import export
    except ImportError:
        raise ReasonerError(f"the grammar {path} needs Lark", hint=how_to_install("grammars")) from None
    return export(Path(path), import_paths=FOLDERS)
