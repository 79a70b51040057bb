% Comma-separated values (RFC 4180), as a list of row(Field, …).

:- module(csv, [csv//1, csv//2, csv_read_file/2, csv_read_file/3, csv_read_stream/3, csv_read_file_row/3,
    csv_write_file/2, csv_write_file/3, csv_write_stream/3]).

%! csv_read_file(+File, -Rows): reads a CSV file as a list of row(…) terms.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).

csv_read_file(File, Rows, Options) :-
    for_file(File, Options, ForOpen, Own), read_file_to_codes(File, Codes, ForOpen), csv(Rows, Own, Codes, []).

csv_read_stream(Stream, Rows, Options) :- read_stream_to_codes(Stream, Codes), csv(Rows, Options, Codes, []).

csv_read_file_row(File, Row, Options) :-
    select_option(line(Line), Options, Others, _), csv_read_file(File, Rows, [match_arity(false)|Others]), nth1(Line, Rows, Row).

csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).

csv_write_file(File, Rows, Options) :-
    for_file(File, Options, ForOpen, Own),
    setup_call_cleanup(open(File, write, Stream, ForOpen), csv_write_stream(Stream, Rows, Own), close(Stream)).

csv_write_stream(Stream, Rows, Options) :- must_be(list, Rows), csv(Rows, Options, Codes, []), format(Stream, "~s", [Codes]).

for_file(File, Options, ForOpen, Own) :-
    must_be(list, Options), partition(subsumes_term(encoding(_)), Options, ForOpen, Given),
    ( file_name_extension(_, tsv, File) -> append(Given, [separator(0'\t)], Own) ; Own = Given ).

csv(Rows) --> csv(Rows, []).

csv(Rows, Options) -->
    {   '$check_options'(Options, [separator(_), ignore_quotes(_), strip(_), convert(_), case(_), functor(_), arity(_),
                                   match_arity(_), skip_header(_)], csv_option),
        option(separator(Separator), Options, 0',)
    },
    ( { ground(Rows) } -> written_rows(Rows, Separator) ; read_rows(Found, Separator, Options), { Rows = Found } ).

read_rows(Rows, Separator, Options) -->
    {   option(ignore_quotes(Ignores), Options, false), option(strip(Strips), Options, false),
        option(convert(Converts), Options, true), option(case(Case), Options, preserve), must_be(oneof([preserve, up, down]), Case),
        option(functor(Name), Options, row), option(arity(Arity), Options, _), option(match_arity(Matches), Options, true)
    },
    ( { option(skip_header(Lead), Options) } -> { atom_codes(Lead, Codes) }, header(Codes) ; [] ),
    rows(Rows, dialect(Separator, Ignores, Strips, Converts, Case), Name),
    { Matches == true -> maplist(check_arity(Arity), Rows) ; true }.

header(Lead) --> ( Lead -> rest_of_line, header(Lead) ; blank_lines ).
rest_of_line --> ( line_end -> [] ; [_] -> rest_of_line ; [] ).
blank_lines --> ( line_end -> blank_lines ; [] ).

check_arity(Arity, Row) :- functor(Row, _, Own), ( Own = Arity -> true ; domain_error(row_arity(Arity), Own) ).

rows([], _, _, [], []) :- !.
rows([Row|Rows], Dialect, Name) --> fields(Fields, Dialect), { Row =.. [Name|Fields] }, rows(Rows, Dialect, Name).

fields([Field|Fields], Dialect) -->
    field(Field, Dialect), { arg(1, Dialect, Separator) },
    ( [Separator] -> fields(Fields, Dialect) ; ( line_end -> [] ; \+ [_] ), { Fields = [] } ).

line_end --> ( "\r\n" -> [] ; "\n" -> [] ; "\r" ).

field(Field, dialect(Separator, Ignores, Strips, Converts, Case)) -->
    (   { Ignores == false }, padding(Strips, Separator), "\"" -> quoted(Codes), padding(Strips, Separator)
    ;   bare(Written, Separator),
        { Strips == true -> split_string(Written, "", " \t", [Text]), string_codes(Text, Codes) ; Codes = Written }
    ),
    { atom_codes(Atom, Codes), ( Converts == true, atom_number(Atom, Number) -> Field = Number ; cased(Case, Atom, Field) ) }.

padding(Strips, Separator) --> ( { Strips == true }, [Code], { Code =\= Separator, code_type(Code, white) } -> padding(Strips, Separator) ; [] ).

quoted(Codes) --> [Code], ( { Code =\= 0'" } -> more(Code, Codes) ; "\"" -> more(Code, Codes) ; { Codes = [] } ).
more(Code, [Code|Codes]) --> quoted(Codes).

bare(Codes, Separator) -->
    (   [Code], { Code =\= Separator, Code =\= 0'\n, Code =\= 0'\r } -> { Codes = [Code|More] }, bare(More, Separator)
    ;   { Codes = [] }
    ).

cased(preserve, Atom, Atom).
cased(up, Atom, Upper) :- upcase_atom(Atom, Upper).
cased(down, Atom, Lower) :- downcase_atom(Atom, Lower).

written_rows([], _) --> [].
written_rows([Row|Rows], Separator) --> { Row =.. [_|Fields] }, written_fields(Fields, Separator), "\r\n", written_rows(Rows, Separator).

written_fields([], _) --> [].
written_fields([Field|Fields], Separator) -->
    { format(codes(Codes), "~w", [Field]) },
    ( { member(Code, Codes), memberchk(Code, [Separator|`"\n\r`]) } -> "\"", doubled(Codes), "\"" ; Codes ),
    ( { Fields == [] } -> [] ; [Separator], written_fields(Fields, Separator) ).

doubled([]) --> [].
doubled([Code|Codes]) --> ( { Code =:= 0'" } -> "\"\"" ; [Code] ), doubled(Codes).
