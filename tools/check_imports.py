"""Holds the rules about imports that ruff and import-linter cannot see, since they do not read cimports.

No star imports. No circles at run time, even through an import inside a function. No topic reaches inside the Prolog
engine, unless a comment that begins `# Why:` stands above its imports.
"""

import ast
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# All that a topic may take from `reasoner.prolog`.
OPEN_TO_TOPICS = "reasoner.prolog.errors"


def module_of(path: Path) -> str:
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def run_time_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield child
            yield from run_time_nodes(child)


def imports_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each as the module, and the name taken from it."""
    text = path.read_text("utf-8")
    if path.suffix == ".pxd":
        for module, names in re.findall(r"^from (\S+) cimport (\([^)]*\)|.*)", text, re.MULTILINE):
            yield from ((module, name) for name in re.findall(r"\w+|\*", names))
        return
    for node in run_time_nodes(ast.parse(text)):
        if isinstance(node, ast.ImportFrom):
            yield from (((node.module or "").removeprefix("cython.cimports."), alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)


def faults(paths: list[Path]) -> Iterator[str]:
    graph: dict[str, set[str]] = {module_of(path): set() for path in paths}
    for path in paths:
        own = module_of(path)
        for module, name in imports_of(path):
            target = f"{module}.{name}" if f"{module}.{name}" in graph else module
            if name == "*":
                yield f"{path}: a star import from {module}"
            if target in graph and target != own:
                graph[own].add(target)
            is_inside = target.startswith("reasoner.prolog") and target != OPEN_TO_TOPICS
            if own.startswith("reasoner.topics") and is_inside and "# Why:" not in path.read_text("utf-8"):
                yield f"{path}: a topic imports {target}, with no `# Why:` comment"
    while True:
        try:
            return TopologicalSorter(graph).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            yield f"a circle of imports: {' → '.join(circle)}"
            graph[circle[0]].remove(circle[1])


if __name__ == "__main__":
    found = list(dict.fromkeys(faults(sorted([*ROOT.glob("reasoner/**/*.py"), *ROOT.glob("reasoner/**/*.pxd")]))))
    sys.exit("\n".join(found) or 0)
