"""What the function behind a verb is given: the statement, how it was put, and the knowledge to answer it from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError, a_model, did_you_mean, listed
from reasoner.core.limits import Limits
from reasoner.knowledge.options import option_nodes
from reasoner.prolog.builtins.system import check_readable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge
    from reasoner.knowledge.predicates import Predicates


def using_in(statement: Node) -> Node | None:
    """The name after `using`."""
    ending = statement.first("ending")
    using = ending and ending.first("using")
    return using and using.children[0]


@dataclass(frozen=True)
class Question:
    """One statement that is being run.

    `node` is its syntax tree, and `subject` what the row's `read` made of that. `explain` and `draw` say whether to
    show the working and the pictures. `limits` includes the question's own `timeout`; every long loop polls it.
    """

    knowledge: "Knowledge"
    node: Node
    subject: Any
    explain: bool
    limits: Limits
    draw: bool = False

    @property
    def predicates(self) -> "Predicates":
        """The Prolog program."""
        return self.knowledge.predicates

    @property
    def using(self) -> Node | None:
        """The name after `using`, if there is one."""
        return using_in(self.node)

    @property
    def manner(self) -> dict[str, Any]:
        """The keywords that tell an engine's function how the question was put."""
        return {"explain": self.explain, "draw": self.draw, "limits": self.limits}

    def define(self, name: str, kind: str, model: Any) -> None:
        """Give a model its name, until the file now being run is loaded again."""
        self.knowledge.define(name, kind, model)

    def option(self, name: str) -> Node | None:
        """Where this option was written, if it was: its name and its value are the children."""
        return option_nodes(self.node).get(name)

    def refuse(self, reason: str, *options: str) -> None:
        """Raise "`option` is REASON" at any of these that was given, for it would have no effect here."""
        for name in options:
            if written := self.option(name):
                raise ReasonerError(f"`{name}` is {reason}", written.span)

    def check_readable(self, path: str) -> None:
        """Raise if the knowledge base may not read this file, which another has named."""
        check_readable(self.knowledge.prolog, path, path)

    def target(self, written: Node) -> str:
        """The path of a file that the question wants written."""
        if not self.knowledge.prolog.trusted:
            raise ReasonerError("only a knowledge base made with `trusted=True` may write files", written.span)
        return written.source.resolve(name_of(written))

    def model(self, *kinds: str, fits: Callable[[Any], bool] | None = None, name: Node | None = None) -> Any:
        """The model called `name` or named after `using`; or else the only one of these kinds that `fits`."""
        models = {key: entry.model for key, entry in self.knowledge.models.items() if entry.kind in kinds}
        if named := name or self.using:
            key = name_of(named)
            if key in models:
                return models[key]
            if key in self.knowledge.models:
                raise ReasonerError(
                    f"`{key}` is {a_model(self.knowledge.models[key].kind)}, not {a_model(listed(kinds))}", named.span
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
