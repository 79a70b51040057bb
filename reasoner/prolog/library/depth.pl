% call_with_depth_limit/3. The machine does not count depth, so the goal is interpreted.
% A call of a built-in, library or tabled predicate is one level, but for the goals of those in `inside/5`.

:- module(depth, [call_with_depth_limit/3]).

:- meta_predicate((call_with_depth_limit(0, ?, ?))).

% The state is limit(Limit, the deepest level reached).
call_with_depth_limit(Goal, Limit, Result) :-
    ( integer(Limit), Limit >= 0 -> true ; must_be(nonneg, Limit) ), State = limit(Limit, 0),
    (   '$choice'(Before), opaque(Goal, user, 1, State), '$choice'(After),
        arg(2, State, Deepest), Found is max(1, Deepest),
        ( Before == After -> ! ; ( true ; nb_setarg(2, State, 0), fail ) )
    ;   arg(2, State, Deepest), Deepest > Limit, Found = depth_limit_exceeded
    ),
    Result = Found.

opaque(Goal, Module, Depth, State) :- '$choice'(Level), solve(Goal, Module, Level, Depth, State).

solve(Goal, M, Level, Depth, State) :-
    (   \+ callable(Goal) -> must_be(callable, Goal)
    ;   Goal = (A, B) -> solve(A, M, Level, Depth, State), solve(B, M, Level, Depth, State)
    ;   Goal = Other:Inner, atom(Other) -> solve(Inner, Other, Level, Depth, State)
    ;   Goal == ! -> '$cut_to'(Level)
    ;   ( Goal = (Left ; Else) -> true ; Goal = (Left | Else) ) -> either(Left, Else, M, Level, Depth, State)
    ;   ( Goal = (_ -> _) -> true ; Goal = (_ *-> _) ) -> either(Goal, fail, M, Level, Depth, State)
    ;   Goal = (\+ Negated) -> \+ opaque(Negated, M, Depth, State)
    ;   step(Goal, M, Depth, State)
    ).

either(Left, Else, M, Level, Depth, State) :-
    (   nonvar(Left), Left = (If -> Then)
    ->  ( opaque(If, M, Depth, State) -> solve(Then, M, Level, Depth, State) ; solve(Else, M, Level, Depth, State) )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  ( opaque(If, M, Depth, State) *-> solve(Then, M, Level, Depth, State) ; solve(Else, M, Level, Depth, State) )
    ;   ( solve(Left, M, Level, Depth, State) ; solve(Else, M, Level, Depth, State) )
    ).

% One level. The bits are NATIVE and TABLED, of `Flag` in _program.pxd.
step(Goal, M, Depth, State) :-
    State = limit(Limit, Deepest),
    ( Depth > Deepest -> nb_setarg(2, State, Depth) ; true ),
    Depth =< Limit, Deeper is Depth + 1,
    (   '$described'(M, Goal, Owner, Flags, _), Flags /\ 520 =:= 0, Owner \== system,
        ( Owner == user -> true ; \+ sub_atom(Owner, 0, _, _, 'library(') )
    ->  '$choice'(Level), '$clause'(Owner:Goal, Body), ( Body == true -> true ; solve(Body, Owner, Level, Deeper, State) )
    ;   inside(Goal, M, Deeper, State, Whole) -> call(Whole)
    ;   call(M:Goal)
    ).

inside(not(G), M, D, S, \+ opaque(G, M, D, S)).
inside(once(G), M, D, S, once(opaque(G, M, D, S))).
inside(ignore(G), M, D, S, ignore(opaque(G, M, D, S))).
inside(forall(G, H), M, D, S, forall(opaque(G, M, D, S), opaque(H, M, D, S))).
inside(findall(T, G, L), M, D, S, findall(T, opaque(G, M, D, S), L)).
inside(catch(G, E, R), M, D, S, catch(opaque(G, M, D, S), E, opaque(R, M, D, S))).
inside(Goal, M, D, S, opaque(Whole, Owner, D, S)) :-
    functor(Goal, call, _), Goal =.. [call, Qualified|Extra], '$strip'(Qualified, M, Owner, Closure), callable(Closure),
    Closure =.. Parts, append(Parts, Extra, All), Whole =.. All.
