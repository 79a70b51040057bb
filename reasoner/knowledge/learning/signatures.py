"""Options that are the fields of dataclasses, for a function that passes them on."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields
from typing import Any, TypeVar

from reasoner.knowledge.options import option_nodes, unknown_option
from reasoner.knowledge.question import Question

Function = TypeVar("Function", bound=Callable[..., Any])


def with_options_of(*classes: Any) -> Callable[[Function], Function]:
    """Their fields take the place of `**options` in the signature, from which help and the checks of values come."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = {name: known for name, known in signature.parameters.items() if known.kind is not known.VAR_KEYWORD}
        options = [field for owner in classes for field in fields(owner)]
        for field in options:
            # Learners that share an option may differ in its default.
            is_agreed = all(other.default == field.default for other in options if other.name == field.name)
            default = field.default if is_agreed and field.default is not MISSING else None
            kind = inspect.Parameter.KEYWORD_ONLY
            own.setdefault(field.name, inspect.Parameter(field.name, kind, annotation=field.type, default=default))
        function.__signature__ = signature.replace(parameters=list(own.values()))  # type: ignore[attr-defined]
        return function

    return decorate


def check_known(question: Question, options: Mapping[str, Any], known: Collection[str], owner: str) -> None:
    for name in options:
        if name not in known:
            raise unknown_option(option_nodes(question.node)[name], known, owner)
