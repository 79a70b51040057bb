:- module(lists, [append/2, append/3, member/2, reverse/2, nth0/3, nth1/3, nth0/4, nth1/4, last/2, nextto/3, prefix/2,
    select/3, select/4, selectchk/3, selectchk/4, permutation/2, flatten/2, delete/3, subtract/3, intersection/3, union/3, subset/2,
    list_to_set/2, is_set/1, sum_list/2, sumlist/2, max_list/2, min_list/2, max_member/2, min_member/2, numlist/3,
    same_length/2, proper_length/2, clumped/2, subseq/3]).

%! append(?Front, ?Back, ?Whole): Whole is the list Front followed by the list Back.
append([], List, List).
append([X|Xs], List, [X|Rest]) :- append(Xs, List, Rest).

%! append(+Lists, ?Whole): Whole is the concatenation of a list of lists.
append(Lists, List) :- must_be(list, Lists), concatenated(Lists, List).

concatenated([], []).
concatenated([List|Lists], All) :- append(List, Rest, All), concatenated(Lists, Rest).

%! prefix(?Part, ?Whole): the list Whole begins with Part.
prefix(Part, Whole) :- append(Part, _, Whole).

%! member(?Item, ?List): Item is an element of List. It gives each in turn.
% Looking one item ahead leaves no choice point after the last.
member(X, [Y|Ys]) :- member_from(Ys, X, Y).

member_from(_, X, X).
member_from([Y|Ys], X, _) :- member_from(Ys, X, Y).

%! reverse(?List, ?Reversed): the same elements in the opposite order.
% The first list's length comes from the second's if it must, so that backtracking ends.
reverse(List, Reversed) :- ( is_list(List) -> true ; same_length(List, Reversed) ), reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Xs], Done, Reversed) :- reverse_onto(Xs, [X|Done], Reversed).

%! nth0(?Index, ?List, ?Item): Item is the element at this index of List, counting from 0.
nth0(Index, List, Item) :- nth(Index, 0, List, Item).

%! nth1(?Index, ?List, ?Item): Item is the element at this index of List, counting from 1.
nth1(Index, List, Item) :- nth(Index, 1, List, Item).

nth(Index, Base, List, Item) :-
    (   integer(Index), Index >= 0
    ->  Skipped is Index - Base, Skipped >= 0,
        (   Skipped > 3, Skipped < 1 << 59 -> '$list_after'(Skipped, List, Left, Tail), item_after(Left, Tail, Item)
        ;   item_after(Skipped, List, Item)
        )
    ;   var(Index) -> List = [X|Xs], numbered(Xs, X, Base, Index, Item)
    ;   must_be(nonneg, Index)
    ).

item_after(Skipped, List, Item) :-
    (   Skipped >= 4 -> List = [_, _, _, _|Rest], Fewer is Skipped - 4, item_after(Fewer, Rest, Item)
    ;   Skipped > 0 -> List = [_|Rest], Fewer is Skipped - 1, item_after(Fewer, Rest, Item)
    ;   List = [Item|_]
    ).

numbered(_, Item, Index, Index, Item).
numbered([X|Xs], _, Here, Index, Item) :- Next is Here + 1, numbered(Xs, X, Next, Index, Item).

%! nth0(?Index, ?List, ?Item, ?Rest): as nth0/3, and Rest is List without that element.
nth0(Index, List, Item, Rest) :- nth(Index, 0, List, Item, Rest).

%! nth1(?Index, ?List, ?Item, ?Rest): as nth1/3, and Rest is List without that element.
nth1(Index, List, Item, Rest) :- nth(Index, 1, List, Item, Rest).

nth(Index, Base, List, Item, Rest) :-
    (   var(Index) -> removed_at(List, Base, Index, Item, Rest)
    ;   must_be(nonneg, Index), Skipped is Index - Base, Skipped >= 0, removed_after(Skipped, List, Item, Rest)
    ).

removed_after(Skipped, [X|Xs], Item, Rest) :-
    (   Skipped > 0 -> Rest = [X|Others], Fewer is Skipped - 1, removed_after(Fewer, Xs, Item, Others)
    ;   Item = X, Rest = Xs
    ).

removed_at([Item|Rest], Index, Index, Item, Rest).
removed_at([X|Xs], Here, Index, Item, [X|Rest]) :- Next is Here + 1, removed_at(Xs, Next, Index, Item, Rest).

%! last(?List, ?Last): the last element of a list.
last([X|Xs], Last) :- last_from(Xs, X, Last).

last_from([], Last, Last).
last_from([X|Xs], _, Last) :- last_from(Xs, X, Last).

%! nextto(?X, ?Y, ?List): Y directly follows X in List.
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|Rest]) :- nextto(X, Y, Rest).

%! select(?Item, ?List, ?Rest): Rest is List with one occurrence of Item removed.
select(X, [Y|Ys], Rest) :- select_from(Ys, Y, X, Rest).

select_from(Rest, X, X, Rest).
select_from([Z|Zs], Y, X, [Y|Rest]) :- select_from(Zs, Z, X, Rest).

%! selectchk(+Item, +List, -Rest): as select/3, for the first occurrence only.
selectchk(X, List, Rest) :- select(X, List, Found), !, Rest = Found.

selectchk(X, List, Y, New) :- select(X, List, Y, Found), !, New = Found.

%! select(?Old, ?List, ?New, ?Changed): Changed is List with one Old replaced by New.
select(X, [X|Rest], Y, [Y|Rest]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).

%! permutation(?List, ?Other): the two lists have the same elements, in any order.
permutation(Xs, Ys) :- same_length(Xs, Ys), permuted(Xs, Ys).

permuted([], []).
permuted([X|Xs], [Y|Ys]) :- select_from(Xs, X, Y, Rest), permuted(Rest, Ys).

%! same_length(?List, ?Other): the two lists are equally long.
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

proper_length(List, Length) :- is_list(List), length(List, Length).

%! flatten(+Nested, -Flat): the elements of lists within lists, as one list.
flatten(Nested, Flat) :- leaves(Nested, Found, []), Flat = Found.

leaves(Term, Leaves, Tail) :-
    (   var(Term) -> Leaves = [Term|Tail]
    ;   Term == [] -> Leaves = Tail
    ;   Term = [X|Xs] -> leaves(X, Leaves, Middle), leaves(Xs, Middle, Tail)
    ;   Leaves = [Term|Tail]
    ).

%! delete(+List, @Item, -Kept): removes every element that would unify with Item.
delete([], _, []).
delete([X|Xs], Unwanted, Kept) :- ( X \= Unwanted -> Kept = [X|Rest] ; Kept = Rest ), delete(Xs, Unwanted, Rest).

%! subtract(+Set, +Unwanted, -Kept): the elements of one list that are not in another.
subtract([], _, []).
subtract([X|Xs], Set, Kept) :- ( memberchk(X, Set) -> Kept = Rest ; Kept = [X|Rest] ), subtract(Xs, Set, Rest).

%! intersection(+Set, +Other, -Both): the elements of one list that are also in another.
intersection([], _, []).
intersection([X|Xs], Set, Both) :- ( memberchk(X, Set) -> Both = [X|Rest] ; Both = Rest ), intersection(Xs, Set, Rest).

%! union(+Set, +Other, -Either): the elements of Set that are not in Other, followed by Other.
union([], Set, Set).
union([X|Xs], Set, Either) :- ( memberchk(X, Set) -> Either = Rest ; Either = [X|Rest] ), union(Xs, Set, Rest).

%! subset(+Part, +Set): every element of the list Part is in the list Set.
subset([], _).
subset([X|Xs], Set) :- memberchk(X, Set), subset(Xs, Set).

%! list_to_set(+List, -Set): removes duplicates, and keeps the order of first occurrences.
list_to_set(List, Set) :-
    must_be(list, List), with_places(List, 0, Placed),
    sort(1, @<, Placed, Firsts), sort(2, @<, Firsts, Ordered), pairs_keys(Ordered, Set).

with_places([], _, []).
with_places([X|Xs], Place, [X-Place|Placed]) :- Next is Place + 1, with_places(Xs, Next, Placed).

%! is_set(@List): it is a list without duplicates.
is_set(List) :- is_list(List), sort(List, Sorted), same_length(List, Sorted).

%! sum_list(+Numbers, -Sum): the sum of a list of numbers.
sum_list(List, Sum) :- sum_from(List, 0, Sum).
sumlist(List, Sum) :- sum_from(List, 0, Sum).

sum_from([], Sum, Sum).
sum_from([X|Xs], SoFar, Sum) :- Next is SoFar + X, sum_from(Xs, Next, Sum).

%! max_list(+Numbers, -Max): the largest of a list of numbers.
max_list([X|Xs], Max) :- max_from(Xs, X, Max).

max_from([], Max, Max).
max_from([X|Xs], SoFar, Max) :- Next is max(SoFar, X), max_from(Xs, Next, Max).

%! min_list(+Numbers, -Min): the smallest of a list of numbers.
min_list([X|Xs], Min) :- min_from(Xs, X, Min).

min_from([], Min, Min).
min_from([X|Xs], SoFar, Min) :- Next is min(SoFar, X), min_from(Xs, Next, Min).

%! max_member(-Max, +List): the largest element, in the standard order of terms.
max_member(Max, [X|Xs]) :- extreme(Xs, >, X, Max).

%! min_member(-Min, +List): the smallest element, in the standard order of terms.
min_member(Min, [X|Xs]) :- extreme(Xs, <, X, Min).

extreme([], _, Best, Best).
extreme([X|Xs], Wanted, SoFar, Best) :-
    compare(Order, X, SoFar),
    ( Order == Wanted -> extreme(Xs, Wanted, X, Best) ; extreme(Xs, Wanted, SoFar, Best) ).

%! numlist(+Low, +High, -List): the list of the integers from Low to High.
numlist(Low, High, List) :- must_be(integer, Low), must_be(integer, High), Low =< High, numbers(Low, High, List).

numbers(Low, High, [Low|Rest]) :- ( Low < High -> Next is Low + 1, numbers(Next, High, Rest) ; Rest = [] ).

%! clumped(+List, -Counts): an Item-Count pair for each run of equal elements.
clumped([], []).
clumped([X|Xs], [X-Count|Counts]) :- run_of(Xs, X, 1, Count, Rest), clumped(Rest, Counts).

run_of(List, X, SoFar, Count, Rest) :-
    (   List = [Y|Ys], Y == X -> Next is SoFar + 1, run_of(Ys, X, Next, Count, Rest)
    ;   Count = SoFar, Rest = List
    ).

subseq([], [], []).
subseq([X|Xs], Taken, [X|Left]) :- subseq(Xs, Taken, Left).
subseq([X|Xs], [X|Taken], Left) :- subseq(Xs, Taken, Left).
