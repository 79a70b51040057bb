% Guards with cuts, and an accumulator.
qsort([], R, R).
qsort([X|L], R, R0) :- split(L, X, A, B), qsort(B, R1, R0), qsort(A, R, [X|R1]).
split([], _, [], []).
split([X|L], Y, [X|A], B) :- X =< Y, !, split(L, Y, A, B).
split([X|L], Y, A, [X|B]) :- split(L, Y, A, B).
numbers(0, _, []) :- !.
numbers(N, S, [X|Xs]) :- T is (S * 1103515245 + 12345) mod 2147483648, X is T >> 8, M is N - 1, numbers(M, T, Xs).
run(Least) :- numbers(20000, 1, L), ( between(1, 15, _), qsort(L, _, []), fail ; qsort(L, [Least|_], []) ).
