% The concurrent forms of maplist and forall. There is one thread, so their goals run one after another, each once.

:- module(thread, [concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4, concurrent_forall/2,
    concurrent_forall/3, concurrent/3, with_mutex/2]).

:- meta_predicate((concurrent_maplist(1, ?), concurrent_maplist(2, ?, ?), concurrent_maplist(3, ?, ?, ?),
    concurrent_forall(0, 0), concurrent_forall(0, 0, ?), concurrent(?, :, ?), with_mutex(?, 0))).

concurrent_maplist(Goal, As) :- maplist(first(Goal), As), !.
concurrent_maplist(Goal, As, Bs) :- maplist(first(Goal), As, Bs), !.
concurrent_maplist(Goal, As, Bs, Cs) :- maplist(first(Goal), As, Bs, Cs), !.

first(Goal, A) :- call(Goal, A), !.
first(Goal, A, B) :- call(Goal, A, B), !.
first(Goal, A, B, C) :- call(Goal, A, B, C), !.

concurrent_forall(Condition, Action) :- forall(Condition, Action).
concurrent_forall(Condition, Action, Options) :- '$check_options'(Options, [threads(_)], thread_option), forall(Condition, Action).

concurrent(Threads, Qualified, Options) :-
    must_be(positive_integer, Threads), '$check_options'(Options, [], thread_option),
    strip_module(Qualified, Module, Goals), must_be(list, Goals), maplist(once_in(Module), Goals).

once_in(Module, Goal) :- once(Module:Goal).

with_mutex(Mutex, Goal) :- must_be(nonvar, Mutex), once(Goal).
