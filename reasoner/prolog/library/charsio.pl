% Reading from, and writing to, lists of codes. The names with `chars` are older, and mean codes too.

:- module(charsio, [format_to_codes/3, format_to_chars/3, write_to_codes/2, write_to_chars/2, write_term_to_codes/3,
    with_output_to_codes/2, with_output_to_chars/2, atom_to_chars/2, number_to_chars/2, read_from_codes/2,
    read_from_chars/2, read_term_from_codes/3, read_term_from_chars/3, open_codes_stream/2, open_chars_stream/2]).

:- meta_predicate((with_output_to_codes(0, ?), with_output_to_chars(0, ?))).

format_to_codes(Template, Arguments, Codes) :- format(codes(Codes), Template, Arguments).
write_to_codes(Term, Codes) :- format(codes(Codes), "~w", [Term]).
write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), "~W", [Term, Options]).
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).
read_from_codes(Codes, Term) :- read_term_from_atom(Codes, Term, []).
read_term_from_codes(Codes, Term, Options) :- read_term_from_atom(Codes, Term, Options).
open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).

format_to_chars(Template, Arguments, Codes) :- format_to_codes(Template, Arguments, Codes).
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
atom_to_chars(Atom, Codes) :- write_to_codes(Atom, Codes).
number_to_chars(Number, Codes) :- write_to_codes(Number, Codes).
with_output_to_chars(Goal, Codes) :- with_output_to_codes(Goal, Codes).
read_from_chars(Codes, Term) :- read_from_codes(Codes, Term).
read_term_from_chars(Codes, Term, Options) :- read_term_from_codes(Codes, Term, Options).
open_chars_stream(Codes, Stream) :- open_codes_stream(Codes, Stream).
