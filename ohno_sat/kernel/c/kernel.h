/* The counting kernel of the 0h n0 family. docs/counting.md explains the method.
 *
 * engine.c   propagates and probes       parts.c    splits what is left into parts
 * order.c    orders a part's cells       program.c  compiles constraints for that order
 * sweep.c    runs the frontier           diagram.c  marginals and sampling from a recorded run
 * rival.c    looks for a second solution
 */
#ifndef OHNO_KERNEL_H
#define OHNO_KERNEL_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A cell's state is the set of colours it may take. WALL surrounds the board. */
enum { WALL, RED, BLUE, OPEN };

typedef enum { DONE, IMPOSSIBLE, OVER_STEPS, OVER_MEMORY, STOPPED } Status;

/* Long loops call this now and then; a nonzero answer stops them. */
typedef struct {
    int (*poll)(void *);
    void *context;
} Stop;

/* Zeroed memory that is freed all at once. Failure jumps to `escape`. */
typedef struct {
    void *blocks;
    char *next;
    size_t left;
    jmp_buf escape;
} Arena;

void *arena_take(Arena *, size_t bytes);
void arena_free(Arena *);
#define TAKE(arena, type, count) ((type *)arena_take(arena, sizeof(type) * (size_t)(count)))

/* Cells of an engine are indices into the board with its surrounding walls. */
typedef struct {
    Arena arena;
    int height, width, size, step[4];
    bool no_lone_blue, reds_apart, connected;
    uint8_t *state, *queued;
    int *need;                     /* what a number must see besides itself, or -1 */
    int *watch_start, *watchers;   /* for each open cell, the numbers that might see it */
    int *trail, trail_size, examined;
    int *queue, queue_size;
    int *wall_parent, *wall_size, *joins, join_count, *joins_before;
    int *implied, *seen, stamp;    /* entries equal to `stamp` are set */
    int *group, *local, *region, *list;
} Engine;

/* What a number can still do. Lengths count from the end of the blues it surely sees. */
typedef struct {
    int slack, sure[4], longest[4];
    uint64_t usable[4]; /* meaningful only while slack < 64 */
} Arms;

Status engine_init(Engine *, int height, int width, bool no_lone_blue, bool reds_apart,
                   bool connected);
static inline int engine_cell(const Engine *e, int index) {
    return (index / e->width + 1) * (e->width + 1) + index % e->width + 1;
}
static inline int engine_index(const Engine *e, int cell) {
    return ((cell - 1) / (e->width + 1) - 1) * e->width + (cell - 1) % (e->width + 1);
}
/* Clues are triples: a reading-order index, a state, and a need or -1. Call once. */
Status engine_start(Engine *, const int *clues, int count);
bool engine_assume(Engine *, int cell, int state);
void engine_undo(Engine *, int trail_size);
bool engine_arms(const Engine *, int number, Arms *);
Status engine_probe(Engine *, const int *cells, int count, Stop);
double engine_leverage(Engine *, int cell);
int engine_open_cells(const Engine *, int *cells);

/* A part is a self-contained problem. Its cells are numbered from zero; -1 means none. */
typedef struct {
    int origin, centre, around[4], around_count; /* the centre is red, or a neighbour blue */
} Lone;

typedef struct {
    int origin, slack, size[4];
    int *cell[4];   /* the open cells of each arm, nearest first */
    int *length[4]; /* the arm's length if that cell is its first red, or -1; last: if none is */
} Number;

typedef struct {
    int size, stride, lone_count, number_count, island_count;
    int root; /* an engine cell in the blue region that all blues must join, or -1 */
    bool reds_apart, connected;
    int *origin;      /* the engine cell of each cell */
    int (*near)[4];   /* open neighbours in the part */
    int (*island)[4]; /* adjacent known blue regions other than the root's */
    bool *at_root;
    Lone *lones;
    Number *numbers;
} Part;

typedef struct {
    Arena arena;
    Part *parts;
    int count;
} Parts;

Status split_parts(Engine *, const int *cells, int count, int root, Parts *);
/* Equal descriptions mean equal solutions. With `out` NULL, only the length is returned. */
int describe_part(const Part *, int *out);

typedef struct {
    double steps, peak; /* estimates of the states handled in all, and at once */
} Cost;

/* Improve `order`, at a cost of at most `effort` state steps. */
Status choose_order(const Part *, double effort, int *order, Cost *, Stop);

enum { MAX_WORDS = 24, MAX_SLOTS = 64 };
#define OCCUPIED (UINT64_C(1) << 63) /* set in the first word of every state */

/* One number's transition at one cell: its node sits in a bit field of the state. */
typedef struct Touch {
    int word, shift, number;
    bool last;
    uint64_t mask;
    int32_t *next;  /* [2 * node + colour], or -1 */
    double *chance; /* for each next node, the share of continuations that meet the number */
    struct Touch *later;
} Touch;

typedef struct {
    uint64_t *dead[2], *keep[2], *set[2]; /* masks for a red and a blue cell */
    bool forbidden[2];
    Touch *touches;
    int touch_count;
    /* Region labels: slots that open before the cell, that it joins, and that close after it. */
    int opens[4], open_count, joins[4], join_count, closes[9], close_count, own;
    bool at_root;
} Step;

typedef struct {
    Arena arena;
    Step *steps;
    int size, words, number_count;
    int slots, label_word; /* four-bit labels, sixteen to a word */
    bool connected, rooted;
} Program;

Status compile_program(const Part *, const int *order, Program *, Stop);

/* Every state of a run, and the number of completions of each, `limbs` words apiece. */
typedef struct {
    int size, limbs;
    size_t bytes, *width;
    uint32_t **next; /* [2 * state + colour], or NOWHERE */
    uint64_t **completions;
} Diagram;
#define NOWHERE UINT32_MAX

typedef struct {
    double max_steps;
    size_t max_bytes;
    Diagram *record; /* optional */
    size_t sample;   /* if not zero: estimate, keeping about so many states */
    uint64_t seed;
    Stop stop;
    /* Results */
    uint64_t *total; /* `limbs` words, least significant first; the caller frees it */
    int limbs, exponent;
    double steps, estimate; /* the estimate is scaled by 2^exponent */
} Run;

Status run_frontier(const Program *, Run *);

Status diagram_complete(Diagram *, int limbs, size_t max_bytes, Stop);
Status diagram_blue_counts(const Diagram *, uint64_t *counts, Stop);
void diagram_unrank(const Diagram *, uint64_t *rank, uint8_t *colours);
void diagram_free(Diagram *);

/* Complete a started engine to a solution other than `known` (a state for each engine cell). */
Status find_rival(Engine *, const uint8_t *known, int max_conflicts, Stop);

static inline void add_limbs(uint64_t *sum, const uint64_t *term, int limbs) {
    unsigned __int128 carry = 0;
    for (int i = 0; i < limbs; i++) {
        carry += (unsigned __int128)sum[i] + term[i];
        sum[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

static inline uint64_t next_random(uint64_t *seed) { /* SplitMix64 */
    uint64_t z = *seed += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

#endif
