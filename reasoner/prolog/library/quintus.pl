% Names from Quintus Prolog, which older programs use.

:- module(quintus, [abs/2, sqrt/2, pow/3, log/2, log10/2, sin/2, cos/2, tan/2, floor/2, round/2, sign/2, genarg/3, simple/1,
    on_exception/3, raise_exception/1, no_style_check/1]).

:- meta_predicate((on_exception(?, 0, 0))).

abs(X, Y) :- Y is abs(X).
sqrt(X, Y) :- Y is sqrt(X).
pow(X, Y, Z) :- Z is X ** Y.
log(X, Y) :- Y is log(X).
log10(X, Y) :- Y is log10(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
floor(X, Y) :- Y is floor(X).
round(X, Y) :- Y is round(X).
sign(X, Y) :- Y is sign(X).

genarg(Place, Term, Argument) :- arg(Place, Term, Argument).
simple(Term) :- \+ compound(Term).

on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).
raise_exception(Ball) :- throw(Ball).

no_style_check(Check) :- ( Check == single_var -> style_check(-singleton) ; style_check(-Check) ).
