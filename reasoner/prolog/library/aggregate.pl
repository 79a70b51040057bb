:- module(aggregate, [aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2]).

:- meta_predicate((aggregate_all(?, 0, -), aggregate_all(?, ?, 0, -), aggregate(?, ^, -), aggregate(?, ?, ^, -),
    foreach(0, 0))).

%! aggregate_all(+Kind, :Goal, -Result): sums up all solutions by count, sum(X), max(X), min(X), max(X, Witness), bag(X) or set(X).
aggregate_all(Kind, _, _) :- var(Kind), !, instantiation_error(Kind).
aggregate_all(count, Goal, Count) :- '$count_planned'(Goal, Found), !, Count = Found.
aggregate_all(count, Goal, Count) :- !,
    Counter = count(0), forall(call(Goal), '$increment'(Counter, _)), Counter = count(Count).
aggregate_all(Kind, Goal, Result) :- item(Kind, Item), findall(Item, Goal, Items), summary(Kind, Items, Result).

aggregate_all(Kind, Distinct, Goal, Result) :-
    item(Kind, Item), findall(Distinct-Item, Goal, Found), sort(Found, Pairs), pairs_values(Pairs, Items),
    summary(Kind, Items, Result).

%! aggregate(+Kind, :Goal, -Result): as aggregate_all/3, but in groups as bagof/3 makes them.
aggregate(Kind, Goal, Result) :- item(Kind, Item), bagof(Item, Goal, Items), summary(Kind, Items, Result).

aggregate(Kind, Distinct, Goal, Result) :-
    item(Kind, Item), setof(Distinct-Item, Goal, Pairs), pairs_values(Pairs, Items), summary(Kind, Items, Result).

% What is collected for each solution.
item(Kind, Item) :-
    (   var(Kind) -> instantiation_error(Kind)
    ;   simple_item(Kind, Simple) -> Item = Simple
    ;   compound(Kind) -> Kind =.. [_|Kinds], maplist(item, Kinds, Parts), Item =.. [items|Parts]
    ;   type_error(aggregate_template, Kind)
    ).

simple_item(count, 1).
simple_item(sum(X), X).
simple_item(bag(X), X).
simple_item(set(X), X).
simple_item(max(X), X).
simple_item(min(X), X).
simple_item(max(X, Witness), X-Witness).
simple_item(min(X, Witness), X-Witness).

summary(count, Items, Count) :- !, length(Items, Count).
summary(sum(_), Items, Sum) :- !, sum_list(Items, Sum).
summary(bag(_), Items, Bag) :- !, Bag = Items.
summary(set(_), Items, Set) :- !, sort(Items, Set).
summary(max(_), Items, Max) :- !, maplist(evaluated, Items, Values), max_member(Max, Values).
summary(min(_), Items, Min) :- !, maplist(evaluated, Items, Values), min_member(Min, Values).
summary(max(_, _), Items, max(X, Witness)) :- !, best(>, Items, X, Witness).
summary(min(_, _), Items, min(X, Witness)) :- !, best(<, Items, X, Witness).
summary(Kind, Items, Result) :-
    Kind =.. [Name|Kinds], foldl(column_summary(Items), Kinds, Results, 1, _), Result =.. [Name|Results].

column_summary(Items, Kind, Result, Column, Next) :-
    maplist(arg(Column), Items, Parts), summary(Kind, Parts, Result), Next is Column + 1.

% What is not arithmetic is compared in the standard order.
evaluated(X, Value) :- ( number(X) -> Value = X ; catch(Value is X, error(type_error(evaluable, _), _), Value = X) ).

best(Wanted, [Key-Witness|Items], X, Best) :- evaluated(Key, Value), best(Items, Wanted, Value, Witness, X, Best).

best([], _, X, Best, X, Best).
best([Key-Witness|Items], Wanted, SoFar, Old, X, Best) :-
    evaluated(Key, Value), compare(Order, Value, SoFar),
    ( Order == Wanted -> best(Items, Wanted, Value, Witness, X, Best) ; best(Items, Wanted, SoFar, Old, X, Best) ).

%! foreach(:Generator, :Goal): the conjunction of Goal for each solution of Generator. Unlike forall/2 it may bind variables.
foreach(Generator, Goal) :-
    term_variables(Generator, Own), term_variables(Own-Goal, All), append(Own, Shared, All),
    findall(Shared-Goal, Generator, Instances), maplist(instance(Shared), Instances).

instance(Shared, Shared-Goal) :- call(Goal).
