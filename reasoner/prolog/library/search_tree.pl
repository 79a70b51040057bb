% The SLD tree of a query: each node is the list of goals still to prove, and has a child for each clause that matches
% the first. A built-in, library or tabled goal is one step, with a child for each of its answers.
%
% A goal is Module:Goal, or cut(Level, Node) for a cut that goes back to Level and so prunes below Node.
% The recorder (search_tree.py) keeps the tree.

:- module(search_tree, ['$search_tree'/1]).

'$search_tree'(search(Goal, Names, Recorder)) :-
    \+ \+ '$body'(Goal, user, _),
    '$choice'(Level), goals(Goal, user, cut(Level, 0), Goals, []),
    child(Goals, 0, query, Names-Recorder).

% A body as a list of goals. Other control constructs keep the cut that is theirs.
goals(Body, Module, Cut, Goals, Tail) :-
    (   var(Body) -> Goals = [Module:call(Body)|Tail]
    ;   Body == true -> Goals = Tail
    ;   Body == ! -> Goals = [Cut|Tail]
    ;   Body = (A, B) -> goals(A, Module, Cut, Goals, Middle), goals(B, Module, Cut, Middle, Tail)
    ;   Body = Other:Inner, atom(Other) -> goals(Inner, Other, Cut, Goals, Tail)
    ;   branching(Body, Choice) -> Goals = [choice(Choice, Module:Body, Cut)|Tail]
    ;   Goals = [Module:Body|Tail]
    ).

branching((If -> Then), if(If, Then, fail)).
branching((If *-> Then), soft(If, Then, fail)).
branching((Left | Right), Choice) :- branching((Left ; Right), Choice).
branching((Left ; Right), Choice) :-
    (   nonvar(Left), Left = (If -> Then) -> Choice = if(If, Then, Right)
    ;   nonvar(Left), Left = (If *-> Then) -> Choice = soft(If, Then, Right)
    ;   Choice = either(Left, Right)
    ).

child(Goals, Parent, Step, Context) :-
    Context = Names-Recorder,
    (   '$is_full'(Recorder) -> '$search_node'(Recorder, Parent, Step, "", false, Node)
    ;   label(Goals, Names, Text), ( Goals == [] -> Solved = true ; Solved = false ),
        '$search_node'(Recorder, Parent, Step, Text, Solved, Node)
    ),
    ( Goals = [Goal|Rest] -> resolve(Goal, Rest, Node, Context) ; true ).

resolve(cut(Level, Above), Rest, Node, Context) :-
    Context = _-Recorder, '$search_cut'(Recorder, Node, Above), '$cut_to'(Level), child(Rest, Node, cut, Context).
resolve(choice(Choice, Module:_, Cut), Rest, Node, Context) :-
    branch(Choice, Module, Step, Body), goals(Body, Module, Cut, Goals, Rest), child(Goals, Node, Step, Context).
resolve(Module:Goal, Rest, Node, Context) :-
    functor(Goal, Name, Arity), '$kind'(Module, Name, Arity, Kind, Owner),
    (   Kind == rules
    ->  Context = _-Recorder, expect(Owner:Goal, Node, Recorder),
        '$choice'(Level), '$clause'(Owner:Goal, Body), '$clause_place'(Source, Line),
        goals(Body, Owner, cut(Level, Node), Goals, Rest), child(Goals, Node, clause(Source, Line), Context)
    ;   call(Module:Goal), child(Rest, Node, built_in, Context)
    ).

branch(either(Left, _), _, left, Left).
branch(either(_, Right), _, right, Right).
branch(if(If, Then, Else), Module, Step, Body) :- ( call(Module:If) -> Step-Body = then-Then ; Step-Body = else-Else ).
branch(soft(If, Then, Else), Module, Step, Body) :- ( call(Module:If) *-> Step-Body = then-Then ; Step-Body = else-Else ).

% The clauses that match, so that those which a cut removes can be shown. A copy has no constraints to wake.
expect(Goal, Node, Recorder) :-
    (   '$is_full'(Recorder) -> true
    ;   copy_term_nat(Goal, Copy), findall(Place, limit(200, place_of(Copy, Place)), Places), '$search_clauses'(Recorder, Node, Places)
    ).

place_of(Goal, clause(Source, Line)) :- '$clause'(Goal, _), '$clause_place'(Source, Line).

% A solution shows the query's bindings.
label(Goals, Names, Text) :-
    ( Goals == [] -> exclude(is_open, Names, Terms) ; maplist(as_written, Goals, Terms) ),
    maplist(text(Names), Terms, Texts), atomics_to_string(Texts, ", ", Text).

is_open(_ = Value) :- var(Value).

as_written(cut(_, _), !).
as_written(choice(_, _:Goal, _), Goal).
as_written(_:Goal, Goal).

text(Names, Term, Text) :-
    Options = [quoted(true), numbervars(true), spacing(next_argument), max_depth(24), priority(999), variable_names(Names)],
    (   Term = (Name = Value), member(Binding, Names), same_term(Binding, Term)
    ->  format(string(Text), "~a = ~W", [Name, Value, Options])
    ;   '$write_options'(Term, Options, Text)
    ).
