% Reading whole lines and files, and Edinburgh's input and output.

:- module(readutil, [read_line_to_codes/2, read_stream_to_codes/2, read_stream_to_codes/3,
    read_file_to_codes/3, read_file_to_string/3,
    read_file_to_terms/3, read_string/3, see/1, seeing/1, seen/0, tell/1, telling/1, told/0, get0/1, get/1, put/1,
    skip/1, ttyflush/0, write_ln/1, display/1,
    read_line_to_codes/3, append/1]).

%! read_line_to_codes(+Stream, -Codes): reads a line as character codes, or gives end_of_file.
read_line_to_codes(Stream, Codes) :-
    read_line_to_string(Stream, Line), ( Line == end_of_file -> Codes = end_of_file ; string_codes(Line, Codes) ).

read_stream_to_codes(Stream, Codes) :- '$rest'(Stream, String), string_codes(String, Codes).

read_stream_to_codes(Stream, Codes, Tail) :- read_stream_to_codes(Stream, Own), append(Own, Tail, Codes).

read_string(Stream, Length, String) :-
    (   var(Length) -> '$rest'(Stream, String), string_length(String, Length)
    ;   some_codes(Length, Stream, Codes), string_codes(String, Codes)
    ).

some_codes(Count, Stream, Codes) :-
    ( Count > 0, get_code(Stream, Code), Code >= 0 -> Codes = [Code|More], Fewer is Count - 1, some_codes(Fewer, Stream, More)
    ; Codes = [] ).

read_file_to_codes(File, Codes, Options) :-
    with_tail(Options, Tail, Others), reading(File, Others, read_stream_to_codes, Own),
    ( Tail == [] -> Codes = Own ; append(Own, Tail, Codes) ).

%! read_file_to_string(+File, -String, +Options): reads a whole file as one string.
read_file_to_string(File, String, Options) :- reading(File, Options, rest_of, String).
rest_of(Stream, String) :- '$rest'(Stream, String).

%! read_file_to_terms(+File, -Terms, +Options): reads all the terms in a file.
read_file_to_terms(File, Terms, Options) :-
    with_tail(Options, Tail, Others), partition(is_for_open, Others, ForOpen, ForRead),
    reading(File, ForOpen, terms_in(ForRead), Own), append(Own, Tail, Terms).
with_tail(Options, Tail, Others) :-
    must_be(list, Options), ( selectchk(tail(Tail), Options, Others) -> true ; Tail = [], Others = Options ).
is_for_open(Option) :- memberchk(Option, [encoding(_), type(_)]).
reading(File, Options, Reader, Result) :-
    setup_call_cleanup(open(File, read, Stream, Options), call(Reader, Stream, Result), close(Stream)).
terms_in(Options, Stream, Terms) :-
    ( Options == [] -> read(Stream, Term) ; read_term(Stream, Term, Options) ),
    ( Term == end_of_file -> Terms = [] ; Terms = [Term|More], terms_in(Options, Stream, More) ).

see(Source) :- stream_for(Source, read, user_input, Stream), set_input(Stream).
tell(Sink) :- stream_for(Sink, write, user_output, Stream), set_output(Stream).

stream_for(Name, Mode, Standard, Stream) :-
    ( Name == user -> Stream = Standard ; atom(Name), \+ stream_property(_, alias(Name)) -> open(Name, Mode, Stream) ; Stream = Name ).

seeing(Stream) :- current_input(Stream).
telling(Stream) :- current_output(Stream).
seen :- current_input(Stream), close(Stream).
told :- current_output(Stream), close(Stream).

get0(Code) :- get_code(Code).
get(Code) :- get_code(Next), ( between(0, 32, Next) -> get(Code) ; Code = Next ).
skip(Wanted) :- Code is Wanted, repeat, get_code(Next), ( Next =:= Code ; Next < 0 ), !.
put(Char) :- ( atom(Char) -> put_char(Char) ; Code is Char, put_code(Code) ).
ttyflush :- flush_output(user_output).
write_ln(Term) :- writeln(Term).
display(Term) :- write_term(Term, [ignore_ops(true)]).

% The line keeps its ending. At the end of the file, Tail is [].
read_line_to_codes(Stream, Codes, Tail) :-
    get_code(Stream, Code),
    (   Code < 0 -> Codes = [], Tail = []
    ;   Code =:= 10 -> Codes = [10|Tail]
    ;   Codes = [Code|More], read_line_to_codes(Stream, More, Tail)
    ).

append(Sink) :- stream_for(Sink, append, user_output, Stream), set_output(Stream).
