% A DCG that tokenises and parses arithmetic.
tokens(Ts) --> [32], !, tokens(Ts).
tokens([number(N)|Ts]) --> digit(D), !, digits(D, N), tokens(Ts).
tokens([T|Ts]) --> [C], { symbol(C, T) }, !, tokens(Ts).
tokens([]) --> [].
digit(D) --> [C], { C >= 0'0, C =< 0'9, D is C - 0'0 }.
digits(A, N) --> digit(D), !, { B is A * 10 + D }, digits(B, N).
digits(N, N) --> [].
symbol(0'+, +). symbol(0'-, -). symbol(0'*, *). symbol(0'(, open). symbol(0'), close).
sum(E) --> product(T), more_sum(T, E).
more_sum(A, E) --> [+], !, product(T), more_sum(A + T, E).
more_sum(A, E) --> [-], !, product(T), more_sum(A - T, E).
more_sum(E, E) --> [].
product(T) --> factor(F), more_product(F, T).
more_product(A, T) --> [*], !, factor(F), more_product(A * F, T).
more_product(T, T) --> [].
factor(N) --> [number(N)].
factor(E) --> [open], sum(E), [close].
text(0, "1") :- !.
text(N, S) :- M is N - 1, text(M, T), string_concat("(12 + 345) * 6 - 78 * (9 - 10) + ", T, S).
round(Codes, V) :- phrase(tokens(Ts), Codes), phrase(sum(E), Ts), V is E.
run(V) :- text(200, S), string_codes(S, Codes), ( between(1, 300, _), round(Codes, _), fail ; round(Codes, V) ).
