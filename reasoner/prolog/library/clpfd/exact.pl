% Integers of more than 61 bits. The store knows only that such a value is huge, and calls its variable wide. A wide
% variable's true domain is its attribute `clpfd_wide`. Whenever a variable of one of its constraints changes, the store
% hands that constraint over, to be narrowed here with exact arithmetic.

% A goal that a built-in could not take.
post_exactly(X in Domain) :- !, domain_ranges(Domain, Ranges), confine(Ranges, X).
post_exactly(Xs ins Domain) :- !, domain_ranges(Domain, Ranges), maplist(confine(Ranges), Xs).
post_exactly('$reify_in'(X, Domain, Truth)) :- !,
    must_be_integral(X), domain_ranges(Domain, Ranges), foldl(or_within(X), Ranges, 0, Any), reify(Any, Truth).
post_exactly('$reify'(Name, Left, Right, Truth, IsGuarded)) :- !,
    (   IsGuarded =:= 0 -> reify_guarded(Name, Left, Right, Truth)
    ;   Goal =.. [Name, Left, Right], Truth in 0..1, watch_exactly(Goal #<==> Truth)
    ).
post_exactly('$apart'(X, Y, Low, High)) :- !, X - Y #< Low #\/ X - Y #> High.
post_exactly('$global'(_, Pairs, _, _)) :- !, pairs_keys(Pairs, Goals), maplist(watch_exactly, Goals).
post_exactly(Goal) :-
    (   Goal = (Left #= Right), ( var(Left), ground(Right) -> X = Left, Known = Right ; var(Right), ground(Left), X = Right, Known = Left )
    ->  value_of(Known, Value), X = Value
    ;   exactly(Goal), ( ground(Goal) -> true ; is_settled(Goal) -> true ; watch_exactly(Goal) )
    ).

value_of(Known, Value) :- '$fd_narrowed'(X #= Known, [X], [inf-sup], [Value-Value]).

% An equation with huge factors on small variables guides the search almost as well without its last digits, and far
% faster. Dropping them moves each term by less than its variable's size.
rounded_equation(Factors, Xs, Sizes, Value) :-
    sum_list([1|Sizes], Error), foldl(greater_magnitude, [Value|Factors], 1, Greatest),
    Shift is msb(Greatest * Error) - 56, maplist(shifted(Shift), [Value|Factors], [Target|Rounded]),
    weighted(Rounded, Xs, 0, Sum), Sum #>= Target - Error, Sum #=< Target + Error.

magnitude(X, Size) :- ends_of(X, Low-High), integer(Low), integer(High), Size is max(-Low, High), Size < 1 << 20.

greater_magnitude(N, Before, Greatest) :- Greatest is max(abs(N), Before).

shifted(Shift, N, Rounded) :- Rounded is N >> Shift.

% Comparing a variable with a number only narrows its domain.
is_settled(Goal) :- Goal =.. [_, Left, Right], ( var(Left), ground(Right) -> true ; var(Right), ground(Left) ).

or_within(X, Low-High, Before, Before #\/ Above #/\ Below) :-
    ( Low == inf -> Above = 1 ; Above = (X #>= Low) ),
    ( High == sup -> Below = 1 ; Below = (X #=< High) ).

watch_exactly(Goal) :- term_variables(Goal, Variables), '$global'(exact, [Goal-Variables], [], 0).

decide_exactly([]).
decide_exactly([Constraint|Constraints]) :- goal_of(Constraint, Goal), exactly(Goal), decide_exactly(Constraints).

% The variables with infinite ends that these lead to become wide, so that their constraints find any true ends.
widen_around([]).
widen_around([X|Xs]) :-
    (   '$ranges'(X, _, 0)
    ->  '$fd_related'(X, Related), term_variables(Related, Others), '$widen'(X, inf..sup, 1), append(Others, Xs, Waiting)
    ;   Waiting = Xs
    ),
    widen_around(Waiting).

% A domain that stays infinite wakes its constraints only when it gains an end, lest two push each other for ever.
confine(Ranges, X) :-
    must_be_integral(X), known_ranges(X, Old), common_ranges(Old, Ranges, New), New \== [],
    (   New == Old -> true
    ;   New = [Value-Value] -> X = Value
    ;   ranges_domain(New, Domain),
        (   forall(member(Low-High, New), ( is_modest(Low), is_modest(High) )) -> X in Domain
        ;   put_attr(X, clpfd_wide, New),
            ( infinite_ends(Old, Count), infinite_ends(New, Count), Count > 0 -> Wakes = 0 ; Wakes = 1 ),
            '$widen'(X, Domain, Wakes)
        )
    ).

is_modest(End) :- ( integer(End) -> abs(End) < 1 << 60 ; true ).

infinite_ends(Ranges, Count) :- Ranges = [Low-_|_], last(Ranges, _-High), include(atom, [Low, High], Ends), length(Ends, Count).

'$fd_woken_wide'(Ranges, Value) :- confine(Ranges, Value).

% exactly(Goal): narrow its variables once. If it has none, it is decided.
exactly(true) :- !.
exactly(Goal #<==> Truth) :- !,
    opposite(Goal, Opposite),
    (   Truth == 1 -> exactly(Goal)
    ;   Truth == 0 -> exactly(Opposite)
    ;   \+ may_hold(Goal) -> Truth = 0
    ;   \+ may_hold(Opposite) -> Truth = 1
    ;   true
    ).
exactly(X in Domain) :- !, domain_ranges(Domain, Ranges), confine(Ranges, X).
exactly(outside(X, Domain)) :- !, domain_ranges(Domain, Ranges), other_ranges(Ranges, Others), confine(Others, X).
exactly(P #\/ Q) :- !, ( \+ may_hold(P) -> exactly(Q) ; \+ may_hold(Q) -> exactly(P) ; true ).
exactly(Left #\= Right) :- !,
    term_variables(Left-Right, Variables),
    (   Variables == [] -> value_of(Left - Right, Difference), Difference =\= 0
    ;   Variables = [X], narrower(Left #= Right, [X], [Value-Value]), integer(Value),
        copy_term_nat(X-(Left #= Right), Value-Instance), may_hold(Instance)
    ->  exactly(outside(X, Value))
    ;   true
    ).
exactly(all_different(Xs)) :- !,
    partition(integer, Xs, Known, Open), sort(Known, Values), same_length(Known, Values),
    pairs_keys_values(Parts, Values, Values), joined(Parts, Taken), other_ranges(Taken, Free), maplist(confine(Free), Open).
exactly(all_distinct(Xs)) :- !, exactly(all_different(Xs)).
exactly(element(Index, Xs, Value)) :- !,
    (   integer(Index) -> nth1(Index, Xs, Value)
    ;   findall([Place-Place]-Ranges, ( nth1(Place, Xs, X), shared_ranges(X, Value, Ranges), shared_ranges(Index, Place, _) ), Found),
        pairs_keys_values(Found, Places, Values), confine_to_any(Places, Index), confine_to_any(Values, Value)
    ).
exactly(tuples_in([Tuple], Relation)) :- !,
    findall(Row, ( member(Values, Relation), maplist(shared_ranges, Tuple, Values, Row) ), Rows),
    Rows \== [], transpose(Rows, Columns), maplist(confine_to_any, Columns, Tuple).
exactly(global_cardinality(Xs, Pairs)) :- !, ( ground(Xs) -> maplist(occurs_so_often(Xs), Pairs) ; true ).
exactly(circuit(_)) :- !.
exactly(cumulative(_, _)) :- !.
exactly(Goal) :-
    term_variables(Goal, Variables), narrower(Goal, Variables, Bounds), maplist(confine_between, Bounds, Variables),
    % The bounds of one pass may make a point that the goal itself does not allow.
    ( Variables \== [], ground(Goal) -> may_hold(Goal) ; true ).

narrower(Goal, Variables, Bounds) :- maplist(ends_of, Variables, Old), '$fd_narrowed'(Goal, Variables, Old, Bounds).

confine_between(Range, X) :- confine([Range], X).

confine_to_any(Lists, X) :- append(Lists, Parts), joined(Parts, Ranges), confine(Ranges, X).

shared_ranges(X, Y, Ranges) :-
    known_ranges(X, These), known_ranges(Y, Those), common_ranges(These, Those, Ranges), Ranges \== [].

occurs_so_often(Xs, Key-Count) :- include(==(Key), Xs, Found), length(Found, Count).

may_hold(X in Domain) :- !, domain_ranges(Domain, Ranges), known_ranges(X, Own), common_ranges(Own, Ranges, [_|_]).
may_hold(outside(X, Domain)) :- !,
    domain_ranges(Domain, Ranges), other_ranges(Ranges, Others), known_ranges(X, Own), common_ranges(Own, Others, [_|_]).
may_hold(Left #\= Right) :- !, ( may_hold(Left #< Right) -> true ; may_hold(Left #> Right) ).
may_hold(Goal) :- term_variables(Goal, Variables), narrower(Goal, Variables, _).

opposite(L #= R, L #\= R).
opposite(L #\= R, L #= R).
opposite(L #< R, L #>= R).
opposite(L #>= R, L #< R).
opposite(L #> R, L #=< R).
opposite(L #=< R, L #> R).
opposite(X in Domain, outside(X, Domain)).
