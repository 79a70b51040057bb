import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient

from tests.support import ROOT


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    pages = [data["text/html"] for data in outputs if "text/html" in data]
    assert any("image/svg+xml" in page for page in pages) and any("Who = ann" in page for page in pages)
    assert any(data.get("text/plain") == "Who = bob\nWho = ann" for data in outputs)
    assert any(data.get("text/plain") == "['bob', 'ann', 'eve']" for data in outputs)


@pytest.fixture
def shell():
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "reasoner")
    return shell


def test_a_cell_that_is_run_again_replaces_what_it_defined(shell):
    def run(text, cell):
        shell.get_parent = lambda: {"metadata": {"cellId": cell}}
        shell.run_cell_magic("kb", "", text)

    run("p(1).", "first")
    run("p(2).", "second")
    run("p(3).", "first")
    assert sorted(answer["X"] for answer in shell.user_ns["kb"].query("p(X)")) == [2, 3]


def test_an_error_stops_the_notebook_and_shows_no_traceback(shell, capsys):
    assert not shell.run_cell("%%kb rules\np(a b).").success
    shown = capsys.readouterr().out
    assert "<cell>:2:5" in shown and "Traceback" not in shown and "rules" in shell.user_ns
