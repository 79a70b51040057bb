"""Generated programs, against an enumeration of their worlds. REASONER_FUZZ multiplies how many."""

import math
import os
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from reasoner import KnowledgeBase, ReasonerError

TIMES = int(os.environ.get("REASONER_FUZZ", 1))


def ground_program(random, is_cyclic):
    """Rules as (heads with weights, body). Atoms 0-2, 3-5 and 6-8 are the strata."""
    rules = []
    for _ in range(random.randint(5, 13)):
        stratum = random.randrange(3)
        own = [3 * stratum + at for at in range(3)]
        heads = random.sample(own, random.choice([1, 1, 1, 2, 3]))
        usable = range(3 * stratum + 3 if is_cyclic else min(heads))
        body = [
            (atom, atom >= 3 * stratum or random.random() < 0.6)
            for atom in random.sample(usable, min(len(usable), random.choice([0, 1, 1, 2, 2, 3, 6])))
        ]
        chancy = len(heads) > 1 or random.random() < 0.6 or not body
        cuts = sorted(random.randint(0, 10) for _ in heads)
        cuts[-1] = 10 if len(heads) > 1 and random.random() < 0.6 else cuts[-1]
        weights = [Fraction(high - low, 10) for low, high in zip([0, *cuts], cuts, strict=False)]
        rules.append(([*zip(heads, weights if chancy else [None], strict=True)], body))
    while math.prod(len(heads) + 1 for heads, _ in rules if heads[0][1] is not None) > 1500:
        rules.pop()
    return rules


def text_of(rules):
    lines = [":- dynamic a/1."]
    for heads, body in rules:
        left = "; ".join(f"a({atom})" if weight is None else f"{float(weight)}::a({atom})" for atom, weight in heads)
        goals = [f"a({atom})" if sign else f"\\+ a({atom})" for atom, sign in body]
        lines.append(left + (f" :- {', '.join(goals)}" if goals else "") + ".")
    return "\n".join([*lines, "0.5::other."])


def worlds(rules):
    options = [
        [(heads[0][0], 1)] if heads[0][1] is None else [*heads, (None, 1 - sum(weight for _, weight in heads))]
        for heads, _ in rules
    ]
    for picks in product(*options):
        if weight := math.prod(own for _, own in picks):
            true = set()
            for stratum in range(3):
                for _ in range(3):
                    for (head, _), (_, body) in zip(picks, rules, strict=True):
                        if head is not None and head // 3 == stratum and all((a in true) == s for a, s in body):
                            true.add(head)
            yield true, weight


@pytest.mark.parametrize("is_cyclic", [False, True])
def test_answers_are_sums_over_the_worlds(is_cyclic):
    for seed in range(25 * TIMES):
        random = Random(seed)
        rules = ground_program(random, is_cyclic)
        kb, every = KnowledgeBase(), [*worlds(rules)]
        kb.tell(text_of(rules))
        for _ in range(3):
            seen = [(atom, random.random() < 0.5) for atom in random.sample(range(9), random.randint(0, 3))]
            given = ", ".join(["true", *(f"{'' if sign else '¬'}a({atom})" for atom, sign in seen)])
            agreeing = [(true, weight) for true, weight in every if all((a in true) == s for a, s in seen)]
            total = sum(weight for _, weight in agreeing)
            for method in "", " with method = diagram":
                if not total:
                    with pytest.raises(ReasonerError, match="impossible"):
                        kb.ask(f"P(a(8) | {given}){method}.")
                    continue
                right = {f"a({a})": sum(w for true, w in agreeing if a in true) / total for a in range(9)}
                result = kb.ask(f"marginals given {given}{method}.")
                assert {atom: result.instances.get(atom, 0) for atom in right} == right, (seed, given)
                assert result.evidence == total
                a, b = random.sample(range(9), 2)
                either = sum(w for true, w in agreeing if a in true or b not in true) / total
                assert kb.ask(f"explain P(a({b}) → a({a}) | {given}){method}.").number == either, (seed, given)
            if total:
                best = max(weight for _, weight in agreeing) / total / 2
                assert kb.ask(f"mpe given {given}.").number == best, (seed, given)


GOALS = (
    "f(X)", "f(X)", "g(X)", "f(1)", "g(2)", "\\+ f(X)", "\\+ g(_)", "!", "member(X, [1, 2, 3])", "once(f(X))", "X = 2",
    "findall(Y, f(Y), L), length(L, X)", "aggregate_all(count, (f(Y), g(Y)), X)", "forall(f(Y), g(Y))", "LOWER",
    "setof(Y, (f(Y) ; g(Y)), [X|_])", "maplist(f, [1, 2])", "call(g, X)", "include(g, [1, 2, 3], [X|_])",
    "aggregate_all(sum(Y), g(Y), X)", "aggregate_all(max(Y), f(Y), X)", "catch(g(X), _, fail)", "apply_to(f, X)",
    "findall(Y, LOWY, L), length(L, X)", "ignore(g(X))", "maplist([Y]>>(\\+ g(Y)), [1, 3])", "\\+ LOWER",
)  # fmt: skip
FACTS = "f(1)", "f(2)", "f(3)", "g(2)", "g(3)"


def body(random, level, depth=0):
    if depth < 2 and (
        shape := random.choice(["({}, {})"] * 3 + ["({} ; {})", "({} -> {} ; {})", "({} *-> {} ; {})", ""])
    ):
        return shape.format(*(body(random, level, depth + 1) for _ in range(3)))
    own = random.choice(GOALS).replace("L,", f"L{(n := random.randrange(999))},").replace("L)", f"L{n})")
    return own.replace("LOWER", f"p{level - 1}(X)").replace("LOWY", f"p{level - 1}(Y)").replace("Y", f"Y{n}")


@pytest.mark.filterwarnings("ignore::reasoner.ReasonerWarning")
def test_control_constructs_mean_what_they_do_in_each_world():
    answered = 0
    for seed in range(25 * TIMES):
        random = Random(seed)
        rules = "apply_to(G, X) :- call(G, X), !.\np0(X) :- g(X).\n"
        rules += "".join(f"p{level}(X) :- {body(random, level)}.\n" for level in (1, 1, 2, 2))
        rules += "top(Y) :- p2(X), ( var(X) -> Y = any ; Y = X ).\n"
        uncertain, plain = KnowledgeBase(), KnowledgeBase()
        uncertain.tell(rules + "".join(f"1/{at}::{fact}.\n" for at, fact in enumerate(FACTS, 2)))
        plain.tell(":- dynamic f/1, g/1.\n" + rules)
        right = {}
        for truths in product([True, False], repeat=len(FACTS)):
            weight = math.prod(Fraction(1 if truth else at - 1, at) for at, truth in enumerate(truths, 2))
            added = "".join(f", assertz({fact})" for fact, truth in zip(FACTS, truths, strict=True) if truth)
            assert plain.holds(f"retractall(f(_)), retractall(g(_)){added}")
            for value in {answer["Y"] for answer in plain.query("top(Y)")}:
                right[f"top({value})"] = right.get(f"top({value})", 0) + weight
        found = uncertain.ask("P(top(?Y)) with timeout = 0.3.")
        if found.status != "unknown":  # Lists of lists of answers can be too many.
            answered += 1
            assert {atom: own for atom, own in found.instances.items() if own} == pytest.approx(right), rules
    assert answered > 15 * TIMES
