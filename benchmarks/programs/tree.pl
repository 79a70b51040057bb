% A search tree that outlives many collections.
put(nil, K, V, t(nil, K, V, nil)).
put(t(L, K0, V0, R), K, V, T) :- compare(Order, K, K0), put(Order, L, K0, V0, R, K, V, T).
put(<, L, K0, V0, R, K, V, t(M, K0, V0, R)) :- put(L, K, V, M).
put(=, L, K, _, R, _, V, t(L, K, V, R)).
put(>, L, K0, V0, R, K, V, t(L, K0, V0, M)) :- put(R, K, V, M).
fill(0, T, T) :- !.
fill(N, T0, T) :- K is N * 7919 * N mod 100003, put(T0, K, value(N), T1), M is N - 1, fill(M, T1, T).
depth(nil, 0).
depth(t(L, _, _, R), D) :- depth(L, A), depth(R, B), D is max(A, B) + 1.
run(D) :- fill(120000, nil, T), depth(T, D).
