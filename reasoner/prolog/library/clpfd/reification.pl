% A constraint's truth as a variable over 0 and 1. A connective is then a comparison of such variables.

P #<==> Q :-
    (   nonvar(P), is_truth(Q, Truth) -> reify(P, Truth)
    ;   nonvar(Q), is_truth(P, Truth) -> reify(Q, Truth)
    ;   reify(P, Truth), reify(Q, Truth)
    ).
P #==> Q :- truth_of(P, A), truth_of(Q, B), A #=< B.
P #<== Q :- Q #==> P.
P #/\ Q :- reify(P, 1), reify(Q, 1).
P #\/ Q :- disjuncts(P, 0, Some), disjuncts(Q, Some, Sum), Sum #>= 1.
P #\ Q :- truth_of(P, A), truth_of(Q, B), A #\= B.
#\ P :- reify(P, 0).

% The truth of `B #= 1` is B itself, if that is 0 or 1.
is_truth(P, Truth) :- ( var(P) -> Truth = P ; P = (Truth #= One), One == 1, var(Truth), '$ranges'(Truth, [0-1], _) ).

disjuncts(P, Before, Sum) :-
    (   nonvar(P), P = (One #\/ Other) -> disjuncts(One, Before, Some), disjuncts(Other, Some, Sum)
    ;   truth_of(P, Truth), Sum = Before + Truth
    ).

truth_of(P, Truth) :- ( var(P) -> P in 0..1, Truth = P ; reify(P, Truth) ).

reify(P, Truth) :- ( var(P) -> P in 0..1, P = Truth ; reified(P, Truth) ).

reified(L #= R, Truth) :- !, compared(#=, L, R, Truth).
reified(L #\= R, Truth) :- !, compared(#\=, L, R, Truth).
reified(L #< R, Truth) :- !, compared(#<, L, R, Truth).
reified(L #> R, Truth) :- !, compared(#>, L, R, Truth).
reified(L #=< R, Truth) :- !, compared(#=<, L, R, Truth).
reified(L #>= R, Truth) :- !, compared(#>=, L, R, Truth).
reified(X in Domain, Truth) :- !, '$reify_in'(X, Domain, Truth).
reified(X in_set Set, Truth) :- !, fdset_to_range(Set, Domain), '$reify_in'(X, Domain, Truth).
reified(P #/\ Q, Truth) :- !,
    ( Truth == 1 -> P #/\ Q ; truth_of(P, A), truth_of(Q, B), compared(#>=, A + B, 2, Truth) ).
reified(P #\/ Q, Truth) :- !, disjuncts(P #\/ Q, 0, Sum), compared(#>=, Sum, 1, Truth).
reified(P #==> Q, Truth) :- !, truth_of(P, A), truth_of(Q, B), compared(#=<, A, B, Truth).
reified(P #<== Q, Truth) :- !, reified(Q #==> P, Truth).
reified(P #<==> Q, Truth) :- !, truth_of(P, A), truth_of(Q, B), compared(#=, A, B, Truth).
reified(P #\ Q, Truth) :- !, truth_of(P, A), truth_of(Q, B), compared(#\=, A, B, Truth).
reified(#\ P, Truth) :- !, truth_of(P, A), compared(#=, A, 0, Truth).
reified(0, Truth) :- !, Truth = 0.
reified(1, Truth) :- !, Truth = 1.
reified(?(B), Truth) :- !, must_be_integral(B), reify(B, Truth).
reified(#(B), Truth) :- !, must_be_integral(B), reify(B, Truth).
reified(tuples_in(Tuples, Relation), Truth) :- !,
    must_be(list(list), Tuples), must_be(list(list(integer)), Relation),
    foldl(with_tuple(Relation), Tuples, 1, All), reify(All, Truth).
reified(P, _) :- domain_error(clpfd_reifiable_expression, P).

with_tuple(Relation, Tuple, Before, Before #/\ Any) :- foldl(with_row(Tuple), Relation, 0, Any).

with_row(Tuple, Row, Before, Any) :-
    ( foldl(with_equality, Tuple, Row, 1, All) -> Any = (Before #\/ All) ; Any = Before ).

with_equality(X, N, Before, Before #/\ X #= N).

compared(Name, Left, Right, Truth) :-
    ( Truth == 1 -> call(Name, Left, Right) ; '$reify'(Name, Left, Right, Truth, 0) ).

% A comparison is false if one of its operations has no value. Each is given operands that always have one, and a
% condition that they are the real ones.
reify_guarded(Name, Left, Right, Truth) :-
    guarded(Left, SafeLeft, 1, Some), guarded(Right, SafeRight, Some, Defined),
    '$reify'(Name, SafeLeft, SafeRight, Holds, 1),
    reify(Defined #/\ Holds, Truth).

guarded(Term, Safe, Before, Defined) :-
    (   compound(Term)
    ->  Term =.. [Name|Operands], foldl(guarded, Operands, Inner, Before, Some), Plain =.. [Name|Inner],
        ( guard(Plain, Total, Condition) -> Safe = Total, Defined = (Some #/\ Condition) ; Safe = Plain, Defined = Some )
    ;   Safe = Term, Defined = Before
    ).

guard(X // Y, X // Divisor, Defined) :- divisor(Y, Divisor, Defined).
guard(X div Y, X div Divisor, Defined) :- divisor(Y, Divisor, Defined).
guard(X mod Y, X mod Divisor, Defined) :- divisor(Y, Divisor, Defined).
guard(X rem Y, X rem Divisor, Defined) :- divisor(Y, Divisor, Defined).
guard(X rdiv Y, X div Divisor, Defined #/\ Divides) :-
    divisor(Y, Divisor, Defined), '$reify'(#=, X mod Divisor, 0, Divides, 1).
guard(X ^ Y, Base ^ abs(Exponent), Exponent #>= 0 #\/ abs(Base) #= 1) :- Base #= X, Exponent #= Y.
guard(msb(X), msb(max(N, 1)), N #> 0) :- N #= X.
guard(lsb(X), lsb(max(N, 1)), N #> 0) :- N #= X.
guard(popcount(X), popcount(max(N, 0)), N #>= 0) :- N #= X.

divisor(Y, Divisor, Defined) :- N #= Y, '$reify'(#\=, N, 0, Defined, 1), Divisor #= N + 1 - Defined.

zcompare(Order, A, B) :-
    must_be_integral(A), must_be_integral(B),
    (   nonvar(Order) -> ordered(Order, A, B)
    ;   integer(A), integer(B) -> compare(Order, A, B)
    ;   A #< B #<==> Less, A #> B #<==> Greater, Sign #= Greater - Less,
        freeze(Sign, sign_order(Sign, Order)), freeze(Order, ordered(Order, A, B))
    ).

ordered(Order, A, B) :-
    ( Order == (<) -> A #< B ; Order == (>) -> A #> B ; Order == (=) -> A #= B ; domain_error(order, Order) ).

sign_order(Sign, Order) :- compare(Found, Sign, 0), Order = Found.
