"""What the function behind a verb is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError, a_model, did_you_mean, listed
from reasoner.core.limits import Limits
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

if TYPE_CHECKING:
    from reasoner.knowledge.base import KnowledgeBase


@dataclass(frozen=True)
class Question:
    """`subject` is what the row's `read` made of `node`. `limits` includes the question's own `timeout`."""

    kb: "KnowledgeBase"
    node: Node
    subject: Any
    explain: bool
    limits: Limits
    draw: bool = False

    @property
    def using(self) -> Node | None:
        ending = self.node.first("ending")
        using = ending and ending.first("using")
        return using and using.children[0]

    def names(self, *kinds: str, at: int = 0) -> bool:
        """Whether this part of the question is the name of a model of one of these kinds."""
        entry = self.kb.models.get(name_of(self.node.children[at]))
        return entry is not None and entry.kind in kinds

    def target(self, written: Node) -> str:
        """The path of a file that the question wants written."""
        if not self.kb.prolog.trusted:
            raise ReasonerError("only a knowledge base made with `trusted=True` may write files", written.span)
        return written.source.resolve(name_of(written))

    def model(self, *kinds: str, fits: Callable[[Any], bool] | None = None, name: Node | None = None) -> Any:
        """The model called `name` or named after `using`; or else the only one of these kinds that `fits`."""
        models = {key: entry.model for key, entry in self.kb.models.items() if entry.kind in kinds}
        if named := name or self.using:
            key = name_of(named)
            if key in models:
                return models[key]
            if key in self.kb.models:
                raise ReasonerError(
                    f"`{key}` is {a_model(self.kb.models[key].kind)}, not {a_model(listed(kinds))}", named.span
                )
            hint = did_you_mean(key, models)
            raise ReasonerError(f"there is no {listed(kinds)} called `{key}`", named.span, hint)
        if not models:
            raise ReasonerError(f"no {listed(kinds)} has been defined yet", self.node.span)
        # With only one, its own complaint about the question will be the more exact.
        suited = [key for key, model in models.items() if fits is None or len(models) == 1 or fits(model)]
        if len(suited) != 1:
            problem = "could each answer this" if suited else "each lack a name that this asks about"
            names = suited or list(models)
            hint = f"add `using {names[0]}`" if suited else "check the spelling, or add `using` to see which name"
            raise ReasonerError(f"{listed(names, 'and')} {problem}", self.node.span, hint)
        return models[suited[0]]
