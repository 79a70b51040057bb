"""A page's examples run in order, in one knowledge base, which its Python sees as `kb`.

A `text` block straight after another is what that prints. In a `console` block, `?- ` marks what is typed.
"""

import re
import runpy

import pytest

from reasoner import KnowledgeBase
from reasoner.core.sources import Source
from reasoner.knowledge.base import knowledge_of
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.script import Script
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import ModelKind, Verb
from tests.support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(kb|python|console)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)


def printed(results):
    return "".join(f"{result}\n" for result in results)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "kb").symlink_to(ROOT / "kb")
    monkeypatch.chdir(tmp_path)
    kb = KnowledgeBase(trusted=True)
    names = {"kb": kb}
    for language, example, shown in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            capsys.readouterr()
            exec(example, names)
            assert capsys.readouterr().out == shown or not shown
        elif language == "kb":
            results = kb.tell(example)
            assert printed(results) == shown or not shown
        else:
            for typed, answer in re.findall(r"^\?- (.*)\n((?:(?!\?- ).*\n)*)", example, re.MULTILINE):
                assert (
                    printed(knowledge_of(kb).collect(lambda runner, text=typed: runner.run(Source(text), True)))
                    == answer
                )


@pytest.mark.parametrize("row", [*rows(Verb), *rows(ModelKind)], ids=lambda row: row.example[:30])
def test_the_example_that_help_gives_is_in_the_language(row):
    assert Script(Knowledge().prolog, Source(row.example), True).read().statements


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([\w./]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], (
                    page.name
                )


def test_the_index_of_algorithms_names_real_functions():
    index = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("## Where each algorithm is")[2]
    names = re.findall(r"`(\w+(?:\.\w+)+)`", index)
    assert names
    for name in names:
        path, parts = ROOT / "reasoner", name.split(".")
        while path.is_dir():
            path /= parts.pop(0)
        source = path.with_suffix(".py").read_text("utf-8")
        assert all(re.search(rf"(def|class) {part}\b", source) for part in parts), name


def test_the_page_of_options_is_as_the_declarations_give_it():
    manual = runpy.run_path(str(ROOT / "tools" / "manual.py"))
    assert manual["OPTIONS"].read_text("utf-8") == manual["options_page"](), "run `python tools/manual.py`"
