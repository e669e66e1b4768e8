/* Choose the order in which a part's cells are swept.
 *
 * A constraint with cells on both sides of the frontier multiplies the states. Its weight here
 * is an estimate of that factor, in bits. The order only affects speed, never the count.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { DIRECTIONS = 8, ARM_BITS = 16, MAX_SEARCHED = 3000 };

/* For each constraint, a cut holds one word: the bits of its cells that are already swept. */
typedef struct {
    uint64_t all;
    const float *table; /* the weight of each word of a local constraint; NULL for a number */
    int slack, size;
} Constraint;

typedef struct {
    int constraint;
    uint64_t bit;
} Member;

typedef struct {
    const Part *part;
    Constraint *constraints;
    int count, *start;
    Member *members; /* those of cell i run from start[i] to start[i + 1] */
} Model;

static float lone_table[32], apart_table[32], region_table[32], bits_of[130];

static void fill_tables(void) {
    static const float pending[] = {1.0f, 0.8f, 0.55f, 0.2f, 0.1f};
    for (int word = 1; word < 32; word++) { /* bit 0 is the centre, the rest its neighbours */
        lone_table[word] = word & 1 ? pending[__builtin_popcount(word) - 1] : 0.9f;
        apart_table[word] = word & 1 ? 0 : 0.7f;
        region_table[word] = word & 1 ? 0.6f : 0;
    }
    for (int i = 129; i > 0; i--) bits_of[i] = log2f((float)i);
}

/* A number must remember the sum of its arms so far, and the nearest red of each arm that is
 * swept from outside. */
static inline float weight(const Constraint *c, uint64_t word) {
    if (!word || word == c->all) return 0;
    if (c->table) return c->table[word];
    int inner_total = 0;
    float bits = 0;
    for (int shift = 0; shift < 64; shift += ARM_BITS) {
        unsigned swept = word >> shift & 0xffff;
        if (!swept) continue;
        int inner = __builtin_ctz(~swept);
        inner_total += inner;
        if (swept >> inner) bits += bits_of[1 + __builtin_popcount(swept >> inner)];
        else if (swept != (c->all >> shift & 0xffff)) bits += 0.2f;
    }
    int sums = MIN(MIN(inner_total, c->size - inner_total), MIN(c->slack, c->size - c->slack + 2));
    return 0.8f * (bits + bits_of[1 + MAX(sums, inner_total > 0)]); /* it overlaps the rest */
}

static void enrol(Model *m, int cell, uint64_t bit) {
    if (cell < 0) return;
    if (!m->members) {
        m->start[cell]++;
        return;
    }
    m->members[--m->start[cell]] = (Member){m->count, bit};
    m->constraints[m->count].all |= bit;
}

static void enrol_star(Model *m, const float *table, int centre, const int *around, int count) {
    enrol(m, centre, 1);
    for (int k = 0; k < count; k++) enrol(m, around[k], UINT64_C(2) << k);
    m->constraints[m->count++].table = table;
}

static void enrol_all(Model *m) {
    const Part *part = m->part;
    m->count = 0;
    for (const Lone *lone = part->lones; lone < part->lones + part->lone_count; lone++)
        enrol_star(m, lone_table, lone->centre, lone->around, lone->around_count);
    for (int i = 0; i < part->size; i++) {
        if (part->reds_apart) enrol_star(m, apart_table, i, part->near[i], 4);
        if (part->connected) enrol_star(m, region_table, i, part->near[i], 4);
    }
    for (const Number *n = part->numbers; n < part->numbers + part->number_count; n++) {
        Constraint *c = m->constraints + m->count;
        c->size = 0;
        for (int side = 0; side < 4; side++)
            for (int k = 0; k < MIN(n->size[side], ARM_BITS); k++, c->size++)
                enrol(m, n->cell[side][k], UINT64_C(1) << (ARM_BITS * side + k));
        /* Known blues make an arm longer than its open cells, so scale the slack to match. */
        int room = 0;
        for (int side = 0; side < 4; side++)
            room += MAX(n->length[side][n->size[side]],
                        n->size[side] ? n->length[side][n->size[side] - 1] + 1 : 0);
        c->slack = MAX(1, n->slack * c->size / MAX(room, 1));
        m->count++;
    }
}

static void build_model(Model *m, Arena *arena) {
    const Part *part = m->part;
    m->constraints = TAKE(arena, Constraint, part->lone_count + part->number_count + 2 * part->size);
    m->start = TAKE(arena, int, part->size + 1);
    enrol_all(m);
    for (int i = 0; i < part->size; i++) m->start[i + 1] += m->start[i];
    m->members = TAKE(arena, Member, m->start[part->size]);
    enrol_all(m);
}

/* The change in a cut's weight if `cell` crosses it, in either direction. */
static inline float change(const Model *m, const uint64_t *cut, int cell) {
    float bits = 0;
    for (const Member *x = m->members + m->start[cell]; x < m->members + m->start[cell + 1]; x++) {
        const Constraint *c = m->constraints + x->constraint;
        bits += weight(c, cut[x->constraint] ^ x->bit) - weight(c, cut[x->constraint]);
    }
    return bits;
}

static inline void cross(const Model *m, uint64_t *cut, int cell) {
    for (const Member *x = m->members + m->start[cell]; x < m->members + m->start[cell + 1]; x++)
        cut[x->constraint] ^= x->bit;
}

static inline double states(float bits) { return exp2f(MIN(bits, 120.0f)); }

static Cost cost_of(const Model *m, const int *order, uint64_t *cut) {
    memset(cut, 0, sizeof *cut * m->count);
    Cost cost = {0, 0};
    float bits = 0;
    for (int i = 0; i < m->part->size; i++) {
        bits += change(m, cut, order[i]);
        cross(m, cut, order[i]);
        cost.steps += states(bits);
        cost.peak = MAX(cost.peak, states(bits));
    }
    return cost;
}

static int by_key(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* By rows or by columns, from any corner. */
static void straight_order(const Part *part, int direction, int64_t *keys, int *order) {
    for (int i = 0; i < part->size; i++) {
        int64_t row = (part->origin[i] - 1) / part->stride, column = (part->origin[i] - 1) % part->stride;
        if (direction & 2) row = 4095 - row;
        if (direction & 4) column = 4095 - column;
        keys[i] = (direction & 1 ? column << 12 | row : row << 12 | column) << 32 | i;
    }
    qsort(keys, part->size, sizeof *keys, by_key);
    for (int i = 0; i < part->size; i++) order[i] = (int)(keys[i] & 0xffffffff);
}

/* Always take the cell that widens the frontier least, with a pull towards the given order. */
static void greedy_order(const Model *m, int *order, float pull, uint64_t *cut) {
    int size = m->part->size, window = MIN(size, 160);
    memset(cut, 0, sizeof *cut * m->count);
    for (int i = 0; i < size; i++) {
        int best = i;
        float lightest = INFINITY;
        for (int k = i; k < MIN(size, i + window) && i; k++) {
            int cell = order[k];
            bool touched = k == i;
            for (int x = m->start[cell]; x < m->start[cell + 1] && !touched; x++)
                touched = cut[m->members[x].constraint];
            if (!touched) continue;
            float bits = change(m, cut, cell) + pull * (float)(k - i);
            if (bits < lightest) lightest = bits, best = k;
        }
        int cell = order[best];
        memmove(order + i + 1, order + i, sizeof *order * (best - i));
        cross(m, cut, order[i] = cell);
    }
}

static inline float unit_random(uint64_t *seed) { return (float)(next_random(seed) >> 40) * 0x1p-24f; }

/* Simulated annealing: one cell at a time moves to a nearby position drawn by its merit.
 * `size[i]` is the number of states after the first i cells. */
static void anneal(const Model *m, int *order, long moves, float heat, uint64_t *cut,
                   double *size, uint64_t *seed) {
    enum { REACH = 24 };
    int count = m->part->size, at = 0;
    memset(cut, 0, sizeof *cut * m->count);
    size[0] = 1;
    for (int i = 0; i < count; i++) {
        size[i + 1] = size[i] * exp2f(change(m, cut, order[i]));
        cross(m, cut, order[i]);
    }
    memset(cut, 0, sizeof *cut * m->count);
    int way = 1;
    for (long move = 0; move < moves; move++) {
        /* The cursor shuttles; `cut` holds the cells before `at`, or through it on the way back. */
        if (at + way < 0 || at + way >= count) {
            cross(m, cut, order[at]);
            way = -way;
        }
        int cell = order[at], reach = MIN(REACH, way > 0 ? count - 1 - at : at), best = 0;
        double moved[REACH + 1], before = 0, after = 0, best_score = 0;
        double current = size[at + (way < 0)], temperature = heat * (1 - (double)move / (double)moves);
        best_score = temperature * logf(unit_random(seed) + 1e-9f);
        int k = 1;
        for (; k <= reach; k++) {
            int other = order[at + way * k];
            moved[k] = current *= exp2f(change(m, cut, other));
            cross(m, cut, other);
            before += size[at + (way < 0) + way * k];
            after += current;
            double score = (after - before) / size[at + (way > 0)] +
                           temperature * logf(unit_random(seed) + 1e-9f);
            if (score < best_score) best_score = score, best = k;
            if (after - before > 4 * size[at + (way > 0)]) {
                k++;
                break;
            }
        }
        while (--k > 0) cross(m, cut, order[at + way * k]);
        for (k = 1; k <= best; k++) {
            order[at + way * (k - 1)] = order[at + way * k];
            size[at + (way < 0) + way * k] = moved[k];
        }
        order[at + way * best] = cell;
        cross(m, cut, order[at]);
        at += way;
    }
}

Status choose_order(const Part *part, double effort, int *order, Cost *cost, Stop stop) {
    int size = part->size;
    if (size <= 8) {
        *cost = (Cost){4 * size, 8};
        return DONE;
    }
    if (!bits_of[2]) fill_tables();
    Arena arena = {0};
    if (setjmp(arena.escape)) return arena_free(&arena), OVER_MEMORY;
    Model m = {.part = part};
    build_model(&m, &arena);
    uint64_t *cut = TAKE(&arena, uint64_t, m.count), seed = (uint64_t)effort;
    int64_t *keys = TAKE(&arena, int64_t, size);
    int *trial = TAKE(&arena, int, size);
    double *sizes = TAKE(&arena, double, size + 1), spent = 0;
    *cost = cost_of(&m, order, cut);
    Status status = DONE;
    /* Rounds grow dearer, and stop once they cost more than a better order could save. */
    for (int round = 1; spent < MIN(effort, cost->steps / 4); round++) {
        straight_order(part, round % DIRECTIONS, keys, trial);
        spent += 10 * size;
        if (round >= 4) {
            if (size > MAX_SEARCHED) break;
            if (round > 16 && stop.poll(stop.context)) {
                status = STOPPED;
                break;
            }
            greedy_order(&m, trial, round < 8 ? 0.01f : 0.05f * unit_random(&seed), cut);
            spent += 100 * size;
        }
        if (round >= 8) {
            if (round % 3 == 0) memcpy(trial, order, sizeof *order * size);
            long moves = (long)MIN(MAX(2.0 * size, spent / 400), 2e5);
            if (cost_of(&m, trial, cut).peak < 1e30)
                anneal(&m, trial, moves, 0.25f, cut, sizes, &seed);
            spent += 50.0 * (double)moves;
        }
        Cost found = cost_of(&m, trial, cut);
        if (found.steps < cost->steps) {
            *cost = found;
            memcpy(order, trial, sizeof *order * size);
        }
    }
    arena_free(&arena);
    return status;
}
