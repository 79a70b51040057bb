% The commonest parts of SWI-Prolog's library(clpfd), in terms of GNU Prolog's own solver. It has no negative values.

:- op(700, xfx, [in, ins]).
:- op(450, xfx, ..).
:- op(760, yfx, #<==>).

X in Low..High :- fd_domain(X, Low, High).
Xs ins Low..High :- fd_domain(Xs, Low, High).
P #<==> Q :- P #<=> Q.
all_different(Xs) :- fd_all_different(Xs).
all_distinct(Xs) :- fd_all_different(Xs).
element(Index, Xs, X) :- ( integer(Index) -> nth1(Index, Xs, X) ; fd_element_var(Index, Xs, X) ).
sum(Xs, Relation, Value) :- foldl(fd_added, Xs, 0, Sum), call(Relation, Sum, Value).
scalar_product(Factors, Xs, Relation, Value) :- maplist(fd_term, Factors, Xs, Terms), sum(Terms, Relation, Value).
chain(Xs, Relation) :- ( Xs = [X, Y|Rest] -> call(Relation, X, Y), chain([Y|Rest], Relation) ; true ).
global_cardinality(Xs, Pairs) :- findall(Key, member(Key-_, Pairs), Keys), fd_domain(Xs, Keys), maplist(fd_count(Xs), Pairs).
fd_count(Xs, Key-Count) :- maplist(fd_is(Key), Xs, Tests), fd_cardinality(Tests, Count).
fd_is(Key, X, X #= Key).
fd_added(X, Sum, Sum + X).
fd_term(Factor, X, Factor * X).

label(Xs) :- fd_labeling(Xs).
labeling(Options, Xs) :-
    (   select(min(Cost), Options, Others) -> Value #= Cost, fd_minimize(labeling(Others, Xs), Value)
    ;   select(max(Gain), Options, Others) -> Value #= Gain, fd_maximize(labeling(Others, Xs), Value)
    ;   findall(Own, ( member(Option, Options), fd_option(Option, Own) ), Owns), fd_labeling(Xs, Owns)
    ).

fd_option(ff, variable_method(ff)).
fd_option(ffc, variable_method(most_constrained)).
fd_option(min, variable_method(smallest)).
fd_option(max, variable_method(largest)).
fd_option(down, value_method(max)).
fd_option(bisect, value_method(bisect)).

time(Goal) :- call(Goal).
writeln(Term) :- write(Term), nl.
fd_format(Text) :- format(Text, []).
fd_format(Text, Values) :- ( list(Values) -> format(Text, Values) ; format(Text, [Values]) ).
numlist(Low, High, Numbers) :- findall(N, between(Low, High, N), Numbers).
same_length(Xs, Ys) :- length(Xs, Length), length(Ys, Length).
foldl(_, [], Result, Result).
foldl(Goal, [X|Xs], Before, Result) :- call(Goal, X, Before, After), foldl(Goal, Xs, After, Result).

