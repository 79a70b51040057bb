% setof/3, bagof/3 and sorting.
sale(Shop, Item, Price) :- between(1, 20000, N), Shop is N * 7 mod 101, Item is N * 13 mod 997, Price is N * N mod 89.
round(Count-Total) :-
    setof(Shop-Items, setof(Item, Price^sale(Shop, Item, Price), Items), Shops), length(Shops, Count),
    findall(Sum, ( bagof(P, S^sale(S, _, P), Ps), sum_list(Ps, Sum) ), Sums), msort(Sums, [Total|_]).
run(Answer) :- ( between(1, 12, _), round(_), fail ; round(Answer) ).
