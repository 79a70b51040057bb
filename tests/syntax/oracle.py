"""Lark itself, run on the same grammar, as the oracle for the compiled driver."""

from functools import cache

from lark import Token, Tree

from reasoner.core.sources import Source
from reasoner.syntax._driver import Driver, grammar_named, stand_in
from reasoner.syntax.export import load
from tests.support import ROOT


class BracketsContinueLines:
    always_accept = ("_NEWLINE",)

    def process(self, tokens):
        depth = 0
        for token in tokens:
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if not (token.type == "_NEWLINE" and depth > 1):
                yield token


@cache
def lark_parser(grammar):
    return load(ROOT / "grammars" / f"{grammar}.lark", postlex=BracketsContinueLines())


def lark_shape(grammar, text):
    def shape(part):
        if isinstance(part, Token):
            return part.type.rpartition("__")[2], part.start_pos, part.end_pos
        assert isinstance(part, Tree)
        return part.data.rpartition("__")[2], [shape(child) for child in part.children]

    named = grammar_named(grammar).tables["classes"]
    return shape(
        lark_parser(grammar).parse("".join(c if c.isascii() or ord(c) in named else stand_in(c) for c in text))
    )


def driver_shape(grammar, text):
    def shape(node):
        return (node.kind, node.start, node.end) if node.kind.isupper() else (node.kind, [*map(shape, node.children)])

    return shape(Driver(grammar, Source(text)).tree(0))
