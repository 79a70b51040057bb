"""Every shortcut of the occurs check, against a naive unifier, on sequences of unifications with backtracking."""

import random

import pytest

from reasoner import Compound, KnowledgeBase, ReasonerError, Variable
from reasoner.knowledge.base import knowledge_of


def walk(term, bindings):
    while isinstance(term, Variable) and term in bindings:
        term = bindings[term]
    return term


def occurs(variable, term, bindings):
    term = walk(term, bindings)
    return term == variable if not isinstance(term, Compound) else any(occurs(variable, a, bindings) for a in term.args)


def unify(left, right, bindings):
    left, right = walk(left, bindings), walk(right, bindings)
    if isinstance(left, Compound) and isinstance(right, Compound):
        return left.name == right.name and all(
            unify(a, b, bindings) for a, b in zip(left.args, right.args, strict=True)
        )
    if left == right:
        return True
    left, right = (left, right) if isinstance(left, Variable) else (right, left)
    if not isinstance(left, Variable) or occurs(left, right, bindings):
        return False
    bindings[left] = right
    return True


def random_term(rng, depth):
    if not depth or rng.random() < 0.4:
        return Variable(f"V{rng.randrange(12)}") if rng.random() < 0.9 else "a"
    name = rng.choice(["f", "g", "[|]"])
    return Compound(name, *(random_term(rng, depth - 1) for _ in range(1 if name == "f" else 2)))


@pytest.mark.filterwarnings("ignore::reasoner.ReasonerWarning")
@pytest.mark.parametrize("stress", [False, True], ids=["plain", "collecting at every chance"])
def test_the_check_agrees_with_a_naive_one(stress):
    kb = KnowledgeBase()
    knowledge_of(kb).prolog.program.stress = stress
    kb.tell("same(X, X).")
    for seed in range(300 if stress else 1500):
        rng, bindings, expected, goals = random.Random(seed), {}, [], []
        for step in range(14):
            left, right, trial = random_term(rng, rng.randrange(2)), random_term(rng, 2), dict(bindings)
            undone = rng.random() < 0.3
            expected.append(int(unify(left, right, trial)))
            bindings = trial if expected[-1] and not undone else bindings
            goal = rng.choice(["{} = {}", "same({}, {})"]).format(left, right)
            goals.append(f"( {'not(not(' + goal + '))' if undone else goal} -> R{step} = 1 ; R{step} = 0 )")
        kb.tell(f"t{seed}([{', '.join(f'R{step}' for step in range(14))}]) :- {', '.join(goals)}.")
        assert next(kb.query(f"t{seed}(R)"))["R"] == expected, seed


@pytest.mark.parametrize(
    "query, place",
    [
        ("empty([a|T]-T)", " (in empty/1, <text>:1)"),
        ("wrap(X)", " (in wrap/1, <text>:2)"),
        ("inside(X)", " (in inside/1, <text>:3)"),
        ("X = f(X)", ""),
    ],
)
def test_a_failure_says_where_the_check_refused(query, place):
    kb = KnowledgeBase()
    kb.tell("empty(L-L).\nwrap(X) :- atom(a), X = f(X), atom(b).\ninside(X) :- member(X, [g(X)]), write(X).")
    (note,) = kb.ask(query).notes
    assert note.startswith(f"the occurs check refused to make a term that contains itself{place};")
    assert not kb.ask("fail").notes


@pytest.mark.parametrize("query", ["X = f(X) ; true", "unify_with_occurs_check(X, f(X))", "dif(X, f(X)), a = b"])
def test_no_note_when_the_check_is_not_in_question(query):
    assert not KnowledgeBase().ask(query).notes


def test_a_directive_that_fails_says_so_too():
    with pytest.raises(ReasonerError, match=r"hint: the occurs check refused .* \(in loop/0, <text>:1\)"):
        KnowledgeBase().tell("loop :- X = f(X), write(X).\n:- loop.")
