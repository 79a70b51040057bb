"""`help`, from the table's rows and the functions' signatures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature

from reasoner.core.errors import ReasonerError, did_you_mean
from reasoner.core.options import described
from reasoner.core.results import Result
from reasoner.core.views import Table, Text, View
from reasoner.knowledge.options import parameters
from reasoner.knowledge.question import Question
from reasoner.knowledge.table import find_outside_topics, rows
from reasoner.knowledge.topic import ModelKind, Verb, function
from reasoner.prolog.manual import pages_on
from reasoner.syntax.values import name_of

PROLOG = (
    ("ancestor(tom, Who).", "a query; `;` asks for the next answer"),
    ("tell parent(tom, bob).", "adds a fact; a rule needs no `tell`"),
    ("explain QUESTION", "shows the working"),
    ("check QUESTION against { … }", "finds the first wrong step in your own working"),
    ("[file].", "loads file.pl or file.kb"),
    ("reload.", "loads the files that have changed"),
    ("listing.", "prints the program; listing(name) prints a part"),
    ("apropos(word).", "searches Prolog's library; help(append/3) describes a predicate"),
    ("halt.", "leaves, as Ctrl-D does; Ctrl-C stops a query"),
)


@dataclass(frozen=True, kw_only=True)
class Help(Result):
    """The pages that `help` shows."""

    kind = "help"
    pages: Sequence[View]

    def summary(self) -> Sequence[View]:
        return self.pages


def option_table(run: Callable[..., object]) -> Table:
    known = signature(run).parameters.values()
    defaults = {own.name: str(own.default).lower() for own in known if own.default not in (None, own.empty)}
    options = [(name, described(kind), defaults.get(name, "")) for name, kind in parameters(run).items()]
    return Table(("Option", "Value", "Default"), options)


def show_help(question: Question) -> Help:
    """List every statement, or describe the one that is named."""
    find_outside_topics()
    known: list[Verb | ModelKind] = [*rows(Verb), *rows(ModelKind)]
    topic = question.node.first("name")
    if topic is None:
        summaries: dict[str, list[str]] = {}
        for row in known:
            summaries.setdefault(f"{row.name} …" if isinstance(row, Verb) else f"{row.name} NAME {{ … }}", []).append(
                row.summary
            )
        lines = list(PROLOG)
        for form, texts in sorted(summaries.items(), key=lambda item: ("{" in item[0], item[0].lower())):
            lines += zip([form, *[""] * len(texts)], texts, strict=False)
        return Help(
            status="yes", pages=[Table(("Type", "It"), lines), Text("`help NAME.` gives options and an example.")]
        )
    pages: list[View] = []
    for row in known:
        if row.name == name_of(topic):
            pages.append(Text(f"{row.name} {row.summary}. For example:\n    " + row.example.replace("\n", "\n    ")))
            if isinstance(row, Verb):
                pages.append(option_table(function(row.run)))
    pages += [Text(f"{form} {summary}.") for form, summary in PROLOG if form.split()[0] == name_of(topic)]
    pages += map(Text, pages_on(question.knowledge.prolog, name_of(topic)))
    if not pages:
        hint = did_you_mean(name_of(topic), {row.name for row in known})
        raise ReasonerError(f"there is no statement called `{name_of(topic)}`", topic.span, hint)
    return Help(status="yes", pages=pages)
