#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { ALIGN = 16, BLOCK = 1 << 14 };

void *arena_take(Arena *arena, size_t bytes) {
    bytes = (bytes + ALIGN) & ~(size_t)(ALIGN - 1);
    if (bytes > arena->left) {
        size_t size = MAX(bytes, (size_t)BLOCK);
        void **block = malloc(size + ALIGN);
        if (!block) longjmp(arena->escape, 1);
        *block = arena->blocks;
        arena->blocks = block;
        arena->next = (char *)block + ALIGN;
        arena->left = size;
    }
    void *taken = memset(arena->next, 0, bytes);
    arena->next += bytes;
    arena->left -= bytes;
    return taken;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        void *next = *(void **)arena->blocks;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->left = 0;
}

void *arena_grow(Arena *arena, void *items, size_t item_bytes, int *room, int wanted) {
    if (wanted > 1 << 29) longjmp(arena->escape, 1);
    void *larger = arena_take(arena, item_bytes * (size_t)(2 * wanted + 14));
    if (*room) memcpy(larger, items, item_bytes * (size_t)*room);
    *room = 2 * wanted + 14;
    return larger;
}

uint8_t *listing_add(Listing *l) {
    if (l->count == l->room) {
        size_t room = MIN(2 * l->room + 16, l->max_bytes / l->size);
        uint8_t *larger = room > l->room ? realloc(l->values, room * l->size) : NULL;
        if (!larger) return NULL;
        l->values = larger;
        l->room = room;
    }
    return l->values + l->count++ * l->size;
}
