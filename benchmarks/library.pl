% One call of each library predicate. A `sized` case is run on inputs of each size; see `input/3` for their names.
:- use_module(library(dcg/basics)).
:- dynamic fact/2, repeated/2, note/1.

input(numbers, N, L) :- numlist(1, N, L).
input(shuffled, N, L) :- findall(X, ( between(1, N, I), X is I * 7919 mod 1000003 ), L).
input(atoms, N, L) :- input(shuffled, N, Xs), findall(A, ( member(X, Xs), atom_concat(name, X, A) ), L).
input(pairs, N, L) :- input(shuffled, N, Xs), findall(K-X, ( member(X, Xs), K is X mod 1009 ), L).
input(keyed, N, L) :- input(shuffled, N, Xs), findall(X-X, member(X, Xs), L).
input(terms, N, L) :- input(shuffled, N, Xs), findall(f(X, g(a, 1.5), "s"), member(X, Xs), L).
input(open, N, L) :- length(L, N).
input(set, N, L) :- input(shuffled, N, Xs), sort(Xs, L).
input(assoc, N, A) :- input(keyed, N, L), list_to_assoc(L, A).
input(text, N, A) :- input(atoms, N, L), atomic_list_concat(L, ' ', A).
input(codes, N, L) :- input(text, N, A), atom_codes(A, L).
input(written, N, A) :- input(terms, N, L), term_to_atom(L, A).
input(size, N, N).

sized(numbers, L, append(L, [x], _)).
sized(numbers, L, append(_, [_], L)).
sized(numbers, L, append([L, L], _)).
sized(numbers, L, \+ member(x, L)).
sized(numbers, L, \+ memberchk(x, L)).
sized(numbers, L, length(L, _)).
sized(numbers, L, is_list(L)).
sized(numbers, L, reverse(L, _)).
sized(numbers, L, \+ nth0(_, L, x)).
sized(numbers, L, ( length(L, N), nth1(N, L, _) )).
sized(numbers, L, last(L, _)).
sized(numbers, L, \+ select(x, L, _)).
sized(numbers, L, \+ nextto(x, _, L)).
sized(numbers, L, flatten([L, [L]], _)).
sized(numbers, L, delete(L, 5, _)).
sized(numbers, L, subtract(L, [1, 2, 3], _)).
sized(numbers, L, intersection(L, [1, 2, 3], _)).
sized(numbers, L, union(L, [1, 2, 3], _)).
sized(numbers, L, sum_list(L, _)).
sized(numbers, L, max_list(L, _)).
sized(numbers, L, max_member(_, L)).
sized(numbers, L, clumped(L, _)).
sized(numbers, L, maplist(succ, L, _)).
sized(numbers, L, maplist([X, Y]>>(Y is X + 1), L, _)).
sized(numbers, L, foldl(plus, L, 0, _)).
sized(numbers, L, include(integer, L, _)).
sized(numbers, L, partition(<(5), L, _, _)).
sized(numbers, L, random_permutation(L, _)).
sized(numbers, L, random_member(_, L)).
sized(numbers, L, must_be(list(integer), L)).
sized(numbers, L, _ =.. [f|L]).
sized(numbers, L, findall(X, member(X, L), _)).
sized(numbers, L, forall(member(X, L), X > 0)).
sized(numbers, L, aggregate_all(count, member(_, L), _)).
sized(numbers, L, aggregate_all(sum(X), member(X, L), _)).
sized(numbers, L, aggregate_all(max(X, X), member(X, L), _)).
sized(numbers, L, findall(X, limit(1000000, member(X, L)), _)).
sized(numbers, L, once(findnsols(1000000, X, member(X, L), _))).
sized(numbers, L, ( forall(member(X, L), assertz(note(X))), retractall(note(_)) )).
sized(shuffled, L, msort(L, _)).
sized(shuffled, L, sort(0, @>=, L, _)).
sized(shuffled, L, predsort(compare, L, _)).
sized(shuffled, L, list_to_set(L, _)).
sized(shuffled, L, is_set(L)).
sized(shuffled, L, setof(X, member(X, L), _)).
sized(shuffled, L, findall(X, distinct(X, member(X, L)), _)).
sized(shuffled, L, findall(X, order_by([asc(X)], member(X, L)), _)).
sized(atoms, L, sort(L, _)).
sized(atoms, L, atomic_list_concat(L, ', ', _)).
sized(pairs, L, keysort(L, _)).
sized(pairs, L, pairs_keys_values(L, _, _)).
sized(pairs, L, transpose_pairs(L, _)).
sized(pairs, L, ( keysort(L, S), group_pairs_by_key(S, _) )).
sized(pairs, L, forall(bagof(V, member(_-V, L), _), true)).
sized(pairs, L, forall(aggregate(count, V^member(_-V, L), _), true)).
sized(keyed, L, list_to_assoc(L, _)).
sized(terms, L, sort(L, _)).
sized(terms, L, copy_term(L-_, _)).
sized(terms, L, ground(L)).
sized(terms, L, subsumes_term(_, L)).
sized(terms, L, \+ sub_term(x, L)).
sized(terms, L, term_to_atom(L, _)).
sized(terms, L, format(atom(_), "~q", [L])).
sized(terms, L, with_output_to(string(_), print(L))).
sized(terms, L, with_output_to(string(_), write_term(L, [quoted(true)]))).
sized(terms, L, with_output_to(string(_), forall(member(X, L), portray_clause(X)))).
sized(terms, L, ( nb_setval(key, L), nb_getval(key, _) )).
sized(open, L, term_variables(L, _)).
sized(open, L, numbervars(L, 0, _)).
sized(open, L, ( copy_term(L, M), L =@= M )).
sized(open, L, maplist(dif(a), L)).
sized(set, L, ord_union(L, L, _)).
sized(set, L, ord_subtract(L, [1], _)).
sized(set, L, ord_subset(L, L)).
sized(set, L, \+ ord_memberchk(x, L)).
sized(set, L, ord_add_element(L, x, _)).
sized(assoc, A, get_assoc(7919, A, _)).
sized(assoc, A, put_assoc(5, A, x, _)).
sized(assoc, A, assoc_to_keys(A, _)).
sized(text, A, atom_length(A, _)).
sized(text, A, atom_chars(A, _)).
sized(text, A, atom_string(A, _)).
sized(text, A, string_codes(A, _)).
sized(text, A, upcase_atom(A, _)).
sized(text, A, atom_concat(A, x, _)).
sized(text, A, atomic_list_concat(_, ' ', A)).
sized(text, A, split_string(A, " ", "", _)).
sized(text, A, normalize_space(atom(_), A)).
sized(text, A, \+ sub_atom(A, _, _, _, zzz)).
sized(text, A, forall(sub_atom(A, _, 1, _, _), true)).
sized(text, A, ( open_string(A, S), repeat, get_char(S, end_of_file), !, close(S) )).
sized(text, A, ( open_string(A, S), read_line_to_codes(S, _), close(S) )).
sized(codes, L, atom_codes(_, L)).
sized(codes, L, forall(member(C, L), ( code_type(C, alpha) ; true ))).
sized(codes, L, phrase(string_without(`;`, _), L)).
sized(written, A, term_to_atom(_, A)).
sized(size, N, numlist(1, N, _)).
sized(size, N, length(_, N)).
sized(size, N, functor(_, f, N)).
sized(size, N, \+ ( between(1, N, _), fail )).

single(catch(true, _, true)).
single(catch(throw(ball), _, true)).
single(catch(atom_length(_, _), _, true)).
single(catch(_ is a + 1, _, true)).
single(setup_call_cleanup(true, true, true)).
single(( G = (true, true), call(G) )).
single(( X = 9223372036854775807, _ is X * 3 + 1 )).
single(( X = 2, _ is sin(X) + sqrt(X) )).
single(( E = 1 + 2 * 3, _ is E )).
single(_ is random(100)).
single(random(_)).
single(random_between(1, 100, _)).
single(succ(_, 5)).
single(plus(1, _, 5)).
single(atom_number('12345', _)).
single(number_codes(_, `12.5`)).
single(number_string(_, "42")).
single(name(_, `42`)).
single(char_type(a, alpha)).
single(char_type(_, to_lower(a))).
single(char_type('7', digit(_))).
single(string_code(2, "abc", _)).
single(string_length("abc", _)).
single(term_to_atom(_, 'f(X, Y, [1, 2])')).
single(term_to_atom(f(_, _), _)).
single(format(atom(_), "~a ~d ~2f", [a, 1, 2.5])).
single(with_output_to(string(_), write(a))).
single(with_output_to(string(_), ( current_output(S), write(S, a), nl(S) ))).
single(with_output_to(string(_), tab(3))).
single(with_output_to(string(_), write_canonical(f(_)))).
single(with_output_to(string(_), listing(fact/2))).
single(( open_string("f(X). ", S), read(S, _), close(S) )).
single(current_op(_, _, mod)).
single(current_prolog_flag(bounded, _)).
single(current_predicate(fact/2)).
single(predicate_property(fact(_, _), dynamic)).
single(predicate_property(append(_, _, _), defined)).
single(\+ predicate_property(fact(_, _), built_in)).
single(clause(fact(1, _), _)).
single(( assertz(note(1)), retract(note(1)) )).
single(( assertz(( note(X) :- fact(X, _) )), retractall(note(_)) )).
single(( b_setval(key, 1), b_getval(key, _) )).
single(flag(counter, N, N + 1)).
single(gensym(g, _)).
single(statistics(cputime, _)).
single(must_be(positive_integer, 1)).
single(( freeze(X, true), X = 1 )).
single(( dif(X, Y), X = 1, Y = 2 )).
single(( when(ground(X), true), X = 1 )).
single(phrase(integer(_), `1234`)).
single(expand_term(( a --> [b], c ), _)).
single(compound_name_arguments(f(a), _, _)).
single(forall(permutation([1, 2, 3, 4], _), true)).

fact(1, one).
fact(2, two).

% The seconds that one call takes, from a compiled loop that runs for at least 0.03 s.
seconds(Input, Value, Goal, Seconds) :-
    retractall(repeated(_, _)),
    assertz(( repeated(Times, Input) :- between(1, Times, _), \+ Goal, throw(failed) )),
    \+ repeated(1, Value),
    timed(1, Value, Seconds).

timed(Times, Value, Seconds) :-
    statistics(cputime, Start), \+ repeated(Times, Value), statistics(cputime, End),
    ( End - Start > 0.03 -> Seconds is (End - Start) / Times ; More is Times * 3, timed(More, Value, Seconds) ).

report(Size, Input, Value, Goal) :-
    catch(seconds(Input, Value, Goal, Seconds), _, Seconds = none),
    \+ \+ ( numbervars(Goal, 0, _), format("~w\t~w\t~q~n", [Seconds, Size, Goal]) ).

main :-
    forall(single(Goal), report(1, _, none, Goal)),
    forall(( sized(Kind, Input, Goal), member(Size, [10, 2000, 20000]), input(Kind, Size, Value) ),
           report(Size, Input, Value, Goal)).
