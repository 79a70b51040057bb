% Big integers: factorials, Fibonacci numbers and a digit sum.
factorial(0, F, F) :- !.
factorial(N, A, F) :- B is A * N, M is N - 1, factorial(M, B, F).
fibonacci(0, A, _, A) :- !.
fibonacci(N, A, B, F) :- C is A + B, M is N - 1, fibonacci(M, B, C, F).
digits(0, S, S) :- !.
digits(N, A, S) :- B is A + N mod 10, M is N // 10, digits(M, B, S).
round(S-R) :- factorial(1000, 1, F), digits(F, 0, S), fibonacci(5000, 0, 1, G), R is G mod 1000003.
run(Answer) :- ( between(1, 150, _), round(_), fail ; round(Answer) ).
