% Finding and counting the parts of a term. The `_term` forms unify, and the `_var` forms compare.

:- module(occurs, [contains_term/2, contains_var/2, free_of_term/2, free_of_var/2, occurrences_of_term/3, occurrences_of_var/3]).

contains_term(Part, Term) :- sub_term(Part, Term), !.
contains_var(Part, Term) :- sub_var(Part, Term).
free_of_term(Part, Term) :- \+ sub_term(Part, Term).
free_of_var(Part, Term) :- \+ sub_var(Part, Term).
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).
occurrences_of_var(Part, Term, Count) :- aggregate_all(count, ( sub_term(Other, Term), Other == Part ), Count).
