/* Group the open cells by the constraints that still tie them, and copy each group out.
 *
 * Under connectivity one known blue region is the root. Parts then meet only at the root, so
 * each must link its own blues to it, whatever the others do.
 */
#include "kernel.h"

enum { NO_REGION = -1 };

static int group_of(Engine *e, int cell) {
    while (e->group[cell] != cell) cell = e->group[cell] = e->group[e->group[cell]];
    return cell;
}

/* The smaller cell leads its group, so a group's leader comes first in reading order. */
static void tie(Engine *e, int a, int b) {
    a = group_of(e, a);
    b = group_of(e, b);
    e->group[MAX(a, b)] = MIN(a, b);
}

/* Name each known blue region by its first cell; tie the open cells around all but the root's. */
static bool tie_islands(Engine *e, int *root, int in_scope) {
    for (int cell = 0; cell < e->size; cell++) e->region[cell] = NO_REGION;
    int largest = 0, filled = 0;
    bool choosing = *root < 0;
    for (int first = 0; first < e->size; first++) {
        if (e->state[first] != BLUE || e->region[first] != NO_REGION) continue;
        int start = filled;
        e->region[e->list[filled++] = first] = first;
        for (int i = start; i < filled; i++)
            for (int side = 0; side < 4; side++) {
                int other = e->list[i] + e->step[side];
                if (e->state[other] == BLUE && e->region[other] == NO_REGION)
                    e->region[e->list[filled++] = other] = first;
            }
        if (choosing && filled - start > largest) largest = filled - start, *root = first;
    }
    for (int i = 0; i < filled;) {
        int region = e->region[e->list[i]], shore = -1;
        bool is_root = region == e->region[*root], enclosed = !is_root;
        for (; i < filled && e->region[e->list[i]] == region; i++)
            for (int side = 0; side < 4 && !is_root; side++) {
                int other = e->list[i] + e->step[side];
                if (e->state[other] != OPEN) continue;
                enclosed = false;
                if (e->seen[other] != in_scope) continue;
                if (shore >= 0) tie(e, shore, other);
                shore = other;
            }
        if (enclosed) return false;
    }
    return true;
}

/* The functions below fill in engine cells; `split_parts` renumbers them. */

static bool read_lone(Engine *e, int centre, Lone *lone) {
    *lone = (Lone){.origin = centre, .centre = e->state[centre] == OPEN ? centre : -1};
    for (int side = 0; side < 4; side++) {
        int other = centre + e->step[side];
        if (e->state[other] == BLUE) return false;
        if (e->state[other] == OPEN) lone->around[lone->around_count++] = other;
    }
    for (int i = 0; i < lone->around_count; i++)
        tie(e, lone->around[i], lone->centre >= 0 ? centre : lone->around[0]);
    return true;
}

static int first_cell(const Number *number) {
    for (int side = 0; side < 4; side++)
        if (number->size[side]) return number->cell[side][0];
    return -1;
}

static bool read_number(Engine *e, int origin, int in_scope, Number *number, Arena *arena) {
    Arms arms;
    engine_arms(e, origin, &arms);
    if (!arms.slack) return false;
    *number = (Number){.origin = origin, .slack = arms.slack};
    for (int side = 0; side < 4; side++) {
        int longest = arms.longest[side], size = 0;
        int *cells = number->cell[side] = TAKE(arena, int, 2 * longest + 3);
        int *lengths = number->length[side] = cells + longest + 1;
        int cell = origin + e->step[side] * (arms.sure[side] + 1);
        lengths[0] = -1;
        for (int length = 0; length <= longest; length++, cell += e->step[side]) {
            if (e->state[cell] == BLUE) continue;
            lengths[size] = arms.slack >= 64 || arms.usable[side] >> length & 1 ? length : -1;
            if (e->state[cell] != OPEN) break;
            if (e->seen[cell] != in_scope) return false; /* it belongs to another part */
            cells[size++] = cell;
            lengths[size] = -1;
        }
        number->size[side] = size;
    }
    int first = first_cell(number);
    for (int side = 0; side < 4; side++)
        for (int i = 0; i < number->size[side]; i++) tie(e, first, number->cell[side][i]);
    return first >= 0;
}

static void read_surroundings(Engine *e, Part *part) {
    int first_island = e->stamp + 1; /* `seen` of a region's name holds this plus its number */
    for (int i = 0; i < part->size; i++)
        for (int side = 0; side < 4; side++) {
            int other = part->origin[i] + e->step[side];
            bool linked = e->state[other] == OPEN && (e->reds_apart || e->connected);
            part->near[i][side] = linked ? e->local[other] : -1;
            part->island[i][side] = -1;
            if (!e->connected || e->state[other] != BLUE) continue;
            int region = e->region[other];
            if (region == e->region[part->root]) {
                part->at_root[i] = true;
                continue;
            }
            if (e->seen[region] < first_island) e->seen[region] = first_island + part->island_count++;
            part->island[i][side] = e->seen[region] - first_island;
        }
    e->stamp += part->island_count;
}

Status split_parts(Engine *e, const int *scope, int scope_size, int root, Parts *out) {
    Arena *arena = &out->arena;
    if (setjmp(arena->escape)) return OVER_MEMORY;
    int *cells = TAKE(arena, int, scope_size), count = 0, watched = 0;
    int in_scope = ++e->stamp, visited = ++e->stamp;
    for (int i = 0; i < scope_size; i++) {
        int cell = scope[i];
        if (e->state[cell] != OPEN) continue;
        cells[count++] = e->group[cell] = cell;
        e->seen[cell] = in_scope;
        watched += e->watch_start[cell + 1] - e->watch_start[cell];
    }
    int chosen_root = root;
    if (e->connected && !tie_islands(e, &chosen_root, in_scope)) return IMPOSSIBLE;

    Lone *lones = TAKE(arena, Lone, e->no_lone_blue ? MIN(3 * count, e->size) + 1 : 0);
    Number *numbers = TAKE(arena, Number, MIN(watched, e->size - count) + 1);
    int lone_count = 0, number_count = 0;
    for (int i = 0; i < count; i++) {
        int cell = cells[i];
        if (e->connected && chosen_root < 0) tie(e, cell, cells[0]);
        if (e->no_lone_blue) lone_count += read_lone(e, cell, lones + lone_count);
        for (int side = 0; side < 4; side++) {
            int other = cell + e->step[side];
            if (e->state[other] == OPEN && (e->reds_apart || e->connected)) tie(e, cell, other);
            if (e->state[other] != BLUE || !e->no_lone_blue || e->implied[2 * other] == visited)
                continue;
            e->implied[2 * other] = visited;
            lone_count += read_lone(e, other, lones + lone_count);
        }
        for (int k = e->watch_start[cell]; k < e->watch_start[cell + 1]; k++) {
            int origin = e->watchers[k];
            if (e->seen[origin] == visited) continue;
            e->seen[origin] = visited;
            number_count += read_number(e, origin, in_scope, numbers + number_count, arena);
        }
    }

    int *part_at = e->list;
    for (int i = 0; i < count; i++) {
        int leader = group_of(e, cells[i]);
        part_at[cells[i]] = leader == cells[i] ? out->count++ : part_at[leader];
    }
    Part *parts = out->parts = TAKE(arena, Part, out->count);
    for (int i = 0; i < count; i++) e->local[cells[i]] = parts[part_at[cells[i]]].size++;
    for (int i = 0; i < lone_count; i++) parts[part_at[lones[i].around[0]]].lone_count++;
    for (int i = 0; i < number_count; i++) parts[part_at[first_cell(numbers + i)]].number_count++;
    for (Part *part = parts; part < parts + out->count; part++)
        *part = (Part){
            .size = part->size, .stride = e->width + 1, .root = chosen_root,
            .reds_apart = e->reds_apart, .connected = e->connected,
            .origin = TAKE(arena, int, part->size), .at_root = TAKE(arena, bool, part->size),
            .near = arena_take(arena, sizeof(int[4]) * part->size),
            .island = arena_take(arena, sizeof(int[4]) * part->size),
            .lones = TAKE(arena, Lone, part->lone_count),
            .numbers = TAKE(arena, Number, part->number_count)};
    for (int i = 0; i < count; i++) parts[part_at[cells[i]]].origin[e->local[cells[i]]] = cells[i];
    for (Lone *lone = lones; lone < lones + lone_count; lone++) {
        Part *part = parts + part_at[lone->around[0]];
        if (lone->centre >= 0) lone->centre = e->local[lone->centre];
        for (int k = 0; k < lone->around_count; k++) lone->around[k] = e->local[lone->around[k]];
        part->lones[part->lone_count++] = *lone;
    }
    for (Number *number = numbers; number < numbers + number_count; number++) {
        Part *part = parts + part_at[first_cell(number)];
        for (int side = 0; side < 4; side++)
            for (int k = 0; k < number->size[side]; k++)
                number->cell[side][k] = e->local[number->cell[side][k]];
        part->numbers[part->number_count++] = *number;
    }
    for (int i = 0; i < out->count; i++) read_surroundings(e, parts + i);
    return DONE;
}

int describe_part(const Part *part, int *out) {
    int size = 0;
#define PUT(value) (out ? out[size++] = (value) : size++)
    PUT(part->size);
    PUT(part->lone_count);
    PUT(part->root >= 0);
    for (int i = 0; i < part->size; i++) {
        PUT(2 * part->origin[i] + part->at_root[i]);
        for (int side = 0; side < 4 && part->connected; side++) PUT(part->island[i][side]);
    }
    for (int i = 0; i < part->lone_count; i++) PUT(part->lones[i].origin);
    for (Number *number = part->numbers; number < part->numbers + part->number_count; number++) {
        PUT(number->slack);
        for (int side = 0; side < 4; side++) {
            PUT(number->size[side]);
            for (int k = 0; k < number->size[side]; k++) PUT(number->cell[side][k]);
            for (int k = 0; k <= number->size[side]; k++) PUT(number->length[side][k]);
        }
    }
#undef PUT
    return size;
}
