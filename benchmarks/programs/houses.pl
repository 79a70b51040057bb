% Unification of partial structures: the puzzle of the five houses.
right_of(A, B, [B, A|_]).
right_of(A, B, [_|T]) :- right_of(A, B, T).
next_to(A, B, L) :- ( right_of(A, B, L) ; right_of(B, A, L) ).
in(X, [X|_]).
in(X, [_|T]) :- in(X, T).
owner(Owner) :-
    Hs = [h(_, norwegian, _, _, _), _, h(_, _, _, milk, _), _, _],
    in(h(red, english, _, _, _), Hs), in(h(_, spanish, dog, _, _), Hs), in(h(green, _, _, coffee, _), Hs),
    in(h(_, ukrainian, _, tea, _), Hs), right_of(h(green, _, _, _, _), h(ivory, _, _, _, _), Hs),
    in(h(_, _, snails, _, chess), Hs), in(h(yellow, _, _, _, golf), Hs),
    next_to(h(_, _, _, _, polo), h(_, _, fox, _, _), Hs), next_to(h(_, _, _, _, golf), h(_, _, horse, _, _), Hs),
    in(h(_, _, _, juice, darts), Hs), in(h(_, japanese, _, _, judo), Hs),
    next_to(h(_, norwegian, _, _, _), h(blue, _, _, _, _), Hs), in(h(_, Owner, zebra, _, _), Hs).
run(Owner) :- ( between(1, 300, _), owner(_), fail ; owner(Owner) ).
