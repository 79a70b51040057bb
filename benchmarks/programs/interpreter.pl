% A meta-interpreter that builds proofs.
:- dynamic app/3, rev/2.
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
rev([], []).
rev([H|T], R) :- rev(T, S), app(S, [H], R).
solve(true, true) :- !.
solve((A, B), (P, Q)) :- !, solve(A, P), solve(B, Q).
solve(G, (G :- P)) :- clause(G, B), solve(B, P).
run(R) :- numlist(1, 30, L), ( between(1, 3000, _), solve(rev(L, _), _), fail ; solve(rev(L, R), _) ).
