/* Look for a second solution by changing one cell of the known one and repairing the damage.
 *
 * There is no clause learning, so the search gives up after a few conflicts and SAT takes over.
 * Propagation must decide every rule: connectivity is allowed only together with reds apart.
 */
#include "kernel.h"

/* An open cell that shares a constraint with this one, or -1. */
static int open_relative(const Engine *e, int cell) {
    for (int k = e->watch_start[cell]; k < e->watch_start[cell + 1]; k++)
        for (int side = 0; side < 4; side++) {
            int other = e->watchers[k];
            while (e->state[other] == BLUE) other += e->step[side];
            if (e->state[other] == OPEN) return other;
        }
    for (int side = 0; side < 4; side++)
        if (e->state[cell + e->step[side]] == OPEN) return cell + e->step[side];
    return -1;
}

/* Depth first, preferring the known colours, and deciding first around the changed cells. */
static Status repair(Engine *e, const uint8_t *known, int base, int *conflicts_left) {
    int *marks = e->list, depth = 0, scanned = base, lowest = 0;
    for (;;) {
        int cell = -1;
        for (; scanned < e->trail_size; scanned++) {
            int changed = e->trail[scanned];
            if (e->state[changed] != known[changed] && (cell = open_relative(e, changed)) >= 0) break;
        }
        while (cell < 0 && lowest < e->size && e->state[lowest] != OPEN) lowest++;
        if (cell < 0 && (cell = lowest) == e->size) return DONE;
        marks[depth++] = e->trail_size;
        int state = known[cell];
        while (!engine_assume(e, cell, state)) {
            if (!depth) return IMPOSSIBLE;
            if (--*conflicts_left < 0) return OVER_STEPS;
            cell = e->trail[marks[--depth]];
            engine_undo(e, marks[depth]);
            state = OPEN - known[cell];
            scanned = base;
            lowest = 0;
        }
    }
}

Status find_rival(Engine *e, const uint8_t *known, int max_conflicts, Stop stop) {
    int *cells = e->group, count = engine_open_cells(e, cells);
    /* Many cells are tried briefly before any is tried hard: one success is enough. */
    for (int patience = 2; count; patience *= 4) {
        int undecided = 0;
        for (int i = 0; i < count; i++) {
            int cell = cells[i], mark = e->trail_size, left = patience;
            if (e->state[cell] != OPEN) continue;
            if (i % 256 == 255 && stop.poll(stop.context)) return STOPPED;
            Status status = engine_assume(e, cell, OPEN - known[cell]) ? repair(e, known, mark, &left)
                                                                       : IMPOSSIBLE;
            if (status == DONE) return DONE;
            engine_undo(e, mark);
            if (status == IMPOSSIBLE) engine_assume(e, cell, known[cell]);
            else cells[undecided++] = cell;
            if ((max_conflicts -= patience - left) < 0) return OVER_STEPS;
        }
        count = undecided;
    }
    return IMPOSSIBLE;
}
