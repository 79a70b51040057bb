% The built-ins of ProbLog that Prolog lacks. A ProbLog file has them without asking.

:- module(problog, [all/3, all_or_none/3, is_list/1, subquery/2, subquery/3, subquery/5, unknown/1]).

:- meta_predicate((all(?, 0, ?), all_or_none(?, 0, ?), subquery(0, ?), subquery(0, ?, :), subquery(0, ?, :, ?, ?))).

% As findall/3, without repeats. all/3 fails where there are no answers.
all(Template, Goal, Set) :- all_or_none(Template, Goal, Set), Set \== [].

all_or_none(Template, Goal, Set) :- findall(Template, Goal, List), list_to_set(List, Set).

% The probability of each instance of a goal, given a list of goals. These clauses are for goals that are certain; the
% grounder has its own for the others. The last two arguments choose among ProbLog's methods, which all agree.
subquery(Goal, Probability) :- ( call(Goal) *-> Probability = 1.0 ; ground(Goal), Probability = 0.0 ).
subquery(Goal, Probability, Module:Evidence) :-
    ( forall(member(Part, Evidence), Module:Part) -> subquery(Goal, Probability) ; domain_error(possible, Evidence) ).
subquery(Goal, Probability, Evidence, _, _) :- subquery(Goal, Probability, Evidence).

unknown(Action) :- set_prolog_flag(unknown, Action).

%! is_list(@Term): it is a list that ends in [].
% ProbLog's takes a list with an open end too.
is_list(Term) :- nonvar(Term), '$skip_list'(_, Term, Tail), ( var(Tail) -> true ; Tail == [] ).
