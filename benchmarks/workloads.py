"""An input of any size for each verb and each file reader. The work that each needs is linear in n, or nearly so."""

import random
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Workload(NamedTuple):
    """`make(n)` gives a file's text, and `question(n)` what is asked after loading it. Only the last is timed."""

    name: str
    size: int
    make: Callable[[int], str]
    question: Callable[[int], str] | str = ""
    suffix: str = ".kb"


def lines(items: Iterable[str]) -> str:
    return "\n".join(items) + "\n"


def model(heading: str, entries: Iterable[str]) -> str:
    return f"{heading} {{\n{lines(entries)}}}\n"


def nothing(_: int) -> str:
    return ""


def facts(n: int) -> str:
    return lines(f"edge(v{i}, v{i + 1}, {i % 7 + 1})." for i in range(n)) + "at(v0).\nat(Y) :- edge(X, Y, _), at(X).\n"


def axioms(n: int) -> str:
    return "axiom p0(a).\n" + lines(f"axiom ∀x p{i}(x) → p{i + 1}(x) ∨ q(f(x), b{i})." for i in range(n))


def chain(n: int) -> str:
    return " ∧ ".join(f"(P{i} → P{i + 1})" for i in range(n))


def variables(n: int) -> list[str]:
    """A name with three digits would be a constant, so there are at most 500."""
    return [f"{'uvwxz'[i % 5]}{i // 5}" for i in range(n)]


def grammar(n: int) -> str:
    words = (f"N → noun{i} : λx noun{i}(x)" for i in range(n))
    return model("grammar g", ["S → S N : λx $1(x) ∧ $2(x)", "S → N : $1", *words])


def sentence(n: int) -> str:
    return " ".join(f"noun{i % 10}" for i in range(n))


def network(n: int) -> str:
    rows = (f"P(V{i + 1} | V{i}) = 0.9;  P(V{i + 1} | ¬V{i}) = 0.2" for i in range(n))
    return model("network n", ["P(V0) = 0.5", *rows])


def joint(n: int) -> str:
    return model("joint j", (f"P(A = a{i // 10}, B = b{i % 10}) = 1/{n}" for i in range(n)))


def hmm(n: int) -> str:
    moves = ["P(A | start) = 1", *(f"P({a} | {b}) = 0.5" for a in "AB" for b in "AB")]
    return model("hmm h", [*moves, *(f'P("noun{i}" | {tag}) = 1/{n + 10}' for i in range(n + 10) for tag in "AB")])


def graph(n: int) -> str:
    rng = random.Random(0)
    edges = (f"V{i} -- V{j}: {rng.randint(1, 9)}" for i in range(n) for j in (i + 1, i + rng.randint(2, 30)))
    return model("graph g", edges)


def bif(n: int) -> str:
    variables = (f"variable V{i} {{ type discrete [ 2 ] {{ yes, no }}; }}" for i in range(n + 1))
    tables = (f"probability ( V{i + 1} | V{i} ) {{ (yes) 0.9, 0.1; (no) 0.2, 0.8; }}" for i in range(n))
    return lines(["network n { }", *variables, "probability ( V0 ) { table 0.5, 0.5; }", *tables])


def xmlbif(n: int) -> str:
    variables = (f"<VARIABLE><NAME>V{i}</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME></VARIABLE>" for i in range(n))
    tables = (f"<DEFINITION><FOR>V{i}</FOR><TABLE>0.4 0.6</TABLE></DEFINITION>" for i in range(n))
    return lines(['<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>', *variables, *tables, "</NETWORK></BIF>"])


def treebank(n: int) -> str:
    rows = (
        f"{i % 9 + 1}\tw{i * i % 997}\t_\tT{i * i % 13}\t_\t_\t0\tdep\t_\t_" + "\n" * (i % 9 == 8) for i in range(n)
    )
    return lines(rows)


def cnf(n: int) -> str:
    rng = random.Random(0)
    clauses = (" ".join(str(rng.choice((-1, 1)) * rng.randint(1, n)) for _ in range(3)) + " 0" for _ in range(n))
    return lines([f"p cnf {n} {n}", *clauses])


def grid(n: int) -> str:
    rng = random.Random(0)
    rows = ("." + "".join(rng.choices(".@", (9, 1), k=299)) for _ in range(n // 300))
    return lines(["type octile", f"height {n // 300}", "width 300", "map", *rows])


def colouring(n: int) -> str:
    return lines([f"p edge {n + 2} {2 * n}", *(f"e {i} {i + step}" for i in range(1, n + 1) for step in (1, 2))])


def csp(n: int) -> str:
    return model("csp c", [f"X[1..{n}] in 1..4", f"X[i] ≠ X[i + 1] for i in 1..{n - 1}"])


def written_csp(n: int) -> str:
    return model("csp c", [*(f"X{i} in 1..4" for i in range(n + 1)), *(f"X{i} ≠ X{i + 1}" for i in range(n))])


def rows(n: int) -> list[str]:
    rng = random.Random(0)
    cells = ((rng.randint(0, 99), rng.randint(0, 99), rng.choice("abc")) for _ in range(n))
    return ["x, y, kind, class", *(f"{x}, {y}, {kind}, {int(x + y > 99)}" for x, y, kind in cells)]


def data(n: int) -> str:
    return model("data t", rows(n))


def texts(n: int) -> str:
    rng = random.Random(0)
    documents = (" ".join(f"w{rng.randint(i % 2 * 50, 500)}" for _ in range(12)) for i in range(n))
    return model("data t", ["words, class", *(f'"{text}", c{i % 2}' for i, text in enumerate(documents))])


def neurons(n: int) -> str:
    return model("neurons net", ["inputs u0", *(f"u{i + 1} = sigmoid(0.5 - u{i})" for i in range(n))])


def mdp(n: int) -> str:
    moves = (
        f"P(s{(i + 1) % n} | s{i}, go) = 0.8;  P(s{i} | s{i}, go) = 0.2;  δ(s{i}, stay) = s{i};  r(s{i}, go) = {i % 5}"
        for i in range(n)
    )
    return model("mdp m", ["γ = 0.9", *moves])


def agent(_: int) -> str:
    entries = ["percepts: s0, s1", "actions: go, stay", 'goals: "reward"', "environment: m", "program: act"]
    return mdp(2) + "act(_, go).\n" + model("agent a", entries)


def learned(table: Callable[[int], str], method: str) -> Callable[[int], str]:
    return lambda n: table(n) + f"learn m from t with method = {method}, target = class.\n"


def chances(n: int) -> str:
    links = lines(f"0.99::up(v{i}, v{i + 1}). 0.5::up(v{i + 1}, v{i})." for i in range(n))
    return links + "at(v0).\nat(Y) :- up(X, Y), at(X).\n"


def observations(n: int) -> str:
    worlds = (f"{'¬' * (i % 3 == 0)}wet(d{i}), {'¬' * (i % 2)}rain(d{i})" for i in range(n))
    return "t(_)::rain(_).\nt(_)::wet(D) :- rain(D).\nt(_)::wet(_).\n" + model("observations o", worlds)


def strips(n: int) -> str:
    doors = " ∧ ".join(f"door(r{i}, r{i + 1})" for i in range(n))
    go = "action go(x, y) costs 2: at(x) ∧ door(x, y) ∧ x ≠ y → at(y) ∧ ¬at(x)"
    return model("strips s", [go, f"start: at(r0) ∧ {doors}", f"goal: at(r{n})"])


def pddl(n: int) -> str:
    """Each room has a door to the last, so the plan is short however large the file is."""
    return lines(
        [
            "(define (domain d) (:requirements :typing :action-costs) (:types room - place) ; rooms",
            "(:predicates (at ?x - place) (door ?x ?y - room)) (:functions (total-cost) (toll ?x - room) - number)",
            "(:action go :parameters (?x ?y - room) :precondition (and (at ?x) (door ?x ?y) (not (at ?y)))",
            ":effect (and (at ?y) (not (at ?x)) (increase (total-cost) (toll ?y)))))",
            "(define (problem p) (:domain d) (:objects",
            *(f"r{i} - room" for i in range(n + 1)),
            ") (:init (at r0)",
            *(f"(door r{i} r{n}) (= (toll r{i + 1}) {i % 7})" for i in range(n)),
            f") (:goal (at r{n})) (:metric minimize (total-cost)))",
        ]
    )


def game(n: int) -> str:
    nodes = (f"{'min' if i % 2 else 'max'} N{i} -> {i % 7}, N{i + 1}" for i in range(n))
    return model("game g", [*nodes, f"chance N{n} -> 1/4: 8, 3/4: -1"])


def nim(_: int) -> str:
    return "take(N, K, M) :- between(1, 3, K), K =< N, M is N - K.\ndrawn(0, 0).\n"


def decision_network(n: int) -> str:
    payoffs = (f"U(D = d{i}, A) = {i};  U(D = d{i}, ¬A) = {n - i}" for i in range(n))
    return model("network d", ["P(A) = 0.3", f"decision D in {{{', '.join(f'd{i}' for i in range(n))}}}", *payoffs])


def labelling(_: int) -> str:
    return (
        "alternate([_]).\nalternate([A, B | Rest]) :- A + 1 #\\= B, A #\\= B, alternate([B | Rest]).\n"
        "row(N, Sum) :- length(Row, N), Row ins 1..5, alternate(Row), label(Row), sum(Row, #=, Sum).\n"
    )


def one_machine(n: int) -> str:
    hours = [i % 7 + 1 for i in range(n)]
    entries = [f"Start[1..{n}] in 0..{8 * n}", "no_overlap(Start, hours)"]
    return model(f"csp c(hours = {hours})", entries)


def tour(n: int) -> str:
    return model("csp c", [f"Next[1..{n}] in 1..{n}", "circuit(Next)"])


def reachable(n: int) -> str:
    links = lines(f"link(v{i // 3}, v{i})." for i in range(1, n))
    return links + ":- table below/2.\nbelow(X, Y) :- link(X, Y).\nbelow(X, Y) :- link(Z, Y), below(X, Z).\n"


def positions(n: int) -> str:
    moves = lines(f"move(v{i}, v{(i + 1) % n})." for i in range(n))
    return moves + ":- table wins/1.\nwins(X) :- move(X, Y), tnot(wins(Y)).\n"


def left_recursive_sum(n: int) -> str:
    rules = ":- table total//1.\ntotal(V) --> total(A), [B], { V is A + B }.\ntotal(V) --> [V].\n"
    return rules + f"tokens(L) :- numlist(1, {n}, L).\n"


def checked_proof(n: int) -> str:
    steps = [f"1. P0 [Premise]; 2. ¬P{n} [Negated query]"]
    for i in range(n):
        earlier, line = 2 * i + 2 if i else 1, 2 * i + 3
        steps.append(f"{line}. ¬P{i} ∨ P{i + 1} [Premise]; {line + 1}. P{i + 1} [{earlier}, {line} Resolution]")
    return model(f"check prove P0, {chain(n)} ⊢ P{n} against", [*steps, f"{2 * n + 3}. □ [2, {2 * n + 2}]"])


def corridor(n: int) -> str:
    return model("graph g", (f"V{i} -- V{i + 1}: {i % 7 + 1}" for i in range(n)))


def checked_search(n: int) -> str:
    return model(f"check search V0 to V{n} against", (f"V{i}" for i in range(n + 1)))


def checked_domains(n: int) -> str:
    return model("check propagate c against", (f"X{i} in {{1, 2, 3, 4}}" for i in range(n + 1)))


def checked_leaves(n: int) -> str:
    return model("check play g with method = minimax against", [*(str(i % 7) for i in range(n)), "8", "-1"])


WORKLOADS = [
    Workload("read clauses", 20_000, facts),
    Workload("read .pl", 20_000, facts, suffix=".pl"),
    Workload("read questions", 1000, lambda n: lines(f"?- X = {i}." for i in range(n))),
    Workload("read axiom", 2000, axioms),
    Workload("read grammar", 2000, grammar),
    Workload("read network", 500, network),
    Workload("read joint", 500, joint),
    Workload("read hmm", 500, hmm),
    Workload("read graph", 2000, graph),
    Workload("read csp", 1000, written_csp),
    Workload("read data", 10_000, data),
    Workload("read neurons", 500, neurons),
    Workload("read mdp", 500, mdp),
    Workload(
        "read .p", 2000, lambda n: lines(f"fof(a{i}, axiom, ![X]: (p{i}(X) => q(f(X))))." for i in range(n)), "", ".p"
    ),
    Workload("read .cnf", 20_000, cnf, suffix=".cnf"),
    Workload("read .col", 10_000, colouring, suffix=".col"),
    Workload("read .bif", 1000, bif, suffix=".bif"),
    Workload("read .xmlbif", 1000, xmlbif, suffix=".xmlbif"),
    Workload("read .cfg", 2000, lambda n: lines(["S -> S N | N", *(f"N -> 'w{i}'" for i in range(n))]), "", ".cfg"),
    Workload("read .conllu", 9000, treebank, suffix=".conllu"),
    Workload("read .map", 300_000, grid, suffix=".map"),
    Workload("read .csv", 50_000, lambda n: lines(rows(n)), suffix=".csv"),
    Workload("read .tsv", 50_000, lambda n: lines(rows(n)).replace(", ", "\t"), suffix=".tsv"),
    Workload("?-", 20_000, facts, "?- edge(X, Y, C)"),
    Workload("tabled grammar", 20_000, left_recursive_sum, "?- tokens(_L), phrase(total(V), _L)"),
    Workload("explain ?-", 300, facts, lambda n: f"explain ?- at(v{n})"),
    Workload("prove, program", 1000, facts, lambda n: f"prove at('v{n}')"),
    Workload("prove, axioms", 1000, axioms, "prove p1(a) ∨ ∃x q(f(a), x)"),
    Workload("prove, sequent", 300, nothing, lambda n: f"prove P0, {chain(n)} ⊢ P{n}"),
    Workload("valid", 300, nothing, lambda n: f"valid {chain(n)} → (P0 → P{n})"),
    Workload("decide", 300, nothing, lambda n: f"decide P0, {chain(n)} ⊢ P{n}"),
    Workload("models", 50, nothing, lambda n: f"models {chain(n)}"),
    Workload("axioms", 1000, axioms, "axioms"),
    Workload("withdraw", 1000, lambda n: axioms(n) + "axiom last: p0(b).", "withdraw last"),
    Workload("satisfiable", 20_000, cnf, "satisfiable", ".cnf"),
    Workload("equivalent", 300, nothing, lambda n: f"equivalent {chain(n)}, ¬¬({chain(n)})"),
    Workload("truthtable", 4000, nothing, lambda n: "truthtable " + " ∨ ".join(f"P{i}" for i in range(n.bit_length()))),
    Workload("cnf", 300, nothing, lambda n: f"cnf {chain(n)}"),
    Workload("dnf", 300, nothing, lambda n: f"dnf ¬({chain(n)})"),
    Workload("nnf", 300, nothing, lambda n: f"nnf ¬({chain(n)})"),
    Workload("unify", 50, nothing, lambda n: f"unify f({', '.join(variables(n))}), f({'a, ' * (n - 1)}a)"),
    Workload("compose", 50, nothing, lambda n: f"compose {{{'/y, '.join(variables(n))}/y}}, {{y/a}}"),
    Workload("parse", 2000, lambda _: grammar(10), lambda n: f'parse "{sentence(n)}"'),
    Workload("meaning", 8, lambda _: grammar(10), lambda n: f'meaning "{sentence(n)}"'),
    Workload("generate", 1000, lambda _: grammar(10), lambda n: f"generate {n}"),
    Workload("P", 500, network, lambda n: f"P(V0 | V{n})"),
    Workload("P, joint", 500, joint, "P(B = b1 | B ≠ b0)"),
    Workload("marginals", 500, network, lambda n: f"marginals given V{n}"),
    Workload("mpe", 500, network, lambda n: f"mpe given V{n}"),
    Workload("independent", 500, network, lambda n: f"independent V0, V{n}"),
    Workload("sample", 1000, lambda _: network(5), lambda n: f"sample {n} given V5"),
    Workload("tag", 2000, lambda _: hmm(0), lambda n: f'tag "{sentence(n)}"'),
    Workload("likelihood", 2000, lambda _: hmm(0), lambda n: f'likelihood "{sentence(n)}"'),
    Workload("posteriors", 2000, lambda _: hmm(0), lambda n: f'posteriors "{sentence(n)}"'),
    Workload("learn hmm", 9000, treebank, "learn tagger from input with method = hmm", ".conllu"),
    Workload("filter", 2000, lambda _: hmm(0), lambda n: f'filter "{sentence(n)}" with ahead = 2'),
    Workload("choose", 200, decision_network, "choose given A"),
    Workload("worth", 200, decision_network, "worth A"),
    Workload("read chances", 2000, chances),
    Workload("P, rules", 500, chances, lambda n: f"P(at(v{n}) | at(v1))"),
    Workload("mpe, rules", 500, chances, lambda n: f"mpe given at(v{n})"),
    Workload("learn, rules", 200, observations, "learn from o with iterations = 20"),
    Workload("read strips", 2000, strips),
    Workload("plan", 200, strips, "plan s"),
    Workload("plan .pddl", 2000, pddl, "plan input with method = greedy", ".pddl"),
    Workload("read game", 2000, game),
    Workload("play, tree", 2000, game, "play g with method = minimax"),
    Workload("play, rules", 2000, nim, lambda n: f"play {n} with move = take, utility = drawn"),
    Workload(
        "forward chaining", 300, nothing, lambda n: f"prove P0, {chain(n)} ⊢ P{n} with strategy = forward_chaining"
    ),
    Workload("tableau", 50, nothing, lambda n: f"prove P0, {chain(n)} ⊢ P{n} with strategy = tableau"),
    Workload("dpll", 100, nothing, lambda n: f"satisfiable P0, {chain(n)} with method = dpll"),
    Workload("search, graph", 2000, graph, lambda n: f"search V0 to V{n}"),
    Workload("search, table", 10_000, facts, lambda n: f"search v0 to v{n} using edge"),
    Workload("search, rules", 10_000, facts, lambda n: f"search v0 to v{n} with successor = edge"),
    Workload(
        "search, map", 30_000, grid, lambda n: f"search (0, 0) to (0, {n // 300 - 1}) with method = astar", ".map"
    ),
    Workload("compare", 2000, graph, lambda n: f"compare V0 to V{n}"),
    Workload("solve csp", 2000, csp, "solve c"),
    Workload("solve csp, written", 1000, written_csp, "solve c"),
    Workload("no_overlap", 50, one_machine, "solve c"),
    Workload("circuit", 50, tour, "solve c"),
    Workload("clpfd", 2000, labelling, lambda n: f"?- row({n}, Sum), !"),
    Workload("datalog", 10_000, reachable, "?- aggregate_all(count, below(_, _), N)"),
    Workload("well-founded", 1000, positions, "?- wins(v0)"),
    Workload("check prove", 50, nothing, checked_proof),
    Workload("check search", 1000, corridor, checked_search),
    Workload("check propagate", 10, written_csp, checked_domains),
    Workload("check play", 1000, game, checked_leaves),
    Workload("solve .col", 2000, colouring, "solve input(colours = 3)", ".col"),
    Workload("min_conflicts", 2000, csp, "solve c with method = min_conflicts"),
    Workload("propagate", 2000, csp, "propagate c given X[1] = 1"),
    Workload("count", 20_000, lambda n: model("csp c", [f"X in 1..{n}", "Y in 1..10", "X ≠ Y"]), "count c"),
    Workload("gains", 10_000, data, "gains t with target = class"),
    *(
        Workload(f"learn {method}", 5000, table, f"learn m from t with method = {method}, target = class")
        for table, methods in ((data, "tree naive_bayes perceptron mlp"), (texts, "multinomial bernoulli"))
        for method in methods.split()
    ),
    Workload("classify", 2000, lambda _: learned(texts, "multinomial")(100), lambda n: f'classify "{"w7 " * n}"'),
    Workload("classify, neurons", 500, neurons, "classify {u0: 1}"),
    Workload("evaluate", 10_000, learned(data, "tree"), "evaluate t using m"),
    Workload("crossvalidate", 5000, data, "crossvalidate t with method = tree, target = class"),
    Workload("bag", 2000, nothing, lambda n: f'bag "{sentence(n)}"'),
    Workload("solve mdp", 500, mdp, "solve m"),
    Workload("evaluate policy", 500, mdp, lambda n: f"evaluate {{{', '.join(f's{i}: go' for i in range(n))}}} using m"),
    Workload("q_learning", 100, mdp, "learn p from m with method = q_learning"),
    Workload("simulate", 2000, agent, lambda n: f"simulate a with start = s0, steps = {n}"),
]
