"""NLTK's context-free grammars, with probabilities (`.pcfg`) or without (`.cfg`)."""

from functools import cache

from reasoner.core.collector import collector_paused
from reasoner.core.errors import ReadError, ReasonerError, raise_together
from reasoner.core.sources import Source, Span
from reasoner.language import Category, Grammar, Rule, Word
from reasoner.syntax._driver import CURLY_QUOTES, Driver, UnexpectedToken
from reasoner.syntax.diagnosis import expectation
from reasoner.syntax.tree import Node


def read_grammar(source: Source) -> Grammar:
    """The grammar in a `.cfg` or `.pcfg` text."""
    with collector_paused():
        return Grammar(*read_rules(source))


def read_rules(source: Source) -> tuple[list[Rule], str | None]:
    """The rules, and the start if the file names one."""
    try:
        lines = Driver("nltk", source).tree(0).children
    except UnexpectedToken as error:
        raise complaint(error) from None
    text = source.text
    rules: list[Rule] = []
    errors: list[ReasonerError] = []
    start = None
    category = cache(Category)
    for line in lines:
        if line.kind == "directive":
            start = line.children[0]
            continue
        head, span = category(line.children[0].text), line.span
        body: list[Word | Category] = []
        weight = None
        for part in line.children[1:]:
            if part.kind == "CATEGORIES":
                body += map(category, text[part.start : part.end].split())
            elif part.kind == "WORD":
                body.append(Word(text[part.start + 1 : part.end - 1]))
            elif part.kind == "BAR":
                rules.append(Rule(head, tuple(body), weight, None, span))
                body, weight = [], None
            else:
                weight = probability(part, weight, errors)
        rules.append(Rule(head, tuple(body), weight, None, span))
    raise_together(errors)
    return rules, start_of(rules, start, source)


def start_of(rules: list[Rule], named: Node | None, source: Source) -> str | None:
    """The start, if the file names one. It raises if there is nothing to start from."""
    if not rules:
        raise ReadError("this file has no rule", Span(source, 0, 0), "a rule is written `S -> NP VP | 'word'`")
    if named and not any(rule.head.name == named.text for rule in rules):
        raise ReadError(f"the start, `{named.text}`, has no rule", named.span)
    return named.text if named else None


def probability(token: Node, earlier: float | None, errors: list[ReasonerError]) -> float:
    value = float(token.text[1:-1])
    if value > 1:
        errors.append(ReadError("a probability cannot be more than 1", token.span))
    elif earlier is not None:
        errors.append(ReadError("this alternative has a probability already", token.span, "is a `|` missing?"))
    return value


def complaint(error: UnexpectedToken) -> ReadError:
    span = error.span
    if span.text in ("'", '"'):
        return ReadError("this quote is never closed", span)
    if span.text and span.text in CURLY_QUOTES:
        return ReadError(f"`{span.text}` is a curly quote", span, "use straight quotes, `'` or `\"`")
    if span.text == "[" and "WEIGHT" in error.expected:
        return ReadError("expected a probability, such as `[0.5]`", span, "a grammar with features is a `.fcfg` file")
    found = "the end of the line" if not span.text.strip() else f"`{span.text[:40]}`"
    hint = "put a space before the arrow" if "->" in span.whole_line and "->" in error.expected.values() else None
    wanted = expectation({name.replace("CATEGORIES", "CATEGORY"): text for name, text in error.expected.items()})
    return ReadError(f"expected {wanted} before {found}", span, hint)
