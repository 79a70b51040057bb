% The entry of a script: main/0 gives the command line's arguments to the program's main/1.

:- module(main, [main/0, argv_options/3]).

main :-
    '$load_module'(Module),
    (   '$predicates'(Module, main, 1) -> current_prolog_flag(argv, Arguments), call(Module:main(Arguments))
    ;   throw(error(existence_error(procedure, main/0), main/0))
    ).

% --name=value gives name(Value), --name and -n give true, --no-name false. All after `--` is positional.
argv_options([], [], []).
argv_options([Argument|Arguments], Positional, Options) :-
    (   Argument == (--) -> Positional = Arguments, Options = []
    ;   atom_concat(--, Long, Argument)
    ->  long_option(Long, Option), Options = [Option|More], argv_options(Arguments, Positional, More)
    ;   atom_chars(Argument, [-, Letter|Letters]), maplist(is_letter, [Letter|Letters])
    ->  foldl(switch, [Letter|Letters], Options, More), argv_options(Arguments, Positional, More)
    ;   Positional = [Argument|Rest], argv_options(Arguments, Rest, Options)
    ).

is_letter(Char) :- char_type(Char, alpha).

switch(Letter, [Option|Options], Options) :- Option =.. [Letter, true].

long_option(Text, Option) :-
    (   sub_atom(Text, Before, 1, After, =)
    ->  sub_atom(Text, 0, Before, _, Written), sub_atom(Text, _, After, 0, Given),
        ( atom_number(Given, Value) -> true ; Value = Given )
    ;   atom_concat('no-', Written, Text) -> Value = false
    ;   Written = Text, Value = true
    ),
    atomic_list_concat(Words, -, Written), atomic_list_concat(Words, '_', Name), Option =.. [Name, Value].
