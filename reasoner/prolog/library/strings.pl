% Text as lines, and joined from parts.

:- module(strings, [string_lines/2, atomics_to_string/2, atomics_to_string/3, sub_atom_icasechk/3,
    indent_lines/3]).

%! string_lines(?String, ?Lines): converts between a text and the list of its lines.
string_lines(String, Lines) :-
    (   nonvar(String) -> split_string(String, "\n", "", All), ( append(Found, [""], All) -> Lines = Found ; Lines = All )
    ;   must_be(list, Lines), append(Lines, [""], All), atomics_to_string(All, "\n", String)
    ).

atomics_to_string(Parts, String) :- atomic_list_concat(Parts, Atom), atom_string(Atom, String).
atomics_to_string(Parts, Separator, String) :- must_be(list, Parts), atomic_list_concat(Parts, Separator, Atom), atom_string(Atom, String).

sub_atom_icasechk(Text, Before, Part) :- downcase_atom(Text, Small), downcase_atom(Part, Wanted), sub_atom(Small, Before, _, _, Wanted), !.

indent_lines(Prefix, Text, Indented) :-
    split_string(Text, "\n", "", Lines), maplist(indented(Prefix), Lines, Longer), atomics_to_string(Longer, "\n", Indented).

indented(Prefix, Line, Longer) :- ( split_string(Line, "", " \t", [""]) -> Longer = Line ; string_concat(Prefix, Line, Longer) ).
