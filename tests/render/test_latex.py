import subprocess

import pytest

from reasoner.core.views import Step, Steps, Table, Text, Tree
from reasoner.render.latex import ENDING, PREAMBLE, view_latex
from tests.support import ROOT, needs_peer, reasoner

pytestmark = [needs_peer("pdflatex"), needs_peer("pdftotext")]


def compiled(document, folder):
    """The text of the PDF."""
    (folder / "a.tex").write_text(document)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=120)
    assert run.returncode == 0, run.stdout[-1500:]
    return subprocess.run(["pdftotext", "-layout", "a.pdf", "-"], cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", ["tour", "logic", "probability"])
def test_examples_compile(name, tmp_path):
    run = reasoner(ROOT / "kb" / f"{name}.kb", "--latex")
    assert run.returncode == 0 and run.stdout.isascii() and len(compiled(run.stdout, tmp_path)) > 1000


def test_a_proof_reads_as_it_does_on_the_terminal(tmp_path):
    text = compiled(reasoner("--latex", "-e", "write(hello), nl. prove P, P → Q ⊢ Q.").stdout, tmp_path)
    assert "¬P ∨ Q" in text and "Negated query" in text and "\nhello" not in text


def test_users_text_stays_text(tmp_path):
    awkward = ["\\input{absent}", "[1em]", "*", "100% & #1", "$$", "$∀$", "^^41", "a--b", "\\end{document}", "}", ""]
    everything = "".join(map(chr, [*range(1, 0x250), *range(0x370, 0x400), *range(0x2000, 0x2300), 0x4E2D, 0x1F600]))
    views = [
        Table(["[x]", "b"], [[text, text] for text in awkward], "%"),
        Steps([Step(text, text, text) for text in awkward]),
        Text("\n".join(awkward)),
        Tree("~", [Tree(text, note=text) for text in awkward]),
        Text(everything),
        Table(list("abcdefghij" * 5), [["x" * 3000] * 50]),
        Table(["a"], []),
        Text("the end"),
    ]
    text = compiled(PREAMBLE + "\n\n".join(map(view_latex, views)) + ENDING, tmp_path)
    for shown in "\\input{absent}", "[1em]", "100% & #1", "a--b", "$∀$":
        assert text.count(shown) == 8
    assert "[U+4E2D]" in text and "the end" in text
