% Grammars over files. The whole text is read first, as a list of codes.

:- module(pure_input, [phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2, call_dcg/3]).

:- meta_predicate((phrase_from_file(//, ?), phrase_from_file(//, ?, ?), phrase_from_stream(//, ?), call_dcg(//, ?, ?))).

%! phrase_from_file(:Grammar, +File): parses a file's character codes with a DCG.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).
phrase_from_file(Grammar, File, Options) :- read_file_to_codes(File, Codes, Options), phrase(Grammar, Codes).
phrase_from_stream(Grammar, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Grammar, Codes).
stream_to_lazy_list(Stream, Codes) :- read_stream_to_codes(Stream, Codes).

% As phrase/3, but the two states may be any terms.
call_dcg(Qualified, First, Last) :-
    strip_module(Qualified, Module, Body), must_be(nonvar, Body),
    '$grammar_body'(Body, S0, S, Goal), S0 = First, S = Last, call(Module:Goal).
