"""Tables mention a long ground list without copying it, and that must change no answer."""

import random
from functools import cache

import pytest

from reasoner import KnowledgeBase
from reasoner.knowledge.base import knowledge_of

SUMS = """
:- table sum//1, product//1.
sum(V) --> sum(A), [+], product(B), { V is A + B }.
sum(V) --> product(V).
product(V) --> product(A), [*], factor(B), { V is A * B mod 1009 }.
product(V) --> factor(V).
factor(V) --> [number(V, _)].
factor(V) --> [open], sum(V), [close].
ones(1, [number(1, a)]) :- !.
ones(N, [number(1, a), + | Rest]) :- M is N - 1, ones(M, Rest).
"""
LISTS = """
:- table rest/2, after/2, longest(_, _, max), size/2, wins/1, first/2, kept/2.
% Each suffix is reached both as it stands and as a copy.
rest(L, L).
rest(L, S) :- rest(L, T), T = [_|S].
rest(L, S) :- rest(L, T), T = [_, _|U], append(U, [], S).
% The input is still needed when the consumer is resumed.
after(L, 0) :- L = [_|_].
after(L, N) :- after(L, M), nth0(M, L, _), N is M + 1.
longest(A, B, 0) :- A = [] ; B = [].
longest([X|A], [Y|B], N) :- X == Y, longest(A, B, M), N is M + 1.
longest([X|A], [Y|B], N) :- X \\== Y, ( longest(A, [Y|B], N) ; longest([X|A], B, N) ).
size(L, N) :- flag(runs, R, R + 1), length(L, N).
wins([_|L]) :- \\+ wins(L).
wins([stuck|L]) :- \\+ wins([stuck|L]).
first([X|_], X).
kept([_|L], L).
"""
ITEMS = ["a", "1.5", "-0.0", '"text"', "f(g(b), [c, d])", str(2**70), str(2**62), "[]", "[1]"]


def knowing(program, stress=False, **limits):
    kb = KnowledgeBase(**limits)
    knowledge_of(kb).prolog.program.stress = stress
    kb.tell(program)
    return kb


def values(kb, goal, name):
    return [answer[name] for answer in kb.query(goal)]


def expression(rng, depth):
    """Its tokens and its value."""
    tokens, total = [], 0
    for term in range(rng.randint(1, 6) if depth else 40):
        tokens += ["+"] * bool(term)
        product = None
        for _ in range(rng.randint(1, 3)):
            value = rng.randrange(50)
            own = [f"number({value}, {rng.choice(ITEMS)})"]
            if depth < 2 and rng.random() < 0.1:
                inner, value = expression(rng, depth + 1)
                own = ["open", *inner, "close"]
            tokens += own if product is None else ["*", *own]
            product = value if product is None else product * value % 1009
        total += product
    return tokens, total


@pytest.mark.parametrize("stress", [False, True])
def test_a_left_recursive_grammar_gives_the_one_value_of_a_long_input(stress):
    kb, rng = knowing(SUMS, stress), random.Random(1)
    for _ in range(2 if stress else 20):
        tokens, total = expression(rng, 0)
        for _ in range(2):
            assert values(kb, f"phrase(sum(V), [{', '.join(tokens)}])", "V") == [total]


def test_its_tables_take_room_in_proportion_to_the_input():
    kb = knowing(SUMS, memory=100 << 20)
    assert values(kb, "ones(30000, _L), phrase(sum(V), _L)", "V") == [30000]


@pytest.mark.parametrize("stress", [False, True])
@pytest.mark.parametrize("length", [99, 100, 101, 130])
def test_a_suffix_and_its_copy_are_one_answer(length, stress):
    rng = random.Random(length)
    given = f"_L = [{', '.join(rng.choices(ITEMS, k=length))}]"
    kb = knowing(LISTS, stress)
    lengths = values(kb, f"{given}, rest(_L, _S), once(append(_, _S, _L)), length(_S, N)", "N")
    assert sorted(lengths) == [*range(length + 1)]
    assert sorted(values(kb, f"{given}, after(_L, N)", "N")) == [*range(length + 1)]


def test_the_longest_common_subsequence_of_two_long_lists():
    rng = random.Random(2)
    one, other = rng.choices(range(4), k=150), rng.choices(range(4), k=170)

    @cache
    def longest(i, j):
        if i == len(one) or j == len(other):
            return 0
        return 1 + longest(i + 1, j + 1) if one[i] == other[j] else max(longest(i + 1, j), longest(i, j + 1))

    assert values(knowing(LISTS), f"longest({one}, {other}, N)", "N") == [longest(0, 0)]


def test_a_list_whose_front_is_built_again_is_the_same_call_only_with_the_same_items():
    goal = """numlist(0, 300, _L), kept(_L, [_A, _B, _C|_T]), size([_A, _B, _C|_T], _), size([_B, _C|_T], _),
        size([_B, _A, _C|_T], _), size([0, _A, _B, _C|_T], _), size([-1, 0, _A, _B, _C|_T], N), size(_L, _),
        numlist(2, 300, _M), size(_M, _), first([new, _C|_T], X), flag(runs, Runs, Runs)"""
    (answer,) = knowing(LISTS).query(goal)
    assert (answer["N"], answer["X"], answer["Runs"]) == (302, "new", 5)


def test_equal_lists_are_one_call_however_they_were_made():
    goal = """numlist(0, 300, _A), kept(_A, _B), numlist(1, 300, _C), append(_C, [], _D), append(_C, [_], _E),
        size(_B, _), size(_C, _), size(_D, _), size(_A, _), size(_E, _), size(_E, _), flag(runs, Runs, Runs)"""
    assert values(knowing(LISTS), goal, "Runs") == [3]


def test_a_variable_in_a_long_list_is_bound_by_the_answer():
    goal = "numlist(1, 300, _L), first([f(X)|_L], f(a)), append(_L, [Y], _M), rest(_M, [b])"
    assert [(answer["X"], answer["Y"]) for answer in knowing(LISTS).query(goal)] == [("a", "b")]


@pytest.mark.parametrize("change", ["setarg", "nb_setarg"])
def test_a_list_that_has_been_changed_is_another_call(change):
    goal = f"""numlist(1, 300, _L), kept(_L, _S), first(_S, Before), {change}(1, _S, new), first(_S, After),
        kept(_L, [Again|_])"""
    (answer,) = knowing(LISTS).query(goal)
    assert (answer["Before"], answer["After"], answer["Again"]) == (2, "new", 2)


def test_an_undefined_answer_shows_its_list():
    kb = knowing(LISTS)
    assert kb.holds("numlist(1, 201, _L), wins(_L)")
    assert not kb.holds("numlist(1, 200, _L), wins(_L)")
    result = kb.ask("explain ?- numlist(1, 200, _L), wins([stuck|_L]), wins([stuck, 0|_L]).")
    assert result.undefined and "wins([stuck,0,1,2," in str(result)


def test_lists_make_way_with_their_tables_when_memory_is_short():
    kb = knowing(LISTS, memory=16 << 20)
    goal = "aggregate_all(sum(_X), (between(1, 4000, _I), _J is _I + 999, numlist(_I, _J, _L), first(_L, _X)), Sum)"
    assert values(kb, goal, "Sum") == [4000 * 4001 // 2]


def test_atoms_that_only_a_table_has_outlast_a_sweep():
    kb = knowing(LISTS, stress=True)
    names = "findall(_A, (between(1, 120, _I), atom_concat(name, _I, _A)), _L)"
    for _ in range(3):
        assert values(kb, f"{names}, kept(_L, [X|_])", "X") == ["name2"]
        assert kb.holds("forall(between(1, 300, _I), atom_concat(other, _I, _))")
