% References to clauses. One is '$clause'(Module:Name/Arity, Birth), where Birth tells the clause from all others.

:- module(references, [assert/2, asserta/2, assertz/2, clause/3, nth_clause/3, erase/1, instance/2]).

:- meta_predicate((assert(:, -), asserta(:, -), assertz(:, -), clause(:, ?, ?), nth_clause(:, ?, ?))).

assert(Clause, Reference) :- assertz(Clause, Reference).
asserta(Clause, Reference) :- must_be(var, Reference), asserta(Clause), '$generation'(Birth), added(Clause, Birth, Reference).
assertz(Clause, Reference) :- must_be(var, Reference), assertz(Clause), '$generation'(Birth), added(Clause, Birth, Reference).

added(Qualified, Birth, Reference) :-
    strip_module(Qualified, Module, Clause), ( Clause = (Head :- _) -> true ; Head = Clause ),
    reference(Module:Head, Birth, Reference).

reference(Qualified, Birth, '$clause'(Owner:Name/Arity, Birth)) :-
    strip_module(Qualified, Module, Head), '$described'(Module, Head, Owner, _, _), functor(Head, Name, Arity).

% The most general head that the reference's clause can have.
head_of(Reference, Module:Head, Birth) :-
    (   ground(Reference), Reference = '$clause'(Module:Name/Arity, Birth), atom(Module), atom(Name), integer(Arity)
    ->  functor(Head, Name, Arity)
    ;   var(Reference) -> instantiation_error(Reference)
    ;   type_error(db_reference, Reference)
    ).

followed(Reference, Module:Head, Body) :-
    head_of(Reference, Module:Head, Birth), '$clause_born'(Module:Head, Birth, Body).

clause(Qualified, Body, Reference) :-
    (   var(Reference) -> clause(Qualified, Body), '$clause_birth'(Birth), reference(Qualified, Birth, Reference)
    ;   followed(Reference, Owner:Found, Goal), strip_module(Qualified, Module, Head),
        ( var(Head), Module \== Owner -> Head = Owner:Found ; Head = Found ), Body = Goal
    ).

nth_clause(Qualified, Nth, Reference) :-
    strip_module(Qualified, Module, Head),
    (   nonvar(Reference) -> head_of(Reference, Owner:Head, _) ; must_be(callable, Head), Owner = Module ),
    functor(Head, Name, Arity), functor(General, Name, Arity),
    call_nth(clause(Owner:General, _, Found), Nth), Reference = Found.

instance(Reference, Term) :-
    followed(Reference, Module:Head, Body),
    (   Module == 'library(utilities)' -> recorded(_, Term, Reference)
    ;   Term = (Head :- Body)
    ).

erase(Reference) :-
    head_of(Reference, Module:Head, Birth),
    (   \+ predicate_property(Module:Head, dynamic)
    ->  functor(Head, Name, Arity), permission_error(modify, static_procedure, Name/Arity)
    ;   '$erase'(Module:Head, Birth) -> true
    ;   existence_error(db_reference, Reference)
    ).
