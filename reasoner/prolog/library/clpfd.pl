% Constraints over the integers. The comparisons, in/2, ins/2 and the predicates whose names begin with $ are built-ins,
% in prolog/clpfd/. The rest of this module is in the folder clpfd.

:- module(clpfd, [(#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2, (in_set)/2,
    (#<==>)/2, (#==>)/2, (#<==)/2, (#\/)/2, (#/\)/2, (#\)/2, (#\)/1, zcompare/3,
    indomain/1, label/1, labeling/2,
    all_different/1, all_distinct/1, sum/3, scalar_product/4, element/3, tuples_in/2, global_cardinality/2,
    global_cardinality/3, circuit/1, cumulative/1, cumulative/2, serialized/2, disjoint2/1, automaton/3, automaton/8,
    chain/2, lex_chain/1, transpose/2,
    fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2, fd_set/2,
    is_fdset/1, empty_fdset/1, fdset_parts/4, empty_interval/2, fdset_interval/3, fdset_singleton/2, fdset_min/2,
    fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2, range_to_fdset/2, fdset_to_range/2,
    fdset_add_element/3, fdset_del_element/3, fdset_disjoint/2, fdset_intersect/2, fdset_intersection/3,
    fdset_member/2, fdset_eq/2, fdset_subset/2, fdset_subtract/3, fdset_union/2, fdset_union/3, fdset_complement/2,
    '$fd_woken'/2, '$fd_woken_wide'/2, '$fd_goals'/3, '$fd_related'/2]).

% resume(Reason, Term): what a built-in could not finish.
resume(copied, Goal) :- term_variables(Goal, Variables), revive(Variables), again(Goal).
resume(woken, [Attribute|Value]) :-
    (   Attribute = copied(Ranges, Constraints, Others)
    ->  ranges_domain(Ranges, Domain), Value in Domain, post_again(Constraints), revive(Others)
    ;   revive([Value]), '$fd_woken'(Attribute, Value)
    ).
resume(big, Goal) :- post_exactly(Goal).
resume(partial, '$reify'(Name, Left, Right, Truth, _)) :- reify_guarded(Name, Left, Right, Truth).
resume(doubts, Constraints) :- decide_exactly(Constraints).

% call/1 would look for the private built-ins in the program's own module.
again('$reify'(Name, Left, Right, Truth, IsGuarded)) :- !, '$reify'(Name, Left, Right, Truth, IsGuarded).
again('$reify_in'(X, Domain, Truth)) :- !, '$reify_in'(X, Domain, Truth).
again('$apart'(X, Y, Low, High)) :- !, '$apart'(X, Y, Low, High).
again('$global'(Kind, Pairs, Data, Option)) :- !, '$global'(Kind, Pairs, Data, Option).
again('$ranges'(X, Ranges, IsSure)) :- !, '$ranges'(X, Ranges, IsSure).
again('$select'(Variables, Selection, Open, Choice)) :- !, '$select'(Variables, Selection, Open, Choice).
again(Goal) :- call(Goal).

must_be_integral(X) :- ( var(X) -> true ; integer(X) -> true ; type_error(integer, X) ).

must_be_integrals(Xs) :- must_be(list, Xs), all_integral(Xs).

all_integral([]).
all_integral([X|Xs]) :- must_be_integral(X), all_integral(Xs).

%! transpose(+Rows, -Columns): transposes a list of lists.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|Others] -> maplist(same_length(First), Others), columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], _, []).
columns([_|Count], Rows, [Column|Columns]) :- first_column(Rows, Column, Rests), columns(Count, Rests, Columns).

first_column([], [], []).
first_column([[X|Rest]|Rows], [X|Xs], [Rest|Rests]) :- first_column(Rows, Xs, Rests).

%! #=(?Left, ?Right): a constraint that two integer expressions are equal.
%! #\=(?Left, ?Right): a constraint that two integer expressions differ.
%! #<(?Left, ?Right): a constraint that one integer expression is less than another.
%! in(?X, +Domain): a constraint that the integer X is in a domain such as 1..9.
%! ins(+Xs, +Domain): a constraint that each of a list of integers is in the domain.
%! all_different(+Xs): a constraint that the integers differ from one another.
%! all_distinct(+Xs): as all_different/1, with stronger propagation.
%! sum(+Xs, +Relation, ?Total): a constraint on the sum of a list, such as sum(Xs, #=, 10).
%! label(+Xs): searches for values of constrained integers.
%! labeling(+Options, +Xs): as label/1, under options such as ff, down, bisect and min(Cost).
