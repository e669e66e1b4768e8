/* The frontier: colour one cell at a time, and merge the states that have the same future.
 *
 * An entry is a state followed by its count, which grows by a word whenever it might overflow.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "kernel.h"

#define INLINE static inline __attribute__((always_inline))

enum { ROOT = 1, FINISHED = 1, BATCH = 64, POLL_EVERY = 1 << 17 };

typedef struct {
    const Program *program;
    Run *run;
    uint64_t *entries, *table; /* the table is all zero between steps */
    size_t count, slots, entry_room, table_room, recorded_bytes;
    int limbs;
    bool too_many_regions;
    uint32_t *next, *dense_index;
    const Touch **latest; /* each number's last transition, for weighing states */
} Sweep;

static inline double as_weight(uint64_t word) {
    double weight;
    return memcpy(&weight, &word, sizeof word), weight;
}

static inline uint64_t as_word(double weight) {
    uint64_t word;
    return memcpy(&word, &weight, sizeof word), word;
}

/* Carry the region labels across one cell. False if some blues can no longer join the rest. */
static bool relabel(Sweep *s, const Step *step, uint64_t *key, int blue) {
    const Program *program = s->program;
    uint64_t *packed = key + program->label_word;
    uint8_t label[MAX_SLOTS], renamed[32] = {0, ROOT};
    int slots = program->slots, fresh = 16;
    if (blue && key[0] & FINISHED) return false;
    for (int i = 0; i < slots; i++) label[i] = packed[i / 16] >> i % 16 * 4 & 15;
    for (int k = 0; k < step->open_count; k++) label[step->opens[k]] = (uint8_t)fresh++;
    if (blue) {
        uint32_t joined = (uint32_t)step->at_root << ROOT;
        for (int k = 0; k < step->join_count; k++) joined |= 1u << label[step->joins[k]];
        joined &= ~1u;
        uint8_t region = (uint8_t)(joined ? __builtin_ctz(joined) : fresh);
        if (joined & (joined - 1))
            for (int i = 0; i < slots; i++)
                if (joined >> label[i] & 1) label[i] = region;
        label[step->own] = region;
    }
    uint32_t leaving = 0, staying = 0;
    for (int k = 0; k < step->close_count; k++) {
        leaving |= 1u << label[step->closes[k]];
        label[step->closes[k]] = 0;
    }
    int regions = ROOT;
    for (int word = 0; word < (slots + 15) / 16; word++) {
        uint64_t labels = 0;
        for (int i = 16 * word; i < MIN(slots, 16 * word + 16); i++) {
            if (!label[i]) continue;
            staying |= 1u << label[i];
            if (!renamed[label[i]]) renamed[label[i]] = (uint8_t)++regions;
            labels |= (uint64_t)renamed[label[i]] << i % 16 * 4;
        }
        packed[word] = labels;
    }
    s->too_many_regions |= regions > 15;
    uint32_t ended = leaving & ~staying & ~3u;
    if (!ended) return regions <= 15;
    key[0] |= FINISHED; /* without a root, the one region may end; then the rest is red */
    return !program->rooted && !staying && !(ended & (ended - 1));
}

/* The hash is linear in the state. A step adds one of few constants to a state, so entries read
 * in table order are written in a few ascending streams, which the cache can follow. */
INLINE size_t home_slot(const uint64_t *key, int words, size_t slots) {
    uint64_t hash = 0;
    for (int w = 0; w < words; w++) hash = (hash + key[w]) * UINT64_C(0xd1342543de82ef95);
    return (size_t)((unsigned __int128)hash * slots >> 64);
}

/* `plain` means an exact count, not recorded. Constant arguments let the compiler unroll. */
INLINE bool advance(Sweep *s, const Step *step, const int words, const int limbs, const bool plain) {
    const int width = words + limbs;
    const bool connected = s->program->connected;
    const size_t slots = s->slots;
    uint64_t *const table = s->table, *const table_end = table + slots * width;
    const Touch *const touches = step->touches, *const touches_end = touches + step->touch_count;
    /* Successors are made a batch at a time, without branches, while their slots are fetched. */
    uint64_t keys[(BATCH + 1) * MAX_WORDS], *homes[BATCH + 1];
    const uint64_t *sources[BATCH + 1];
    for (size_t start = 0; start < s->count; start += BATCH) {
        if (start % POLL_EVERY == POLL_EVERY - BATCH && s->run->stop.poll(s->run->stop.context))
            return false;
        const uint64_t *const first = s->entries + start * width;
        const uint64_t *const end = first + MIN((size_t)BATCH, s->count - start) * width;
        for (int colour = 0; colour < 2; colour++) {
            if (step->forbidden[colour]) continue;
            int alive = 0;
            for (const uint64_t *entry = first; entry < end; entry += width) {
                uint64_t *key = keys + alive * words, dead = 0;
                for (int w = 0; w < words; w++) {
                    dead |= entry[w] & step->dead[colour][w];
                    key[w] = (entry[w] & step->keep[colour][w]) | step->set[colour][w];
                }
                for (const Touch *t = touches; t < touches_end; t++) {
                    int word = words == 1 ? 0 : t->word;
                    uint64_t node = entry[word] >> t->shift & t->mask;
                    int64_t next = t->next[2 * node + colour];
                    dead |= next < 0;
                    key[word] ^= (node ^ (uint64_t)next) << t->shift;
                }
                if (words > 1 && connected && !dead) dead = !relabel(s, step, key, colour);
                sources[alive] = entry;
                alive += !dead;
            }
            for (int k = 0; k < alive; k++)
                __builtin_prefetch(homes[k] = table + home_slot(keys + k * words, words, slots) * width, 1);
            for (int k = 0; k < alive; k++) {
                uint64_t *slot = homes[k], *key = keys + k * words;
                for (;;) {
                    uint64_t differs = 0;
                    for (int w = 0; w < words; w++) differs |= slot[w] ^ key[w];
                    if (!MIN(differs, slot[0])) break;
                    if ((slot += width) == table_end) slot = table;
                }
                for (int w = 0; w < words; w++) slot[w] = key[w];
                if (!plain && s->run->sample)
                    slot[words] = as_word(as_weight(slot[words]) + as_weight(sources[k][words]));
                else
                    add_limbs(slot + words, sources[k] + words, limbs);
                if (!plain && s->next)
                    s->next[(sources[k] - s->entries) / width * 2 + colour] = (uint32_t)((slot - table) / width);
            }
        }
    }
    size_t count = 0;
    uint64_t *const entries = s->entries;
    for (size_t i = 0; i < slots; i++) {
        uint64_t *slot = table + i * width, occupied = slot[0] >> 63;
        if (!plain && s->next) s->dense_index[i] = (uint32_t)count;
        for (int w = 0; w < width; w++) entries[count * width + w] = slot[w], slot[w] = 0;
        count += occupied;
    }
    if (!plain && s->next)
        for (size_t i = 0; i < 2 * s->count; i++)
            if (s->next[i] != NOWHERE) s->next[i] = s->dense_index[s->next[i]];
    s->count = count;
    return true;
}

static bool advance_any(Sweep *s, const Step *step) {
    int words = s->program->words, limbs = s->limbs;
    if (s->next || s->run->sample) return advance(s, step, words, limbs, false);
#define CASE(w, l) if (words == w && limbs == l) return advance(s, step, w, l, true)
    CASE(1, 1); CASE(1, 2); CASE(1, 3); CASE(2, 1); CASE(2, 2); CASE(2, 3); CASE(3, 1); CASE(3, 2);
#undef CASE
    return advance(s, step, words, limbs, true);
}

/* Large pages spare most of the misses in address translation. */
static void prefer_large_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= 4 << 20) madvise((void *)((uintptr_t)memory & ~(uintptr_t)4095), bytes, MADV_HUGEPAGE);
#endif
}

/* Make room for twice as many entries, each with `limbs` words of count. */
static bool reserve(Sweep *s, int limbs) {
    size_t words = (size_t)s->program->words, width = words + (size_t)limbs;
    s->slots = s->count * 5 / 2 + 4;
    size_t entries = (2 * s->count + 1) * width, table = s->slots * width;
    size_t recording = s->run->record ? 4 * s->slots + (s->recorded_bytes += 8 * s->count) : 0;
    if (8 * (entries + table) + recording > s->run->max_bytes || s->slots >= NOWHERE) return false;
    if (entries > s->entry_room) {
        uint64_t *grown = realloc(s->entries, 8 * (entries += entries / 4 + 256));
        if (!grown) return false;
        s->entries = grown;
        s->entry_room = entries;
    }
    if (table > s->table_room) {
        /* Pages that are never touched cost nothing, and growing less often saves faults. */
        size_t room = MAX(table, MIN(4 * table + 256, s->run->max_bytes / 14));
        free(s->table);
        if (!(s->table = calloc(room, 8))) return false;
        prefer_large_pages(s->table, 8 * room);
        s->table_room = room;
    }
    for (size_t i = s->count; limbs > s->limbs && i--;) {
        memmove(s->entries + i * width, s->entries + i * (width - 1), 8 * (width - 1));
        s->entries[i * width + width - 1] = 0;
    }
    s->limbs = limbs;
    return true;
}

/* An upper bound on the sum of the counts, in units of their top word. */
static double top_word_bound(const Sweep *s) {
    size_t width = (size_t)(s->program->words + s->limbs);
    double sum = 0;
    for (size_t i = 0; i < s->count; i++) sum += (double)s->entries[i * width + width - 1] + 1;
    return sum;
}

/* Keep each state with a probability that follows its promise, and divide its weight by that
 * probability, so that the expected total is unchanged. */
static bool thin_out(Sweep *s) {
    Run *run = s->run;
    size_t words = (size_t)s->program->words, width = words + 1, kept = 0;
    double *promise = malloc(sizeof *promise * (s->count + 1)), total = 0, heaviest = 0;
    if (!promise) return false;
    for (size_t i = 0; i < s->count; i++) {
        promise[i] = as_weight(s->entries[i * width + words]);
        heaviest = MAX(heaviest, promise[i]);
    }
    for (int n = 0; n < s->program->number_count && s->count > run->sample; n++) {
        const Touch *t = s->latest[n];
        for (size_t i = 0; t && i < s->count; i++)
            promise[i] *= t->chance[s->entries[i * width + t->word] >> t->shift & t->mask];
    }
    for (size_t i = 0; i < s->count; i++) total += promise[i];
    double threshold = s->count > run->sample ? total / (double)run->sample : 0;
    for (int round = 0; round < 4 && threshold > 0; round++) {
        double light = 0, certain = 0;
        for (size_t i = 0; i < s->count; i++) {
            if (promise[i] < threshold) light += promise[i];
            else certain++;
        }
        if (certain < (double)run->sample) threshold = light / ((double)run->sample - certain);
    }
    int exponent;
    frexp(heaviest, &exponent);
    run->exponent += exponent;
    double credit = (double)(next_random(&run->seed) >> 11) * 0x1p-53, scale = ldexp(1, -exponent);
    for (size_t i = 0; i < s->count; i++) {
        double probability = promise[i] < threshold ? promise[i] / threshold : 1;
        if ((credit += probability) < 1) continue;
        credit -= 1;
        uint64_t *entry = memmove(s->entries + kept++ * width, s->entries + i * width, 8 * width);
        entry[words] = as_word(as_weight(entry[words]) * scale / probability);
    }
    s->count = kept;
    free(promise);
    return true;
}

static bool prepare_record(Sweep *s, int step) {
    Diagram *record = s->run->record;
    record->width[step] = s->count;
    free(s->dense_index);
    s->dense_index = malloc(4 * s->slots);
    s->next = record->next[step] = malloc(8 * s->count + 1);
    if (s->next) memset(s->next, 0xff, 8 * s->count); /* NOWHERE */
    return s->next && s->dense_index;
}

static Status sweep_all(Sweep *s) {
    const Program *program = s->program;
    Run *run = s->run;
    int words = program->words;
    if (!reserve(s, 1)) return OVER_MEMORY;
    memset(s->entries, 0, 8 * (size_t)words);
    s->entries[0] = OCCUPIED;
    s->entries[words] = run->sample ? as_word(1) : 1;
    s->count = 1;
    double bound = 1, next_poll = POLL_EVERY;
    for (int position = 0; position < program->size; position++) {
        const Step *step = program->steps + position;
        if ((run->steps += (double)s->count) > run->max_steps) return OVER_STEPS;
        if (run->steps * s->limbs > next_poll) {
            next_poll = run->steps * s->limbs + POLL_EVERY;
            if (run->stop.poll(run->stop.context)) return STOPPED;
        }
        if (!run->sample && bound > 0x1p62) bound = top_word_bound(s);
        bool longer = !run->sample && bound > 0x1p62;
        bound = longer ? 2 : 2 * bound; /* a step at most doubles the sum of the counts */
        if (!reserve(s, s->limbs + longer)) return OVER_MEMORY;
        if (run->record && !prepare_record(s, position)) return OVER_MEMORY;
        if (!advance_any(s, step)) return STOPPED;
        if (s->too_many_regions) return OVER_MEMORY;
        if (!run->sample) continue;
        for (const Touch *t = step->touches; t < step->touches + step->touch_count; t++)
            s->latest[t->number] = t->last ? NULL : t;
        if (!thin_out(s)) return OVER_MEMORY;
    }
    if (run->record) run->record->width[program->size] = s->count;
    if (!(run->total = calloc((size_t)(run->limbs = s->limbs), 8))) return OVER_MEMORY;
    for (size_t i = 0; i < s->count; i++) {
        const uint64_t *count = s->entries + i * (size_t)(words + s->limbs) + words;
        if (run->sample) run->estimate += as_weight(*count);
        else add_limbs(run->total, count, s->limbs);
    }
    return DONE;
}

Status run_frontier(const Program *program, Run *run) {
    Sweep s = {.program = program, .run = run, .limbs = 1};
    Diagram *record = run->record;
    bool ready = (s.latest = calloc((size_t)program->number_count + 1, sizeof *s.latest));
    if (record) {
        size_t layers = (size_t)(record->size = program->size) + 1;
        record->width = calloc(layers, sizeof *record->width);
        record->next = calloc(layers, sizeof *record->next);
        record->completions = calloc(layers, sizeof *record->completions);
        ready = ready && record->width && record->next && record->completions;
    }
    Status status = ready ? sweep_all(&s) : OVER_MEMORY;
    free(s.entries);
    free(s.table);
    free(s.dense_index);
    free(s.latest);
    if (status == DONE && record) return diagram_complete(record, run->limbs, run->max_bytes, run->stop);
    return status;
}
