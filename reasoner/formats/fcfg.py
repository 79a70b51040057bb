"""NLTK's feature grammars (`.fcfg`).

There features have names, and here they have places. So each category gets a place for every feature that any of its
uses has, and one that a use leaves out is `_`:

    NP[NUM=?n] -> Det[NUM=?n] N[NUM=?n, +COUNT]        NP(N) → Det(N) N(N, true)
    N[NUM=pl] -> 'dogs'                                N(pl, _) → dogs

A nested structure is a term with a place for every feature that any nested one has. The slash of `S/NP` is one more
feature, which is `none` where it is left out. A term of logic, `<…>`, is kept as its text and its variables.
"""

import re

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source
from reasoner.formats.nltk import complaint, start_of
from reasoner.language import Category, Grammar, Rule, Word
from reasoner.language.rules import MAX_DEPTH
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.terms import Compound, Term, Variable
from reasoner.syntax.tree import Node

SLASH, KIND, NESTED = "/", "", "[]"
ANYTHING = Variable("_")
TRUTHS = {"+": "true", "-": "false", "True": "true", "False": "false"}
# The category above a start that has features of its own.
TOP = "Start"


def read_grammar(source: Source) -> Grammar:
    """The grammar in a `.fcfg` text."""
    try:
        whole = Driver("fcfg", source).tree(0)
    except UnexpectedToken as error:
        raise complaint(error) from None
    productions = list(whole.all("production"))
    named = [line.children[0] for line in whole.all("directive")]
    places = Places([*named, *(part for line in productions for part in line.all("category"))])
    rules = []
    for line in productions:
        head = places.category(line.children[0])
        body: list[Word | Category] = []
        for part in *line.children[1:], None:
            if part is None or part.kind == "BAR":
                rules.append(Rule(head, tuple(body), None, None, line.span))
                body = []
            else:
                body.append(Word(part.text[1:-1]) if part.kind == "WORD" else places.category(part))
    start = start_of(rules, named[-1].children[0] if named else None, source)
    wanted = places.category(named[-1] if named else productions[0].children[0])
    if all(isinstance(feature, Variable) for feature in wanted.features):
        return Grammar(rules, start)
    top = TOP + "'" * (TOP in places.names)
    return Grammar([Rule(Category(top), (wanted,), None, None, rules[0].span), *rules], top)


def features_of(node: Node) -> dict[str, Node]:
    """Those of a category or a structure, by name. A flag's node is its sign."""
    found: dict[str, Node] = {}
    structure = node if node.kind == "structure" else node.first("structure")
    for feature in structure.children if structure else ():
        name, value = feature.children[:: -1 if feature.kind == "flag" else 1]
        if found.setdefault(name.text, value) is not value:
            raise ReadError(f"the feature `{name.text}` is given twice", feature.span)
    if node.kind == "category" and len(node.children) > 1 and node.children[-1].kind != "structure":
        found[SLASH] = node.children[-1]
    return found


def is_structure(node: Node, name: str) -> bool:
    return node.kind == "structure" or node.kind == "category" and (len(node.children) > 1 or name == SLASH)


class Places:
    """The features that each category has, in order; and under `NESTED`, those of the structures inside them."""

    def __init__(self, categories: list[Node]) -> None:
        self.names: dict[str, dict[str, None]] = {NESTED: {KIND: None}}
        pending = [(node.children[0].text, node, 0) for node in reversed(categories)]
        while pending:
            owner, node, depth = pending.pop()
            if depth > MAX_DEPTH:
                raise ReadError(f"a feature may be nested at most {MAX_DEPTH} deep", node.span)
            features = features_of(node)
            self.names.setdefault(owner, {}).update(dict.fromkeys(features))
            pending += [(NESTED, value, depth + 1) for name, value in features.items() if is_structure(value, name)]

    def category(self, node: Node) -> Category:
        name = node.children[0].text
        return Category(name, self.values(name, node))

    def values(self, owner: str, node: Node) -> tuple[Term, ...]:
        own = {name: self.value(value, name) for name, value in features_of(node).items()}
        own |= {KIND: node.children[0].text} if node.kind == "category" else {}
        return tuple(own.get(name, "none" if name == SLASH else ANYTHING) for name in self.names[owner])

    def value(self, node: Node, name: str) -> Term:
        if is_structure(node, name):
            return Compound("f", *self.values(NESTED, node))
        if node.kind == "VARIABLE":
            # After a slash, a variable stands for some category, and not for the lack of one.
            own = Variable(node.text)
            return (
                Compound("f", *(own if at == KIND else ANYTHING for at in self.names[NESTED])) if name == SLASH else own
            )
        if node.kind == "EXPRESSION":
            if re.fullmatch(r"<\?\w+>", node.text):
                return Variable(node.text[1:-1])
            variables = [Variable(own) for own in re.findall(r"\?\w+", node.text)]
            text = re.sub(r"\?\w+", "?", node.text)
            return Compound(text, *variables) if variables else text
        return node.text[1:-1] if node.kind == "WORD" else TRUTHS.get(node.text, node.text)
