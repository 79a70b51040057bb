% Term rewriting: Peano arithmetic brought to normal form.
rule(plus(z, Y), Y).
rule(plus(s(X), Y), s(plus(X, Y))).
rule(times(z, _), z).
rule(times(s(X), Y), plus(Y, times(X, Y))).
rule(fact(z), s(z)).
rule(fact(s(X)), times(s(X), fact(X))).
normal(T, T) :- atomic(T), !.
normal(T, N) :- functor(T, F, A), functor(M, F, A), normal_args(A, T, M), ( rule(M, R) -> normal(R, N) ; N = M ).
normal_args(0, _, _) :- !.
normal_args(I, T, M) :- arg(I, T, A), normal(A, B), arg(I, M, B), J is I - 1, normal_args(J, T, M).
value(z, 0).
value(s(X), N) :- value(X, M), N is M + 1.
run(N) :- T = fact(s(s(s(s(s(s(z))))))), ( between(1, 5, _), normal(T, _), fail ; normal(T, P), value(P, N) ).
