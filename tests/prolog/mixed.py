"""Seeded random programs in which the control constructs all meet, and their comparison with swipl.

Cuts, exceptions, all-solutions, cleanup, coroutines, modules, tabling and updates are nested in each other. What
docs/prolog.md lists as a difference is kept out: a catcher shares no variables, a table's answers are sorted, and
a goal with a cleanup is made plainly deterministic or plainly not, since that otherwise depends on indexing.

    python -m tests.prolog.mixed FIRST_SEED QUERIES [--stress]
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from reasoner import KnowledgeBase
from reasoner.knowledge.base import knowledge_of
from tests.prolog import generated

QUERIES_A_SEED = 15
SEEDS_A_FILE = 100
# swipl 9.0.4 is wrong on some first uses of a variable, such as `( atom(F) ; true ), d(F, F)`. In its copy of the
# program, each body begins by making its variables.
BODY, PEERS_BODY = "/* body */ ", "touch(v(A, B, C, D, E, F, N, Copy, Found)), "

PRELUDE = """
:- set_prolog_flag(occurs_check, true).
:- style_check(-singleton).
:- style_check(-discontiguous).
:- dynamic d/2, edge/2.
:- meta_predicate twice(0), own_module(:, -), test(0), sorted(2, ?, ?), most(?, 0, ?).
item(a). item(1). item(f(_)). item([b|_]).
same(X, X).
divisor(1). divisor(2). divisor(0).
sign(a, N) :- N > 0.
sign(1, N) :- N =< 0.
shape(X, K), X = f(_) => K = f.
shape(1, K) => K = one.
shape(_, K) => K = other.
twice(G) :- call(G), call(G).
own_module(M:_, M).
room :- nb_getval(added, N), N < 6, M is N + 1, nb_setval(added, M).
waste :- numlist(1, 30, L), msort(L, _).
show(T) :- \\+ \\+ ( copy_term_nat(T, C), numbervars(C, 0, _), print(C), nl ).
spend :- nb_getval(spent, N), M is N + 1, nb_setval(spent, M), ( M > 200 -> throw(spent) ; true ).
check(N) :- ( N == 2 -> throw(ball(2)) ; true ).
most(X, G, Most) :- aggregate_all(max(X), G, Found), Most = Found.
touch(_).
sorted(Table, From, To) :-
    ( current_prolog_flag(dialect, swi) -> abolish_all_tables ; true ),
    findall(X, call(Table, From, X), L), msort(L, S), member(To, S).
test(G) :-
    nb_setval(spent, 0), nb_setval(n, 0), nb_setval(added, 0), nb_setval(kept, a),
    retractall(d(_, _)), assertz(d(a, 1)), assertz(d(f(X), X)), assertz(d(2, [b])),
    retractall(edge(_, _)), assertz(edge(0, 1)), assertz(edge(1, 2)), assertz(edge(2, 0)), assertz(edge(1, 3)),
    catch(( G, show(G), nb_getval(n, N), M is N + 1, nb_setval(n, M), M > 20 -> true ; show(end) ), E,
          ( E = error(F, _) -> functor(F, Name, _), show(Name) ; show(E) )),
    write('=='), nl.
"""
CONSTRUCTS = [
    *generated.CONSTRUCTS,
    *["catch(( {0} ), _, ( {1} ))", "catch(( {0} ; throw(ball({t})) ), ball(Caught{u}), show(Caught{u}))"] * 2,
    "catch(( {0} ), other, true)",
    "catch(( {0} ), error(evaluation_error(_), _), fail)",
    "findall({t}, catch(( {0} ; throw(ball(1)) ), ball(_), ( {1} )), Found{u}), show(Found{u})",
    "findall({t}, ( {0} ), Found{u}), member({v}, Found{u})",
    "aggregate_all(count, ( {0} ), Count{u}), show(Count{u})",
    "most(K{u}, ( member(K{u}, [1, 3, 2]), {0} ), Max{u}), show(Max{u})",
    "setof(K{u}, some{u}(K{u}, W{u}, A, B, C), Set{u}), show(W{u}-Set{u}){helper}",
    "limit(2, ( {0} ))",
    "offset(1, ( {0} ))",
    "call_nth(( {0} ), Nth{u}), show(Nth{u})",
    "with_output_to(string(Text{u}), ( {0} )), show(Text{u})",
    *["setup_call_cleanup(show(setup), ( {0}, ( true ; fail ) ), show(cleanup{u}))"] * 2,
    "setup_call_cleanup(true, once(( {0} )), show(cleanup{u}))",
    *["freeze({v}, ( spend, {0} ))"] * 3,
    "when(nonvar({v}), ( spend, {0} ))",
    "twice(( {0} ))",
    "{module}:( {0} )",
]
GOALS = [
    *generated.GOALS,
    *["dif({v}, {atomic})", "freeze({v}, show(woken({n})))", "{v} = {atomic}"] * 3,
    "freeze(P{u}, show(p)), freeze(Q{u}, show(q)), same(f(P{u}, g(Q{u})), f({0}, {1}))",
    "dif({0}, {1})",
    "freeze({v}, throw(ball({n})))",
    "freeze({v}, member({w}, [1, 2]))",
    "throw(ball({0}))",
    "divisor(Q{u}), R{u} is 4 // Q{u}, show(R{u})",
    "between(1, 2, K{u}), {v} = K{u}, K{u} > 1",
    "sign({v}, {n})",
    "copy_term_nat({v}, Plain{u}), shape(Plain{u}, Kind{u}), show(Kind{u})",
    "duplicate_term({0}, {v})",
    "nb_setval(kept, {0})",
    "nb_getval(kept, Kept{u}), duplicate_term(Kept{u}, {v})",
    "b_setval(held, {0}), b_getval(held, {v})",
    "Cell{u} = c(0), forall(item(_), nb_setarg(1, Cell{u}, {n})), show(Cell{u})",
    "own_module(_, Module{u}), show(Module{u})",
    "( room -> user:assertz(edge({n}, 4)) ; true )",
    "user:retract(edge({n}, _))",
    *["sorted({table}, {n}, {v})"] * 3,
]
TABLE_BODIES = [
    "edge(X, Y)",
    "{own}(X, Z), edge(Z, Y)",
    "edge(X, Z), {other}(Z, Y)",
    "{other}(X, Z), {own}(Z, Y)",
    "edge(X, Z), catch(( check(Z), Y = Z ), ball(_), Y = 5)",
    "findall(Z, edge(X, Z), Zs), member(Y, Zs)",
    "edge(X, Y), \\+ edge(Y, X)",
    "X == 2, edge(X, 4), throw(ball(table))",
]
# Every answer resumes the call inside its own catch/3, as long as the table is incomplete.
GUARDED_BODY = "catch(( {own}(X, Z), check(Z), edge(Z, Y) ), ball(2), Y = 6)"


class Generator(generated.Generator):
    def __init__(self, seed):
        super().__init__(seed)
        self.module = f"m{seed}"
        self.homes = [self.random.choice(["", "", f"{self.module}:"]) for _ in self.arities]
        self.serial = 0
        self.helpers = []

    def call(self, index):
        return self.homes[index] + super().call(index)

    def goal(self, index, depth):
        pick, v, t = self.random.random(), self.variable, self.term
        self.serial += 1
        names = {"u": f"{self.seed}x{self.serial}", "v": v(), "w": v(), "n": self.random.randrange(3), "t": t()}
        names |= {"module": self.module, "helper": "", "table": f"t{self.seed}_{self.random.randrange(3)}"}
        if pick < 0.36 and depth:
            shape = self.random.choice(CONSTRUCTS)
            bodies = [self.body(index, depth - 1) for _ in range(3)]
            if "{helper}" in shape:
                choices = "member(K-W, [2-a, 1-b, 1-a])"
                self.helpers.append(f"some{names['u']}(K, W, _, _, _) :- {BODY}{choices}, {bodies[0]}.")
                shape = shape.replace(", A, B, C)", ", 0, 0, 0)")
            return shape.format(*bodies, **names)
        if pick < 0.52 and index:
            return "spend, " + self.call(self.random.randrange(index))
        goal = self.random.choice(GOALS).format(t(), t(), atomic=self.random.choice("a1b"), **names)
        return (
            goal.replace("assertz(d(", "assertz(user:d(")
            .replace("asserta(d(", "asserta(user:d(")
            .replace("retract(d(", "retract(user:d(")
        )

    def tables(self):
        names = [f"t{self.seed}_{number}" for number in range(3)]
        lines = [f":- table {name}/2." for name in names]
        for name in names:
            others = names if name != names[2] else [name]
            bodies = ["edge(X, Y)", *self.random.sample(TABLE_BODIES, 2)]
            if name == names[2] and self.random.random() < 0.6:
                bodies = ["edge(X, Y)", GUARDED_BODY]
            lines += [f"{name}(X, Y) :- {body.format(own=name, other=self.random.choice(others))}." for body in bodies]
        return lines

    def text(self):
        lines = self.tables()
        for index, home in enumerate(self.homes):
            for _ in range(self.random.randint(1, 3)):
                head, body = self.call(index), BODY + self.body(index, 2)
                forms = [f"{head}.", f"{head} :- {body}.", f"{head} :- {body}."]
                lines.append(self.random.choice([*forms, f"{home}( {head.removeprefix(home)} :- {body} )."]))
        tests = [f":- test({self.call(index)})." for index in range(len(self.arities)) for _ in range(3)]
        return "\n".join([*lines, *self.helpers, f":- write('seed {self.seed}'), nl.", *tests])


def outputs(seeds, stress):
    """What reasoner and swipl print for each query."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mixed.pl")
        path.write_text(PRELUDE + "\n".join(Generator(seed).text() for seed in seeds) + "\n")
        Path(folder, "peer.pl").write_text(path.read_text().replace(BODY, PEERS_BODY))
        command = ["swipl", "-q", "-g", "set_prolog_flag(optimise_unify, false), consult(peer)", "-t", "halt"]
        with Path(folder, "theirs").open("w") as theirs:
            peer = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=theirs, stderr=subprocess.DEVNULL, cwd=folder
            )
            kb, ours = KnowledgeBase(), io.StringIO()
            knowledge_of(kb).prolog.program.stress = stress
            with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(ours):
                kb.load(path)
            peer.wait()
        return ours.getvalue().split("==\n")[:-1], Path(folder, "theirs").read_text().split("==\n")[:-1]


def differences(first, queries, stress=False):
    """Each as its seed, the number of its query, and both outputs."""
    last = first + -(-queries // QUERIES_A_SEED)
    for start in range(first, last, SEEDS_A_FILE):
        seeds = range(start, min(start + SEEDS_A_FILE, last))
        ours, theirs = outputs(seeds, stress)
        assert len(ours) == len(seeds) * QUERIES_A_SEED
        for number, own in enumerate(ours):
            other = theirs[number] if number < len(theirs) else "swipl gave up"
            if own != other:
                yield seeds[number // QUERIES_A_SEED], number % QUERIES_A_SEED, own, other


if __name__ == "__main__":
    found = 0
    for seed, number, ours, theirs in differences(int(sys.argv[1]), int(sys.argv[2]), "--stress" in sys.argv):
        found += 1
        print(f"seed {seed}, query {number}: {ours[:300]!r} against {theirs[:300]!r}", flush=True)
    print(f"{found} of {sys.argv[2]} queries differ")
    sys.exit(found > 0)
