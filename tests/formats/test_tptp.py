import csv

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.limits import Limits
from reasoner.formats.tptp import read_tptp
from reasoner.logic import Premise, prove
from reasoner.logic.search import Problem, Turns
from reasoner.syntax.formulas import Not, closure
from tests.logic.oracles import e_refutes, holds
from tests.support import SHARED, needs_peer, needs_shared, reasoner

DATA = SHARED / "data" / "tptp"
# Their collection calls them theorems, but they lack premises.
NOT_THEOREMS = ["Problems/bushy/filter_1__t42_filter_1.p", "Problems/bushy/yellow_6__t15_yellow_6.p"]
SOCRATES = """fof(men, axiom, ! [X] : (man(X) => mortal(X))).
cnf('the man', hypothesis, man('Socrates') | $false, file('a.p', [b:c])).
fof(1, conjecture, ? [Y] : (mortal(Y) & "a" != "b")).
"""


def written(folder, text, name="problem.p"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


def test_szs_output_is_tptp_again(tmp_path):
    output = reasoner("--szs", written(tmp_path, SOCRATES)).stdout
    assert output.startswith("% SZS status Theorem for problem.p\n% SZS output start CNFRefutation")
    assert "⊥" in [str(premise.formula) for premise in read_tptp(written(tmp_path, output, "proof.p")).premises]


def test_includes_are_beside_above_or_under_the_variable(tmp_path, monkeypatch):
    written(tmp_path, "fof(a, axiom, a). fof(unwanted, axiom, ~a).", "top/sub/a.ax")
    written(tmp_path, "fof(b, axiom, b).", "top/Axioms/b.ax")
    written(tmp_path, "fof(c, axiom, c).", "library/c.ax")
    monkeypatch.setenv("TPTP", str(tmp_path / "library"))
    path = written(tmp_path, "include('a.ax', [a]). include('Axioms/b.ax'). include('c.ax').", "top/sub/p.p")
    assert [premise.name for premise in read_tptp(path).premises] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tff(t, type, a: $i).", "typed TPTP"),
        ("fof(a, axiom, p & q | r).", "brackets"),
        ("fof(a, axiom, p)", "end of the file"),
        ("fof(a, axoim, p).", "not a role"),
        ("fof(a, axiom, $less(1, 2)).", "no arithmetic"),
        ("include('absent.ax').", "cannot find"),
        ("include('problem.p').", "includes itself"),
        ("fof(a, axiom, " + "~" * 9000 + "p).", "deep"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_files_are_refused_at_their_place(tmp_path, text, complaint):
    with pytest.raises(ReasonerError) as caught:
        KnowledgeBase(written(tmp_path, "% a comment\n" + text))
    assert complaint in str(caught.value)
    assert caught.value.line == 2


@needs_shared
def test_no_status_is_wrong_and_the_classics_are_solved():
    with open(DATA / "expected.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["problem"] not in NOT_THEOREMS]
    for row in rows:
        required = "pelletier" in row["problem"] or "syntax" in row["problem"]
        problem = read_tptp(DATA / row["problem"])
        status = prove(problem.goal, problem.premises, limits=Limits(10 if required else 0.1)).szs
        allowed = [row["status"]] if required else [row["status"], "Timeout"]
        assert status.replace("ContradictoryAxioms", "Theorem") in allowed, row["problem"]


@needs_shared
@needs_peer("eprover")
@pytest.mark.parametrize("name", NOT_THEOREMS)
def test_problems_that_lack_premises_have_counter_models(name):
    problem = read_tptp(DATA / name)
    premises = [*problem.premises, Premise(Not(problem.goal))]
    model = Turns({Problem(premises, Limits(20)).find_model(): 1}).first().model
    formulas = [closure(premise.formula) for premise in premises]
    assert all(holds(formula, model.size, model.functions, model.relations) for formula in formulas)
    assert e_refutes(formulas) is not True
