% Dicts. Tag{a: 1, b: 2} is the term '$dict'(Tag, a, 1, b, 2), whose keys are in the standard order.

:- module(dicts, [is_dict/1, is_dict/2, get_dict/3, get_dict/5, get_dict_ex/3, put_dict/3, put_dict/4, del_dict/4,
    dict_pairs/3, dict_create/3, dict_keys/2, dict_size/2, dict_same_keys/2, select_dict/3, (:<)/2, (>:<)/2,
    b_set_dict/3, nb_set_dict/3, ('.')/3]).

%! is_dict(@Term): Term is a dict.
is_dict(Term) :- compound(Term), functor(Term, '$dict', Arity), Arity mod 2 =:= 1.

%! is_dict(@Term, ?Tag): Term is a dict with this tag.
is_dict(Term, Tag) :- is_dict(Term), arg(1, Term, Tag).

need_dict(Term) :- ( is_dict(Term) -> true ; type_error(dict, Term) ).

need_key(Key) :-
    (   atom(Key) -> true
    ;   integer(Key), abs(Key) < 1 << 59 -> true
    ;   Key == [] -> true
    ;   type_error('dict-key', Key)
    ).

%! dict_size(+Dict, -Count): Dict has so many keys.
dict_size(Dict, Count) :- need_dict(Dict), functor(Dict, _, Arity), Count is Arity // 2.

% Place is the argument that holds the key's value. A bound key is found by halving.
place_of(Key, Dict, Place) :-
    dict_size(Dict, Count),
    (   var(Key) -> between(1, Count, Pair), At is 2 * Pair, arg(At, Dict, Key), Place is At + 1
    ;   need_key(Key), place_between(1, Count, Key, Dict, Place)
    ).

place_between(Low, High, Key, Dict, Place) :-
    Low =< High, Pair is (Low + High) >> 1, At is 2 * Pair, arg(At, Dict, Found),
    (   Found == Key -> Place is At + 1
    ;   Found @< Key -> Next is Pair + 1, place_between(Next, High, Key, Dict, Place)
    ;   Next is Pair - 1, place_between(Low, Next, Key, Dict, Place)
    ).

existing_place(Key, Dict, Place) :-
    (   var(Key) -> place_of(Key, Dict, Place)
    ;   place_of(Key, Dict, Place) -> true
    ;   existence_error(key, Key, Dict)
    ).

%! get_dict(?Key, +Dict, ?Value): Dict has this value for the key. It fails if the key is missing.
get_dict(Key, Dict, Value) :- place_of(Key, Dict, Place), arg(Place, Dict, Value).

%! get_dict_ex(?Key, +Dict, ?Value): as get_dict/3, but a missing key is an error.
get_dict_ex(Key, Dict, Value) :- existing_place(Key, Dict, Place), arg(Place, Dict, Value).

%! get_dict(+Key, +Dict, ?Old, ?Value, -New): New is Dict with Value in place of the key's Old value.
get_dict(Key, Dict, Old, Value, New) :- get_dict(Key, Dict, Old), put_dict(Key, Dict, Value, New).

%! b_set_dict(+Key, +Dict, +Value): changes an existing key's value in place, until backtracking.
b_set_dict(Key, Dict, Value) :- need_key(Key), existing_place(Key, Dict, Place), setarg(Place, Dict, Value).

%! nb_set_dict(+Key, +Dict, +Value): changes an existing key's value in place, for good.
nb_set_dict(Key, Dict, Value) :- need_key(Key), existing_place(Key, Dict, Place), nb_setarg(Place, Dict, Value).

%! dict_pairs(?Dict, ?Tag, ?Pairs): Pairs has a Key-Value for each of Dict's keys, in order.
dict_pairs(Dict, Tag, Pairs) :-
    ( var(Dict) -> dict_create(Dict, Tag, Pairs) ; parts(Dict, Tag, Found), Pairs = Found ).

parts(Dict, Tag, Pairs) :- need_dict(Dict), Dict =.. [_, Tag|Flat], paired(Flat, Pairs).

assembled(Tag, Pairs, Dict) :- flattened(Pairs, Flat), New =.. ['$dict', Tag|Flat], Dict = New.

paired([], []).
paired([Key, Value|Flat], [Key-Value|Pairs]) :- paired(Flat, Pairs).

flattened([], []).
flattened([Key-Value|Pairs], [Key, Value|Flat]) :- flattened(Pairs, Flat).

%! dict_create(-Dict, ?Tag, +Items): makes a dict from a list of Key-Value, Key=Value, Key:Value or Key(Value).
dict_create(Dict, Tag, Items) :- ordered_pairs(Items, Pairs), assembled(Tag, Pairs, Dict).

ordered_pairs(Items, Ordered) :-
    must_be(list, Items), maplist(as_pair, Items, Pairs), keysort(Pairs, Ordered),
    ( nextto(Key-_, Key-_, Ordered) -> throw(error(duplicate_key(Key), _)) ; true ).

as_pair(Item, Key-Value) :-
    (   compound(Item), ( Item = Key-Value ; Item = (Key = Value) ; Item = Key:Value ; Item =.. [Key, Value] )
    ->  need_key(Key)
    ;   type_error(pair, Item)
    ).

%! dict_keys(+Dict, -Keys): Dict's keys, in order.
dict_keys(Dict, Keys) :- parts(Dict, _, Pairs), pairs_keys(Pairs, Keys).

%! dict_same_keys(?One, ?Other): the two dicts have the same keys. One of them may be made.
dict_same_keys(One, Other) :-
    (   var(One), nonvar(Other) -> dict_same_keys(Other, One)
    ;   dict_keys(One, Keys), pairs_keys_values(Pairs, Keys, _), assembled(_, Pairs, Other)
    ).

%! put_dict(+Key, +Dict, ?Value, -New): New is Dict with this value for the key.
put_dict(Key, Dict, Value, New) :-
    need_key(Key),
    (   is_dict(Dict) -> Dict =.. [Name, Tag|Flat], placed(Flat, Key, Value, More), Made =.. [Name, Tag|More], New = Made
    ;   put_pairs([Key-Value], Dict, New)
    ).

placed([], Key, Value, [Key, Value]).
placed([Own, Old|Flat], Key, Value, New) :-
    (   Own @< Key -> New = [Own, Old|More], placed(Flat, Key, Value, More)
    ;   Own == Key -> New = [Key, Value|Flat]
    ;   New = [Key, Value, Own, Old|Flat]
    ).

%! put_dict(+Changes, +Dict, -New): New is Dict with the values of Changes, which is a dict or a list of pairs.
put_dict(Changes, Dict, New) :- given(Changes, _, Pairs), put_pairs(Pairs, Dict, New).

% Where a dict is only read, a list of pairs will do.
given(Term, Tag, Pairs) :- ( is_list(Term) -> ordered_pairs(Term, Pairs) ; parts(Term, Tag, Pairs) ).

% Of equal keys, sort/4 keeps the first.
put_pairs(Changes, Dict, New) :-
    given(Dict, Tag, Old), append(Changes, Old, All), sort(1, @<, All, Pairs), assembled(Tag, Pairs, New).

%! del_dict(?Key, +Dict, ?Value, -New): New is Dict without the key, which had this value.
del_dict(Key, Dict, Value, New) :-
    get_dict(Key, Dict, Value), parts(Dict, Tag, Pairs), selectchk(Key-_, Pairs, Rest), assembled(Tag, Rest, New).

%! select_dict(+Wanted, +Dict, -Rest): the tag and values of Wanted unify with Dict's, and Rest has its other keys.
select_dict(Wanted, Dict, Rest) :-
    given(Wanted, Tag, Some), given(Dict, Tag, All), selected(Some, All, Others), assembled(_, Others, Rest).

selected([], Pairs, Pairs).
selected([Key-Value|Wanted], [Own-Found|Pairs], Others) :-
    (   Key == Own -> Value = Found, selected(Wanted, Pairs, Others)
    ;   Others = [Own-Found|Rest], selected([Key-Value|Wanted], Pairs, Rest)
    ).

%! :<(+Wanted, +Dict): the tag and each value of Wanted unify with Dict's.
Wanted :< Dict :- select_dict(Wanted, Dict, _).

%! >:<(+One, +Other): the tags unify, and so do the values of the keys that both dicts have.
One >:< Other :- given(One, Tag, Left), given(Other, Tag, Right), append(Left, Right, All), keysort(All, Both), agreed(Both).

agreed([]).
agreed([Key-Value|Pairs]) :- ( Pairs = [Key-Other|_] -> Value = Other ; true ), agreed(Pairs).

%! .(+Dict, +Function, -Value): what Dict.Function stands for: a key, get/1, get/2, put/1, put/2, or a function of the tag's module.
'.'(Given, Function, Value) :-
    (   is_dict(Given) -> Dict = Given
    ;   is_list(Given) -> dict_create(Dict, _, Given)
    ;   var(Given) -> instantiation_error(Given)
    ;   type_error(dict, Given)
    ),
    ( compound(Function) -> applied(Function, Dict, Value) ; get_dict_ex(Function, Dict, Value) ).

applied(get(Path), Dict, Value) :- !, at_path(Path, Dict, Value).
applied(get(Path, Default), Dict, Value) :- !, ( at_path(Path, Dict, Found) *-> Value = Found ; Value = Default ).
applied(put(Changes), Dict, New) :- !, put_dict(Changes, Dict, New).
applied(put(Path, Value), Dict, New) :- !, keys_of(Path, Keys, []), put_at(Keys, Dict, Value, New).
applied(Function, Dict, Value) :-
    arg(1, Dict, Module), must_be(atom, Module),
    call(Module:Function, Dict, Value).

% A path a/b/c leads through dicts within dicts.
at_path(Path, Dict, Value) :-
    (   nonvar(Path), Path = Outer/Key -> at_path(Outer, Dict, Inner), get_dict(Key, Inner, Value)
    ;   get_dict(Path, Dict, Value)
    ).

keys_of(Path, Keys, Tail) :- ( nonvar(Path), Path = Outer/Key -> keys_of(Outer, Keys, [Key|Tail]) ; Keys = [Path|Tail] ).

put_at([Key|Keys], Dict, Value, New) :-
    (   Keys == [] -> Changed = Value
    ;   need_key(Key), get_dict(Key, Dict, Inner), is_dict(Inner) -> put_at(Keys, Inner, Value, Changed)
    ;   put_at(Keys, '$dict'(_), Value, Changed)
    ),
    put_dict(Key, Dict, Changed, New).
