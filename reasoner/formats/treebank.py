"""Tagged sentences: CoNLL-U, and `word/TAG` text."""

import re
from typing import Literal

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source, Span
from reasoner.probability.tagger import Sentence, Treebank
from reasoner.syntax._driver import Driver, UnexpectedToken

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def read_conllu(source: Source, tags: Literal["upos", "xpos"] = "upos") -> Treebank:
    """Multiword ranges (`3-4`) and empty nodes (`8.1`) are not words."""
    from conllu.exceptions import ParseException
    from conllu.parser import parse_line

    sentences: list[list[tuple[str, str]]] = [[]]
    for number, line in enumerate(source.text.split("\n"), 1):
        if not line.strip():
            sentences.append([])
        elif not line.lstrip().startswith("#"):
            try:
                # The library takes a short row, and would split a word at two spaces.
                if (count := len(line.rstrip().split("\t"))) != len(COLUMNS):
                    raise ParseException(f"a row needs {len(COLUMNS)} columns between tabs, and this has {count}")
                token = parse_line(re.sub(" +", " ", line.strip()), COLUMNS[:5])
                if isinstance(token["id"], tuple):
                    continue
                if token["id"] != len(sentences[-1]) + 1:
                    raise ParseException(f"expected word {len(sentences[-1]) + 1}; a blank line ends each sentence")
                if token[tags] in (None, "", "_"):
                    raise ParseException(f"this word has no {tags.upper()} tag")
            except ParseException as error:
                raise ReadError(str(error), source.line_span(number)) from None
            sentences[-1].append((token["form"], token[tags]))
    return treebank(source, [*filter(None, sentences)])


def read_tagged(source: Source) -> Treebank:
    try:
        lines = Driver("tagged", source).tree(0).children
    except UnexpectedToken as error:
        raise ReadError("expected a word with its tag, such as `flies/N`", error.span) from None
    parts = ([token.text.rpartition("/") for token in line.children] for line in lines)
    return treebank(source, [[(word, tag) for word, _, tag in line] for line in parts])


def treebank(source: Source, sentences: list[Sentence]) -> Treebank:
    if not sentences:
        raise ReadError("this file has no tagged sentence", Span(source, 0, 0))
    return Treebank(sentences)
