% The names of files. builtins/files.py has what touches the files themselves.

:- module(files, [absolute_file_name/2, absolute_file_name/3, is_absolute_file_name/1, file_base_name/2,
    file_directory_name/2, file_name_extension/3, directory_file_path/3, shell/1,
    copy_file/2, make_directory_path/1, directory_member/3, tmp_file_stream/3, wildcard_match/2]).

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

copy_file(From, To) :-
    ( exists_directory(To) -> file_base_name(From, Base), directory_file_path(To, Base, Path) ; Path = To ),
    absolute_file_name(From, Origin), ( absolute_file_name(Path, Origin) -> permission_error(overwrite, file, To) ; true ),
    setup_call_cleanup(open(From, read, In, [type(binary)]),
                       setup_call_cleanup(open(Path, write, Out, [type(binary)]), copy_stream_data(In, Out), close(Out)),
                       close(In)).

make_directory_path(Folder) :-
    ( exists_directory(Folder) -> true ; file_directory_name(Folder, Parent), make_directory_path(Parent), make_directory(Folder) ).

%! directory_member(+Folder, -Path, +Options): each entry of a folder. Options are recursive(true), extensions(List) and matches(Pattern).
directory_member(Folder, Path, Options) :-
    '$check_options'(Options, [recursive(_), extensions(_), matches(_)], directory_member_option),
    directory_files(Folder, Names), member(Name, Names), Name \== '.', Name \== '..', directory_file_path(Folder, Name, Own),
    (   ( option(extensions(Wanted), Options) -> file_name_extension(_, Extension, Name), memberchk(Extension, Wanted) ; true ),
        ( option(matches(Pattern), Options) -> wildcard_match(Pattern, Name) ; true ),
        Path = Own
    ;   option(recursive(true), Options), exists_directory(Own), directory_member(Own, Path, Options)
    ).

tmp_file_stream(Encoding, File, Stream) :-
    tmp_file(stream, File), ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    open(File, write, Stream, [Option]).

%! wildcard_match(+Pattern, +Text): matches with ?, *, [a-z] and {one,other}.
wildcard_match(Pattern, Text) :- string_chars(Pattern, Signs), string_chars(Text, Chars), matches(Signs, Chars), !.

matches([], []).
matches([Sign|Signs], Chars) :-
    (   Sign == (*) -> append(_, Rest, Chars), matches(Signs, Rest)
    ;   Sign == '{', append(Inner, ['}'|After], Signs)
    ->  string_chars(Choices, Inner), split_string(Choices, ",", "", Parts), member(Part, Parts), string_chars(Part, Own),
        append(Own, After, All), matches(All, Chars)
    ;   Chars = [Char|Rest],
        (   Sign == '[', append(Set, [']'|After], Signs) -> once(in_set(Set, Char))
        ;   Sign == (\), Signs = [Next|After] -> Char == Next
        ;   After = Signs, ( Sign == (?) -> true ; Sign == Char )
        ),
        matches(After, Rest)
    ).

in_set(Set, Char) :-
    (   Set = [Low, -, High|Others] -> ( Low @=< Char, Char @=< High ; in_set(Others, Char) )
    ;   Set = [One|Others], ( One == Char ; in_set(Others, Char) )
    ).
