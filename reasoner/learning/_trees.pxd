# The columns of a tree's array, which has a row for each node. A node's children are adjacent, and come after it.
# TESTED is the attribute, or -1 at a leaf. VALUE is the slot that leads to the node, and rises among siblings.
# FALLBACK is the child, counted from the first, for a missing value. The last three exist only while it grows.
cpdef enum:
    TESTED, FIRST, CHILDREN, VALUE, FALLBACK, START, END, DEPTH

# OTHERS is the VALUE of the second child of a test of one value. EACH_VALUE is the `cut` of a split by all values.
cpdef enum:
    OTHERS = 0x7FFFFFFF
    EACH_VALUE = -1

cpdef enum Criterion:
    GAIN, CORRECTED, GAIN_RATIO

# A row in the order of one numeric attribute. Equal numbers have one rank; missing ones come last, with -1.
cdef struct Item:
    int row
    int label
    int rank

# `cost` is the gain that chance would give, and `spread` the entropy of the branches' sizes.
cdef struct Split:
    double gain
    double cost
    double spread
    double threshold
    int cut
    bint missing_left
