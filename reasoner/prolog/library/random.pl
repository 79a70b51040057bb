:- module(random, [random/1, random/3, random_between/3, random_member/2, random_select/3, random_permutation/2,
    randseq/3, randset/3, maybe/0, maybe/1, maybe/2, set_random/1, getrand/1, setrand/1,
    random_perm2/4, random_subseq/3, random_numlist/4]).

set_random(seed(Seed)) :- ( integer(Seed) -> '$seed'(Seed) ; get_time(Now), Number is truncate(Now * 1000000), '$seed'(Number) ).

% A state is a seed, from which the numbers go on.
getrand(seed(Seed)) :- Seed is random(1 << 62), '$seed'(Seed).
setrand(State) :- must_be(ground, State), ( State = seed(Seed), integer(Seed) -> '$seed'(Seed) ; term_hash(State, Seed), '$seed'(Seed) ).

%! random(-Float): a random number between 0 and 1.
random(X) :- X is random_float.
random(Low, High, X) :-
    ( integer(Low), integer(High) -> Low < High, X is Low + random(High - Low) ; X is Low + (High - Low) * random_float ).

%! random_between(+Low, +High, -X): a random integer from Low to High.
random_between(Low, High, X) :- Low =< High, X is Low + random(High - Low + 1).

%! random_member(-Item, +List): a random element.
random_member(X, List) :- must_be(list, List), length(List, Count), Count > 0, Index is random(Count), nth0(Index, List, X).

random_select(X, List, Rest) :-
    ( is_list(List) -> length(List, Count) ; length(Rest, Fewer), Count is Fewer + 1 ), !,
    Count > 0, Index is random(Count), nth0(Index, List, X, Rest).

%! random_permutation(+List, -Shuffled): shuffles a list.
random_permutation(List, Shuffled) :- with_random_keys(List, Pairs), keysort(Pairs, Sorted), pairs_values(Sorted, Shuffled).

with_random_keys([], []).
with_random_keys([X|Xs], [Key-X|Pairs]) :- Key is random(1 << 53), with_random_keys(Xs, Pairs).

randseq(Count, Most, List) :- numlist(1, Most, All), random_permutation(All, Shuffled), length(List, Count), append(List, _, Shuffled).
randset(Count, Most, Set) :- randseq(Count, Most, List), sort(List, Set).

maybe :- maybe(0.5).
maybe(Probability) :- random_float < Probability.
maybe(Count, Among) :- random(Among) < Count.

random_perm2(A, B, X, Y) :- ( maybe -> X = A, Y = B ; X = B, Y = A ).

random_subseq(List, Taken, Left) :- must_be(list, List), partition(by_chance(0.5), List, Taken, Left).
random_numlist(Probability, Low, High, List) :- findall(N, ( between(Low, High, N), maybe(Probability) ), List).

by_chance(Probability, _) :- maybe(Probability).
