% What corpus.py runs beside each program, in both systems.

:- module(corpus_probe, []).

% The first three answers of each goal, or the kind of its error.
show(Texts) :- forall(member(Text, Texts), catch(answers(Text), Ball, ( kind(Ball, Kind), format("~Nraised ~q~n", [Kind]) ))).

answers(Text) :-
    format("~N?- ~s~n", [Text]), atom_to_term(Text, Goal, Names),
    forall(limit(3, user:Goal), ( copy_term_nat(Names, Copy), numbervars(Copy, 0, _), format("~N~q~n", [Copy]) )).

kind(Ball, Kind) :- ( Ball = error(Formal, _), nonvar(Formal) -> functor(Formal, Kind, _) ; Kind = Ball ).

% In swipl only: the built-in and library predicates that the program's clauses call.
needs :- forall(distinct(Name/Arity, needed(Name, Arity)), format("~Ncorpus needs ~w/~d~n", [Name, Arity])).

needed(Name, Arity) :-
    module_property(Module, class(user)), Module \== corpus_probe,
    current_predicate(_, Module:Head), \+ predicate_property(Module:Head, imported_from(_)),
    catch(clause(Module:Head, Body, Clause), _, fail),
    clause_property(Clause, file(File)), working_directory(Folder, Folder), sub_atom(File, 0, _, _, Folder),
    called(Body, Module, Owner:Goal),
    predicate_property(Owner:Goal, defined), predicate_property(Owner:Goal, implementation_module(Home)),
    \+ module_property(Home, class(user)),
    functor(Goal, Name, Arity), \+ sub_atom(Name, 0, _, _, $), \+ memberchk(Name, [',', ;, ->, *->, '|', call]).

called(Goal, Module, Called) :-
    callable(Goal),
    (   Goal = Other:Inner -> atom(Other), called(Inner, Other, Called)
    ;   Called = Module:Goal
    ;   predicate_property(Module:Goal, meta_predicate(Kinds)), arg(Place, Kinds, Kind), arg(Place, Goal, Closure),
        ( Kind == ^ -> Extra = 0 ; integer(Kind), Extra = Kind ),
        callable(Closure), Closure \= _:_,
        ( atom(Closure) -> Functor = Closure, Given = [] ; compound_name_arguments(Closure, Functor, Given) ),
        length(More, Extra), append(Given, More, All), Inner =.. [Functor|All], called(Inner, Module, Called)
    ).
