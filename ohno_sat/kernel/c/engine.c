/* Propagation with a trail, so that any assumption can be taken back. */
#include "kernel.h"

enum { OUTSIDE = 0 }; /* the wall that all of the border belongs to */

Status engine_init(Engine *e, int height, int width, bool no_lone_blue, bool reds_apart,
                   bool connected) {
    *e = (Engine){.height = height, .width = width, .size = (height + 2) * (width + 1) + 1,
                  .step = {-1, 1, -width - 1, width + 1}, .no_lone_blue = no_lone_blue,
                  .reds_apart = reds_apart, .connected = connected};
    if (setjmp(e->arena.escape)) return OVER_MEMORY;
    e->state = TAKE(&e->arena, uint8_t, e->size);
    e->queued = TAKE(&e->arena, uint8_t, e->size);
    int **arrays[] = {&e->need, &e->watch_start, &e->trail, &e->queue, &e->wall_parent,
                      &e->wall_size, &e->joins, &e->joins_before, &e->seen, &e->group,
                      &e->local, &e->region, &e->list};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = TAKE(&e->arena, int, e->size + 1);
    e->implied = TAKE(&e->arena, int, 2 * e->size);
    for (int cell = 0; cell < e->size; cell++) {
        e->need[cell] = -1;
        e->wall_parent[cell] = cell;
        e->wall_size[cell] = 1;
    }
    for (int row = 1; row <= height; row++)
        for (int column = 1; column <= width; column++) e->state[row * (width + 1) + column] = OPEN;
    return DONE;
}

static int wall_of(const Engine *e, int cell) {
    while (e->wall_parent[cell] != cell) cell = e->wall_parent[cell];
    return cell;
}

static bool join_walls(Engine *e, int a, int b) {
    a = wall_of(e, a);
    b = wall_of(e, b);
    if (a == b) return false;
    int small = e->wall_size[a] < e->wall_size[b] ? a : b, large = a + b - small;
    e->wall_parent[small] = large;
    e->wall_size[large] += e->wall_size[small];
    e->joins[e->join_count++] = small;
    return true;
}

/* While reds keep apart, the blues are connected unless reds and the border form a loop. */
static bool extend_walls(Engine *e, int cell) {
    int borders = 0;
    for (int side = 0; side < 4; side++) borders |= (e->state[cell + e->step[side]] == WALL) << side;
    if (borders == 3 || borders == 12) return false; /* the middle of a single row or column */
    if (borders && !join_walls(e, cell, OUTSIDE)) return false;
    for (int corner = 0; corner < 4; corner++) {
        int other = cell + e->step[corner & 1] + e->step[2 + corner / 2];
        if (e->state[other] == RED && !join_walls(e, cell, other)) return false;
    }
    return true;
}

static inline bool assign(Engine *e, int cell, int state) {
    if (e->state[cell] != OPEN) return e->state[cell] == state;
    e->state[cell] = (uint8_t)state;
    e->trail[e->trail_size++] = cell;
    e->joins_before[cell] = e->join_count;
    return state == BLUE || !(e->connected && e->reds_apart) || extend_walls(e, cell);
}

void engine_undo(Engine *e, int trail_size) {
    if (trail_size >= e->trail_size) return;
    while (e->join_count > e->joins_before[e->trail[trail_size]]) {
        int small = e->joins[--e->join_count];
        e->wall_size[e->wall_parent[small]] -= e->wall_size[small];
        e->wall_parent[small] = small;
    }
    while (e->trail_size > trail_size) e->state[e->trail[--e->trail_size]] = OPEN;
    e->examined = MIN(e->examined, trail_size);
}

static inline uint64_t sums(uint64_t a, uint64_t b) {
    uint64_t total = 0;
    for (; a; a &= a - 1) total |= b << __builtin_ctzll(a);
    return total;
}

bool engine_arms(const Engine *e, int number, Arms *arms) {
    int slack = e->need[number], room = 0;
    const uint8_t *ends[4];
    for (int side = 0; side < 4; side++) {
        int step = e->step[side], sure = 0;
        const uint8_t *at = e->state + number + step;
        for (; *at == BLUE; at += step) sure++;
        arms->sure[side] = sure;
        ends[side] = at;
        slack -= sure;
    }
    if ((arms->slack = slack) < 0) return false;
    uint64_t lengths[4];
    for (int side = 0; side < 4; side++) {
        const uint8_t *at = ends[side];
        lengths[side] = 0;
        for (int length = 0; length <= slack; length++, at += e->step[side]) {
            if (*at == BLUE) continue;
            lengths[side] |= UINT64_C(1) << (length & 63);
            arms->longest[side] = length;
            if (*at != OPEN) break;
        }
        room += arms->longest[side];
    }
    if (room < slack) return false;
    if (slack >= 64) return true;
    uint64_t pairs[2] = {sums(lengths[0], lengths[1]), sums(lengths[2], lengths[3])};
    for (int side = 0; side < 4; side++) {
        uint64_t rest = sums(lengths[side ^ 1], pairs[side < 2]), usable = 0;
        for (uint64_t left = lengths[side]; left; left &= left - 1)
            if (rest >> (slack - __builtin_ctzll(left)) & 1) usable |= left & -left;
        if (!usable) return false;
        arms->usable[side] = usable;
        arms->longest[side] = 63 - __builtin_clzll(usable);
    }
    return true;
}

static bool apply_number(Engine *e, int number) {
    Arms arms;
    if (!engine_arms(e, number, &arms)) return false;
    int room = arms.longest[0] + arms.longest[1] + arms.longest[2] + arms.longest[3];
    for (int side = 0; side < 4; side++) {
        int shortest = arms.slack < 64 ? __builtin_ctzll(arms.usable[side])
                                       : MAX(0, arms.slack - room + arms.longest[side]);
        int step = e->step[side], cell = number + step * (arms.sure[side] + 1);
        for (int i = 0; i < shortest; i++, cell += step) assign(e, cell, BLUE);
        if (shortest == arms.longest[side] && e->state[cell] == OPEN && !assign(e, cell, RED))
            return false;
    }
    return true;
}

static inline bool apply_no_lone_blue(Engine *e, int cell) {
    if (!(e->state[cell] & BLUE)) return true;
    int partners = 0, partner = 0;
    for (int side = 0; side < 4; side++) {
        int other = cell + e->step[side];
        if (e->state[other] == BLUE) return true;
        if (e->state[other] == OPEN) partners++, partner = other;
    }
    if (!partners) return assign(e, cell, RED);
    return partners > 1 || e->state[cell] == OPEN || assign(e, partner, BLUE);
}

static inline void wake(Engine *e, int number) {
    if (!e->queued[number]) e->queued[e->queue[e->queue_size++] = number] = true;
}

static bool examine(Engine *e, int cell) {
    for (int i = e->watch_start[cell]; i < e->watch_start[cell + 1]; i++) wake(e, e->watchers[i]);
    if (e->state[cell] == BLUE) return !e->no_lone_blue || apply_no_lone_blue(e, cell);
    for (int side = 0; side < 4; side++) {
        int other = cell + e->step[side];
        if (e->state[other] == WALL) continue;
        if (e->reds_apart && !assign(e, other, BLUE)) return false;
        if (e->no_lone_blue && !apply_no_lone_blue(e, other)) return false;
    }
    return true;
}

static bool propagate(Engine *e) {
    bool holds = true;
    while (holds && (e->examined < e->trail_size || e->queue_size)) {
        if (e->examined < e->trail_size) {
            holds = examine(e, e->trail[e->examined++]);
        } else {
            int number = e->queue[--e->queue_size];
            e->queued[number] = false;
            holds = apply_number(e, number);
        }
    }
    while (e->queue_size) e->queued[e->queue[--e->queue_size]] = false;
    return holds;
}

bool engine_assume(Engine *e, int cell, int state) { return assign(e, cell, state) && propagate(e); }

/* Count each cell's watchers, or, given room for them, list them. */
static int list_watchers(Engine *e, const int *clues, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        int number = engine_cell(e, clues[3 * i]), need = clues[3 * i + 2];
        for (int side = 0; side < 4; side++) {
            int cell = number + e->step[side];
            for (int k = 0; k <= need && e->state[cell] & BLUE; k++, cell += e->step[side]) {
                if (e->state[cell] != OPEN) continue;
                if (e->watchers) e->watchers[--e->watch_start[cell]] = number;
                else e->watch_start[cell]++;
                total++;
            }
        }
    }
    return total;
}

Status engine_start(Engine *e, const int *clues, int count) {
    if (setjmp(e->arena.escape)) return OVER_MEMORY;
    for (int i = 0; i < count; i++) {
        int cell = engine_cell(e, clues[3 * i]);
        if (!assign(e, cell, clues[3 * i + 1])) return IMPOSSIBLE;
        if ((e->need[cell] = clues[3 * i + 2]) >= 0) wake(e, cell);
    }
    int total = list_watchers(e, clues, count);
    for (int cell = 0; cell < e->size; cell++) e->watch_start[cell + 1] += e->watch_start[cell];
    e->watchers = TAKE(&e->arena, int, total);
    list_watchers(e, clues, count);
    if (e->no_lone_blue && !apply_no_lone_blue(e, engine_cell(e, 0))) return IMPOSSIBLE; /* 1x1 */
    return propagate(e) ? DONE : IMPOSSIBLE;
}

int engine_open_cells(const Engine *e, int *cells) {
    int count = 0;
    for (int cell = 0; cell < e->size; cell++)
        if (e->state[cell] == OPEN) cells[count++] = cell;
    return count;
}

/* Fix each cell whose other colour leads to a contradiction, until none is left. */
Status engine_probe(Engine *e, const int *cells, int count, Stop stop) {
    unsigned probes = 0;
    e->stamp++;
    for (int i = 0, quiet = 0; quiet < count; quiet++, i = i + 1 < count ? i + 1 : 0) {
        int cell = cells[i];
        if (!e->reds_apart && e->watch_start[cell] == e->watch_start[cell + 1]) continue;
        for (int state = RED; state <= BLUE && e->state[cell] == OPEN; state++) {
            /* What a harmless probe implied is harmless too. */
            if (e->implied[2 * cell + state - RED] == e->stamp) continue;
            if (++probes % 4096 == 0 && stop.poll(stop.context)) return STOPPED;
            int mark = e->trail_size;
            bool holds = engine_assume(e, cell, state);
            for (int k = mark; holds && k < e->trail_size; k++)
                e->implied[2 * e->trail[k] + e->state[e->trail[k]] - RED] = e->stamp;
            engine_undo(e, mark);
            if (holds) continue;
            if (!engine_assume(e, cell, OPEN - state)) return IMPOSSIBLE;
            e->stamp++;
            quiet = 0;
        }
    }
    return DONE;
}

/* How much a branch on this cell would settle on both sides. */
double engine_leverage(Engine *e, int cell) {
    int mark = e->trail_size;
    double score = 0.05 + e->watch_start[cell + 1] - e->watch_start[cell];
    for (int state = RED; state <= BLUE; state++) {
        engine_assume(e, cell, state);
        score *= e->trail_size - mark;
        engine_undo(e, mark);
    }
    return score;
}
