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

solve(Goal, _, _, _, _) :- var(Goal), !, instantiation_error(Goal).
solve((A, B), M, Level, Depth, State) :- !, solve(A, M, Level, Depth, State), solve(B, M, Level, Depth, State).
solve(M:Goal, _, Level, Depth, State) :- atom(M), !, solve(Goal, M, Level, Depth, State).
solve(!, _, Level, _, _) :- !, '$cut_to'(Level).
solve((Left ; Else), M, Level, Depth, State) :- !, either(Left, Else, M, Level, Depth, State).
solve((Left | Else), M, Level, Depth, State) :- !, either(Left, Else, M, Level, Depth, State).
solve((If -> Then), M, Level, Depth, State) :- !, either((If -> Then), fail, M, Level, Depth, State).
solve((If *-> Then), M, Level, Depth, State) :- !, either((If *-> Then), fail, M, Level, Depth, State).
solve(\+ Goal, M, _, Depth, State) :- !, \+ opaque(Goal, M, Depth, State).
solve(Goal, M, _, Depth, State) :-
    State = limit(Limit, Deepest),
    ( Depth > Deepest -> nb_setarg(2, State, Depth) ; true ),
    Depth =< Limit, Deeper is Depth + 1,
    step(Goal, M, Deeper, State).

either(Left, Else, M, Level, Depth, State) :-
    (   nonvar(Left), Left = (If -> Then)
    ->  ( opaque(If, M, Depth, State) -> solve(Then, M, Level, Depth, State) ; solve(Else, M, Level, Depth, State) )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  ( opaque(If, M, Depth, State) *-> solve(Then, M, Level, Depth, State) ; solve(Else, M, Level, Depth, State) )
    ;   ( solve(Left, M, Level, Depth, State) ; solve(Else, M, Level, Depth, State) )
    ).

% One call, whose own goals are at this depth. The commonest tests come first, and need no looking up.
step(X = Y, _, _, _) :- !, X = Y.
step(X \= Y, _, _, _) :- !, X \= Y.
step(X == Y, _, _, _) :- !, X == Y.
step(X \== Y, _, _, _) :- !, X \== Y.
step(Goal, M, Depth, State) :-
    (   is_written(M, Goal, Owner)
    ->  '$choice'(Level), '$clause'(Owner:Goal, Body), ( Body == true -> true ; solve(Body, Owner, Level, Depth, State) )
    ;   inside(Goal, M, Depth, State, Whole) -> call(Whole)
    ;   call(M:Goal)
    ).

% The goal's predicate is the program's own, and not tabled. The bits are NATIVE and TABLED, of `Flag` in _program.pxd.
is_written(M, Goal, Owner) :-
    '$described'(M, Goal, Owner, Flags, _), Flags /\ 520 =:= 0,
    ( Owner == user -> true ; Owner \== system, \+ sub_atom(Owner, 0, _, _, 'library(') ).

inside(not(G), M, D, S, \+ opaque(G, M, D, S)).
inside(once(G), M, D, S, once(opaque(G, M, D, S))).
inside(ignore(G), M, D, S, ignore(opaque(G, M, D, S))).
inside(forall(G, H), M, D, S, forall(opaque(G, M, D, S), opaque(H, M, D, S))).
inside(findall(T, G, L), M, D, S, findall(T, opaque(G, M, D, S), L)).
inside(catch(G, E, R), M, D, S, catch(opaque(G, M, D, S), E, opaque(R, M, D, S))).
inside(Goal, M, D, S, opaque(Whole, Owner, D, S)) :-
    functor(Goal, call, _), Goal =.. [call, Qualified|Extra], '$strip'(Qualified, M, Owner, Closure), callable(Closure),
    Closure =.. Parts, append(Parts, Extra, All), Whole =.. All.
