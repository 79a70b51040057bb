insert(leaf, K, V, node(K, V, leaf, leaf)).
insert(node(K0, V0, L, R), K, V, Tree) :-
    (   K < K0 -> Tree = node(K0, V0, L1, R), insert(L, K, V, L1)
    ;   Tree = node(K0, V0, L, R1), insert(R, K, V, R1)
    ).

fill(0, _, Tree, Tree) :- !.
fill(N, Kind, Tree0, Tree) :-
    Key is N * 2654435761 mod 4294967296, ( Kind == ground -> Value = v(N) ; true ),
    insert(Tree0, Key, Value, Tree1), M is N - 1, fill(M, Kind, Tree1, Tree).

ground_tree(N) :- fill(N, ground, leaf, _).
open_tree(N) :- fill(N, open, leaf, _).

items([]) --> [].
items([item(X)|Xs]) --> token(X), gap, items(Xs).
token(X) --> [X].
gap --> [].
grammar(N) :- numlist(1, N, List), phrase(items(_), List).

enqueue(X, Front-[X|Back], Front-Back).
dequeue(X, [X|Front]-Back, Front-Back).
churn(0, _) :- !.
churn(N, Q0) :- enqueue(f(N, _), Q0, Q1), enqueue(_, Q1, Q2), dequeue(_, Q2, Q3), M is N - 1, churn(M, Q3).
queue(N) :- churn(N, Q-Q).

split_churn(0, _, _) :- !.
split_churn(N, F0, B0) :- enqueue(f(_), F0-B0, F1-B1), M is N - 1, split_churn(M, F1, B1).
split_queue(N) :- split_churn(N, Q, Q).

wrap(X, f(X)).
open_list(N) :- length(Xs, N), maplist(wrap, Xs, Ys), maplist(=, Ys, Zs), maplist(wrap, _, Zs).

tagged(Large, X, Large-X).
shared_item(N) :- length(Xs, N), maplist(tagged(Xs), Xs, _).

garbage(0) :- !.
garbage(N) :- make_garbage(N, _), M is N - 1, garbage(M).
make_garbage(N, f([N, N], _)).
