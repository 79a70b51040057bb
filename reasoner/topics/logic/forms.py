"""Truth tables, normal forms, unifiers and substitutions."""

from functools import reduce

from reasoner.core.results import Result
from reasoner.knowledge.question import Question
from reasoner.logic import unification
from reasoner.logic.normal_forms import Form, normal_form
from reasoner.logic.results import Composition, Generality
from reasoner.logic.truth_tables import truth_table
from reasoner.logic.unifier_steps import unification_result, written


def truthtable(question: Question) -> Result:
    if question.node.first("turnstile"):
        return truth_table(*question.subject[:-1], conclusion=question.subject[-1], limits=question.limits)
    return truth_table(*question.subject, limits=question.limits)


def converted(question: Question, form: Form, simplify: bool) -> Result:
    return normal_form(question.subject[0], form, simplify=simplify, explain=question.explain, limits=question.limits)


def cnf(question: Question, *, simplify: bool = False) -> Result:
    return converted(question, "cnf", simplify)


def dnf(question: Question, *, simplify: bool = False) -> Result:
    return converted(question, "dnf", simplify)


def nnf(question: Question) -> Result:
    return converted(question, "nnf", False)


def unify(question: Question) -> Result:
    return unification_result(*question.subject, explain=question.explain)


def compose(question: Question) -> Result:
    return Composition(substitution=written(reduce(unification.compose, question.subject)))


def moregeneral(question: Question) -> Result:
    theta = unification.more_general(*question.subject)
    return Generality(status="no") if theta is None else Generality(status="yes", substitution=written(theta))
