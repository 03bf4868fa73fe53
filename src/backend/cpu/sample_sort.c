// Sample sort. Each chunk of the line is split into buckets at the same splitters, by the
// quicksort's own loop. Each bucket is then gathered from all the chunks, and sorted.
#include "backend/cpu/sample_sort.h"

#include <string.h>

#include "backend/host/pool.h"

enum {
    FEWEST_THREADS = 8,
    FEWEST_KEYS = 1 << 18,
    CHUNKS = 64,
    BUCKETS = 128, // an odd power of two, so that the splits leave the keys in the spare array
    OVERSAMPLING = 16,
};

typedef struct {
    const Sorter *sorter;
    Piece whole;
    int size;
    dim_t span;                           // of a chunk
    int64_t tops[BUCKETS];                // the greatest key that each bucket takes
    uint32_t starts[CHUNKS][BUCKETS + 1]; // of the buckets within each chunk
    dim_t ranks[BUCKETS + 1];             // and within the line
} Job;

static void choose_splitters(Job *job) {
    enum { SAMPLES = BUCKETS * OVERSAMPLING };
    const Sorter *wide = &ISA_CHOSEN(Sorters, sorters)->wide;
    int64_t sample[SAMPLES], spare[SAMPLES];
    dim_t step = job->whole.end / SAMPLES;
    for (dim_t i = 0; i < SAMPLES; i++) {
        dim_t at = i * step + (dim_t)((uint32_t)(i * 2654435769U) * (uint64_t)step >> 32);
        sample[i] = key_at(job->whole.keys, at, job->size);
    }
    wide->finish((Piece){sample, spare, sample, 0, SAMPLES, 0, SAMPLES, wide->least, wide->greatest,
                         job->whole.tries});
    for (int b = 0; b < BUCKETS; b++) {
        int64_t top = sample[(b + 1) * OVERSAMPLING - 1];
        // A key that fills a bucket gets the next to itself, which then needs no sorting.
        bool fills_next = b + 1 < BUCKETS && sample[(b + 2) * OVERSAMPLING - 1] == top;
        top -= fills_next && top > job->whole.low;
        job->tops[b] = b + 1 < BUCKETS ? MINIMUM(top, job->whole.high - 1) : job->whole.high;
    }
}

// As sorter->split, at a given pivot and for any number of keys.
static Piece split_at(const Job *job, Piece *piece, int64_t pivot) {
    piece->low = pivot;
    piece->high = pivot + 1;
    piece->tries = 0;
    if (piece->end - piece->begin > LONGEST_LEAF) return job->sorter->split(piece);
    dim_t low = piece->begin, high = piece->end, size = job->size;
    for (dim_t i = piece->begin; i < piece->end; i++) {
        dim_t to = key_at(piece->keys, i, job->size) <= pivot ? low++ : --high;
        memcpy((char *)piece->spare + to * size, (char *)piece->keys + i * size, (size_t)size);
    }
    Piece upper = {piece->spare, piece->keys, .begin = low, .end = piece->end};
    *piece = (Piece){piece->spare, piece->keys, .begin = piece->begin, .end = low};
    return upper;
}

static void split_chunk(Job *job, dim_t chunk, Piece piece, int first, int count) {
    for (; count > 1; count /= 2) {
        Piece upper = split_at(job, &piece, job->tops[first + count / 2 - 1]);
        split_chunk(job, chunk, upper, first + count / 2, count / 2);
    }
    job->starts[chunk][first + 1] = (uint32_t)(piece.end - chunk * job->span);
}

static void split_chunks(void *context, dim_t begin, dim_t end) {
    Job *job = context;
    for (dim_t chunk = begin; chunk < end; chunk++) {
        Piece piece = job->whole;
        piece.begin = chunk * job->span;
        piece.end = MINIMUM(piece.begin + job->span, piece.end);
        split_chunk(job, chunk, piece, 0, BUCKETS);
    }
}

static void gather_buckets(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t b = begin; b < end; b++) {
        char *to = (char *)job->whole.keys + job->ranks[b] * job->size;
        for (dim_t chunk = 0; chunk < CHUNKS; chunk++) {
            const uint32_t *start = &job->starts[chunk][b];
            to = mempcpy(to, (char *)job->whole.spare + (chunk * job->span + *start) * job->size,
                         (size_t)(start[1] - *start) * (size_t)job->size);
        }
    }
}

static void finish_buckets(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t b = begin; b < end; b++) {
        Piece piece = job->whole;
        piece.begin = job->ranks[b];
        piece.end = job->ranks[b + 1];
        if (b) piece.low = job->tops[b - 1] + 1;
        piece.high = job->tops[b];
        job->sorter->finish(piece);
    }
}

__attribute__((noinline)) static void sort_by_buckets(const Sorter *sorter, Piece whole) {
    Job job = {sorter, whole, sorter->greatest == INT64_MAX ? 8 : 4, DIVIDE_UP(whole.end, CHUNKS)};
    choose_splitters(&job);
    parallel_for(CHUNKS, 1, split_chunks, &job);
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        for (int b = 1; b <= BUCKETS; b++) job.ranks[b] += job.starts[chunk][b];
    }
    parallel_for(BUCKETS, 1, gather_buckets, &job);
    parallel_for(BUCKETS, 1, finish_buckets, &job);
}

bool sample_sort(const Sorter *sorter, Piece whole) {
    if (whole.end < FEWEST_KEYS || whole.end / CHUNKS >= UINT32_MAX ||
        pool_free_threads() < FEWEST_THREADS) {
        return false;
    }
    sort_by_buckets(sorter, whole);
    return true;
}
