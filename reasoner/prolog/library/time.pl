% Limits that a program sets on its own goals, by the clock or by inferences. They never extend the query's.

:- module(time, [call_with_time_limit/2, alarm/3, alarm/4, remove_alarm/1, sleep/1, call_with_inference_limit/3]).

:- meta_predicate((call_with_time_limit(?, 0), alarm(?, 0, -), alarm(?, 0, -, ?), call_with_inference_limit(0, ?, ?))).

%! call_with_time_limit(+Seconds, :Goal): as once/1, but throws time_limit_exceeded if it takes too long.
call_with_time_limit(Seconds, Goal) :-
    must_be(number, Seconds),
    (   Seconds > 0 -> setup_call_cleanup(alarm(Seconds, throw(time_limit_exceeded), Alarm), once(Goal), remove_alarm(Alarm))
    ;   throw(time_limit_exceeded)
    ).

% An alarm's goal must be a throw. It lasts no longer than its query.
alarm(Seconds, Qualified, '$alarm'(Number)) :-
    must_be(number, Seconds), Wait is float(Seconds), strip_module(Qualified, _, Goal), must_be(callable, Goal),
    ( Goal = throw(Ball) -> must_be(nonvar, Ball), '$alarm'(Wait, Ball, Number) ; domain_error(throw_goal, Goal) ).

alarm(Seconds, Goal, Alarm, Options) :-
    '$check_options'(Options, [remove(_), install(true)], alarm_option), alarm(Seconds, Goal, Alarm).

remove_alarm(Alarm) :- ( Alarm = '$alarm'(Number) -> '$remove_alarm'(Number) ; type_error(alarm, Alarm) ).

sleep(Seconds) :- must_be(number, Seconds), get_time(Now), End is Now + Seconds, sleep_until(End).

sleep_until(End) :- get_time(Now), Left is End - Now, ( Left > 0 -> '$nap'(Left), '$heed_alarms', sleep_until(End) ; true ).

% Each answer has the whole limit. The ball names this call's choice point, so that limits can be nested.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit), '$choice'(Level), Ball = inference_limit_exceeded(Level), Alarm = alarm(0),
    catch(counted(Goal, Limit, Ball, Alarm, Found), Thrown, stopped(Thrown, Ball, Alarm, Found)),
    Result = Found.

counted(Goal, Limit, Ball, Alarm, Result) :-
    ( set_count(Limit, Ball, Alarm) ; stop_count(Alarm), fail ),
    '$choice'(Before), call(Goal), '$choice'(After), stop_count(Alarm),
    ( Before == After -> !, Result = ! ; ( Result = true ; set_count(Limit, Ball, Alarm), fail ) ).

set_count(Limit, Ball, Alarm) :- '$inference_alarm'(Limit, Ball, Number), nb_setarg(1, Alarm, Number).
stop_count(alarm(Number)) :- '$remove_alarm'(Number).

stopped(Thrown, Ball, Alarm, inference_limit_exceeded) :- stop_count(Alarm), ( Thrown == Ball -> true ; '$rethrow'(Thrown) ).
