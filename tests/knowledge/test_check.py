"""`check`: our own working passes, and one seeded mistake fails at its step. REASONER_FUZZ multiplies the cases.

That a seeded step is wrong is confirmed by evaluating it in every small model, or by another direct computation.
"""

import os
import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.logic import parse_formula
from reasoner.syntax.formulas import Atom, Exists, ForAll, atoms, children, closure, evaluate, rebuilt
from reasoner.syntax.terms import Compound, Variable
from tests.support import ask

SEEDS = range(30 * int(os.environ.get("REASONER_FUZZ", 1)))


def checked(question, entries, kb=None):
    result = (kb or KnowledgeBase()).ask(f"check {question} against {{\n" + "\n".join(entries) + "\n}")
    return result.step or result.status


def formula(random, depth, bound=None):
    """Propositional if `bound` is None."""
    if not depth:
        return (
            random.choice("PQRS") if bound is None else f"{random.choice('pq')}({random.choice([*bound, *bound, 'a'])})"
        )
    if bound is not None and len(bound) < 2 and random.random() < 0.5:
        name = "xy"[len(bound)]
        inner = f"{formula(random, depth - 1, [*bound, name])} {random.choice('∧∨→')} r({name}, {[*bound, name][0]})"
        return f"{random.choice('∀∃')}{name} ({inner})"
    parts = [formula(random, random.randrange(depth), bound) for _ in range(2)]
    return random.choice(["({} ∧ {})", "({} ∨ {})", "({} → {})", "({} ↔ {})", "¬({} ∧ {})", "¬{}"]).format(*parts)


def truths(texts, random):
    """Each formula's truth in the same 300 random models of two things."""

    def ground(part, values):
        if isinstance(part, ForAll | Exists):
            cases = [
                ground(part.body, values | dict(zip(part.names, own, strict=True)))
                for own in product((0, 1), repeat=len(part.names))
            ]
            return parse_formula("A ∧ B" if isinstance(part, ForAll) else "A ∨ B").__class__(tuple(cases))
        if isinstance(part, Atom):
            return Atom(part.name, tuple(value(term, values) for term in part.args))
        return rebuilt(part, [ground(child, values) for child in children(part)])

    def value(term, values):
        if isinstance(term, Variable):
            return values[term.name]
        key = (term.name, *(value(own, values) for own in term.args)) if isinstance(term, Compound) else term
        return functions.setdefault(key, random.randrange(2))

    parsed = [closure(parse_formula(text.replace("□", "⊥"))) for text in texts]
    for _ in range(300):
        functions = {}
        grounded = [ground(own, {}) for own in parsed]
        model = {atom: random.random() < 0.5 for own in grounded for atom in atoms(own)}
        yield [evaluate(own, model) for own in grounded]


def damaged(text, random):
    """With one literal's sign changed, or one connective."""
    spot = random.choice([*re.finditer(r"¬|[∧∨]|(?<![¬\w])(?:[PQRS]|[pqr](?=\())", text)] or [None])
    return (
        spot and text[: spot.start()] + {"¬": "", "∧": "∨", "∨": "∧"}.get(spot[0], "¬" + spot[0]) + text[spot.end() :]
    )


@pytest.mark.parametrize("bound", [None, []], ids=["propositional", "first-order"])
@pytest.mark.parametrize("manner", ["", "explain "])
def test_proofs(bound, manner):
    seeded = 0
    for seed in SEEDS:
        random = Random(seed)
        first, second, goal = (formula(random, 3, bound) for _ in range(3))
        question = f"prove {first} ∨ {goal}, {first} → {second}, {second} → {goal} ⊢ {goal}"
        proof = ask(f"{manner}{question} with timeout = 2").proof
        if not proof or len(proof) > 40:
            continue
        reasons = [f"[{', '.join(map(str, line.parents))} {line.rule} {line.substitution}]" for line in proof]
        lines = [f"{line.id}. {line.clause} {reason}" for line, reason in zip(proof, reasons, strict=True)]
        assert checked(question, lines) == "yes", (question, lines)
        assert checked(question, lines[:-1]) == len(lines)
        line = random.choice([own for own in proof if own.parents] or proof)
        if line.parents and (wrong := damaged(line.clause, random)):
            if any(
                all(row[1:]) and not row[0]
                for row in truths([wrong, *(proof[at - 1].clause for at in line.parents)], random)
            ):
                lines[line.id - 1] = f"{line.id}. {wrong} {reasons[line.id - 1]}"
                assert checked(question, lines) == line.id, (question, lines)
                seeded += 1
    assert seeded > len(SEEDS) // 4


@pytest.mark.parametrize(("form", "bound"), [("nnf", None), ("cnf", None), ("dnf", None), ("nnf", []), ("cnf", [])])
def test_normal_forms(form, bound):
    seeded = 0
    for seed in SEEDS:
        random = Random(seed)
        question = f"{form} {formula(random, 3, bound)}"
        steps = ask(f"explain {question}").explanation[0].steps
        lines = [step.text for step in steps]
        assert checked(question, lines) == "yes", (question, lines)
        at = random.randrange(len(lines))
        if at and steps[at].reason != "Skolemise" and (wrong := damaged(lines[at], random)):
            if any(one != other for one, other in truths([wrong, lines[at - 1]], random)):
                assert checked(question, [*lines[:at], wrong, *lines[at + 1 :]]) == at + 1, (question, lines, wrong)
                seeded += 1
    assert seeded > len(SEEDS) // 6


def test_unifiers():
    def term(random, depth):
        if not depth or random.random() < 0.5:
            return random.choice("xyzuvwa")
        return random.choice(["f({})", "g({}, {})"]).format(term(random, depth - 1), term(random, depth - 1))

    for seed in SEEDS:
        random = Random(seed)
        sides = [f"P({term(random, 2)}, {term(random, 2)})" for _ in range(2)]
        question, unifier = f"unify {sides[0]}, {sides[1]}", ask(f"unify {sides[0]}, {sides[1]}").unifier
        assert checked(question, ["no"]) == ("yes" if unifier is None else 1)
        for bindings in [unifier, dict([*unifier.items()][1:])] if unifier else ():
            made = {re.sub("[u-z]", lambda name, own=bindings: own.get(name[0], name[0]), side) for side in sides}
            text = "{" + ", ".join(f"{name}/{value}" for name, value in bindings.items()) + "}"
            assert checked(question, [text]) == ("yes" if len(made) == 1 else 1), (question, text)


@pytest.mark.parametrize(
    "method", ["breadth_first", "depth_first", "uniform_cost", "greedy", "astar", "iterative_deepening"]
)
def test_searches(method):
    for seed in SEEDS[::3]:
        random, kb = Random(seed), KnowledgeBase()
        edges = {tuple(sorted(random.sample("ABCDEFG", 2))) for _ in range(11)} | {("A", "B"), ("F", "G")}
        estimates = "; ".join(f"h({name}, G) = {random.randint(0, 1)}" for name in sorted({*sum(edges, ())} - {"G"}))
        kb.tell(
            f"graph g {{ {'; '.join(f'{a} -- {b}: {random.randint(1, 3)}' for a, b in sorted(edges))}; {estimates} }}"
        )
        question = f"search A to G with method = {method}"
        order = kb.ask(f"explain {question}").order
        assert (checked(question, order, kb), checked(question, order[:-1], kb)) == ("yes", len(order))
        at = random.randrange(len(order))
        order[at] = random.choice([name for name in "ABCDEFG" if name != order[at]])
        assert checked(question, order, kb) == at + 1


def test_trees():
    kb = KnowledgeBase()
    kb.tell("grammar g { S → S S | A b; A → a A | ε }")
    for seed in SEEDS[::3]:
        random = Random(seed)
        question = f'parse "{" ".join(random.choice(["b", "a b", "a a b"]) for _ in range(random.randint(1, 4)))}"'
        trees = list(kb.ask(question).trees)
        random.shuffle(trees)
        assert checked(question, trees, kb) == "yes"
        assert checked(question, [*trees, trees[0]], kb) == len(trees) + 1
        at = random.randrange(len(trees))
        trees[at] = trees[at].replace("(A", "(S", 1)
        assert checked(question, trees, kb) == at + 1


def test_domains_and_values():
    for seed in SEEDS[::3]:
        random, kb = Random(seed), KnowledgeBase()
        gap, prior, hit = random.randint(1, 2), Fraction(random.randint(1, 9), 10), Fraction(random.randint(1, 9), 10)
        kb.tell(f"csp c {{ X[1..3] in 1..7; X[1] + {gap} < X[2]; X[2] < X[3] }}")
        kb.tell(f"network n {{ P(A) = {prior}; P(B | A) = {hit}; P(B | ¬A) = 0.5 }}")
        solutions = [own for own in product(range(1, 8), repeat=3) if own[0] + gap < own[1] < own[2]]
        domains = [{own[at] for own in solutions} for at in range(3)]
        assert checked("propagate c", [f"X[{at}] in {own}" for at, own in enumerate(domains, 1)], kb) == "yes"
        domains[wrong := random.randrange(3)] ^= {random.randint(1, 7)}
        assert checked("propagate c", [f"X[{at}] in {own}" for at, own in enumerate(domains, 1)], kb) == wrong + 1
        right = prior * hit / (prior * hit + (1 - prior) / 2)
        given = [str(right), f"{float(right):.4f}", f"{float(right):.1%}", f"{float(right) + 0.0011:.3f}"]
        assert checked("P(A | B)", given, kb) == 4


MODELS = """
graph g { A -- B: 1; A -- C: 2; B -- G: 5; C -- G: 1 }
network n { P(A) = 0.2; P(B | A) = 0.8; P(B | ¬A) = 0.1 }
game pick { max R -> L, M; min L -> 3, 12; min M -> 2, 8, 6 }
grammar agree { S → N(X) V(X); N(sg) → dog; V(pl) → bark; V(sg) → barks }
csp dead { X, Y in 1..2; X < Y; Y < X }
0.5::heads.
axiom ∀p (man(p) → mortal(p)).  man(ann).
"""


@pytest.mark.parametrize(
    ("question", "work", "step", "message"),
    [
        ("prove mortal(ann)", "¬man(p) ∨ mortal(p); man(ann); mortal(ann); {¬mortal(ann)}; {}", None, ""),
        ("prove P ∨ Q, ¬P, ¬Q ⊢ R", "1) P ∨ Q; 2) ¬P; 3) ¬Q; 4) [] [1, 2, 3]", None, ""),
        ("prove a = b, P(a) ⊢ P(b)", "a = b; P(a); ¬P(b); P(b) [1, 2 Paramodulation]; □ [3, 4]", None, ""),
        ("prove ∀x ∀z ∃y P(x, y, z) ⊢ ∃y P(a, y, b)", "P(x, f(z, x), z); ¬P(a, y, b); □", None, ""),
        ("prove ∀x ∃y (P(x) ∧ Q(y)) ⊢ ∃y Q(y)", "Q(f(x)) [Premise]; ¬Q(y); □", None, ""),
        ("prove ∀x ∃y (P(y) ∧ Q(x, y)) ⊢ R", "P(c) [Premise]", 1, "y depends on x"),
        ("prove ∃y ∀x P(x, y) ⊢ R", "P(x, f(x)) [Premise]", 1, "cannot depend on x"),
        ("prove ∃x P(x), ∃x ¬P(x) ⊢ R", "P(c); ¬P(c) [Premise]", 2, "one variable"),
        ("prove ∃x P(x) ⊢ P(a)", "P(a) [Premise]", 1, "in use already"),
        ("prove ∃x P(x) ⊢ P(a)", "P(x) [Premise]", 1, "existential"),
        ("prove P ⊢ Q", "Q [Negated query]", 1, "the query itself"),
        ("prove P → Q ⊢ Q", "P → Q [Premise]", 1, "not a clause"),
        ("prove P → Q ⊢ Q", "P ∨ Q [Premise]", 1, "sign is wrong"),
        ("prove ∀x P(x, f(x)) ⊢ ∃y P(y, y)", "P(x, f(x)); ¬P(y, y); □ [1, 2 Resolution]", 3, "occurs check"),
        ("prove P(a), ∀x (P(x) → Q(x)) ⊢ R", "P(a); ¬P(x) ∨ Q(x); Q(x) [1, 2]", 3, "unifier must be applied"),
        ("prove P(a), ∀x (P(x) → Q) ⊢ R", "P(a); ¬P(x) ∨ Q; Q [1, 2 Resolution {x/b}]", 3, "x/b"),
        ("prove P ∨ Q ∨ S, ¬P ⊢ R", "P ∨ Q ∨ S; ¬P; Q [1, 2]", 3, "dropped"),
        ("prove P ⊢ P", "P; □ [1, 3]", 2, "no line 3"),
        ("cnf ∀x ∃y P(x, y)", "∀x P(x, c)", 1, "needs a Skolem function"),
        ("cnf ∃x P(x) ∧ Q(a)", "P(a) ∧ Q(a)", 1, "in use already"),
        ("cnf ∃x P(x) ∧ ∃y Q(y)", "P(c) ∧ Q(c)", 1, "two variables"),
        ("cnf ∃x P(x) ∧ ∃y Q(y)", "P(c) ∧ ∃y Q(y); P(c) ∧ Q(d)", None, ""),
        ("nnf ¬∀x P(x)", "∀x ¬P(x)", 1, "∀ into ∃"),
        ("cnf P → Q", "P ∨ ¬Q", 1, "left side"),
        ("unify P(x, y), P(y, x)", "{x/a, y/a}", 1, "not most general"),
        ("unify P(x, y), P(f(y), a)", "{x/f(y), y/a}", 1, "at once"),
        ("unify p(X, a), p(b, Y)", "{X/b, Y/a}", None, ""),
        ("search A to G with method = UCS", "A, B, G", 3, "only when it is chosen"),
        ("search A to G with method = A*", "A; G", 2, "not on the frontier"),
        ("P(A | B)", "0.8", 1, "other way round"),
        ("P(A | B)", "0.16", 1, "divided by"),
        ("P(heads)", "50%", None, ""),
        ("play pick", "3", None, ""),
        ("play pick", "3; 12; 2", None, ""),
        ("play pick", "3, 12, 2, 8", 4, "cut off"),
        ("play pick", "3, 2", 2, "passed over"),
        ('parse "dog bark"', "(S (N dog) (V bark))", 1, "features do not agree"),
        ('parse "dog barks"', "[S [N dog] [V barks]]", None, ""),
        ('parse "dog barks"', "(S (N dog barks))", 1, "no rule S → N"),
        ("propagate dead", "no", None, ""),
    ],
)
def test_a_mistake_is_named(question, work, step, message):
    result = ask(f"check {question} against {{ {work} }}", MODELS)
    assert (result.status, result.step) == ("no" if step else "yes", step), result.message
    assert message in (result.message or "")


@pytest.mark.parametrize(
    ("text", "message", "column"),
    [
        ("check cnf P against { P ∧ ∧ Q }", "expected a formula", 27),
        ("check P(A) against { a lot }", "expected a fraction", 22),
        ("check cnf P.", "expected `against`", 12),
        ("check prove P ⊢ P against { P [Magic] }", "no rule called", 32),
        ("check marginals against { 1 }", "not one number", 1),
    ],
)
def test_unreadable_work_is_an_error_at_its_place(text, message, column):
    with pytest.raises(ReasonerError, match=message) as raised:
        ask(text, MODELS)
    assert raised.value.column == column


def test_check_is_a_question_like_any_other():
    question = "check cnf P → Q against { ¬P ∨ Q; P ∨ Q; Q }"
    assert [step.reason for step in ask(f"explain {question}").explanation[0].steps] == [
        "right",
        "wrong",
        "not checked",
    ]
    assert len(ask(f"draw {question}").pictures[0].vertices) == 3
    assert ask(f"{question} with timeout = 0.").status == "unknown"
    assert ask('?- ask("check P(A) against { $1 }", [0.2], R), memberchk(status-yes, R)', MODELS)
    assert ask("?- check(X)", "check(a). check(X) :- X = b.").answers == [{"X": "a"}, {"X": "b"}]
