# The longest row that is padded.
cdef enum:
    WIDEST = 4

# In elimination: the most terms of an equation in hand, the most that are kept for each state in the mean, and the
# number of states whose steps may be spent in advance.
cdef enum:
    MOST_OPEN = 64
    MOST_KEPT = 6
    HEAD_START = 100
