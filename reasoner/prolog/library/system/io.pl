% Input and output. The style of '$written'/5 adds 1 for quoted, 2 to ignore operators, 4 for numbervars, 8 for spacing.

:- iso((open/3, open/4, close/1, close/2, current_input/1, current_output/1, set_input/1, set_output/1, flush_output/0,
        flush_output/1, stream_property/2, set_stream_position/2, at_end_of_stream/0, at_end_of_stream/1, get_char/1,
        get_char/2, peek_char/1, peek_char/2, put_char/1, put_char/2, get_code/1, get_code/2, peek_code/1, peek_code/2,
        put_code/1, put_code/2, get_byte/1, get_byte/2, peek_byte/1, peek_byte/2, put_byte/1, put_byte/2, nl/0, nl/1,
        read/1, read/2, read_term/2, read_term/3, write/1, write/2, writeq/1, writeq/2, write_canonical/1,
        write_canonical/2, write_term/2, write_term/3)).
:- meta_predicate((with_output_to(?, 0))).

%! open(+File, +Mode, -Stream): opens a file to read, write or append.
open(File, Mode, Stream) :- open(File, Mode, Stream, []).

'$close'(Stream) :- close(Stream, []).
flush_output :- current_output(Stream), flush_output(Stream).
at_end_of_stream :- current_input(Stream), at_end_of_stream(Stream).

%! get_char(-Char): reads one character, or gives end_of_file.
get_char(X) :- '$get'([], char, true, X).
get_code(X) :- '$get'([], code, true, X).
get_byte(X) :- '$get'([], byte, true, X).

%! peek_char(-Char): the next character, which stays unread.
peek_char(X) :- '$get'([], char, false, X).
peek_code(X) :- '$get'([], code, false, X).
peek_byte(X) :- '$get'([], byte, false, X).
get_char(Stream, X) :- '$get'(Stream, char, true, X).
get_code(Stream, X) :- '$get'(Stream, code, true, X).
get_byte(Stream, X) :- '$get'(Stream, byte, true, X).
peek_char(Stream, X) :- '$get'(Stream, char, false, X).
peek_code(Stream, X) :- '$get'(Stream, code, false, X).
peek_byte(Stream, X) :- '$get'(Stream, byte, false, X).

put_byte(Byte) :- current_output(Stream), put_byte(Stream, Byte).
put_code(Code) :- char_code(Char, Code), put_char(Char).
put_code(Stream, Code) :- char_code(Char, Code), '$put'(Stream, Char).
put_char(Stream, Char) :- char_code(Char, _), '$put'(Stream, Char).
nl(Stream) :- '$put'(Stream, '\n').

%! tab(+Count): prints so many spaces.
tab(Count) :- N is Count, ( integer(N), N < 16 -> '$spaces'(N) ; Most is max(0, N), format("~*c", [Most, 32]) ).
tab(Stream, Count) :- N is max(0, Count), format(Stream, "~*c", [N, 32]).

'$spaces'(Count) :- ( Count > 0 -> put_char(' '), Fewer is Count - 1, '$spaces'(Fewer) ; true ).

%! writeln(+Term): prints a term, and then a new line.
writeln(Term) :- write(Term), nl.
writeln(Stream, Term) :- write(Stream, Term), nl(Stream).

%! print(+Term): as writeq/1, but portray/1 is asked first.
print(Term) :- ( '$has_hook'(portray(_)) -> '$printed'(Term, Text), write(Text) ; writeq(Term) ).
print(Stream, Term) :- ( '$has_hook'(portray(_)) -> '$printed'(Term, Text), '$put'(Stream, Text) ; writeq(Stream, Term) ).
write(Stream, Term) :- '$written'(Term, 4, 1200, [], Text), '$put'(Stream, Text).
writeq(Stream, Term) :- '$written'(Term, 5, 1200, [], Text), '$put'(Stream, Text).

%! write_canonical(+Term): prints a term with quotes and without operators.
write_canonical(Term) :- '$canonical'(Term, Text), write(Text).
write_canonical(Stream, Term) :- '$canonical'(Term, Text), '$put'(Stream, Text).

%! write_term(+Term, +Options): prints under options such as quoted(true), max_depth(N) and ignore_ops(true).
write_term(Term, Options) :- '$write_options'(Term, Options, Text), write(Text).
write_term(Stream, Term, Options) :-
    ( var(Stream) -> '$error'(instantiation_error, write_term/3) ; true ),
    '$write_options'(Term, Options, Text), '$put'(Stream, Text).

'$canonical'(Term, Text) :-
    ( ground(Term) -> Names = [] ; current_prolog_flag(iso, true) -> Names = [] ; '$lettered'(Term, Names) ),
    '$written'(Term, 3, 1200, Names, Text).

format(Template) :- format(Template, []).

%! format(+Sink, +Template, +Arguments): as format/2, to a stream, or to atom(A), string(S) or codes(Cs).
format(Sink, Template, Arguments) :-
    (   compound(Sink)
    ->  '$formatted'(Template, Arguments, Text), '$to_sink'(Sink, Text)
    ;   '$format_to'(Sink, Template, Arguments)
    ).

% The kernel defers when a directive has to run Prolog.
'$format'(Template, Arguments) :- '$plain_format'(Template, Arguments, Plain, Texts), format(Plain, Texts).
'$$formatted'(Template, Arguments, Text) :-
    '$plain_format'(Template, Arguments, Plain, Texts), '$formatted'(Plain, Texts, Text).
'$$format_to'(Stream, Template, Arguments) :-
    '$plain_format'(Template, Arguments, Plain, Texts), '$format_to'(Stream, Plain, Texts).

%! with_output_to(+Sink, :Goal): captures what Goal prints, as atom(A), string(S), codes(Cs) or chars(Cs).
with_output_to(Sink, Goal) :-
    '$capture',
    (   '$mark_catch', call(Goal), !, '$captured'(Text), '$to_sink'(Sink, Text)
    ;   ( '$ball'(Ball) -> '$captured'(_), '$rethrow'(Ball) ; '$captured'(_), fail )
    ).

'$to_sink'(Sink, Text) :-
    (   var(Sink) -> '$error'(instantiation_error, format/3)
    ;   Sink = atom(Atom) -> '$text'(0, Text, Atom)
    ;   Sink = string(String) -> String = Text
    ;   Sink = codes(Codes) -> '$text'(2, Text, Codes)
    ;   Sink = chars(Chars) -> '$text'(3, Text, Chars)
    ;   Sink = codes(Codes, Tail) -> '$text'(2, Text, Own), '$append'(Own, Tail, Codes)
    ;   '$error'(domain_error(output_sink, Sink), format/3)
    ).

%! read(-Term): reads the next term, up to its full stop, or gives end_of_file.
read(Term) :- read([], Term).
read(Stream, Term) :- '$read'(Stream, Read, _, _, []), Term = Read.
read_term(Term, Options) :- read_term([], Term, Options).

%! read_term(+Stream, -Term, +Options): reads a term under options such as variable_names(Names).
read_term(Stream, Term, Options) :- '$read_from'(stream(Stream), Term, Options).

'$read_from'(Source, Term, Options) :-
    '$need_list'(Options, read_term/3),
    forall('$member'(Option, Options), '$check_read_option'(Option)),
    ( memberchk(double_quotes(Quotes), Options) -> true ; Quotes = [] ),
    ( memberchk(syntax_errors(Action), Options) -> true ; Action = error ),
    '$read_despite'(Action, Source, Read, Names, Singletons, Quotes),
    term_variables(Read, Variables),
    '$read_options'(Options, [variables(Variables), variable_names(Names), singletons(Singletons)]),
    Term = Read.

'$read_despite'(Action, Source, Read, Names, Singletons, Quotes) :-
    (   '$mark_catch',
        (   Source = stream(Stream) -> '$read'(Stream, Read, Names, Singletons, Quotes)
        ;   Source = text(Text), '$parse'(Text, Read, Names, Singletons, Quotes)
        ),
        !
    ;   '$ball'(Ball),
        ( Action \== error, Ball = error(syntax_error(_), _) -> true ; throw(Ball) ),
        Action \== quiet, print_message(error, Ball),
        Action == dec10, Source = stream(_), '$read_despite'(Action, Source, Read, Names, Singletons, Quotes)
    ).

'$check_read_option'(Option) :-
    (   var(Option) -> '$error'(instantiation_error, read_term/3)
    ;   memberchk(Option, [variables(_), variable_names(_), singletons(_)]) -> true
    ;   current_prolog_flag(iso, false), ground(Option), '$read_setting'(Option) -> true
    ;   '$error'(domain_error(read_option, Option), read_term/3)
    ).

'$read_setting'(double_quotes(Quotes)) :- memberchk(Quotes, [string, codes, chars, atom]).
'$read_setting'(syntax_errors(Action)) :- memberchk(Action, [error, fail, quiet, dec10]).
'$read_setting'(module(user)).
'$read_setting'(back_quotes(codes)).
'$read_setting'(cycles(false)).
'$read_setting'(dotlists(false)).
'$read_setting'(var_prefix(false)).

'$read_options'([], _).
'$read_options'([Option|Options], Found) :-
    functor(Option, Name, Arity), functor(General, Name, Arity),
    ( memberchk(General, Found) -> Option = General ; true ),
    '$read_options'(Options, Found).
