% The MD5 digest of a text, in hexadecimal.

:- module(md5, [md5_hash/3]).

md5_hash(Text, Hash, Options) :-
    (   Options == [] -> Codec = 'utf-8'
    ;   '$check_options'(Options, [encoding(_)], md5_option), option(encoding(Encoding), Options, utf8),
        '$codec'(Encoding, Codec)
    ),
    '$digest'(md5, Text, Codec, Hash).
