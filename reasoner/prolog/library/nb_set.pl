% Sets that backtracking does not undo. One is nb_set(Size, Buckets): a hash table that doubles when it is full.

:- module(nb_set, [empty_nb_set/1, add_nb_set/2, add_nb_set/3, gen_nb_set/2, size_nb_set/2, nb_set_to_list/2]).

empty_nb_set(Set) :- ( var(Set) -> empty_buckets(8, Buckets), Set = nb_set(0, Buckets), nb_setarg(1, Set, 0) ; size_nb_set(Set, 0) ).

empty_buckets(Count, Buckets) :- length(Lists, Count), maplist(=([]), Lists), Buckets =.. [buckets|Lists].

add_nb_set(Key, Set) :- add_nb_set(Key, Set, _).

add_nb_set(Key, Set, IsNew) :-
    Set = nb_set(Size, Buckets), bucket(Key, Buckets, Place, Keys),
    (   member(Other, Keys), Other =@= Key -> IsNew = false
    ;   IsNew = true, nb_setarg(Place, Buckets, [Key|Keys]), Larger is Size + 1, nb_setarg(1, Set, Larger),
        ( functor(Buckets, _, Larger) -> grow(Set, Larger) ; true )
    ).

bucket(Key, Buckets, Place, Keys) :-
    '$variant_hash'(Key, Hash), functor(Buckets, _, Count), Place is Hash mod Count + 1, arg(Place, Buckets, Keys).

grow(Set, Count) :-
    Twice is 2 * Count, empty_buckets(Twice, Buckets), keys(Set, Keys), maplist(put_in(Buckets), Keys), nb_setarg(2, Set, Buckets).

put_in(Buckets, Key) :- bucket(Key, Buckets, Place, Keys), setarg(Place, Buckets, [Key|Keys]).

keys(nb_set(_, Buckets), Keys) :- Buckets =.. [_|Lists], append(Lists, Keys).

size_nb_set(nb_set(Size, _), Size).
nb_set_to_list(Set, List) :- keys(Set, Keys), sort(Keys, List).
gen_nb_set(Set, Key) :- nb_set_to_list(Set, List), member(Key, List).
