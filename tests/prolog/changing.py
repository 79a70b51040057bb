"""Generated tabled programs whose facts change, checked after every change.

Stratified ones are compared with clingo, and those with negation through cycles with swipl.

    python -m tests.prolog.changing FIRST LAST
"""

import contextlib
import itertools
import random
import subprocess
import sys

from reasoner import KnowledgeBase

BASE = {"e": 2, "f": 2, "u": 1, "t": 3}
VARIABLES = "XYZW"


def atom(name, arguments):
    return f"{name}({', '.join(map(str, arguments))})" if arguments else name


class Program:
    """Rules as Prolog text and as clingo's. With `cyclic`, a negation may name any predicate, and there is no sum."""

    def __init__(self, seed, cyclic=False):
        self.rng = rng = random.Random(seed)
        self.size, self.cyclic = rng.choice([3, 4, 6]), cyclic
        self.arities = {f"p{number}": rng.choice([0, 1, 1, 2, 2, 2, 3]) for number in range(rng.randint(2, 6))}
        self.strata = {name: rng.randrange(3) for name in self.arities}
        rules = [self.rule(name) for name in self.arities for _ in range(rng.randint(1, 3))]
        if seed % 3 == 0:
            self.arities["p9"] = 2
            rules += self.closure("p9")
        heads = ", ".join(f"{name}/{arity}" for name, arity in self.arities.items())
        facts = ", ".join(f"{name}/{arity}" for name, arity in BASE.items())
        self.prolog = f":- table {heads}.\n:- dynamic {facts}.\n" + "\n".join(rule for rule, _ in rules)
        self.clingo = "\n".join(rule for _, rule in rules)
        self.facts = {(name, self.row(name)) for name in BASE for _ in range(rng.randrange(3 * self.size))}

    def closure(self, name):
        """Chance seldom makes one, and the planner has a way of its own with them."""
        rng = self.rng
        step = rng.choice(["e", *(other for other, arity in self.arities.items() if arity == 2 and other != name)])
        body = rng.choice([[f"{name}(X, Z)", f"{step}(Z, Y)"], [f"{name}(Z, Y)", f"{step}(X, Z)"]])
        body = [*rng.sample(body, 2), *rng.sample(["u(Z)", "not u(Z)", "X < Z", "f(Y, _)", "Z < 3"], rng.randrange(2))]
        exits = [f"{name}(X, Y) :- {step}(X, Y).", f"{name}(1, Y) :- u(Y).", f"{name}(X, X) :- f(X, _)."]
        rules = [f"{name}(X, Y) :- {', '.join(body)}.", *exits[: rng.randint(1, 3)]]
        return [(rule.replace("not ", "\\+ "), rule) for rule in rules]

    def row(self, name):
        return tuple(self.rng.randrange(self.size) for _ in range(BASE[name]))

    def call(self, names, choices):
        name = self.rng.choice(names)
        arity, rng = (BASE | self.arities)[name], self.rng
        return name, [rng.choice(choices) if choices and rng.random() < 0.9 else rng.randrange(3) for _ in range(arity)]

    def rule(self, head):
        rng, level = self.rng, self.strata[head]
        lower = [*BASE, *(name for name in self.arities if self.strata[name] < level or self.cyclic)]
        same = [*lower, *(name for name in self.arities if self.strata[name] == level for _ in range(2))]
        calls = [self.call(same, VARIABLES) for _ in range(rng.randint(1, 3))]
        bound = sorted({one for _, arguments in calls for one in arguments if isinstance(one, str)})
        ours = [atom(*call) for call in calls]
        theirs = list(ours)
        is_recursive = any(name not in lower for name, _ in calls) or self.cyclic
        for number in range(rng.choice([0, 0, 1, 1, 2]) + self.cyclic):
            kind = "not" if self.cyclic and not number else rng.choice(["not", "not", "test", "fold", "is", "nand"])
            if kind == "not":
                negated = atom(*self.call([*lower, *(self.arities if self.cyclic else ())], [*bound, "_"]))
                ours.append(f"tnot({negated})" if self.cyclic and negated[0] == "p" else f"\\+ {negated}")
                theirs.append(f"not {negated}")
            elif kind == "test" and bound:
                left, right = rng.choice(bound), rng.choice([*bound, 1])
                sign, same_sign = rng.choice([("<", "<"), ("\\=", "!="), (">=", ">="), ("=", "="), ("@<", "<")])
                ours.append(f"{left} {sign} {right}")
                theirs.append(f"{left} {same_sign} {right}")
            elif kind == "is" and bound and not is_recursive:
                ours.append(f"N{number} is abs({rng.choice(bound)} - {rng.choice(bound)})")
                theirs.append(ours[-1].replace(" is abs(", " = |").replace(")", "|"))
                bound.append(f"N{number}")
            elif kind in ("fold", "nand") and not self.cyclic:
                parts = [self.call(lower, [*bound, f"A{number}", f"B{number}"]) for _ in range(rng.randint(1, 2))]
                own = sorted({one for _, some in parts for one in some if str(one)[0] in "AB"})
                goal = ", ".join(atom(*part) for part in parts)
                if kind == "nand":
                    ours.append(f"\\+ ({goal})")
                    theirs.append(f"#count {{ 1 : {goal} }} = 0")
                    continue
                fold = rng.choice(["count", "sum", "max", "min"]) if own else "count"
                ours.append(f"aggregate_all({fold if fold == 'count' else f'{fold}({own[0]})'}, ({goal}), N{number})")
                theirs.append(
                    f"N{number} = #{fold} {{ {', '.join(own) or 1} : {goal} }}, #inf < N{number}, N{number} < #sup"
                )
                if is_recursive:
                    ours.append(f"N{number} < 9")
                    theirs.append(f"N{number} < 9")
                bound.append(f"N{number}")
        first = atom(*self.call([head], bound))
        return f"{first} :- {', '.join(ours)}.", f"{first} :- {', '.join(theirs)}."

    def change(self, kb):
        """Add and remove a few facts, in one of several ways. Some changes are undone."""
        rng = self.rng
        is_undone = rng.random() < 0.15
        facts = set(self.facts)
        with contextlib.suppress(KeyError), kb.transaction() if is_undone else contextlib.nullcontext():
            for _ in range(rng.choice([1, 1, 2, 5])):
                name = rng.choice(list(BASE))
                name, row = rng.choice(sorted(facts)) if facts and rng.random() < 0.45 else (name, self.row(name))
                if rng.random() < 0.5:
                    kb.remove_facts(name, [row]) if (name, row) in facts else kb.add_facts(name, [row])
                else:
                    assert kb.holds(f"{'retract' if (name, row) in facts else 'assertz'}({atom(name, row)})")
                facts ^= {(name, row)}
            if is_undone:
                kb.ask(self.questions()[0][0])
                raise KeyError
            self.facts = facts

    def fact_text(self):
        return "".join(f"{atom(*fact)}.\n" for fact in sorted(self.facts))

    def questions(self):
        """Some calls, each as (its text, its predicate, its arguments). Mostly they are narrow."""
        rng, found = self.rng, []
        for name in rng.choices(list(self.arities), k=4):
            share = 0.6 if rng.random() < 0.9 else 0
            arguments = [
                rng.randrange(self.size) if rng.random() < share else one for one in "ABC"[: self.arities[name]]
            ]
            found.append((atom(name, arguments), name, arguments))
        return found

    def knowledge_base(self):
        kb = KnowledgeBase()
        kb.tell(":- style_check(-singleton).")
        kb.tell(self.prolog + "\n" + self.fact_text())
        return kb


def expected(rows, name, arguments):
    fitting = (
        row
        for own, row in rows
        if own == name and all(a == b or a in "ABC" for a, b in zip(map(str, arguments), map(str, row), strict=True))
    )
    return sorted(
        tuple(value for one, value in zip(arguments, row, strict=True) if isinstance(one, str)) for row in fitting
    )


def as_rows(answers):
    return sorted(tuple(int(answer[name]) for name in sorted(answer)) for answer in answers or ())


def check_stratified(seed, changes=12):
    import clingo

    program = Program(seed)
    kb = program.knowledge_base()
    for step in range(changes):
        control = clingo.Control(["--warn=none"])
        control.add("base", [], program.clingo + "\n" + program.fact_text())
        control.ground([("base", [])])
        with control.solve(yield_=True) as models:
            rows = {
                (one.name, tuple(part.number for part in one.arguments))
                for one in next(iter(models)).symbols(atoms=True)
            }
        for text, name, arguments in program.questions():
            wanted = expected(rows, name, arguments)
            assert as_rows(list(kb.query(text))) == wanted, (seed, step, text, program.prolog, program.fact_text())
            assert kb.holds(f"aggregate_all(count, {text}, N)", N=len(wanted)), (seed, step, text)
        program.change(kb)


def by_alternation(program):
    """The true rows and the undefined ones, by Van Gelder's alternating fixpoint over clingo's grounding."""
    import clingo

    rules = program.clingo.replace("not p", "not assumed_p")

    def least_model(assumed):
        control = clingo.Control(["--warn=none"])
        control.add(
            "base", [], rules + program.fact_text() + "".join(f"{atom('assumed_' + n, row)}." for n, row in assumed)
        )
        control.ground([("base", [])])
        symbols = (one.symbol for one in control.symbolic_atoms if one.is_fact and one.symbol.name in program.arities)
        return {(one.name, tuple(part.number for part in one.arguments)) for one in symbols}

    true = set()
    while (more := least_model(possible := least_model(true))) != true:
        true = more
    return true, possible - true


def by_swipl(program):
    """The same, by asking swipl for each ground goal."""
    goals = [
        (name, row)
        for name, arity in program.arities.items()
        for row in itertools.product(range(program.size), repeat=arity)
    ]
    loop = "forall(goal(N, G), ( call_delays(G, D) -> ( D == true -> T = t ; T = u ), writeln(N-T) ; true ))"
    text = (
        program.prolog
        + "\n"
        + program.fact_text()
        + "".join(f"goal({n}, {atom(*goal)}).\n" for n, goal in enumerate(goals))
    )
    command = [
        "swipl",
        "-q",
        "-g",
        f"style_check(-singleton), load_files(p, [stream(user_input)]), {loop}",
        "-t",
        "halt",
    ]
    lines = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.split()
    return tuple({goals[int(line[:-2])] for line in lines if line[-1] == kind} for kind in "tu")


def check_well_founded(seed, oracle=by_alternation, changes=5):
    program = Program(seed, cyclic=True)
    if seed % 2 and oracle is by_alternation:
        program.prolog = program.prolog.replace("tnot(", "\\+(")
    kb = program.knowledge_base()
    for step in range(changes):
        true, undefined = oracle(program)
        for text, name, arguments in program.questions():
            result = kb.ask(text)
            found = as_rows(result.answers), as_rows(result.undefined)
            wanted = expected(true, name, arguments), expected(undefined, name, arguments)
            assert found == wanted, (seed, step, text, found, wanted, program.prolog, program.fact_text())
            opposite = "no" if wanted[0] else "unknown" if wanted[1] else "yes"
            assert kb.ask(f"\\+ {text}").status == opposite, (seed, step, text)
        program.change(kb)


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        check_stratified(seed)
        check_well_founded(seed)
    print("all agree")
