% '$classes'/3 gives a character's code, and the sum of: 1 letter, 2 digit, 4 space, 8 capital, 16 small, 32 printable.

:- module(ctypes, [char_type/2, code_type/2, char_conversion/2, current_char_conversion/2, is_alnum/1, is_alpha/1,
    is_digit/1, is_lower/1, is_upper/1, is_punct/1, is_space/1, is_white/1,
    is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_graph/1, is_newline/1, is_endline/1, is_period/1, is_quote/1,
    is_endfile/1, to_lower/2, to_upper/2]).

%! char_type(?Char, ?Type): a character's class, such as alpha, digit(Weight), space, punct or upper(Lower).
char_type(Char, Type) :-
    ( var(Char) -> candidate(Type, char, Code), char_code(Char, Code) ; true ),
    '$classes'(Char, Known, Bits), is_type(Type, char, Known, Bits).

%! code_type(?Code, ?Type): as char_type/2, for a character code.
code_type(Code, Type) :-
    ( var(Code) -> candidate(Type, code, Code) ; true ),
    '$classes'(Code, Known, Bits), is_type(Type, code, Known, Bits).

is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_digit(Code) :- code_type(Code, digit).
is_lower(Code) :- code_type(Code, lower).
is_upper(Code) :- code_type(Code, upper).
is_punct(Code) :- code_type(Code, punct).
is_space(Code) :- code_type(Code, space).
is_white(Code) :- code_type(Code, white).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_graph(Code) :- code_type(Code, graph).
is_newline(Code) :- code_type(Code, newline).
is_period(Code) :- code_type(Code, period).
is_quote(Code) :- code_type(Code, quote).
is_endline(Code) :- code_type(Code, end_of_line).
is_endfile(-1).

to_lower(Code, Lower) :- '$classes'(Code, Own, _), cased(lower, Own, Lower).
to_upper(Code, Upper) :- '$classes'(Code, Own, _), cased(upper, Own, Upper).

% Where the type's argument names the character, it need not be searched for.
candidate(Type, _, Code) :-
    (   nonvar(Type), ( Type = to_lower(Other), Case = lower ; Type = to_upper(Other), Case = upper ), nonvar(Other)
    ->  '$classes'(Other, Own, _), cased(Case, Own, Code)
    ;   nonvar(Type), ( Type = upper(Other) ; Type = lower(Other) ), nonvar(Other)
    ->  '$classes'(Other, Own, _), cased(upper, Own, Upper), cased(lower, Own, Lower), sort([Upper, Lower], Codes),
        member(Code, Codes)
    ;   ( between(0, 0xD7FF, Code) ; between(0xE000, 0x10FFFF, Code) )
    ).

cased(lower, Code, Other) :- Code < 128, !, ( Code >= 0'A, Code =< 0'Z -> Other is Code + 32 ; Other = Code ).
cased(upper, Code, Other) :- Code < 128, !, ( Code >= 0'a, Code =< 0'z -> Other is Code - 32 ; Other = Code ).
cased(Case, Code, Other) :-
    char_code(Char, Code), ( Case == upper -> upcase_atom(Char, Text) ; downcase_atom(Char, Text) ),
    ( atom_length(Text, 1) -> char_code(Text, Other) ; Other = Code ).

related(Case, Form, Code, Other) :-
    cased(Case, Code, Found),
    ( nonvar(Other) -> '$classes'(Other, Found, _) ; Form == char -> char_code(Other, Found) ; Other = Found ).

converted(Other, Case, Opposite, Form, Code) :-
    ( nonvar(Other) -> '$classes'(Other, Own, _), cased(Case, Own, Code) ; related(Opposite, Form, Code, Other) ).

is_type(alnum, _, _, Bits) :- Bits /\ 3 > 0.
is_type(alpha, _, _, Bits) :- Bits /\ 1 > 0.
is_type(csym, _, Code, Bits) :- ( Bits /\ 3 > 0 -> true ; Code =:= 0'_ ).
is_type(csymf, _, Code, Bits) :- ( Bits /\ 1 > 0 -> true ; Code =:= 0'_ ).
is_type(ascii, _, Code, _) :- Code < 128.
is_type(white, _, Code, _) :- ( Code =:= 32 -> true ; Code =:= 9 ).
is_type(space, _, Code, Bits) :- Bits /\ 4 > 0, \+ between(28, 31, Code).
is_type(cntrl, _, Code, _) :- ( Code < 32 -> true ; between(127, 159, Code) ).
is_type(digit, _, Code, _) :- between(0'0, 0'9, Code).
is_type(digit(Weight), _, Code, _) :- between(0'0, 0'9, Code), Weight is Code - 0'0.
is_type(xdigit(Weight), _, Code, _) :-
    (   between(0'0, 0'9, Code) -> Weight is Code - 0'0
    ;   Small is Code \/ 32, between(0'a, 0'f, Small), Weight is Small - 0'a + 10
    ).
is_type(graph, _, _, Bits) :- Bits /\ 36 =:= 32.
is_type(print, _, _, Bits) :- Bits /\ 32 > 0.
is_type(punct, _, _, Bits) :- Bits /\ 39 =:= 32.
is_type(upper, _, _, Bits) :- Bits /\ 8 > 0.
is_type(lower, _, _, Bits) :- Bits /\ 16 > 0.
is_type(upper(Lower), Form, Code, Bits) :- Bits /\ 8 > 0, related(lower, Form, Code, Lower).
is_type(lower(Upper), Form, Code, Bits) :- Bits /\ 16 > 0, related(upper, Form, Code, Upper).
% to_lower(Other) says that this character is the small form of Other.
is_type(to_lower(Other), Form, Code, _) :- converted(Other, lower, upper, Form, Code).
is_type(to_upper(Other), Form, Code, _) :- converted(Other, upper, lower, Form, Code).
is_type(end_of_line, _, Code, _) :- ( Code =:= 10 -> true ; Code =:= 13 ).
is_type(newline, _, 10, _).
is_type(period, _, Code, _) :- memberchk(Code, `.!?`).
is_type(quote, _, Code, _) :- memberchk(Code, [34, 39, 96]).
is_type(paren, _, Code, _) :- memberchk(Code, `()[]{}`).

char_conversion(From, To) :-
    ( ( var(From) ; var(To) ) -> instantiation_error(From) ; true ),
    forall(member(Char, [From, To]), ( is_of_type(char, Char) -> true ; representation_error(character) )),
    '$convert_character'(From, To).

current_char_conversion(From, To) :-
    forall(( member(Char, [From, To]), nonvar(Char) ), ( is_of_type(char, Char) -> true ; type_error(character, Char) )),
    '$conversions'(Pairs),
    ( var(From) -> between(0, 255, Code), char_code(From, Code) ; true ),
    ( memberchk(From-Other, Pairs) -> To = Other ; To = From ).
