/* A recorded sweep is a decision diagram. One pass backwards and one forwards give marginals. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

Status diagram_complete(Diagram *d, int limbs, size_t max_bytes, Stop stop) {
    size_t states = 0, words = (size_t)(d->limbs = limbs);
    for (int layer = 0; layer <= d->size; layer++) states += d->width[layer];
    if ((d->bytes = states * 8 * (words + 1)) > max_bytes) return OVER_MEMORY;
    for (int layer = d->size; layer >= 0; layer--) {
        uint64_t *own = d->completions[layer] = calloc(d->width[layer] * words + 1, 8);
        if (!own) return OVER_MEMORY;
        if (d->width[layer] > 4096 && stop.poll(stop.context)) return STOPPED;
        for (size_t i = 0; i < 2 * d->width[layer]; i++) {
            if (layer == d->size) own[i / 2 * words] = 1;
            else if (d->next[layer][i] != NOWHERE)
                add_limbs(own + i / 2 * words, d->completions[layer + 1] + d->next[layer][i] * words, limbs);
        }
    }
    return DONE;
}

/* No such product exceeds the total, so words past `limbs` can be dropped. */
static void add_product(uint64_t *sum, const uint64_t *a, const uint64_t *b, int limbs) {
    for (int i = 0; i < limbs; i++) {
        unsigned __int128 carry = 0;
        for (int j = 0; a[i] && i + j < limbs; j++) {
            carry += (unsigned __int128)a[i] * b[j] + sum[i + j];
            sum[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
    }
}

Status diagram_blue_counts(const Diagram *d, uint64_t *counts, Stop stop) {
    size_t words = (size_t)d->limbs;
    uint64_t *paths = calloc(words, 8);
    if (paths) paths[0] = 1;
    for (int layer = 0; paths && layer < d->size; layer++) {
        if (d->width[layer] > 4096 && stop.poll(stop.context)) return free(paths), STOPPED;
        uint64_t *onward = calloc(d->width[layer + 1] * words + 1, 8);
        for (size_t i = 0; onward && i < 2 * d->width[layer]; i++) {
            size_t next = d->next[layer][i];
            if (next == NOWHERE) continue;
            const uint64_t *own = paths + i / 2 * words;
            add_limbs(onward + next * words, own, d->limbs);
            if (i & 1)
                add_product(counts + layer * words, own, d->completions[layer + 1] + next * words, d->limbs);
        }
        free(paths);
        paths = onward;
    }
    Status status = paths ? DONE : OVER_MEMORY;
    free(paths);
    return status;
}

/* The solution at position `rank`, which must be below the total, and is used up. */
void diagram_unrank(const Diagram *d, uint64_t *rank, uint8_t *colours) {
    size_t state = 0;
    for (int layer = 0; layer < d->size; layer++) {
        size_t red = d->next[layer][2 * state];
        bool blue = red == NOWHERE;
        if (!blue) {
            const uint64_t *reds = d->completions[layer + 1] + red * (size_t)d->limbs;
            int top = d->limbs - 1;
            while (top && rank[top] == reds[top]) top--;
            blue = rank[top] >= reds[top];
            for (int i = 0, borrow = 0; blue && i < d->limbs; i++) {
                unsigned __int128 difference = (unsigned __int128)rank[i] - reds[i] - (unsigned)borrow;
                rank[i] = (uint64_t)difference;
                borrow = difference >> 64 != 0;
            }
        }
        state = d->next[layer][2 * state + (colours[layer] = blue)];
    }
}

void diagram_free(Diagram *d) {
    for (int layer = 0; layer <= d->size; layer++) {
        if (d->next) free(d->next[layer]);
        if (d->completions) free(d->completions[layer]);
    }
    free(d->width);
    free(d->next);
    free(d->completions);
    memset(d, 0, sizeof *d);
}
