% Association lists as AVL trees: t, or t(Key, Value, Height, Left, Right).

:- module(assoc, [empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, put_assoc/4, del_assoc/4, del_min_assoc/4,
    del_max_assoc/4, list_to_assoc/2, ord_list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2,
    gen_assoc/3, min_assoc/3, max_assoc/3, map_assoc/2, map_assoc/3]).

:- meta_predicate((map_assoc(1, ?), map_assoc(2, ?, ?))).

%! empty_assoc(?Assoc): the association list, or map, that has no keys.
empty_assoc(t).

is_assoc(Tree) :- nonvar(Tree), ( Tree == t -> true ; Tree = t(_, _, _, _, _) ).

need_assoc(Tree) :- ( is_assoc(Tree) -> true ; var(Tree) -> instantiation_error(Tree) ; type_error(assoc, Tree) ).

%! get_assoc(+Key, +Assoc, -Value): looks a key up, and fails if it is missing.
get_assoc(Key, Tree, Value) :- ( nonvar(Tree), Tree = t(_, _, _, _, _) -> lookup(Tree, Key, Value) ; need_assoc(Tree), fail ).

lookup(t(K, V, _, Left, Right), Key, Value) :-
    ( Key @< K -> lookup(Left, Key, Value) ; Key == K -> Value = V ; lookup(Right, Key, Value) ).

get_assoc(Key, Tree, Old, NewTree, New) :- get_assoc(Key, Tree, Old), put_assoc(Key, Tree, New, NewTree).

%! put_assoc(+Key, +Assoc, +Value, -New): New is Assoc with this value for the key.
put_assoc(Key, Tree, Value, New) :- need_assoc(Tree), insert(Tree, Key, Value, New, _).

% Grew says whether the height changed; above the first node where it did not, nothing needs balancing.
insert(t, Key, Value, t(Key, Value, 1, t, t), true).
insert(t(K, V, Height, Left, Right), Key, Value, New, Grew) :-
    (   Key @< K -> insert(Left, Key, Value, Sub, Taller), rebuilt(Taller, K, V, Height, Sub, Right, New, Grew)
    ;   Key == K -> New = t(K, Value, Height, Left, Right), Grew = false
    ;   insert(Right, Key, Value, Sub, Taller), rebuilt(Taller, K, V, Height, Left, Sub, New, Grew)
    ).

rebuilt(false, K, V, Height, Left, Right, t(K, V, Height, Left, Right), false).
rebuilt(true, K, V, Height, Left, Right, New, Grew) :-
    balanced(K, V, Left, Right, New), height(New, Now), ( Now > Height -> Grew = true ; Grew = false ).

height(t, 0).
height(t(_, _, Height, _, _), Height).

node(K, V, Left, Right, t(K, V, Height, Left, Right)) :- height(Left, A), height(Right, B), Height is max(A, B) + 1.

balanced(K, V, Left, Right, Tree) :-
    height(Left, A), height(Right, B),
    (   A > B + 1
    ->  Left = t(K1, V1, _, Outer, Inner), height(Outer, O), height(Inner, I),
        (   O >= I -> node(K, V, Inner, Right, R), node(K1, V1, Outer, R, Tree)
        ;   Inner = t(K2, V2, _, X, Y), node(K1, V1, Outer, X, L), node(K, V, Y, Right, R), node(K2, V2, L, R, Tree)
        )
    ;   B > A + 1
    ->  Right = t(K1, V1, _, Inner, Outer), height(Outer, O), height(Inner, I),
        (   O >= I -> node(K, V, Left, Inner, L), node(K1, V1, L, Outer, Tree)
        ;   Inner = t(K2, V2, _, X, Y), node(K, V, Left, X, L), node(K1, V1, Y, Outer, R), node(K2, V2, L, R, Tree)
        )
    ;   Height is max(A, B) + 1, Tree = t(K, V, Height, Left, Right)
    ).

%! del_assoc(+Key, +Assoc, ?Value, -New): New is Assoc without the key.
del_assoc(Key, t(K, V, _, Left, Right), Value, New) :-
    (   Key @< K -> del_assoc(Key, Left, Value, Sub), balanced(K, V, Sub, Right, New)
    ;   Key @> K -> del_assoc(Key, Right, Value, Sub), balanced(K, V, Left, Sub, New)
    ;   Value = V, ( del_min_assoc(Right, K1, V1, Sub) -> balanced(K1, V1, Left, Sub, New) ; New = Left )
    ).

del_min_assoc(Tree, Key, Value, New) :- min_assoc(Tree, Key, Value), without_min(Tree, New).

without_min(t(K, V, _, Left, Right), New) :-
    ( Left == t -> New = Right ; without_min(Left, Sub), balanced(K, V, Sub, Right, New) ).

del_max_assoc(Tree, Key, Value, New) :- max_assoc(Tree, Key, Value), del_assoc(Key, Tree, _, New).

min_assoc(t(K, V, _, Left, _), Key, Value) :- ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).
max_assoc(t(K, V, _, _, Right), Key, Value) :- ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

%! list_to_assoc(+Pairs, -Assoc): makes a map from Key-Value pairs whose keys differ.
list_to_assoc(Pairs, Tree) :-
    must_be(list(pair), Pairs), sort(1, @<, Pairs, Sorted),
    ( same_length(Pairs, Sorted) -> ord_list_to_assoc(Sorted, Tree) ; domain_error(unique_key_pairs, Pairs) ).

ord_list_to_assoc(Pairs, Tree) :- length(Pairs, Count), tree_of(Count, Pairs, [], Tree).

tree_of(Count, Pairs, Rest, Tree) :-
    (   Count =:= 0 -> Rest = Pairs, Tree = t
    ;   Count =:= 1 -> Pairs = [K-V|Rest], Tree = t(K, V, 1, t, t)
    ;   Before is Count >> 1, After is Count - Before - 1, Height is msb(Count) + 1,
        tree_of(Before, Pairs, [K-V|More], Left), tree_of(After, More, Rest, Right), Tree = t(K, V, Height, Left, Right)
    ).

%! assoc_to_list(+Assoc, -Pairs): its Key-Value pairs, in order.
assoc_to_list(Tree, Pairs) :- need_assoc(Tree), pairs_in(Tree, Pairs, []).

pairs_in(t, Pairs, Pairs).
pairs_in(t(K, V, _, Left, Right), Pairs, Tail) :- pairs_in(Left, Pairs, [K-V|More]), pairs_in(Right, More, Tail).

%! assoc_to_keys(+Assoc, -Keys): its keys, in order.
assoc_to_keys(Tree, Keys) :- need_assoc(Tree), column(Tree, 1, Keys, []).

%! assoc_to_values(+Assoc, -Values): its values, in the order of their keys.
assoc_to_values(Tree, Values) :- need_assoc(Tree), column(Tree, 2, Values, []).

% The same argument of every node, in order.
column(Tree, Place, Items, Tail) :-
    (   Tree = t(_, _, _, Left, Right)
    ->  arg(Place, Tree, Item), column(Left, Place, Items, [Item|More]), column(Right, Place, More, Tail)
    ;   Items = Tail
    ).

gen_assoc(Key, Tree, Value) :- ( ground(Key) -> get_assoc(Key, Tree, Value) ; assoc_to_list(Tree, Pairs), member(Key-Value, Pairs) ).

map_assoc(Test, Tree) :- assoc_to_values(Tree, Values), maplist(Test, Values).

map_assoc(_, t, t).
map_assoc(Goal, t(K, V, Height, Left, Right), t(K, W, Height, L, R)) :-
    map_assoc(Goal, Left, L), call(Goal, V, W), map_assoc(Goal, Right, R).
