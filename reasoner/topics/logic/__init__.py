"""Statements about formulas."""

from reasoner.knowledge.topic import Format, Hook, Topic, Verb

CHECKERS = {"prove": "checking.prove", "unify": "checking.unify"}
CHECKERS |= dict.fromkeys(("nnf", "cnf", "dnf"), "checking.normal_form")


def verb(name: str, run: str, read: str, summary: str, example: str) -> Verb:
    is_bare = name in ("prove", "satisfiable", "axioms")
    return Verb(name, run, summary, example, "logic", f"subjects.{read}", bare=is_bare, check=CHECKERS.get(name))


AXIOM = verb(
    "axiom", "axioms.axiom", "axiom", "adds a formula to the premises", "axiom mortality: ∀x (man(x) → mortal(x))."
)
TOPIC = Topic(
    __name__,
    AXIOM._replace(more="subjects.more_axioms"),
    verb("axioms", "axioms.listing", "names", "lists the axioms, or those with the given names", "axioms."),
    verb("withdraw", "axioms.withdraw", "names", "takes away the axioms with these names", "withdraw mortality."),
    verb(
        "decide",
        "deciding.decide",
        "claim",
        "says whether a conclusion is proved, refuted or independent, or the premises are inconsistent",
        "decide ∀x (Odd(x) ⊕ Even(x)), Even(two) ⊢ Odd(two).",
    ),
    verb("models", "deciding.models", "premises", "counts and lists a propositional formula's models", "models P ⊕ Q."),
    verb("prove", "proving.prove", "sequent", "finds a proof, or a counter-model", "prove P → Q, ¬Q ⊢ ¬P."),
    verb("valid", "proving.valid", "closed", "asks whether a formula is always true", "valid P ∨ ¬P."),
    verb("satisfiable", "proving.satisfiable", "premises", "asks for a model", "satisfiable P ∧ ¬Q."),
    verb("equivalent", "proving.equivalent", "closed", "asks whether two formulas agree", "equivalent P → Q, ¬P ∨ Q."),
    verb("truthtable", "forms.truthtable", "premises", "tabulates formulas and their parts", "truthtable P → Q."),
    verb("cnf", "forms.cnf", "premises", "gives the conjunctive normal form", "cnf (P ∧ Q) ∨ R."),
    verb("dnf", "forms.dnf", "premises", "gives the disjunctive normal form", "dnf (P ∨ Q) ∧ R."),
    verb("nnf", "forms.nnf", "premises", "gives the negation normal form", "nnf ¬(P → Q)."),
    verb("unify", "forms.unify", "unified", "gives the most general unifier", "unify P(x, f(a)), P(b, y)."),
    verb("compose", "forms.compose", "substitutions", "composes substitutions", "compose {x/a, y/w}, {w/b}."),
    verb(
        "moregeneral",
        "forms.moregeneral",
        "substitutions",
        "asks whether one substitution is more general than another",
        "moregeneral {x/y}, {x/a, y/a}.",
    ),
    Format("tptp", (".p", ".ax", ".tptp"), "files.load_tptp"),
    Format("dimacs", (".cnf", ".dimacs"), "files.load_dimacs"),
    Hook("unknown_predicate", "axioms.known_to_axioms"),
)
