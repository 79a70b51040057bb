% Control, and the goals that the compiler puts in line, as predicates for call/N.
%
% In the system's files a goal passed as an argument is run in `user`, unless it names its module.
% Predicates whose names start with $ are hidden from programs. One named '$p' takes over when the kernel's p defers.

:- iso((true/0, fail/0, false/0, !/0, (\+)/1, once/1, repeat/0, catch/3, throw/1, halt/0, halt/1, (=)/2, (\=)/2,
        unify_with_occurs_check/2, subsumes_term/2, var/1, nonvar/1, atom/1, number/1, atomic/1, compound/1, callable/1,
        integer/1, float/1, ground/1, acyclic_term/1, (==)/2, (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, compare/3,
        sort/2, keysort/2, functor/3, arg/3, (=..)/2, copy_term/2, term_variables/2, (is)/2, (<)/2, (>)/2, (=<)/2,
        (>=)/2, (=:=)/2, (=\=)/2, clause/2, current_predicate/1, asserta/1, assertz/1, retract/1, retractall/1,
        abolish/1, op/3, current_op/3, set_prolog_flag/2, current_prolog_flag/2)).

:- meta_predicate((\+(0), not(0), once(0), ignore(0), forall(0, 0), catch(0, ?, 0), apply(:, ?), assert(:), asserta(:),
        assertz(:), retract(:), retractall(:), clause(:, ?), abolish(:), dynamic(:), multifile(:), discontiguous(:),
        meta_predicate(:), current_predicate(:), current_predicate(?, :), predicate_property(:, ?),
        setup_call_cleanup(0, 0, 0), call_cleanup(0, 0), strip_module(:, ?, ?))).

%! true: succeeds.
true.

%! !: the cut. It commits to this clause, and to the choices made since it was entered.
(!).

%! fail: fails.
fail :- fail.
false :- fail.
otherwise.

%! repeat: succeeds again each time that it is backtracked into.
repeat.
repeat :- repeat.

%! halt: ends the process.
halt :- halt(0).

%! \+(:Goal): negation as failure. It succeeds if Goal has no solution.
\+ Goal :- ( '$wavers'(Goal) -> '$negate'(Goal) ; \+ Goal ).
not(Goal) :- ( '$wavers'(Goal) -> '$negate'(Goal) ; \+ Goal ).

%! once(:Goal): the first solution only.
once(Goal) :- call(Goal), !.

%! ignore(:Goal): as once/1, but succeeds even if Goal fails.
ignore(Goal) :- ( call(Goal) -> true ; true ).

%! forall(:Condition, :Action): Action is true for every solution of Condition. It binds nothing.
forall(Condition, Action) :-
    (   ( '$wavers'(Condition) ; '$wavers'(Action) ) -> '$negate'((Condition, \+ Action))
    ;   \+ ( call(Condition), \+ call(Action) )
    ).
apply(Goal, Arguments) :- Call =.. [call, Goal|Arguments], call(Call).

%! =(?X, ?Y): unifies two terms.
X = X.

%! var(@Term): it is an unbound variable.
var(X) :- var(X).

%! nonvar(@Term): it is not an unbound variable.
nonvar(X) :- nonvar(X).

%! atom(@Term): it is an atom.
atom(X) :- atom(X).

%! number(@Term): it is an integer or a float.
number(X) :- number(X).

%! atomic(@Term): it is neither a variable nor a compound.
atomic(X) :- atomic(X).

%! compound(@Term): it has arguments, as a list that is not empty does.
compound(X) :- compound(X).

%! callable(@Term): it is an atom or a compound.
callable(X) :- callable(X).

%! integer(@Term): it is an integer.
integer(X) :- integer(X).

%! float(@Term): it is a floating-point number.
float(X) :- float(X).

%! ==(@X, @Y): the terms are identical. It binds nothing.
X == Y :- X == Y.

%! \==(@X, @Y): the terms are not identical.
X \== Y :- X \== Y.

%! @<(@X, @Y): X comes first in the standard order of terms, which is variables, numbers, atoms, strings, compounds.
X @< Y :- X @< Y.
X @> Y :- X @> Y.
X @=< Y :- X @=< Y.
X @>= Y :- X @>= Y.

%! is(-Value, +Expression): evaluates arithmetic.
X is Y :- X is Y.

%! <(+Left, +Right): arithmetic comparison, less than.
X < Y :- X < Y.

%! >(+Left, +Right): arithmetic comparison, greater than.
X > Y :- X > Y.

%! =<(+Left, +Right): arithmetic comparison, at most.
X =< Y :- X =< Y.

%! >=(+Left, +Right): arithmetic comparison, at least.
X >= Y :- X >= Y.

%! =:=(+Left, +Right): the two arithmetic expressions have equal values.
X =:= Y :- X =:= Y.

%! =\=(+Left, +Right): the two arithmetic expressions have different values.
X =\= Y :- X =\= Y.
X \=@= Y :- \+ X =@= Y.

%! subsumes_term(@General, @Specific): Specific is an instance of General.
subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), unify_with_occurs_check(General, Specific),
            term_variables(Before, After), Before == After ).

% A goal with control constructs that call/N was given.

'$control'(Goal, Module) :- '$level'(Level), '$body'(Goal, Module, Body), '$start'(Body, Level).

% Tabling takes a level that is still held for a cut that is still to come, so it is passed on only if there is one.
'$start'(!(Body), Level) :- !, '$run'(Body, Level).
'$start'(Body, _) :- '$run'(Body, none).

'$cut_to'(Level) :- '$cut'(Level).

'$run'(call(Goal), _) :- call(Goal).
'$run'((A, B), Level) :- '$run'(A, Level), '$run'(B, Level).
'$run'(!, Level) :- '$cut'(Level).
'$run'((A ; B), Level) :- ( '$run'(A, Level) ; '$run'(B, Level) ).
'$run'('->'(If, Then, Else), Level) :- ( '$opaque'(If) -> '$run'(Then, Level) ; '$run'(Else, Level) ).
'$run'('*->'(If, Then, Else), Level) :- ( '$opaque'(If) *-> '$run'(Then, Level) ; '$run'(Else, Level) ).

'$opaque'(Body) :- '$level'(Level), '$run'(Body, Level).

%! catch(:Goal, ?Catcher, :Recovery): runs Goal. If an exception that unifies with Catcher is thrown, Recovery runs in its place.
% A throw backtracks into the disjunction, with a ball to take.
catch(Goal, Catcher, Recovery) :-
    (   '$mark_catch', call(Goal), '$pop_catch'
    ;   '$ball'(Ball),
        ( '$may_catch'(Ball, Catcher), Ball = Catcher -> call(Recovery) ; '$rethrow'(Ball) )
    ).

% Embedded code can catch the memory limit only by naming it, so that a catch-all cannot turn "unknown" into "no".
'$may_catch'(Ball, Catcher) :-
    (   Ball = error(Formal, _), Formal == resource_error(memory)
    ->  ( subsumes_term(error(resource_error(_), _), Catcher) -> true ; '$trusted' )
    ;   true
    ).

'$error'(Formal, Where) :- throw(error(Formal, context(Where, _))).

'$type_error'(Type, Culprit, Where) :-
    ( var(Culprit) -> '$error'(instantiation_error, Where) ; '$error'(type_error(Type, Culprit), Where) ).

'$allow_list'(List, Where) :-
    '$skip_list'(_, List, Tail),
    ( var(Tail) -> true ; Tail == [] -> true ; '$type_error'(list, List, Where) ).

'$need_list'(List, Where) :-
    '$skip_list'(_, List, Tail),
    ( Tail == [] -> true ; var(Tail) -> '$error'(instantiation_error, Where) ; '$type_error'(list, List, Where) ).

'$strip'(Term, Default, Module, Plain) :-
    (   nonvar(Term), Term = Inner:Rest, atom(Inner)
    ->  '$strip'(Rest, Inner, Module, Plain)
    ;   Module = Default, Plain = Term
    ).

strip_module(Term, Module, Plain) :- '$strip'(Term, user, Module, Plain).

'$member'(X, [Y|Ys]) :- '$member'(Ys, Y, X).
'$member'(_, X, X).
'$member'([Y|Ys], _, X) :- '$member'(Ys, Y, X).

% The last argument of an answer gets the goals that still constrain the others.
'$residuals'(Answer) :- functor(Answer, _, Last), arg(Last, Answer, Goals), '$constraints'(Answer, Goals), !.

% Goals that the machine runs between two instructions.

'$wake'(Goals, Registers) :- '$woken'(Goals), '$resume'(Registers).

'$woken'([]).
'$woken'([Goal|Goals]) :- '$woken'(Goal), '$woken'(Goals).
'$woken'('$attributed'(Value, Attributes)) :- '$bound'(Attributes, Value).
'$woken'('$cleanup'(Due, Rest)) :- '$clean_until'(Due, Rest).
'$woken'(X \= Y) :- '$\\='(X, Y).
'$woken'(memberchk(X, List)) :- '$memberchk'(X, List).

'$\\='(X, Y) :- \+ X = Y.
'$memberchk'(X, List) :- '$member'(X, List), !.

% Bound to a plain variable, an attributed one just hands its attributes over.
'$bound'(Attributes, Value) :-
    (   Attributes == [] -> true
    ;   var(Value), \+ get_attrs(Value, _) -> put_attrs(Value, Attributes)
    ;   '$hooks'(Attributes, Value)
    ).

'$hooks'([], _).
'$hooks'(att(Module, Attribute, Rest), Value) :- '$hook'(Module, Attribute, Value), '$hooks'(Rest, Value).

'$hook'(Module, Attribute, Value) :-
    (   Module == clpfd -> '$fd_woken'(Attribute, Value)
    ;   Module == clpfd_wide -> '$fd_woken_wide'(Attribute, Value)
    ;   ( Module == when ; Module == freeze )
    ->  '$woken_attribute'(Module, Attribute, Value)
    ;   call(Module:attr_unify_hook(Attribute, Value))
    ).

% Each pending cleanup is cleanup(Level, Goal, State). It is due when the choice point at Level is cut.

call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

%! setup_call_cleanup(:Setup, :Goal, :Cleanup): Cleanup runs once Goal is finished, whether it succeeds, fails, is cut or raises.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    '$strip'(Cleanup, user, _, Plain),
    ( callable(Plain) -> true ; '$type_error'(callable, Plain, setup_call_cleanup/3) ),
    Entry = cleanup(Level, Cleanup, pending),
    (   '$mark_catch', '$choice'(Level),
        '$cleanups'(Older, [Entry|Older]),
        call(Goal),
        '$choice'(Now),
        ( Now == Level -> '$cleanups'(_, Older), !, ignore(Cleanup) ; true )
    ;   ( '$ball'(Ball) -> '$clean_quietly'(Entry), '$rethrow'(Ball) ; '$clean'(Entry), fail )
    ).

'$clean_until'(Due, Rest) :- ( Due = [Entry|More], \+ same_term(Due, Rest) -> '$clean'(Entry), '$clean_until'(More, Rest) ; true ).

'$clean'(Entry) :- ( Entry = cleanup(_, Goal, pending) -> nb_setarg(3, Entry, done), ignore(Goal) ; true ).

'$clean_quietly'(Entry) :- ( '$mark_catch', '$clean'(Entry), ! ; ( '$ball'(_) -> true ; true ) ).

% The cases that need a search.

'$arg'(N, Term, Argument) :- functor(Term, _, Arity), between(1, Arity, N), arg(N, Term, Argument).

'$length'(List, Length) :- '$skip_list'(Known, List, Tail), '$longer'(Tail, Known, Length).

'$longer'([], Length, Length).
'$longer'([_|Tail], Known, Length) :- Next is Known + 1, '$longer'(Tail, Next, Length).

'$between'(Low, High, X) :-
    ( integer(Low) -> true ; '$type_error'(integer, Low, between/3) ),
    ( integer(High) -> true ; '$type_error'(integer, High, between/3) ),
    (   var(X) -> Low =< High, '$count'(Low, High, X)
    ;   integer(X) -> Low =< X, X =< High
    ;   '$type_error'(integer, X, between/3)
    ).

'$count'(Low, High, X) :- ( Low =:= High -> X = Low ; ( X = Low ; Next is Low + 1, '$count'(Next, High, X) ) ).

% sort/4 by a dict's key, or by a list of keys and argument numbers that leads into each item.
'$sort'(Key, Order, List, Sorted) :-
    ( atom(Key) -> Path = [Key] ; Path = Key ), '$need_list'(Path, sort/4), '$need_list'(List, sort/4),
    '$keyed'(List, Path, Pairs), sort(1, Order, Pairs, ByKey), pairs_values(ByKey, Items), Sorted = Items.

'$keyed'([], _, []).
'$keyed'([Item|Items], Path, [Key-Item|Pairs]) :- '$part_at'(Path, Item, Key), '$keyed'(Items, Path, Pairs).

'$part_at'([], Part, Part).
'$part_at'([Step|Path], Term, Part) :-
    (   nonvar(Step), is_dict(Term) -> get_dict_ex(Step, Term, Inner)
    ;   \+ integer(Step) -> ( var(Step) -> '$error'(instantiation_error, sort/4) ; '$type_error'(dict, Term, sort/4) )
    ;   arg(Step, Term, Inner) -> true
    ;   '$error'(existence_error(argument, Step, Term), sort/4)
    ),
    '$part_at'(Path, Inner, Part).

%! statistics(+Key, -Value): a measure such as cputime, runtime or inferences.
statistics(Key, Value) :- ( Key == cputime -> Now is cputime, Value = Now ; '$statistics'(Key, Value) ).

% The program.

%! retractall(+Head): removes every clause whose head unifies.
retractall(Head) :- '$make_dynamic'(Head), ( retract((Head :- _)), fail ; true ).


%! current_predicate(?Indicator): the program defines Name/Arity.
current_predicate(Indicator) :-
    nonvar(Indicator), Indicator = Name/Arity, atom(Name), integer(Arity), Arity >= 0, !, '$current'(user, Name, Arity).
current_predicate(Indicator) :-
    '$strip'(Indicator, user, Outer, Plain),
    (   nonvar(Plain), Plain = Name//Written, integer(Written)
    ->  Arity is Written + 2, current_predicate(Outer:Name/Arity)
    ;   Plain = Qualified/Arity,
        ( nonvar(Qualified), Qualified = Module:Name -> true ; Module = Outer, Name = Qualified ),
        ( var(Name) -> true ; atom(Name) ),
        ( var(Arity) -> true ; integer(Arity), Arity >= 0 )
    ->  '$current'(Module, Name, Arity)
    ;   '$error'(type_error(predicate_indicator, Plain), current_predicate/1)
    ).

current_predicate(Name, Qualified) :-
    '$strip'(Qualified, user, Module, Head),
    ( nonvar(Head) -> functor(Head, Name, Arity) ; true ),
    '$current'(Module, Name, Arity),
    functor(Head, Name, Arity).

% A built-in is found only by its full name.
'$current'(Module, Name, Arity) :-
    (   atom(Module), atom(Name), integer(Arity)
    ->  ( '$predicates'(Module, Name, Arity) -> true ; '$is_built_in'(Name, Arity), current_prolog_flag(iso, false) )
    ;   '$predicates'(Module, Name, Arity)
    ).

% Whether the program has a clause for a hook, in the head's module or in `user`.
'$has_hook'(Head) :- \+ \+ '$clause'(Head, _).

%! predicate_property(?Head, ?Property): a property such as dynamic, built_in or number_of_clauses(N).
predicate_property(Qualified, Property) :-
    '$strip'(Qualified, user, Module, Head),
    ( var(Head) -> current_predicate(_, Module:Head) ; true ),
    '$described'(Module, Head, Owner, Flags, Clauses),
    (   Property == built_in, Owner \== system
    ->  sub_atom(Owner, 0, _, _, 'library('), functor(Head, Name, Arity), '$is_built_in'(Name, Arity)
    ;   '$property'(Property, Module, Owner, Flags, Clauses)
    ).

% The bits are those of `Flag`, in _program.pxd.
'$property'(defined, _, _, _, _).
'$property'(visible, _, _, _, _).
'$property'(dynamic, _, _, Flags, _) :- Flags /\ 2 > 0.
'$property'(static, _, _, Flags, _) :- Flags /\ 2 =:= 0.
'$property'(multifile, _, _, Flags, _) :- Flags /\ 256 > 0.
'$property'(tabled, _, _, Flags, _) :- Flags /\ 512 > 0.
'$property'(foreign, _, _, Flags, _) :- Flags /\ 8 > 0.
'$property'(iso, _, _, Flags, _) :- Flags /\ 4 > 0.
'$property'(built_in, _, system, _, _).
'$property'(system, _, system, _, _).
'$property'(interpreted, _, Owner, Flags, _) :- Owner \== system, Flags /\ 8 =:= 0.
'$property'(number_of_clauses(Clauses), _, Owner, Flags, Clauses) :- Owner \== system, Flags /\ 8 =:= 0.
'$property'(imported_from(Name), Module, Owner, _, _) :-
    Owner \== Module, ( atom_concat('library(', Rest, Owner) -> atom_concat(Name, ')', Rest) ; Name = Owner ).
