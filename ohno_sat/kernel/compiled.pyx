# cython: language_level=3, boundscheck=False, wraparound=False
"""Python's view of the C kernel. ``fallback.py`` offers the same classes without a compiler."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from ohno_sat.kernel.budget import OverMemory, OverSteps


cdef extern from "c/kernel.h" nogil:
    enum: RED, OPEN
    ctypedef enum Status: DONE, IMPOSSIBLE, OVER_STEPS, OVER_MEMORY, STOPPED
    ctypedef struct Stop:
        int (*poll)(void *) noexcept
        void *context
    ctypedef struct Arena:
        pass
    ctypedef struct CEngine "Engine":
        Arena arena
        int height, width, size, trail_size
        uint8_t *state
        int *trail
        int *local
    ctypedef struct CPart "Part":
        int size, root, number_count
        int *origin
    ctypedef struct CParts "Parts":
        Arena arena
        CPart *parts
        int count
    ctypedef struct Cost:
        double steps, peak
    ctypedef struct Program:
        Arena arena
    ctypedef struct CDiagram "Diagram":
        int size, limbs
        size_t bytes
    ctypedef struct Run:
        double max_steps, steps, estimate
        size_t max_bytes, sample
        CDiagram *record
        uint64_t seed
        uint64_t *total
        Stop stop
        int limbs, exponent

    void arena_free(Arena *)
    Status engine_init(CEngine *, int, int, bint, bint, bint)
    int engine_cell(CEngine *, int)
    int engine_index(CEngine *, int)
    Status engine_start(CEngine *, int *, int)
    bint engine_assume(CEngine *, int, int)
    void engine_undo(CEngine *, int)
    Status engine_probe(CEngine *, int *, int, Stop)
    double engine_leverage(CEngine *, int)
    int engine_open_cells(CEngine *, int *)
    Status split_parts(CEngine *, int *, int, int, CParts *)
    int describe_part(CPart *, int *)
    Status choose_order(CPart *, double, int *, Cost *, Stop)
    Status compile_program(CPart *, int *, Program *, Stop)
    Status run_frontier(Program *, Run *)
    Status diagram_blue_counts(CDiagram *, uint64_t *, Stop)
    void diagram_unrank(CDiagram *, uint64_t *, uint8_t *)
    void diagram_free(CDiagram *)
    Status find_rival(CEngine *, uint8_t *, int, Stop)


cdef bytes zeroed(Py_ssize_t size):
    """Scratch memory that Python frees. Two bytes at least, as shorter objects are shared."""
    cdef bytes buffer = PyBytes_FromStringAndSize(NULL, max(size, 2))
    memset(PyBytes_AS_STRING(buffer), 0, max(size, 2))
    return buffer


cdef inline int *ints(bytes buffer):
    return <int *> PyBytes_AS_STRING(buffer)


cdef object from_limbs(uint64_t *limbs, int count):
    return int.from_bytes((<char *> limbs)[:8 * count], "little")


cdef class Watch:
    """Lets C code notice the deadline and Ctrl-C, and carries the exception back out."""

    cdef object deadline, error
    cdef Stop stop

    def __cinit__(self, deadline):
        self.deadline = deadline
        self.stop.poll = poll
        self.stop.context = <void *> self

    cdef bint succeeded(self, Status status) except -1:
        if status == STOPPED:
            error, self.error = self.error, None
            raise error
        if status == OVER_STEPS:
            raise OverSteps
        if status == OVER_MEMORY:
            raise OverMemory
        return status == DONE


cdef int poll(void *context) noexcept with gil:
    try:
        PyErr_CheckSignals()
        (<Watch> context).deadline.check()
    except BaseException as error:
        (<Watch> context).error = error
        return 1
    return 0


cdef class Engine:
    """A board under propagation. Clues are triples of index, state, and need or -1."""

    cdef CEngine c
    cdef Watch watch
    cdef bint consistent

    def __cinit__(self, shape, switches, clues, deadline):
        self.watch = Watch(deadline)
        self.watch.succeeded(engine_init(&self.c, shape[0], shape[1], switches[0], switches[1], switches[2]))
        cdef bytes packed = zeroed(3 * sizeof(int) * len(clues))
        cdef int *flat = ints(packed)
        cdef int count = 0
        for flat[3 * count], flat[3 * count + 1], flat[3 * count + 2] in clues:
            count += 1
        self.consistent = self.watch.succeeded(engine_start(&self.c, flat, count))

    def __dealloc__(self):
        arena_free(&self.c.arena)

    def start(self):
        """The independent parts of the board, or None if it has no solution."""
        if not self.consistent:
            return None
        cdef bytes cells = zeroed(sizeof(int) * self.c.size)
        return self.split(ints(cells), engine_open_cells(&self.c, ints(cells)), -1)

    def assume(self, Part part, int index, int colour):
        """The parts into which ``part`` falls with one cell coloured, or None."""
        if not engine_assume(&self.c, engine_cell(&self.c, index), RED + colour):
            return None
        return self.split(part.c.origin, part.c.size, part.c.root)

    cdef split(self, int *cells, int count, int root):
        if not self.watch.succeeded(engine_probe(&self.c, cells, count, self.watch.stop)):
            return None
        cdef Parts owner = Parts()
        cdef Part part
        cdef int i
        if not self.watch.succeeded(split_parts(&self.c, cells, count, root, &owner.c)):
            return None
        parts = []
        for i in range(owner.c.count):
            part = Part.__new__(Part)
            part.owner, part.engine, part.c = owner, self, owner.c.parts + i
            parts.append(part)
        return parts

    def candidates(self, Part part):
        """The part's cells, the most promising to branch on first."""
        scores = [-engine_leverage(&self.c, part.c.origin[i]) for i in range(part.c.size)]
        return [cell for _, cell in sorted(zip(scores, part.cells))]

    def mark(self):
        return self.c.trail_size

    def undo(self, int mark):
        engine_undo(&self.c, mark)

    def fixed_since(self, int mark):
        """The index and colour of each cell that was fixed after ``mark``."""
        return [
            (engine_index(&self.c, self.c.trail[i]), self.c.state[self.c.trail[i]] - RED)
            for i in range(mark, self.c.trail_size)
        ]

    def rival(self, bytes colours, int max_conflicts):
        """The colours of a solution other than ``colours``, or None if there is none."""
        cdef int size = self.c.height * self.c.width
        cdef bytes known = zeroed(self.c.size)
        cdef uint8_t *states = <uint8_t *> PyBytes_AS_STRING(known)
        cdef const uint8_t *given = colours
        cdef int i
        for i in range(size):
            states[engine_cell(&self.c, i)] = RED + given[i]
        if not self.watch.succeeded(find_rival(&self.c, states, max_conflicts, self.watch.stop)):
            return None
        for i in range(size):
            states[i] = self.c.state[engine_cell(&self.c, i)] - RED
        return known[:size]


cdef class Parts:
    cdef CParts c

    def __dealloc__(self):
        arena_free(&self.c.arena)


cdef class Part:
    """Open cells that depend on no others."""

    cdef CPart *c
    cdef Parts owner
    cdef Engine engine

    @property
    def size(self):
        return self.c.size

    @property
    def numbers(self):
        return self.c.number_count

    @property
    def cells(self):
        return [engine_index(&self.engine.c, self.c.origin[i]) for i in range(self.c.size)]

    def key(self):
        cdef bytes key = zeroed(sizeof(int) * describe_part(self.c, NULL))
        describe_part(self.c, ints(key))
        return key

    def plan(self, double effort, Plan parent=None):
        """Search for an order, starting from that of a plan which covers this part."""
        cdef Plan plan = Plan.__new__(Plan)
        cdef Cost cost
        cdef Status status
        cdef Watch watch = self.engine.watch
        plan.part, plan.order = self, zeroed(sizeof(int) * self.c.size)
        cdef int *order = ints(plan.order)
        cdef int *local = self.engine.c.local
        cdef int i, cell, placed = 0
        for i in range(self.c.size):
            order[i] = local[self.c.origin[i]] = i
        for i in range(parent.part.c.size if parent is not None else 0):
            cell = parent.part.c.origin[ints(parent.order)[i]]
            if local[cell] < self.c.size and self.c.origin[local[cell]] == cell:
                order[placed] = local[cell]
                placed += 1
        with nogil:
            status = choose_order(self.c, effort, order, &cost, watch.stop)
        watch.succeeded(status)
        plan.expected_steps, plan.expected_peak = cost.steps, cost.peak
        return plan


cdef class Plan:
    """An order for a part's cells, with estimates of what a sweep along it will cost."""

    cdef Part part
    cdef bytes order
    cdef readonly double expected_steps, expected_peak, steps

    cdef sweep(self, Run *run):
        cdef Program program
        cdef Status status
        cdef Watch watch = self.part.engine.watch
        cdef int *order = ints(self.order)
        run.stop = watch.stop
        with nogil:
            status = compile_program(self.part.c, order, &program, watch.stop)
            if status == DONE:
                status = run_frontier(&program, run)
            arena_free(&program.arena)
        self.steps = run.steps
        try:
            return from_limbs(run.total, run.limbs) if watch.succeeded(status) else 0
        finally:
            free(run.total)

    def count(self, double max_steps, size_t max_bytes):
        cdef Run run
        memset(&run, 0, sizeof(run))
        run.max_steps, run.max_bytes = max_steps, max_bytes
        return self.sweep(&run)

    def diagram(self, double max_steps, size_t max_bytes):
        cdef Run run
        cdef Diagram diagram = Diagram.__new__(Diagram)
        memset(&run, 0, sizeof(run))
        run.max_steps, run.max_bytes, run.record = max_steps, max_bytes, &diagram.c
        diagram.total = self.sweep(&run)
        cells = self.part.cells
        diagram.cells = [cells[ints(self.order)[i]] for i in range(self.part.c.size)]
        diagram.watch = self.part.engine.watch
        return diagram

    def estimate(self, size_t states, uint64_t seed, size_t max_bytes):
        """An unbiased estimate of the count, as a mantissa and a power of two."""
        cdef Run run
        memset(&run, 0, sizeof(run))
        run.max_steps, run.max_bytes, run.sample, run.seed = float("inf"), max_bytes, states, seed
        self.sweep(&run)
        return run.estimate, run.exponent


cdef class Diagram:
    """All solutions of a part."""

    cdef CDiagram c
    cdef Watch watch
    cdef list cells
    cdef readonly object total

    def __dealloc__(self):
        diagram_free(&self.c)

    @property
    def size_in_bytes(self):
        return self.c.bytes

    def blue_counts(self):
        """For each cell's index, the number of solutions in which it is blue."""
        if not self.total:
            return dict.fromkeys(self.cells, 0)
        cdef bytes buffer = zeroed(8 * <Py_ssize_t> self.c.limbs * self.c.size)
        cdef uint64_t *counts = <uint64_t *> PyBytes_AS_STRING(buffer)
        self.watch.succeeded(diagram_blue_counts(&self.c, counts, self.watch.stop))
        return {
            self.cells[i]: from_limbs(counts + <Py_ssize_t> i * self.c.limbs, self.c.limbs)
            for i in range(self.c.size)
        }

    def solution(self, rank):
        """The index and colour of each cell in the solution at this position."""
        if not 0 <= rank < self.total:
            raise IndexError(rank)
        cdef bytes limbs = rank.to_bytes(8 * self.c.limbs, "little")
        cdef bytes colours = zeroed(self.c.size)
        diagram_unrank(
            &self.c, <uint64_t *> PyBytes_AS_STRING(limbs), <uint8_t *> PyBytes_AS_STRING(colours)
        )
        return list(zip(self.cells, colours))
