% functor/3, arg/3, =../2 and copy_term/2.
tree(0, leaf(_)) :- !.
tree(N, T) :- M is N - 1, tree(M, A), tree(M, B), T =.. [node, A, N, B].
replace(Old, New, T, R) :-
    (   T == Old -> R = New
    ;   compound(T) -> T =.. [F|As], replace_all(As, Old, New, Bs), R =.. [F|Bs]
    ;   R = T
    ).
replace_all([], _, _, []).
replace_all([A|As], Old, New, [B|Bs]) :- replace(Old, New, A, B), replace_all(As, Old, New, Bs).
size(T, S) :- ( compound(T) -> functor(T, _, N), sizes(N, T, 1, S) ; S = 1 ).
sizes(0, _, S, S) :- !.
sizes(I, T, A, S) :- arg(I, T, X), size(X, N), B is A + N, J is I - 1, sizes(J, T, B, S).
round(S) :- tree(11, T), copy_term(T, C), replace(3, three(x), C, R), size(R, S).
run(S) :- ( between(1, 120, _), round(_), fail ; round(S) ).
