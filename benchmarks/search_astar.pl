% A* for SWI-Prolog over the rules of kb/puzzle.kb, with its fastest containers: a pairing heap and a trie.
% Ties go to the lower h and then to the newer node, as reasoner's do.

:- use_module(library(heaps)).

astar(Start, Path, Cost) :-
    trie_new(Best), trie_insert(Best, Start, 0),
    manhattan(Start, H),
    singleton_heap(Heap, k(H, H, 0), node(0, [Start])),
    expand(Heap, 0, Best, Reversed, Cost),
    trie_destroy(Best),
    reverse(Reversed, Path).

expand(Heap0, Count0, Best, Path, Cost) :-
    get_from_heap(Heap0, _, node(G, States), Heap1),
    States = [State|_],
    (   trie_lookup(Best, State, Least), Least < G
    ->  expand(Heap1, Count0, Best, Path, Cost)
    ;   solved(State)
    ->  Path = States, Cost = G
    ;   findall(Next-Step, slide(State, _, Next, Step), Moves),
        add_children(Moves, G, States, Best, Heap1, Heap, Count0, Count),
        expand(Heap, Count, Best, Path, Cost)
    ).

add_children([], _, _, _, Heap, Heap, Count, Count).
add_children([Next-Step|Moves], G0, States, Best, Heap0, Heap, Count0, Count) :-
    G is G0 + Step,
    (   trie_lookup(Best, Next, Least), Least =< G
    ->  Heap1 = Heap0, Count1 = Count0
    ;   trie_update(Best, Next, G),
        manhattan(Next, H),
        F is G + H, Count1 is Count0 - 1,
        add_to_heap(Heap0, k(F, H, Count1), node(G, [Next|States]), Heap1)
    ),
    add_children(Moves, G0, States, Best, Heap1, Heap, Count1, Count).

timed(Boards) :-
    get_time(Start),
    findall(Cost, (member(Board, Boards), once(astar(Board, _, Cost))), Costs),
    get_time(End),
    Seconds is End - Start,
    print([Costs, Seconds]), nl.
