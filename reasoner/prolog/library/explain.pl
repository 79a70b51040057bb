% An interpreter that shows its working, for `explain` and `trace`. Programs that use neither never come here.
%
% A proof is a list of step(Goal, Reason, Proof). The context is c(Module, Level, Depth, Mode, Rule): Level is where a
% cut goes; Depth is Count-Callers, with a call(Goal, Source, Line) for each rule that is running, innermost first;
% Mode is explain, trace, or justify inside a table's proof; Rule is the recorder's note of the rule being
% tried, or none. The recorder (explanation.py) keeps what is needed to say why a goal failed.

:- module(explain, ['$explain'/1, '$trace'/1, '$debug'/1]).

:- dynamic((justified/2, visited/1)).

'$explain'(explain(Goal, Rule)) :-
    retractall(justified(_, _)), retractall(visited(_)), b_setval('$explanation', Rule), '$only_true',
    opaque(Goal, c(user, _, 0-[], explain, Rule), 0, _, Proof, []),
    shown(Proof, 0, Steps),
    '$proved'(Rule, Steps).

'$trace'(Goal) :- '$begin_trace'(creep), traced(Goal).
'$debug'(Goal) :- '$begin_trace'(leap), traced(Goal).

traced(Goal) :- opaque(Goal, c(user, _, 0-[], trace, none), 0, _, _, []).

opaque(Goal, c(Module, _, Depth, Mode, Rule), N0, N, Proof, Tail) :-
    \+ \+ '$body'(Goal, Module, _),
    '$choice'(Level),
    solve(Goal, c(Module, Level, Depth, Mode, Rule), N0, N, Proof, Tail).

unrecorded(c(Module, Level, Depth, Mode, _), c(Module, Level, Depth, Mode, none)).

% N0 and N count the goals that have succeeded in this rule, so that the recorder knows which failure got furthest.
solve(Goal, _, _, _, _, _) :- var(Goal), !, instantiation_error(Goal).
solve(true, _, N, N, Proof, Proof) :- !.
solve((A, B), C, N0, N, Proof, Tail) :- !, solve(A, C, N0, N1, Proof, Middle), solve(B, C, N1, N, Middle, Tail).
solve(!, c(_, Level, _, _, Rule), N, N, Proof, Proof) :- !, ( Rule == none -> true ; '$note_cut'(Rule) ), '$cut_to'(Level).
solve((Left ; Else), C, N0, N, Proof, Tail) :- !,
    unrecorded(C, Quiet),
    (   nonvar(Left), Left = (If -> Then)
    ->  (   opaque(If, Quiet, N0, N1, Proof, Middle) -> solve(Then, C, N1, N, Middle, Tail)
        ;   Proof = [step(\+ If, negation, [])|Middle], solve(Else, C, N0, N, Middle, Tail)
        )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  (   opaque(If, Quiet, N0, N1, Proof, Middle) *-> solve(Then, C, N1, N, Middle, Tail)
        ;   Proof = [step(\+ If, negation, [])|Middle], solve(Else, C, N0, N, Middle, Tail)
        )
    ;   ( solve(Left, C, N0, N, Proof, Tail) ; solve(Else, C, N0, N, Proof, Tail) )
    ).
solve((Left | Right), C, N0, N, Proof, Tail) :- !, solve((Left ; Right), C, N0, N, Proof, Tail).
solve((If -> Then), C, N0, N, Proof, Tail) :- !,
    ( opaque(If, C, N0, N1, Proof, Middle) -> solve(Then, C, N1, N, Middle, Tail) ).
solve((If *-> Then), C, N0, N, Proof, Tail) :- !, opaque(If, C, N0, N1, Proof, Middle), solve(Then, C, N1, N, Middle, Tail).
solve(Module:Goal, c(_, Level, Depth, Mode, Rule), N0, N, Proof, Tail) :- atom(Module), !,
    solve(Goal, c(Module, Level, Depth, Mode, Rule), N0, N, Proof, Tail).
solve(Goal, C, N0, N, Proof, Tail) :-
    C = c(Module, _, _, _, _),
    functor(Goal, Name, Arity),
    '$kind'(Module, Name, Arity, Kind, Owner),
    (   Kind == built_in, see_through(Goal, Module, Inner)
    ->  inside(Inner, C, N0, N, Proof, Tail)
    ;   N is N0 + 1, Proof = [Step|Tail], ported(Kind, Owner, Goal, C, N0, Step)
    ).

see_through(once(Goal), _, (call(Goal) -> true)).
see_through(ignore(Goal), _, (call(Goal) -> true ; true)).
see_through(catch(Goal, Catcher, Recovery), _, catch(Goal, Catcher, Recovery)).
see_through(Goal, Module, Owner:Whole) :-
    Goal =.. [call, Qualified|Extra], '$strip'(Qualified, Module, Owner, Closure), callable(Closure),
    Closure =.. Parts, append(Parts, Extra, All), Whole =.. All.

inside(Inner, C, N0, N, Proof, Tail) :-
    (   Inner = catch(Goal, Catcher, Recovery)
    ->  catch(opaque(Goal, C, N0, N, Proof, Tail), Catcher, opaque(Recovery, C, N0, N, Proof, Tail))
    ;   opaque(Inner, C, N0, N, Proof, Tail)
    ).

ported(Kind, Owner, Goal, C, N, Step) :-
    C = c(_, _, _, Mode, Rule),
    (   Mode == trace -> retried(Kind, Owner, Goal, C, Step)
    ;   Rule == none -> prove(Kind, Owner, Goal, C, none, Step)
    ;   text(Goal, Text), '$note_call'(Rule, N, Text, Kind, Call),
        ( prove(Kind, Owner, Goal, C, Call, Step) *-> true ; '$note_failure'(Call), fail )
    ).

% To retry, a port throws to the start of its own box, which undoes the bindings.
retried(Kind, Owner, Goal, C, Step) :- catch(boxed(Kind, Owner, Goal, C, Step), '$retry', retried(Kind, Owner, Goal, C, Step)).

boxed(Kind, Owner, Goal, C, Step) :-
    C = c(_, _, Depth-_, _, _),
    ( port('Call', Depth, Goal) ; port('Fail', Depth, Goal), fail ),
    '$choice'(Before), prove(Kind, Owner, Goal, C, none, Step), '$choice'(After),
    (   After == Before -> port('Exit', Depth, Goal), !
    ;   ( port('Exit', Depth, Goal) ; port('Redo', Depth, Goal), fail )
    ).

port(Port, Depth, Goal) :-
    (   functor(Goal, Name, Arity), '$is_shown'(Depth, Name, Arity)
    ->  text(Goal, Text), '$port'(Port, Depth, Text, Action), ( Action == retry -> throw('$retry') ; true )
    ;   true
    ).

prove(built_in, _, Goal, c(Module, _, Depth, Mode, _), Call, step(Goal, Reason, [])) :-
    (   negation(Goal, Inner)
    ->  Reason = negation, Depth = Count-Callers, More is Count + 1, Deeper = More-Callers,
        \+ (   opaque(Inner, c(Module, _, Deeper, Mode, none), 0, _, Proof, []),
               ( Call == none -> true ; shown(Proof, 0, Steps), '$note_refutation'(Call, Steps) )
           ),
        ( '$wavers'(Inner) -> tnot(Module:Inner) ; true )
    ;   Reason = built_in, watched(Mode, Module, Goal, Depth)
    ).
prove(foreign, Owner, Goal, c(_, _, Depth, Mode, _), _, step(Goal, foreign, [])) :- watched(Mode, Owner, Goal, Depth).
prove(rules, Owner, Goal, C, Call, Step) :- by_clause(Owner, Goal, C, Call, Step).
prove(tabled, Owner, Goal, c(_, _, Depth, Mode, _), Call, Step) :-
    (   call(Owner:Goal)
    *-> (   Mode == trace -> true
        ;   Mode == justify -> justify(Owner, Goal, Depth, Step)
        ;   retractall(visited(proof(_))), justify(Owner, Goal, Depth, Found) -> Step = Found
        ;   Step = step(Goal, tabled, [])
        )
    ;   Call \== none, first_visit(failure(Owner:Goal)),
        by_clause(Owner, Goal, c(Owner, _, Depth, explain, none), Call, _),
        fail
    ).

% The recorder hears of the calls that led to an exception, in case nothing catches it.
watched(Mode, Module, Goal, _-Callers) :-
    ( Mode == explain -> catch(Module:Goal, Ball, raised(Goal, Callers, Ball)) ; call(Module:Goal) ).

raised(Goal, Callers, Ball) :-
    text(Goal, Text), first_calls(Callers, Calls, Unshown), reverse(Calls, Outermost),
    b_getval('$explanation', Root), '$note_raise'(Root, Text, Outermost, Unshown), '$rethrow'(Ball).

% It also hears how a deep recursion began, each time that the depth doubles, in case a limit stops it.
note_depth(Count, Callers) :-
    (   Count >= 64, Count /\ (Count - 1) =:= 0
    ->  reverse(Callers, Outermost), first_calls(Outermost, Calls, _),
        ( repeated(Callers, Goal) -> indicator(Goal, Loop) ; Loop = [] ),
        b_getval('$explanation', Root), '$note_depth'(Root, Calls, Count, Loop)
    ;   true
    ).

% The innermost call is the same as one of the few before it, but for the names of its variables.
repeated([call(Goal, _, _)|Callers], Goal) :- limit(32, member(call(Earlier, _, _), Callers)), Earlier =@= Goal.

indicator(Goal, Text) :- functor(Goal, Name, Arity), format(atom(Text), "~q", [Name/Arity]).

first_calls(Callers, Calls, Unshown) :-
    findall(call(Text, Source, Line, Predicate),
            ( limit(6, member(call(Goal, Source, Line), Callers)), text(Goal, Text), indicator(Goal, Predicate) ),
            Calls),
    length(Callers, Count), length(Calls, Shown), Unshown is Count - Shown.

negation(\+ Goal, Goal).
negation(not(Goal), Goal).
negation(tnot(Goal), Goal).

by_clause(Owner, Goal, c(_, _, Count-Callers, Mode, _), Call, step(Goal, Reason, Proof)) :-
    More is Count + 1, Running = [call(Goal, Source, Line)|Callers],
    '$choice'(Level),
    '$clause'(Owner:Goal, Body), '$clause_place'(Source, Line),
    ( Body == true -> Reason = fact(Source, Line) ; Reason = rule(Source, Line) ),
    ( Call == none -> Rule = none ; Body == true -> Rule = none ; '$note_rule'(Call, Source, Line, Rule) ),
    ( Mode == explain, Body \== true -> note_depth(More, Running) ; true ),
    solve(Body, c(Owner, Level, More-Running, Mode, Rule), 0, _, Proof, []).

% A table keeps no proofs, so one is searched for, never entering a goal twice: it cannot go round in a circle.
justify(Owner, Goal, Depth, Step) :-
    key(Owner:Goal, Key),
    (   justified(Key, Known) -> Step = Known
    ;   Depth = Count-_, Count > 100 -> Step = step(Goal, tabled, [])
    ;   first_visit(proof(Key)), copy_term(Goal, Copy),
        by_clause(Owner, Copy, c(Owner, _, Depth, justify, none), none, Step), Copy =@= Goal
    ->  assertz(justified(Key, Step))
    ).

key(Term, Key) :- copy_term_nat(Term, Key), numbervars(Key, 0, _).

first_visit(Term) :- key(Term, Key), \+ visited(Key), assertz(visited(Key)).

text(Term, Text) :-
    '$write_options'(Term, [quoted(true), numbervars(true), spacing(next_argument), max_depth(24)], Text).

shown([], _, []).
shown([step(Goal, Reason, Proof)|Proofs], Depth, [step(Text, Reason, Steps)|Others]) :-
    text(Goal, Text), Deeper is Depth + 1,
    ( Depth < 100 -> shown(Proof, Deeper, Steps) ; Proof == [] -> Steps = [] ; Steps = [step("…", deeper, [])] ),
    shown(Proofs, Depth, Others).
