/* A hash table that gives each distinct row of words the next free number. */
#ifndef OHNO_NUMBERING_H
#define OHNO_NUMBERING_H

#include <string.h>

#include "kernel.h"

typedef struct {
    Arena *arena;
    uint64_t *rows;
    int *slots, words, count, row_room, slot_room, slot_mask;
} Numbering;

static inline uint64_t hash_words(const uint64_t *words, int count) {
    uint64_t hash = 0;
    for (int w = 0; w < count; w++) {
        unsigned __int128 product = (unsigned __int128)(hash ^ words[w] ^ UINT64_C(0x2d358dccaa6c78a5)) * UINT64_C(0xd1342543de82ef95);
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash;
}

static inline void clear_numbering(Numbering *n, int words, int expected) {
    int slots = 4 << bits_for(expected + 1);
    GROW(n->arena, n->slots, n->slot_room, slots);
    memset(n->slots, 0, sizeof *n->slots * (size_t)slots);
    n->slot_mask = slots - 1;
    n->words = words;
    n->count = 0;
}

static inline void enlarge_numbering(Numbering *n) {
    int count = n->count;
    clear_numbering(n, n->words, 2 * count);
    while (n->count < count) {
        int slot = (int)(hash_words(n->rows + n->count * n->words, n->words) & (unsigned)n->slot_mask);
        while (n->slots[slot]) slot = (slot + 1) & n->slot_mask;
        n->slots[slot] = ++n->count;
    }
}

/* `words` is the table's own; a constant lets the compiler unroll. */
INLINE int number_words(Numbering *n, const uint64_t *row, const int words) {
    int slot = (int)(hash_words(row, words) & (unsigned)n->slot_mask);
    for (; n->slots[slot]; slot = (slot + 1) & n->slot_mask) {
        uint64_t differs = 0;
        for (int w = 0; w < words; w++) differs |= n->rows[(n->slots[slot] - 1) * words + w] ^ row[w];
        if (!differs) return n->slots[slot] - 1;
    }
    GROW(n->arena, n->rows, n->row_room, (n->count + 1) * words);
    for (int w = 0; w < words; w++) n->rows[n->count * words + w] = row[w];
    n->slots[slot] = ++n->count;
    if (3 * n->count > n->slot_mask) enlarge_numbering(n);
    return n->count - 1;
}

#endif
