% Lambda expressions: Free/[X, Y]>>Goal. All variables but those in Free are copied before each call.

:- module(yall, [(>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9]).

:- meta_predicate((>>(?, 0), >>(?, :, ?), >>(?, :, ?, ?), >>(?, :, ?, ?, ?), >>(?, :, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?), >>(?, :, ?, ?, ?, ?, ?, ?), >>(?, :, ?, ?, ?, ?, ?, ?, ?))).

%! >>(?Parameters, :Goal): a lambda expression, such as [X, Y]>>(Y is 2 * X). Free/[X]>>Goal shares the variables in Free.
>>(Head, Body) :- applied(Head, Body, []).
>>(Head, Body, A) :- applied(Head, Body, [A]).
>>(Head, Body, A, B) :- applied(Head, Body, [A, B]).
>>(Head, Body, A, B, C) :- applied(Head, Body, [A, B, C]).
>>(Head, Body, A, B, C, D) :- applied(Head, Body, [A, B, C, D]).
>>(Head, Body, A, B, C, D, E) :- applied(Head, Body, [A, B, C, D, E]).
>>(Head, Body, A, B, C, D, E, F) :- applied(Head, Body, [A, B, C, D, E, F]).
>>(Head, Body, A, B, C, D, E, F, G) :- applied(Head, Body, [A, B, C, D, E, F, G]).

applied(Head, Body, Arguments) :-
    (   nonvar(Head), Head = Free/Own -> copy_term_nat(Free-Own-Body, Free-Parameters-Goal)
    ;   copy_term_nat(Head-Body, Parameters-Goal)
    ),
    must_be(list, Parameters),
    (   length(Parameters, Wanted), length(Arguments, Given), Wanted > Given
    ->  domain_error(lambda_parameters, Head>>Body)
    ;   append(Parameters, Extra, Arguments), ( Extra == [] -> call(Goal) ; apply(Goal, Extra) )
    ).
