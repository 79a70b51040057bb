% Events: whoever listens for a term is called when one that unifies with it is broadcast.

:- module(broadcast, [listen/2, listen/3, unlisten/1, unlisten/2, unlisten/3, listening/3, broadcast/1, broadcast_request/1]).

:- meta_predicate((listen(?, 0), listen(?, ?, 0), unlisten(?, ?, 0))).
:- dynamic((listener/3)).

listen(Event, Goal) :- strip_module(Goal, Module, _), listen(Module, Event, Goal).

listen(Listener, Event, Goal) :-
    (   listener(Known, Who, Action), listener(Known, Who, Action) =@= listener(Event, Listener, Goal) -> true
    ;   assertz(listener(Event, Listener, Goal))
    ).

unlisten(Listener) :- retractall(listener(_, Listener, _)).
unlisten(Listener, Event) :- retractall(listener(Event, Listener, _)).
unlisten(Listener, Event, Goal) :- retractall(listener(Event, Listener, Goal)).

listening(Listener, Event, Goal) :- listener(Event, Listener, Goal).

broadcast(Event) :- forall(broadcast_request(Event), true).
broadcast_request(Event) :- listener(Event, _, Goal), call(Goal).
