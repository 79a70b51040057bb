% The control of tabled evaluation. _tabling.py has the method.

:- meta_predicate((table(:), tnot(0))).

tnot(Goal) :- ( '$wavers'(Goal) -> '$negate'(Goal) ; \+ Goal ).

% '$negate'/1 works on a table. For a goal that has none of its own, this predicate is tabled.
'$negated'(Goal) :- call(Goal).

% But while no table is incomplete, such a goal runs as it always does: up to its first true answer.
'$negate_plainly'(Goal) :-
    '$new_doubts'(Doubts),
    \+ '$certainly'(Goal, Doubts),
    '$unless_doubted'(Doubts, Goal).

'$certainly'(Goal, Doubts) :- '$no_conditions', call(Goal), '$is_certain'(Doubts, Goal), true.

'$generate'(Table, Wanted, Found, Goal) :-
    (   '$mark_catch', '$evaluate'(Table, Found, Goal), fail
    ;   '$ball'(Ball) -> '$abandon'(Table), '$rethrow'(Ball)
    ;   '$consume'(Table, Wanted)
    ).

% A consumer's frames are recorded as far as this clause's.
'$evaluate'(Table, Found, Goal) :- '$clauses'(Table, Goal), '$new_answer'(Table, Found), '$aggregate'(Table, Found), fail.
'$evaluate'(Table, _, _) :- '$work'(Table).

'$aggregate'(Table, Found) :-
    '$earlier_answer'(Table, Found, (Module:Name/Arity)-Earlier),
    '$table_modes'(Module, Name, Arity, Modes),
    Found =.. [Functor|New], Earlier =.. [_|Old],
    length(New, Count), length(Modes, Moded), Keys is Count - Moded,
    '$merge'(Keys, Modes, Module, Old, New, Merged),
    !,
    Better =.. [Functor|Merged],
    Better \=@= Earlier,
    '$replace_answer'(Table, Better).

'$merge'(_, _, _, [], [], []).
'$merge'(Keys, Modes, Module, [Old|Olds], [New|News], [Merged|More]) :-
    (   Keys > 0 -> Merged = Old, Rest = Modes
    ;   Modes = [Mode|Rest], '$combine'(Mode, Module, Old, New, Merged)
    ),
    Fewer is Keys - 1,
    '$merge'(Fewer, Rest, Module, Olds, News, More).

'$combine'(min, _, Old, New, Merged) :- ( New @< Old -> Merged = New ; Merged = Old ).
'$combine'(max, _, Old, New, Merged) :- ( New @> Old -> Merged = New ; Merged = Old ).
'$combine'(first, _, Old, _, Old).
'$combine'(-, _, Old, _, Old).
'$combine'(last, _, _, New, New).
'$combine'(sum, _, Old, New, Merged) :- Merged is Old + New.
'$combine'(lattice(Join), Module, Old, New, Merged) :- call(Module:Join, Old, New, Merged).
'$combine'(po(Order), Module, Old, New, Merged) :- ( call(Module:Order, Old, New) -> Merged = Old ; Merged = New ).
