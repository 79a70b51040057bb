% Collecting solutions.

:- iso((findall/3, bagof/3, setof/3)).
:- meta_predicate((findall(?, 0, -), findall(?, 0, -, ?), bagof(?, ^, -), setof(?, ^, -), ^(?, 0))).

%! findall(+Template, :Goal, -List): collects Template for all solutions of Goal. With none, List is [].
findall(Template, Goal, Results) :- findall(Template, Goal, Results).

findall(Template, Goal, Results, Tail) :- findall(Template, Goal, Found), '$append'(Found, Tail, Results).

_ ^ Goal :- call(Goal).

'$append'([], List, List).
'$append'([X|Xs], List, [X|Rest]) :- '$append'(Xs, List, Rest).

%! setof(+Template, :Goal, -Set): as bagof/3, sorted and without duplicates.
setof(Template, Goal, Set) :- '$allow_list'(Set, setof/3), bagof(Template, Goal, Bag), sort(Bag, Set).

%! bagof(+Template, :Goal, -Bag): collects solutions, for each binding of Goal's other variables unless they are marked V^Goal. With none it fails.
bagof(Template, Quantified, Bag) :-
    '$allow_list'(Bag, bagof/3),
    '$unquantified'(Quantified, user, Goal, Template, Bound),
    term_variables(Bound, Hidden),
    term_variables(Hidden-Goal, All),
    '$append'(Hidden, Free, All),
    (   Free == []
    ->  findall(Template, Goal, Found), Found \== [], Bag = Found
    ;   Witness =.. [v|Free],
        findall(Witness-Template, Goal, Pairs),
        '$share_variables'(Pairs, _),
        keysort(Pairs, [Key-Value|Sorted]),
        '$group'(Sorted, Key, Values, Rest),
        '$pick'(Rest, Key, [Value|Values], Witness, Bag)
    ).

'$unquantified'(Term, Module, Goal, Bound0, Bound) :-
    (   var(Term) -> '$error'(instantiation_error, bagof/3)
    ;   Term = Variables^Inner -> '$unquantified'(Inner, Module, Goal, Bound0-Variables, Bound)
    ;   Term = Other:Inner, atom(Other) -> '$unquantified'(Inner, Other, Goal, Bound0, Bound)
    ;   Goal = Module:Term, Bound = Bound0
    ).

% Witnesses that are variants become identical, so that sorting brings them together.
'$share_variables'([], _).
'$share_variables'([Witness-_|Pairs], Shared) :-
    term_variables(Witness, Variables),
    '$append'(Variables, _, Shared),
    '$share_variables'(Pairs, Shared).

'$group'([], _, [], []).
'$group'([Next-Value|Pairs], Key, Values, Rest) :-
    (   Next == Key
    ->  Values = [Value|More], '$group'(Pairs, Key, More, Rest)
    ;   Values = [], Rest = [Next-Value|Pairs]
    ).

'$pick'([], Witness, Bag, Witness, Bag).
'$pick'([Next-Value|Pairs], Key, Values, Witness, Bag) :-
    (   Witness = Key, Bag = Values
    ;   '$group'(Pairs, Next, More, Rest), '$pick'(Rest, Next, [Value|More], Witness, Bag)
    ).
