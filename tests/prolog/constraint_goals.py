"""Generated CLP(FD) goals, each with a labeling, whose answers and their order are compared with swipl's.

python -m tests.prolog.constraint_goals FIRST LAST
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from reasoner import KnowledgeBase

RELATIONS = ("#=", "#\\=", "#<", "#>", "#=<", "#>=")
OPERATORS = ("+", "+", "+", "-", "-", "*", "*", "//", "mod", "rem", "div", "min", "max", "abs", "^")
# Values that make a domain too wide for one word, too wide for bits, and too wide for the store.
FAR = (100, -100, 10**5, -(10**5), 2**40, 2**60, 2**61 - 1, -(2**61) + 1, 2**70, -(2**70))
PROGRAM = """:- use_module(library(clpfd)).
:- style_check(-singleton).
answers(N, Answers) :- bounded(findall(Xs, ( goal(N, Xs, D, C, Options), D, C, labeling(Options, Xs) ), Answers)).
bounded(Goal) :- catch(call_with_inference_limit(Goal, 3000000, _), _, true).
% Now and then swipl's propagation never ends, or loses an answer that it accepts when the values come first.
reliable(N, Answers) :-
    answers(N, Found), bounded(findall(Xs, ( goal(N, Xs, D, C, _), D, label(Xs), once(C) ), All)),
    ( is_list(Found), is_list(All), msort(Found, All) -> Answers = Found ; Answers = unreliable ).
main :- forall(goal(N, _, _, _, _), ( reliable(N, Answers), writeq(Answers), nl )).
"""


class Goal:
    def __init__(self, seed, far=()):
        self.far = far
        self.random = random.Random(seed)
        self.names = list("ABCD"[: self.random.randint(2, 4)])

    def number(self, low=-3, high=6):
        return f"({self.random.randint(low, high)})"

    def item(self):
        return self.random.choice(self.names) if self.random.random() < 0.75 else self.number()

    def items(self, count=None):
        return f"[{','.join(self.item() for _ in range(count or self.random.randint(2, 4)))}]"

    def numbers(self, count, low=-3, high=6):
        return f"[{','.join(self.number(low, high) for _ in range(count))}]"

    def domain(self):
        low = self.random.randint(-4, 2)
        first = f"({low})..({low + self.random.randint(1, 6)})"
        if self.far:
            return " \\/ ".join(
                [first, *(f"({self.random.choice(self.far) + self.random.randint(-1, 1)})" for _ in "ab")]
            )
        return first if self.random.random() < 0.7 else f"{first} \\/ {self.number(-6, 9)}"

    def expression(self, depth):
        if depth == 0 or self.random.random() < 0.3:
            return self.item()
        op, left, right = self.random.choice(OPERATORS), self.expression(depth - 1), self.expression(depth - 1)
        if op in ("abs", "min", "max"):
            return f"abs({left})" if op == "abs" else f"{op}({left}, {right})"
        exponent = "min(3, abs({}))" if self.far else "abs({})"
        return f"({self.item()} ^ {exponent.format(self.item())})" if op == "^" else f"({left} {op} {right})"

    def formula(self, depth):
        choice = self.random.random()
        if choice < 0.08:
            return f"({self.random.choice(self.names)} in {self.domain()})"
        if depth == 0 or choice < 0.6:
            return f"({self.expression(2)} {self.random.choice(RELATIONS)} {self.expression(1)})"
        if choice < 0.65:
            return f"(#\\ {self.formula(depth - 1)})"
        connective = self.random.choice(["#\\/", "#/\\", "#==>", "#<==", "#<==>", "#\\"])
        return f"({self.formula(depth - 1)} {connective} {self.formula(depth - 1)})"

    def constraint(self):
        if self.random.random() < 0.55:
            return self.formula(2)
        choose, every = self.random.choice, f"[{','.join(self.names)}]"
        one, other = self.random.sample(self.names, 2)
        rows = ",".join(self.numbers(2, -1, 3) for _ in range(9))
        tasks = ",".join(f"task({name},{self.number(1, 3)},_,{self.number(1, 2)},_)" for name in self.names)
        return choose(
            [
                f"all_different({every})",
                f"all_distinct({every})",
                f"sum({self.items()}, {choose(RELATIONS)}, {self.item()})",
                f"scalar_product({self.numbers(3)}, {self.items(3)}, {choose(RELATIONS)}, {self.item()})",
                f"element({one}, {self.items()}, {other})",
                f"tuples_in([[{one},{other}]], [{rows}])",
                f"global_cardinality({every}, [0-_, 1-{choose('_12')}, 2-_, 3-{choose('_01')}])",
                f"circuit({every})",
                "true" if self.far else f"cumulative([{tasks}], [limit({choose('23')})])",
                f"serialized({every}, {self.numbers(len(self.names), 1, 3)})",
                f"disjoint2([r({one},2,{self.item()},1), r({other},1,{self.item()},2)])",
                f"chain({self.items(3)}, {choose(['#<', '#=<', '#>='])})",
                f"lex_chain([{self.items(2)}, {self.items(2)}])",
                f"zcompare({choose(['_', '(<)', '(>)'])}, {one}, {other})",
                f"automaton({every}, [source(a),sink(b)], [arc(a,0,a),arc(a,1,b),arc(b,2,a),arc(b,1,b),arc(b,3,b)])",
                f"abs({one} - {other}) {choose(RELATIONS)} {self.number(0, 3)}",
                f"{one} = {other}",
                f"dif({one}, {other})",
            ]
        )

    def checks(self):
        """A goal that says that propagation, also in a copy, leaves the values that pass when they are given first."""
        domains = ", ".join(f"{name} in {self.domain()}" for name in self.names)
        goals, every = ", ".join(self.constraint() for _ in range(3)), f"[{','.join(self.names)}]"
        return (
            f"findall({every}, ({domains}, {goals}, label({every})), Found), "
            f"findall({every}, ({domains}, {goals}, copy_term({every}, Copy), label(Copy), Copy = {every}), Copied), "
            f"findall({every}, ({domains}, label({every}), {goals}), Tried), Found == Tried, Copied == Tried"
        )

    def text(self, selections):
        choose = self.random.choice
        domains = ", ".join(f"{name} in {self.domain()}" for name in self.names)
        goals = [self.constraint() for _ in range(self.random.randint(1, 3))]
        options = [choose(selections), choose(["up", "down"]), choose(["step", "enum", "bisect"])]
        if self.random.random() < 0.15:
            options.append(f"{choose(['min', 'max'])}({self.item()} + {self.item()})")
        every = f"[{','.join(self.names)}]"
        return f"{every}, ({domains}), ({', '.join(goals)}), [{','.join(options)}])."


def wrong_answers(seeds, far=()):
    """Bounds may close in on each other too slowly where they are far apart, and a timeout is no wrong answer."""
    kb, goals = KnowledgeBase(), [Goal(seed, far).checks() for seed in seeds]
    seconds, allowed = (0.05, ("yes", "unknown")) if far == FAR else (20, ("yes",))
    return [goal for goal in goals if kb.ask(f"?- {goal}.", timeout=seconds).status not in allowed]


def differences(seeds, selections=("leftmost", "ff", "ffc", "min", "max")):
    """Each goal whose answers differ, with swipl's and ours."""
    goals = [f"goal({seed}, {Goal(seed).text(selections)}" for seed in seeds]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "goals.pl")
        path.write_text(PROGRAM + "\n".join(goals) + "\n")
        command = ["swipl", "-q", "-g", "main", "-t", "halt", path]
        done = subprocess.run(command, capture_output=True, text=True, timeout=10 + len(goals) / 10)
        kb = KnowledgeBase(path)
    assert done.stdout.count("unreliable") < len(goals) / 10
    ours = [kb.ask(f"?- answers({seed}, A).").answers[0].get("A") for seed in seeds]
    return [
        row for row in zip(goals, done.stdout.splitlines(), ours, strict=True) if row[1] not in (row[2], "unreliable")
    ]


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]))
    found = differences(seeds, *[sys.argv[3:]] if sys.argv[3:] else [])
    print(*wrong_answers(seeds), sep="\n")
    others = [row for row in found if sorted(row[1][2:-2].split("],[")) != sorted(row[2][2:-2].split("],["))]
    for goal, theirs, ours in others or sorted(found, key=lambda row: len(row[0]))[:12]:
        print(f"{goal}\n  swipl {theirs:.150}\n  here  {ours:.150}")
    print(f"of {len(seeds)}, {len(others)} have other answers, and {len(found) - len(others)} another order")
