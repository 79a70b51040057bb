:- module(solution_sequences, [call_nth/2, limit/2, offset/2, distinct/1, distinct/2, order_by/2, findnsols/4,
    findnsols/5, group_by/4]).

:- meta_predicate((call_nth(0, ?), limit(?, 0), offset(?, 0), distinct(0), distinct(?, 0), order_by(?, 0),
    findnsols(?, ?, 0, ?), findnsols(?, ?, 0, ?, ?), group_by(?, ?, 0, ?))).

%! call_nth(:Goal, ?Nth): numbers the solutions from 1.
call_nth(Goal, Nth) :- ( var(Nth) -> numbered(Goal, Nth) ; must_be(nonneg, Nth), Nth > 0, numbered(Goal, Nth), ! ).

numbered(Goal, Nth) :- Counter = count(0), call(Goal), '$increment'(Counter, Nth).

%! limit(+Count, :Goal): only the first Count solutions.
limit(Count, Goal) :- Count > 0, numbered(Goal, Nth), ( Nth >= Count -> ! ; true ).

%! offset(+Count, :Goal): all but the first Count solutions.
offset(Count, Goal) :- numbered(Goal, Nth), Nth > Count.

distinct(Goal) :- distinct(Goal, Goal).

%! distinct(?Witness, :Goal): the solutions that give Witness a new value.
distinct(Witness, Goal) :- '$new_set'(Seen), call(Goal),
    ( ground(Witness) -> Names = [] ; '$lettered'(Witness, Names) ),
    '$written'(Witness, 3, 1200, Names, Key), '$is_new'(Seen, Key).

%! order_by(+Orders, :Goal): the solutions, sorted by a list of asc(X) and desc(X).
order_by(Orders, Goal) :-
    term_variables(Goal, Variables), findall(Orders-Variables, Goal, Found),
    length(Orders, Count), numlist(1, Count, Places), reverse(Places, LastFirst),
    foldl(ordered(Orders), LastFirst, Found, Sorted), member(Orders-Variables, Sorted).

ordered(Orders, Place, Found, Sorted) :-
    nth1(Place, Orders, Order), direction(Order, Direction),
    map_list_to_pairs(key_at(Place), Found, Pairs), sort(1, Direction, Pairs, ByKey), pairs_values(ByKey, Sorted).

direction(Order, Direction) :-
    (   var(Order) -> instantiation_error(Order)
    ;   Order = asc(_) -> Direction = @=<
    ;   Order = desc(_) -> Direction = @>=
    ;   domain_error(order_specifier, Order)
    ).
key_at(Place, Orders-_, Key) :- nth1(Place, Orders, Key).

%! findnsols(+Count, +Template, :Goal, -List): as findall/3, Count solutions at a time.
% On backtracking it gives the next solutions. Each goes into a slot, so that no other is copied again.
% Given count(N), it looks at N again for each chunk.
findnsols(Wanted, Template, Goal, List) :-
    ( nonvar(Wanted), Wanted = count(Count) -> Holder = Wanted ; Count = Wanted, Holder = count(Count) ),
    must_be(nonneg, Count),
    copy_term(Template-Goal, Item-Own),
    Size is min(Count, 16), functor(Slots, slots, Size), State = chunk(0, Slots, first),
    (   Count > 0, call(Own), kept(State, Item), arg(1, State, Kept), arg(1, Holder, Most), Kept >= Most,
        taken(State, Found), nb_setarg(3, State, later)
    ;   arg(3, State, When), taken(State, Found), ( Found == [] -> When == first ; true )
    ),
    List = Found.

findnsols(Count, Template, Goal, List, Tail) :- findnsols(Count, Template, Goal, Found), append(Found, Tail, List).

group_by(By, Template, Goal, Bag) :-
    term_variables(By-Template, Kept), term_variables(Kept-Goal, All), append(Kept, Others, All), bagof(Template, Others^Goal, Bag).

kept(State, Item) :-
    State = chunk(Old, Slots, _), New is Old + 1,
    (   functor(Slots, _, Old)
    ->  Slots =.. Parts, length(Spare, Old), append(Parts, Spare, More), Larger =.. More, nb_setarg(2, State, Larger)
    ;   true
    ),
    arg(2, State, Current), nb_setarg(New, Current, kept(Item)), nb_setarg(1, State, New).

taken(State, Items) :-
    State = chunk(Count, Slots, _), findall(Item, ( between(1, Count, Place), arg(Place, Slots, kept(Item)) ), Items),
    nb_setarg(1, State, 0).
