/* Exact counts. A small layer goes one cell at a time. A large one goes a block of cells at a time:
 *
 * States that differ in bits which a block leaves alone cannot merge within it. So they are dealt
 * into buckets by those bits, and each bucket crosses the whole block by itself. A bucket fits the
 * processor's cache, needs no table of all states, and can go to any thread.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "sweep.h"

#ifndef LARGE_LAYER /* the tests lower these, to reach this code with small boards */
#define LARGE_LAYER 40000
#define BUCKET 3000
#endif
enum { SAMPLE = 1024, LONGEST_BLOCK = 28, MAX_THREADS = 64, POLL_EVERY = 1 << 17 };

typedef struct {
    const Program *program;
    Run *run;
    Layer *layer; /* its entries take the output, while its spare ones hold the buckets */
    int first, end;
    uint64_t untouched[MAX_WORDS];
    size_t buckets, *starts;
    atomic_size_t next_bucket;
    pthread_mutex_t lock; /* over the layer's entries and the run's steps */
    _Atomic Status status;
} Block;

/* Labels are renamed at every step, so of them only "holds the value or not" stays. */
static inline uint64_t bucket_hash(const Block *b, const uint64_t *state) {
    uint64_t kept[MAX_WORDS];
    for (int w = 0; w < b->program->words; w++) {
        uint64_t bits = state[w];
        if (w >= b->program->first_label_word) bits |= bits >> 1 | bits >> 2 | bits >> 3;
        kept[w] = bits & b->untouched[w];
    }
    return hash_words(kept, b->program->words);
}

static void note_touched(Block *b, const Step *step) {
    for (const Option *o = step->options; o < step->options + step->option_count; o++)
        for (int w = 0; w < b->program->words; w++) b->untouched[w] &= o->keep[w] & ~o->set[w];
    for (const Touch *t = step->touches; t < step->touches + step->touch_count; t++)
        b->untouched[t->word] &= ~(t->mask << t->shift);
    for (const Relabel *r = step->relabels; r < step->relabels + step->relabel_count; r++) {
        uint64_t slots = BIT(r->own);
        for (int k = 0; k < r->join_count; k++) slots |= BIT(r->joins[k]);
        for (; slots; slots &= slots - 1)
            b->untouched[r->word + __builtin_ctzll(slots) / 16] &= ~BIT(__builtin_ctzll(slots) % 16 * 4);
        b->untouched[0] &= ~r->finished;
    }
}

/* How many states share a typical state's bucket, judged by the pairs that do in a sample. */
static double crowding(const Block *b, const uint64_t *sample) {
    uint64_t hashes[4 * SAMPLE];
    uint16_t copies[4 * SAMPLE] = {0};
    double pairs = 0;
    for (int i = 0; i < SAMPLE; i++) {
        uint64_t hash = bucket_hash(b, sample + i * b->program->words), slot = hash % (4 * SAMPLE);
        while (copies[slot] && hashes[slot] != hash) slot = (slot + 1) % (4 * SAMPLE);
        hashes[slot] = hash;
        pairs += copies[slot]++;
    }
    return (double)b->layer->count * pairs / (SAMPLE * (SAMPLE - 1) / 2);
}

/* Lengthen the block while its buckets stay small. Returns by how much it can multiply a count. */
static double choose_block(Block *b, uint64_t *sample) {
    const Program *program = b->program;
    size_t words = (size_t)program->words, width = words + (size_t)b->layer->limbs;
    uint64_t seed = b->layer->count, before[MAX_WORDS];
    for (size_t i = 0; i < SAMPLE; i++)
        memcpy(sample + i * words, b->layer->entries + next_random(&seed) % b->layer->count * width, 8 * words);
    for (int w = 0; w < program->words; w++)
        b->untouched[w] = w < program->first_label_word ? UINT64_MAX : UINT64_C(0x1111111111111111);
    double growth = 1;
    for (b->end = b->first; b->end < program->size && growth < BIT(LONGEST_BLOCK); b->end++) {
        memcpy(before, b->untouched, sizeof before);
        note_touched(b, program->steps + b->end);
        if (b->end > b->first && crowding(b, sample) > BUCKET) {
            memcpy(b->untouched, before, sizeof before);
            break;
        }
        growth *= program->steps[b->end].option_count;
    }
    return growth;
}

/* Large pages spare most of the misses in address translation, and of the faults. */
static void prefer_large_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= 4 << 20) madvise((void *)((uintptr_t)memory & ~(uintptr_t)4095), bytes, MADV_HUGEPAGE);
#endif
}

static void swap_arrays(Layer *l) {
    *l = (Layer){l->spare, l->entries, l->count, l->spare_room, l->room, l->table, l->table_room, l->max_bytes, l->limbs};
}

static Status deal(Block *b) {
    Layer *l = b->layer;
    size_t width = (size_t)(b->program->words + l->limbs);
    b->buckets = l->count / (BUCKET / 3 + 1) + 1;
    swap_arrays(l);
    bool has_room = layer_reserve(l, l->count * width);
    swap_arrays(l);
    if (!has_room || !(b->starts = calloc(b->buckets + 2, sizeof *b->starts))) return OVER_MEMORY;
    prefer_large_pages(l->spare, 8 * l->spare_room);
    prefer_large_pages(l->entries, 8 * l->room);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < l->count; i++) {
            if (i % (16 * POLL_EVERY) == POLL_EVERY && b->run->stop.poll(b->run->stop.context)) return STOPPED;
            const uint64_t *entry = l->entries + i * width;
            size_t bucket = (bucket_hash(b, entry) >> 32) * b->buckets >> 32;
            if (!pass) {
                b->starts[bucket + 2]++;
                continue;
            }
            uint64_t *place = l->spare + b->starts[bucket + 1]++ * width;
            __builtin_prefetch(place + 16, 1);
            for (size_t w = 0; w < width; w++) place[w] = entry[w];
        }
        for (size_t bucket = 2; bucket < b->buckets + 2 && !pass; bucket++) b->starts[bucket] += b->starts[bucket - 1];
    }
    l->count = 0;
    return DONE;
}

static Status cross_block(Block *b, size_t bucket, Layer *own, Stop stop, double *steps) {
    Layer *shared = b->layer;
    size_t width = (size_t)(b->program->words + own->limbs);
    if (!(own->count = b->starts[bucket + 1] - b->starts[bucket])) return DONE;
    if (!layer_reserve(own, own->count * width)) return OVER_MEMORY;
    memcpy(own->entries, b->layer->spare + b->starts[bucket] * width, 8 * own->count * width);
    Status status = DONE;
    double before = *steps;
    for (int position = b->first; position < b->end && !status && own->count; position++) {
        *steps += (double)own->count;
        status = advance(own, b->program, b->program->steps + position, NULL, stop);
    }
    pthread_mutex_lock(&b->lock);
    if ((b->run->steps += *steps - before) > b->run->max_steps && !status) status = OVER_STEPS;
    if (!status && !layer_reserve(shared, (shared->count + own->count) * width)) status = OVER_MEMORY;
    if (!status && own->count) {
        memcpy(shared->entries + shared->count * width, own->entries, 8 * own->count * width);
        shared->count += own->count;
    }
    pthread_mutex_unlock(&b->lock);
    return status;
}

/* Only the calling thread may poll, as that runs Python. */
static void take_buckets(Block *b, Stop stop, Layer own) {
    double steps = 0;
    for (size_t bucket; !b->status && (bucket = b->next_bucket++) < b->buckets;) {
        Status status = cross_block(b, bucket, &own, stop, &steps);
        if (steps > 8 * POLL_EVERY) {
            steps = 0;
            if (stop.poll && !status && stop.poll(stop.context)) status = STOPPED;
        }
        Status none = DONE;
        if (status == STOPPED) b->status = status; /* an exception is waiting */
        else if (status) atomic_compare_exchange_strong(&b->status, &none, status);
    }
    layer_free(&own);
}

static Layer bucket_layer(const Block *b) {
    return (Layer){.limbs = b->run->limbs, .max_bytes = b->run->max_bytes / 8 + (1 << 16)};
}

static void *help(void *block) {
    take_buckets(block, (Stop){0}, bucket_layer(block));
    return NULL;
}

static Status advance_block(Layer *l, const Program *program, Run *run, double *bound) {
    Block b = {.program = program, .run = run, .layer = l, .first = run->position, .lock = PTHREAD_MUTEX_INITIALIZER};
    uint64_t *sample = malloc(8 * SAMPLE * (size_t)program->words);
    if (!sample) return OVER_MEMORY;
    b.status = layer_fit(l, program, choose_block(&b, sample), bound);
    free(sample);
    run->limbs = l->limbs;
    if (!b.status) b.status = deal(&b);
    pthread_t helpers[MAX_THREADS];
    int started = 0;
    while (!b.status && started + 1 < MIN(run->threads, MAX_THREADS) && !pthread_create(helpers + started, NULL, help, &b))
        started++;
    take_buckets(&b, run->stop, bucket_layer(&b));
    while (started) pthread_join(helpers[--started], NULL);
    free(b.starts);
    run->position = b.end;
    return b.status;
}

Status take_total(const Layer *l, const Program *program, Run *run) {
    if (!(run->total = calloc((size_t)(run->limbs = l->limbs), 8))) return OVER_MEMORY;
    for (size_t i = 0; i < l->count; i++)
        add_limbs(run->total, l->entries + i * (size_t)(program->words + l->limbs) + program->words, l->limbs);
    return DONE;
}

Status count_solutions(const Program *program, Run *run) {
    Layer l;
    Status status = layer_start(&l, program, 1, run->max_bytes);
    for (double bound = 1, next_poll = POLL_EVERY; !status && run->position < program->size && l.count;) {
        const Step *step = program->steps + run->position;
        if (run->steps * l.limbs > next_poll) {
            next_poll = run->steps * l.limbs + POLL_EVERY;
            if (run->stop.poll(run->stop.context)) status = STOPPED;
        } else if (l.count > LARGE_LAYER) {
            status = advance_block(&l, program, run, &bound);
        } else if ((run->steps += (double)l.count) > run->max_steps) {
            status = OVER_STEPS;
        } else if (!(status = layer_fit(&l, program, step->option_count, &bound))) {
            status = advance(&l, program, step, NULL, run->stop);
            run->position++;
        }
    }
    if (!status) status = take_total(&l, program, run);
    layer_free(&l);
    return status;
}
