% What iso.py runs: a row of the syntax table, in plain ISO Prolog, and the suite's assertions.

:- dynamic(assertion_text/1).

% Each file has one query. Only the last one's outcome is reported.
run_row([File]) :- !, write('<row>'), answer(File), write('</row>').
run_row([File|Files]) :- answer(File), run_row(Files).

answer(File) :-
    open(File, read, Stream),
    catch(( read_term(Stream, Query, [variable_names(Names)]), call(Query) -> show(Names) ; write(failed) ),
          error(Error, _), ( write('raised '), writeq(Error) )).

show(Names) :- write('<bindings>'), sort(Names, Sorted), show_each(Sorted).

show_each([]).
show_each([Name = Value|Rest]) :- write(Name), write(' = '), writeq(Value), write(', '), show_each(Rest).

% An assertion reads `Goal : Before => After + Properties`, and each part but the first may be left out.
run_assertions :-
    assertion_text(Text), parts(Text, Goal, Before, After, Properties), functor(Goal, Name, _),
    catch(verdict(Goal, Before, After, Properties, Verdict), Ball, Verdict = Ball),
    set_input(user_input), set_output(user_output),
    ( Verdict == passed -> format('~Npassed ~w~n', [Name]) ; format('~NFAILED ~w: ~q~n', [Name, Verdict]) ),
    fail.
run_assertions.

parts(Text, Goal, Before, After, Properties) :-
    catch(term_to_atom(Whole, Text), _, leniently(term_to_atom(Whole, Text))),
    ( Whole = =>(Head, Rest) -> with_properties(Rest, After, Properties) ; Head = Whole, After = true ),
    ( Head = Left:Right -> true ; Left = Head, Right = true ),
    (   nonvar(Properties) -> Shown = Left, Before = Right
    ;   Right = _ + _ -> Shown = Left, with_properties(Right, Before, Properties)
    ;   with_properties(Left, Shown, Properties), Before = Right
    ),
    ( Shown = Name/Arity -> functor(Goal, Name, Arity) ; Goal = Shown ).

leniently(Goal) :-
    set_prolog_flag(iso, false), set_prolog_flag(double_quotes, codes), call(Goal), set_prolog_flag(iso, true).

with_properties(Term + Conjunction, Term, Properties) :- !, conjuncts(Conjunction, Properties).
with_properties(Term, Term, []).

conjuncts((First, Rest), [First|Others]) :- !, conjuncts(Rest, Others).
conjuncts(Last, [Last]).

verdict(Goal, Before, After, Properties, Verdict) :-
    call(Before), ( memberchk(setup(Setup), Properties) -> call(Setup) ; true ),
    (   memberchk(user_output(Codes), Properties)
    ->  with_output_to(codes(Printed), once_port_reify(Goal, Port))
    ;   once_port_reify(Goal, Port), Printed = Codes
    ),
    ( memberchk(cleanup(Cleanup), Properties) -> catch(Cleanup, _, true) ; true ),
    ( Printed == Codes, is_expected(Port, After, Properties) -> Verdict = passed ; Verdict = Goal-Port ), !.
verdict(_, _, _, _, not_prepared).

is_expected(Port, _, Properties) :- memberchk(exception(Wanted), Properties), !, Port = exception(Wanted).
is_expected(Port, _, Properties) :- memberchk(fails, Properties), !, Port == failure.
is_expected(success, After, _) :- call(After).
% Such an assertion says nothing of success. The standard leaves these goals' outcomes open.
is_expected(failure, true, Properties) :- \+ memberchk(not_fails, Properties), \+ memberchk(user_output(_), Properties).

% The suite expects these of Ciao.
once_port_reify(Goal, Port) :- catch(( call(Goal) -> Port = success ; Port = failure ), Ball, Port = exception(Ball)).

port_call(success).
port_call(exception(Ball)) :- throw(Ball).

near(Value, Wanted, Margin) :- abs(Value - Wanted) =< Margin.
