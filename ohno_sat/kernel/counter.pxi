# Count each part in the way that promises least work: sweep it, search it, or branch and split.
# Work is measured in the sweep's state steps, so that no choice depends on the clock.

QUICK = 3e6
QUICK_PER_CELL = 3000
ALWAYS_SWEEP = 3e4
FEW = 2000  # solutions that a search finds sooner than a sweep is planned
NODE_COST = 25  # of a search's node
PATH_COST = 8  # of a path that is checked for distinct lines
BRANCH_COST_PER_CELL = 100
WORTH_BRANCHING = 0.95  # all sides together, as a share of the whole
MOST_CANDIDATES = 60
ARM_SHARE = 0.5
FIRST_HORIZON = 3e6
WORTH_LARGE = 1.3
MOST_PLANNING = 4e7
MAX_DEPTH = 400
# Shares of a part's expected cost that go into its first order, a branch, and its final order.
FIRST_ORDER, CHOOSING, FINAL_ORDER = 0.007, 0.03, 0.05
HOPELESS = 2.0  # expected states for each byte of memory: about a hundred times what fits
TRACE = 0
LAST_HORIZON = 3e9


class Underplanned(Exception):
    """The work is far beyond what the choices so far were made for."""


@cython.final
cdef class Tally:
    """A space of which only the size is kept."""

    cdef readonly object total

    def __cinit__(self, total):
        self.total = total


@cython.final
cdef class Counter:
    cdef Engine engine
    cdef list parts
    cdef dict counts, cache  # of the top-level parts, and by key of any large part
    cdef bint is_split, recording
    cdef double steps_left, done, share, horizon, budget, needed, split_cost
    cdef size_t memory, cache_bytes
    cdef int jobs
    cdef Plan running
    cdef public str method
    cdef public object proved
    cdef public double spent, swept, sweeps, branches

    def __cinit__(self, Engine engine, size_t memory, int jobs=1):
        self.engine, self.memory, self.jobs = engine, memory, jobs
        self.counts, self.cache = {}, {}
        self.method, self.proved, self.steps_left = "frontier", 0, INFINITY

    cdef split(self):
        if not self.is_split:
            self.parts, self.is_split = self.engine.split_board(probing=True), True
            if not self.parts:
                self.method = "propagation"

    @property
    def progress(self):
        """A rough share of the work on the current part that is done."""
        if self.running is None:
            return self.done
        return self.done + self.share * self.running.run.position / self.running.part.c.size

    cdef glance(self, cap):
        """A short search of the whole board, which decides most questions of uniqueness."""
        cdef CEngine *e = &self.engine.c
        cdef int mark = e.trail_size, count = engine_open_cells(e, e.list)
        cdef Search s = self.engine.new_search(e.list, count, cap, 10 if e.values == 2 else 400)
        cdef Status status = search(e, &s)
        engine_undo(e, mark)
        if status == OVER_STEPS:
            return None
        self.engine.watch.succeeded(status)
        self.method = "search" if count else "propagation"
        return s.found

    def count(self, cap=None, *, bint quickly=False, fallback=None):
        if self.engine.consistent and not self.is_split and cap is not None and cap <= 8:
            if (found := self.glance(cap)) is not None:
                return found
        self.split()
        if self.parts is None:
            return 0
        self.steps_left = QUICK + QUICK_PER_CELL * self.engine.c.size if quickly else INFINITY
        self.proved = 1
        for part in self.parts:
            total = self.counts.get(part)
            if total is None:
                wanted = cap and -(-cap // self.proved)
                try:
                    total = self.solve_whole(part, wanted).total
                except (OverSteps, OverMemory):
                    if quickly:
                        return None
                    if fallback is None:
                        raise
                    total = fallback(part.cells)
                if wanted is None or total < wanted:
                    self.counts[part] = total
            self.proved *= total
            if not total:
                break
        return self.proved

    def regions(self):
        return [(part.cells, self.counts[part]) for part in self.parts] if self.count() else []

    def space(self):
        self.split()
        if self.parts is None:
            return Union([])
        self.recording, self.cache, self.steps_left = True, {}, INFINITY
        try:
            return Product(self.engine.decided(), [self.solve_whole(part, None) for part in self.parts])
        finally:
            self.recording, self.cache = False, {}

    cdef spend(self, double steps):
        self.steps_left -= steps
        self.spent += steps
        if steps > 1000 and poll(<void *> self.engine.watch):
            self.engine.watch.succeeded(STOPPED)
        if self.steps_left < 0:
            raise OverSteps

    cdef Plan improved(self, Plan plan, double effort):
        effort = min(effort, self.steps_left / 4, MOST_PLANNING)
        self.spend(effort)
        return Plan.search(plan.part, effort, plan)

    cdef solve_whole(self, Part part, cap):
        """Planning should cost a share of the work, which the estimates for a whole board can miss
        by many powers of ten. So plan for little, and start again whenever it proves far more."""
        cdef size_t memory = self.memory
        self.horizon = FIRST_HORIZON
        while True:
            self.done, self.share, self.budget, self.needed = 0, 1, self.horizon, 0
            try:
                return self.solve(part, cap, 0, None)
            except Underplanned:
                self.horizon *= 10
                if TRACE: print('horizon', self.horizon, self.spent, self.done)
                if self.recording:
                    self.cache, self.memory = {}, memory

    cdef double allowance(self, double share):
        """The steps that may still be needed before this much more of the work is done."""
        if self.horizon >= LAST_HORIZON:
            return INFINITY
        return self.horizon * max(0.5, 5 * (self.done + share)) - self.needed

    cdef solve(self, Part part, cap, int depth, Plan parent):
        if not self.recording:
            if not part.c.factor_count:
                return Tally(bit_count(part.c.state[0]))
            if part.c.size <= 4 and part.c.values == 2:
                return self.searched(part, None, INFINITY, INFINITY)
            if cap is not None and cap <= FEW:
                if (found := self.searched(part, cap, 30 + 4 * cap, INFINITY)) is not None:
                    return found
        cdef Plan plan = Plan.search(part, ALWAYS_SWEEP / 4, parent)
        if plan.expected.steps <= ALWAYS_SWEEP and not part.has(TWINS):
            return self.sweep(plan, cap, INFINITY)
        key = part.key()
        if (found := self.cache.get(key)) is None:
            found = self.solve_large(part, cap, depth, plan)
            if cap is not None and found.total >= cap:
                return found  # perhaps only a lower bound
            self.cache_bytes += len(key) + 200
            if self.cache_bytes > self.memory // 8:
                self.cache, self.cache_bytes = {}, 0
            self.cache[key] = found
        return found

    cdef solve_large(self, Part part, cap, int depth, Plan plan):
        cdef bint can_branch = depth < MAX_DEPTH and part.c.kinds & ~(1 << CLAUSE | 1 << PIECE)
        if can_branch and cap is not None and cap <= FEW < plan.expected.steps / 10:
            return self.branch(part, self.candidates(part, 1)[0], None, cap, depth, plan)
        if part.c.values > 2 or part.has(TWINS) or part.has(FOLLOWS) or cap is not None:
            if (found := self.search_if_cheaper(plan, cap)) is not None:
                return found
        if not can_branch:
            return self.sweep(self.improved(plan, FINAL_ORDER * plan.expected.steps), cap, INFINITY)
        if self.allowance(0) < 0:
            raise Underplanned
        cdef double worth = min(plan.expected.steps, self.budget)
        plan = self.improved(plan, FIRST_ORDER * worth)
        cdef double tries = 1 + min(plan.expected.steps, worth) * CHOOSING / max(2 * self.split_cost, BRANCH_COST_PER_CELL * part.c.size)
        candidates = self.candidates(part, <int> min(tries, MOST_CANDIDATES))
        costs = [self.costs_after(part, cases, plan) for cases in candidates]
        totals = [sum(own) for own in costs]
        best = totals.index(min(totals))
        if TRACE and depth < 8 and plan.expected.steps > 100*TRACE: print(depth, part.c.size, f'{plan.expected.steps:.2g} -> {min(totals):.2g}', len(candidates), best, len(costs[best]))
        if totals[best] > (WORTH_BRANCHING if plan.expected.steps < 3e6 else WORTH_LARGE) * plan.expected.steps:
            if plan.expected.steps > 30 * self.allowance(self.share):
                raise Underplanned
            plan = self.improved(plan, FINAL_ORDER * min(plan.expected.steps, 4 * worth))
            try:
                return self.sweep(plan, cap, self.allowance(self.share))
            except OverSteps:
                self.spend(0)
                raise Underplanned from None
            except OverMemory:
                if self.recording:
                    raise
        return self.branch(part, candidates[best], costs[best], cap, depth, plan)

    cdef searched(self, Part part, cap, double conflicts, double nodes):
        """By depth-first search; None if that needs more conflicts or nodes."""
        cdef Search s = self.engine.new_search(NULL, 0, min(cap or UINT64_MAX, UINT64_MAX), conflicts)
        cdef Listing listing = Listing(part.cells, self.memory) if self.recording else None
        s.nodes = nodes = min(nodes, self.steps_left / NODE_COST, 1e15)
        cdef Status status = part.search(&s, listing)
        if status != OVER_STEPS:
            self.engine.watch.succeeded(status)
        self.spend(NODE_COST * (nodes - s.nodes))
        if status == OVER_STEPS:
            return None
        return self.kept(listing) if self.recording else Tally(s.found)

    cdef Listing kept(self, Listing listing):
        self.memory -= listing.c.count * listing.c.size
        return listing

    cdef search_if_cheaper(self, Plan plan, cap):
        """Where many conditions cross, few states survive and few merge, and the plan's estimate
        means little. So the sweep gets a share of what a search would cost, and then the search runs."""
        cdef Part part = plan.part
        cdef double nodes = part.search_size(8), cost
        if nodes * NODE_COST > 1e6:
            nodes = part.search_size(60)
        if cap is not None and cap < 1e9:
            nodes = min(nodes, 4 * cap + part.c.size)
        cost = nodes * NODE_COST
        if cost > plan.expected.steps or cost > 1e11:
            return None
        if cost > 1e5 and part.c.values < 9:
            try:
                return self.sweep(self.improved(plan, 0.01 * cost), cap, cost / 2)
            except (OverSteps, OverMemory):
                self.spend(0)
        return self.searched(part, cap, INFINITY, 30 * nodes + 1000)

    cdef sweep(self, Plan plan, cap, double max_steps):
        if max_steps > 1e9 and plan.expected.peak > HOPELESS * self.memory:
            raise OverMemory
        cdef Diagram diagram
        max_steps, self.running = min(max_steps, self.steps_left), plan
        try:
            if not self.recording and not plan.part.has(TWINS):
                return Tally(plan.sweep(max_steps, self.memory, self.jobs, NULL))
            diagram = plan.diagram(max_steps, self.memory)
        finally:
            self.running = None
            self.steps_left -= plan.run.steps
            self.swept += plan.run.steps
            self.spent += plan.run.steps
            self.needed += plan.run.steps
            self.sweeps += 1
            if TRACE and max(plan.run.steps, plan.expected.steps) > TRACE: print(f'  size {plan.part.c.size} expected {plan.expected.steps:.2g} actual {plan.run.steps:.2g} at {plan.run.position} share {self.share}')
        if diagram.total and plan.part.has(TWINS):
            return self.with_distinct_lines(plan, diagram, cap)
        if self.recording:
            self.memory -= diagram.c.bytes
        return diagram if self.recording else Tally(0)

    cdef with_distinct_lines(self, Plan plan, Diagram diagram, cap):
        cdef Listing listing = Listing(plan.cells(), self.memory) if self.recording else None
        self.spend(PATH_COST * min(diagram.total, 4 * (cap or diagram.total), 10**30))
        total = plan.distinct_paths(diagram, min(cap or UINT64_MAX, UINT64_MAX), listing)
        return self.kept(listing) if self.recording else Tally(total)

    cdef list candidates(self, Part part, int most):
        """Ways to branch, the most promising first. Each is a list of cases, and a case assumes
        pairs of a cell and a mask."""
        cdef CEngine *e = &self.engine.c
        scores = [(-engine_leverage(e, part.c.origin[i]), i) for i in range(part.c.size)]
        scores.sort()
        cdef int arms = <int> (most * ARM_SHARE / 3)
        return self.arm_candidates(part, scores)[:arms] + [
            [[(part.c.origin[i], 1 << value)] for value in range(e.values)[::-1] if part.c.state[i] >> value & 1]
            for _, i in scores[:most]
        ]

    cdef list arm_candidates(self, Part part, list scores):
        """A case for each length of one arm of a number."""
        cdef Factor *f
        cdef Arm arm
        cdef const int *data
        cdef int i, k
        rank = {part.c.origin[i]: k for k, (_, i) in enumerate(scores)}
        found = []
        for i in range(part.c.factor_count):
            f = part.c.factors + i
            data = f.data + SIGHT_HEAD
            for _ in range(f.data[2] if f.kind == SIGHT else 0):
                data = read_arm(data, &arm)
                cells = [part.c.origin[f.cells[arm.cells[k]]] for k in range(arm.size)]
                seen = [(cell, f.data[1]) for cell in cells]
                blocks = [[(cell, ~<Mask> f.data[1])] for cell in cells] + [[]]
                cases = [seen[:k] + blocks[k] for k in range(arm.size + 1) if arm.lengths[k] >= 0]
                if len(cases) > 2:
                    found.append((rank[cells[0]], cases[::-1]))
        return [cases for _, cases in sorted(found)]

    cdef list split_after(self, Part part, list case):
        cdef CEngine *e = &self.engine.c
        cdef uint64_t before = e.work + e.clock
        try:
            for cell, mask in case:
                if not engine_assume(e, cell, mask):
                    return None
            return self.engine.split(part.c.origin, part.c.size, part.c.roots, probing=True)
        finally:
            self.split_cost = 25 * part.c.size + (e.work + e.clock - before) / 2
            self.spend(self.split_cost)

    cdef list costs_after(self, Part part, list cases, Plan plan):
        """The expected steps of each side of a branch."""
        cdef int mark = self.engine.c.trail_size
        cdef Part piece
        cdef list costs = []
        cdef double cost
        for case in cases:
            try:
                cost = 1
                for piece in self.split_after(part, case) or ():
                    if piece.c.size > TOO_SMALL_TO_ORDER and piece.key() not in self.cache:
                        cost += Plan.search(piece, 0, plan).expected.steps
                costs.append(cost)
            finally:
                engine_undo(&self.engine.c, mark)
        return costs

    cdef branch(self, Part part, list cases, list costs, cap, int depth, Plan plan):
        cdef CEngine *e = &self.engine.c
        cdef int mark = e.trail_size, i
        cdef double done = self.done, share = self.share, budget = self.budget
        weights = [cost**0.7 for cost in costs] if costs else [1] * len(cases)
        cdef list solved = []
        self.branches += 1
        for number, case in enumerate(cases):
            try:
                pieces = self.split_after(part, case)
                self.needed += 3 * self.split_cost  # with the least planning that a node takes
                if pieces is None:
                    continue
                spaces, total = [], 1
                for piece in pieces:  # the last is the largest, and stands for all in the progress
                    self.done = done + share * sum(weights[:number]) / sum(weights)
                    self.share = share * weights[number] / sum(weights) if piece is pieces[len(pieces) - 1] else 0
                    self.budget = budget * weights[number] / sum(weights)
                    spaces.append(self.solve(piece, cap and -(-cap // total), depth + 1, plan))
                    if not (total := total * spaces[len(spaces) - 1].total):
                        break
                if self.recording and total:
                    fixed = [(i, value_of(e.state[i])) for i in part.cells if not is_open(e.state[i])]
                    solved.append(Product(fixed, spaces))
                elif total:
                    solved.append(Tally(total))
            finally:
                engine_undo(e, mark)
            if cap is not None and (cap := cap - total) <= 0:
                break
        self.done, self.share, self.budget = done, share, budget
        return Union(solved) if self.recording else Tally(sum([each.total for each in solved]))
