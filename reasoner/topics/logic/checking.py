"""`check` of a proof, a normal form or a unifier: reads the student's entries, and hands them to `logic/tutor`."""

from typing import Any

from reasoner.core.errors import Mistake, ReadError
from reasoner.knowledge.question import Question
from reasoner.knowledge.work import Work
from reasoner.logic.arithmetic import ROUNDS, arithmetic_atoms, lemmas
from reasoner.logic.clauses import Premise
from reasoner.logic.prover import TEXTBOOK, with_default_timeout
from reasoner.logic.tutor.forms import check_conversion, check_unifier, flat, unfinished
from reasoner.logic.tutor.refutations import Claim, Refutation, Rule
from reasoner.logic.tutor.resolving import literals_of
from reasoner.logic.tutor.skolems import function_symbols, variable_names
from reasoner.logic.unification import Substitution
from reasoner.syntax.formula_reader import read_formula, read_term
from reasoner.syntax.formulas import And, Formula, Not, Or, joined, subterms
from reasoner.syntax.terms import Variable
from reasoner.syntax.tree import Node
from reasoner.topics.logic.axioms import CONJECTURES
from reasoner.topics.logic.program import ProgramPremises
from reasoner.topics.logic.proving import all_axioms

# The beginnings of the words that name each rule. The first that a reason has decides.
RULE_WORDS: dict[Rule, tuple[str, ...]] = {
    "negated query": ("neg",),
    "equality": ("paramod", "rewrit", "demod", "superpos", "reflex", "equal"),
    "premise": ("premis", "axiom", "hypothes", "assum", "kb", "arithm"),
    "input": ("given", "input", "definition", "clause"),
    "instance": ("factor", "instan", "simplif", "merg"),
    "resolution": ("res", "modus", "mp", "hyper"),
    "case": ("case",),
    "splitting": ("split",),
}
FILLERS = ("from", "and", "with", "by", "on", "of", "line", "lines", "using")
NO_UNIFIER = ("no", "none", "fail", "fails", "failure", "no unifier")


def premises_of(question: Question) -> list[Premise]:
    """With the negated goal last."""
    goal, written = question.subject
    if goal is None and (conjectures := question.knowledge.remembered(CONJECTURES)):
        goal = joined(And, conjectures)
    if written is None:
        question.knowledge.make_waiting_facts(question.limits)
        program = ProgramPremises(question.predicates, question.limits)
        facts = [fact for table in program.tables for fact in table.everything()]
        given = [*all_axioms(question), *program.premises, *facts]
    else:
        given = [Premise(formula) for formula in written]
    given += [Premise(Not(goal), "goal", True)] if goal else []
    return [*lemmas(given, ROUNDS[1], question.limits), *given] if arithmetic_atoms(given) else given


def prove(question: Question, work: Work, strategy: str = "auto", **_: Any) -> None:
    question.refuse("for finding a proof, and not for checking one", "answers", "proof")
    if strategy in TEXTBOOK:
        question.refuse("for finding a proof: only resolution can be checked", "strategy")
    limits, premises = with_default_timeout(question.limits), premises_of(question)
    variables = variable_names([premise.formula for premise in premises], limits)
    refutation = Refutation(premises, limits)
    places: dict[int, int] = {}  # Each line's step, by its number.
    for entry in work.each():
        with entry.read("step") as node:
            claim = claim_in(node, work.step, variables)
        work.parents[work.step] = [places[parent] for parent in claim.parents if parent in places]
        refutation.add(claim)
        places[claim.label] = work.step
    if not refutation.is_finished:
        raise Mistake("every line is right, but the proof has not reached □" if places else "there is no line yet")


def claim_in(node: Node, number: int, variables: frozenset[str]) -> Claim:
    label, reason = node.first("LABEL"), node.first("reason")
    written = node.children[bool(label)]
    if written.kind == "substitution" and written.children:
        raise ReadError("expected a clause, such as `¬P(x) ∨ Q(x)` or `□`", written.span)
    parts = [written] if written.kind == "formula" else written.children
    formulas = [] if written.text.lower() == "nil" else [read_formula(part, "premise", variables) for part in parts]
    if (clause := literals_of([literal for formula in formulas for literal in flat(formula, Or)])) is None:
        raise Mistake("this is not a clause: a clause has only ∨, and ¬ only before atoms")
    number = int(label.text.strip("().:")) if label else number
    if reason is None:
        return Claim(number, clause, None, [], {})
    words = [word for word in reason.all("NAME") if word.text.lower() not in FILLERS]
    rules = (rule for rule, stems in RULE_WORDS.items() for word in words[:1] if word.text.lower().startswith(stems))
    if (rule := next(rules, None)) is None and words:
        hint = "the rules are Premise, Negated query, Resolution, Factoring, Paramodulation, Case and Splitting"
        raise ReadError(f"there is no rule called `{words[0].text}`", words[0].span, hint)
    # After "Premise" a number is the premise's own.
    numbers = [] if rule in ("premise", "negated query", "input") else [own.text for own in reason.all("NUMBER")]
    if not all(own.isdigit() and len(own) < 10 for own in numbers):
        raise ReadError("a line's number is a whole number", reason.span)
    substitution: Substitution = {}
    for own in reason.all("substitution"):
        substitution |= substitution_in(own, variables, True)
    return Claim(number, clause, rule, [*map(int, numbers)], substitution)


def substitution_in(node: Node, variables: frozenset[str], either_way: bool) -> Substitution:
    """Some books write term/variable, which is taken `either_way` if it can mean nothing else."""
    found: Substitution = {}
    for binding in node.children:
        variable, value = (read_term(part, "premise", variables | {"_"}) for part in binding.children)
        if either_way and not isinstance(variable, Variable):
            variable, value = value, variable
        if not isinstance(variable, Variable):
            raise Mistake(f"`{binding.children[0].text}` is not a variable, so it cannot be bound: write variable/term")
        if found.setdefault(variable, value) != value and not either_way:
            raise Mistake(f"{variable.name} is bound to two different terms")
    return found


def normal_form(question: Question, work: Work, simplify: bool = False) -> None:
    limits, form = with_default_timeout(question.limits), question.node.text[:3]
    before: Formula = question.subject[0]
    known, variables = function_symbols(before), variable_names([before], limits)
    for entry in work.each():
        with entry.read("step") as node:
            if not (written := node.first("formula")):
                raise ReadError("expected a formula", node.span)
            after = read_formula(written, "premise", variables)
        check_conversion(before, after, known, limits)
        before, known = after, known | function_symbols(after)
        variables = (variables | variable_names([after], limits)).difference(known)
    if not work.entries:
        raise Mistake("there is no formula yet")
    if fault := unfinished(before, form, simplify, limits):  # type: ignore[arg-type]
        raise Mistake(f"every step is right, but the last is not yet in {form.upper()}: {fault}")


def unify(question: Question, work: Work) -> None:
    terms = question.subject
    variables = frozenset(term.name for term in subterms(terms) if isinstance(term, Variable))
    for entry in work.each():
        if entry.text.lower() in NO_UNIFIER:
            check_unifier(terms[0], terms[1], None)
            continue
        with entry.read("step") as node:
            if not (written := node.first("substitution")):
                raise ReadError("expected a substitution, such as `{x/a}`, or `no`", node.span)
            given = substitution_in(written, variables, False)
        check_unifier(terms[0], terms[1], given)
    if not work.entries:
        raise Mistake("no unifier is given: write one in braces of its own, as in `against { {x/a} }`")
