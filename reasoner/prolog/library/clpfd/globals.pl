% Constraints on lists. '$global'(Kind, Pairs, Data, Option) posts one of the store's for each Goal-Terms, where the
% goal is what an answer shows. The others are made of simpler ones.

all_different(Xs) :- '$global'(different, [all_different(Xs)-Xs], [], 0).
all_distinct(Xs) :- '$global'(distinct, [all_distinct(Xs)-Xs], [], 0).

sum(Xs, Relation, Value) :- must_be_integrals(Xs), summed(Xs, 0, Sum), related(Relation, Sum, Value).

summed([], Sum, Sum).
summed([X|Xs], Before, Sum) :- summed(Xs, Before + X, Sum).

scalar_product(Factors, Xs, Relation, Value) :-
    must_be(list(integer), Factors), must_be_integrals(Xs), weighted(Factors, Xs, 0, Sum),
    (   Relation == (#=), integer(Value), \+ maplist(is_modest, [Value|Factors]), maplist(magnitude, Xs, Sizes)
    ->  rounded_equation(Factors, Xs, Sizes, Value), when(ground(Xs), Sum =:= Value)
    ;   related(Relation, Sum, Value)
    ).

weighted([], [], Sum, Sum).
weighted([Factor|Factors], [X|Xs], Before, Sum) :- weighted(Factors, Xs, Before + Factor * X, Sum).

related(Relation, Left, Right) :-
    (   var(Relation) -> instantiation_error(Relation)
    ;   memberchk(Relation, [#=, #\=, #<, #>, #=<, #>=]) -> call(Relation, Left, Right)
    ;   domain_error(scalar_product_relation, Relation)
    ).

chain(Xs, Relation) :-
    must_be_integrals(Xs), must_be(ground, Relation),
    ( memberchk(Relation, [#=, #<, #>, #=<, #>=]) -> true ; domain_error(chain_relation, Relation) ),
    ( Xs = [First|Rest] -> foldl(chained(Relation), Rest, First, _) ; true ).

chained(Relation, X, Previous, X) :- call(Relation, Previous, X).

element(Index, Xs, Value) :-
    (   integer(Index)
    ->  ( is_list(Xs) -> true ; must_be(list, Xs) ), Index > 0, nth1(Index, Xs, X),
        must_be_integral(X), must_be_integral(Value), X #= Value
    ;   must_be(list, Xs), length(Xs, Length), Index in 1..Length,
        '$global'(element, [element(Index, Xs, Value)-[Index, Value|Xs]], [], 0)
    ).

tuples_in(Tuples, Relation) :-
    must_be(list(list), Tuples), must_be(list(list(integer)), Relation),
    map_list_to_pairs(length, Tuples, Keyed), keysort(Keyed, Sorted), group_pairs_by_key(Sorted, Groups),
    maplist(tuples_of_width(Relation), Groups).

tuples_of_width(Relation, Width-Tuples) :-
    include(has_length(Width), Relation, Rows), length(Rows, Count), append(Rows, Data),
    maplist(tuple_pair(Relation), Tuples, Pairs), '$global'(table, Pairs, Data, Count).

has_length(Length, List) :- length(List, Length).

tuple_pair(Relation, Tuple, tuples_in([Tuple], Relation)-Tuple).

circuit(Next) :-
    must_be_integrals(Next), length(Next, Count), Next ins 1..Count,
    ( Next == [] -> true ; '$global'(circuit, [circuit(Next)-Next], [], 0), '$global'(distinct, [true-Next], [], 0) ).

global_cardinality(Xs, Pairs) :- global_cardinality(Xs, Pairs, []).

global_cardinality(Xs, Pairs, Options) :-
    must_be_integrals(Xs), must_be(list, Pairs), must_be(list, Options), maplist(must_be_count, Pairs),
    keysort(Pairs, Sorted), pairs_keys_values(Sorted, Keys, Counts),
    ( sort(Keys, Keys) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    pairs_keys_values(Parts, Keys, Keys), joined(Parts, Ranges), ranges_domain(Ranges, Domain), Xs ins Domain,
    length(Xs, Length), Counts ins 0..Length, sum(Counts, #=, Length), append(Xs, Counts, Terms),
    ( memberchk(consistency(value), Options) -> Matches = 0 ; Matches = 1 ),
    '$global'(cardinality, [global_cardinality(Xs, Pairs)-Terms], Keys, Matches),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix), pairs_keys(Pairs, InOrder),
        maplist(cost_of(InOrder), Xs, Matrix, Costs), sum(Costs, #=, Cost)
    ;   true
    ).

must_be_count(Pair) :-
    (   var(Pair) -> instantiation_error(Pair)
    ;   Pair = Key-Count -> must_be(integer, Key), must_be_integral(Count)
    ;   domain_error(gcc_pair, Pair)
    ).

cost_of(Keys, X, Row, Cost) :- element(Place, Keys, X), element(Place, Row, Cost).

cumulative(Tasks) :- cumulative(Tasks, [limit(1)]).

cumulative(Tasks, Options) :-
    must_be(list, Tasks), must_be(list, Options),
    (   Options == [] -> Limit = 1
    ;   Options = [limit(Limit)] -> must_be_integral(Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    maplist(task_parts, Tasks, Starts, Durations, Uses), append([Starts, Durations, Uses], Parts),
    Limit #>= 0, Capacity #= min(Limit, 1 << 40), maplist(must_be_schedulable, Parts), append(Parts, [Capacity], Terms),
    '$global'(cumulative, [cumulative(Tasks, Options)-Terms], [], 0).

task_parts(Task, Start, Duration, Use) :-
    (   var(Task) -> instantiation_error(Task)
    ;   Task = task(Start, Duration, End, Use, _) -> Duration #> 0, Use #>= 0, End #= Start + Duration
    ;   type_error(task, Task)
    ).

% The store adds these numbers up in 64 bits.
must_be_schedulable(X) :-
    must_be_finite(X), ends_of(X, Low-High),
    ( max(-Low, High) < 1 << 40 -> true ; representation_error(cumulative_bound) ).

serialized(Starts, Durations) :-
    must_be_integrals(Starts), must_be(list(integer), Durations), pairs_keys_values(Tasks, Starts, Durations),
    each_pair(Tasks, one_after_other).

% The second start is not from D2 - 1 before the first up to D1 - 1 after it.
one_after_other(S1-D1, S2-D2) :-
    (   Low is 1 - D2, High is D1 - 1, Low =< High, max(-Low, High) < 1 << 59
    ->  '$apart'(S2, S1, Low, High)
    ;   S1 + D1 #=< S2 #\/ S2 + D2 #=< S1
    ).

each_pair([], _).
each_pair([X|Xs], Constraint) :- maplist(call(Constraint, X), Xs), each_pair(Xs, Constraint).

disjoint2(Rectangles) :- must_be(list, Rectangles), maplist(sides_of, Rectangles, Sides), each_pair(Sides, clear_of).

sides_of(Rectangle, sides(X, Width, Y, Height)) :-
    must_be(compound, Rectangle), Rectangle =.. [_, X, Width, Y, Height], all_integral([X, Width, Y, Height]).

clear_of(sides(X1, W1, Y1, H1), sides(X2, W2, Y2, H2)) :-
    X1 + W1 #=< X2 #\/ X2 + W2 #=< X1 #\/ Y1 + H1 #=< Y2 #\/ Y2 + H2 #=< Y1.

lex_chain(Lists) :-
    must_be(list(list), Lists), maplist(all_integral, Lists),
    ( Lists = [First|Rest] -> foldl(not_before, Rest, First, _) ; true ).

not_before(Ys, Xs, Ys) :- same_length(Xs, Ys), in_order(Xs, Ys, 1).

% `Tied` says that all the earlier items are equal.
in_order([], [], _).
in_order([X|Xs], [Y|Ys], Tied) :-
    Tied #==> X #=< Y,
    ( Xs == [] -> true ; Tied #/\ X #>= Y #<==> Still, in_order(Xs, Ys, Still) ).

automaton(Signature, Nodes, Arcs) :- automaton(Signature, _, Signature, Nodes, Arcs, [], [], _).

% Each step is a row of a table: its state, its label, the next state, and the number of its arc.
automaton(Sequence, Template, Signature, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Signature, Nodes, Arcs, Counters, Initials]),
    ( var(Sequence) -> Sequence = Signature ; must_be(list, Sequence) ),
    maplist(arc_parts(Counters), Arcs, Moves, Updates),
    findall(Name, ( member(Node, Nodes), arg(1, Node, Name) ; member(A-_-B, Moves), member(Name, [A, B]) ), All),
    sort(All, Names), findall(Name-Number, nth1(Number, Names, Name), Numbered), list_to_assoc(Numbered, States),
    findall([From, Label, To, Arc],
            ( nth1(Arc, Moves, A-Label-B), get_assoc(A, States, From), get_assoc(B, States, To) ), Table),
    state_among(source, Nodes, States, First), state_among(sink, Nodes, States, Last),
    foldl(step, Signature, Steps, First, Last),
    (   Counters == [] -> maplist(without_last, Steps, Tuples), maplist(without_last, Table, Rows), Finals = []
    ;   Tuples = Steps, Rows = Table
    ),
    tuples_in(Tuples, Rows),
    ( Counters == [] -> true ; foldl(counted(Template-Counters-Updates), Sequence, Steps, Initials, Finals) ).

arc_parts(Counters, Arc, From-Label-To, Update) :-
    (   var(Arc) -> instantiation_error(Arc)
    ;   Arc = arc(From, Label, To) -> Update = Counters
    ;   Arc = arc(From, Label, To, Update) -> true
    ;   domain_error(automaton_arc, Arc)
    ).

state_among(Kind, Nodes, States, State) :-
    findall(N-N, ( member(Node, Nodes), Node =.. [Kind, Name], get_assoc(Name, States, N) ), Parts),
    joined(Parts, Ranges), ranges_domain(Ranges, Domain), State in Domain.

step(Label, [From, Label, To, _], From, To).

without_last([From, Label, To, _], [From, Label, To]).

% The counters after one step are those that its arc's expressions give.
counted(Pattern, Item, [_, _, _, Arc], Before, After) :-
    Pattern = Template-_-_, copy_term_nat(Pattern, Own-Before-Updates),
    ( var(Template) -> Own = Item ; subsumes_term(Own, Item) -> Own = Item ; domain_error(automaton_template, Item) ),
    transpose(Updates, Choices), maplist(updated(Arc), Choices, After).

updated(Arc, Expressions, Value) :- maplist(#=, Values, Expressions), element(Arc, Values, Value).
