% Symbolic differentiation.
d(U + V, X, DU + DV) :- !, d(U, X, DU), d(V, X, DV).
d(U - V, X, DU - DV) :- !, d(U, X, DU), d(V, X, DV).
d(U * V, X, DU * V + U * DV) :- !, d(U, X, DU), d(V, X, DV).
d(U / V, X, (DU * V - U * DV) / V ^ 2) :- !, d(U, X, DU), d(V, X, DV).
d(U ^ N, X, DU * N * U ^ M) :- !, integer(N), M is N - 1, d(U, X, DU).
d(log(U), X, DU / U) :- !, d(U, X, DU).
d(X, X, 1) :- !.
d(_, _, 0).
round(C) :- d((x + 1) * (x ^ 2 + 2) * (x ^ 3 + 3), x, _), d(x / x / x / x / x / x / x, x, _), d(log(log(log(log(x)))), x, C).
run(D) :- ( between(1, 150000, _), round(_), fail ; round(D) ).
