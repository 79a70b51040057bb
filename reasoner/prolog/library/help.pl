% The manual of the library, which prolog/manual.py gathers from its comments.

:- module(help, [help/1, apropos/1]).

%! help(+What): describes the library's predicate Name/Arity or Name//Arity, or all that have a Name.
help(What) :-
    (   atom(What) -> Name = What
    ;   What = Name/Arity, atom(Name), integer(Arity) -> true
    ;   What = Name//Written, atom(Name), integer(Written) -> Arity is Written + 2
    ;   var(What) -> instantiation_error(What)
    ;   type_error(predicate_indicator, What)
    ),
    '$help'(Name, Arity, Text), writeln(Text).

%! apropos(+Words): lists the library's predicates whose names or descriptions have these words.
apropos(Words) :- text_to_string(Words, String), '$apropos'(String, Text), writeln(Text).
