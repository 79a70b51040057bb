"""The generated parts of the manual.

    python tools/manual.py          rewrites docs/options.md from the verbs' declarations

MkDocs also loads this file for its hooks, which add the README, the changelog and the examples to the site.
"""

from pathlib import Path

from reasoner.knowledge.commands.help import option_table
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import Verb, function

ROOT = Path(__file__).resolve().parent.parent
OPTIONS = ROOT / "docs" / "options.md"
OPENING = """# Every question and its options

Options follow `with`, as in `search A to B with method = astar, timeout = 5.` Each topic's page says what they mean.
An option with no default here has one that depends on the problem. `help search.` prints the same at the prompt.

<!-- Written by tools/manual.py from the declarations. Edit those, and run `make docs`. -->
"""
# Files from outside docs/, by their place in the site.
ADDED = {"index.md": "README.md", "CHANGELOG.md": "CHANGELOG.md", "CONTRIBUTING.md": "CONTRIBUTING.md"}


def table_row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def options_page() -> str:
    lines, last = [OPENING], None
    for verb in sorted(rows(Verb), key=lambda verb: verb.name.lower()):
        if verb.name != last:
            lines.append(f"## `{(last := verb.name)}`\n")
        lines.append(f"`{verb.name}` {verb.summary}.\n\n```\n{verb.example}\n```\n")
        table = option_table(function(verb.run))
        if table.rows:
            body = [table_row([f"`{name}`", value, default]) for name, value, default in table.rows]
            lines.append("\n".join([table_row(list(table.columns)), "|---|---|---|", *body, ""]))
    return "\n".join(lines)


def on_files(files, config):
    from mkdocs.structure.files import File

    for place, name in ADDED.items():
        text = (ROOT / name).read_text("utf-8").replace("](docs/", "](")
        files.append(File.generated(config, place, content=text))
    for path in ROOT.glob("kb/*.kb"):
        files.append(File.generated(config, f"kb/{path.name}", abs_src_path=str(path)))
    return files


def on_page_markdown(markdown, **_):
    """What is beside docs/ in the repository is inside the site."""
    return markdown.replace("](../README.md", "](index.md").replace("](../", "](")


if __name__ == "__main__":
    OPTIONS.write_text(options_page(), "utf-8")
