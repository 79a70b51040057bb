# The C types of all kernels. Only `Size` and `Address` change with the platform; `long` is never used.
# A plural is a pointer to the singular.

from libc.stdint cimport int32_t, int64_t, uint64_t

ctypedef Py_ssize_t Size    # a length or an index
ctypedef int32_t Int
ctypedef int64_t Long
ctypedef uint64_t Bits      # a set of up to 64 things, or a hash code
ctypedef void* Address

ctypedef Size* Sizes
ctypedef Int* Ints
ctypedef Long* Longs
ctypedef Bits* BitArray
ctypedef Address* Addresses
ctypedef unsigned char* Bytes
