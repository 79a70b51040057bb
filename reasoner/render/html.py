"""Results as HTML, for a report or a notebook. A page runs no script and asks for nothing outside itself."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from reasoner.core.errors import counted
from reasoner.core.results import Failure, Result
from reasoner.core.views import Picture, Steps, Table, Text, Tree, View
from reasoner.render.pictures import MissingExtra, picture_bytes
from reasoner.render.text import harmless, view_lines
from reasoner.render.trimming import trimmed_view

LONGEST_OPEN = 24  # Lines of working.
LONGEST_UNBROKEN = 24  # Characters of a cell.
SMALLEST_SCALE = 0.7  # A picture that would shrink further scrolls.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def safe(text: str) -> str:
    return escape(harmless(text))


def style() -> str:
    return f"<style>{files(__package__).joinpath('report.css').read_text('utf-8')}</style>"


def page(title: str, sections: Iterable[str]) -> str:
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{safe(title)}</title>{style()}"
    )
    body = "\n".join([f"<h1>{safe(title)}</h1>", *sections])
    return f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body class="reasoner">{body}</body></html>\n'


def cell(result: Result) -> str:
    """One result, with its style, to stand in somebody else's page."""
    return f'<div class="reasoner cell">{style()}{section(result)}</div>'


def section(result: Result, output: str = "") -> str:
    """`output` is what the program wrote while it answered."""
    badge = f'<span class="status {safe(result.badge)}">{safe(result.badge.replace("_", " "))}</span>'
    parts = [f"<h2>{badge * bool(result.badge)}{safe(result.question)}</h2>", preformatted(output) if output else ""]
    if isinstance(result, Failure):
        return f"<section>{''.join(parts)}{preformatted(str(result.error), 'error')}</section>"
    if result.explanation:
        lines = sum(map(length, result.explanation))
        summary = f"<summary>Working, {counted(lines, 'line')}</summary>"
        opening = f'<details class="working"{" open" * (lines <= LONGEST_OPEN)}>'
        parts.append(f"{opening}{summary}{''.join(map(view_html, result.explanation))}</details>")
    if result.pictures:
        parts.append(f'<div class="pictures">{"".join(map(image, result.pictures))}</div>')
    parts += map(view_html, result.summary())
    parts += (f'<p class="text remark">{safe(remark)}</p>' for remark in result.remarks())
    return f"<section>{''.join(parts)}</section>"


def aside(text: str, kind: str = "") -> str:
    """A warning, or output that belongs to no question."""
    return f"<section>{preformatted(text, kind)}</section>"


def length(view: View) -> int:
    if isinstance(view, Steps | Table):
        return len(view.steps if isinstance(view, Steps) else view.rows)
    return sum(1 for _ in view_lines([view]))


def preformatted(text: str, kind: str = "") -> str:
    return f'<div class="scroll"><pre class="{kind}">{safe(text)}</pre></div>'


def view_html(view: View) -> str:
    view, note = trimmed_view(view)
    ending = f'<p class="text remark">{safe(note)}</p>' * bool(note)
    match view:
        case Text(text):
            return f'<p class="text">{safe(text)}</p>{ending}'
        case Steps(steps, title):
            rows = (
                f'<td class="label">{safe(step.label)}</td>{cells([step.text])}'
                f'<td class="reason">{safe(step.reason)}</td>'
                for step in steps
            )
            return table(title, "steps", rows) + ending
        case Table(columns, body, title):
            return table(title, "grid", [cells(columns, "th"), *map(cells, body)]) + ending
        case Tree():
            return preformatted("\n".join(view_lines([view])))
    return image(view)


def cells(texts: Sequence[str], tag: str = "td") -> str:
    return "".join(
        f'<{tag} class="{"long" if len(text) > LONGEST_UNBROKEN else "short"}">{safe(text)}</{tag}>' for text in texts
    )


def table(title: str, kind: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return (
        f'<p class="title">{safe(title)}</p>' * bool(title)
        + f'<div class="scroll"><table class="{kind}">{body}</table></div>'
    )


def image(picture: Picture) -> str:
    """As an image and not inline, so that two pictures' ids cannot clash."""
    sketch = "\n".join(view_lines([picture]))
    try:
        svg = picture_bytes(picture)
    except MissingExtra as error:
        return f'<div class="scroll"><pre>{safe(sketch)}</pre><p class="text remark">{safe(str(error))}</p></div>'
    points = re.search(rb'<svg[^>]*? width="([\d.]+)pt"', svg)
    least = round(float(points[1]) * 4 / 3 * SMALLEST_SCALE) if points else 0
    source = "data:image/svg+xml;base64," + b64encode(svg).decode()
    return f'<div class="scroll"><img alt="{safe(sketch[:1000])}" style="min-width: {least}px" src="{source}"></div>'
