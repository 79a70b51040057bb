% The interface of red-black trees, with the same costs. The tree inside rb(Tree) is an AVL tree of library(assoc).

:- module(rbtrees, [rb_new/1, rb_empty/1, is_rbtree/1, rb_lookup/3, rb_in/3, rb_insert/4, rb_insert_new/4, rb_update/4,
    rb_update/5, rb_apply/4, rb_delete/3, rb_delete/4, rb_del_min/4, rb_del_max/4, rb_min/3, rb_max/3, rb_next/4,
    rb_previous/4, rb_visit/2, rb_keys/2, rb_size/2, rb_map/2, rb_map/3, rb_fold/4, list_to_rbtree/2,
    ord_list_to_rbtree/2]).

:- meta_predicate((rb_apply(?, ?, 2, ?), rb_map(?, 1), rb_map(?, 2, ?), rb_fold(3, ?, ?, ?))).

rb_new(rb(t)).
rb_empty(rb(t)).
is_rbtree(Term) :- nonvar(Term), Term = rb(Tree), is_assoc(Tree).

rb_lookup(Key, Value, rb(Tree)) :- get_assoc(Key, Tree, Value).
rb_in(Key, Value, rb(Tree)) :- gen_assoc(Key, Tree, Value).

rb_insert(rb(Tree), Key, Value, rb(New)) :- put_assoc(Key, Tree, Value, New).
rb_insert_new(rb(Tree), Key, Value, rb(New)) :- \+ get_assoc(Key, Tree, _), put_assoc(Key, Tree, Value, New).
rb_update(Tree, Key, Value, New) :- rb_update(Tree, Key, _, Value, New).
rb_update(rb(Tree), Key, Old, Value, rb(New)) :- get_assoc(Key, Tree, Old, New, Value).
rb_apply(Tree, Key, Goal, New) :- rb_lookup(Key, Old, Tree), call(Goal, Old, Value), rb_insert(Tree, Key, Value, New).

rb_delete(Tree, Key, New) :- rb_delete(Tree, Key, _, New).
rb_delete(rb(Tree), Key, Value, rb(New)) :- del_assoc(Key, Tree, Value, New).
rb_del_min(rb(Tree), Key, Value, rb(New)) :- del_min_assoc(Tree, Key, Value, New).
rb_del_max(rb(Tree), Key, Value, rb(New)) :- del_max_assoc(Tree, Key, Value, New).

rb_min(rb(Tree), Key, Value) :- min_assoc(Tree, Key, Value).
rb_max(rb(Tree), Key, Value) :- max_assoc(Tree, Key, Value).

rb_next(rb(Tree), Key, Next, Value) :- get_assoc(Key, Tree, _), nearest(Tree, >, Key, none, Next-Value).
rb_previous(rb(Tree), Key, Previous, Value) :- get_assoc(Key, Tree, _), nearest(Tree, <, Key, none, Previous-Value).

% The closest entry on one Side of the key. Best is the closest on the path so far.
nearest(t, _, _, Best, Best).
nearest(t(K, V, _, Left, Right), Side, Key, Best, Found) :-
    ( Side == (>) -> Closer = Left, Further = Right ; Closer = Right, Further = Left ),
    ( compare(Side, K, Key) -> nearest(Closer, Side, Key, K-V, Found) ; nearest(Further, Side, Key, Best, Found) ).

rb_visit(rb(Tree), Pairs) :- assoc_to_list(Tree, Pairs).
rb_keys(rb(Tree), Keys) :- assoc_to_keys(Tree, Keys).
rb_size(Tree, Size) :- rb_keys(Tree, Keys), length(Keys, Size).

rb_map(rb(Tree), Goal) :- map_assoc(Goal, Tree).
rb_map(rb(Tree), Goal, rb(New)) :- map_assoc(Goal, Tree, New).
rb_fold(Goal, Tree, First, Last) :- rb_visit(Tree, Pairs), foldl(Goal, Pairs, First, Last).

list_to_rbtree(Pairs, Tree) :- sort(1, @<, Pairs, Sorted), ord_list_to_rbtree(Sorted, Tree).
ord_list_to_rbtree(Pairs, rb(Tree)) :- ord_list_to_assoc(Pairs, Tree).
