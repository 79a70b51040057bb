:- module(attributes, [put_attr/3, get_attr/3, del_attr/2, del_attrs/1, attvar/1, term_attvars/2, copy_term/3, freeze/2,
    frozen/2, when/2, dif/2, '$woken_attribute'/3, '$constraints'/2]).

:- meta_predicate((freeze(?, 0), when(?, 0))).

attvar(X) :- get_attrs(X, _).

get_attr(X, Module, Value) :- get_attrs(X, Attributes), attribute(Attributes, Module, Value).

attribute(att(Own, Found, Rest), Module, Value) :- ( Own == Module -> Value = Found ; attribute(Rest, Module, Value) ).

put_attr(X, Module, Value) :-
    must_be(atom, Module),
    ( get_attrs(X, Old) -> true ; Old = [] ),
    with_attribute(Old, Module, Value, New), put_attrs(X, New).

with_attribute([], Module, Value, att(Module, Value, [])).
with_attribute(att(Own, Old, Rest), Module, Value, att(Own, New, Others)) :-
    ( Own == Module -> New = Value, Others = Rest ; New = Old, with_attribute(Rest, Module, Value, Others) ).

del_attr(X, Module) :- ( get_attrs(X, Old) -> without_attribute(Old, Module, New), put_attrs(X, New) ; true ).

without_attribute([], _, []).
without_attribute(att(Own, Value, Rest), Module, New) :-
    ( Own == Module -> New = Rest ; New = att(Own, Value, Others), without_attribute(Rest, Module, Others) ).

del_attrs(X) :- ( attvar(X) -> put_attrs(X, []) ; true ).

% Also those that are reached only through attributes.
term_attvars(Term, Variables) :- term_variables(Term, Own), include(attvar, Own, Known), closed(Known, Variables).

% Each is marked with an attribute when it is reached, so that a long chain takes linear time.
closed(Known, Variables) :- reached(Known, Variables), maplist(unmark, Variables).

reached([], []).
reached([X|Xs], Variables) :-
    (   get_attrs(X, Attributes), \+ attribute(Attributes, '$reached', _)
    ->  ( attribute(Attributes, clpfd, _) -> '$fd_related'(X, Related) ; Related = [] ),
        put_attrs(X, att('$reached', true, Attributes)),
        term_variables(Attributes-Related, Inner), append(Inner, Xs, Waiting),
        Variables = [X|Others], reached(Waiting, Others)
    ;   reached(Xs, Variables)
    ).

unmark(X) :- get_attrs(X, att(_, _, Attributes)), put_attrs(X, Attributes).

copy_term(Term, Copy, Goals) :- '$constraints'(Term, Found), copy_term_nat(Term-Found, Copy-Goals).

'$constraints'(Term, Goals) :- term_attvars(Term, Variables), foldl(goals_of, Variables, All, []), list_to_set(All, Goals).

goals_of(X, Goals, Tail) :- ( get_attrs(X, Attributes) -> attribute_goals(Attributes, X, Goals, Tail) ; Goals = Tail ).

attribute_goals([], _, Goals, Goals).
attribute_goals(att(Module, Value, Rest), X, Goals, Tail) :-
    (   Module == freeze -> foldl(frozen_goal(X), Value, Goals, Middle)
    ;   Module == clpfd -> '$fd_goals'(X, Goals, Middle)
    ;   Module == clpfd_wide -> Goals = Middle
    ;   Module == when -> foldl(waiting_goal, Value, Goals, Middle)
    ;   '$predicates'(Module, attribute_goals, 3), call(Module:attribute_goals(X), Goals, Middle) -> true
    ;   Goals = [put_attr(X, Module, Value)|Middle]
    ),
    attribute_goals(Rest, X, Middle, Tail).

frozen_goal(X, Goal, [freeze(X, Plain)|Goals], Goals) :- plain(Goal, Plain).

waiting_goal(waiting(Done, Condition, Goal), Goals, Tail) :-
    (   nonvar(Done) -> Goals = Tail
    ;   Condition = ?=(X, Y), Goal == differ(X, Y) -> Goals = [dif(X, Y)|Tail]
    ;   plain(Goal, Plain), Goals = [when(Condition, Plain)|Tail]
    ).

plain(Goal, Plain) :- ( Goal = user:Inner -> Plain = Inner ; Plain = Goal ).

% The attributes `freeze` and `when` are lists, newest first.
add_to(Module, Items, X) :- ( get_attr(X, Module, Old) -> append(Items, Old, New) ; New = Items ), put_attr(X, Module, New).

freeze(X, Goal) :- ( var(X) -> add_to(freeze, [Goal], X) ; call(Goal) ).

frozen(X, Goal) :-
    (   var(X), goals_of(X, [First|Others], []) -> foldl(conjoined, Others, First, Goal)
    ;   Goal = true
    ).

conjoined(A, B, (A, B)).

'$woken_attribute'(freeze, Goals, Value) :-
    ( var(Value) -> add_to(freeze, Goals, Value) ; reverse(Goals, InOrder), maplist(call, InOrder) ).
'$woken_attribute'(when, Waiting, _) :- reverse(Waiting, InOrder), maplist(reconsider, InOrder).

reconsider(waiting(Done, Condition, Goal)) :- ( var(Done) -> Done = true, await(Condition, Goal) ; true ).

dif(X, Y) :- X \== Y, await(?=(X, Y), differ(X, Y)).

differ(X, Y) :- X \== Y.

when(Condition, Goal) :- check_condition(Condition), await(Condition, Goal).

check_condition(Condition) :-
    (   var(Condition) -> instantiation_error(Condition)
    ;   ( Condition = (A, B) ; Condition = (A ; B) ) -> check_condition(A), check_condition(B)
    ;   memberchk(Condition, [nonvar(_), ground(_), ?=(_, _)]) -> true
    ;   domain_error(when_condition, Condition)
    ).

await(Condition, Goal) :-
    (   triggers(Condition, Variables)
    ->  maplist(add_to(when, [waiting(_, Condition, Goal)]), Variables)
    ;   call(Goal)
    ).

% While the condition is false: variables of which one must be bound before it can become true.
triggers(nonvar(X), [X]) :- var(X).
triggers(ground(Term), [X]) :- term_variables(Term, [X|_]).
triggers(?=(X, Y), Variables) :- unifiable(X, Y, [Binding|Bindings]), term_variables([Binding|Bindings], Variables).
triggers((A, B), Variables) :- ( triggers(A, Variables) -> true ; triggers(B, Variables) ).
triggers((A ; B), Variables) :- triggers(A, Left), triggers(B, Right), term_variables(Left-Right, Variables).
