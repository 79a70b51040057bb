from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._types cimport Long, Size

cdef class Meter:
    cdef object limits
    cdef Size fuel          # the work left until the next poll
    cdef Size interval      # the work between two polls
    cdef readonly Long steps
    cdef Long reported      # how many of the steps the limits have been told of
    cdef int heed(self, object limits, Size interval) except -1
    cdef int poll(self) except -1

cdef inline int spend(Meter meter, Size work) except -1:
    meter.fuel -= work
    return meter.poll() if rarely(meter.fuel <= 0) else 0
