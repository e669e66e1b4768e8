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
