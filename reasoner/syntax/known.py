"""The atoms that kernels refer to by name. They have the same cell in every atom table, and are never collected."""

# The first is the empty list, which no text names, and the second the list constructor.
KNOWN = (
    *("[]", "[|]"),
    # The words that arithmetic evaluates. `prolog/_inert.pxd` counts on their places.
    *"pi e inf infinite nan epsilon max_tagged_integer min_tagged_integer max_integer min_integer".split(),
    *"random_float cputime realtime".split(),
    *("", ".", "{}", ",", "|", ";", "->", "*->", ":-", "?-", "-->", "=>", "\\+", "!", ":"),
    *"= \\= == \\== < > =< >= =:= =\\= @< @> @=< @>= is true false fail call error context user system".split(),
    *"var nonvar atom number atomic compound callable integer float arg end_of_file char code".split(),
    *"compare not once ignore forall findall term_expansion goal_expansion trace".split(),
    *"$VAR $undo $attributed $saved $wake $control $level $cut $soft_cut $bag_open $bag_add $bag_close".split(),
    *"$mark_catch $pop_catch $resume $cleanup $answer".split(),
    *"+ - * / // mod rem div min max gcd lcm ** ^ >> << /\\ \\/ xor \\ abs sign succ msb truncate round".split(),
    *"ceiling floor float_integer_part float_fractional_part sqrt sin cos tan asin acos atan atan2 exp".split(),
    *"log log2 log10 sinh cosh tanh asinh acosh atanh copysign random trunc popcount plus".split(),
    *"clpfd att .. sup ? # lsb rdiv #= #\\= #< #> #=< #>=".split(),
    *"$dict $dot".split(),
)
