% Messages. A program words its own with prolog:message//1, and takes any over with message_hook/3.

:- module(messages, [print_message/2, print_message_lines/3, message_to_string/2]).

print_message(Kind, Message) :-
    must_be(nonvar, Kind), lines_of(Message, Lines),
    (   '$has_hook'(user:message_hook(_, _, _)), user:message_hook(Message, Kind, Lines) -> true
    ;   opening(Kind, Opening) -> print_message_lines(user_error, Opening, Lines)
    ;   true
    ).

opening(error, 'error: ').
opening(warning, 'warning: ').
opening(informational, '% ').
opening(information, '% ').
opening(help, '').

lines_of(Message, Lines) :-
    (   nonvar(Message), '$has_hook'(prolog:message(_, _, _)), '$described'(prolog, message(_, _, _), prolog, _, _),
        prolog:message(Message, Own, [])
    ->  Lines = Own
    ;   nonvar(Message), Message = format(Template, Arguments) -> Lines = [Template-Arguments]
    ;   nonvar(Message), Message = error(_, _) -> '$message'(Message, Text), Lines = ['~s'-[Text]]
    ;   term_string(Message, Text), Lines = ['~s'-[Text]]
    ).

print_message_lines(Stream, Given, Lines) :-
    ( Given = kind(Kind) -> ( opening(Kind, Opening) -> true ; Opening = '' ) ; format(string(Opening), Given, []) ),
    text_of(Lines, Opening, Text),
    ( Lines = [First|_], First == at_same_line -> true ; write(Stream, Opening) ),
    write(Stream, Text),
    ( last(Lines, Last), Last == flush -> flush_output(Stream) ; nl(Stream) ).

message_to_string(Message, Text) :- lines_of(Message, Lines), text_of(Lines, '', Text).

text_of(Lines, Opening, Text) :- must_be(list, Lines), with_output_to(string(Text), maplist(write_part(Opening), Lines)).

write_part(Opening, Part) :-
    (   var(Part) -> instantiation_error(Part)
    ;   Part == nl -> nl, write(Opening)
    ;   memberchk(Part, [flush, at_same_line]) -> true
    ;   ( Part = Template-Arguments ; Part = ansi(_, Template, Arguments) ) -> format(Template, Arguments)
    ;   Part = url(Place) -> write(Place)
    ;   format(Part, [])
    ).
