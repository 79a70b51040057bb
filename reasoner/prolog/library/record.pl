% Compound terms with named fields. `:- record point(x:integer = 0, y).` defines point_x/2, set_x_of_point/3,
% make_point/2 and their kin.

:- module(record, [(record)/1, record_fields/4, op(1150, fx, record)]).

:- meta_predicate((record(:), record_fields(3, ?, ?, ?))).

%! record(+Declarations): defines the predicates that make, read and change a term by the names of its fields.
record(Qualified) :-
    strip_module(Qualified, Module, Declarations), comma_list(Declarations, Records), maplist(declare(Module), Records).

declare(Module, Declaration) :-
    must_be(compound, Declaration), Declaration =.. [Kind|Written], maplist(field, Written, Fields),
    findall(Clause, clause_for(Kind, Fields, Clause), Clauses),
    % A file that is loaded again declares its records again.
    forall(( member((Head :- _), Clauses), most_general_goal(Head, Any) ), retractall(Module:Any)),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

field(Written, field(Name, Type, Default)) :-
    ( Written = (Typed = Default) -> true ; Typed = Written ),
    ( Typed = Name:Type -> true ; Name = Typed, Type = any ),
    must_be(atom, Name).

goal(Parts, Arguments, Goal) :- atomic_list_concat(Parts, Name), Goal =.. [Name|Arguments].

blank(Kind, Fields, Values, Term) :- same_length(Fields, Values), Term =.. [Kind|Values].

clause_for(Kind, Fields, (Head :- true)) :-
    maplist(arg(3), Fields, Defaults), Term =.. [Kind|Defaults], goal([default_, Kind], [Term], Head).
clause_for(Kind, Fields, (Head :- nonvar(Given), Given = Term, \+ ( member(Type-Value, Pairs), \+ Fits ))) :-
    blank(Kind, Fields, Values, Term), maplist(arg(2), Fields, Types), pairs_keys_values(Pairs, Types, Values),
    Fits = ( var(Value) ; is_of_type(Type, Value) ), goal([is_, Kind], [Given], Head).
clause_for(Kind, Fields, Clause) :-
    nth1(Place, Fields, field(Name, Type, _)), blank(Kind, Fields, Values, Term), nth1(Place, Values, Value, Others),
    nth1(Place, Changed, New, Others), Next =.. [Kind|Changed], Setting =.. [Name, New],
    member(Parts-Arguments-Body,
           [ [Kind, '_', Name]-[Term, Value]-true,
             [Kind, '_data']-[Name, Term, Value]-true,
             [set_, Name, '_of_', Kind]-[New, Term, Next]-must_be(Type, New),
             [set_, Name, '_of_', Kind]-[New, Whole]-( must_be(Type, New), setarg(Place, Whole, New) ),
             [nb_set_, Name, '_of_', Kind]-[New, Whole]-( must_be(Type, New), nb_setarg(Place, Whole, New) ),
             [set_, Kind, '_field']-[Setting, Term, Next]-must_be(Type, New)
           ]),
    goal(Parts, Arguments, Head), Clause = (Head :- Body).
clause_for(Kind, _, (Head :- Body)) :-
    goal([default_, Kind], [Old], Default), goal([set_, Kind, '_field'], [], Setter),
    member(Parts-Arguments-Body,
           [ [set_, Kind, '_fields']-[Settings, Old, New]-record_fields(Setter, Settings, Old-New, []),
             [set_, Kind, '_fields']-[Settings, Old, New, Rest]-record_fields(Setter, Settings, Old-New, Rest),
             [make_, Kind]-[Settings, New]-( Default, record_fields(Setter, Settings, Old-New, []) ),
             [make_, Kind]-[Settings, New, Rest]-( Default, record_fields(Setter, Settings, Old-New, Rest) )
           ]),
    goal(Parts, Arguments, Head).

% Sets each field that Settings names. Rest has the settings that name none.
record_fields(_, [], Term-Term, []).
record_fields(Setter, [Setting|Settings], Old-New, Rest) :-
    (   call(Setter, Setting, Old, Next) -> record_fields(Setter, Settings, Next-New, Rest)
    ;   Rest = [Setting|Others], record_fields(Setter, Settings, Old-New, Others)
    ).
