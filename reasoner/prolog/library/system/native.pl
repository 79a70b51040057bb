% For help/1: the built-ins that have no clauses, because a kernel or Python runs them. This file is not loaded.

%! memberchk(?Item, +List): as member/2, but only for the first element that unifies.
%! length(?List, ?Length): List has so many elements. It makes lists too.
%! sort(+List, -Sorted): sorts in the standard order of terms, and removes duplicates.
%! msort(+List, -Sorted): sorts in the standard order of terms, and keeps duplicates.
%! keysort(+Pairs, -Sorted): sorts Key-Value pairs by key. Equal keys keep their order.
%! sort(+Key, +Order, +List, -Sorted): sorts by an argument number, a key of dicts, a list of those, or 0 for the whole. @< and @> remove duplicates; @=< and @>= keep them.
%! call(:Goal): runs a term as a goal. With more arguments, it adds them to the goal's own.
%! throw(+Ball): raises an exception, for catch/3.
%! between(+Low, +High, ?X): X is each integer from Low to High, which may be inf.
%! succ(?X, ?Next): Next is X + 1, for natural numbers, in either direction.
%! \=(@X, @Y): the terms do not unify now. See also dif/2.
%! =@=(@X, @Y): the terms are variants, the same but for the names of their variables.
%! compare(?Order, @X, @Y): Order is <, = or >, in the standard order of terms.
%! unify_with_occurs_check(?X, ?Y): unifies without making a cyclic term, whatever the flag occurs_check says.
%! string(@Term): it is a string.
%! ground(@Term): it has no unbound variables.
%! functor(?Term, ?Name, ?Arity): a term's name and number of arguments. It makes terms too.
%! arg(?Place, +Term, ?Argument): an argument of a compound, counting from 1.
%! =..(?Term, ?List): univ. List has the term's name and then its arguments.
%! copy_term(+Term, -Copy): a copy with new variables.
%! term_variables(+Term, -Variables): its unbound variables, from left to right.
%! setarg(+Place, +Term, +Value): replaces an argument in place, until backtracking.
%! nb_setarg(+Place, +Term, +Value): replaces an argument in place, for good.
%! assertz(+Clause): adds a fact or rule to the database, after the predicate's others.
%! asserta(+Clause): adds a fact or rule to the database, before the predicate's others.
%! assert(+Clause): the same as assertz/1.
%! retract(+Clause): removes a clause that unifies from the database, and the next on backtracking.
%! clause(+Head, ?Body): the program has this clause. A fact's body is true.
%! dynamic(+Indicators): declares that these predicates may change, and may have no clauses.
%! discontiguous(+Indicators): declares that these predicates' clauses need not be together.
%! table(+Indicators): memoises these predicates' answers, so that left recursion ends.
%! abolish_all_tables: forgets all memoised answers.
%! nb_setval(+Name, +Value): sets a global variable to a copy of Value, for good.
%! nb_getval(+Name, -Value): reads a global variable.
%! b_setval(+Name, +Value): sets a global variable until backtracking.
%! b_getval(+Name, -Value): reads a global variable.
%! atom_length(+Text, -Length): its number of characters.
%! atom_chars(?Atom, ?Chars): converts between an atom and a list of characters.
%! atom_codes(?Atom, ?Codes): converts between an atom and a list of character codes.
%! char_code(?Char, ?Code): converts between a character and its code.
%! atom_number(?Atom, ?Number): converts between an atom and a number. It fails if the atom spells none.
%! number_codes(?Number, ?Codes): converts between a number and character codes. Other text is a syntax error.
%! number_chars(?Number, ?Chars): converts between a number and characters. Other text is a syntax error.
%! number_string(?Number, ?String): converts between a number and a string. It fails if the string spells none.
%! atom_concat(?Left, ?Right, ?Whole): concatenates two atoms, or splits one in every way.
%! atomic_list_concat(+Parts, -Atom): concatenates atoms, strings and numbers.
%! atomic_list_concat(?Parts, +Separator, ?Atom): joins the parts with a separator, or splits the atom at it.
%! sub_atom(+Atom, ?Before, ?Length, ?After, ?Part): Part is within Atom, with so many characters before and after it.
%! string_concat(?Left, ?Right, ?Whole): concatenates two strings, or splits one in every way.
%! string_code(+Index, +Text, -Code): the code of one character, counting from 1.
%! string_length(+Text, -Length): its number of characters.
%! sub_string(+String, ?Before, ?Length, ?After, ?Part): as sub_atom/5, for a substring.
%! split_string(+Text, +Separators, +Padding, -Parts): splits at each of the separator characters, and strips padding from each part.
%! write(+Term): prints a term, without quotes.
%! writeq(+Term): prints a term with quotes, so that it can be read back.
%! nl: prints a new line.
%! put_char(+Char): prints one character.
%! format(+Template, +Arguments): prints formatted text: ~w writes, ~q quotes, ~a is an atom, ~d an integer, ~2f a float, ~s text, ~n a new line, and ~t with ~20| makes columns.
%! open_string(+Text, -Stream): a stream that reads from a text.
%! close(+Stream): closes a stream.
%! at_end_of_stream(+Stream): there is nothing more to read.
%! read_line_to_string(+Stream, -Line): reads a line without its ending, or gives end_of_file.
%! exists_file(+File): the file exists.
%! make: loads the files that have changed.
%! op(+Priority, +Kind, +Names): declares operators. Kind is xfx, xfy, yfx, fy, fx, xf or yf.
%! current_op(?Priority, ?Kind, ?Name): the operator is declared.
%! set_prolog_flag(+Flag, +Value): sets a flag, such as occurs_check, double_quotes, unknown or iso.
%! current_prolog_flag(?Flag, ?Value): reads a flag.
%! spy(+Indicator): traces one predicate only.
%! get_time(-Seconds): the time now, since 1970.
