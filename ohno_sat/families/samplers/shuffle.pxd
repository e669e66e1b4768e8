cimport cython

@cython.final
cdef class Descent:
    cdef int side, size
    cdef int[::1] units, peers, before, placed
    cdef readonly int[::1] states

    @cython.locals(index=int, state=int, digit=int, bit=int)
    cpdef bint fill(self, object rng)

    @cython.locals(states=int[::1], placed=int[::1], peer_count=int, done=int, waiting=int,
                   digit=int, k=int, peer=int, unit=int, once=int, twice=int)
    cdef bint place_singles(self, int first)
