% The names of files. builtins/files.py has what touches the files themselves.

:- module(files, [absolute_file_name/2, absolute_file_name/3, is_absolute_file_name/1, file_base_name/2,
    file_directory_name/2, file_name_extension/3, directory_file_path/3, shell/1]).

absolute_file_name(Name, Path) :- absolute_file_name(Name, Path, []).

absolute_file_name(Name, Path, Options) :-
    '$check_options'(Options, [extensions(_), file_type(_), access(_), relative_to(_), file_errors(error), file_errors(fail),
                               solutions(first), solutions(all), expand(false)], absolute_file_name_option),
    findall(Found, candidate(Name, Options, Found), All), list_to_set(All, Paths),
    (   Paths == [] -> \+ option(file_errors(fail), Options), existence_error(source_sink, Name)
    ;   option(solutions(all), Options) -> member(Path, Paths)
    ;   Paths = [Path|_]
    ).

candidate(Name, Options, Path) :-
    (   option(relative_to(Given), Options) -> ( exists_file(Given) -> file_directory_name(Given, Folder) ; Folder = Given )
    ;   prolog_load_context(directory, Folder) -> true
    ;   Folder = ''
    ),
    option(file_type(Type), Options, txt), option(access(Access), Options, none),
    ( option(extensions(Extensions), Options) -> true ; extensions(Type, Extensions) -> true ; domain_error(file_type, Type) ),
    '$file_places'(Name, Folder, Places), member(Place, Places), member(Extension, Extensions),
    file_name_extension(Place, Extension, Path),
    ( Type == directory -> exists_directory(Path) ; Access == none -> true ; \+ exists_directory(Path) ),
    access_file(Path, Access).

extensions(txt, ['']).
extensions(directory, ['']).
extensions(prolog, [pl, prolog, '']).
extensions(source, [pl, prolog, '']).

is_absolute_file_name(Name) :- atomic(Name), sub_atom(Name, 0, 1, _, /).

file_base_name(Path, Base) :- parts(Path, Parts), last(Parts, Base).

file_directory_name(Path, Folder) :-
    parts(Path, Parts), once(append(Before, [_], Parts)),
    (   Before == [], \+ is_absolute_file_name(Path) -> Folder = '.'
    ;   ( Before == [] ; Before == [''] ) -> Folder = (/)
    ;   atomic_list_concat(Before, /, Folder)
    ).

% A slash at the end makes no part.
parts(Path, Parts) :- must_be(nonvar, Path), atomic_list_concat(All, /, Path), ( append([X|Xs], [''], All) -> Parts = [X|Xs] ; Parts = All ).

file_name_extension(Base, Extension, Name) :-
    (   var(Name)
    ->  dotted(Extension, Ending), ( atom_concat(_, Ending, Base) -> atom_string(Name, Base) ; atom_concat(Base, Ending, Name) )
    ;   nonvar(Extension), Extension \== '' -> dotted(Extension, Ending), atom_concat(Base, Ending, Name)
    ;   atomic_list_concat(Parts, '.', Name), append([X|Xs], [Last], Parts), \+ sub_atom(Last, _, _, _, /)
    ->  atomic_list_concat([X|Xs], '.', Base), Extension = Last
    ;   atom_string(Base, Name), Extension = ''
    ).

dotted(Extension, Ending) :-
    ( ( atom_length(Extension, 0) ; sub_atom(Extension, 0, 1, _, '.') ) -> Ending = Extension ; atom_concat('.', Extension, Ending) ).

directory_file_path(Folder, File, Path) :-
    (   var(Folder), var(File) -> file_directory_name(Path, Folder), file_base_name(Path, File)
    ;   nonvar(File), ( is_absolute_file_name(File) ; Folder == '.' ) -> Path = File
    ;   var(Folder) -> atom_concat(/, File, Ending), atom_concat(Folder, Ending, Path)
    ;   sub_atom(Folder, _, 1, 0, /) -> atom_concat(Folder, File, Path)
    ;   atom_concat(Folder, /, Start), atom_concat(Start, File, Path)
    ).

shell(Command) :- shell(Command, 0).
