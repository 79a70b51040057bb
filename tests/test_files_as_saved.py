"""Files as Windows, editors, spreadsheets and slides make them give the answers of clean ones."""

import re

import pytest

from benchmarks.workloads import WORKLOADS
from reasoner import KnowledgeBase, ReasonerError
from tests.support import ROOT

QUOTED = r"""(%.*|"[^"\n]*"|(?<!\w)'[^'\n]*'|0'.)"""


def outside_quotes(text, old, new):
    return "".join(part if at % 2 else re.sub(old, new, part) for at, part in enumerate(re.split(QUOTED, text)))


SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}
TYPINGS = {
    "no-break spaces": lambda text: outside_quotes(text, " ", "\xa0").encode(),
    "minus and asterisk": lambda text: outside_quotes(
        outside_quotes(text, r"(?<= )-(?=[ \d])", "−"), r"(?<=[\w )])\*(?=[ \w(])(?!\n)", "∗"
    ).encode(),
}


def answers(path, data, question=""):
    path.write_bytes(data)
    kb = KnowledgeBase()
    results = kb.load(path) + ([kb.ask(question)] if question else [])
    return [result.to_json() | {"question": ""} for result in results]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("example", sorted(ROOT.glob("kb/*.kb")), ids=lambda path: path.stem)
def test_examples(example, tmp_path):
    text, path = example.read_text("utf-8"), tmp_path / example.name
    clean = answers(path, text.encode())
    for name, save in [("UTF-16", SAVINGS["UTF-16"]), *TYPINGS.items()]:
        assert answers(path, save(text)) == clean, name


@pytest.mark.parametrize("work", [w for w in WORKLOADS if w.question and w.suffix != ".kb"], ids=lambda w: w.name)
def test_other_formats(work, tmp_path):
    size, path = 900, tmp_path / f"input{work.suffix}"
    text, question = work.make(size), work.question(size) if callable(work.question) else work.question
    for name, save in SAVINGS.items():
        assert answers(path, save(text), question) == answers(path, text.encode(), question), name


def test_windows_1252(tmp_path):
    text = "likes('José', 'café').\n?- likes(Who, What).\nvalid ¬¬P -> P.\n"
    assert answers(tmp_path / "a.kb", text.encode("cp1252")) == answers(tmp_path / "a.kb", text.encode())


def test_lookalikes_in_numbers_and_in_quotes():
    kb = KnowledgeBase()
    kb.tell("network n { P(A) = 1 − 2 ∗ 25e−2 }")
    assert kb.ask("P(A)").value == 0.5 and kb.ask("unify f(−3, '−'), f(x, y)").unifier == {"x": "-3", "y": "'−'"}


@pytest.mark.parametrize("path", [r"C:\users\ann\days.csv", r"data\table.csv"])
def test_a_windows_path_with_single_backslashes_is_told_what_to_write(path):
    with pytest.raises(ReasonerError) as caught:
        KnowledgeBase(trusted=True).tell(f'load "{path}".')
    assert "`/`" in caught.value.hint
