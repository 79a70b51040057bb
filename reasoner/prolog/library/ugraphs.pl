% Directed graphs, as ordered lists of Vertex-Neighbours, where the neighbours are an ordered set.

:- module(ugraphs, [vertices_edges_to_ugraph/3, vertices/2, edges/2, add_vertices/3, del_vertices/3, add_edges/3,
    del_edges/3, neighbours/3, neighbors/3, transpose_ugraph/2, reachable/3, top_sort/2, transitive_closure/2,
    ugraph_union/3, complement/2, compose/3]).

vertices_edges_to_ugraph(Given, Edges, Graph) :-
    pairs_keys_values(Edges, Starts, Ends), append([Given, Starts, Ends], All), sort(All, Vertices),
    sort(Edges, Sorted), with_neighbours(Vertices, Sorted, Graph).

with_neighbours([], _, []).
with_neighbours([Vertex|Vertices], Edges, [Vertex-Neighbours|Graph]) :-
    '$group'(Edges, Vertex, Neighbours, Rest), with_neighbours(Vertices, Rest, Graph).

vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

edges(Graph, Edges) :- foldl(edges_from, Graph, Edges, []).

edges_from(Vertex-Neighbours, Edges, Tail) :- foldl(edge(Vertex), Neighbours, Edges, Tail).
edge(Start, End, [Start-End|Edges], Edges).

add_vertices(Graph, Vertices, New) :- vertices_edges_to_ugraph(Vertices, [], More), ugraph_union(Graph, More, New).
add_edges(Graph, Edges, New) :- vertices_edges_to_ugraph([], Edges, More), ugraph_union(Graph, More, New).

del_vertices(Graph, Vertices, New) :- sort(Vertices, Gone), convlist(without(Gone), Graph, New).

without(Gone, Vertex-Neighbours, Vertex-Kept) :- \+ ord_memberchk(Vertex, Gone), ord_subtract(Neighbours, Gone, Kept).

del_edges(Graph, Edges, New) :-
    vertices(Graph, Vertices), edges(Graph, All), sort(Edges, Gone), ord_subtract(All, Gone, Kept),
    with_neighbours(Vertices, Kept, New).

ugraph_union(One, Other, Union) :-
    append(One, Other, Both), keysort(Both, Sorted), group_pairs_by_key(Sorted, Groups), maplist(united, Groups, Union).

united(Vertex-Sets, Vertex-Set) :- ord_union(Sets, Set).

neighbours(Vertex, [Other-Own|Graph], Neighbours) :- ( Vertex == Other -> Neighbours = Own ; neighbours(Vertex, Graph, Neighbours) ).
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices), edges(Graph, Edges), transpose_pairs(Edges, Reversed), with_neighbours(Vertices, Reversed, Transposed).

reachable(Vertex, Graph, Reached) :-
    ord_list_to_assoc(Graph, Table), get_assoc(Vertex, Table, _), reached(Table, [Vertex], Reached).

reached(Table, Starts, Vertices) :- foldl(visit(Table), Starts, t, Seen), assoc_to_keys(Seen, Vertices).

visit(Table, Vertex, Seen, More) :-
    (   get_assoc(Vertex, Seen, _) -> More = Seen
    ;   put_assoc(Vertex, Seen, true, Marked), get_assoc(Vertex, Table, Neighbours), foldl(visit(Table), Neighbours, Marked, More)
    ).

transitive_closure(Graph, Closure) :-
    ord_list_to_assoc(Graph, Table), pairs_keys_values(Graph, Vertices, Sets),
    maplist(reached(Table), Sets, Closed), pairs_keys_values(Closure, Vertices, Closed).

% Kahn's method, with a stack of the vertices that nothing left leads to. It fails if there is a cycle.
top_sort(Graph, Sorted) :-
    transpose_ugraph(Graph, Transposed), maplist(counted, Transposed, Pairs), ord_list_to_assoc(Pairs, Counts),
    convlist(is_source, Pairs, Sources), ord_list_to_assoc(Graph, Table),
    in_order(Sources, Table, Counts, Order), same_length(Graph, Order), Sorted = Order.

counted(Vertex-Set, Vertex-Count) :- length(Set, Count).
is_source(Vertex-0, Vertex).

in_order([], _, _, []).
in_order([Vertex|Ready], Table, Counts, [Vertex|Order]) :-
    get_assoc(Vertex, Table, Neighbours), foldl(released, Neighbours, Ready-Counts, More-Fewer), in_order(More, Table, Fewer, Order).

released(Vertex, Ready-Counts, More-Fewer) :-
    get_assoc(Vertex, Counts, Count), Left is Count - 1, put_assoc(Vertex, Counts, Left, Fewer),
    ( Left =:= 0 -> More = [Vertex|Ready] ; More = Ready ).

complement(Graph, Complement) :- vertices(Graph, Vertices), maplist(strangers(Vertices), Graph, Complement).

strangers(Vertices, Vertex-Neighbours, Vertex-Others) :- ord_add_element(Neighbours, Vertex, Known), ord_subtract(Vertices, Known, Others).

% An edge of the first graph, and then one of the second.
compose(First, Second, Composed) :-
    vertices(Second, Vertices), add_vertices(First, Vertices, Whole), ord_list_to_assoc(Second, Table),
    maplist(two_steps(Table), Whole, Composed).

two_steps(Table, Vertex-Neighbours, Vertex-Ends) :- convlist(entry(Table), Neighbours, Sets), ord_union(Sets, Ends).
entry(Table, Vertex, Neighbours) :- get_assoc(Vertex, Table, Neighbours).
