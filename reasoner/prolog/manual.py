"""What help/1 and apropos/1 print. It comes from the library's comments of the form `%! head(+In, -Out): text`."""

import os
import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from reasoner.core.errors import did_you_mean
from reasoner.prolog.modules import CORE_LIBRARIES, FOLDER, library_exports, library_source

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

COMMENT = re.compile(
    r"^%! (?P<head>(?P<name>[^\s(]+?)(?:\((?P<arguments>[^()]*)\))?(?P<grammar>//)?): (?P<text>.+)$", re.M
)


class Entry(NamedTuple):
    """One predicate. `head` has its arguments' modes, and `text` is empty if it has no comment."""

    name: str
    arity: int
    head: str
    text: str
    library: str

    def page(self) -> str:
        is_built_in = self.library in CORE_LIBRARIES or self.library.startswith("system")
        home = "built in" if is_built_in else f"library({self.library})"
        return f"{self.head}  [{home}]" + (f"\n    {self.text}" if self.text else "")


@cache
def commented() -> dict[tuple[str, int], Entry]:
    system = [f"system/{file.removesuffix('.pl')}" for file in os.listdir(os.path.join(FOLDER, "system"))]
    found = {}
    for library in *library_exports(), *system:
        for comment in COMMENT.finditer(library_source(library).text):
            arity = (comment["arguments"].count(",") + 1 if comment["arguments"] else 0) + 2 * bool(comment["grammar"])
            found[comment["name"], arity] = Entry(comment["name"], arity, comment["head"], comment["text"], library)
    return found


def entries(engine: "Engine") -> list[Entry]:
    """Every built-in and library predicate, in order."""
    homes = {key: "system" for key in engine.modules.visible() if engine.has(("system", *key))}
    homes |= {key: library for library, keys in library_exports().items() for key in keys if key[0][:1] != "$"}
    bare = {(name, arity): Entry(name, arity, f"{name}/{arity}", "", home) for (name, arity), home in homes.items()}
    return sorted((bare | commented()).values())


def pages_on(engine: "Engine", name: str, arity: int | None = None) -> list[str]:
    """One for each predicate of this name. An arity that has no comment of its own is shown with those that have."""
    named = [entry for entry in entries(engine) if entry.name == name]
    exact = [entry for entry in named if entry.arity == arity]
    return [entry.page() for entry in (exact if exact and exact[0].text else named)]


def help_text(engine: "Engine", name: str, arity: int | None) -> str:
    pages = pages_on(engine, name, arity)
    known = entries(engine)
    if not pages:
        hint = did_you_mean(name, {entry.name for entry in known}) or "apropos/1 searches by a word"
        return f"The library has no predicate called {name}: {hint}"
    if arity is not None and all(entry[:2] != (name, arity) for entry in known):
        pages.insert(0, f"The library has no {name}/{arity}, but has:")
    return "\n".join(pages)


def apropos_text(engine: "Engine", words: str) -> str:
    """A line for each predicate whose name or comment has all the words. Matches in the name come first."""
    wanted = words.lower().split()
    found = [entry for entry in entries(engine) if all(word in f"{entry.name} {entry.text}".lower() for word in wanted)]
    found.sort(key=lambda entry: not any(word in entry.name for word in wanted))
    lines = [f"{f'{entry.name}/{entry.arity}':26} {entry.text}".rstrip() for entry in found]
    return "\n".join(lines) or f"Nothing in the library mentions {words}."
