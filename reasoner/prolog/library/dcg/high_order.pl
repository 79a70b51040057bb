% Grammar rules that take other rules: repetition, options, and output for each solution of a goal.

:- module(high_order, [sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3]).

:- meta_predicate((sequence(3, ?, ?, ?), sequence(3, //, ?, ?, ?), sequence(//, 3, //, //, ?, ?, ?), optional(//, //, ?, ?),
    foreach(0, //, ?, ?), foreach(0, //, //, ?, ?))).

% The longest match comes first.
sequence(Element, [X|Xs]) --> call(Element, X), sequence(Element, Xs).
sequence(_, []) --> [].

% After a separator there must be an element.
sequence(Element, Separator, List) -->
    ( { List = [X|Xs] }, call(Element, X) *-> separated(Element, Separator, Xs) ; { List = [] } ).

separated(Element, Separator, List) -->
    ( Separator, { List = [X|Xs] } -> call(Element, X), separated(Element, Separator, Xs) ; { List = [] } ).

sequence(Start, Element, Separator, End, List) --> Start, sequence(Element, Separator, List), End, !.

optional(Match, Default) --> ( Match -> [] ; Default ).

foreach(Generator, Element) --> foreach(Generator, Element, []).

foreach(Generator, Element, Separator) -->
    {   term_variables(Generator, Own), term_variables(Own-Element-Separator, All), append(Own, Shared, All),
        findall(Shared-Element-Separator, Generator, Instances)
    },
    instances(Instances, Shared).

instances([], _) --> [].
instances([Shared-Element-Separator|Instances], Shared) -->
    Element, ( { Instances == [] } -> [] ; Separator ), instances(Instances, Shared).
