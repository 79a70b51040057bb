% Unit tests. Between begin_tests/1 and end_tests/1, each test/1 or test/2 clause is kept as a test of that unit.

:- module(plunit, [begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1,
    set_test_options/1]).

:- meta_predicate((begin_tests(:), begin_tests(:, ?))).
:- dynamic((unit/3, is_marking/0)).

begin_tests(Unit) :- begin_tests(Unit, []).

% The unit's clauses go to a module of its own, which sees what the enclosing one defines.
begin_tests(Qualified, Options) :-
    strip_module(Qualified, Outer, Unit), atom_concat(plunit_, Unit, Module),
    must_be(list, Options), maplist(check_option, Options),
    retractall(unit(Unit, _, _)), assertz(unit(Unit, Module, Options)), '$enter_module'(Module, Outer).

end_tests(Unit) :- ( unit(Unit, Module, _) -> '$leave_module'(Module) ; existence_error(unit_test, Unit) ).

%! run_tests: runs the unit tests between begin_tests/1 and end_tests/1.
% The report has one form, and tests are always loaded and run only when asked.
set_test_options(Options) :- '$check_options'(Options, [format(_), silent(_), load(always), run(manual)], test_option).

run_tests :- findall(Unit, unit(Unit, _, _), Units), run_tests(Units).

run_tests(_) :- is_marking, !.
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
    written_test(Module, _, test(Module, Name, Options, Body, Line)),
    is_enabled(Module, Options),
    ( memberchk(forall(Generator), Options) -> call(Module:Generator) ; true ).

% A unit's tests in the order of their lines, each with the number of its file.
written_test(Module, Source, test(Module, Name, Options, Body, Line)) :-
    findall(At-t(From, Own, Given, Goal),
            ( ( Head = test(Own), Given = [] ; Head = test(Own, Given) ),
              '$clause'(Module:Head, Goal), '$clause_place'(From, At) ),
            Found),
    keysort(Found, Tests), member(Line-t(Source, Name, Written, Body), Tests),
    ( is_list(Written) -> Options = Written ; Options = [Written] ),
    maplist(check_option, Options).

% An option that was passed over could let a wrong answer pass.
check_option(Option) :-
    (   var(Option) -> instantiation_error(Option)
    ;   is_comparison(Option) -> true
    ;   memberchk(Option, [true, true(_), all(_), set(_), fail, false, throws(_), error(_), error(_, _), nondet,
            blocked(_), fixme(_), condition(_), setup(_), cleanup(_), forall(_), sto(_)]) -> true
    ;   Option = marks(Marks), number(Marks), Marks >= 0 -> true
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

outcome(Unit, Test, Outcome) :-
    tried(Test, Verdict),
    (   Verdict == passed -> Outcome = passed
    ;   Test = test(_, Name, _, _, Line), reason(Verdict, Reason),
        format(user_error, "test ~q:~q, line ~d: ~s~n", [Unit, Name, Line, Reason]), Outcome = failed
    ).

tried(test(Module, _, Options, Body, _), Verdict) :-
    (   catch(prepared(Module, Options, verdict(Module, Options, Body, Verdict)), Ball, Verdict = threw(Ball)) -> true
    ;   Verdict = no_setup
    ).

reason(threw(Error), Reason) :- '$message'(Error, Reason).
reason(wrong(Check), Reason) :- format(string(Reason), "wrong answer: ~q is false", [Check]).
reason(no_setup, "its setup failed").
reason(no_exception, "it raised no exception").
reason(succeeded, "it should have failed").
reason(failed, "it failed").
reason(not_run, "its condition is false, so it was not run").

verdict(Module, Options, Body, Verdict) :-
    (   expected_ball(Options, Expected)
    ->  catch(( call(Module:Body) -> true ; true ), Ball, true),
        (   var(Ball) -> Verdict = no_exception
        ;   subsumes_term(Expected, Ball) -> Verdict = passed
        ;   Verdict = threw(Ball)
        )
    ;   ( memberchk(fail, Options) ; memberchk(false, Options) )
    ->  ( call(Module:Body) -> Verdict = succeeded ; Verdict = passed )
    ;   member(Option, Options), Option =.. [Kind, Check], memberchk(Kind, [all, set])
    ->  Check =.. [Compare, Template, Written], findall(Template, Module:Body, All),
        ( Kind == set -> sort(All, Found), sort(Written, Expected) ; Found = All, Expected = Written ),
        Whole =.. [Compare, Found, Expected], checked([true(Whole)], Module, Verdict)
    ;   call(Module:Body) -> checked(Options, Module, Verdict)
    ;   Verdict = failed
    ).

expected_ball(Options, Ball) :-
    (   memberchk(throws(Ball), Options) -> true
    ;   memberchk(error(Formal), Options) -> Ball = error(Formal, _)
    ;   memberchk(error(Formal, Context), Options), Ball = error(Formal, Context)
    ).

checked(Options, Module, Verdict) :-
    ( is_checked(Options, Check), \+ call(Module:Check) -> Verdict = wrong(Check) ; Verdict = passed ).

is_checked(Options, Check) :-
    member(Option, Options), ( Option = true(Check) -> true ; is_comparison(Option), Check = Option ).

% Marking runs one test at a time. cli/batch/testing.py calls these.

% The tests that count, in order. A test is given with the options of its unit.
marked_test(Number, Unit, Outer, Source, Test) :-
    findall(t(Own, Options, From, One),
            ( unit(Own, Module, Options), written_test(Module, From, One), arg(3, One, Written),
              \+ ( member(Given, [Options, Written]), ( memberchk(blocked(_), Given) ; memberchk(fixme(_), Given) ) ) ),
            Tests),
    nth1(Number, Tests, t(Unit, Outer, Source, Test)).

% What a marker sees of a test: its name, its marks, its goal, and what is expected of that.
described_test(Number, Unit, Name, Marks, Goal, Expected) :-
    marked_test(Number, Own, _, Source, test(_, Written, Options, Body, Line)),
    format(atom(Unit), "~w", [Own]),
    ( memberchk(marks(Marks), Options) -> true ; Marks = 1 ),
    variable_names(Source, Line, Written, Body, Names),
    format(atom(Name), "~w", [Written]), shown(Body, Names, Goal), expectation(Options, Names, Expected).

variable_names(Source, Line, Name, Body, Names) :-
    (   '$as_written'(Source, Line, (Head :- Written), Names), arg(1, Head, Own), Own-Written =@= Name-Body
    ->  Own-Written = Name-Body
    ;   Names = []
    ).

shown(Term, Text) :- shown(Term, [], Text).

% A variable without a name is shown as `_`.
shown(Term, Names, Text) :-
    term_variables(Term-Names, Variables), maplist(name_for(Names), Variables, All),
    format(atom(Text), "~W", [Term, [quoted(true), spacing(next_argument), max_depth(100), variable_names(All)]]).

name_for(Names, Variable, Name = Variable) :- ( member(Name = Other, Names), Other == Variable -> true ; Name = '_' ).

expectation(Options, Names, Text) :-
    (   expected_ball(Options, Ball) -> shown(Ball, Names, Own), atom_concat('the exception ', Own, Text)
    ;   ( memberchk(fail, Options) ; memberchk(false, Options) ) -> Text = 'no answer'
    ;   member(Option, Options), Option =.. [Kind, Check], memberchk(Kind, [all, set])
    ->  shown(Check, Names, Own), ( Kind == all -> How = 'all the answers, in order: ' ; How = 'the set of answers: ' ),
        atom_concat(How, Own, Text)
    ;   findall(Own, ( is_checked(Options, Check), shown(Check, Names, Own) ), Checks),
        ( Checks == [] -> Text = 'an answer' ; atomic_list_concat(Checks, ' and ', Text) )
    ).

% Run a test. One with forall/1 passes if every case does. `Came` is what the goal did, and `Why` is '' for a pass.
marked(Number, Goal, Came, Why) :-
    marked_test(Number, _, Outer, _, Test), !,
    Test = test(Module, _, Options, Body, _),
    (   catch(( is_enabled(Module, Outer), is_enabled(Module, Options) ), _, fail)
    ->  (   catch(prepared(Module, Outer, first_failure(Test, Found)), Ball, Found = threw(Ball)-Body) -> true
        ;   Found = no_setup-Body
        )
    ;   Found = not_run-Body
    ),
    Found = Verdict-Case,
    (   Verdict == passed -> Goal = '', Came = '', Why = ''
    ;   came(Verdict, Body, Came), reason(Verdict, Text), atom_string(Why, Text),
        ( memberchk(forall(_), Options) -> shown(Case, Goal) ; Goal = '' )
    ).

first_failure(Test, Found) :-
    Test = test(Module, _, Options, Body, _),
    (   ( memberchk(forall(Generator), Options) -> call(Module:Generator) ; true ),
        copy_term_nat(Body, Case), tried(Test, Verdict), Verdict \== passed
    ->  Found = Verdict-Case
    ;   Found = passed-Body
    ).

came(wrong(Check), _, Text) :- !, ( is_comparison(Check) -> arg(1, Check, Value), shown(Value, Text) ; shown(Check, Text) ).
came(threw(Ball), _, Text) :- !, shown(Ball, Own), atom_concat('the exception ', Own, Text).
came(succeeded, Body, Text) :- !, shown(Body, Own), atom_concat('the answer ', Own, Text).
came(no_exception, _, 'no exception') :- !.
came(failed, _, 'no answer') :- !.
came(_, _, nothing).
