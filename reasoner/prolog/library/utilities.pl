% Counters, timing, messages, and a few conveniences for text.

:- module(utilities, [flag/3, gensym/2, nb_current/2, recorda/2, recordz/2, recorded/2, time/1, statistics/0,
    garbage_collect/0, print_message/2, debug/3, ansi_format/3, mode/1, concat_atom/2, concat_atom/3, text_concat/3,
    atomics_to_string/2, normalize_space/2]).

:- meta_predicate((time(0))).
:- dynamic((record/2)).

flag(Key, Old, Expression) :-
    ( atomic(Key) -> atom_concat('flag ', Key, Name) ; format(atom(Name), "flag ~q", [Key]) ),
    ( nb_current(Name, Value) -> Old = Value ; Old = 0 ),
    ( atom(Expression) -> New = Expression ; New is Expression ), nb_setval(Name, New).

gensym(Base, Atom) :- atom_concat('$gensym ', Base, Key), flag(Key, Count, Count + 1), Number is Count + 1, atom_concat(Base, Number, Atom).

nb_current(Name, Value) :-
    ( var(Name) -> '$globals'(Names), member(Name, Names) ; true ),
    catch(nb_getval(Name, Found), error(existence_error(variable, _), _), fail), Value = Found.

recorda(Key, Term) :- asserta(record(Key, Term)).
recordz(Key, Term) :- assertz(record(Key, Term)).
recorded(Key, Term) :- record(Key, Term).

time(Goal) :-
    statistics(inferences, Calls), statistics(cputime, Start),
    ( call(Goal) *-> report_time(Calls, Start) ; report_time(Calls, Start), fail ).

report_time(Calls, Start) :-
    statistics(inferences, Now), statistics(cputime, End), Used is Now - Calls, Seconds is End - Start,
    format(user_error, "% ~D inferences, ~3f CPU seconds~n", [Used, Seconds]).

statistics :-
    forall(member(Key, [cputime, inferences, collections, heap, atoms, program]),
           ( statistics(Key, Value), format(user_error, "% ~a: ~w~n", [Key, Value]) )).

% Collection is automatic.
garbage_collect.

print_message(Kind, Message) :-
    (   ( Kind == error ; Kind == warning )
    ->  message_text(Message, Text), format(user_error, "~a: ~s~n", [Kind, Text])
    ;   true
    ).

message_text(Message, Text) :-
    (   Message = format(Template, Arguments) -> format(string(Text), Template, Arguments)
    ;   Message = error(_, _) -> '$message'(Message, Text)
    ;   term_string(Message, Text)
    ).

% No topic of debug/3 is ever on.
debug(_, _, _).

% Colours and mode declarations are accepted, and have no effect.
ansi_format(_, Template, Arguments) :- format(Template, Arguments).
mode(_).

concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).
atomics_to_string(Parts, String) :- atomic_list_concat(Parts, Atom), atom_string(Atom, String).

text_concat(Left, Right, Whole) :-
    ( ( string(Left) ; string(Right) ; string(Whole) ) -> string_concat(Left, Right, Whole) ; atom_concat(Left, Right, Whole) ).

normalize_space(Sink, Text) :-
    split_string(Text, " \t\r\n", "", Parts), delete(Parts, "", Words), atomic_list_concat(Words, ' ', Atom),
    format(Sink, "~a", [Atom]).
