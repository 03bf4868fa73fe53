// The loops of scans, and of reductions by key.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/interface/backend.h"
#include "base/type.h"

enum { STRIP = 2048, NARROW = 8, LEAST_STRIP = 32, RUN_STRIP = 256, RUN_CHUNK = 4096 };

// Up to STRIP neighbouring lines, whose elements are `stride` apart; and that in each of `layers`,
// which follow one another.
typedef struct {
    void *out;
    const void *in;
    const uint8_t *heads;
    dim_t width, length, stride, layers;
    bool inclusive, streaming;
} Run;

// A chunk of up to RUN_STRIP neighbouring lines, in which `count` runs of equal keys end. `edges`,
// unless null, has two totals for each line: of its first run, and of what follows its last.
typedef struct {
    void *out;
    const void *in;
    dim_t count, width, length, stride;
    Scalar *edges;
} Runs;

// Totals of single precision are held in double. Signed types leave sums and products to unsigned.
typedef struct {
    // Scans the run from the totals `before`, unless that is null. With `after`, gives only the
    // totals of its lines instead, and ignores its heads. Either needs LEAST_STRIP lines at most.
    void (*scan)(Reducer reducer, const Run *run, const Scalar *before, Scalar *after);
    void (*combine)(Reducer reducer, const Scalar *before, Scalar *total);
    // Writes each run's total, and the edges. `ends` has the place after each run.
    void (*reduce)(Reducer reducer, const Runs *runs, const uint16_t *ends);
    // Takes in what is left over at the edges of the chunk before.
    void (*join)(Reducer reducer, const Runs *runs, const Scalar *before);
} Scanner;

typedef struct {
    Scanner of[TYPE_COUNT];
    // Of RUN_CHUNK bits, sets those of the first `count` keys that differ from the next, and counts
    // them. A key has `size` bytes.
    dim_t (*mark_changes)(uint64_t *bits, const void *keys, dim_t count, int size);
} Scanners;

ISA_DECLARE(Scanners, scanners);

static inline const Scanner *scanner_for(Reducer reducer, af_dtype type) {
    bool wraps = reducer <= REDUCE_PRODUCT && type_is(type, KIND_SIGNED);
    return &ISA_CHOSEN(Scanners, scanners)->of[wraps ? type_mover(type) : type];
}
