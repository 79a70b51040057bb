% Unit tests. Between begin_tests/1 and end_tests/1, each test/1 or test/2 clause is kept as a test of that unit.

:- module(plunit, [begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1]).

:- meta_predicate((begin_tests(:), begin_tests(:, ?))).
:- dynamic((unit/3)).

begin_tests(Unit) :- begin_tests(Unit, []).

% The unit's clauses go to a module of its own, which sees what the enclosing one defines.
begin_tests(Qualified, Options) :-
    strip_module(Qualified, Outer, Unit), atom_concat(plunit_, Unit, Module),
    must_be(list, Options), maplist(check_option, Options),
    retractall(unit(Unit, _, _)), assertz(unit(Unit, Module, Options)), '$enter_module'(Module, Outer).

end_tests(Unit) :- ( unit(Unit, Module, _) -> '$leave_module'(Module) ; existence_error(unit_test, Unit) ).

run_tests :- findall(Unit, unit(Unit, _, _), Units), run_tests(Units).

run_tests(Wanted) :-
    ( is_list(Wanted) -> Parts = Wanted ; Parts = [Wanted] ),
    findall(Outcome, ( member(Part, Parts), outcome_in(Part, Outcome) ), Outcomes),
    aggregate_all(count, member(passed, Outcomes), Passed), aggregate_all(count, member(failed, Outcomes), Failed),
    (   Failed =:= 0 -> format(user_error, "% All ~d tests passed~n", [Passed])
    ;   format(user_error, "% ~d tests failed, ~d passed~n", [Failed, Passed]), '$tests_failed', fail
    ).

outcome_in(Part, Outcome) :-
    ( Part = Unit:Only -> true ; Unit = Part ),
    ( unit(Unit, Module, Options) -> true ; existence_error(unit_test, Unit) ),
    is_enabled(Module, Options),
    prepared(Module, Options, findall(One, ( test_in(Module, Only, Test), outcome(Unit, Test, One) ), Outcomes)),
    member(Outcome, Outcomes).

test_in(Module, Name, test(Module, Name, Options, Body, Line)) :-
    findall(At-t(Own, Given, Goal),
            ( ( Head = test(Own), Given = [] ; Head = test(Own, Given) ), '$clause'(Module:Head, Goal), '$clause_place'(_, At) ),
            Found),
    keysort(Found, Tests), member(Line-t(Name, Written, Body), Tests),
    ( is_list(Written) -> Options = Written ; Options = [Written] ),
    maplist(check_option, Options),
    is_enabled(Module, Options),
    ( memberchk(forall(Generator), Options) -> call(Module:Generator) ; true ).

% An option that was passed over could let a wrong answer pass.
check_option(Option) :-
    (   var(Option) -> instantiation_error(Option)
    ;   is_comparison(Option) -> true
    ;   memberchk(Option, [true, true(_), all(_), set(_), fail, false, throws(_), error(_), error(_, _), nondet,
            blocked(_), fixme(_), condition(_), setup(_), cleanup(_), forall(_), sto(_)]) -> true
    ;   domain_error(test_option, Option)
    ).
is_comparison(Option) :- functor(Option, Name, 2), memberchk(Name, [=, ==, =:=, =@=]).

is_enabled(Module, Options) :-
    \+ memberchk(blocked(_), Options), \+ memberchk(fixme(_), Options),
    ( memberchk(condition(Condition), Options) -> once(Module:Condition) ; true ).

prepared(Module, Options, Goal) :-
    ( memberchk(setup(Setup), Options) -> true ; Setup = true ),
    ( memberchk(cleanup(Cleanup), Options) -> true ; Cleanup = true ),
    setup_call_cleanup(Module:Setup, once(Goal), Module:Cleanup).

outcome(Unit, test(Module, Name, Options, Body, Line), Outcome) :-
    (   catch(prepared(Module, Options, verdict(Module, Options, Body, Verdict)), Ball, Verdict = threw(Ball)) -> true
    ;   Verdict = "its setup failed"
    ),
    (   Verdict == passed -> Outcome = passed
    ;   ( Verdict = threw(Error) -> '$message'(Error, Reason) ; Reason = Verdict ),
        format(user_error, "test ~q:~q, line ~d: ~s~n", [Unit, Name, Line, Reason]), Outcome = failed
    ).

verdict(Module, Options, Body, Verdict) :-
    (   expected_ball(Options, Expected)
    ->  catch(( call(Module:Body) -> true ; true ), Ball, true),
        (   var(Ball) -> Verdict = "it raised no exception"
        ;   subsumes_term(Expected, Ball) -> Verdict = passed
        ;   Verdict = threw(Ball)
        )
    ;   ( memberchk(fail, Options) ; memberchk(false, Options) )
    ->  ( call(Module:Body) -> Verdict = "it should have failed" ; Verdict = passed )
    ;   member(Option, Options), Option =.. [Kind, Check], memberchk(Kind, [all, set])
    ->  Check =.. [Compare, Template, Written], findall(Template, Module:Body, All),
        ( Kind == set -> sort(All, Found), sort(Written, Expected) ; Found = All, Expected = Written ),
        Whole =.. [Compare, Found, Expected], checked([true(Whole)], Module, Verdict)
    ;   call(Module:Body) -> checked(Options, Module, Verdict)
    ;   Verdict = "it failed"
    ).

expected_ball(Options, Ball) :-
    (   memberchk(throws(Ball), Options) -> true
    ;   memberchk(error(Formal), Options) -> Ball = error(Formal, _)
    ;   memberchk(error(Formal, Context), Options), Ball = error(Formal, Context)
    ).

checked(Options, Module, Verdict) :-
    (   member(Option, Options),
        ( Option = true(Check) -> true ; is_comparison(Option), Check = Option ),
        \+ call(Module:Check)
    ->  format(string(Verdict), "wrong answer: ~q is false", [Check])
    ;   Verdict = passed
    ).
