% The search that `play` makes, for SWI-Prolog: alpha-beta from left to right, with a table of bounds.

solve(State, Depth, Move, Utility, Evaluation, Value, Expanded) :-
    trie_new(Table), nb_setval(expanded, 0),
    value(game(Table, Move, Utility, Evaluation), State, max, Depth, -1000000, 1000000, Value),
    nb_getval(expanded, Expanded), trie_destroy(Table).

value(Game, State, Player, Depth, Alpha, Beta, Value) :-
    Game = game(Table, Move, Utility, Evaluation), Key = key(State, Player, Depth),
    ( trie_lookup(Table, Key, Least-Most) -> true ; Least = -2000000, Most = 2000000 ),
    (   Most =< Alpha -> Value = Most
    ;   ( Least =:= Most ; Least >= Beta ) -> Value = Least
    ;   Depth =:= 0
    ->  ( call(Move, State, _, _) -> call(Evaluation, State, Value) ; call(Utility, State, Value) ),
        trie_update(Table, Key, Value-Value)
    ;   findall(Next, call(Move, State, _, Next), Nexts), Nexts \== []
    ->  nb_getval(expanded, Count), More is Count + 1, nb_setval(expanded, More), Left is Depth - 1,
        (   Player == max -> greatest(Nexts, Game, Left, Alpha, Beta, -2000000, Value)
        ;   least(Nexts, Game, Left, Alpha, Beta, 2000000, Value)
        ),
        ( Value > Alpha -> Lower = Value ; Lower = Least ),
        ( Value < Beta -> Upper = Value ; Upper = Most ),
        trie_update(Table, Key, Lower-Upper)
    ;   call(Utility, State, Value), trie_update(Table, Key, Value-Value)
    ), !.

greatest([], _, _, _, _, Best, Best).
greatest([State | States], Game, Depth, Alpha, Beta, Best, Value) :-
    value(Game, State, min, Depth, Alpha, Beta, Own), Better is max(Best, Own),
    ( Better >= Beta -> Value = Better ; Raised is max(Alpha, Own), greatest(States, Game, Depth, Raised, Beta, Better, Value) ).

least([], _, _, _, _, Best, Best).
least([State | States], Game, Depth, Alpha, Beta, Best, Value) :-
    value(Game, State, max, Depth, Alpha, Beta, Own), Better is min(Best, Own),
    ( Better =< Alpha -> Value = Better ; Lowered is min(Beta, Own), least(States, Game, Depth, Alpha, Lowered, Better, Value) ).
