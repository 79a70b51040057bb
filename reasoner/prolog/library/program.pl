% The less common ways to declare, remove and ask about the parts of a program.

:- module(program, [abolish/2, (dynamic)/2, det/1, redefine_system_predicate/1, import/1, context_module/1, source_file/1,
    source_file/2, unload_file/1, current_key/1, abort/0, expects_dialect/1, thread_self/1, tty_clear/0,
    leash/1, visible/1, debug/0]).

:- meta_predicate((abolish(:, ?), dynamic(:, ?), det(:), redefine_system_predicate(:), import(:), context_module(:),
    source_file(:, ?))).

abolish(Qualified, Arity) :- strip_module(Qualified, Module, Name), abolish(Module:Name/Arity).

% Tables follow every dynamic predicate, and there is one thread, so the options ask for what is so anyway.
dynamic(Predicates, Options) :-
    '$check_options'(Options, [incremental(_), abstract(_), thread(_), volatile(_), discontiguous(_)], dynamic_option),
    dynamic(Predicates).

%! det(+Indicators): a hint that these predicates succeed exactly once. It is not checked.
det(Predicates) :- '$indicators'(Predicates, _).

% A program's own definition takes precedence anyway, but never over an ISO built-in.
redefine_system_predicate(Qualified) :-
    strip_module(Qualified, _, Head), must_be(callable, Head), functor(Head, Name, Arity),
    ( predicate_property(system:Head, iso) -> permission_error(redefine, built_in_procedure, Name/Arity) ; true ).

import(Qualified) :- '$load_module'(Importer), '$indicators'(Qualified, Found), '$import'(Importer, Found).

% The argument comes with its caller's module.
context_module(Qualified) :- strip_module(Qualified, Module, Module).

%! source_file(?File): the file has been loaded.
source_file(File) :- '$source_files'(Files), member(_-File, Files).

% The first file with a clause of the predicate.
source_file(Qualified, File) :-
    strip_module(Qualified, Module, Head), current_predicate(_, Module:Head), most_general_goal(Head, Any),
    '$source_files'(Files),
    once(( '$clause'(Module:Any, _), '$clause_place'(Source, _), memberchk(Source-Found, Files) )), File = Found.

%! unload_file(+File): removes all that a file has defined.
unload_file(File) :-
    '$source_files'(Files),
    (   absolute_file_name(File, Path, [file_type(prolog), solutions(all), file_errors(fail)]), memberchk(Source-Path, Files)
    ->  '$unload'(Source)
    ;   true
    ).

current_key(Key) :- distinct(Key, recorded(Key, _)).

%! abort: gives up the query.
abort :- throw('$aborted').

expects_dialect(Dialect) :- ( Dialect == swi -> true ; domain_error(dialect, Dialect) ).

thread_self(main).

tty_clear :- write('\e[H\e[2J'), flush_output.

%! leash(+Ports): says where a trace waits for a key, as in leash(-all) or leash([-all, +call]).
leash(Ports) :- '$leash'(Ports).

%! visible(+Ports): says which ports a trace shows, as in visible(-exit).
visible(Ports) :- '$visible'(Ports).

% Spy points are heeded as soon as there are any.
debug.
