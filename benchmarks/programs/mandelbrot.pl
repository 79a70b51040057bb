% Floating point.
escapes(X, Y, A, B, N, Steps) :-
    (   N >= 100 -> Steps = N
    ;   X * X + Y * Y > 4.0 -> Steps = N
    ;   X1 is X * X - Y * Y + A, Y1 is 2.0 * X * Y + B, M is N + 1, escapes(X1, Y1, A, B, M, Steps)
    ).
point(Steps) :- between(0, 249, I), between(0, 249, J), A is I / 100.0 - 2.0, B is J / 100.0 - 1.25, escapes(0.0, 0.0, A, B, 0, Steps).
run(Total) :- findall(S, point(S), All), sum_list(All, Total).
