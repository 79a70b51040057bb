"""Where all kernels get their memory: single blocks, a vector that grows, and an arena that is freed all at once.

It is Python's allocator underneath, so `tracemalloc` sees it. Running out raises `MemoryError`.

    a Vector after push(7), push(9)      cells → | 7 | 9 | … |      size 2, capacity 32
    an Arena of two blocks               block → | ● | taken | top … end |
                                                   └→ | NULL | taken |
"""

from cython import NULL, address, cast, declare, sizeof
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Realloc
from cython.cimports.reasoner.core.native._intrinsics import prefer_huge_pages

# From two huge pages up, taking page faults four kilobytes at a time can cost more than the work that fills a block.
LARGE_BLOCK = declare(Size, 4 << 20)
# Enough for most small terms and agendas, so that they never move.
FIRST_CAPACITY = declare(Size, 32)
# An arena's spare room doubles between these, so a small job stays small and a large one wastes little.
LEAST_SPARE = declare(Size, 1 << 10)
MOST_SPARE = declare(Size, 1 << 20)


def resized(block, size):
    """The block, or a new one for NULL, with room for `size` bytes. It may have moved."""
    block = PyMem_Realloc(block, size)
    if block == NULL:
        raise MemoryError
    if size >= LARGE_BLOCK:
        prefer_huge_pages(block, size)
    return block


def zeroed(size):
    """A new block of `size` zero bytes."""
    block: Address = PyMem_Calloc(size, 1)
    if block == NULL:
        raise MemoryError
    if size >= LARGE_BLOCK:
        prefer_huge_pages(block, size)
    return block


def address_of(array):
    """The contents of an array of Python's or NumPy's, which the caller keeps alive and does not resize."""
    view = declare(Py_buffer)
    PyObject_GetBuffer(array, address(view), PyBUF_SIMPLE)
    start: Address = view.buf
    PyBuffer_Release(address(view))
    return start


class Vector:
    """A list of 64-bit cells that grows at the end. Growing moves them, so hold an index and not an address."""

    def __dealloc__(self):
        release(self.cells)

    def grow(self, more):
        capacity = max(self.size + more, self.capacity * 2, FIRST_CAPACITY)
        self.cells = cast(Longs, resized(self.cells, capacity * sizeof(Long)))
        self.capacity = capacity
        return 0


class Arena:
    """Zeroed memory that never moves, and lasts as long as this object."""

    def take(self, size):
        size = (size + 7) & ~7
        if self.end - self.top <= size:
            length: Size = size + min(MOST_SPARE, LEAST_SPARE + self.used)
            block = cast(Addresses, zeroed(length))
            block[0] = self.block
            self.block = block
            self.top = cast(Bytes, block) + sizeof(Long)
            self.end = cast(Bytes, block) + length
            self.used += length
        self.top += size
        return self.top - size

    def __dealloc__(self):
        while self.block != NULL:
            block = self.block
            self.block = cast(Addresses, block[0])
            release(block)
