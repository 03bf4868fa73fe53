// Loops that only move elements.
#pragma once

#include "backend/cpu/isa.h"
#include "base/macros.h"
#include "base/type.h"

typedef struct {
    // Copies a rectangle. Each side has two strides, in elements; the source's may be 0.
    void (*copy)(void *to, const dim_t *to_strides, const void *from, const dim_t *from_strides,
                 dim_t width, dim_t rows);
    // to[x + y * to_stride] = from[y + x * from_stride]
    void (*transpose)(void *to, dim_t to_stride, const void *from, dim_t from_stride, dim_t width,
                      dim_t rows);
    void (*fill)(void *to, const void *element, dim_t count);
} Mover;

typedef struct {
    Mover movers[5]; // by the logarithm of the element's size
    // memcpy that leaves the caches alone. Call `fence` before another thread reads the copy.
    void (*stream)(void *to, const void *from, size_t bytes);
    void (*fence)(void);
} Moves;

ISA_DECLARE(Moves, moves);

static inline const Mover *mover_for(int element_size) {
    return &ISA_CHOSEN(Moves, moves)->movers[__builtin_ctz((unsigned)element_size)];
}

// Results of this size would only push other data out of the last cache, so they are streamed.
enum { STREAM_BYTES = 16 << 20 };

enum { CACHE_LINE = 64 };
