% A line of typing as a list of words, as dialogue programs read it.

:- module(readln, [readln/1, readln/2]).

%! readln(-Words): reads a line as atoms and numbers. Each mark of punctuation is a word.
readln(Words) :- readln(Words, _).

% Last is the code that ended the line.
readln(Words, Last) :-
    get_code(First), line(First, Codes, End), words(Codes, Found),
    ( End < 0, Found == [] -> Words = [end_of_file] ; Words = Found ), Last = End.

line(Code, Codes, End) :-
    ( ( Code < 0 ; Code =:= 10 ) -> Codes = [], End = Code ; Codes = [Code|More], get_code(Next), line(Next, More, End) ).

words([], []).
words([Code|Codes], Words) :-
    (   Code =< 32 -> words(Codes, Words)
    ;   ( number_part([Code|Codes], Part, Rest) -> true ; name_part([Code|Codes], Part, Rest), Part \== [] -> true ; Part = [Code], Rest = Codes ),
        name(Word, Part), Words = [Word|More], words(Rest, More)
    ).

number_part(Codes, Part, Rest) :-
    run(digit, Codes, Whole, After), Whole \== [],
    ( After = [0'.|Next], run(digit, Next, Fraction, Rest), Fraction \== [] -> append(Whole, [0'.|Fraction], Part) ; Part = Whole, Rest = After ).

name_part(Codes, Part, Rest) :- run(csym, Codes, Part, Rest).

run(Type, Codes, Run, Rest) :-
    ( Codes = [Code|More], code_type(Code, Type) -> Run = [Code|Others], run(Type, More, Others, Rest) ; Run = [], Rest = Codes ).
