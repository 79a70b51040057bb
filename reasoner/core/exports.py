"""A package's public names, each imported when it is first used, so that one engine's start does not load them all."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any


def lazily(package: str, homes: Mapping[str, Sequence[str]]) -> tuple[list[str], Callable[[], list[str]], Any]:
    """The package's `__all__`, `__dir__` and `__getattr__`. `homes` has the names in each module, within `reasoner`."""
    modules = {name: module for module, names in homes.items() for name in names}

    def fetch(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"reasoner.{modules[name]}"), name)

    return list(modules), lambda: list(modules), fetch
