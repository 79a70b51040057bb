:- module(ordsets, [list_to_ord_set/2, is_ordset/1, ord_empty/1, ord_memberchk/2, ord_add_element/3, ord_del_element/3,
    ord_selectchk/3, ord_insert/3, ord_union/2, ord_union/3, ord_union/4, ord_intersection/2, ord_intersection/3,
    ord_intersection/4,
    ord_intersect/2, ord_subtract/3, ord_symdiff/3, ord_subset/2, ord_disjoint/2, ord_seteq/2,
    ord_intersect/3]).

%! list_to_ord_set(+List, -Set): an ordered set is a sorted list without duplicates.
list_to_ord_set(List, Set) :- sort(List, Set).
is_ordset(Set) :- is_list(Set), sort(Set, Sorted), Set == Sorted.
ord_empty([]).
ord_seteq(A, B) :- A == B.

%! ord_memberchk(+Item, +Set): Item is in the ordered set.
ord_memberchk(X, [Y|Ys]) :- ( X @> Y -> ord_memberchk(X, Ys) ; X == Y ).

%! ord_add_element(+Set, +Item, -New): adds to an ordered set.
ord_add_element(Set, X, New) :- ord_union(Set, [X], New).
ord_insert(Set, X, New) :- ord_union(Set, [X], New).

%! ord_del_element(+Set, +Item, -New): removes from an ordered set.
ord_del_element(Set, X, New) :- ord_subtract(Set, [X], New).
ord_selectchk(X, Set, Rest) :- ord_memberchk(X, Set), ord_del_element(Set, X, Rest).

ord_union(Sets, Union) :- append(Sets, All), sort(All, Union).
ord_union(A, B, Union, New) :- ord_union(A, B, Union), ord_subtract(B, A, New).

%! ord_union(+Set, +Other, -Union): the union of ordered sets.
ord_union([], Ys, Ys).
ord_union([X|Xs], Ys, Union) :- union_with(Ys, X, Xs, Union).

union_with([], X, Xs, [X|Xs]).
union_with([Y|Ys], X, Xs, [Z|Zs]) :-
    ( X @< Y -> Z = X, union_with(Xs, Y, Ys, Zs) ; X == Y -> Z = X, ord_union(Xs, Ys, Zs) ; Z = Y, union_with(Ys, X, Xs, Zs) ).

ord_intersection([], []).
ord_intersection([Set|Sets], Common) :- foldl(ord_intersection, Sets, Set, Common).

%! ord_intersection(+Set, +Other, -Common): the intersection of ordered sets.
ord_intersection([], _, []).
ord_intersection([X|Xs], Ys, Common) :- common_with(Ys, X, Xs, Common).

common_with([], _, _, []).
common_with([Y|Ys], X, Xs, Common) :-
    (   X @< Y -> common_with(Xs, Y, Ys, Common)
    ;   X == Y -> Common = [X|Zs], ord_intersection(Xs, Ys, Zs)
    ;   common_with(Ys, X, Xs, Common)
    ).

%! ord_subtract(+Set, +Unwanted, -Kept): the difference of ordered sets.
ord_subtract([], _, []).
ord_subtract([X|Xs], Ys, Kept) :- kept_from(Ys, X, Xs, Kept).

kept_from([], X, Xs, [X|Xs]).
kept_from([Y|Ys], X, Xs, Kept) :-
    (   X @< Y -> Kept = [X|Zs], ord_subtract(Xs, [Y|Ys], Zs)
    ;   X == Y -> ord_subtract(Xs, Ys, Kept)
    ;   kept_from(Ys, X, Xs, Kept)
    ).

%! ord_intersection(+Set, +Other, -Common, -Rest): also gives the elements of Other that are not in Set.
ord_intersection(A, B, Common, Rest) :- ord_intersection(A, B, Common), ord_subtract(B, A, Rest).

ord_symdiff(A, B, Either) :- ord_subtract(A, B, OnlyA), ord_subtract(B, A, OnlyB), ord_union(OnlyA, OnlyB, Either).

%! ord_subset(+Part, +Whole): one ordered set is within another.
ord_subset(Part, Whole) :- ord_subtract(Part, Whole, []).
ord_disjoint(A, B) :- ord_intersection(A, B, []).
ord_intersect(A, B) :- \+ ord_disjoint(A, B).

ord_intersect(One, Other, Both) :- ord_intersection(One, Other, Both).
