:- module(error, [must_be/2, is_of_type/2, type_error/2, domain_error/2, existence_error/2, permission_error/3,
    instantiation_error/1, uninstantiation_error/1, resource_error/1, representation_error/1, assertion/1]).

:- meta_predicate((assertion(0))).

type_error(Type, Term) :- throw(error(type_error(Type, Term), _)).
domain_error(Domain, Term) :- throw(error(domain_error(Domain, Term), _)).
existence_error(Kind, Term) :- throw(error(existence_error(Kind, Term), _)).
permission_error(Action, Kind, Term) :- throw(error(permission_error(Action, Kind, Term), _)).
instantiation_error(_) :- throw(error(instantiation_error, _)).
uninstantiation_error(Term) :- throw(error(uninstantiation_error(Term), _)).
resource_error(Resource) :- throw(error(resource_error(Resource), _)).
representation_error(Limit) :- throw(error(representation_error(Limit), _)).

assertion(Goal) :- ( \+ \+ catch(Goal, _, fail) -> true ; throw(error(assertion_failed(Goal), _)) ).

must_be(Type, X) :- ( is_of_type(Type, X) -> true ; complain(Type, X) ).

complain(var, X) :- !, uninstantiation_error(X).
complain(Type, X) :- ( var(X) ; Type == ground ), !, instantiation_error(X).
complain(list, X) :- !, '$need_list'(X, _).
complain(list(Type), X) :- !, '$need_list'(X, _), maplist(must_be(Type), X).
complain(oneof(Items), X) :- !, domain_error(oneof(Items), X).
complain(between(Low, High), X) :- !, ( number(X) -> domain_error(between(Low, High), X) ; type_error(integer, X) ).
complain(boolean, X) :- !, type_error(bool, X).
complain(Type, X) :- memberchk(Type, [nonneg, positive_integer, negative_integer]), \+ integer(X), !, type_error(integer, X).
complain(Type, X) :- type_error(Type, X).

is_of_type(Type, X) :-
    (   var(Type) -> instantiation_error(Type)
    ;   test_for(Type, X, Test) -> call(Test)
    ;   existence_error(type, Type)
    ).

test_for(any, _, true).
test_for(atom, X, atom(X)).
test_for(atomic, X, atomic(X)).
test_for(callable, X, callable(X)).
test_for(compound, X, compound(X)).
test_for(var, X, var(X)).
test_for(nonvar, X, nonvar(X)).
test_for(ground, X, ground(X)).
test_for(integer, X, integer(X)).
test_for(float, X, float(X)).
test_for(number, X, number(X)).
test_for(string, X, string(X)).
test_for(nonneg, X, (integer(X), X >= 0)).
test_for(positive_integer, X, (integer(X), X > 0)).
test_for(negative_integer, X, (integer(X), X < 0)).
test_for(boolean, X, (X == true ; X == false)).
test_for(bool, X, (X == true ; X == false)).
test_for(char, X, (atom(X), atom_length(X, 1))).
test_for(pair, X, (nonvar(X), X = _-_)).
test_for(list, X, is_list(X)).
test_for(list(Type), X, (is_list(X), maplist(is_of_type(Type), X))).
test_for(list_or_partial_list, X, catch(\+ \+ length(X, _), _, fail)).
test_for(oneof(Items), X, (nonvar(X), \+ \+ memberchk(X, Items))).
test_for(between(Low, High), X, (number(X), X >= Low, X =< High)).
