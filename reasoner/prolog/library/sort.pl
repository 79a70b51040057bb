:- module(sort, [predsort/3, max_member/3, min_member/3]).

:- meta_predicate((predsort(3, ?, ?), max_member(2, ?, ?), min_member(2, ?, ?))).

%! predsort(:Compare, +List, -Sorted): sorts by call(Compare, Order, X, Y), and drops an element that compares as =.
% Items that compare as = are merged into the first.
predsort(Compare, List, Sorted) :- length(List, Count), sorted_prefix(Count, Compare, List, _, Result), !, Sorted = Result.

sorted_prefix(0, _, List, List, []) :- !.
sorted_prefix(1, _, [X|Rest], Rest, [X]) :- !.
sorted_prefix(Count, Compare, List, Rest, Sorted) :-
    Half is Count // 2, Other is Count - Half,
    sorted_prefix(Half, Compare, List, Middle, Xs), sorted_prefix(Other, Compare, Middle, Rest, Ys),
    merged(Xs, Ys, Compare, Sorted).

merged([], Ys, _, Ys) :- !.
merged(Xs, [], _, Xs) :- !.
merged([X|Xs], [Y|Ys], Compare, Sorted) :-
    call(Compare, Order, X, Y), !,
    (   Order == (<) -> Sorted = [X|Zs], merged(Xs, [Y|Ys], Compare, Zs)
    ;   Order == (>) -> Sorted = [Y|Zs], merged([X|Xs], Ys, Compare, Zs)
    ;   Order == (=), merged([X|Xs], Ys, Compare, Sorted)
    ).

max_member(AtMost, Max, [X|Xs]) :- foldl(larger(AtMost), Xs, X, Max).
min_member(AtMost, Min, [X|Xs]) :- foldl(smaller(AtMost), Xs, X, Min).

larger(AtMost, X, Best, New) :- ( call(AtMost, X, Best) -> New = Best ; New = X ).
smaller(AtMost, X, Best, New) :- ( call(AtMost, Best, X) -> New = Best ; New = X ).
