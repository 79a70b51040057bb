"""The Markdown of a sheet's `%%` lines, as HTML and as LaTeX. Any HTML or LaTeX in it stays text."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reasoner.render.latex import escaped, fixed, table
from reasoner.render.text import harmless

HEADINGS = {"h1": "section", "h2": "subsection"}
# What each of the parser's tokens that has no text of its own becomes.
MARKUP = {
    "paragraph_close": "\n\n",
    "heading_close": "}\n",
    "bullet_list_open": "\\begin{itemize}\n",
    "bullet_list_close": "\\end{itemize}\n",
    "ordered_list_open": "\\begin{itemize}\n",
    "ordered_list_close": "\\end{itemize}\n",
    "blockquote_open": "\\begin{quote}\n",
    "blockquote_close": "\\end{quote}\n",
    "hr": "\\noindent\\rule{\\linewidth}{0.4pt}\n\n",
    "em_open": "\\emph{",
    "em_close": "}",
    "strong_open": "\\textbf{",
    "strong_close": "}",
    "softbreak": "\n",
    "hardbreak": "\\newline\n",
}
# LaTeX nests its lists only so deep.
DEEPEST = 4


@cache
def parser() -> MarkdownIt:
    """A page asks for nothing outside itself, so there are no images."""
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def as_html(text: str) -> str:
    return f'<div class="prose">{parser().render(harmless(text))}</div>'


def as_latex(text: str) -> str:
    parts: list[str] = []
    rows: list[list[str]] | None = None
    depth = 0
    for token in parser().parse(text):
        if token.type.startswith(("bullet_list", "ordered_list", "blockquote")):
            depth += token.nesting
            parts.append(MARKUP[token.type] * (depth + (token.nesting < 0) <= DEEPEST))
        elif token.type == "table_open":
            rows = []
        elif rows is None:
            parts.append(piece(token))
        elif token.type == "table_close":
            parts.append(table("", rows[0], rows[1:]) + "\n\n")
            rows = None
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append("".join(child.content for child in token.children or ()))
    return "".join(parts)


def piece(token: Token) -> str:
    match token.type:
        case "inline":
            return "".join(map(piece, token.children or ()))
        case "text":
            return escaped(token.content)
        case "code_inline":
            return f"\\texttt{{{escaped(token.content)}}}"
        case "fence" | "code_block":
            return fixed(token.content.rstrip("\n").split("\n")) + "\n\n"
        case "heading_open":
            return f"\\{HEADINGS.get(token.tag, 'subsubsection')}*{{"
        case "list_item_open":
            return f"\\item[{token.info}.] " if token.info else "\\item{} "
    return MARKUP.get(token.type, "")
