% Hash tables that change in place, until backtracking. One is ht(Size, Buckets), and each bucket a list of Key-Value.

:- module(hashtable, [ht_new/1, ht_is_hashtable/1, ht_size/2, ht_get/3, ht_put/3, ht_put/5, ht_put_new/3, ht_update/4,
    ht_del/3, ht_gen/3, ht_pairs/2, ht_keys/2]).

%! ht_new(-Table): an empty hash table.
ht_new(ht(0, Buckets)) :- empty_buckets(8, Buckets).

empty_buckets(Count, Buckets) :- length(Lists, Count), maplist(=([]), Lists), Buckets =.. [buckets|Lists].

ht_is_hashtable(Table) :- nonvar(Table), Table = ht(_, _).
ht_size(ht(Size, _), Size).

bucket(Buckets, Key, Place, Entries) :-
    must_be(nonvar, Key), '$variant_hash'(Key, Hash), functor(Buckets, _, Count),
    Place is Hash mod Count + 1, arg(Place, Buckets, Entries).

% Others is the bucket without the key's entry.
taken([Entry|Entries], Key, Value, Others) :-
    ( Entry = Own-Found, Own == Key -> Value = Found, Others = Entries ; Others = [Entry|More], taken(Entries, Key, Value, More) ).

%! ht_get(+Table, +Key, -Value): looks a key up.
ht_get(ht(_, Buckets), Key, Value) :- bucket(Buckets, Key, _, Entries), taken(Entries, Key, Value, _).

%! ht_put(+Table, +Key, +Value): adds an entry, or replaces its value, until backtracking.
ht_put(Table, Key, Value) :- ht_put(Table, Key, Value, _, _).

% Old is the value that was replaced, or IfNew.
ht_put(Table, Key, Value, IfNew, Old) :-
    Table = ht(Size, Buckets), bucket(Buckets, Key, Place, Entries),
    (   taken(Entries, Key, Found, Others) -> Old = Found, setarg(Place, Buckets, [Key-Value|Others])
    ;   Old = IfNew, setarg(Place, Buckets, [Key-Value|Entries]), Larger is Size + 1, setarg(1, Table, Larger),
        ( functor(Buckets, _, Larger) -> grow(Table, Larger) ; true )
    ).

grow(Table, Count) :-
    Twice is 2 * Count, empty_buckets(Twice, Buckets), entries(Table, Entries), maplist(put_in(Buckets), Entries),
    setarg(2, Table, Buckets).

put_in(Buckets, Key-Value) :- bucket(Buckets, Key, Place, Entries), setarg(Place, Buckets, [Key-Value|Entries]).

ht_put_new(Table, Key, Value) :- \+ ht_get(Table, Key, _), ht_put(Table, Key, Value).
ht_update(Table, Key, Old, New) :- ht_get(Table, Key, Old), ht_put(Table, Key, New).

ht_del(Table, Key, Value) :-
    Table = ht(Size, Buckets), bucket(Buckets, Key, Place, Entries), taken(Entries, Key, Value, Others),
    setarg(Place, Buckets, Others), Smaller is Size - 1, setarg(1, Table, Smaller).

entries(ht(_, Buckets), Entries) :- Buckets =.. [_|Lists], append(Lists, Entries).

ht_gen(Table, Key, Value) :- entries(Table, Entries), member(Key-Value, Entries).

%! ht_pairs(?Table, ?Pairs): converts between a hash table and its Key-Value pairs, in the order of their keys.
ht_pairs(Table, Pairs) :-
    (   ht_is_hashtable(Table) -> entries(Table, Entries), keysort(Entries, Pairs)
    ;   must_be(list, Pairs), ht_new(Table), maplist(put_pair(Table), Pairs)
    ).

put_pair(Table, Key-Value) :- ht_put(Table, Key, Value).

ht_keys(Table, Keys) :- ht_pairs(Table, Pairs), pairs_keys(Pairs, Keys).
