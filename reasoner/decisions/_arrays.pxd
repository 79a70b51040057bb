cdef inline void* items_of(object array) except? NULL:
    """The contents of an `array.array`, which the caller keeps alive and does not resize."""
    return <void*><size_t>array.buffer_info()[0]
