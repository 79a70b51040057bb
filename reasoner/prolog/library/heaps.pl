% Priority queues, as pairing heaps (Fredman, Sedgewick, Sleator and Tarjan, 1986). The least priority comes first.
% A heap is heap(Tree, Size), and a tree is nil or t(Key, Priority, Subtrees).

:- module(heaps, [empty_heap/1, singleton_heap/3, add_to_heap/4, get_from_heap/4, delete_from_heap/4, min_of_heap/3,
    min_of_heap/5, heap_size/2, heap_to_list/2, list_to_heap/2, merge_heaps/3, is_heap/1]).

%! empty_heap(?Heap): the priority queue that has no entries.
empty_heap(heap(nil, 0)).

singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%! add_to_heap(+Heap, +Priority, ?Key, -New): adds an entry to a priority queue.
add_to_heap(heap(Tree, Size), Priority, Key, heap(New, Larger)) :- linked(Tree, t(Key, Priority, []), New), Larger is Size + 1.

%! get_from_heap(+Heap, ?Priority, ?Key, -Rest): takes the entry of least priority from a priority queue.
get_from_heap(heap(t(Key, Priority, Subtrees), Size), Priority, Key, heap(New, Smaller)) :-
    paired(Subtrees, New), Smaller is Size - 1.

merge_heaps(heap(One, Size), heap(Other, More), heap(Tree, Total)) :- linked(One, Other, Tree), Total is Size + More.

linked(nil, Tree, Tree).
linked(t(Key, Priority, Subtrees), Other, Tree) :-
    (   Other = t(OtherKey, OtherPriority, Others), OtherPriority @=< Priority
    ->  Tree = t(OtherKey, OtherPriority, [t(Key, Priority, Subtrees)|Others])
    ;   Other == nil -> Tree = t(Key, Priority, Subtrees)
    ;   Tree = t(Key, Priority, [Other|Subtrees])
    ).

paired([], nil).
paired([One|Trees], Tree) :-
    ( Trees = [Other|Rest] -> linked(One, Other, Pair), paired(Rest, Later), linked(Pair, Later, Tree) ; Tree = One ).

delete_from_heap(Heap, Priority, Key, New) :-
    get_from_heap(Heap, Least, First, Rest),
    (   Least = Priority, First = Key -> New = Rest
    ;   delete_from_heap(Rest, Priority, Key, Without), add_to_heap(Without, Least, First, New)
    ).

min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

min_of_heap(Heap, Priority, Key, NextPriority, NextKey) :-
    get_from_heap(Heap, Priority, Key, Rest), min_of_heap(Rest, NextPriority, NextKey).

heap_size(heap(_, Size), Size).

heap_to_list(Heap, List) :-
    ( get_from_heap(Heap, Priority, Key, Rest) -> List = [Priority-Key|More], heap_to_list(Rest, More) ; List = [] ).

list_to_heap(List, Heap) :- must_be(list, List), foldl(with_pair, List, heap(nil, 0), Heap).

with_pair(Priority-Key, Heap, New) :- add_to_heap(Heap, Priority, Key, New).

is_heap(Heap) :- nonvar(Heap), Heap = heap(Tree, Size), integer(Size), nonvar(Tree), ( Tree = nil -> Size =:= 0 ; Tree = t(_, _, _) ).
