cimport cython

@cython.locals(stride=int, at=int, r=int, c=int, high=double, wide=double, down=int, across=int,
               a=int, b=int, d=int, e=int, old=int)
cdef void _flip(bytearray cells, int height, int width, double[::1] noise)

cdef bint _in_triple(bytearray cells, int index, int stride) noexcept

@cython.locals(before=bint, after=bint)
cdef bint _in_line(bytearray cells, int index, int step) noexcept
