% write/1 and format/2.
line(N) :- write(row(N, [a, 'B', "c"], N + 1)), nl, format("~w costs ~2f, ~a~t~30|~d~n", [item(N), N / 7, today, N]).
run(Length) :- with_output_to(string(S), forall(between(1, 100000, N), line(N))), string_length(S, Length).
