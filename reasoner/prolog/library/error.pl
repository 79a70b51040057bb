:- module(error, [must_be/2, is_of_type/2, type_error/2, domain_error/2, existence_error/2, existence_error/3,
    permission_error/3, syntax_error/1, instantiation_error/1, uninstantiation_error/1,
    resource_error/1, representation_error/1, assertion/1]).

:- meta_predicate((assertion(0))).

type_error(Type, Term) :- throw(error(type_error(Type, Term), _)).
domain_error(Domain, Term) :- throw(error(domain_error(Domain, Term), _)).
existence_error(Kind, Term) :- throw(error(existence_error(Kind, Term), _)).
existence_error(Kind, Term, Within) :- throw(error(existence_error(Kind, Term, Within), _)).
syntax_error(Problem) :- throw(error(syntax_error(Problem), _)).
permission_error(Action, Kind, Term) :- throw(error(permission_error(Action, Kind, Term), _)).
instantiation_error(_) :- throw(error(instantiation_error, _)).
uninstantiation_error(Term) :- throw(error(uninstantiation_error(Term), _)).
resource_error(Resource) :- throw(error(resource_error(Resource), _)).
representation_error(Limit) :- throw(error(representation_error(Limit), _)).

%! assertion(:Goal): raises an error unless Goal succeeds. It binds nothing.
assertion(Goal) :- ( \+ \+ catch(Goal, _, fail) -> true ; throw(error(assertion_failed(Goal), _)) ).

%! must_be(+Type, @Term): raises an error unless Term has the type, such as integer, positive_integer or list(atom).
must_be(Type, X) :- ( nonvar(Type), has_type(Type, X) -> true ; known(Type), complain(Type, X) ).

complain(var, X) :- !, uninstantiation_error(X).
complain(Type, X) :- ( var(X) ; Type == ground ), !, instantiation_error(X).
complain(list, X) :- !, '$need_list'(X, _).
complain(list(Type), X) :- !, '$need_list'(X, _), maplist(must_be(Type), X).
complain(oneof(Items), X) :- !, domain_error(oneof(Items), X).
complain(between(Low, High), X) :- !, ( number(X) -> domain_error(between(Low, High), X) ; type_error(integer, X) ).
complain(boolean, X) :- !, type_error(bool, X).
complain(Type, X) :- memberchk(Type, [nonneg, positive_integer, negative_integer]), \+ integer(X), !, type_error(integer, X).
complain(Type, X) :- type_error(Type, X).

is_of_type(Type, X) :- ( nonvar(Type), has_type(Type, X) -> true ; known(Type), fail ).

known(Type) :-
    (   var(Type) -> instantiation_error(Type)
    ;   Type = list(Inner) -> known(Inner)
    ;   memberchk(Type, [atom, atomic, callable, compound, var, nonvar, ground, integer, float, number, string, nonneg,
                         positive_integer, negative_integer, boolean, bool, char, pair, list, list_or_partial_list,
                         oneof(_), between(_, _), any, chars, codes, text, proper_list]) -> true
    ;   existence_error(type, Type)
    ).

has_type(any, _).
has_type(atom, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(callable, X) :- callable(X).
has_type(compound, X) :- compound(X).
has_type(var, X) :- var(X).
has_type(nonvar, X) :- nonvar(X).
has_type(ground, X) :- ground(X).
has_type(integer, X) :- integer(X).
has_type(float, X) :- float(X).
has_type(number, X) :- number(X).
has_type(string, X) :- string(X).
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(boolean, X) :- ( X == true ; X == false ).
has_type(bool, X) :- ( X == true ; X == false ).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(chars, X) :- has_type(list(char), X).
has_type(codes, X) :- is_list(X), \+ ( member(Code, X), \+ ( integer(Code), between(0, 0x10FFFF, Code) ) ).
has_type(text, X) :- ( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) ), !.
has_type(proper_list, X) :- is_list(X).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(list, X) :- is_list(X).
has_type(list(Type), X) :- nonvar(Type), is_list(X), all_have_type(X, Type).
has_type(list_or_partial_list, X) :- '$skip_list'(_, X, Tail), ( var(Tail) ; Tail == [] ).
has_type(oneof(Items), X) :- nonvar(X), \+ \+ memberchk(X, Items).
has_type(between(Low, High), X) :- number(X), X >= Low, X =< High.

all_have_type([], _).
all_have_type([X|Xs], Type) :- has_type(Type, X), !, all_have_type(Xs, Type).
