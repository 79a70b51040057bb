% Goals and heads as data, for programs that write programs.

:- module(prolog_code, [comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, pi_head/2, head_name_arity/3,
    most_general_goal/2, extend_goal/3, is_control_goal/1]).

%! comma_list(?Conjunction, ?Goals): converts between (a, b, c) and [a, b, c].
comma_list(Term, Goals) :- operands(',', Term, Goals).
semicolon_list(Term, Goals) :- operands(;, Term, Goals).

operands(Operator, Term, Goals) :-
    ( var(Term), is_list(Goals) -> Goals = [First|Rest], joined(Rest, First, Operator, Term) ; split(Operator, Term, Goals, []) ).

joined([], Last, _, Last).
joined([Next|Rest], First, Operator, Term) :- Term =.. [Operator, First, Others], joined(Rest, Next, Operator, Others).

split(Operator, Term, Goals, Tail) :-
    (   compound(Term), Term =.. [Operator, Left, Right] -> split(Operator, Left, Goals, Middle), split(Operator, Right, Middle, Tail)
    ;   Goals = [Term|Tail]
    ).

mkconj(A, B, Both) :- ( A == true -> Both = B ; B == true -> Both = A ; nested(',', A, B, Both) ).
mkdisj(A, B, Either) :- ( is_false(A) -> Either = B ; is_false(B) -> Either = A ; nested(;, A, B, Either) ).

is_false(Goal) :- ( Goal == false -> true ; Goal == fail ).

nested(Operator, A, B, Term) :- split(Operator, A, [First|Rest], [B]), joined(Rest, First, Operator, Term).

pi_head(Indicator, Head) :-
    (   nonvar(Indicator), Indicator = Module:Plain -> Head = Module:Inner, pi_head(Plain, Inner)
    ;   nonvar(Head), Head = Module:Inner -> Indicator = Module:Plain, pi_head(Plain, Inner)
    ;   nonvar(Indicator), Indicator = Name//Written -> Arity is Written + 2, functor(Head, Name, Arity)
    ;   Indicator = Name/Arity, functor(Head, Name, Arity)
    ).

head_name_arity(Head, Name, Arity) :- functor(Head, Name, Arity).

most_general_goal(Goal, General) :- pi_head(Indicator, Goal), pi_head(Indicator, General).

extend_goal(Goal, Extra, Longer) :-
    (   var(Goal) -> Longer =.. [call, Goal|Extra]
    ;   Goal = Module:Plain -> Longer = Module:Inner, extend_goal(Plain, Extra, Inner)
    ;   Goal =.. Parts, append(Parts, Extra, All), Longer =.. All
    ).

is_control_goal(Goal) :- nonvar(Goal), memberchk(Goal, [(_, _), (_ ; _), (_ -> _), (_ | _), (_ *-> _), \+ _]).
