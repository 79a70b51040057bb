:- module(terms, [numbervars/1, numbervars/3, term_singletons/2, term_variables/3, sub_term/2, sub_var/2,
    cyclic_term/1, compound_name_arity/3, compound_name_arguments/3, variant/2, (?=)/2, plus/3, term_size/2,
    term_hash/2, variant_sha1/2, nonground/2, subsumes_chk/2, same_functor/2, mapargs/3, mapsubterms/3, foldsubterms/4,
    varnumbers/2, subsumes/2, variant_hash/2, '$write_options'/3,
    functor/4, copy_term/4, var_number/2, is_most_general_term/1, same_functor/3, term_subsumer/3, write_length/3]).

:- meta_predicate((mapargs(2, ?, ?), mapsubterms(2, ?, ?), foldsubterms(3, ?, ?, ?))).

numbervars(Term) :- numbervars(Term, 0, _).

%! numbervars(+Term, +Start, -End): binds its variables to terms that print as A, B and so on.
numbervars(Term, Start, End) :-
    must_be(integer, Start),
    ( abs(Start) < 1 << 59 -> '$numbervars'(Term, Start, End) ; representation_error(max_integer) ).

term_variables(Term, Variables, Tail) :- term_variables(Term, Own), append(Own, Tail, Variables).

term_singletons(Term, Singletons) :-
    occurrences(Term, All, []), msort(All, Sorted), clumped(Sorted, Counts), once_only(Counts, Singletons).

once_only([], []).
once_only([Variable-Count|Counts], Singletons) :-
    ( Count == 1 -> Singletons = [Variable|Rest] ; Singletons = Rest ), once_only(Counts, Rest).

occurrences(Term, Found, Tail) :-
    (   var(Term) -> Found = [Term|Tail]
    ;   Term =.. [_|Arguments], foldl(occurrences, Arguments, Found, Tail)
    ).

%! sub_term(?Part, +Term): Part is Term, or is within it at any depth.
sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), functor(Term, _, Arity), within(1, Arity, Term, Part).

within(Place, Arity, Term, Part) :-
    arg(Place, Term, Argument),
    (   Place =:= Arity -> sub_term(Part, Argument)
    ;   ( sub_term(Part, Argument) ; Next is Place + 1, within(Next, Arity, Term, Part) )
    ).

sub_var(Variable, Term) :- sub_term(Part, Term), Part == Variable, !.

term_size(Term, Size) :- aggregate_all(sum(Cells), ( sub_term(Part, Term), cells(Part, Cells) ), Size).

cells(Term, Cells) :- ( compound(Term) -> functor(Term, _, Arity), Cells is Arity + 1 ; Cells = 0 ).

cyclic_term(Term) :- \+ acyclic_term(Term).

compound_name_arity(Term, Name, Arity) :-
    (   atomic(Term) -> type_error(compound, Term)
    ;   var(Term), Arity == 0 -> '$without_arguments'(Name, Term)
    ;   functor(Term, Name, Arity)
    ).

compound_name_arguments(Term, Name, Arguments) :-
    (   atomic(Term) -> type_error(compound, Term)
    ;   var(Term), Arguments == [] -> '$without_arguments'(Name, Term)
    ;   Term =.. [Name|Arguments]
    ).

% The hashes are the same from run to run, but are not SWI-Prolog's. That of term_hash/2 has 24 bits.
term_hash(Term, Hash) :- ( ground(Term) -> '$variant_hash'(Term, Hash) ; true ).

variant_sha1(Term, Hash) :- '$lettered'(Term, Names), '$written'(Term, 3, 1200, Names, Text), '$digest'(sha1, Text, 'utf-8', Hash).

variant_hash(Term, Hash) :- variant_sha1(Term, Digits), sub_atom(Digits, 0, 20, _, Hash).

subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

same_functor(X, Y) :- ( nonvar(X) -> shaped_like(X, Y) ; shaped_like(Y, X) ).

shaped_like(Model, Term) :- functor(Model, Name, Arity), ( Arity == 0 -> Term = Model ; functor(Term, Name, Arity) ).

mapargs(Goal, Term, New) :- same_functor(Term, New), Term =.. [_|Arguments], New =.. [_|Parts], maplist(Goal, Arguments, Parts).

% Where Goal succeeds, the part is not looked into.
mapsubterms(Goal, Term, New) :-
    ( nonvar(Term), call(Goal, Term, Found) -> New = Found ; compound(Term) -> mapargs(mapsubterms(Goal), Term, New) ; New = Term ).

foldsubterms(Goal, Term, First, Last) :-
    (   nonvar(Term), call(Goal, Term, First, Found) -> Last = Found
    ;   compound(Term) -> Term =.. [_|Arguments], foldl(foldsubterms(Goal), Arguments, First, Last)
    ;   Last = First
    ).

% The inverse of numbervars/3.
varnumbers(Term, Copy) :- mapsubterms(numbered_variable(_), Term, Copy).

numbered_variable(Known, '$VAR'(Number), Variable) :- integer(Number), memberchk(Number-Variable, Known).

variant(X, Y) :- X =@= Y.

?=(X, Y) :- ( X == Y -> true ; \+ unifiable(X, Y, _) ).

%! plus(?X, ?Y, ?Sum): Sum is X + Y, given any two.
plus(X, Y, Z) :- ( var(Z) -> Z is X + Y ; var(Y) -> Y is Z - X ; X is Z - Y ).

% The text of a term under the options of write_term/2.
'$write_options'(Term, Options, Text) :-
    '$need_list'(Options, write_term/2),
    foldl(write_option, Options, options(0, 1200, [], 0), options(Style, Priority, Names, Depth)),
    ( Depth > 0 -> shortened(Term, Depth, Shown) ; Shown = Term ),
    (   Style /\ 64 > 0, '$has_hook'(user:portray(_)) -> '$portrayed'(Shown, Final, All, Names)
    ;   Final = Shown, All = Names
    ),
    Written is Style /\ 15, '$written'(Final, Written, Priority, All, Plain),
    ( Style /\ 48 =:= 0 -> Text = Plain ; ending(Style, Plain, Ending), string_concat(Plain, Ending, Text) ).

% A full stop must not join the symbols before it.
ending(Style, Text, Ending) :-
    (   Style /\ 16 =:= 0 -> Ending = "\n"
    ;   ( sub_atom(Text, _, 1, 0, Last), sub_atom('+-*/\\^<>=~:.?@#&$', _, _, _, Last) -> Stop = " ." ; Stop = "." ),
        ( Style /\ 32 =:= 0 -> string_concat(Stop, " ", Ending) ; string_concat(Stop, "\n", Ending) )
    ).

write_option(Option, options(Style, Priority, Names, Depth), New) :-
    (   var(Option) -> instantiation_error(Option)
    ;   style(Option, Bit, Value, On, Off)
    ->  (   var(Value) -> instantiation_error(Value)
        ;   Value == On -> Changed is Style \/ Bit
        ;   Value == Off -> Changed is Style /\ \Bit
        ;   domain_error(write_option, Option)
        ),
        New = options(Changed, Priority, Names, Depth)
    ;   Option = priority(N), integer(N) -> New = options(Style, N, Names, Depth)
    ;   Option = max_depth(N), integer(N) -> New = options(Style, Priority, Names, N)
    ;   Option = variable_names(Given) -> check_names(Given, Option), New = options(Style, Priority, Given, Depth)
    ;   ground(Option), as_it_is(Option), current_prolog_flag(iso, false) -> New = options(Style, Priority, Names, Depth)
    ;   domain_error(write_option, Option)
    ).

style(quoted(Value), 1, Value, true, false).
style(ignore_ops(Value), 2, Value, true, false).
style(numbervars(Value), 4, Value, true, false).
style(spacing(Value), 8, Value, next_argument, standard).
style(fullstop(Value), 16, Value, true, false).
style(nl(Value), 32, Value, true, false).
style(portray(Value), 64, Value, true, false) :- current_prolog_flag(iso, false).
style(portrayed(Value), 64, Value, true, false) :- current_prolog_flag(iso, false).

% Options that ask for what is done anyway.
as_it_is(character_escapes(true)).
as_it_is(attributes(ignore)).
as_it_is(module(user)).
as_it_is(cycles(false)).
as_it_is(dotlists(false)).
as_it_is(brace_terms(false)).
as_it_is(no_lists(false)).
as_it_is(partial(false)).

check_names(Names, Option) :-
    (   var(Names) -> instantiation_error(Names)
    ;   Names == [] -> true
    ;   Names = [Pair|_], ( var(Pair) ; Pair = (Name = _), var(Name) ) -> instantiation_error(Names)
    ;   Names = [Name = _|Rest], atom(Name) -> check_names(Rest, Option)
    ;   domain_error(write_option, Option)
    ).

shortened(Term, Depth, Shown) :-
    Less is Depth - 1,
    (   Depth =< 0 -> Shown = '...'
    ;   \+ compound(Term) -> Shown = Term
    ;   Term = [X|Xs]
    ->  Shown = [Y|Ys], shortened(X, Less, Y),
        ( Xs == [] -> Ys = [] ; Less =< 1 -> Ys = '...' ; shortened(Xs, Less, Ys) )
    ;   Term =.. [Name|Arguments], maplist(shortened_to(Less), Arguments, Parts),
        compound_name_arguments(Shown, Name, Parts)
    ).

shortened_to(Depth, Term, Shown) :- shortened(Term, Depth, Shown).

functor(Term, Name, Arity, Type) :-
    ( var(Term), Type == compound -> compound_name_arity(Term, Name, Arity) ; functor(Term, Name, Arity) ),
    ( compound(Term) -> Kinds = [compound, callable] ; atom(Term) -> Kinds = [atom, callable, atomic] ; Kinds = [atomic] ),
    memberchk(Type, Kinds).

same_functor(X, Y, Arity) :- same_functor(X, Y), functor(X, _, Arity).

% Only the variables of Renamed are new in the copy.
copy_term(Renamed, Term, Fresh, Copy) :-
    term_variables(Renamed, Own), term_variables(Own-Term, All), append(Own, Kept, All),
    copy_term(Kept-Renamed-Term, Kept-Fresh-Copy).

var_number(Term, Number) :- nonvar(Term), Term = '$VAR'(Number), integer(Number).

is_most_general_term(Term) :-
    ( is_list(Term) -> Arguments = Term ; callable(Term), Term =.. [_|Arguments] ),
    term_variables(Arguments, Variables), Variables == Arguments, term_attvars(Variables, []).

%! term_subsumer(+One, +Other, -General): the least general generalisation of two terms.
term_subsumer(One, Other, General) :- empty_assoc(Known), generalised(One, Other, General, Known, _).

generalised(One, Other, General, Known, More) :-
    (   One == Other -> General = One, More = Known
    ;   compound(One), compound(Other), same_functor(One, Other)
    ->  One =.. [Name|Lefts], Other =.. [_|Rights], foldl(generalised, Lefts, Rights, Parts, Known, More), General =.. [Name|Parts]
    ;   get_assoc(One-Other, Known, Earlier) -> General = Earlier, More = Known
    ;   put_assoc(One-Other, Known, General, More)
    ).

write_length(Term, Length, Options) :-
    ( selectchk(max_length(Most), Options, Others) -> true ; Most = inf, Others = Options ),
    '$write_options'(Term, Others, Text), string_length(Text, Length), Length =< Most.
