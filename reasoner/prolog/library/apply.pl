:- module(apply, [maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, foldl/4, foldl/5, foldl/6, foldl/7, include/3, exclude/3,
    partition/4, partition/5, convlist/3, scanl/4, scanl/5]).

:- meta_predicate((maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?), foldl(3, ?, ?, ?), foldl(4, ?, ?, ?, ?), foldl(5, ?, ?, ?, ?, ?),
    foldl(6, ?, ?, ?, ?, ?, ?), include(1, ?, ?),
    exclude(1, ?, ?), partition(1, ?, ?, ?), partition(2, ?, ?, ?, ?), convlist(2, ?, ?), scanl(3, ?, ?, ?),
    scanl(4, ?, ?, ?, ?))).

%! maplist(:Goal, ?List): Goal is true of each element.
maplist(_, []).
maplist(Goal, [A|As]) :- call(Goal, A), maplist(Goal, As).

%! maplist(:Goal, ?Xs, ?Ys): call(Goal, X, Y) is true for each pair of corresponding elements.
maplist(_, [], []).
maplist(Goal, [A|As], [B|Bs]) :- call(Goal, A, B), maplist(Goal, As, Bs).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs): call(Goal, X, Y, Z) is true for the corresponding elements of three lists.
maplist(_, [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs]) :- call(Goal, A, B, C), maplist(Goal, As, Bs, Cs).

maplist(_, [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds]) :- call(Goal, A, B, C, D), maplist(Goal, As, Bs, Cs, Ds).

maplist(_, [], [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es]) :- call(Goal, A, B, C, D, E), maplist(Goal, As, Bs, Cs, Ds, Es).

%! foldl(:Goal, ?List, +First, -Last): folds a list from the left, by call(Goal, Item, Before, After).
foldl(_, [], V, V).
foldl(Goal, [A|As], V0, V) :- call(Goal, A, V0, V1), foldl(Goal, As, V1, V).

foldl(_, [], [], V, V).
foldl(Goal, [A|As], [B|Bs], V0, V) :- call(Goal, A, B, V0, V1), foldl(Goal, As, Bs, V1, V).

foldl(_, [], [], [], V, V).
foldl(Goal, [A|As], [B|Bs], [C|Cs], V0, V) :- call(Goal, A, B, C, V0, V1), foldl(Goal, As, Bs, Cs, V1, V).

foldl(_, [], [], [], [], V, V).
foldl(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], V0, V) :- call(Goal, A, B, C, D, V0, V1), foldl(Goal, As, Bs, Cs, Ds, V1, V).

%! scanl(:Goal, ?List, +First, -Values): as foldl/4, but lists every value on the way.
scanl(_, [], V, [V]).
scanl(Goal, [A|As], V0, [V0|Vs]) :- call(Goal, A, V0, V1), scanl(Goal, As, V1, Vs).

scanl(_, [], [], V, [V]).
scanl(Goal, [A|As], [B|Bs], V0, [V0|Vs]) :- call(Goal, A, B, V0, V1), scanl(Goal, As, Bs, V1, Vs).

%! include(:Test, +List, -Kept): filters a list, keeping the elements that pass the test.
include(_, [], []).
include(Test, [X|Xs], Kept) :- ( call(Test, X) -> Kept = [X|Rest] ; Kept = Rest ), include(Test, Xs, Rest).

%! exclude(:Test, +List, -Kept): filters a list, keeping the elements that fail the test.
exclude(_, [], []).
exclude(Test, [X|Xs], Kept) :- ( call(Test, X) -> Kept = Rest ; Kept = [X|Rest] ), exclude(Test, Xs, Rest).

%! partition(:Test, +List, -In, -Out): splits a list into the elements that pass the test and the rest.
partition(_, [], [], []).
partition(Test, [X|Xs], In, Out) :-
    ( call(Test, X) -> In = [X|Rest], partition(Test, Xs, Rest, Out) ; Out = [X|Rest], partition(Test, Xs, In, Rest) ).

partition(_, [], [], [], []).
partition(Compare, [X|Xs], Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order == (<) -> Less = [X|Rest], partition(Compare, Xs, Rest, Equal, Greater)
    ;   Order == (=) -> Equal = [X|Rest], partition(Compare, Xs, Less, Rest, Greater)
    ;   Greater = [X|Rest], partition(Compare, Xs, Less, Equal, Rest)
    ).

%! convlist(:Goal, +Xs, -Ys): as maplist/3, but leaves out the elements for which Goal fails.
convlist(_, [], []).
convlist(Goal, [X|Xs], Ys) :- ( call(Goal, X, Y) -> Ys = [Y|Rest] ; Ys = Rest ), convlist(Goal, Xs, Rest).
