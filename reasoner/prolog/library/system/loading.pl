% Loading files, and grammar rules.

:- meta_predicate((consult(:), ensure_loaded(:), use_module(:), use_module(:, ?), include(:), initialization(0),
        initialization(0, ?), phrase(//, ?), phrase(//, ?, ?))).

[File|Files] :- consult([File|Files]).

%! consult(+Files): loads a file, or a list of them, again if need be.
consult(Files) :- '$load_each'(Files, again, all).
include(File) :- '$load_each'(File, include, all).

%! ensure_loaded(+File): loads a file unless it has been loaded.
ensure_loaded(Files) :- '$load_each'(Files, once, all).

%! use_module(+File): loads a module once, and imports what it exports.
use_module(Files) :- '$load_each'(Files, once, all).
use_module(File, Imports) :- '$load_each'(File, once, Imports).
reload :- make.
% The one check of style, for singleton variables, is made as a file is read. It holds for the files that it loads.
style_check(Change) :-
    (   ground(Change), ( Change = +Check ; Change = -Check ),
        memberchk(Check, [singleton, discontiguous, no_effect, var_branches, charset, atom, dollar])
    ->  ( Check == singleton -> '$check_singletons'(Change) ; true )
    ;   '$error'(domain_error(style_name, Change), style_check/1)
    ).

%! trace: shows each call and exit of the goals that follow, for debugging.
trace :- '$tracing'(true).

%! notrace: stops tracing.
notrace :- '$tracing'(false).

'$load_each'(Qualified, Manner, Imports) :-
    '$strip'(Qualified, user, Module, Files),
    (   is_list(Files)
    ->  forall('$member'(File, Files), '$load'(Module:File, Manner, Imports))
    ;   '$load'(Module:Files, Manner, Imports)
    ).

%! initialization(:Goal): runs Goal once its file has been loaded.
initialization(Goal) :- '$postpone'(Goal).
initialization(Goal, When) :-
    (   When == now -> once(Goal)
    ;   When == main -> '$postpone'((Goal -> halt ; halt(1)))
    ;   ( When == after_load ; When == program ) -> '$postpone'(Goal)
    ;   '$error'(domain_error(initialization_type, When), (initialization)/2)
    ).

'$load_batch'(Batch) :-
    repeat,
    '$next_to_expand'(Batch, Term),
    (   Term == [] -> !
    ;   '$load_term'(Batch-Term) -> fail
    ;   '$error'(goal_failed(Term), term_expansion/2)
    ).

% The library is loaded without the program's hooks.
'$load_library'(Batch) :-
    repeat,
    '$next_to_expand'(Batch, Term),
    ( Term == [] -> ! ; '$translate'(Term, Clause), '$add_expanded'(Batch, Clause), fail ).

% It fails if the term expands to a directive that does.
'$load_term'(Batch-Term) :-
    '$load_module'(Module),
    '$term_expanded'(Module, Term, Expansion),
    ( is_list(Expansion) -> Terms = Expansion ; Terms = [Expansion] ),
    forall('$member'(One, Terms), '$install'(Batch, Module, One)).

'$install'(Batch, Module, Term) :-
    '$clause_for'(Module, Term, Clause),
    (   var(Clause) -> '$add_expanded'(Batch, Clause)
    ;   Clause == end_of_file -> true
    ;   ( Clause = (:- Goal) ; Clause = (?- Goal) ) -> call(Module:Goal), !
    ;   '$strip'(Term, Module, Inner, Plain), Plain = (_ => _), '$strip'(Clause, Module, _, (Head :- _))
    ->  '$add_rule'(Batch, Inner:Head, Clause)
    ;   '$add_expanded'(Batch, Clause)
    ).

% The last clause of a predicate of => rules raises the error for a call that none of them matches.
'$add_rule'(Batch, Qualified, Clause) :-
    '$strip'(Qualified, user, Module, Head), functor(Head, Name, Arity), functor(Call, Name, Arity),
    Refusal = throw(error(existence_error(matching_rule, Call), context(Name/Arity, _))),
    '$add_expanded'(Batch, Clause),
    forall(( '$clause'(Module:Call, Body), '$clause_birth'(Birth), subsumes_term(Refusal, Body) ),
           ignore('$erase'(Module:Call, Birth))),
    '$add_expanded'(Batch, Module:(Call :- Refusal)).

expand_term(Term, Expansion) :-
    '$load_module'(Module),
    '$term_expanded'(Module, Term, Own),
    (   is_list(Own) -> findall(Clause, ( '$member'(One, Own), '$clause_for'(Module, One, Clause) ), Expansion)
    ;   '$clause_for'(Module, Own, Expansion)
    ).

'$term_expanded'(Module, Term, Expansion) :-
    (   nonvar(Term), ( '$has_hook'(Module:term_expansion(_, _)) ; '$has_hook'(term_expansion(_, _)) )
    ->  '$expand_term'(Module, Term, Expansion)
    ;   Expansion = Term
    ).

'$clause_for'(Module, Term, Clause) :-
    '$translate'(Term, Plain),
    (   ( '$has_hook'(Module:goal_expansion(_, _)) ; '$has_hook'(goal_expansion(_, _)) )
    ->  '$expand_clause'(Module, Plain, Clause)
    ;   Clause = Plain
    ).

% Hooks that a program gives to `system` are kept with `user`'s.
'$is_hook'(Head) :- nonvar(Head), ( Head = term_expansion(_, _) -> true ; Head = goal_expansion(_, _) ).

'$translate'(Term, Clause) :-
    (   var(Term) -> Clause = Term
    ;   Term = Module:Head, Module == system, '$is_hook'(Head) -> Clause = user:Head
    ;   Term = (Qualified :- Body), nonvar(Qualified), Qualified = Module:Head, Module == system, '$is_hook'(Head)
    ->  Clause = (user:Head :- Body)
    ;   Term = Module:Inner, atom(Module) -> Clause = Module:Plain, '$translate'(Inner, Plain)
    ;   Term = (_ --> _) -> dcg_translate_rule(Term, Clause)
    ;   Term = (Left => Body) -> '$single_sided'(Left, Body, Clause)
    ;   Clause = Term
    ).

% The head of a => rule matches without binding the call. So does each `Argument = Term` that its guard begins with.
'$single_sided'(Left, Body, (Whole :- subsumes_term(Pattern, Call), Head = Call, Guard, !, Body)) :-
    ( Left = (Qualified, Guard) -> true ; Qualified = Left, Guard = true ),
    ( Qualified = Module:Head -> Whole = Module:Call ; Head = Qualified, Whole = Call ),
    functor(Head, Name, Arity), functor(Call, Name, Arity),
    copy_term(Head-Guard, Pattern-Leading), Pattern =.. [_|Arguments],
    '$into_head'(Leading, Arguments).

'$into_head'(Guard, Arguments) :-
    ( nonvar(Guard), Guard = (First, Rest) -> true ; First = Guard, Rest = fail ),
    (   First == true -> '$into_head'(Rest, Arguments)
    ;   nonvar(First), ( First = (Variable = Term) ; First = (Term = Variable) ), var(Variable), nonvar(Term),
        '$member'(Argument, Arguments), Argument == Variable, unify_with_occurs_check(Variable, Term)
    ->  '$into_head'(Rest, Arguments)
    ;   true
    ).

dcg_translate_rule((Left --> Body), (Head :- Goal)) :-
    (   nonvar(Left), Left = (Nonterminal, Pushed)
    ->  '$nonterminal'(Nonterminal, S0, S, Head),
        '$grammar_body'(Body, S0, S1, First), '$pushed_back'(Pushed, S, S1, Second), Goal = (First, Second)
    ;   '$nonterminal'(Left, S0, S, Head),
        '$grammar_body'(Body, S0, S, Plain),
        % Leading terminals go into the head, where they are indexed.
        (   '$starts_with_terminals'(Body), Plain = (S0 = List, Rest) -> S0 = List, Goal = Rest
        ;   '$is_terminals'(Body), Plain = (S0 = List) -> S0 = List, Goal = true
        ;   Goal = Plain
        )
    ).

'$pushed_back'(Pushed, S, Rest, Goal) :-
    (   callable(Pushed), current_prolog_flag(iso, false) -> '$grammar_body'(Pushed, S, Rest, Goal)
    ;   '$terminals'(Pushed, S, Rest, Goal)
    ).

'$starts_with_terminals'(Body) :- nonvar(Body), Body = (First, _), '$is_terminals'(First).

'$is_terminals'(Body) :- ( string(Body) -> true ; is_list(Body) ).

'$nonterminal'(Term, S0, S, Goal) :-
    (   \+ callable(Term) -> '$type_error'(callable, Term, phrase/3)
    ;   Term = Module:Inner -> Goal = Module:Plain, '$nonterminal'(Inner, S0, S, Plain)
    ;   Term =.. Parts, '$append'(Parts, [S0, S], All), Goal =.. All
    ).

'$terminals'(Items, S0, S, S0 = List) :-
    ( string(Items) -> string_codes(Items, Plain) ; '$need_list'(Items, phrase/3), Plain = Items ),
    '$append'(Plain, S, List).

'$grammar_body'(Body, S0, S, phrase(Body, S0, S)) :- var(Body), !.
'$grammar_body'((A, B), S0, S, (C, D)) :- !, '$grammar_body'(A, S0, S1, C), '$grammar_body'(B, S1, S, D).
'$grammar_body'((A ; B), S0, S, (C ; D)) :- !, '$grammar_body'(A, S0, S, C), '$grammar_body'(B, S0, S, D).
'$grammar_body'((A | B), S0, S, Goal) :- !, '$grammar_body'((A ; B), S0, S, Goal).
'$grammar_body'((A -> B), S0, S, (C -> D)) :- !, '$grammar_body'(A, S0, S1, C), '$grammar_body'(B, S1, S, D).
'$grammar_body'((A *-> B), S0, S, (C *-> D)) :- !, '$grammar_body'(A, S0, S1, C), '$grammar_body'(B, S1, S, D).
'$grammar_body'(\+ A, S0, S, (\+ C, S0 = S)) :- !, '$grammar_body'(A, S0, _, C).
'$grammar_body'({Goal}, S0, S, (Goal, S0 = S)) :- !.
'$grammar_body'({}, S0, S, S0 = S) :- !.
'$grammar_body'(!, S0, S, (!, S0 = S)) :- !.
'$grammar_body'([], S0, S, S0 = S) :- !.
'$grammar_body'([X|Xs], S0, S, Goal) :- !, '$terminals'([X|Xs], S0, S, Goal).
'$grammar_body'(Module:Body, S0, S, Module:Goal) :- !, '$grammar_body'(Body, S0, S, Goal).
'$grammar_body'(Body, S0, S, Goal) :-
    ( string(Body) -> '$terminals'(Body, S0, S, Goal) ; '$nonterminal'(Body, S0, S, Goal) ).

%! phrase(:Grammar, ?List): a DCG body parses, or generates, the whole list.
phrase(Body, List) :- phrase(Body, List, []).

%! phrase(:Grammar, ?List, ?Rest): a DCG body parses the front of List, and leaves Rest.
phrase(Qualified, List, Rest) :-
    '$strip'(Qualified, user, Module, Body),
    ( var(Body) -> '$error'(instantiation_error, phrase/3) ; true ),
    '$looks_like_list'(List), '$looks_like_list'(Rest),
    (   callable(Body), \+ '$is_construct'(Body) -> call(Module:Body, List, Rest)
    ;   '$grammar_body'(Body, S0, S, Goal), S0 = List, S = Rest, call(Module:Goal)
    ).

% Any other callable body is one nonterminal, which needs no translation.
'$is_construct'((_, _)).
'$is_construct'((_ ; _)).
'$is_construct'((_ | _)).
'$is_construct'((_ -> _)).
'$is_construct'((_ *-> _)).
'$is_construct'(\+ _).
'$is_construct'({_}).
'$is_construct'({}).
'$is_construct'(!).
'$is_construct'([]).
'$is_construct'([_|_]).
'$is_construct'(_:_).

'$looks_like_list'(List) :-
    ( var(List) -> true ; List == [] -> true ; List = [_|_] -> true ; '$type_error'(list, List, phrase/3) ).
