// Sorting and selection on all threads: many lines side by side, or a long one in pieces.
//
// One quicksort of integers does it all. Selection leaves out the pieces that hold no wanted rank,
// and a key that is tagged with its position makes the order stable.
#include "backend/interface/sort.h"

#include <math.h>
#include <string.h>

#include "backend/cpu/sample_sort.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"

#define TYPE s64
#include "backend/kernels/support/order.h" // NOLINT(readability-duplicate-include)
#undef TYPE

enum { LONG_LINE = 1 << 15, SHARED_LINE = 1 << 12, MOST_PIECES = 256, CACHE_MISS = 32 };

uint64_t partition_orders[256];

__attribute__((constructor)) static void make_partition_orders(void) {
    for (int mask = 0; mask < COUNT_OF(partition_orders); mask++) {
        for (int set = 0, place = 0; set < 2; set++) {
            for (int lane = 0; lane < 8; lane++) {
                if ((mask >> lane & 1) == set)
                    partition_orders[mask] |= (uint64_t)lane << 8 * place++;
            }
        }
    }
}

static int bits_of(dim_t value) { return 64 - __builtin_clzll((uint64_t)value | 1); }

// The pieces stay in order of rank, so that a thread goes on with keys that its cache holds.
typedef struct {
    const Sorter *sorter;
    Piece pieces[MOST_PIECES];
    dim_t apart; // the pieces so far lie this far from each other
} Pieces;

static bool is_worth_splitting(const Piece *piece) {
    return piece->end - piece->begin > SHARED_LINE && piece->low < piece->high;
}

static void split_pieces(void *context, dim_t begin, dim_t end) {
    Pieces *all = context;
    for (dim_t i = begin; i < end; i++) {
        Piece *piece = &all->pieces[i * all->apart];
        piece[all->apart / 2] = is_worth_splitting(piece) ? all->sorter->split(piece) : (Piece){0};
    }
}

static void finish_pieces(void *context, dim_t begin, dim_t end) {
    const Pieces *all = context;
    for (dim_t i = begin; i < end; i++) all->sorter->finish(all->pieces[i]);
}

// Splits level by level until every thread has several pieces.
__attribute__((noinline)) static void finish_together(const Sorter *sorter, Piece whole) {
    dim_t count = 2, most = MINIMUM(8 * pool_free_threads(), MOST_PIECES);
    while (2 * count <= MINIMUM(most, whole.end / (2 * SHARED_LINE))) count *= 2;
    Pieces all;
    all.sorter = sorter;
    all.pieces[0] = whole;
    for (all.apart = count; all.apart > 1; all.apart /= 2) {
        parallel_for(count / all.apart, 1, split_pieces, &all);
    }
    parallel_for(count, 1, finish_pieces, &all);
}

// Puts the keys of `wanted` ranks from `first` in their places.
static void sort_keys(const Sorter *sorter, void *keys, void *spare, dim_t length, dim_t first,
                      dim_t wanted) {
    Piece whole = {keys,
                   spare,
                   keys,
                   0,
                   length,
                   first,
                   first + wanted,
                   sorter->least,
                   sorter->greatest,
                   2 * bits_of(length)};
    if (length > LONGEST_LEAF && sorter->is_in_order(keys, length)) return;
    if (sample_sort(sorter, whole)) return;
    if (wanted > SHARED_LINE && pool_free_threads() > 1) finish_together(sorter, whole);
    else sorter->finish(whole);
}

// One line, and the room to sort it in.
typedef struct {
    const Sort *sort;
    const Sorter *sorter;
    int size;     // of an element
    int64_t mask; // covers a position
    const char *in;
    char *values;
    uint32_t *positions;
    void *keys, *spare;
} Line;

static void encode_range(void *context, dim_t begin, dim_t end) {
    const Line *line = context;
    line->sorter->encode((char *)line->keys + begin * line->size, line->in + begin * line->size,
                         end - begin, &line->sort->order);
}

static void decode_range(void *context, dim_t begin, dim_t end) {
    const Line *line = context;
    line->sorter->decode(line->values + begin * line->size, (char *)line->keys + begin * line->size,
                         end - begin, &line->sort->order);
}

static void tag_range(void *context, dim_t begin, dim_t end) {
    const Line *line = context;
    line->sorter->tag(line->keys, line->in, begin, end, &line->sort->order, line->mask);
}

static void untag_range(void *context, dim_t begin, dim_t end) {
    const Line *line = context;
    line->sorter->untag(line->values, line->positions, line->keys, line->in, begin, end,
                        &line->sort->order, line->mask);
}

typedef struct {
    const Line *line;
    int64_t low, high;
    atomic_llong below, kept;
} Sieve;

static void sieve_range(void *context, dim_t begin, dim_t end) {
    enum { SIEVED = 2048 };
    Sieve *sieve = context;
    const Line *line = sieve->line;
    int64_t kept[SIEVED];
    dim_t below = 0;
    for (; begin < end; begin += SIEVED) {
        dim_t count =
            line->sorter->sieve(kept, line->in + begin * line->size, MINIMUM(SIEVED, end - begin),
                                &line->sort->order, sieve->low, sieve->high, &below);
        dim_t place = atomic_fetch_add(&sieve->kept, count);
        memcpy((char *)line->keys + place * line->size, kept, (size_t)(count * line->size));
    }
    atomic_fetch_add(&sieve->below, below);
}

static dim_t sample_step(const Line *line) { return (dim_t)cbrt((double)line->sort->length); }

static void sample_range(void *context, dim_t begin, dim_t end) {
    const Line *line = context;
    for (dim_t i = begin, step = sample_step(line); i < end; i++) {
        dim_t at = i * step + (dim_t)((uint32_t)(i * 2654435769U) * (uint64_t)step >> 32);
        memcpy((char *)line->keys + i * line->size, line->in + at * line->size, (size_t)line->size);
    }
}

// A sorted sample gives bounds that almost surely enclose the wanted ranks (Floyd and Rivest,
// 1975). Keeps only the keys between them and counts those, unless they miss. *first follows the
// keys.
static dim_t keep_likely_keys(const Line *line, dim_t *first) {
    const Sort *sort = line->sort;
    dim_t step = sample_step(line), count = sort->length / step;
    parallel_for(count, grain_for(CACHE_MISS), sample_range, (void *)line);
    line->sorter->encode(line->keys, line->keys, count, &sort->order);
    sort_keys(line->sorter, line->keys, line->spare, count, 0, count);
    dim_t rank = *first / step, margin = (dim_t)(1.75 * sqrt((double)count)); // 3.5 deviations
    Sieve sieve = {line, key_at(line->keys, MAXIMUM(rank - margin, 0), line->size),
                   key_at(line->keys, MINIMUM(rank + margin, count - 1), line->size)};
    parallel_for(sort->length, LONG_LINE, sieve_range, &sieve);
    if (sieve.below > *first || sieve.below + sieve.kept < *first + sort->count) return 0;
    *first -= sieve.below;
    return sieve.kept;
}

static void sort_values(Line line) {
    const Sort *sort = line.sort;
    if (sort->count == sort->length) line.keys = line.values;
    dim_t first = sort->first;
    dim_t count = first && sort->length >= 4 * LONG_LINE ? keep_likely_keys(&line, &first) : 0;
    if (!count) parallel_for(count = sort->length, LONG_LINE, encode_range, &line);
    sort_keys(line.sorter, line.keys, line.spare, count, first, sort->count);
    line.keys = (char *)line.keys + first * line.size;
    parallel_for(sort->count, LONG_LINE, decode_range, &line);
}

// A tag takes the place of a wide ordinal's low bits. Sorts by those where the rest are equal.
static void settle_ties(const Line *line, dim_t count) {
    int64_t *tagged = line->keys, mask = line->mask;
    for (dim_t begin = 0, end; begin < line->sort->count; begin = end) {
        for (end = begin + 1; end < count && !((tagged[end] ^ tagged[begin]) & ~mask);) end++;
        if (end - begin == 1) continue;
        bool in_order = true;
        for (dim_t i = begin; i < end; i++) {
            int64_t position = tagged[i] & mask;
            int64_t rest = ordinal_s64(((const int64_t *)line->in)[position], &line->sort->order);
            tagged[i] = (int64_t)((uint64_t)(rest & mask) << 32 | (uint64_t)position) ^ INT64_MIN;
            in_order = in_order && (i == begin || tagged[i - 1] < tagged[i]);
        }
        if (in_order) continue;
        sort_keys(line->sorter, tagged + begin, line->spare, end - begin, 0, end - begin);
    }
}

// Tags the wanted elements of a chunk and few others, and counts them. Among the minima of
// several times as many groups, the one of the last wanted rank is a close upper bound.
static dim_t tag_candidates(const Line *line, dim_t begin, dim_t length) {
    const Sort *sort = line->sort;
    const char *in = line->in + begin * line->size;
    int64_t *keys = (int64_t *)line->keys + begin, *spare = (int64_t *)line->spare + begin;
    dim_t ways = MINIMUM(ROUND_UP(4 * sort->count, 64), length), last = sort->count - 1;
    line->sorter->minima(spare, ways, in, length, &sort->order);
    sort_keys(line->sorter, spare, keys, ways, last, 1);
    return line->sorter->collect(keys, in, length, &sort->order, line->mask,
                                 (char *)spare + last * line->size, sort->count);
}

typedef struct {
    const Line *line;
    dim_t parts, span, counts[MOST_PIECES]; // the last part also takes what is left over
} Chunks;

static void tag_chunks(void *context, dim_t begin, dim_t end) {
    Chunks *all = context;
    for (dim_t i = begin; i < end; i++) {
        dim_t length = i + 1 < all->parts ? all->span : all->line->sort->length - i * all->span;
        all->counts[i] = tag_candidates(all->line, i * all->span, length);
    }
}

// A long line goes in chunks, each short enough to be in the cache for its second pass.
static dim_t tag_all_candidates(const Line *line) {
    const Sort *sort = line->sort;
    dim_t span = 2 * (dim_t)LONG_LINE;
    if (sort->length >= 2 * span) span = pool_piece(sort->length, span, span / 4, 1);
    dim_t parts = MINIMUM(sort->length / MAXIMUM(span, 256 * sort->count), MOST_PIECES);
    if (parts < 2) return tag_candidates(line, 0, sort->length);
    Chunks all = {line, parts, sort->length / parts};
    parallel_for(parts, 1, tag_chunks, &all);
    int64_t *tagged = line->keys;
    dim_t count = 0;
    for (dim_t i = 0, begin = 0; i < parts; i++, begin += all.span) {
        for (dim_t k = 0; k < all.counts[i]; k++) tagged[count++] = tagged[begin + k] + begin;
    }
    return count;
}

static void sort_tagged(Line line) {
    dim_t count = line.sort->length;
    if (line.sort->count <= count / 4) count = tag_all_candidates(&line);
    else parallel_for(count, LONG_LINE, tag_range, &line);
    sort_keys(&ISA_CHOSEN(Sorters, sorters)->wide, line.keys, line.spare, count, 0, count);
    if (line.size == 8) settle_ties(&line, count);
    parallel_for(line.sort->count, LONG_LINE, untag_range, &line);
}

typedef struct {
    Line first;
    dim_t second; // bytes from a thread's keys to its spare ones
} Job;

static Line line_at(const Job *job, dim_t i) {
    Line line = job->first;
    line.in += i * line.sort->length * line.size;
    line.values += i * line.sort->count * line.size;
    if (line.positions) line.positions += i * line.sort->count;
    return line;
}

static void sort_short_lines(void *context, dim_t begin, dim_t end) {
    Line line = line_at(context, begin);
    line.sorter->sort_short(line.values, line.positions, line.in, end - begin, line.sort);
}

static void sort_line(const void *context, dim_t i, void *scratch) {
    const Job *job = context;
    Line line = line_at(job, i);
    line.keys = scratch;
    line.spare = (char *)scratch + job->second;
    (line.positions ? sort_tagged : sort_values)(line);
}

// Whether sharing each line keeps the threads busier than sharing the lines out.
static bool goes_in_pieces(const Sort *sort) {
    enum { FEW_LINES = 8 };
    dim_t helpful = MINIMUM(pool_free_threads() / 2, sort->length / LONG_LINE);
    return sort->length >= 4 * LONG_LINE && sort->lines < MAXIMUM(helpful, FEW_LINES);
}

void backend_sort(Call *call, const Sort *sort) {
    int size = type_size(sort->in->type);
    const Sorters *sorters = ISA_CHOSEN(Sorters, sorters);
    Job job = {0};
    job.first = (Line){
        .sort = sort,
        .sorter = size == 4 ? &sorters->narrow : &sorters->wide,
        .size = size,
        .mask = (1LL << bits_of(sort->length)) - 1,
        .in = layout_address(&sort->in->layout, (Shape){{0}}, size),
        .values = sort->values->layout.buffer->memory,
        .positions = sort->positions ? sort->positions->layout.buffer->memory : NULL,
    };
    if (sort->length <= SHORT_LINE) {
        parallel_for(sort->lines, grain_for(8 * sort->length), sort_short_lines, &job);
        return;
    }
    dim_t cost = goes_in_pieces(sort) ? 0 : 8 * sort->length;
    // A whole sort of values uses its result as one of the two arrays.
    dim_t bytes = ROUND_UP(sort->length * (sort->positions ? 8 : size), 128);
    job.second = sort->positions || sort->count < sort->length ? bytes : 0;
    // An array's memory is cached, which spares the next sort from touching fresh pages.
    Shape room = shape_of(bytes + job.second, pool_shares(sort->lines, cost), 1, 1);
    Buffer *workspace = array_allocate(call, u8, room)->layout.buffer;
    if (!workspace) return;
    parallel_items(
        (Items){sort->lines, cost, sort_line, &job, workspace->memory, (size_t)room.n[0]});
}
