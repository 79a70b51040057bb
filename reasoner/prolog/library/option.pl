% Lists of options, each Name(Value) or Name = Value. The first of a name counts.

:- module(option, [option/2, option/3, select_option/3, select_option/4, merge_options/3, '$check_options'/3]).

option(Option, Options) :- select_option(Option, Options, _).

%! option(?Option, +Options, +Default): reads Name(Value) from a list of options, or else takes the default.
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

select_option(Option, Options, Rest) :- first_like(Option, Options, Found, Others), Option = Found, Rest = Others.

select_option(Option, Options, Rest, Default) :-
    ( first_like(Option, Options, Found, Others) -> Option = Found, Rest = Others ; arg(1, Option, Default), Rest = Options ).

first_like(Option, Options, Found, Others) :-
    must_be(list, Options), functor(Option, Name, Arity), functor(Found, Name, Arity),
    select(Item, Options, Others), plain(Item, Found), !.

plain(Item, Option) :- ( nonvar(Item), Item = (Name = Value), atom(Name) -> Option =.. [Name, Value] ; Option = Item ).

merge_options(New, Old, Merged) :-
    append(New, Old, All), maplist(plain, All, Options), map_list_to_pairs(name_of, Options, Pairs),
    sort(1, @<, Pairs, Firsts), pairs_values(Firsts, Merged).

name_of(Option, Name/Arity) :- functor(Option, Name, Arity).

% An option that is not like one of Known is an error, since it would have no effect.
'$check_options'(Options, Known, Domain) :-
    must_be(list, Options),
    forall(member(Item, Options),
           (   must_be(nonvar, Item), plain(Item, Option),
               ( member(Form, Known), subsumes_term(Form, Option) -> true ; domain_error(Domain, Item) )
           )).
