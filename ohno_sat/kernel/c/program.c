/* Compile a part, for one order of its cells, into what the sweep does at each cell.
 *
 * A state is a row of bit fields. A local rule takes one bit, a number takes the node of its
 * minimal automaton, and connectivity takes a region label for each cell on the frontier.
 */
#include <string.h>

#include "kernel.h"

enum { MAX_NODES = 1 << 16, ARM_CLOSED = 0xfff, FINISHED_BITS = 1 };

/* The bits of the state that one constraint owns from its `first` step to its `last`. */
typedef struct Field {
    int first, last, bits, word, shift;
    struct Field *next_opening, *next_closing;
} Field;

typedef struct {
    const Part *part;
    Program *program;
    Arena *arena;
    int *position;
    Field **opening, **closing; /* lists, by step */
    /* A hash table that gives each distinct key the next free number. */
    uint64_t *keys;
    int *slots, key_count, key_room, slot_mask;
} Compiler;

static Field *new_field(Compiler *c, int first, int last, int bits) {
    Field *field = TAKE(c->arena, Field, 1);
    *field = (Field){first, last, bits, 0, 0, c->opening[first], c->closing[last]};
    return c->opening[first] = c->closing[last] = field;
}

static void reset_keys(Compiler *c, int most) {
    int room = 8;
    while (room < 2 * most) room *= 2;
    if (room > c->key_room) {
        c->key_room = 4 * room;
        c->slots = TAKE(c->arena, int, c->key_room);
        c->keys = TAKE(c->arena, uint64_t, c->key_room);
    }
    memset(c->slots, 0, sizeof *c->slots * room);
    c->slot_mask = room - 1;
    c->key_count = 0;
}

static int number_key(Compiler *c, uint64_t key) {
    int slot = (int)(key * UINT64_C(0x9e3779b97f4a7c15) >> 40) & c->slot_mask;
    for (; c->slots[slot]; slot = (slot + 1) & c->slot_mask)
        if (c->keys[c->slots[slot] - 1] == key) return c->slots[slot] - 1;
    c->keys[c->key_count] = key;
    return (c->slots[slot] = ++c->key_count) - 1;
}

typedef struct {
    int position, side, rank, width;
    int32_t *next;
} Layer;

/* A raw node holds, in 12 bits each, every arm's nearest red so far, and the sum of the arms
 * that are closed because all their cells up to that red are swept. -1 if the number fails. */
static int64_t raw_successor(const Number *n, uint64_t node, const Layer *layer, int blue,
                             const int *swept) {
    int sum = (int)(node >> 48), least = 0, most = 0;
    uint64_t next = 0;
    for (int side = 0; side < 4; side++) {
        int red = node >> 12 * side & 0xfff;
        const int *length = n->length[side];
        if (red != ARM_CLOSED) {
            if (side == layer->side && !blue) red = MIN(red, layer->rank);
            if (red <= swept[side]) {
                if (length[red] < 0) return -1;
                sum += length[red];
                red = ARM_CLOSED;
            } else {
                least += swept[side];
                most += length[red] < 0 ? n->slack : length[red];
            }
        }
        next |= (uint64_t)red << 12 * side;
    }
    if (sum + least > n->slack || sum + most < n->slack) return -1;
    return (int64_t)(next | (uint64_t)sum << 48);
}

/* Build the automaton forwards, then merge equivalent nodes and drop dead ones backwards. */
static Status compile_number(Compiler *c, int which, Field **field) {
    const Number *n = c->part->numbers + which;
    int count = 0, swept[4] = {0}, width = 1, widest = 1;
    Layer *layers = TAKE(c->arena, Layer, n->size[0] + n->size[1] + n->size[2] + n->size[3]);
    uint64_t *nodes = TAKE(c->arena, uint64_t, 1);
    for (int side = 0; side < 4; side++) {
        nodes[0] |= (uint64_t)n->size[side] << 12 * side;
        for (int rank = 0; rank < n->size[side]; rank++) {
            int position = c->position[n->cell[side][rank]], i = count++;
            for (; i && layers[i - 1].position > position; i--) layers[i] = layers[i - 1];
            layers[i] = (Layer){position, side, rank, 0, NULL};
        }
    }
    for (Layer *layer = layers; layer < layers + count; layer++) {
        int side = layer->side;
        while (swept[side] < n->size[side] &&
               c->position[n->cell[side][swept[side]]] <= layer->position)
            swept[side]++;
        layer->width = width;
        layer->next = TAKE(c->arena, int32_t, 2 * width);
        reset_keys(c, 2 * width);
        for (int i = 0; i < 2 * width; i++) {
            int64_t next = raw_successor(n, nodes[i / 2], layer, i & 1, swept);
            layer->next[i] = next < 0 ? -1 : number_key(c, (uint64_t)next);
        }
        if ((width = c->key_count) > MAX_NODES) return OVER_MEMORY;
        if (!width) return IMPOSSIBLE;
        nodes = memcpy(TAKE(c->arena, uint64_t, width), c->keys, sizeof *nodes * width);
    }
    int *merged = TAKE(c->arena, int, 1);
    double *chance = TAKE(c->arena, double, 1);
    chance[0] = 1;
    for (Layer *layer = layers + count - 1; layer >= layers; layer--) {
        Step *step = c->program->steps + layer->position;
        Touch *touch = TAKE(c->arena, Touch, 1);
        *touch = (Touch){.number = which, .chance = chance, .later = step->touches,
                         .last = layer == layers + count - 1,
                         .next = TAKE(c->arena, int32_t, 2 * layer->width)};
        step->touches = touch;
        step->touch_count++;
        int *now = TAKE(c->arena, int, layer->width);
        chance = TAKE(c->arena, double, layer->width);
        reset_keys(c, layer->width);
        for (int i = 0; i < layer->width; i++) {
            int red = layer->next[2 * i] < 0 ? -1 : merged[layer->next[2 * i]];
            int blue = layer->next[2 * i + 1] < 0 ? -1 : merged[layer->next[2 * i + 1]];
            now[i] = -1;
            if (red < 0 && blue < 0) continue;
            int node = now[i] = number_key(c, (uint64_t)(red + 1) << 32 | (uint64_t)(blue + 1));
            touch->next[2 * node] = red;
            touch->next[2 * node + 1] = blue;
            chance[node] = ((red < 0 ? 0 : touch->chance[red]) + (blue < 0 ? 0 : touch->chance[blue])) / 2;
        }
        if (!c->key_count) return IMPOSSIBLE;
        widest = MAX(widest, c->key_count);
        merged = now;
    }
    int bits = widest > 1 ? 32 - __builtin_clz((unsigned)widest - 1) : 0;
    *field = new_field(c, layers[0].position, layers[count - 1].position, bits);
    return DONE;
}

/* Give each field bits that no other field holds at the same time. */
static Status place_fields(Compiler *c) {
    uint64_t used[MAX_WORDS] = {OCCUPIED | FINISHED_BITS};
    c->program->words = 1;
    for (int step = 0; step < c->part->size; step++) {
        for (Field *f = c->opening[step]; f; f = f->next_opening) {
            for (; f->bits; f->word++) {
                if (f->word == MAX_WORDS) return OVER_MEMORY;
                uint64_t room = ~used[f->word];
                for (int i = 1; i < f->bits; i++) room &= ~used[f->word] >> i;
                if (!room) continue;
                f->shift = __builtin_ctzll(room);
                used[f->word] |= ((UINT64_C(1) << f->bits) - 1) << f->shift;
                c->program->words = MAX(c->program->words, f->word + 1);
                break;
            }
        }
        for (Field *f = c->closing[step]; f; f = f->next_closing)
            used[f->word] &= ~(((UINT64_C(1) << f->bits) - 1) << f->shift);
    }
    return DONE;
}

static Field *span_field(Compiler *c, int centre, const int *around, int count) {
    int first = c->part->size, last = -1;
    for (int k = -1; k < count; k++) {
        int cell = k < 0 ? centre : around[k];
        if (cell >= 0) first = MIN(first, c->position[cell]), last = MAX(last, c->position[cell]);
    }
    return new_field(c, first, last, 1);
}

/* The bit says that the clause is still unsatisfied; `good` is the colour that satisfies it. */
static void emit_literal(Compiler *c, const Field *f, int cell, int good) {
    int position = c->position[cell];
    Step *step = c->program->steps + position;
    uint64_t bit = UINT64_C(1) << f->shift;
    step->keep[good][f->word] &= ~bit;
    if (f->first == f->last) step->forbidden[!good] = true;
    else if (position == f->first) step->set[!good][f->word] |= bit;
    else if (position == f->last) step->dead[!good][f->word] |= bit;
}

/* The bit says that a swept neighbour is red, so that the cell must be blue. */
static void emit_apart(Compiler *c, const Field *f, int cell) {
    Step *steps = c->program->steps;
    uint64_t bit = UINT64_C(1) << f->shift;
    for (int side = 0; side < 4; side++) {
        int other = c->part->near[cell][side];
        if (other >= 0 && c->position[other] < f->last)
            steps[c->position[other]].set[0][f->word] |= bit;
    }
    steps[f->last].dead[0][f->word] |= bit;
    steps[f->last].keep[1][f->word] &= ~bit;
}

/* A cell or island holds a label slot from its first step until its last neighbour's. */
static Status place_labels(Compiler *c, const int *order) {
    const Part *part = c->part;
    int vertices = part->size + part->island_count;
    int *last = TAKE(c->arena, int, vertices), *slot = TAKE(c->arena, int, vertices);
    int(*linked)[4] = arena_take(c->arena, sizeof(int[4]) * part->size);
    for (int v = 0; v < vertices; v++) slot[v] = -1;
    for (int i = 0; i < part->size; i++) {
        int cell = order[i];
        last[cell] = i;
        for (int side = 0; side < 4; side++) {
            int other = part->near[cell][side], island = part->island[cell][side];
            bool both_rooted = other >= 0 && part->at_root[cell] && part->at_root[other];
            if (other >= 0 && (c->position[other] > i || both_rooted)) other = -1;
            linked[cell][side] = island >= 0 ? part->size + island : other;
            if (linked[cell][side] >= 0) last[linked[cell][side]] = i;
        }
    }
    uint64_t used = 0;
    for (int i = 0; i < part->size; i++) {
        Step *step = c->program->steps + i;
        uint64_t closing = 0;
        for (int side = 0; side <= 4; side++) {
            int v = side < 4 ? linked[order[i]][side] : order[i];
            if (v < 0) continue;
            if (slot[v] < 0) {
                if (!~used) return OVER_MEMORY;
                used |= UINT64_C(1) << (slot[v] = __builtin_ctzll(~used));
                c->program->slots = MAX(c->program->slots, slot[v] + 1);
                if (side < 4) step->opens[step->open_count++] = slot[v];
            }
            if (side < 4) step->joins[step->join_count++] = slot[v];
            if (last[v] == i) closing |= UINT64_C(1) << slot[v];
        }
        step->own = slot[order[i]];
        step->at_root = part->at_root[order[i]];
        for (used &= ~closing; closing; closing &= closing - 1)
            step->closes[step->close_count++] = __builtin_ctzll(closing);
    }
    c->program->label_word = c->program->words;
    c->program->words += (c->program->slots + 15) / 16;
    return c->program->words > MAX_WORDS ? OVER_MEMORY : DONE;
}

static void finish_step(Compiler *c, Step *step, Field **number_fields) {
    int words = c->program->words;
    uint64_t *masks = TAKE(c->arena, uint64_t, 6 * words);
    for (int colour = 0; colour < 2; colour++, masks += 3 * words) {
        step->dead[colour] = masks;
        step->set[colour] = masks + words;
        step->keep[colour] = memset(masks + 2 * words, 0xff, sizeof *masks * words);
    }
    Touch *listed = step->touches;
    step->touches = TAKE(c->arena, Touch, step->touch_count);
    for (Touch *touch = step->touches; listed; listed = listed->later, touch++) {
        const Field *f = number_fields[listed->number];
        *touch = *listed;
        touch->word = f->word;
        touch->shift = f->shift;
        touch->mask = (UINT64_C(1) << f->bits) - 1;
    }
}

Status compile_program(const Part *part, const int *order, Program *program, Stop stop) {
    *program = (Program){.size = part->size, .number_count = part->number_count,
                         .connected = part->connected, .rooted = part->root >= 0};
    Arena *arena = &program->arena;
    if (setjmp(arena->escape)) return OVER_MEMORY;
    Compiler c = {.part = part, .program = program, .arena = arena,
                  .position = TAKE(arena, int, part->size),
                  .opening = TAKE(arena, Field *, part->size),
                  .closing = TAKE(arena, Field *, part->size)};
    program->steps = TAKE(arena, Step, part->size);
    for (int i = 0; i < part->size; i++) c.position[order[i]] = i;
    Field **numbers = TAKE(arena, Field *, part->number_count);
    Field **lones = TAKE(arena, Field *, part->lone_count), **apart = TAKE(arena, Field *, part->size);
    Status status = DONE;
    for (int i = 0; i < part->number_count; i++) {
        if (i % 64 == 63 && stop.poll(stop.context)) return STOPPED;
        if ((status = compile_number(&c, i, numbers + i))) return status;
    }
    for (int i = 0; i < part->lone_count; i++) {
        const Lone *lone = part->lones + i;
        lones[i] = span_field(&c, lone->centre, lone->around, lone->around_count);
    }
    for (int cell = 0; cell < part->size && part->reds_apart; cell++) {
        int earlier[4], count = 0;
        for (int side = 0; side < 4; side++) {
            int other = part->near[cell][side];
            if (other >= 0 && c.position[other] < c.position[cell]) earlier[count++] = other;
        }
        if (count) apart[cell] = span_field(&c, cell, earlier, count);
    }
    if ((status = place_fields(&c))) return status;
    if (part->connected && (status = place_labels(&c, order))) return status;
    for (int i = 0; i < part->size; i++) finish_step(&c, program->steps + i, numbers);
    for (int i = 0; i < part->lone_count; i++) {
        const Lone *lone = part->lones + i;
        if (lone->centre >= 0) emit_literal(&c, lones[i], lone->centre, 0);
        for (int k = 0; k < lone->around_count; k++) emit_literal(&c, lones[i], lone->around[k], 1);
    }
    for (int cell = 0; cell < part->size; cell++)
        if (apart[cell]) emit_apart(&c, apart[cell], cell);
    return DONE;
}
