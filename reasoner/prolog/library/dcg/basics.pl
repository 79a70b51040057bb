:- module(basics, [string//1, string_without//2, white//0, whites//0, blank//0, blanks//0, blanks_to_nl//0, nonblank//1,
    nonblanks//1, digit//1, digits//1, integer//1, float//1, number//1, xdigit//1, xdigits//1, xinteger//1, eos//0,
    eol//0, remainder//1, alpha_to_lower//1, atom//1, csym//1, csyms//1]).

string([]) --> [].
string([C|Cs]) --> [C], string(Cs).

% The text may be codes or characters. What is taken from it comes back in the same form.
code_of(C, Code) :- ( atom(C) -> atom_length(C, 1), char_code(C, Code) ; integer(C), Code = C ).
exactly(Code) --> [C], { var(C) -> C = Code ; code_of(C, Code) }.

%! string_without(+Ends, -Codes)//: as many characters as come before one of Ends.
string_without(Ends, Codes, List, Rest) :-
    ( var(Codes) -> '$span'(Ends, 0, List, Codes, More, Middle) ; More = Codes, Middle = List ),
    string_codes(Ends, Stops), until(Stops, More, Middle, Rest).

until(Stops, [C|Cs]) -->
    [C], { ( atom(C), atom_length(C, 1) -> char_code(C, Code) ; Code = C ), \+ memberchk(Code, Stops) }, !, until(Stops, Cs).
until(_, []) --> [].

of_type(Type, C) --> [C], { nonvar(C), code_type(C, Type) }.

all_of_type(Type, [C|Cs]) --> of_type(Type, C), !, all_of_type(Type, Cs).
all_of_type(_, []) --> [].

white --> of_type(white, _).
whites --> all_of_type(white, _).
blank --> of_type(space, _).

%! blanks//: skips any white space.
blanks --> all_of_type(space, _).
nonblank(C) --> of_type(graph, C).
nonblanks(Codes) --> all_of_type(graph, Codes).
csym(C) --> of_type(csym, C).
csyms(Codes) --> all_of_type(csym, Codes).

blanks_to_nl --> ( exactly(0'\n) -> [] ; blank -> blanks_to_nl ; eos ).

digit(C) --> [C], { integer(C) -> C >= 0'0, C =< 0'9 ; code_of(C, Code), Code >= 0'0, Code =< 0'9 }.

%! digits(?Codes)//: as many decimal digits as there are.
digits(Codes, List, Rest) :- var(Codes), !, '$span'("0123456789", 1, List, Codes, [], Left), Rest = Left.
digits([C|Cs]) --> digit(C), !, digits(Cs).
digits([]) --> [].

signed_digits(Codes, Tail) -->
    ( exactly(0'-) -> { Codes = [0'-|More] } ; ( exactly(0'+) -> [] ; [] ), { Codes = More } ),
    digit_codes(More, Tail).
digit_codes(Codes, Tail) --> digit(D), digits(Ds), { maplist(code_of, [D|Ds], Own), append(Own, Tail, Codes) }.

%! integer(?Integer)//: an integer, with an optional sign.
integer(N, Codes, Rest) :- nonvar(N), var(Codes), !, atom(N, Codes, Rest).
integer(N) -->
    ( digit(D) -> { Sign = 1 } ; exactly(0'-) -> { Sign = -1 }, digit(D) ; exactly(0'+), { Sign = 1 }, digit(D) ),
    { code_of(D, Code), First is Code - 0'0 }, more_digits(First, Size), { N is Sign * Size }.

% Arithmetic is quick only while the number is small.
more_digits(SoFar, Size, List, Rest) :-
    (   nonvar(List), List = [C|Cs], integer(C), SoFar < 1 << 50
    ->  (   C >= 0'0, C =< 0'9 -> Next is 10 * SoFar + C - 0'0, more_digits(Next, Size, Cs, Rest)
        ;   Size = SoFar, Rest = List
        )
    ;   digits(Ds, List, Rest),
        ( Ds == [] -> Size = SoFar ; number_string(Low, Ds), length(Ds, Count), Size is SoFar * 10 ^ Count + Low )
    ).

%! number(?Number)//: an integer or a float.
number(N, Codes, Rest) :- nonvar(N), var(Codes), !, atom(N, Codes, Rest).
number(N) -->
    signed_digits(Codes, Fraction),
    ( exactly(0'.), digit_codes(Ds, Exponent) -> { Fraction = [0'.|Ds] } ; { Fraction = Exponent } ),
    ( ( exactly(0'e) ; exactly(0'E) ), signed_digits(Power, []) -> { Exponent = [0'e|Power] } ; { Exponent = [] } ),
    { number_codes(N, Codes) }.

float(X, Codes, Rest) :- nonvar(X), var(Codes), !, atom(X, Codes, Rest).
float(X) --> number(N), { X is float(N) }.

xdigit(Weight) --> of_type(xdigit(Weight), _).

xdigits([W|Ws]) --> xdigit(W), !, xdigits(Ws).
xdigits([]) --> [].

xinteger(N, Codes, Rest) :- integer(N), var(Codes), !, format(codes(Codes, Rest), "~16r", [N]).
xinteger(N) --> xdigit(W), xdigits(Ws), { foldl(shifted, Ws, W, N) }.

shifted(Weight, Old, New) :- New is Old * 16 + Weight.

%! eos//: the end of the text.
eos([], []).
eol --> ( exactly(0'\n) -> [] ; exactly(0'\r), exactly(0'\n) -> [] ; eos ).

%! remainder(?Rest)//: all that is left.
remainder(Rest, Rest, []).

alpha_to_lower(Lower) --> of_type(alpha, C), { code_type(Lower, to_lower(C)) }.

atom(Term, Codes, Rest) :- nonvar(Term), format(codes(Codes, Rest), "~w", [Term]).
