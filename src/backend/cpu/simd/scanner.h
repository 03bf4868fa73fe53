// The loops of scans.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/interface/backend.h"
#include "base/type.h"

enum { STRIP = 2048, NARROW = 8 };

// Up to STRIP neighbouring lines, whose elements are `stride` apart; and that in each of `layers`,
// which follow one another.
typedef struct {
    void *out;
    const void *in;
    const uint8_t *heads;
    dim_t width, length, stride, layers;
    bool inclusive, streaming;
} Run;

// Totals of single precision are held in double. Signed types leave sums and products to unsigned.
typedef struct {
    // Scans the run from the total `before`, unless that is null. With `after`, gives only the
    // total of its one line instead, and ignores its heads.
    void (*scan)(Reducer reducer, const Run *run, const Scalar *before, Scalar *after);
    void (*combine)(Reducer reducer, const Scalar *before, Scalar *total);
} Scanner;

typedef struct {
    Scanner of[TYPE_COUNT];
} Scanners;

ISA_DECLARE(Scanners, scanners);
