cpdef enum Token:
    # The connectives come tightest first.
    OTHER, AND, OR, XOR, IMPLIES, IFF, NOT, FORALL, EXISTS, DOT, COMMA, OPEN, CLOSE, EQUAL, UNEQUAL, COLON, NAME, NUMBER
    QUOTED, STRING, END
