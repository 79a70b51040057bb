% Deep backtracking: every way to place eleven queens.
place([], Qs, Qs).
place(Free, Placed, Qs) :- pick(Free, Q, Rest), safe(Placed, Q, 1), place(Rest, [Q|Placed], Qs).
pick([X|Xs], X, Xs).
pick([X|Xs], Y, [X|Ys]) :- pick(Xs, Y, Ys).
safe([], _, _).
safe([P|Ps], Q, D) :- Q =\= P + D, Q =\= P - D, E is D + 1, safe(Ps, Q, E).
run(N) :- numlist(1, 11, Rows), findall(x, place(Rows, [], _), All), length(All, N).
