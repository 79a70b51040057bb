% Relations on integers.

:- module(numbers, [divmod/4, nth_integer_root_and_remainder/4, rational/1]).

divmod(Dividend, Divisor, Quotient, Remainder) :-
    must_be(integer, Dividend), must_be(integer, Divisor), Quotient is Dividend div Divisor, Remainder is Dividend mod Divisor.

nth_integer_root_and_remainder(N, Number, Root, Remainder) :-
    must_be(positive_integer, N), must_be(integer, Number),
    (   Number < 0, N mod 2 =:= 0 -> throw(error(evaluation_error(undefined), _))
    ;   Number =:= 0 -> Found = 0
    ;   Size is abs(Number), Above is 1 << (msb(Size) // N + 1), descended(Above, N, Size, Plain), Found is sign(Number) * Plain
    ),
    Root = Found, Remainder is Number - Found ^ N.

% Newton's method, from above.
descended(Guess, N, Number, Root) :-
    Next is ((N - 1) * Guess + Number // Guess ^ (N - 1)) // N, ( Next < Guess -> descended(Next, N, Number, Root) ; Root = Guess ).

% The only rational numbers here are the integers.
rational(X) :- integer(X).
