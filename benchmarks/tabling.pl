:- dynamic edge/3, parent/2.
:- table path/2, same/2, distance(_, _, min), fib/2, total//1.

graph(N) :-
    forall(( between(1, N, X), member(Step, [1, 7]) ),
           ( Y is X * Step mod N + 1, Cost is (X * X + Step) mod 17 + 1, assertz(edge(X, Y, Cost)) )).

path(X, Y) :- path(X, Z), edge(Z, Y, _).
path(X, Y) :- edge(X, Y, _).
closure(N, Count) :- graph(N), aggregate_all(count, path(_, _), Count).

same(1, 1).
same(X, Y) :- same(P, Q), parent(P, X), parent(Q, Y).
generation(Depth, Count) :-
    Last is 2 ** (Depth + 1) - 1, forall(between(2, Last, X), ( P is X // 2, assertz(parent(P, X)) )),
    aggregate_all(count, same(_, _), Count).

distance(X, Y, D) :- edge(X, Y, D).
distance(X, Y, D) :- distance(X, Z, A), edge(Z, Y, B), D is A + B.
shortest(N, Total) :- graph(N), aggregate_all(sum(D), distance(_, _, D), Total).

fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is (X + Y) mod 1000000007.
fibonacci(N, F) :- fib(N, F).

total(V) --> total(A), [+, B], { V is A + B }.
total(V) --> [V].
grammar(N, V) :- findall(Token, ( between(1, N, I), member(Token, [+, I]) ), Tokens), once(phrase(total(V), [0|Tokens])).
