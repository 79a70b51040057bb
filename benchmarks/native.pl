% What the programs need and GNU Prolog lacks. Its strings are lists of codes.
numlist(Low, High, []) :- Low > High, !.
numlist(Low, High, [Low|Rest]) :- Next is Low + 1, numlist(Next, High, Rest).
include(Test, Items, Kept) :- include_(Items, Test, Kept).
include_([], _, []).
include_([X|Xs], Test, Kept) :- ( call(Test, X) -> Kept = [X|Rest] ; Kept = Rest ), include_(Xs, Test, Rest).
foldl(Step, Items, Start, End) :- foldl_(Items, Step, Start, End).
foldl_([], _, End, End).
foldl_([X|Xs], Step, Start, End) :- call(Step, X, Start, Next), foldl_(Xs, Step, Next, End).
string_concat(A, B, Both) :- append(A, B, Both).
string_codes(Codes, Codes).

main :- cpu_time(T0), run(Answer), !, cpu_time(T1), T is (T1 - T0) / 1000, print(Answer), nl, print(T), nl.
:- initialization((main, halt)).
