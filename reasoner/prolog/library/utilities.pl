% Counters, records, timing, and a few conveniences for text.

:- module(utilities, [flag/3, get_flag/2, set_flag/2, gensym/2, reset_gensym/0, reset_gensym/1, nb_current/2, recorda/2,
    recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, time/1, statistics/0, garbage_collect/0, debug/1, nodebug/1,
    set_prolog_stack/2, debugging/1, debug/3, ansi_format/3, mode/1, concat_atom/2, concat_atom/3, text_concat/3, normalize_space/2,
    call_time/2, garbage_collect_atoms/0, garbage_collect_clauses/0, trim_stacks/0, atomic_concat/3, get_string_code/3]).

:- meta_predicate((time(0), call_time(0, ?))).
:- dynamic((record/3, topic/1)).

%! flag(+Key, -Old, +New): reads a counter, and sets it to the value of New.
flag(Key, Old, Expression) :-
    ( atomic(Key) -> atom_concat('flag ', Key, Name) ; format(atom(Name), "flag ~q", [Key]) ),
    ( nb_current(Name, Value) -> Old = Value ; Old = 0 ),
    ( atom(Expression) -> New = Expression ; New is Expression ), nb_setval(Name, New).

%! gensym(+Base, -Atom): a new atom each time, such as base1 and base2.
gensym(Base, Atom) :- atom_concat('$gensym ', Base, Key), flag(Key, Count, Count + 1), Number is Count + 1, atom_concat(Base, Number, Atom).

reset_gensym(Base) :- atom_concat('$gensym ', Base, Key), set_flag(Key, 0).
reset_gensym :- forall(( nb_current(Name, _), atom_concat('flag $gensym ', Base, Name) ), reset_gensym(Base)).

get_flag(Key, Value) :- flag(Key, Found, Found), Value = Found.
set_flag(Key, Value) :- flag(Key, _, Value).

nb_current(Name, Value) :-
    ( var(Name) -> '$globals'(Names), member(Name, Names) ; true ),
    catch(nb_getval(Name, Found), error(existence_error(variable, _), _), fail), Value = Found.

% A clause keeps no constraints, so they are stored beside the term as goals.
recorda(Key, Term) :- as_record(Key, Term, Record), asserta(Record).
recordz(Key, Term) :- as_record(Key, Term, Record), assertz(Record).
recorded(Key, Term) :- record_key(Key, Plain), record(Plain, Found, Goals), in_user(Goals), Term = Found.
recorda(Key, Term, Reference) :- as_record(Key, Term, Record), asserta(Record, Reference).
recordz(Key, Term, Reference) :- as_record(Key, Term, Record), assertz(Record, Reference).
recorded(Key, Term, Reference) :-
    record_key(Key, Plain), clause(record(Plain, Found, Goals), true, Reference), in_user(Goals), Term = Found.
as_record(Key, Term, record(Plain, Copy, Goals)) :-
    must_be(nonvar, Key), record_key(Key, Plain),
    ( ground(Term) -> Copy = Term, Goals = [] ; copy_term(Term, Copy, Goals) ).
record_key(Key, Plain) :- ( compound(Key) -> functor(Key, Name, Arity), functor(Plain, Name, Arity) ; Plain = Key ).
in_user([]).
in_user([Goal|Goals]) :- call(user:Goal), in_user(Goals).

%! time(:Goal): runs Goal, and prints its inferences and CPU time.
time(Goal) :-
    statistics(inferences, Calls), statistics(cputime, Start),
    ( call(Goal) *-> report_time(Calls, Start) ; report_time(Calls, Start), fail ).

report_time(Calls, Start) :-
    statistics(inferences, Now), statistics(cputime, End), Used is Now - Calls, Seconds is End - Start,
    format(user_error, "% ~D inferences, ~3f CPU seconds~n", [Used, Seconds]).

%! call_time(:Goal, -Time): runs Goal, and gives a dict with the keys cpu, wall and inferences.
call_time(Goal, Time) :-
    clocks(Before), call(Goal), clocks(After), maplist(difference, After, Before, [Cpu, Wall, Inferences]),
    dict_pairs(Time, time, [cpu-Cpu, wall-Wall, inferences-Inferences]).

clocks([Cpu, Wall, Inferences]) :- statistics(cputime, Cpu), get_time(Wall), statistics(inferences, Inferences).
difference(After, Before, Used) :- Used is After - Before.

statistics :-
    forall(member(Key, [cputime, inferences, collections, heap, atoms, program]),
           ( statistics(Key, Value), format(user_error, "% ~a: ~w~n", [Key, Value]) )).

% Collection is automatic.
garbage_collect.
garbage_collect_atoms.
garbage_collect_clauses.
trim_stacks.

%! set_prolog_stack(+Stack, +Setting): a hint. The stacks grow as they must, within the query's memory limit.
set_prolog_stack(Stack, Setting) :-
    must_be(atom, Stack), must_be(compound, Setting), functor(Setting, Name, Arity),
    (   \+ memberchk(Stack, [local, global, trail, argument]) -> existence_error(stack, Stack)
    ;   Name/Arity == limit/1 -> '$warn'("a program cannot set a stack's limit: the query's memory limit covers them all")
    ;   memberchk(Name/Arity, [min_free/1, low/1, factor/1, spare/1]) -> true
    ;   domain_error(stack_parameter, Name)
    ).

debug(Topic) :- ( debugging(Topic) -> true ; assertz(topic(Topic)) ).
nodebug(Topic) :- retractall(topic(Topic)).
debugging(Topic) :- topic(Topic).
debug(Topic, Template, Arguments) :-
    ( \+ topic(Topic) -> true ; format(string(Text), Template, Arguments), format(user_error, "% ~s~n", [Text]) ).

% Colours and mode declarations are accepted, and have no effect.
ansi_format(_, Template, Arguments) :- format(Template, Arguments).
mode(_).

concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

text_concat(Left, Right, Whole) :-
    ( ( string(Left) ; string(Right) ; string(Whole) ) -> string_concat(Left, Right, Whole) ; atom_concat(Left, Right, Whole) ).

%! normalize_space(+Sink, +Text): trims white space, and makes each inner run of it one space.
normalize_space(Sink, Text) :-
    split_string(Text, " \t\r\n", "", Parts), delete(Parts, "", Words), atomic_list_concat(Words, ' ', Atom),
    format(Sink, "~a", [Atom]).

atomic_concat(Left, Right, Whole) :- atomic_list_concat([Left, Right], Whole).

get_string_code(Index, Text, Code) :-
    string_length(Text, Length), must_be(between(1, Length), Index), string_code(Index, Text, Code).
