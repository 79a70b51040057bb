% The less common ways to read and write.

:- module(streams, [read_string/5, copy_stream_data/2, term_string/3, get0/2, get/2, put/2, skip/2]).

% The text up to one of Separators, without Padding at its ends. Separator is the code found, or -1.
read_string(Stream, Separators, Padding, Separator, String) :-
    string_codes(Separators, Stops), string_codes(Padding, Skipped), after_padding(Stream, Skipped, First),
    codes_until(First, Stream, Stops, Found, Codes), split_string(Codes, "", Padding, [Text]), Separator = Found, String = Text.

after_padding(Stream, Skipped, Code) :- get_code(Stream, Next), ( memberchk(Next, Skipped) -> after_padding(Stream, Skipped, Code) ; Code = Next ).

codes_until(Code, Stream, Stops, Stop, Codes) :-
    (   ( Code < 0 ; memberchk(Code, Stops) ) -> Stop = Code, Codes = []
    ;   Codes = [Code|More], get_code(Stream, Next), codes_until(Next, Stream, Stops, Stop, More)
    ).

copy_stream_data(From, To) :-
    ( stream_property(From, type(binary)) -> copy_bytes(From, To) ; '$rest'(From, Text), write(To, Text) ).

copy_bytes(From, To) :- get_byte(From, Byte), ( Byte < 0 -> true ; put_byte(To, Byte), copy_bytes(From, To) ).

term_string(Term, String, Options) :-
    ( nonvar(String) -> read_term_from_atom(String, Term, Options) ; '$write_options'(Term, [quoted(true)|Options], String) ).

get0(Stream, Code) :- get_code(Stream, Code).
get(Stream, Code) :- get_code(Stream, Next), ( between(0, 32, Next) -> get(Stream, Code) ; Code = Next ).
put(Stream, Char) :- ( atom(Char) -> put_char(Stream, Char) ; Code is Char, put_code(Stream, Code) ).
skip(Stream, Char) :- ( atom(Char) -> char_code(Char, Code) ; Code is Char ), repeat, get_code(Stream, Next), ( Next =:= Code ; Next < 0 ), !.
