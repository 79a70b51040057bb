% Atoms and strings. '$text'(Form, Text, Result) makes an atom (0), a string (1), codes (2) or characters (3).

:- iso((atom_length/2, atom_concat/3, sub_atom/5, atom_chars/2, atom_codes/2, char_code/2, number_chars/2,
        number_codes/2)).

'$atom_concat'(Left, Right, Whole) :- sub_atom(Whole, 0, Length, _, Left), sub_atom(Whole, Length, _, 0, Right).

'$string_concat'(Left, Right, Whole) :-
    sub_string(Whole, 0, Length, _, Left), sub_string(Whole, Length, _, 0, Right).

'$sub_atom'(Whole, Before, Length, After, Part) :-
    '$places'(Whole, Before, Length, After, Part), sub_atom(Whole, Before, Length, After, Part).

'$sub_string'(Whole, Before, Length, After, Part) :-
    '$places'(Whole, Before, Length, After, Part), sub_string(Whole, Before, Length, After, Part).

'$places'(Whole, Before, Length, After, Part) :-
    atom_length(Whole, Size),
    (   nonvar(Part) -> '$find'(Whole, Part, 0, First), '$occurrence'(Whole, Part, First, Before)
    ;   nonvar(Before) -> Most is Size - Before, between(0, Most, Length)
    ;   nonvar(Length) -> Most is Size - Length, between(0, Most, Before)
    ;   nonvar(After) -> Most is Size - After, between(0, Most, Before)
    ;   between(0, Size, Before), Most is Size - Before, between(0, Most, Length)
    ).

'$occurrence'(Whole, Part, Place, Before) :-
    From is Place + 1,
    ( '$find'(Whole, Part, From, Next) -> ( Before = Place ; '$occurrence'(Whole, Part, Next, Before) ) ; Before = Place ).

%! atom_string(?Atom, ?String): converts between an atom and a string.
atom_string(Atom, String) :- ( nonvar(Atom) -> '$text'(1, Atom, String) ; '$text'(0, String, Atom) ).
string_to_atom(String, Atom) :- ( nonvar(String) -> '$text'(0, String, Atom) ; '$text'(1, Atom, String) ).

%! string_codes(?String, ?Codes): converts between a string and a list of character codes.
string_codes(String, Codes) :- ( nonvar(String) -> '$text'(2, String, Codes) ; '$text'(1, Codes, String) ).

%! string_chars(?String, ?Chars): converts between a string and a list of characters.
string_chars(String, Chars) :- ( nonvar(String) -> '$text'(3, String, Chars) ; '$text'(1, Chars, String) ).
text_to_string(Text, String) :- '$text'(1, Text, String).

name(Term, Codes) :-
    (   nonvar(Term) -> '$text'(2, Term, Codes)
    ;   '$text'(0, Codes, Atom), ( atom_number(Atom, Number) -> Term = Number ; Term = Atom )
    ).

%! downcase_atom(+Text, -Atom): converts to lower case.
downcase_atom(Text, Atom) :- '$case'(0, Text, Atom).

%! string_lower(+Text, -String): converts to lower case.
string_lower(Text, String) :- '$case'(1, Text, String).

%! upcase_atom(+Text, -Atom): converts to upper case.
upcase_atom(Text, Atom) :- '$case'(4, Text, Atom).

%! string_upper(+Text, -String): converts to upper case.
string_upper(Text, String) :- '$case'(5, Text, String).

%! term_to_atom(?Term, ?Atom): parses an atom as a term, or writes a term as an atom.
term_to_atom(Term, Atom) :- '$term_text'(0, Term, Atom).

%! term_string(?Term, ?String): parses a string as a term, or writes a term as a string.
term_string(Term, String) :- '$term_text'(1, Term, String).
atom_to_term(Text, Term, Names) :- '$parse'(Text, Read, Found, _, []), Term = Read, Names = Found.
read_term_from_atom(Text, Term, Options) :- '$read_from'(text(Text), Term, Options).

'$term_text'(Form, Term, Text) :-
    (   nonvar(Text) -> atom_to_term(Text, Term, _)
    ;   '$lettered'(Term, Names), '$written'(Term, 5, 1200, Names, String), '$text'(Form, String, Text)
    ).

% Names A, B, … for the term's variables.
'$lettered'(Term, Names) :- term_variables(Term, Variables), '$letters'(Variables, 0, Names).

'$letters'([], _, []).
'$letters'([Variable|Variables], N, [Name=Variable|Names]) :-
    ( N < 26 -> Code is 0'A + N, char_code(Name, Code) ; '$written'('$VAR'(N), 4, 0, [], Name) ),
    Next is N + 1, '$letters'(Variables, Next, Names).
