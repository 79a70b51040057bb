% assert and retract: a sieve, and a counter.
:- dynamic candidate/1, counter/1.
sieve(Max) :-
    forall(between(2, Max, N), assertz(candidate(N))),
    forall(( between(2, Max, P), candidate(P) ), ( bump, From is P * P, strike(From, P, Max) )).
strike(N, _, Max) :- N > Max, !.
strike(N, P, Max) :- ( retract(candidate(N)) -> true ; true ), M is N + P, strike(M, P, Max).
bump :- retract(counter(N)), M is N + 1, assertz(counter(M)).
run(N) :- assertz(counter(0)), sieve(200000), forall(between(1, 200000, _), bump), counter(N).
