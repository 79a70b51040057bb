% Grounding probabilistic rules: an interpreter that finds every answer that a goal has in some world, and tells the
% ground program what each depends on. topics/chances/grounding.py starts it, and has the predicates named ground_*.
%
% The clause  P1::H1; P2::H2 :- Body  is stored as one for each head:
%
%     H1 :- '::'(Place, 1, [P1-H1, P2-H2], Variables, Body).
%
% and ProbLog's  \+ Head :- Body  as  Head :- '::'(Body).  Called in the ordinary way, either is an error.

:- module(chances, [(::)/1, (::)/5]).

::(_) :- throw(error(probabilistic(_), _)).
::(_, Number, Heads, _, _) :- nth1(Number, Heads, _-Head), throw(error(probabilistic(Head), _)).

% answer(+Ground, +Goal, +Shown, -Text, -Literals): an instance of Shown, and the conjunction on which it holds.
answer(Ground, Goal, Shown, Text, Literals) :-
    opaque(Goal, user, Ground, set, [], Literals),
    text(Shown, Text).

% A clause without variables is one chance, whatever its body. Any other is one for each answer that its body may have.
closed_leaf(Ground, Head, Leaf) :-
    chance_clause(Head, _:(::(Place, Number, Heads, [], _))), leaf(Ground, user:(::(Place, Number, Heads, [], true)), Leaf).

open_clause(Head, Body) :- chance_clause(Head, Body), Body = _:(::(_, _, _, [_|_], _)).

chance_clause(Owner:Head, Module:Body) :-
    '$clause'(Owner:Head, Stored), '$strip'(Stored, Owner, Module, Plain),
    ( Plain = ::(Body) -> true ; Body = Plain ).

leaf(Ground, Body, Leaf) :- opaque(Body, user, Ground, set, [], [Leaf|_]).

% solve(+Goal, +Module, +Ground, +Manner, +Scope, +Before, -After) adds to the literals Before those that an answer needs.
%
% The manner is `set` where neither the order of answers nor their repetition matters, `first` where only the order does,
% and `all` where both do. The scope is what a cut applies to.

solve(Goal, _, _, _, _, _, _) :- var(Goal), !, throw(error(instantiation_error, _)).
solve(true, _, _, _, _, L, L) :- !.
solve((A, B), M, G, Manner, S, L0, L) :- !, solve(A, M, G, Manner, S, L0, L1), solve(B, M, G, Manner, S, L1, L).
solve(M:Goal, _, G, Manner, S, L0, L) :- !, must_be(atom, M), solve(Goal, M, G, Manner, S, L0, L).
solve(!, _, G, _, S, L, L) :- !, cut(S, G, L).
solve((If -> Then ; Else), M, G, Manner, S, L0, L) :- !, branch(once(If), Then, Else, M, G, Manner, S, L0, L).
solve((If *-> Then ; Else), M, G, Manner, S, L0, L) :- !, branch(If, Then, Else, M, G, Manner, S, L0, L).
solve((A ; B), M, G, Manner, S, L0, L) :- !, ( solve(A, M, G, Manner, S, L0, L) ; solve(B, M, G, Manner, S, L0, L) ).
solve((If -> Then), M, G, Manner, S, L0, L) :- !, branch(once(If), Then, fail, M, G, Manner, S, L0, L).
solve((If *-> Then), M, G, Manner, S, L0, L) :- !, branch(If, Then, fail, M, G, Manner, S, L0, L).
solve(::(Place, Number, Heads, Variables, Body), M, G, Manner, S, L0, [Leaf|L]) :- !,
    solve(Body, M, G, Manner, S, L0, L),
    text(Variables, Key),
    described(Heads, Amounts, Texts, IsGround),
    ground_chance(G, Place, Key, Amounts, Texts, IsGround, Number, Leaf).
solve(::(_), _, _, _, _, _, _) :- !, fail.
solve(Goal, M, G, Manner, _, L0, L) :-
    functor(Goal, Name, Arity),
    mode(G, M, Name, Arity, Mode),
    by_mode(Mode, Goal, M, G, Manner, L0, L).

% It is tabled, so that Python is asked once for each predicate.
mode(G, Module, Name, Arity, Mode) :- ground_mode(G, Module, Name, Arity, Mode).

by_mode(plain, Goal, M, _, _, L, L) :- call(M:Goal).
by_mode(meta, Goal, M, G, Manner, L0, L) :-
    ( is_plain(M:Goal, G) -> L = L0, call(M:Goal) ; meta(Goal, M, G, Manner, L0, L) ).
by_mode(inline(Owner, Traits), Goal, M, G, Manner, L0, L) :-
    qualified(Goal, M, Owner, G, Call),
    proof(Traits, Call, Owner, G, Manner, L0, L).
by_mode(tabled(Owner, Traits), Goal, M, G, Manner, L0, L) :-
    qualified(Goal, M, Owner, G, Call),
    (   Manner == set
    ->  derived(G, Owner, Traits, Call, Atom), L = [Atom|L0]
    ;   memberchk(endless, Traits)
    ->  call(M:Goal), L = L0
    ;   \+ memberchk(looping, Traits), ( Manner == all ; \+ ground(Call) )
    ->  proof(Traits, Call, Owner, G, Manner, L0, L)
    ;   complete(Call-Atom, derived(G, Owner, Traits, Call, Atom), Owner:Call, Answers),
        member(Call-Atom, Answers), L = [Atom|L0]
    ).

ordered(set, first) :- !.
ordered(Manner, Manner).

% A meta-predicate's goals keep the module of its caller.
qualified(Goal, Module, Module, _, Goal) :- !.
qualified(Goal, Module, Owner, G, Call) :-
    Goal =.. [Name|Arguments], length(Arguments, Arity),
    goal_arguments(G, Owner, Name, Arity, Bits),
    qualified_arguments(Arguments, Bits, Module, Qualified),
    Call =.. [Name|Qualified].

qualified_arguments([], _, _, []).
qualified_arguments([Argument|Rest], Bits, Module, [Own|Others]) :-
    ( Bits /\ 1 =:= 1, Argument \= _:_ -> Own = Module:Argument ; Own = Argument ),
    Fewer is Bits >> 1,
    qualified_arguments(Rest, Fewer, Module, Others).

% It is tabled. An atom is an answer to a call, since a predicate that tests its arguments may answer two calls unalike.
derived(G, Module, Traits, Goal, Atom) :-
    ( ground(Goal) -> Call = [] ; shown(Module, Goal, Call) ),
    proof(Traits, Goal, Module, G, set, [], Literals),
    shown(Module, Goal, Text),
    ground_rule(G, Call, Text, Literals, Atom).

proof([], Goal, M, G, Manner, L0, L) :- !, clauses(Goal, M, G, Manner, none, L0, L).
proof(Traits, Goal, M, G, Manner, L0, L) :-
    (   memberchk(cut, Traits)
    ->  ordered(Manner, Inner), scoped(clauses(Goal), M, G, Inner, L0, L1)
    ;   clauses(Goal, M, G, Manner, none, L0, L1)
    ),
    (   memberchk(vetoed, Traits)
    ->  complete(Own, veto(Goal, M, G, Own), M:Goal, Vetoes), none_of(Vetoes, G, L1, L)
    ;   L = L1
    ).

clauses(Goal, M, G, Manner, Scope, L0, L) :- '$clause'(M:Goal, Body), solve(Body, M, G, Manner, Scope, L0, L).

veto(Goal, M, G, Literals) :-
    '$clause'(M:Goal, Stored), '$strip'(Stored, M, Inner, ::(Body)), opaque(Body, Inner, G, set, [], Literals).

% Cuts. One that is reached for certain is a real cut. Any other leaves the alternatives, to hold in the worlds where it
% is not reached. So a scope has the literal for "a cut has been passed already", which starts as false.

opaque(Goal, M, G, Manner, L0, L) :-
    (   has_cut(Goal) -> ordered(Manner, Inner), scoped(goal(Goal), M, G, Inner, L0, L)
    ;   solve(Goal, M, G, Manner, none, L0, L)
    ).

scoped(What, M, G, Manner, L0, L) :-
    '$choice'(Level),
    duplicate_term(scope(Level, -1), Scope),
    (   What = goal(Goal) -> solve(Goal, M, G, Manner, Scope, [], Own)
    ;   What = clauses(Goal), clauses(Goal, M, G, Manner, Scope, [], Own)
    ),
    arg(2, Scope, Passed),
    append(Own, L0, L1),
    ( Passed == -1 -> L = L1 ; negated(Passed, L1, L) ).

cut(Scope, G, Literals) :-
    (   ( Literals == [] -> true ; ground_any(G, [Literals], 1) )
    ->  arg(1, Scope, Level), '$cut_to'(Level)
    ;   true
    ;   arg(2, Scope, Passed), ground_any(G, [[Passed], Literals], Now), nb_setarg(2, Scope, Now), fail
    ).

has_cut(Goal) :-
    nonvar(Goal),
    (   Goal == ! -> true
    ;   ( Goal = (_ -> Part) ; Goal = (_ *-> Part) ; Goal = _:Part ; Goal = ::(_, _, _, _, Part) ) -> has_cut(Part)
    ;   ( Goal = (A, B) ; Goal = (A ; B) ) -> ( has_cut(A) -> true ; has_cut(B) )
    ).

branch(If, Then, Else, M, G, Manner, S, L0, L) :-
    (   is_plain(M:If, G)
    ->  ( call(M:If) *-> solve(Then, M, G, Manner, S, L0, L) ; solve(Else, M, G, Manner, S, L0, L) )
    ;   complete(If-Own, opaque(If, M, G, Manner, [], Own), M:If, Ways),
        (   member(If-Own, Ways), append(Own, L0, L1), solve(Then, M, G, Manner, S, L1, L)
        ;   pairs_values(Ways, Bodies), none_of(Bodies, G, L0, L1), solve(Else, M, G, Manner, S, L1, L)
        )
    ).

none_of(Bodies, G, L0, L) :- ground_any(G, Bodies, Literal), negated(Literal, L0, L).

% The literal 1 is true, and -1 false.
negated(Literal, L, [Negation|L]) :- Literal \== 1, Negation is -Literal.

% The literal that holds where the goal has an answer.
somewhere(Goal, M, G, Literal) :-
    complete(Own, opaque(Goal, M, G, set, [], Own), M:Goal, Bodies), ground_any(G, Bodies, Literal).

% findall/3, for a goal that must not depend on whatever is waiting for all its answers.
complete(Template, Goal, Culprit, Answers) :-
    catch(findall(Template, Goal, Answers),
          error(permission_error(decide_on, incomplete_table, _), _),
          throw(error(unstratified(Culprit), _))).

% Built-ins that take goals. Those that are not here can take only certain ones.

meta(\+ Goal, M, G, _, L0, L) :- !, somewhere(Goal, M, G, Literal), negated(Literal, L0, L).
meta(once(Goal), M, G, _, L0, L) :- !, scoped(goal((call(Goal), !)), M, G, first, L0, L).
meta(findall(Template, Goal, List), M, G, _, L0, L) :- !,
    '$allow_list'(List, findall/3), possible(Template, Goal, M, G, Items), sublist(Items, List, [], Own), append(Own, L0, L).
meta(aggregate_all(Total, Goal, Result), M, G, _, L0, [Literal|L0]) :-
    nonvar(Total), ( Total = count, Amount = 1 ; Total = sum(Amount) ), !,
    possible(Value, ( Goal, Value is Amount ), M, G, Items),
    pairs_keys_values(Items, Values, Literals),
    ground_totals(G, Values, Literals, Totals),
    member([Result, Literal], Totals).
meta(catch(Goal, Ball, Recovery), M, G, Manner, L0, L) :- !,
    % An exception is caught only if it comes before any chance, and so in every world.
    (   catch(findall(Goal-Own, opaque(Goal, M, G, Manner, [], Own), Ways), error(_, _), fail)
    ->  member(Goal-Own, Ways), append(Own, L0, L)
    ;   catch(( call(M:Goal), L = L0 ), Thrown,
              ( Thrown \= error(probabilistic(_), _), Thrown = Ball -> opaque(Recovery, M, G, Manner, L0, L) ; throw(Thrown) ))
    ).
meta(subquery(Goal, Probability, Evidence), M, G, _, L, L) :- is_list(Evidence), !,
    findall(Literal, ( member(Part, Evidence), somewhere(Part, M, G, Literal) ), Given),
    ( ground(Goal) -> true ; possible(Goal, Goal, M, G, Items), pairs_keys(Items, Goals), sort(Goals, Set), member(Goal, Set) ),
    somewhere(Goal, M, G, Asked),
    ground_probability(G, Asked, Given, Probability).
meta(Goal, M, G, Manner, L0, L) :- rewritten(Goal, M, Other), !, opaque(Other, M, G, Manner, L0, L).
meta(Goal, M, _, _, L, L) :- call(M:Goal).

rewritten(not(Goal), _, \+ Goal).
rewritten(tnot(Goal), _, \+ Goal).
rewritten(_^Goal, _, Goal).
rewritten(ignore(Goal), _, ( Goal -> true ; true )).
rewritten(forall(Condition, Action), _, \+ ( Condition, \+ Action )).
rewritten(findall(Template, Goal, List, Tail), _, ( findall(Template, Goal, Own), 'library(lists)':append(Own, Tail, List) )).
rewritten(phrase(Body, List), _, phrase(Body, List, [])).
rewritten(phrase(Body, List, Rest), _, ( S0 = List, S = Rest, Goal )) :- nonvar(Body), '$grammar_body'(Body, S0, S, Goal).
rewritten(subquery(Goal, Probability), _, subquery(Goal, Probability, [])).
rewritten(subquery(Goal, Probability, Evidence, _, _), _, subquery(Goal, Probability, Evidence)).
rewritten(Call, Module, Owner:Goal) :-
    Call =.. [call, Closure|More], '$strip'(Closure, Module, Owner, Plain), callable(Plain),
    Plain =.. Parts, append(Parts, More, All), Goal =.. All.
% The other collectors work on the list of the goal's answers.
rewritten(Call, _, ( findall(Variables, Inner, Answers), Listed )) :-
    Call =.. [Name, Template, Goal, Result], memberchk(Name, [bagof, setof, aggregate_all, aggregate]),
    unquantified(Goal, Inner, Over, 'library(lists)':member(Variables, Answers)),
    term_variables(Inner, Variables),
    Listed =.. [Name, Template, Over, Result].

unquantified(Goal, Inner, Over, Member) :-
    (   nonvar(Goal), Goal = Variables^Rest
    ->  Over = Variables^More, unquantified(Rest, Inner, More, Member)
    ;   Inner = Goal, Over = Member
    ).

% The answers that the goal has in some world, in order, each with the literal that says in which.
possible(Template, Goal, M, G, Items) :-
    complete(Template-Literal, ( opaque(Goal, M, G, all, [], Own), ground_any(G, [Own], Literal), Literal \== -1 ), M:Goal, Items).

sublist([], [], L, L).
sublist([Item-Literal|Items], List, L0, L) :-
    Negation is -Literal,
    (   ( Literal == 1 ; memberchk(Literal, L0) ) -> List = [Item|Rest], L1 = L0
    ;   memberchk(Negation, L0) -> List = Rest, L1 = L0
    ;   ( List = [Item|Rest], L1 = [Literal|L0] ; List = Rest, L1 = [Negation|L0] )
    ),
    sublist(Items, Rest, L1, L).

% Text, by which the ground program knows its atoms and chances.

text(Term, Text) :-
    (   ground(Term) -> format(atom(Text), '~q', [Term])
    ;   copy_term(Term, Copy, _), numbervars(Copy, 0, _), format(atom(Text), '~q', [Copy])
    ).

shown(user, Goal, Text) :- !, text(Goal, Text).
shown(Module, Goal, Text) :- text(Module:Goal, Text).

described([], [], [], IsGround) :- ( var(IsGround) -> IsGround = true ; true ).
described([Amount-Head|Heads], [Amount|Amounts], [Text|Texts], IsGround) :-
    ( ground(Head) -> true ; IsGround = false ),
    text(Head, Text),
    described(Heads, Amounts, Texts, IsGround).

% What a predicate's clauses call and do, from which topics/chances/modes.py decides how to run it.

traits(Module:Head, Traits) :- findall(Trait, trait(Module:Head, Trait), All), sort(All, Traits).

trait(Module:Head, Trait) :-
    '$clause'(Module:Head, Body), Body \== true,
    (   has_cut(Body), Trait = cut
    ;   compound(Head), arg(_, Head, Argument), compound(Argument), ( Argument = [_|_] -> Trait = lists ; Trait = builds )
    ;   called(Body, Module, none, Trait)
    ).

is_plain(Module:Goal, G) :- \+ ( called(Goal, Module, G, Trait), \+ is_plain_trait(Trait, G) ).

% It is tabled.
is_plain_trait(Trait, G) :- ground_is_plain(G, Trait).

called(Goal, _, _, unknown) :- var(Goal), !.
called((A, B), M, G, Trait) :- !, ( called(A, M, G, Trait) ; called(B, M, G, Trait) ).
called((A ; B), M, G, Trait) :- !, ( called(A, M, G, Trait) ; called(B, M, G, Trait) ).
called((A -> B), M, G, Trait) :- !, ( called(A, M, G, Trait) ; called(B, M, G, Trait) ).
called((A *-> B), M, G, Trait) :- !, ( called(A, M, G, Trait) ; called(B, M, G, Trait) ).
called(M:Goal, _, G, Trait) :- !, ( atom(M) -> called(Goal, M, G, Trait) ; Trait = unknown ).
called(true, _, _, _) :- !, fail.
called(::(_, _, _, _, Body), M, G, Trait) :- !, ( Trait = chance ; called(Body, M, G, Trait) ).
called(::(Body), M, G, Trait) :- !, ( Trait = vetoed ; has_cut(Body), Trait = cut ; called(Body, M, G, Trait) ).
called(Goal, M, G, Trait) :-
    callable(Goal), functor(Goal, Name, Arity),
    (   Trait = calls(M, Name, Arity)
    ;   ( G == none -> ground_meta(M, Name, Arity, Bits) ; goal_arguments(G, M, Name, Arity, Bits) ), Bits > 0,
        arg(Place, Goal, Closure), Bits >> (Place - 1) /\ 1 =:= 1,
        closure(Closure, M, G, Trait)
    ).

% It is tabled, and so is not for traits/2, which Python calls while tables are being filled.
goal_arguments(_, Module, Name, Arity, Bits) :- ground_meta(Module, Name, Arity, Bits).

closure(Closure, _, _, unknown) :- var(Closure), !.
closure(M:Closure, _, G, Trait) :- atom(M), !, closure(Closure, M, G, Trait).
closure(_^Closure, M, G, Trait) :- !, closure(Closure, M, G, Trait).
closure(_>>Closure, M, G, Trait) :- !, closure(Closure, M, G, Trait).
closure(Closure, M, G, Trait) :-
    callable(Closure),
    (   called(Closure, M, G, Trait)
    ;   functor(Closure, Name, Least), Trait = closure(M, Name, Least)
    ).
