"""`check` of a parse: every tree of the sentence, in brackets and in any order."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from reasoner.core.errors import LimitReached, Mistake, ReadError
from reasoner.knowledge.question import Question
from reasoner.knowledge.work import Entry, Work, check_value
from reasoner.language.automaton import NONE
from reasoner.language.grammar import Grammar
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of
from reasoner.topics.language.questions import parse, sentence_and_grammar

# With features, the trees are listed to compare with, up to this many.
MOST_TREES = 20_000
NO_TREE = ("no", "none", "no parse")
EMPTY = ("ε", "Λ")


class Branch(NamedTuple):
    """A constituent of the student's tree: its category, and for each child whether it is a word, and its name."""

    category: str
    children: list[tuple[bool, str]]


def check(question: Question, work: Work, **options: Any) -> None:
    result, grammar = parse(question, **options), sentence_and_grammar(question)[1]
    if grammar.weighted and work.entries and work.entries[0].text[0] in "0123456789.":
        return check_value(result, work)
    allowed: Counter[str] | None = None
    if grammar.has_features and result.forest:
        if result.count > MOST_TREES:
            raise LimitReached("this sentence has too many trees to check", "steps")
        allowed = Counter(outline(re.sub(r"(?<=\S)\[\S*\]", "", tree)) for tree in result.forest.first(MOST_TREES))
    given: Counter[str] = Counter()
    for entry in work.each():
        if entry.text.lower() in NO_TREE:
            if result.count:
                raise Mistake("this sentence does have a tree")
            continue
        branches, words, text = tree_in(entry)
        check_tree(grammar, branches, words, result.words)
        if grammar.has_features and not (allowed and allowed[text]):
            raise Mistake("each step of this tree has a rule, but the features do not agree")
        given[text] += 1
        if given[text] > (allowed[text] if allowed else 1):
            raise Mistake("this tree has been given already")
    if (len(given) < len(allowed)) if allowed else given.total() < result.count:
        raise Mistake("each tree is right, but the sentence has another" if given else "there is no tree yet")


def outline(text: str) -> str:
    return " ".join(text.lower().replace('"', "").replace(")", " ) ").replace("(", " ( ").split())


def tree_in(entry: Entry) -> tuple[list[Branch], list[str], str]:
    """The constituents from the top down, the words, and the tree's `outline`."""
    parts = entry.parts[1:] if re.fullmatch(r"\d+[.:)]", entry.parts[0].text) else entry.parts
    if len(parts) != 1 or not is_bracket(parts[0]):
        raise ReadError("expected one tree in brackets, such as `(S (NP Tom) (VP sleeps))`", entry.span)
    branches, words, pieces = [], [], []
    pending: list[Node | None] = [parts[0]]
    while pending:
        if (node := pending.pop()) is None:
            pieces.append(")")
        elif is_bracket(node):
            children = list(children_of(node))
            branches.append(Branch(category_of(node), [(not is_bracket(own), name_in(own)) for own in children]))
            pieces.append(f"({branches[-1].category}")
            pending += [None, *reversed(children)]
        else:
            words.append(name_in(node))
            pieces.append(words[-1])
    return branches, words, outline(" ".join(pieces))


def is_bracket(node: Node) -> bool:
    return node.kind in ("round", "square")


def category_of(node: Node) -> str:
    if not node.children or node.children[0].kind != "WORD":
        raise ReadError("a bracket begins with its category", node.span)
    return node.children[0].text


def children_of(node: Node) -> Iterator[Node]:
    """Features in square brackets that touch the category are passed over, as they follow from the rest."""
    for child in node.children[1:]:
        is_features = child.kind == "square" and node.kind == "round" and child.start == node.children[0].end
        if not is_features and child.text not in EMPTY:
            yield child


def name_in(node: Node) -> str:
    return category_of(node) if is_bracket(node) else name_of(node) if node.kind == "STRING" else node.text


def check_tree(grammar: Grammar, branches: list[Branch], words: list[str], sentence: Any) -> None:
    automaton = grammar.automaton
    if branches[0].category != grammar.start:
        raise Mistake(f"a tree's root must be {grammar.start}, and this one's is {branches[0].category}")
    if [word.lower() for word in words] != [word.lower() for word in sentence]:
        raise Mistake(f"this tree's words are “{' '.join(words)}”, which is not the sentence")
    spellings = {word.lower(): word for word in sentence}
    for category, children in branches:
        state = automaton.categories.get(category)
        for is_word, name in children:
            symbol = (
                automaton.words.get(name, automaton.words.get(spellings[name.lower()]))
                if is_word
                else automaton.categories.get(name)
            )
            state = None if state is None or symbol is None else automaton.moves[state].get(symbol)
        if state is None or automaton.accepts[state] == NONE:
            raise Mistake(f"the grammar has no rule {category} → {' '.join(name for _, name in children) or 'ε'}")
