% Output that has to run the program: portray/1, and the directives ~p, ~W and ~@ of format/2.

:- module(printing, ['$printed'/2, '$portrayed'/4, '$plain_format'/4]).

'$printed'(Term, Text) :- '$portrayed'(Term, Shown, Names, []), '$written'(Shown, 5, 1200, Names, Text).

% Each part that portray/1 prints gives way to a variable, whose name is what it printed.
'$portrayed'(Term, Shown, Names, Tail) :-
    (   var(Term) -> Shown = Term, Names = Tail
    ;   with_output_to(string(Text), \+ \+ user:portray(Term)) -> Names = [Text=Shown|Tail]
    ;   Term = [_|_] -> portrayed_items(Term, Shown, Names, Tail)
    ;   compound(Term), Term =.. [Name, First|Others]
    ->  portrayed_items([First|Others], Parts, Names, Tail), Shown =.. [Name|Parts]
    ;   Shown = Term, Names = Tail
    ).

portrayed_items(List, Shown, Names, Tail) :-
    (   List == [] -> Shown = [], Names = Tail
    ;   nonvar(List), List = [X|Xs]
    ->  Shown = [Y|Ys], '$portrayed'(X, Y, Names, Middle), portrayed_items(Xs, Ys, Middle, Tail)
    ;   '$portrayed'(List, Shown, Names, Tail)
    ).

% The same output from a template in which those three directives have become ~s.
'$plain_format'(Template, Given, Plain, Texts) :-
    ( is_list(Given) -> Arguments = Given ; Arguments = [Given] ),
    '$text'(3, Template, Chars), rewritten(Chars, Arguments, New, Texts), string_chars(Plain, New).

rewritten([], Arguments, [], Arguments).
rewritten([Char|Chars], Arguments, [Char|New], Texts) :-
    (   Char == (~) -> directive(Chars, Arguments, New, Texts) ; rewritten(Chars, Arguments, New, Texts) ).

directive([], Arguments, [], Arguments).
directive([Char|Chars], Arguments, New, Texts) :-
    (   Char == '`', Chars = [Fill|Rest] -> New = [Char, Fill|More], directive(Rest, Arguments, More, Texts)
    ;   Char == (*) -> taken(Arguments, Count, Others), New = [Char|More], Texts = [Count|Later], directive(Chars, Others, More, Later)
    ;   ( Char == (:) ; char_type(Char, digit) ) -> New = [Char|More], directive(Chars, Arguments, More, Texts)
    ;   memberchk(Char, [~, n, 'N', t, '|', +]) -> New = [Char|More], rewritten(Chars, Arguments, More, Texts)
    ;   taken(Arguments, Argument, Others),
        text_for(Char, Argument, Others, Letter, Text, Rest),
        New = [Letter|More], Texts = [Text|Later], rewritten(Chars, Rest, More, Later)
    ).

text_for(p, Term, Rest, s, Text, Rest) :- !, with_output_to(string(Text), print(Term)).
text_for(@, Goal, Rest, s, Text, Rest) :- !, with_output_to(string(Text), ignore(\+ user:Goal)).
text_for('W', Term, Others, s, Text, Rest) :- !, taken(Others, Options, Rest), '$write_options'(Term, Options, Text).
text_for(Letter, Argument, Rest, Letter, Argument, Rest).

taken(Arguments, First, Rest) :- ( Arguments = [First|Rest] -> true ; throw(error(format('too few arguments'), _)) ).
