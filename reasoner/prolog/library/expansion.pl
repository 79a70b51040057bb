% The hooks term_expansion/2 and goal_expansion/2, and arithmetic functions, which are goal expansions too.

:- module(expansion, [expand_goal/2, arithmetic_function/1, arithmetic_expression_value/2, expand_function/3,
    '$expand_term'/3, '$expand_clause'/3]).

:- meta_predicate((expand_goal(:, ?), arithmetic_function(:), arithmetic_expression_value(:, ?))).

% A module's own hook comes first, and `user`'s gets each term that it gives.
'$expand_term'(Module, Term, Expansion) :-
    ( own_hook(Module, term_expansion(Term, Found)) -> Own = Found ; Own = Term ),
    (   is_list(Own) -> maplist(expanded_by_user, Own, Nested), maplist(as_list, Nested, Lists), append(Lists, Expansion)
    ;   expanded_by_user(Own, Expansion)
    ).

expanded_by_user(Term, Expansion) :- ( user_hook(term_expansion(Term, Found)) -> Expansion = Found ; Expansion = Term ).

as_list(Term, List) :- ( is_list(Term) -> List = Term ; List = [Term] ).

own_hook(Module, Hook) :-
    Module \== user, \+ \+ ( functor(Hook, Name, 2), functor(Any, Name, 2), '$has_hook'(Module:Any) ),
    '$described'(Module, Hook, Owner, _, _), Owner \== user, call(Module:Hook).

user_hook(Hook) :- functor(Hook, Name, 2), functor(Any, Name, 2), '$has_hook'(user:Any), call(user:Hook).

'$expand_clause'(Module, Clause, New) :-
    (   var(Clause) -> New = Clause
    ;   Clause = (Head :- Body) -> New = (Head :- Goal), expanded(Body, Module, [], Goal)
    ;   ( Clause = (:- Body) ; Clause = (?- Body) ) -> New = (:- Goal), expanded(Body, Module, [], Goal)
    ;   Clause = Other:Inner, atom(Other) -> New = Other:Plain, '$expand_clause'(Other, Inner, Plain)
    ;   New = Clause
    ).

expand_goal(Qualified, New) :- strip_module(Qualified, Module, Goal), expanded(Goal, Module, [], New).

% An expansion is expanded in turn, but for the goals that led to it.
expanded(Goal, Module, Earlier, New) :-
    (   \+ callable(Goal) -> New = Goal
    ;   Goal = Other:Inner -> ( atom(Other) -> New = Other:Plain, expanded(Inner, Other, Earlier, Plain) ; New = Goal )
    ;   \+ ( member(Done, Earlier), Done == Goal ),
        ( own_hook(Module, goal_expansion(Goal, Found)) ; user_hook(goal_expansion(Goal, Found)) )
    ->  expanded(Found, Module, [Goal|Earlier], New)
    ;   holds_goals(Goal, New, Parts) -> expanded_parts(Parts, Module, Earlier)
    ;   New = Goal
    ).

expanded_parts([], _, _).
expanded_parts([Goal-New|Parts], Module, Earlier) :-
    expanded(Goal, Module, Earlier, New), expanded_parts(Parts, Module, Earlier).

holds_goals((A, B), (C, D), [A-C, B-D]).
holds_goals((A ; B), (C ; D), [A-C, B-D]).
holds_goals((A -> B), (C -> D), [A-C, B-D]).
holds_goals((A *-> B), (C *-> D), [A-C, B-D]).
holds_goals(\+ A, \+ B, [A-B]).
holds_goals(V^A, V^B, [A-B]).
holds_goals(not(A), not(B), [A-B]).
holds_goals(call(A), call(B), [A-B]).
holds_goals(once(A), once(B), [A-B]).
holds_goals(ignore(A), ignore(B), [A-B]).
holds_goals(time(A), time(B), [A-B]).
holds_goals(initialization(A), initialization(B), [A-B]).
holds_goals(forall(A, B), forall(C, D), [A-C, B-D]).
holds_goals(findall(T, A, L), findall(T, B, L), [A-B]).
holds_goals(findall(T, A, L, R), findall(T, B, L, R), [A-B]).
holds_goals(bagof(T, A, L), bagof(T, B, L), [A-B]).
holds_goals(setof(T, A, L), setof(T, B, L), [A-B]).
holds_goals(aggregate_all(T, A, L), aggregate_all(T, B, L), [A-B]).
holds_goals(catch(A, E, B), catch(C, E, D), [A-C, B-D]).
holds_goals(call_cleanup(A, B), call_cleanup(C, D), [A-C, B-D]).
holds_goals(setup_call_cleanup(A, B, C), setup_call_cleanup(D, E, F), [A-D, B-E, C-F]).

% In the clauses that follow, arithmetic calls the predicate of one more argument for this function.
arithmetic_function(Qualified) :-
    '$indicators'(Qualified, Functions),
    forall(( member(Module:Name/Arity, Functions), \+ is_built_in(Name, Arity) ), declare(Module, Name/Arity)).

is_built_in(Name, Arity) :-
    length(Ones, Arity), maplist(=(1), Ones), Term =.. [Name|Ones],
    catch(( _ is Term ), error(Formal, _), Formal \= type_error(evaluable, _)).

declare(Module, Function) :-
    Clause = ( goal_expansion(Goal, New) :- expand_function(Function, Goal, New) ),
    (   '$has_hook'(Module:goal_expansion(_, _)), '$clause'(Module:goal_expansion(_, _), expand_function(Function, _, _))
    ->  true
    ;   dynamic(Module:goal_expansion/2), assertz(Module:Clause)
    ).

% The expansion of an arithmetic goal that uses the function Name/Arity.
expand_function(Function, Goal, New) :-
    Goal =.. [Test, Left, Right], memberchk(Test, [is, <, >, =<, >=, =:=, =\=]),
    ( Test == (is) -> First = Left, Calls = Middle ; lifted(Function, Left, First, Calls, Middle) ),
    lifted(Function, Right, Second, Middle, Plain),
    nonvar(Calls), Plain =.. [Test, First, Second], New = Calls.

% Goals computes the function's values, which Plain has in their place, and then runs Rest.
lifted(Name/Arity, Term, Plain, Goals, Rest) :-
    (   \+ callable(Term) -> Plain = Term, Goals = Rest
    ;   Term =.. [Functor|Arguments],
        foldl(lifted(Name/Arity), Arguments, Inner, Goals, Middle),
        (   functor(Term, Name, Arity)
        ->  foldl(evaluation, Inner, Values, Middle, (Call, Rest)), append(Values, [Plain], All), Call =.. [Name|All]
        ;   Plain =.. [Functor|Inner], Middle = Rest
        )
    ).

evaluation(Term, Value, Goals, Rest) :- ( callable(Term) -> Goals = (Value is Term, Rest) ; Value = Term, Goals = Rest ).

arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Term), expanded(Found is Term, Module, [], Goal), call(Module:Goal), Value = Found.
