:- module(pairs, [pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2, transpose_pairs/2,
    map_list_to_pairs/3]).

:- meta_predicate((map_list_to_pairs(2, ?, ?))).

%! pairs_keys_values(?Pairs, ?Keys, ?Values): a list of Key-Value pairs, and its two halves.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :- pairs_keys_values(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys): the keys of a list of Key-Value pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values): the values of a list of Key-Value pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups): joins neighbouring pairs with the same key into Key-Values.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    '$group'(Pairs, Key, Values, Rest), group_pairs_by_key(Rest, Groups).

%! transpose_pairs(+Pairs, -Transposed): swaps each key with its value, and sorts by the new keys.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values), pairs_keys_values(Flipped, Values, Keys), keysort(Flipped, Transposed).

%! map_list_to_pairs(:Function, +Values, -Pairs): pairs each value with the key that Function gives it.
map_list_to_pairs(Function, Values, Pairs) :- maplist(Function, Values, Keys), pairs_keys_values(Pairs, Keys, Values).
