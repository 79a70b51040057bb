"""Seeded random programs, dense in cuts, branches, shared variables and exceptions. They always end."""

import random

PRELUDE = """
:- set_prolog_flag(occurs_check, true).
:- style_check(-singleton).
:- dynamic d/2.
item(a). item(1). item(f(_)). item([b|_]).
same(X, X).
room :- nb_getval(added, N), N < 6, M is N + 1, nb_setval(added, M).
waste :- numlist(1, 30, L), msort(L, _).
show(T) :- \\+ \\+ ( numbervars(T, 0, _), print(T), nl ).
spend :- nb_getval(spent, N), M is N + 1, nb_setval(spent, M), ( M > 300 -> throw(spent) ; true ).
test(G) :-
    nb_setval(spent, 0),
    retractall(d(_, _)), assertz(d(a, 1)), assertz(d(f(X), X)), assertz(d(2, [b])),
    nb_setval(n, 0), nb_setval(added, 0),
    catch(( G, show(G), nb_getval(n, N), M is N + 1, nb_setval(n, M), M > 20 -> true ; show(end) ), E,
          ( E = error(F, _) -> functor(F, Name, _), show(Name) ; show(E) )).
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seed = seed
        self.arities = [self.random.randrange(5) for _ in range(5)]
        self.names = "ABCDEF"

    def variable(self):
        return self.random.choice(self.names)

    def term(self, depth=2):
        pick = self.random.random()
        if pick < 0.55:
            return self.variable() if pick < 0.5 else "_"
        if pick < 0.75 or not depth:
            return self.random.choice(["a", "b", "1", "2", "[]", "1.5", '"s"', "100000000000000000000"])
        shape = self.random.choice(["f({})", "g({}, {})", "[{}|{}]", "[{}, {}]", "h({}, {}, {})"])
        return shape.format(*(self.term(depth - 1) for _ in range(3)))

    def call(self, index):
        arguments = ", ".join(self.term() for _ in range(self.arities[index]))
        return f"p{self.seed}_{index}" + (f"({arguments})" if arguments else "")

    def goal(self, index, depth):
        pick, v, t = self.random.random(), self.variable, self.term
        if pick < 0.33 and depth:
            shape = self.random.choice(CONSTRUCTS)
            return shape.format(*(self.body(index, depth - 1) for _ in range(3)), t=t(), v=v())
        if pick < 0.53 and index:
            return "spend, " + self.call(self.random.randrange(index))
        return self.random.choice(GOALS).format(t(), t(), v=v(), w=v(), n=self.random.randrange(3))

    def body(self, index, depth):
        return ", ".join(self.goal(index, depth) for _ in range(self.random.randint(1, 3)))

    def text(self):
        lines = []
        for index in range(len(self.arities)):
            for _ in range(self.random.randint(1, 4)):
                fact = self.random.random() < 0.25
                lines.append(self.call(index) + ("." if fact else f" :- {self.body(index, 2)}."))
        lines += [f":- test({self.call(index)})." for index in range(len(self.arities)) for _ in range(3)]
        return "\n".join(lines)


CONSTRUCTS = [
    *["( {0} ; {1} )", "( {0} -> {1} ; {2} )"] * 3,
    "( {0} *-> {1} ; {2} )",
    "( {0} -> {1} )",
    "\\+ ( {0} )",
    "\\+ \\+ ( {0} )",
    "once(( {0} ))",
    "ignore(( {0} ))",
    "call(( {0} ))",
    "forall(( {0} ), ( {1} ))",
    "findall({t}, ( {0} ), {v})",
    "catch(( {0} ), ball(_), ( {1} ))",
    "catch(( {0}, throw(ball({t})) ), ball(_), true)",
    "( var({v}) -> {0} ; {1} )",
    "( integer({v}), {v} > 1 -> {0} ; {1} )",
    "( {v} == {t} -> {0} ; atom({v}) -> {1} ; {2} )",
]
GOALS = [
    *["{v} = {0}", "item({v})", "same({0}, {v})", "!", "true", "waste"] * 3,
    "{0} = {1}",
    "{0} \\= {1}",
    "fail",
    "nonvar({v})",
    "{v} \\== {w}",
    "between(1, 3, N), {v} = N",
    "( number({v}) -> {w} is {v} * 2 - {n} ; true )",
    "( compound({v}) -> arg(1, {v}, {w}) ; true )",
    "copy_term({0}, {v})",
    "copy_term(f(A, B, C, [[D, E, F]]), Copy), show(Copy)",
    "findall([{v}, g(A, B, C, D, E, F)], true, Found), show(Found)",
    "d({0}, {v})",
    "( room -> assertz(d({0}, {1})) ; true )",
    "( room -> asserta(d({0}, {v})) ; true )",
    "retract(d({v}, _))",
    "member({v}, [{0}, {1}])",
    "show({0})",
]


def program(seeds):
    return PRELUDE + "\n".join(Generator(seed).text() for seed in seeds) + "\n"
