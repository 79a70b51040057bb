import csv

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.formats.dimacs import read_dimacs
from tests.support import SHARED, needs_shared

DATA = SHARED / "data" / "dimacs"


@pytest.mark.parametrize(
    "text",
    [
        "c made by cnfgen\np cnf 3 2\n1 -2 0\n3 0\n",
        "c\ncnfgen\np  cnf\t3 2 \r\n 1\n-2\nc between\n0 3 0",
        "p cnf 3 2\n1 -2 0\n3 0\n%\n0\n\n",
        "p cnf 3 2\n1 -2 0\n3",
    ],
)
def test_files_as_they_are_distributed(tmp_path, text):
    (tmp_path / "a.cnf").write_text(text)
    assert read_dimacs(tmp_path / "a.cnf") == (3, [[1, -2], [3]])


@pytest.mark.parametrize(
    ("text", "complaint", "line"),
    [
        ("1 2 0\n", "expected the header", 1),
        ("p cnf 2 2\n1 2 0\n", "promises 2 clauses", 1),
        ("p cnf 2 2\n1 2 0\n-3 0\n", "only 2 variables", 3),
        ("p cnf 2 1\n1 x 0\n", "whole number", 2),
        ("p cnf 2 1\n1-2 0\n", "whole number", 2),
    ],
)
def test_bad_files_are_refused_at_their_place(tmp_path, text, complaint, line):
    (tmp_path / "a.cnf").write_text(text)
    with pytest.raises(ReasonerError, match=complaint) as caught:
        read_dimacs(tmp_path / "a.cnf")
    assert caught.value.line == line


@pytest.mark.parametrize("text", ["p cnf 2 3\n1 2 0 -1 0 -2 0", "p cnf 1 2\n1 0 0"])
def test_a_refutation_on_request(tmp_path, text):
    (tmp_path / "a.cnf").write_text(text)
    kb = KnowledgeBase(tmp_path / "a.cnf")
    assert kb.ask("satisfiable").status == "no"
    assert kb.ask("prove with proof = true").proof[-1].clause == "□"


@needs_shared
def test_satlib_statuses():
    with open(DATA / "expected.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            assert len(read_dimacs(DATA / row["file"]).clauses) == int(row["clauses"])
            if float(row["cadical_seconds"]) < 1:
                kb = KnowledgeBase(DATA / row["file"])
                assert kb.ask("satisfiable").status == ("yes" if row["status"] == "SAT" else "no")
                if row["status"] == "UNSAT" and float(row["cadical_seconds"]) < 0.02:
                    assert kb.ask("prove with proof = true").proof[-1].clause == "□"
