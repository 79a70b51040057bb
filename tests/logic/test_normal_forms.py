from itertools import product
from random import Random

import pytest
import sympy

from reasoner import ReasonerError
from reasoner.core.limits import Limits
from reasoner.logic import Premise, from_sympy, normal_form, parse_formula, to_sympy, truth_table
from reasoner.logic.checker import instance
from reasoner.logic.clauses import variables_of
from reasoner.logic.interpretations import Model
from reasoner.logic.sat import SatSolver
from reasoner.logic.search import Problem
from reasoner.syntax.formulas import closure
from tests.logic.oracles import first_order, holds, proposition, random_formula
from tests.support import ask

ROWS = [
    {(name, 0): {()} for name, value in zip("PQRS", row, strict=True) if value} for row in product([1, 0], repeat=4)
]


def table(formula):
    return [holds(formula, 1, {}, row) for row in ROWS]


@pytest.mark.parametrize(("form", "simplify"), [("nnf", 0), ("cnf", 0), ("cnf", 1), ("dnf", 0), ("dnf", 1)])
def test_normal_forms_keep_the_truth_table(form, simplify):
    random = Random(0)
    for _ in range(100):
        formula = random_formula(random, 2, proposition)
        assert table(normal_form(formula, form, simplify=simplify).value) == table(formula)


def test_each_rewrite_has_a_labelled_line():
    steps = ask("explain cnf ∀x (P(x) ↔ ¬∃x (Q(x) ∧ R(x)))").explanation[0].steps
    names = ["Remove ↔", "Remove →", "Double negation", "De Morgan", "Rename apart", "Skolemise", "Drop ∀"]
    assert {*names, "Distribute ∨ over ∧"} <= {step.reason for step in steps}


def test_an_enormous_cnf_is_refused_but_the_prover_names_subformulas():
    text = " ∨ ".join(f"(A{n} ∧ B{n})" for n in range(60))
    with pytest.raises(ReasonerError, match="over the limit"):
        ask(f"cnf {text}")
    assert len(Problem([Premise(parse_formula(text))], Limits()).inputs) < 200
    assert ask(f"prove {text} ⊢ {' ∨ '.join(f'A{n}' for n in range(60))}").status == "proved"


def test_truth_tables_and_sympy_agree_with_brute_force():
    random = Random(1)
    for _ in range(60):
        formula = random_formula(random, 3, proposition)
        assert table(from_sympy(to_sympy(formula))) == table(formula)
        result = truth_table(*map(parse_formula, "PQRS"), formula)
        assert [row[result.columns.index(str(formula))] for row in result.rows] == table(formula)
    p, q, r = sympy.symbols("P Q R")
    for expression in p ^ q ^ r, sympy.ITE(p, q, r), sympy.Equivalent(p, q, r):
        assert not sympy.satisfiable(to_sympy(from_sympy(expression)) ^ expression)


def extends_to_clauses(problem, size, functions, relations):
    """Whether some meaning for the invented symbols satisfies the clauses, by grounding them over the domain."""
    signature, solver, numbers = problem.signature, SatSolver(), {}

    def number(*key):
        return numbers.setdefault(key, len(numbers) + 1)

    def cases(flat):
        """The values of terms written one after another, each with the Skolem values that it assumes."""
        states = [((), {})]
        for symbol in reversed(flat):
            arity, following = signature.arities[symbol] if symbol >= 0 else 0, []
            for stack, assumed in states:
                key, rest = (symbol, stack[:arity]), stack[arity:]
                if symbol in signature.invented and key not in assumed:
                    solver.add([[number(*key, value) for value in range(size)]])
                    following += [((value, *rest), assumed | {key: value}) for value in range(size)]
                else:
                    known = ~symbol if symbol < 0 else assumed.get(key)
                    following.append(
                        ((functions[signature.names[symbol], 0][()] if known is None else known, *rest), assumed)
                    )
            states = following
        return states

    for item in problem.inputs:
        variables = variables_of(item.clause)
        for values in product(range(size), repeat=len(variables)):
            clause = instance(item.clause, {v: (~value,) for v, value in zip(variables, values, strict=True)})
            for stack, assumed in cases([symbol for _, atom in clause for symbol in atom[1:]]):
                literals = [-number(*key, value) for key, value in assumed.items()]
                for positive, (symbol, *_) in clause:
                    row, stack = stack[: signature.arities[symbol]], stack[signature.arities[symbol] :]
                    if symbol in signature.invented:
                        literals.append(number(symbol, row) * (1 if positive else -1))
                    elif (row in relations.get((signature.names[symbol], len(row)), ())) == positive:
                        break
                else:
                    solver.add([literals])
    return solver.solve(Limits())


def test_the_provers_clauses_have_the_formulas_truth_table():
    random, named = Random(2), 0
    for _ in range(60):
        problem = Problem([Premise(formula := random_formula(random, 5, proposition))], Limits())
        named += bool(problem.signature.invented)
        assert [extends_to_clauses(problem, 1, {}, row) for row in ROWS] == table(formula)
    assert named > 20


def test_the_provers_clauses_have_the_formulas_small_models():
    random, truths = Random(3), []
    for _ in range(300):
        formula = random_formula(random, 5, first_order([("P", 1), ("R", 2)]), True)
        problem = Problem([Premise(formula)], Limits())
        functions = {("a", 0): {(): 0}, ("b", 0): {(): random.randrange(2)}}
        relations = {
            key: {r for r in product((0, 1), repeat=key[1]) if random.random() < 0.5} for key in [("P", 1), ("R", 2)]
        }
        truths.append(holds(closure(formula), 2, functions, relations))
        assert Model(2, functions, relations).satisfies(formula, Limits()) == truths[-1]
        assert extends_to_clauses(problem, 2, functions, relations) == truths[-1]
    assert 80 < sum(truths) < 220
