% Edinburgh's formatted output: %w, %d, %p and %s take a value; %8l, %8r and %8c align one; %n is a code, %r repeats.

:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

writef(Template) :- writef(Template, []).
writef(Template, Values) :- must_be(list, Values), atom_chars(Template, Chars), written(Chars, Values).

swritef(String, Template) :- swritef(String, Template, []).
swritef(String, Template, Values) :- with_output_to(string(String), writef(Template, Values)).

written([], _).
written([Char|Chars], Values) :-
    (   Char == '%', directive(Chars, Rest, Values, Others) -> written(Rest, Others)
    ;   Char == (\), escape(Chars, Rest, Meant) -> put_char(Meant), written(Rest, Values)
    ;   put_char(Char), written(Chars, Values)
    ).

directive([w|Rest], Rest, [Term|Values], Values) :- write(Term).
directive([d|Rest], Rest, [Term|Values], Values) :- write(Term).
directive([p|Rest], Rest, [Term|Values], Values) :- print(Term).
directive([s|Rest], Rest, [Codes|Values], Values) :- format("~s", [Codes]).
directive([n|Rest], Rest, [Code|Values], Values) :- put(Code).
directive([r|Rest], Rest, [Term, Count|Values], Values) :- forall(between(1, Count, _), write(Term)).
directive([f|Rest], Rest, Values, Values) :- ttyflush.
directive(Chars, Rest, [Term|Values], Values) :-
    number_at(Chars, Width, [Side|Rest]), format(string(Text), "~w", [Term]), string_length(Text, Length),
    Spare is max(0, Width - Length), downcase_atom(Side, Letter), before(Letter, Spare, Before),
    tab(Before), write(Text), tab(Spare - Before).

before(l, _, 0).
before(r, Spare, Spare).
before(c, Spare, Half) :- Half is Spare // 2.

escape([Letter|Rest], Rest, Char) :- memberchk(Letter-Char, [n-'\n', l-'\n', r-'\r', t-'\t', (\)-(\), '%'-'%']).
escape(Chars, Rest, Char) :- number_at(Chars, Code, Rest), char_code(Char, Code).

number_at(Chars, Number, Rest) :- digits(Chars, [Digit|Digits], Rest), number_chars(Number, [Digit|Digits]).

digits(Chars, Digits, Rest) :-
    ( Chars = [Char|More], char_type(Char, digit) -> Digits = [Char|Others], digits(More, Others, Rest) ; Digits = [], Rest = Chars ).
