"""Colours for the prompt, from the tokens of the Prolog grammar."""

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from reasoner.core.sources import Source
from reasoner.syntax._driver import Driver

STYLE = Style.from_dict(
    {
        "variable": "ansiyellow",
        "comment": "ansibrightblack",
        **dict.fromkeys(("quoted", "string", "codes"), "ansigreen"),
        **dict.fromkeys(("integer", "float", "based", "character"), "ansicyan"),
    }
)


class Highlighter(Lexer):
    """Gives each token of the text being typed its style."""

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        scanner = Driver("prolog", Source(document.text))
        fragments: StyleAndTextTuples = []
        start = 0
        while start < len(document.text):
            kind, end = scanner.token_at(start)
            fragments.append((f"class:{kind.lower()}" if kind else "", document.text[start:end]))
            start = end
        lines = list(split_lines(fragments))
        return lambda number: lines[number] if number < len(lines) else []
