:- module(attributes, [put_attr/3, get_attr/3, del_attr/2, del_attrs/1, attvar/1, term_attvars/2, copy_term/3, freeze/2,
    frozen/2, when/2, dif/2, '$woken_attribute'/3, '$constraints'/2]).

:- meta_predicate((freeze(?, 0), when(?, 0))).

attvar(X) :- get_attrs(X, _).

%! get_attr(+Variable, +Module, -Value): reads a variable's attribute.
get_attr(X, Module, Value) :- get_attrs(X, Attributes), attribute(Attributes, Module, Value).

attribute(att(Own, Found, Rest), Module, Value) :- ( Own == Module -> Value = Found ; attribute(Rest, Module, Value) ).

%! put_attr(+Variable, +Module, +Value): gives a variable an attribute. Binding it calls Module:attr_unify_hook/2.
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

%! copy_term(+Term, -Copy, -Goals): a copy without constraints, and the goals that would put them back.
copy_term(Term, Copy, Goals) :- residual_goals(Term, Found), copy_term_nat(Term-Found, Copy-Goals).

residual_goals(Term, Goals) :- term_attvars(Term, Variables), foldl(goals_of, Variables, All, []), list_to_set(All, Goals).

% The same goals as an answer shows them.
'$constraints'(Term, Goals) :- residual_goals(Term, Found), maplist(unprefixed, Found, Goals).

unprefixed(Goal, Plain) :- ( Goal = clpfd:Inner -> Plain = Inner ; Plain = Goal ).

prefixed(Goal, [clpfd:Goal|Goals], Goals).

goals_of(X, Goals, Tail) :- ( get_attrs(X, Attributes) -> attribute_goals(Attributes, X, Goals, Tail) ; Goals = Tail ).

attribute_goals([], _, Goals, Goals).
attribute_goals(att(Module, Value, Rest), X, Goals, Tail) :-
    (   Module == freeze -> foldl(frozen_goal(X), Value, Goals, Middle)
    ;   Module == clpfd -> '$fd_goals'(X, Own, []), foldl(prefixed, Own, Goals, Middle)
    ;   Module == clpfd_wide -> Goals = Middle
    ;   Module == when -> foldl(waiting_goal, Value, Goals, Middle)
    ;   '$predicates'(Module, attribute_goals, 3), call(Module:attribute_goals(X), Goals, Middle) -> true
    ;   Goals = [put_attr(X, Module, Value)|Middle]
    ),
    attribute_goals(Rest, X, Middle, Tail).

frozen_goal(X, Goal, [freeze(X, Plain)|Goals], Goals) :- plain(Goal, Plain).

waiting_goal(waiting(Done, Condition, Goal), Goals, Tail) :-
    ( nonvar(Done) -> Goals = Tail ; plain(Goal, Plain), Goals = [when(Condition, Plain)|Tail] ).
waiting_goal(differing(Done, _, X, Y), Goals, Tail) :-
    ( var(Done), unifiable(X, Y, _) -> Goals = [dif(X, Y)|Tail] ; Goals = Tail ).

plain(Goal, Plain) :- ( Goal = user:Inner -> Plain = Inner ; Plain = Goal ).

% The attributes `freeze` and `when` are lists, newest first.
add_to(Module, Items, X) :-
    ( get_attrs(X, Old) -> with_items(Old, Module, Items, New) ; New = att(Module, Items, []) ), put_attrs(X, New).

with_items([], Module, Items, att(Module, Items, [])).
with_items(att(Own, Old, Rest), Module, Items, att(Own, New, Others)) :-
    ( Own == Module -> append(Items, Old, New), Others = Rest ; New = Old, with_items(Rest, Module, Items, Others) ).

add_to_each([], _).
add_to_each([X|Xs], Items) :- add_to(when, Items, X), add_to_each(Xs, Items).

%! freeze(?Variable, :Goal): delays Goal until the variable is bound.
freeze(X, Goal) :- ( var(X) -> add_to(freeze, [Goal], X) ; call(Goal) ).

frozen(X, Goal) :-
    (   var(X), goals_of(X, [First|Others], []) -> foldl(conjoined, Others, First, Goal)
    ;   Goal = true
    ).

conjoined(A, B, (A, B)).

'$woken_attribute'(freeze, Goals, Value) :-
    ( var(Value) -> add_to(freeze, Goals, Value) ; call_oldest_first(Goals) ).
'$woken_attribute'(when, Waiting, Value) :- reconsider_oldest_first(Waiting, Value).

call_oldest_first([]).
call_oldest_first([Goal|Older]) :- call_oldest_first(Older), call(Goal).

reconsider_oldest_first([], _).
reconsider_oldest_first([Item|Older], Value) :-
    reconsider_oldest_first(Older, Value), arg(1, Item, Done), ( var(Done) -> reconsider(Item, Value, Item) ; true ).

reconsider(waiting(true, Condition, Goal), _, _) :- await(Condition, Goal).
reconsider(differing(Done, Equations, _, _), Value, Item) :-
    unsettled(Equations, Left),
    (   Left == never -> Done = true
    ;   ( same_term(Left, Equations) -> true ; setarg(2, Item, Left) ),
        term_variables(Value, Variables), pass_on(Variables, Item)
    ).

% A variable that got the same item twice would pass both on, and their number could double at each binding.
pass_on([], _).
pass_on([X|Xs], Item) :-
    ( get_attr(X, when, Items), member(Own, Items), same_term(Own, Item) -> true ; add_to(when, [Item], X) ),
    pass_on(Xs, Item).

%! dif(?X, ?Y): a constraint that the terms differ. It fails as soon as they become identical.
% The terms are identical once all the equations of their unifier hold. Every variable in those has the item, but only
% the first open equation is looked at when one is bound, so that binding two long lists takes linear time.
dif(X, Y) :-
    (   unifiable(X, Y, Equations)
    ->  Equations \== [], term_variables(Equations, Variables), add_to_each(Variables, [differing(_, Equations, X, Y)])
    ;   true
    ).

% Left has the equations from the first that is still open, or is `never` if that cannot hold. It fails if all do hold.
unsettled(Equations, Left) :-
    Equations = [X = Y|Rest],
    (   X == Y -> unsettled(Rest, Left)
    ;   ( var(X) ; var(Y) ) -> Left = Equations
    ;   unifiable(X, Y, Parts) -> append(Parts, Rest, Left)
    ;   Left = never
    ).

%! when(+Condition, :Goal): delays Goal until a condition of nonvar/1, ground/1 and ?=/2 holds.
when(Condition, Goal) :- check_condition(Condition), await(Condition, Goal).

check_condition(Condition) :-
    (   var(Condition) -> instantiation_error(Condition)
    ;   ( Condition = (A, B) ; Condition = (A ; B) ) -> check_condition(A), check_condition(B)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) ) -> true
    ;   domain_error(when_condition, Condition)
    ).

await(Condition, Goal) :-
    (   triggers(Condition, Variables)
    ->  add_to_each(Variables, [waiting(_, Condition, Goal)])
    ;   call(Goal)
    ).

% While the condition is false: variables of which one must be bound before it can become true.
triggers(nonvar(X), [X]) :- var(X).
triggers(ground(Term), [X]) :- term_variables(Term, [X|_]).
triggers(?=(X, Y), Variables) :- unifiable(X, Y, [Binding|Bindings]), term_variables([Binding|Bindings], Variables).
triggers((A, B), Variables) :- ( triggers(A, Variables) -> true ; triggers(B, Variables) ).
triggers((A ; B), Variables) :- triggers(A, Left), triggers(B, Right), term_variables(Left-Right, Variables).
