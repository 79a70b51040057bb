% List recursion: naive reverse.
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
nrev([], []).
nrev([H|T], R) :- nrev(T, RT), app(RT, [H], R).
run(First) :- numlist(1, 30, L), ( between(1, 60000, _), nrev(L, _), fail ; nrev(L, [First|_]) ).
