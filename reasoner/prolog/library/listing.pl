:- module(listing, [listing/0, listing/1, portray_clause/1, portray_clause/2,
    portray_clause/3]).

:- meta_predicate((listing(:))).

listing :- forall('$predicates'(user, Name, Arity), list_predicate(user, Name, Arity)).

%! listing(+What): prints the clauses of Name or Name/Arity.
listing(Qualified) :-
    strip_module(Qualified, Module, Wanted),
    (   is_list(Wanted) -> forall(member(One, Wanted), listing(Module:One))
    ;   ( Wanted = Name/Arity -> true ; Wanted = Name//Written -> Arity is Written + 2 ; Name = Wanted ),
        ( \+ '$predicates'(Module, Name, Arity) -> existence_error(procedure, Wanted) ; true ),
        forall('$predicates'(Module, Name, Arity), list_predicate(Module, Name, Arity))
    ).

list_predicate(Module, Name, Arity) :-
    functor(Head, Name, Arity),
    ( predicate_property(Module:Head, dynamic) -> format(":- dynamic ~q/~d.~n~n", [Name, Arity]) ; true ),
    (   predicate_property(Module:Head, foreign)
    ->  format("% ~q/~d is written in Python.~n", [Name, Arity])
    ;   forall(( clause(Module:Head, Body), '$clause_place'(Source, Line) ), list_clause(Head, Body, Source, Line))
    ),
    nl.

% A clause has the names that its variables have in its file, if it still stands there as it was loaded.
list_clause(Head, ::(_, Number, Heads, _, Body), _, _) :- !,
    % A probabilistic clause is stored once for each head, and listed with the first that is this predicate's.
    functor(Head, Name, Arity), functor(Own, Name, Arity),
    (   once(nth1(First, Heads, _-Own)), First < Number -> true
    ;   \+ \+ ( variable_names(Heads-Body, Names), list_chances(Heads, Body, Names) )
    ).
list_clause(Head, Body, Source, Line) :-
    ( Body == true -> Clause = Head ; Clause = (Head :- Body) ),
    (   \+ ground(Clause), '$as_written'(Source, Line, Written, Given), Written =@= Clause
    ->  term_variables(Written, All), foldl(anonymous, All, [], Others), append(Given, Others, Names),
        write_clause(Written, Names)
    ;   portray_clause((Head :- Body))
    ).

list_chances(Heads, Body, Names) :-
    forall(nth1(Place, Heads, Stored-Head),
           ( ( Place > 1 -> write('; ') ; true ),
             as_annotated(Stored, Amount),
             show(Amount, 949, Names), write(::), show(Head, 949, Names) )),
    ( Body == true -> true ; write(' :-'), indent(4), write_body(Body, 4, Names) ),
    format(".~n").

as_annotated(Stored, Amount) :-
    (   \+ compound(Stored) -> Amount = Stored
    ;   Stored = symbol(Name) -> Amount = Name
    ;   Stored =.. [t, Start, _|Values] -> as_annotated(Start, Plain), Amount =.. [t, Plain|Values]
    ;   Stored =.. [Name|Parts], maplist(as_annotated, Parts, Plain), Amount =.. [Name|Plain]
    ).

portray_clause(Stream, Term) :- with_output_to(string(Text), portray_clause(Term)), write(Stream, Text).

portray_clause(Stream, Term, Options) :-
    '$check_options'(Options, [variable_names(_), portray(_), spacing(next_argument)], portray_clause_option),
    option(variable_names(Given), Options, []),
    \+ \+ ( copy_term_nat(Term-Given, Copy-Own), variable_names(Copy, Others), append(Own, Others, Names),
            with_output_to(string(Text), write_clause(Copy, Names)), write(Stream, Text) ).

%! portray_clause(+Clause): prints a clause, laid out as source text.
portray_clause(Term) :-
    \+ \+ ( copy_term_nat(Term, Copy), variable_names(Copy, Names), write_clause(Copy, Names) ).

variable_names(Term, Names) :-
    term_singletons(Term, Singletons),
    term_variables(Singletons-Term, All),
    append(Singletons, Shared, All),
    '$lettered'(Shared, Letters),
    foldl(anonymous, Singletons, Letters, Names).

anonymous(Variable, Names, ['_'=Variable|Names]).

write_clause(Term, Names) :-
    with_output_to(string(Text), write_parts(Term, Names)),
    write(Text),
    ( sub_atom(Text, _, 1, 0, Last), sub_atom('+-*/\\^<>=~:.?@#&$', _, 1, _, Last) -> write(' .\n') ; write('.\n') ).

write_parts(Term, Names) :-
    (   var(Term) -> show(Term, 1200, Names)
    ;   Term = (Head :- Body), Body == true -> show(Head, 1199, Names)
    ;   Term = (Head :- Body) -> show(Head, 1199, Names), write(' :-'), indent(4), write_body(Body, 4, Names)
    ;   Term = (:- Body) -> write(':- '), write_body(Body, 3, Names)
    ;   show(Term, 1200, Names)
    ).

write_body(Goal, Column, Names) :-
    (   var(Goal) -> show(Goal, 999, Names)
    ;   Goal = (A, B) -> write_body(A, Column, Names), write(','), indent(Column), write_body(B, Column, Names)
    ;   branches(Goal, _, _, _) -> write('(   '), write_branches(Goal, Column, Names), indent(Column), write(')')
    ;   Goal = (\+ Inner) -> write('\\+ '), show(Inner, 900, Names)
    ;   show(Goal, 999, Names)
    ).

branches((A ; B), ';   ', A, B).
branches((A -> B), '->  ', A, B).
branches((A *-> B), '*-> ', A, B).

write_branches(Goal, Column, Names) :-
    Inner is Column + 4,
    branches(Goal, Mark, A, B),
    ( Goal = (_ ; _), nonvar(A), A \= (_ ; _), branches(A, _, _, _) -> write_branches(A, Column, Names)
    ; write_body(A, Inner, Names) ),
    indent(Column), write(Mark),
    ( Goal = (_ ; _), nonvar(B), branches(B, _, _, _) -> write_branches(B, Column, Names) ; write_body(B, Inner, Names) ).

indent(Column) :- nl, tab(Column).

show(Term, Priority, Names) :- '$written'(Term, 13, Priority, Names, Text), write(Text).
