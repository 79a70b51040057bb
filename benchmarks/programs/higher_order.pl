% call/N, the list library, and exceptions.
square(X, Y) :- Y is X * X.
even(X) :- X mod 2 =:= 0.
add(X, A, B) :- B is A + X.
checked(X, Y) :- catch(( X mod 50 =:= 0 -> throw(round(X)) ; Y = X ), round(_), Y = 0).
round(L, S) :-
    maplist(square, L, Squares), include(even, Squares, Evens), maplist(checked, Evens, Kept), foldl(add, Kept, 0, Sum),
    reverse(L, R), append(L, R, Both), nth1(1500, Both, X), memberchk(999, R), last(Both, Y), S is Sum + X + Y.
run(S) :- numlist(1, 1000, L), ( between(1, 600, _), round(L, _), fail ; round(L, S) ).
