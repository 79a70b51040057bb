% Cleanups that are told how their goal ended: by exit, fail, exception(Ball), or ! for anything that came after it.

:- module(cleanup, [setup_call_catcher_cleanup/4, call_cleanup/3, catch_with_backtrace/3]).

:- meta_predicate((setup_call_catcher_cleanup(0, 0, ?, 0), call_cleanup(0, ?, 0), catch_with_backtrace(0, ?, 0))).

setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    Ending = ending(!), setup_call_cleanup(Setup, watched(Goal, Ending), ( arg(1, Ending, Catcher) -> Cleanup ; true )).

watched(Goal, Ending) :-
    (   '$choice'(Before),
        catch(Goal, Ball, thrown(Ending, Ball)),
        '$choice'(After),
        ( Before == After -> !, nb_setarg(1, Ending, exit) ; true )
    ;   nb_setarg(1, Ending, fail), fail
    ).

thrown(Ending, Ball) :- nb_setarg(1, Ending, exception(Ball)), '$rethrow'(Ball).

call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

% Only an error that is not caught has a backtrace.
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).
