"""Holds each kernel's `.pyi` equal to what the kernel offers Python. mypy reads only the stub, and would not notice.

The compiled module says which names Python can see, and the source says what parameters they have.
"""

import ast
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def definitions(scope: ast.AST) -> dict[str, ast.AST]:
    return {node.name: node for node in scope.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def parameters(function: ast.FunctionDef) -> list[str]:
    """Their names in order, each marked if it has a default or is keyword-only."""
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    required = len(positional) - len(given.defaults)
    return [
        *(own.arg if at < required else f"{own.arg}=" for at, own in enumerate(positional)),
        *(f"*{own.arg}" for own in [given.vararg, *given.kwonlyargs, given.kwarg] if own),
    ]


def differences(stub: ast.AST, source: ast.AST | None, compiled: object, place: str) -> Iterator[str]:
    stated, written = definitions(stub), definitions(source) if source else {}
    attributes = [node.target.id for node in stub.body if isinstance(node, ast.AnnAssign)]
    # An instance of a plain Python class gets its attributes in `__init__`.
    is_plain = isinstance(compiled, type) and "__dict__" in dir(compiled)
    for name in [*stated, *(() if is_plain else attributes)]:
        if not hasattr(compiled, name):
            yield f"{place}.{name} is in the stub, and not in the kernel"
    for name, node in written.items():
        is_callable = isinstance(node, ast.FunctionDef) and name in vars(compiled) and not name.startswith("_")
        is_inherited = any(hasattr(base, name) for base in getattr(compiled, "__bases__", ()))
        if is_callable and not is_inherited and name not in stated and name not in attributes:
            yield f"{place}.{name}({', '.join(parameters(node))}) is in the kernel, and not in the stub"
        elif isinstance(node, ast.ClassDef) and name in stated:
            yield from differences(stated[name], node, getattr(compiled, name), f"{place}.{name}")
        elif name in stated and parameters(node) != parameters(stated[name]):
            yield f"{place}.{name} takes {parameters(node)}, and its stub {parameters(stated[name])}"


def faults() -> Iterator[str]:
    for path in sorted(ROOT.glob("reasoner/**/*.pyi")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        stub, source = (ast.parse(path.with_suffix(suffix).read_text("utf-8")) for suffix in (".pyi", ".py"))
        yield from differences(stub, source, import_module(module), module)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
