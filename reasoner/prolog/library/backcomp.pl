% Names from earlier versions of SWI-Prolog and from DEC-10 Prolog, which textbooks still use.

:- module(backcomp, [flush/0, concat/3, merge/3, merge_set/3, checklist/2, sublist/3, sformat/3, string_to_list/2,
    free_variables/2, 'C'/3, reconsult/1, unknown/2,
    displayq/1, hash_term/2, proper_list/1, substring/4, sformat/2]).

:- meta_predicate((checklist(1, ?), sublist(1, ?, ?), reconsult(:))).

flush :- flush_output.
concat(Left, Right, Whole) :- atom_concat(Left, Right, Whole).
checklist(Goal, List) :- maplist(Goal, List).
sublist(Test, List, Kept) :- include(Test, List, Kept).
sformat(String, Template, Arguments) :- format(string(String), Template, Arguments).
string_to_list(String, Codes) :- string_codes(String, Codes).
free_variables(Term, Variables) :- term_variables(Term, Variables).
'C'([Item|Rest], Item, Rest).
reconsult(Files) :- consult(Files).

merge_set(One, Other, Union) :- ord_union(One, Other, Union).

merge([], Ys, Ys).
merge([X|Xs], Others, Merged) :-
    (   Others = [Y|Ys], Y @< X -> Merged = [Y|Rest], merge([X|Xs], Ys, Rest)
    ;   Merged = [X|Rest], merge(Xs, Others, Rest)
    ).

% DEC-10 Prolog calls the flag's value `error` trace.
unknown(Old, New) :-
    current_prolog_flag(unknown, Now), ( Now == error -> Old = trace ; Old = Now ),
    ( New == trace -> set_prolog_flag(unknown, error) ; set_prolog_flag(unknown, New) ).

displayq(Term) :- write_term(Term, [ignore_ops(true), quoted(true)]).
hash_term(Term, Hash) :- term_hash(Term, Hash).
proper_list(Term) :- is_list(Term).
sformat(String, Template) :- format(string(String), Template, []).
substring(String, Start, Length, Part) :- Before is Start - 1, sub_string(String, Before, Length, _, Part).
