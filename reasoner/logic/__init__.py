"""Classical logic: normal forms, unification, proofs and models, on the formulas of `reasoner.syntax.formulas`.

Each name is imported when it is first used, so that a user of the unifier does not load the prover.
"""

from typing import TYPE_CHECKING

from reasoner.core.exports import lazily

if TYPE_CHECKING:
    from reasoner.logic.clauses import Premise as Premise
    from reasoner.logic.counting import models as models
    from reasoner.logic.deciding import decide as decide
    from reasoner.logic.normal_forms import normal_form as normal_form
    from reasoner.logic.prover import equivalent as equivalent
    from reasoner.logic.prover import prove as prove
    from reasoner.logic.prover import satisfiable as satisfiable
    from reasoner.logic.prover import valid as valid
    from reasoner.logic.symbolic import from_sympy as from_sympy
    from reasoner.logic.symbolic import to_sympy as to_sympy
    from reasoner.logic.truth_tables import truth_table as truth_table
    from reasoner.logic.unification import compose as compose
    from reasoner.logic.unification import more_general as more_general
    from reasoner.logic.unification import substitute as substitute
    from reasoner.logic.unification import unify as unify
    from reasoner.syntax.formula_reader import parse_formula as parse_formula

EXPORTS = {
    "logic.clauses": ("Premise",),
    "logic.counting": ("models",),
    "logic.deciding": ("decide",),
    "logic.normal_forms": ("normal_form",),
    "logic.prover": ("equivalent", "prove", "satisfiable", "valid"),
    "logic.symbolic": ("from_sympy", "to_sympy"),
    "logic.truth_tables": ("truth_table",),
    "logic.unification": ("compose", "more_general", "substitute", "unify"),
    "syntax.formula_reader": ("parse_formula",),
}
__all__, __dir__, __getattr__ = lazily(__name__, EXPORTS)
