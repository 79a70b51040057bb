% Making atoms and taking them apart.
word(N, Length) :-
    atom_concat(word_, N, A), atom_codes(A, Codes), reverse(Codes, Back), atom_codes(B, Back),
    sub_atom(B, 0, 3, _, Start), upcase_atom(Start, Upper), atomic_list_concat([A, Upper, B], -, Long),
    atomic_list_concat(Parts, -, Long), Parts = [_, Middle|_], atom_chars(Middle, [_|_]), atom_length(Long, Length).
total(0, T, T) :- !.
total(N, A, T) :- word(N, L), B is A + L, M is N - 1, total(M, B, T).
run(T) :- total(150000, 0, T).
