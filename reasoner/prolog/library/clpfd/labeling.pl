% Search. Each choice is Prolog's own, so that cuts, exceptions and other attributes work as anywhere else.

indomain(X) :- labeling([], [X]).
label(Xs) :- labeling([], Xs).

labeling(Options, Xs) :-
    must_be(list, Options), must_be(list, Xs), all_finite(Xs),
    maplist(option_kind, Options, Kinds), pairs_keys_values(Pairs, Kinds, Options),
    chosen(selection, Pairs, Options, leftmost, Name), selection(Name, Selection),
    chosen(order, Pairs, Options, up, Order), chosen(branching, Pairs, Options, step, Branching),
    include(is_objective, Options, Objectives),
    optimised(Objectives, Xs, way(Selection, Order, Branching)).

all_finite([]).
all_finite([X|Xs]) :- ( integer(X) -> true ; must_be_finite(X) ), all_finite(Xs).

must_be_finite(X) :-
    revived(X),
    (   var(X), '$select'([X], 0, _, Choice), nonvar(Choice) -> true
    ;   fd_size(X, Size), ( Size == sup -> instantiation_error(X) ; true )
    ).

option_kind(Option, Kind) :-
    (   var(Option) -> instantiation_error(Option)
    ;   selection(Option, _) -> Kind = selection
    ;   memberchk(Option, [up, down]) -> Kind = order
    ;   memberchk(Option, [step, enum, bisect]) -> Kind = branching
    ;   is_objective(Option) -> Kind = objective
    ;   domain_error(labeling_option, Option)
    ).

is_objective(min(_)).
is_objective(max(_)).

% As '$select'/4 numbers them.
selection(leftmost, 0).
selection(ff, 1).
selection(ffc, 2).
selection(min, 3).
selection(max, 4).

chosen(Kind, Pairs, Options, Default, Option) :-
    (   selectchk(Kind-Found, Pairs, Others)
    ->  (   memberchk(Kind-Found, Others) -> domain_error(nonrepeating_labeling_options, Options)
        ;   memberchk(Kind-_, Others) -> domain_error(consistent_labeling_options, Options)
        ;   Option = Found
        )
    ;   Option = Default
    ).

% The best value of the first objective is found, and all the solutions with it are given. Then comes the next best.
optimised([], Xs, Way) :- search(Xs, Way).
optimised([Objective|Objectives], Xs, Way) :-
    ( Objective = min(Expression) -> Cost #= Expression ; Objective = max(Expression), Cost #= -Expression ),
    by_cost(Cost, Objectives, Xs, Way).

by_cost(Cost, Objectives, Xs, Way) :-
    least_cost(Cost, Xs, Way, Least),
    (   Cost #= Least, optimised(Objectives, Xs, Way)
    ;   Cost #> Least, by_cost(Cost, Objectives, Xs, Way)
    ).

% Branch and bound. Each search starts afresh with the bound of the last.
least_cost(Cost, Xs, Way, Least) :- first_cost(Cost, Xs, Way, First), improved(Cost, Xs, Way, First, 0, Least).

first_cost(Cost, Xs, Way, Value) :-
    findall(Cost, ( search(Xs, Way) -> ( integer(Cost) -> true ; instantiation_error(Cost) ) ), [Value]).

% While searches succeed they ask for ever more, lest the cost fall by ones.
improved(Cost, Xs, Way, Best, Successes, Least) :-
    Most is Best - (1 << max(0, Successes - 4)),
    (   findall(Value, ( Cost #=< Most, first_cost(Cost, Xs, Way, Value) ), [Better])
    ->  More is Successes + 1, improved(Cost, Xs, Way, Better, More, Least)
    ;   Most =:= Best - 1 -> Least = Best
    ;   findall(Value, ( Cost #> Most, improved(Cost, Xs, Way, Best, 0, Value) ), [Least])
    ).

search(Xs, Way) :-
    Way = way(Selection, Order, Branching),
    '$select'(Xs, Selection, Open, Choice),
    (   Choice == [] -> true
    ;   ( var(Choice) -> select_exactly(Open, Selection, Choice) ; true ),
        Choice = X-(Low-High), branch(Branching, Order, X, Low, High), search(Open, Way)
    ).

branch(step, Order, X, Low, High) :-
    ( Order == up -> Value = Low ; Value = High ),
    ( X #= Value ; X #\= Value ).
branch(enum, Order, X, _, _) :-
    known_ranges(X, Ranges),
    (   Order == up -> member(Low-High, Ranges), between(Low, High, Value)
    ;   reverse(Ranges, Falling), member(Low-High, Falling), between(Low, High, Step), Value is High + Low - Step
    ),
    X #= Value.
branch(bisect, Order, X, Low, High) :-
    Middle is min((Low + High) // 2, High - 1),
    (   Order == up -> ( X #=< Middle ; X #> Middle )
    ;   ( X #> Middle ; X #=< Middle )
    ).

% For domains whose ends the store cannot hold.
select_exactly(Xs, Selection, X-Ends) :-
    include(var, Xs, Open), map_list_to_pairs(rank(Selection), Open, Ranked), keysort(Ranked, [_-X|_]), ends_of(X, Ends).

rank(0, _, 0).
rank(1, X, Size) :- fd_size(X, Size).
rank(2, X, Size-Fewer) :- fd_size(X, Size), fd_degree(X, Degree), Fewer is -Degree.
rank(3, X, Low) :- fd_inf(X, Low).
rank(4, X, Lower) :- fd_sup(X, High), Lower is -High.
