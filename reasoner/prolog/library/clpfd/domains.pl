% Reading a variable's domain, and sets of integers. Here a set is a list of rising ranges, Low-High, that do not touch.
% The first may begin with `inf`, and the last end with `sup`.

fd_var(X) :- get_attr(X, clpfd, _).

fd_inf(X, Low) :- ranges_of(X, [Found-_|_]), Low = Found.
fd_sup(X, High) :- ranges_of(X, Ranges), last(Ranges, _-Found), High = Found.
fd_size(X, Size) :- ranges_of(X, Ranges), ranges_size(Ranges, 0, Size).
fd_set(X, Set) :- ranges_of(X, Ranges), ranges_set(Ranges, Set).

fd_dom(X, Domain) :- ranges_of(X, Ranges), ( Ranges = [Low-High] -> Domain = Low..High ; ranges_domain(Ranges, Domain) ).

% An end that seems infinite may only have overflowed, so exact arithmetic is asked first.
ranges_of(X, Ranges) :-
    (   nonvar(X) -> must_be(integer, X), Ranges = [X-X]
    ;   revived(X), ( '$ranges'(X, _, 0) -> widen_around([X]) ; true ), known_ranges(X, Ranges)
    ).

known_ranges(X, Ranges) :-
    revived(X),
    (   '$ranges'(X, Stored, _) -> true_ranges(X, Stored, Ranges)
    ;   var(X) -> Ranges = [inf-sup]
    ;   Ranges = [X-X]
    ).

true_ranges(X, Stored, Ranges) :-
    ( get_attr(X, clpfd_wide, Exact) -> common_ranges(Stored, Exact, Ranges) ; Ranges = Stored ).

ends_of(X, Low-High) :- known_ranges(X, Ranges), Ranges = [Low-_|_], last(Ranges, _-High).

ranges_size([], Size, Size).
ranges_size([Low-High|Ranges], Before, Size) :-
    ( integer(Low), integer(High) -> Count is Before + High - Low + 1, ranges_size(Ranges, Count, Size) ; Size = sup ).

ranges_domain([], 1..0).
ranges_domain([Range|Ranges], Domain) :- range_domain(Range, First), foldl(with_range, Ranges, First, Domain).

with_range(Range, Domain, Domain \/ Part) :- range_domain(Range, Part).

range_domain(Low-High, Domain) :- ( Low == High -> Domain = Low ; Domain = Low..High ).

domain_ranges(Domain, Ranges) :-
    (   parts_of(Domain, Parts, []) -> joined(Parts, Ranges) ; domain_error(clpfd_domain, Domain) ).

parts_of(Domain, Parts, Rest) :-
    (   var(Domain) -> instantiation_error(Domain)
    ;   integer(Domain) -> Parts = [Domain-Domain|Rest]
    ;   Domain = One \/ Other -> parts_of(One, Parts, Middle), parts_of(Other, Middle, Rest)
    ;   Domain = Low..High, is_end(Low), is_end(High),
        ( empty_interval(Low, High) -> Parts = Rest ; Parts = [Low-High|Rest] )
    ).

is_end(End) :- ( var(End) -> instantiation_error(End) ; integer(End) -> true ; End == inf -> true ; End == sup ).

% The order of ends.
at_most(A, B) :- ( ( A == inf ; B == sup ) -> true ; integer(A), integer(B), A =< B ).

% The set that any ranges cover.
joined(Parts, Ranges) :-
    partition(is_open_below, Parts, Open, Closed), msort(Closed, Sorted), append(Open, Sorted, Rising),
    ( Rising = [First|Others] -> joined(Others, First, Ranges) ; Ranges = [] ).

is_open_below(inf-_).

joined([], Last, [Last]).
joined([Low-High|Parts], From-To, Ranges) :-
    (   integer(Low), integer(To), Low > To + 1 -> Ranges = [From-To|Rest], joined(Parts, Low-High, Rest)
    ;   at_most(High, To) -> joined(Parts, From-To, Ranges)
    ;   joined(Parts, From-High, Ranges)
    ).

common_ranges([], _, []).
common_ranges([Range|Ranges], Others, Common) :- common_ranges(Others, Range, Ranges, Common).

common_ranges([], _, _, []).
common_ranges([C-D|Others], A-B, Ranges, Common) :-
    ( at_most(A, C) -> Low = C ; Low = A ),
    ( at_most(B, D) -> High = B ; High = D ),
    ( at_most(Low, High) -> Common = [Low-High|Rest] ; Common = Rest ),
    ( High == B -> common_ranges(Ranges, [C-D|Others], Rest) ; common_ranges(Others, A-B, Ranges, Rest) ).

other_ranges(Ranges, Others) :- other_ranges(Ranges, inf, Others).

other_ranges([], From, [From-sup]).
other_ranges([Low-High|Ranges], From, Others) :-
    ( Low == inf -> Others = Rest ; To is Low - 1, Others = [From-To|Rest] ),
    ( High == sup -> Rest = [] ; Next is High + 1, other_ranges(Ranges, Next, Rest) ).

in_ranges(N, Ranges) :- member(Low-High, Ranges), at_most(N, High), !, at_most(Low, N).

% The sets that programs see. Their form is not to be relied on.
ranges_set([], empty).
ranges_set([Low-High|Ranges], Set) :-
    tagged(Low, From), tagged(High, To),
    (   Ranges == [] -> Set = from_to(From, To)
    ;   Hole is High + 1, Set = split(Hole, from_to(From, To), Rest), ranges_set(Ranges, Rest)
    ).

tagged(End, Tagged) :- ( integer(End) -> Tagged = n(End) ; Tagged = End ).

set_ranges(Set, Ranges) :-
    ( \+ ground(Set) -> instantiation_error(Set) ; set_ranges(Set, Found, []) -> Ranges = Found ; type_error(fdset, Set) ).

set_ranges(empty, Ranges, Ranges).
set_ranges(from_to(From, To), [Low-High|Ranges], Ranges) :- untagged(From, Low), untagged(To, High).
set_ranges(split(_, Left, Right), Ranges, Rest) :- set_ranges(Left, Ranges, Middle), set_ranges(Right, Middle, Rest).

untagged(n(N), N) :- integer(N).
untagged(inf, inf).
untagged(sup, sup).

X in_set Set :- fdset_to_range(Set, Domain), X in Domain.

is_fdset(Set) :- ground(Set), set_ranges(Set, _, []).
empty_fdset(empty).
empty_interval(Low, High) :- ( Low == sup -> true ; High == inf -> true ; \+ at_most(Low, High) ).

fdset_parts(Set, Low, High, Rest) :-
    (   nonvar(Set) -> set_ranges(Set, [Low-High|Ranges]), ranges_set(Ranges, Rest)
    ;   set_ranges(Rest, Ranges), domain_ranges(Low..High, [First]), joined([First|Ranges], [First|Ranges]),
        ranges_set([First|Ranges], Set)
    ).

fdset_interval(Set, Low, High) :-
    ( nonvar(Set) -> set_ranges(Set, [Low-High]) ; domain_ranges(Low..High, [Range]), ranges_set([Range], Set) ).

fdset_singleton(Set, N) :- fdset_interval(Set, N, N).
fdset_min(Set, Low) :- set_ranges(Set, [Low-_|_]).
fdset_max(Set, High) :- set_ranges(Set, Ranges), last(Ranges, _-High).
fdset_size(Set, Size) :- set_ranges(Set, Ranges), ranges_size(Ranges, 0, Size).

list_to_fdset(List, Set) :-
    must_be(list(integer), List), pairs_keys_values(Parts, List, List), joined(Parts, Ranges), ranges_set(Ranges, Set).

fdset_to_list(Set, List) :- findall(N, fdset_member(N, Set), List).
range_to_fdset(Domain, Set) :- domain_ranges(Domain, Ranges), ranges_set(Ranges, Set).

fdset_to_range(Set, Domain) :- set_ranges(Set, Ranges), ranges_domain(Ranges, Domain).

fdset_member(N, Set) :-
    set_ranges(Set, Ranges),
    (   nonvar(N) -> must_be(integer, N), in_ranges(N, Ranges)
    ;   ranges_size(Ranges, 0, sup) -> instantiation_error(N)
    ;   member(Low-High, Ranges), between(Low, High, N)
    ).

fdset_add_element(Set, N, More) :- fdset_singleton(One, N), fdset_union(Set, One, More).
fdset_del_element(Set, N, Fewer) :- fdset_singleton(One, N), fdset_subtract(Set, One, Fewer).
fdset_disjoint(One, Other) :- fdset_intersection(One, Other, empty).
fdset_intersect(One, Other) :- \+ fdset_disjoint(One, Other).
fdset_eq(One, Other) :- set_ranges(One, Ranges), set_ranges(Other, Ranges).
fdset_subset(Part, Whole) :- fdset_subtract(Part, Whole, empty).
fdset_subtract(Set, Unwanted, Rest) :- fdset_complement(Unwanted, Wanted), fdset_intersection(Set, Wanted, Rest).
fdset_complement(Set, Others) :- set_ranges(Set, Ranges), other_ranges(Ranges, Rest), ranges_set(Rest, Others).
fdset_union(One, Other, Union) :- fdset_union([One, Other], Union).

fdset_union(Sets, Union) :-
    maplist(set_ranges, Sets, Lists), append(Lists, Parts), joined(Parts, Ranges), ranges_set(Ranges, Union).

fdset_intersection(One, Other, Common) :-
    set_ranges(One, These), set_ranges(Other, Those), common_ranges(These, Those, Ranges), ranges_set(Ranges, Common).
