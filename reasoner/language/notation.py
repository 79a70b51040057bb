"""From the nodes of `grammars/grammar.lark` to a grammar."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from reasoner.core.errors import (
    ReadError,
    ReasonerError,
    ReasonerWarning,
    counted,
    near,
    raise_together,
)
from reasoner.core.sources import Span
from reasoner.language.grammar import Grammar
from reasoner.language.rules import MAX_DEPTH, Category, Group, Item, Rule, Word
from reasoner.syntax.terms import Compound, Term, Variable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of

# How other books write the empty string. The first are taken as it where they stand alone; the others may be words.
EMPTIES = ("Λ", "ϵ", "ɛ")
OTHER_EMPTIES = (*EMPTIES, "λ", "ℇ", "є", "eps", "epsilon", "Epsilon", "lambda", "Lambda")
USUAL_CATEGORIES = {"Det", "Adj", "Adv", "Noun", "Verb", "Pronoun", "Prep", "Aux", "Conj", "Name", "Nominal"}


def read_grammar(node: Node) -> Grammar:
    """All of its errors are raised together."""
    lines = list(node.all("rule"))
    reader = RuleReader(
        {next(line.all("WORD")).text for line in lines},
        any(own.first("WEIGHT") for line in lines for own in line.all("alternative")),
    )
    rules: list[Rule] = []
    errors: list[ReasonerError] = []
    for line in lines:
        try:
            rules += reader.rules(line)
        except ReasonerError as error:
            errors.append(error.at(line.span))
    raise_together(errors)
    return Grammar(rules, doubts=list(reader.doubts.values()))


def longest(items: Sequence[Item]) -> float:
    """The most children that these can match."""
    lengths = (
        (float("inf") if item.repeat else max(map(longest, item.alternatives))) if isinstance(item, Group) else 1
        for item in items
    )
    return sum(lengths)


class RuleReader:
    """Reads the rules of one `grammar` block."""

    def __init__(self, heads: set[str], has_bracketed_weights: bool) -> None:
        self.heads = heads
        self.has_bracketed_weights = has_bracketed_weights
        self.arities: dict[str, int] = {}
        self.doubts: dict[str, ReasonerWarning] = {}
        self.words: list[Node] = []
        self.saw_category = False

    def rules(self, line: Node) -> list[Rule]:
        head = self.category(next(line.all("WORD")), line.first("brackets"), 0)
        leading = line.first("LEADING_WEIGHT")
        rules: list[Rule] = []
        for alternative in line.all("alternative"):
            written = self.weight_in(alternative)
            items = alternative.children[: -1 if written else None]
            if leading:
                if written or rules:
                    raise ReadError("a weight before a rule is for its one alternative", alternative.span)
                written = Node("NUMBER", [], line.source, leading.start, leading.end - 1)
            weight = number_of(written) if written else None
            if written and not 0 <= (weight or 0) <= 1:
                raise ReadError("a weight must be from 0 to 1", written.span)
            self.words, self.saw_category = [], False
            is_empty = len(items) == 1 and items[0].text in EMPTIES and items[0].text not in self.heads
            body = () if is_empty else self.sequence(items, 0)
            self.doubt_words()
            rules.append(Rule(head, body, weight, None, line.span))
        if line.children[-1].kind == "alternative":
            return rules
        from reasoner.language.meaning_notation import read_meaning

        meaning = read_meaning(line.children[-1], min(longest(rule.body) for rule in rules))
        return [rule._replace(meaning=meaning) for rule in rules]

    def weight_in(self, alternative: Node) -> Node | None:
        """After `@`, or in square brackets. Among other such weights, `[1]` is one too."""
        last = alternative.children[-1]
        is_whole = self.has_bracketed_weights and last.text in ("[1]", "[0]") and len(alternative.children) > 1
        if last.kind == "WEIGHT" or is_whole:
            return Node("NUMBER", [], last.source, last.start + 1, last.end - 1)
        return alternative.first("number")

    def doubt_words(self) -> None:
        """`John` with no rule is a word. So is `PP`, but it was hardly meant as one; nor is `Rel` in `NP → N Rel`."""
        for word in self.words:
            name = word.text
            if name in OTHER_EMPTIES:
                hint = f'nothing is written `ε`; write `"{name}"` if a word is meant'
                self.doubts.setdefault(name, ReasonerWarning(f"`{name}` has no rule, so it is a word", word.span, hint))
            is_code = name.isupper() and (len(name) > 1 or name in "NVP")
            if name[0].isupper() and name != "I" and (self.saw_category or is_code or name in USUAL_CATEGORIES):
                guess = "".join(f"did you mean `{other}`? Or " for other in near(name, self.heads)[:1])
                message = f"`{name}` looks like a category but has no rule, so it is a word"
                hint = f'{guess}write `"{name}"` if a word is meant'
                self.doubts.setdefault(name, ReasonerWarning(message, word.span, hint))

    def sequence(self, nodes: Sequence[Node], depth: int) -> tuple[Item, ...]:
        if depth > MAX_DEPTH:
            raise ReadError(f"a rule may be nested at most {MAX_DEPTH} deep", nodes[0].span)
        features = {name: after for name, after in pairwise(nodes) if touch(name, after)}
        taken = set(features.values())
        items: list[Item] = []
        for node in (node for node in nodes if node not in taken):
            last = features.get(node, node)
            core = last.children[0] if last.kind == "repeated" else last
            parts = (self.category(node, core, depth),) if node in features else self.part(core, depth)
            self.saw_category |= node in features
            if last.kind != "repeated":
                items += parts
            elif len(parts) == 1 and isinstance(parts[0], Group):
                items.append(parts[0]._replace(repeat=last.children[1].text))
            else:
                items.append(Group((parts,), False, last.children[1].text))
        return tuple(items)

    def part(self, node: Node, depth: int) -> tuple[Item, ...]:
        if node.kind == "WORD" and node.text in self.heads:
            self.saw_category = True
            return (Category(node.text),)
        if node.kind == "WORD":
            self.words.append(node)
            return (Word(node.text),)
        if node.kind in ("QUOTED", "STRING"):
            return tuple(map(Word, name_of(node).split()))
        if node.kind == "empty":
            return ()
        if len(node.children) > 1:
            hint = "features follow their category with no space; alternatives are separated by `|`"
            raise ReadError("a group cannot hold a comma", node.children[1].span, hint)
        alternatives = [self.sequence(sequence.children, depth + 1) for sequence in node.children[0].children]
        return (Group(tuple(alternatives), node.kind == "optional"),)

    def category(self, name: Node, brackets: Node | None, depth: int) -> Category:
        if brackets is None:
            return Category(name.text)
        features = self.features(brackets, depth)
        if (known := self.arities.setdefault(name.text, len(features))) != len(features):
            message = f"`{name.text}` has {counted(known, 'feature')} elsewhere, and {len(features)} here"
            raise ReadError(message, Span(name.source, name.start, brackets.end))
        return Category(name.text, features)

    def features(self, brackets: Node, depth: int) -> tuple[Term, ...]:
        if depth > MAX_DEPTH:
            raise ReadError(f"a feature may be nested at most {MAX_DEPTH} deep", brackets.span)
        found: list[Any] = []
        for choice in brackets.children:
            match [sequence.children for sequence in choice.children]:
                case [[Node("WORD") as name]] if name.text[0].isupper() or name.text[0] == "_":
                    found.append(Variable(name.text))
                case [[Node("WORD" | "QUOTED" | "STRING") as name]]:
                    found.append(name_of(name))
                case [[name, Node("brackets") as inner]] if touch(name, inner):
                    found.append(Compound(name.text, *self.features(inner, depth + 1)))
                case _:
                    hint = "features are separated by commas; a group has a space before its `(`"
                    raise ReadError("expected a feature, such as `sg`, `Num` or `f(X)`", choice.span, hint)
        return tuple(found)


def touch(name: Node, after: Node) -> bool:
    return name.kind == "WORD" and name.end == after.start and name.source.text[name.end] == "("
