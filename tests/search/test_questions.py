import pickle
from fractions import Fraction

import pandas
import pytest

from reasoner import Compound, KnowledgeBase, ReasonerError
from reasoner.core.limits import Limits
from reasoner.render.text import result_lines
from reasoner.search import Graph, astar, bidirectional, breadth_first, compare, ida_star, search
from tests.support import ask

DIAMOND = "graph g { S -> A: 1; S -> B: 4; A -> B: 2; A -> G: 9; B -> G: 3; h(S, G) = 5; h(A, G) = 4; h(B, G) = 2 }"
COUNTING = "up(N, M, 1) :- M is N + 1. never(_) :- fail."


def test_explain_lists_each_expansion_with_its_frontier():
    result = ask("explain search S to G with method = astar", DIAMOND)
    assert [row[1:5] + row[6:] for row in result.explanation[1].rows] == [
        ("S", "0", "5", "5", "A (5), B (6)"),
        ("A", "1", "4", "5", "B (5), G (10)"),
        ("B", "3", "2", "5", "G (6)"),
        ("G", "6", "0", "6", ""),
    ]
    assert result.frontiers == [["A", "B"], ["B", "G"], ["G"]]
    assert list(result_lines(result))[-2:] == ["S → A → B → G", "cost 6 (astar, 3 expanded)"]


def test_deepening_shows_its_rounds():
    titles = [view.title for view in ask("explain search S to G with method = ida_star", DIAMOND).explanation[1:]]
    assert titles == ["f ≤ 5", "f ≤ 6"]
    assert ask("explain search S to G with method = iterative_deepening", DIAMOND).order == ["S", "S", "A", "G"]


def test_a_depth_that_cuts_nothing_off_is_no():
    chain = "graph g { A -- B; B -- C; Z }"
    statuses = [ask(f"search A to Z with method = depth_limited, depth = {d}", chain).status for d in (1, 2)]
    assert statuses == ["unknown", "no"]


def test_compare_says_which_methods_are_complete_and_optimal_here():
    methods = ask("compare S to G", DIAMOND).methods
    assert {name: row.cost for name, row in methods.items() if not row.optimal} == {
        "breadth_first": 10,
        "iterative_deepening": 10,
        "greedy": 7,
    }
    assert len(methods) == 9 and methods["breadth_first"].peak == 2
    endless = compare(lambda n: [(n - 1, 1), (n + 1, 1)], 0, 2, expansions=50).methods
    assert not endless["depth_first"].complete and endless["breadth_first"].complete


def test_prolog_keeps_its_own_compare_and_search():
    kb = KnowledgeBase()
    kb.tell("search(X) :- compare(X, 1, 2). search(none). " + DIAMOND)
    assert [answer["X"] for answer in kb.query("search(X)")] == ["<", "none"]
    assert kb.ask("compare(O, b, a)").to_json()["answers"] == [{"O": ">"}]


def test_written_costs_are_exact():
    result = ask("explain search A to {C, D}", "graph g { A -> B: 0.1; B -> C: 0.2; A -> D: 0.3 }")
    assert (result.cost, result.path[-1]) == (Fraction(3, 10), "C")
    assert search([("a", "b", 10**30), ("b", "c", 1)], "a", "c").cost == 10**30 + 1


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("[a, B|c]", Compound("[|]", "a", Compound("[|]", "B", "c"))),
        ("1-2/3", Compound("-", 1, Compound("/", 2, 3))),
        ("-1", -1),
        ("to", "to"),
        ("[]", []),
        (
            "'a b'(1.5, {x}, (1, 2), 7 mod 2)",
            Compound("a b", 1.5, Compound("{}", "x"), Compound(",", 1, 2), Compound("mod", 7, 2)),
        ),
        ("f(100000000000000000000000)", Compound("f", 10**23)),
    ],
)
def test_a_state_is_any_ground_term(text, term):
    result = ask(f"search {text} to done({text}) with successor = wrap", "wrap(S, go(S), done(S), 0.5).")
    assert (result.path, result.actions, result.cost) == ([term, Compound("done", term)], [Compound("go", term)], 0.5)


def test_predicates_may_take_leading_arguments_and_be_python():
    kb = KnowledgeBase()
    kb.tell("add(Step, N, M) :- M is N + Step.")

    @kb.predicate
    def large(n):
        return n > 10

    assert kb.ask("search 0 with successor = add(4), goal = large").path == [0, 4, 8, 12]


def test_states_outlive_the_sweeping_of_atoms():
    kb = KnowledgeBase()
    kb.tell("next(A, B, 1) :- atom_concat(s, T, A), atom_number(T, N), M is (N + 1) mod 40000, atom_concat(s, M, B).")
    assert kb.ask("search s0 to s39999 with successor = next").path == [f"s{n}" for n in range(40000)]
    assert kb.ask("search s0 to nowhere with successor = next").expanded == 40000


def test_tables_of_edges_come_from_predicates_rows_and_frames():
    rows = [("a", "b", 2), ("b", "c", 2.5), ("a", "c", 5)]
    kb = KnowledgeBase()
    kb.add_facts("road", rows)
    kb.tell("link(X, Y) :- road(X, Y, _). last(c). guess(b, 7).")
    assert kb.ask("search a to c using link").cost == 1
    assert kb.ask("search a using road with goal = last, heuristic = guess, method = astar").overestimates == ["b"]
    results = [kb.ask("search a to c using road"), search(rows, "a", "c"), search(pandas.DataFrame(rows), "a", "c")]
    assert [result.cost for result in results] == [4.5] * 3
    assert search({"a": {"b": 2}, "b": ["c"]}, "a", "c").cost == 3


def test_functions_give_actions_and_exact_costs_from_both_ends():
    def forward(n):
        return [("double", 2 * n, Fraction(1, 3)), ("add", n + 1, Fraction(1, 3))]

    def backward(n):
        return [("add", n - 1, Fraction(1, 3))] + [("double", n // 2, Fraction(1, 3))] * (n % 2 == 0)

    result = bidirectional(forward, 3, 26, predecessors=backward)
    assert (result.actions, result.cost) == (["double", "double", "add", "double"], Fraction(4, 3))
    assert breadth_first(lambda n: [n * 3, n + 1], 1, lambda n: n == 10, step_cost=1).path == [1, 3, 9, 10]


def test_depth_first_kinds_need_memory_only_for_the_path():
    def grow(word):
        return [(word + letter, 1) for letter in "ab"]

    assert ida_star(grow, "", "b" * 15, limits=Limits(memory=100_000)).cost == 15
    assert "memory" in astar(grow, "", "b" * 15, limits=Limits(memory=100_000)).reason


@pytest.mark.parametrize("option", ["timeout = 0.05", "expansions = 10", "depth = 5"])
@pytest.mark.parametrize("method", ["astar", "depth_first", "iterative_deepening"])
def test_an_endless_space_is_unknown(method, option):
    result = ask(f"search 0 with successor = up, goal = never, method = {method}, {option}", COUNTING)
    assert result.status == "unknown" and result.reason


def test_a_record_too_large_to_keep_does_not_change_the_answer():
    kb = KnowledgeBase(memory=16 << 20)
    kb.tell("grow(L, [a|L], 1). long(L) :- length(L, 700).")
    result = kb.ask("explain search [] with successor = grow, goal = long")
    assert result.cost == 700 and "incomplete" in result.notes[-1]


def test_endless_moves_stop_at_the_memory_limit():
    kb = KnowledgeBase(memory=16 << 20)
    kb.tell("any(_, N, 1) :- between(1, inf, N).")
    assert "memory" in kb.ask("search 0 to a with successor = any").reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph g { A -> B: -1 }", "must not be negative"),
        ("graph g { A -> B; h(A, C) = 1 }", "no vertex `C`"),
        ("graph g { A -> B; h(A, B) = 1; h(A, B) = 2 }", "another value"),
        ("graph g { Arad -> B } search arad to B.", "did you mean `Arad`"),
        (DIAMOND + " search S.", "no goal"),
        (DIAMOND + " search S to G with method = depth_limited.", "needs a `depth`"),
        (DIAMOND + " search S to G with method = greedy, weight = 2.", "option of astar"),
        (DIAMOND + " search S to G with depth = -1.", "not negative"),
        ("p(a, b, -1). search a to b with successor = p.", "not negative"),
        ("p(a, b, -1). search a to b using p.", "must not be negative"),
        ("p(a, b, 1+1). search a to b with successor = p.", "finite number"),
        ("p(a, f(_), 1). search a to b with successor = p.", "no variables"),
        ("p(a, b, 1). search f(_) to b with successor = p.", "no variables"),
        ("p(a, b, 1). search a to b with successor = q.", "q/4, q/3 or q/2"),
        ("p(a, b, 1). search a to b with successor = p, method = bidirectional.", "predecessor"),
        ("p(_, _, _) :- throw(oops). search a to b with successor = p.", "oops"),
    ],
)
def test_faults_are_named_with_their_place(text, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        KnowledgeBase().tell(text)
    assert caught.value.line == 1


@pytest.mark.parametrize(
    ("problem", "start", "message"),
    [
        (lambda s: [([1], 1)], 0, "hashable"),
        (lambda s: [1], 0, "a move is"),
        (lambda s: [(1, float("nan"))], 0, "finite"),
        (lambda s: None, 0, "None"),
        ([("a", "b", "3")], "a", "finite"),
        ([("a",)], "a", "an edge is"),
        (7, 0, "a problem is"),
    ],
)
def test_faults_in_python_problems_are_named(problem, start, message):
    with pytest.raises(ReasonerError, match=message):
        search(problem, start, "b")


def test_an_unchecked_heuristic_is_asked_only_where_the_search_goes():
    asked = []
    result = astar([(n, n + 1, 0.5) for n in range(1000)], 0, 2, lambda n: asked.append(n) or 9, check=False)
    assert (asked, result.cost, result.overestimates) == ([0, 1, 2], 1, [])


def test_a_saved_graph_reads_back_the_same(tmp_path):
    kb = KnowledgeBase(trusted=True)
    kb.tell("graph g { 'it''s' -- h: 1/3; h → -2: 0.25; É -> h; Z; h(h, -2) = 0.1 }")
    kb.tell(f'save g to "{tmp_path.as_posix()}/g.kb".')
    assert KnowledgeBase(tmp_path / "g.kb")["g"].__getstate__() == kb["g"].__getstate__()
    with pytest.raises(ReasonerError, match="trusted"):
        KnowledgeBase(tmp_path / "g.kb").tell(f'save g to "{tmp_path.as_posix()}/other.kb".')


def test_results_can_be_pickled():
    results = [search(lambda n: [(n + 1, 1)], 0, 2), ask("explain search 0 to 2 with successor = up", COUNTING)]
    assert [result.path for result in pickle.loads(pickle.dumps(results))] == [[0, 1, 2]] * 2


def test_a_graph_survives_pickling_after_use():
    kb = KnowledgeBase()
    kb.tell(DIAMOND + " search S to G.")
    assert pickle.loads(pickle.dumps(kb)).ask("search S to G").cost == 6


def test_pictures_stress_the_path_and_mark_what_was_explored():
    edges = [("S", "A", 1), ("S", "B", 2), ("B", "G", 1), ("G", "Z", 1)]
    [graph] = search(edges, "S", "G", draw=True).pictures
    assert {v.label: v.emphasis for v in graph.vertices} == {
        "S": "main",
        "A": "seen",
        "B": "main",
        "G": "main",
        "Z": "",
    }
    assert [edge.emphasis for edge in graph.edges] == ["", "main", "main", ""]
    [tree] = search(lambda s: [(b, c) for a, b, c in edges if a == s], "S", "G", draw=True).pictures
    assert [(v.label, v.emphasis) for v in tree.vertices] == [
        ("S", "main"),
        ("A", "seen"),
        ("B", "main"),
        ("G", "main"),
    ]
    [path] = search(lambda n: [(n + 1, 1)], 0, 5000, draw=True).pictures
    assert len(path.vertices) < 100 and "5,001" in path.title
    assert len(Graph([(n, n + 1) for n in range(5000)]).pictures()[0].vertices) <= 300


def test_a_tuple_in_an_option_is_the_same_term_as_in_a_state():
    kb = KnowledgeBase()
    kb.tell("move(Wall, (X, Y), (Z, Y), 1) :- Z is X + 1, (Z, Y) \\== Wall.")
    assert kb.ask("search (0, 0) to (3, 0) with successor = move((2, 0))").status == "no"
