% The less common directives, and questions about what is being loaded.

:- module(loading, [load_files/1, load_files/2, autoload/1, autoload/2, reexport/1, reexport/2, export/1, require/1,
    (thread_local)/1, (volatile)/1, (public)/1, (module_transparent)/1, prolog_load_context/2, current_module/1,
    create_prolog_flag/3]).

:- meta_predicate((load_files(:), load_files(:, ?), autoload(:), autoload(:, ?), reexport(:), reexport(:, ?), export(:),
    require(:), thread_local(:), volatile(:), public(:), module_transparent(:))).

load_files(Files) :- load_files(Files, []).

load_files(Files, Options) :-
    '$check_options'(Options, [if(true), if(changed), if(not_loaded), silent(_), imports(_)], load_files_option),
    option(if(When), Options, true), option(imports(Imports), Options, all),
    ( When == true -> '$load_each'(Files, again, Imports) ; '$load_each'(Files, once, Imports) ).

% The file is loaded at once.
autoload(Files) :- use_module(Files).
autoload(File, Imports) :- use_module(File, Imports).

reexport(Files) :- '$load_each'(Files, reexport, all).
reexport(File, Imports) :- '$load_each'(File, reexport, Imports).

export(Predicates) :- '$export'(Predicates).

% There is one thread, no saved state and no cross-referencer, and the library loads on demand.
thread_local(Predicates) :- dynamic(Predicates).
volatile(Predicates) :- '$indicators'(Predicates, _).
public(Predicates) :- '$indicators'(Predicates, _).
require(Predicates) :- '$indicators'(Predicates, _).

module_transparent(Predicates) :-
    '$indicators'(Predicates, Found),
    forall(( member(Module:Indicator, Found), Module \== user ),
           (   format(string(Text), "~q runs its goals in ~q: declare it a meta_predicate to use the caller's module",
                      [Indicator, Module]),
               '$warn'(Text)
           )).

prolog_load_context(Key, Value) :-
    (   nonvar(Key), \+ memberchk(Key, [module, source, file, directory, dialect]) -> domain_error(load_context_key, Key)
    ;   Key = module, '$load_module'(Value)
    ;   '$loading'(Whole, Part), file_directory_name(Part, Folder),
        member(Key-Value, [source-Whole, file-Part, directory-Folder, dialect-swi])
    ).

current_module(Module) :- '$modules'(Modules), ( var(Module) -> member(Module, Modules) ; memberchk(Module, Modules) ).

create_prolog_flag(Flag, Value, Options) :-
    '$check_options'(Options, [type(_), keep(_), access(read_write)], prolog_flag_option),
    ( memberchk(type(Type), Options), Type \== term -> must_be(Type, Value) ; true ),
    ( memberchk(keep(true), Options), current_prolog_flag(Flag, _) -> true ; set_prolog_flag(Flag, Value) ).
