% The store's constraints as goals: to show with an answer, and to post again for a copy. '$exported'/2 gives a variable
% as copied(Ranges, Constraints, Others), which prolog/clpfd/_linking.py describes.

'$fd_goals'(X, Goals, Tail) :-
    '$exported'(X, copied(Stored, Constraints, _)),
    true_ranges(X, Stored, Ranges),
    (   Ranges == [inf-sup], '$fd_related'(X, Related), Related \== []-[] -> Goals = Rest
    ;   ranges_domain(Ranges, Domain), Goals = [X in Domain|Rest]
    ),
    foldl(shown, Constraints, Rest, Tail).

shown(Constraint, Goals, Tail) :- goal_of(Constraint, Goal), ( Goal == true -> Goals = Tail ; Goals = [Goal|Tail] ).

% A term with the variables that X leads to.
'$fd_related'(X, Constraints-Others) :- '$exported'(X, copied(_, Constraints, Others)).

% All the copies that these variables lead to get their domains, and only then their constraints, some of which need those.
revive(Variables) :-
    detached(Variables, Domains, Constraints), length(Domains, Some), length(Constraints, More), Count is Some + More,
    '$expect'(Count), maplist(call, Domains), post_again(Constraints).

revived(X) :- ( '$is_copy'(X) -> revive([X]) ; true ).

detached([], [], []).
detached([X|Xs], Domains, Constraints) :-
    (   get_attr(X, clpfd, copied(Stored, Own, Others))
    ->  true_ranges(X, Stored, Ranges), del_attr(X, clpfd), del_attr(X, clpfd_wide),
        ranges_domain(Ranges, Domain), Domains = [X in Domain|MoreDomains],
        append(Own, MoreConstraints, Constraints), term_variables(Own-Others, Related), append(Related, Xs, Waiting),
        detached(Waiting, MoreDomains, MoreConstraints)
    ;   detached(Xs, Domains, Constraints)
    ).

post_again([]).
post_again([Constraint|Constraints]) :-
    (   Constraint = apart([X, Y], _, Low, High) -> '$apart'(X, Y, Low, High)
    ;   goal_of(Constraint, Goal), call(Goal)
    ),
    post_again(Constraints).

goal_of(goal(Goal), Goal).
goal_of(different([X, Y], [_, Gap], _, _), X #\= Other) :- with_constant(Y, Gap, Other).
goal_of(apart([X, Y], _, Low, High), Goal) :-
    (   Low =:= -High -> Least is High + 1, Goal = (abs(X - Y) #>= Least)
    ;   Before is 1 - Low, After is High + 1, Goal = (X + Before #=< Y #\/ Y + After #=< X)
    ).
goal_of(member([X, Truth], Ranges, _, Inside), Goal #<==> Truth) :-
    ranges_domain(Ranges, Domain),
    ( integer(Domain) -> ( Inside =:= 1 -> Goal = (X #= Domain) ; Goal = (X #\= Domain) ) ; Goal = (X in Domain) ).
goal_of(operation([X, Y, Z], _, Operator, _), Goal) :- operation(Operator, X, Y, Z, Goal).
goal_of(linear(Xs, Factors, Relation, Constant), Goal) :- comparison(Xs, Factors, Relation, Constant, Goal).
goal_of(reified(All, Factors, Relation, Constant), Goal #<==> Truth) :-
    same_length(Factors, Xs), append(Xs, [Truth], All), comparison(Xs, Factors, Relation, Constant, Goal).

% By their numbers in constraints/_intervals.pxd.
operation(3, X, Y, Z, X * Y #= Z).
operation(5, X, _, Z, Z #= abs(X)).
operation(6, X, Y, Z, Z #= min(X, Y)).
operation(7, X, Y, Z, Z #= max(X, Y)).
operation(8, X, Y, Z, X div Y #= Z).
operation(9, X, Y, Z, X mod Y #= Z).
operation(10, X, Y, Z, X ^ Y #= Z).
operation(15, X, Y, Z, X // Y #= Z).
operation(16, X, Y, Z, X rem Y #= Z).

% A sum is at most 0, equal to it or not equal. The terms with negative factors go to the other side.
comparison(Xs, Factors, Relation, Before, Goal) :-
    sides(Xs, Factors, Positive, Negative, Before, Constant), Opposite is -Constant,
    (   Relation =:= 0, Positive == [] -> side(Negative, 0, Left), Goal = (Left #>= Constant)
    ;   Relation =:= 0, Constant =:= 0, Positive = [X], Negative = [Y], var(X), var(Y) -> Goal = (Y #>= X)
    ;   Relation =:= 1, Negative = [_], Positive \== [], ( Positive = [_, _|_] ; Constant >= 0 )
    ->  side(Positive, Constant, Left), side(Negative, 0, Right), Goal = (Left #= Right)
    ;   Relation =:= 1, Positive = [_], Negative \== []
    ->  side(Negative, Opposite, Left), side(Positive, 0, Right), Goal = (Left #= Right)
    ;   nth0(Relation, [#=<, #=, #\=], Name),
        (   Positive == [] -> side(Negative, 0, Left), Right = Constant
        ;   side(Positive, 0, Left), side(Negative, Opposite, Right)
        ),
        Goal =.. [Name, Left, Right]
    ).

sides([], [], [], [], Constant, Constant).
sides([X|Xs], [Factor|Factors], Positive, Negative, Before, Constant) :-
    (   ( integer(X) -> Sum is Before + Factor * X ; Factor =:= 0, Sum = Before )
    ->  sides(Xs, Factors, Positive, Negative, Sum, Constant)
    ;   Size is abs(Factor), ( Size =:= 1 -> Term = X ; Term = Size * X ),
        ( Factor > 0 -> Positive = [Term|Ps], Negative = Ns ; Positive = Ps, Negative = [Term|Ns] ),
        sides(Xs, Factors, Ps, Ns, Before, Constant)
    ).

side([], Constant, Constant).
side([First|Terms], Constant, Side) :- summed(Terms, First, Sum), with_constant(Sum, Constant, Side).

with_constant(Sum, Constant, Side) :- ( Constant =:= 0 -> Side = Sum ; Side = Sum + Constant ).
