"""Results as LaTeX. The parts use only amssymb, longtable, graphicx and color, and define nothing, to be pasted."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from reasoner.core.results import Result
from reasoner.core.views import Picture, Steps, Table, Text, Tree, View
from reasoner.render.drawings import Box, Label, Point, Stroke, drawing
from reasoner.render.pictures import MissingExtra
from reasoner.render.text import harmless, view_lines
from reasoner.render.trimming import trimmed_view

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amssymb}
\usepackage{longtable}
\usepackage{graphicx}
\usepackage{color}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\raggedright
\begin{document}
"""
ENDING = "\\end{document}\n"
LINE = 96  # About how many characters go across a page.
# In points. A larger picture is scaled down.
PAGE_WIDTH, PAGE_HEIGHT = 480, 600
# A wider table is cut into several, to fit the page.
MOST_COLUMNS = 14
# TeX has fixed buffers, so a longer text is cut short.
LONGEST_TEXT = 4000

MATHEMATICS = dict(
    pair.split(":")
    for pair in r"""
    ¬:\neg ∧:\land ∨:\lor →:\rightarrow ←:\leftarrow ↔:\leftrightarrow ⇒:\Rightarrow ⇔:\Leftrightarrow ↑:\uparrow
    ↓:\downarrow ∀:\forall ∃:\exists ⊢:\vdash ⊨:\models ⊤:\top ⊥:\bot □:\square ≠:\neq ≤:\leq ≥:\geq ≈:\approx ≡:\equiv
    ×:\times ·:\cdot •:\bullet ±:\pm −:- ∗:\ast ÷:\div ∞:\infty ∈:\in ∉:\notin ∅:\emptyset ∪:\cup ∩:\cap ⊂:\subset
    ⊆:\subseteq ∑:\sum ∏:\prod √:\surd ∝:\propto ∘:\circ ′:{}' ⟨:\langle ⟩:\rangle ✓:\checkmark ✗:\times °:{}^\circ
    <:< >:> |:| ●:\bullet ○:\circ ▲:\blacktriangle ◆:\blacklozenge ↦:\mapsto
    """.split()
)
MATHEMATICS |= {letter: "\\" + name for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", """
    alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi
    omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega""".split(), strict=True)}  # fmt: skip
MATHEMATICS |= {mark: f"{{}}_{digit}" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")}
MATHEMATICS |= {mark: f"{{}}^{digit}" for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
SPELLINGS = {character: f"${code}$" for character, code in MATHEMATICS.items()}
SPELLINGS |= {character: "\\" + character for character in "#$%&_{}"}
# Braces keep TeX from joining these to a neighbour, or from taking them for an argument of the line's end.
SPELLINGS |= {character: "{" + character + "}" for character in "[]*-`'"}
SPELLINGS |= {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r"\texttt{\char34}",
    "…": r"\ldots{}",
    "–": "--{}",
    "—": "---{}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
RULES = str.maketrans("─═│└├┌┐╔╗", "-=|`|..##")


def spelled(character: str) -> str:
    """A character that pdfLaTeX's own fonts lack is shown by its number."""
    if character in SPELLINGS:
        return SPELLINGS[character]
    if character.isspace() or character.isascii():
        return " " if character.isspace() else character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escaped(text: str) -> str:
    """A long run without spaces may be broken, and so may the source's line, which TeX limits."""
    text = harmless(unicodedata.normalize("NFC", text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"))
    runs = re.split(r"(\S{24})(?=\S)", text)
    code = "".join("".join(map(spelled, run)) + "\\allowbreak%\n" * (at % 2) for at, run in enumerate(runs))
    return re.sub(r"(?<!\\)\$\$", " ", code)


def fixed(lines: Iterable[str]) -> str:
    """Lines whose columns matter."""
    rows = (escaped(line.translate(RULES)).replace(" ", "\\ ") for line in lines)
    return "{\\ttfamily\\small\\parskip=0pt\n" + "".join(f"\\mbox{{}}{row}\\par\n" for row in rows) + "}"


def section(result: Result) -> str:
    """One question and its answer, as LaTeX."""
    parts = ["\\bigskip\\textbf{" + escaped(result.question) + "}\\nopagebreak"]
    for view in result.views():
        is_drawn = not isinstance(view, Tree) or any(view is picture for picture in result.pictures)
        parts.append(picture_latex(view) if is_drawn and isinstance(view, Picture) else view_latex(view))
    parts += (f"\\emph{{{escaped(text)}}}" for text in result.remarks())
    return "\n\n".join([*parts, ""])


def view_latex(view: View) -> str:
    view, note = trimmed_view(view)
    ending = f"\n\n\\emph{{{escaped(note)}}}" * bool(note)
    match view:
        case Text(text):
            return "\\\\\n".join(escaped(line).strip() or "\\mbox{}" for line in text.split("\n")) + ending
        case Steps(steps, title):
            return table(title, None, [(step.label, step.text, step.reason) for step in steps]) + ending
        case Table(columns, rows, title):
            groups = [slice(at, at + MOST_COLUMNS) for at in range(0, len(columns), MOST_COLUMNS)]
            return "\n".join(table(title, columns[part], [row[part] for row in rows]) for part in groups) + ending
        case Tree():
            return outline(view)
    return fixed(view_lines([view]))


def picture_latex(picture: Picture) -> str:
    """In LaTeX's own `picture` environment, which needs no other file. Without Graphviz a graph is a list."""
    try:
        drawn = drawing(picture)
    except MissingExtra:
        drawn = None
    if drawn is None:
        return view_latex(picture)
    scale = min(1, PAGE_WIDTH / (drawn.width or 1), PAGE_HEIGHT / (drawn.height or 1))
    shapes = "".join(f"{line}%\n" for shape in drawn.shapes for line in shape_latex(shape))
    heading = f"\\emph{{{escaped(drawn.title)}}}\\nopagebreak\n\n" * bool(drawn.title)
    size = f"({drawn.width:.0f},{drawn.height:.0f})"
    return f"{heading}\\scalebox{{{scale:.3f}}}{{\\unitlength=1pt\\begin{{picture}}{size}\n{shapes}\\end{{picture}}}}"


def shape_latex(shape: Stroke | Box | Label) -> Iterator[str]:
    """The environment has few slopes of its own, so a line is a rule that is turned."""

    def put(place: Point, colour: str, what: str) -> str:
        shares = ",".join(f"{int(colour[at : at + 2], 16) / 255:.2f}" for at in (1, 3, 5))
        return f"\\put({place[0]:.1f},{place[1]:.1f}){{\\makebox(0,0){{\\color[rgb]{{{shares}}}{what}}}}}"

    match shape:
        case Box((x, y), width, height, fill):
            yield put((x + width / 2, y + height / 2), fill, f"\\rule{{{width:.1f}pt}}{{{height:.1f}pt}}")
        case Label(middle, text, is_small, colour):
            yield put(middle, colour, ("\\footnotesize" if is_small else "") + f"\\sffamily{{}}{escaped(text)}")
        case Stroke(points, colour, width):
            for (x, y), (far_x, far_y) in pairwise(points):
                angle, length = math.degrees(math.atan2(far_y - y, far_x - x)), math.hypot(far_x - x, far_y - y)
                rule = f"\\rotatebox{{{angle:.1f}}}{{\\rule{{{length + width / 2:.1f}pt}}{{{width}pt}}}}"
                yield put(((x + far_x) / 2, (y + far_y) / 2), colour, rule)


def outline(root: Tree) -> str:
    lines, pending = [], [(root, 0)]
    while pending:
        tree, depth = pending.pop()
        note = f"\\quad\\emph{{{escaped(tree.note)}}}" * bool(tree.note)
        lines.append(f"\\hspace*{{{min(depth, 24) * 1.2:g}em}}{escaped(tree.heading)}{note}\\par")
        pending += [(child, depth + 1) for child in reversed(tree.children)]
    return "{\\parskip=0pt\n" + "\n".join(lines) + "}"


def table(title: str, columns: Sequence[str] | None, rows: Sequence[Sequence[str]]) -> str:
    """Narrow columns keep their width, and the wide ones share what is left of the line."""
    everything = [*([columns] if columns else []), *rows]
    widths = {at: max(map(len, column)) for at, column in enumerate(zip(*everything, strict=True)) if any(column)}
    heading = f"\\emph{{{escaped(title)}}}\\nopagebreak\n" * bool(title)
    if not widths:
        return heading
    room, share = float(LINE - 3 * len(widths)), float("inf")
    for done, width in enumerate(sorted(widths.values())):
        if width > room / (len(widths) - done):
            share = room / (len(widths) - done)
            break
        room -= width
    shapes = ["l" if width <= share else f"p{{{share / LINE:.3f}\\linewidth}}" for width in widths.values()]
    lines = [
        " & ".join("\\raggedright " * (widths[at] > share) + escaped(row[at]) for at in widths) + " \\tabularnewline"
        for row in everything
    ]
    if columns:
        lines.insert(1, "\\hline")
    return "\n".join([f"{heading}\\begin{{longtable}}[l]{{@{{}}{''.join(shapes)}@{{}}}}", *lines, "\\end{longtable}"])
