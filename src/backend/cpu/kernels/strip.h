// For kernels whose point is a strip: a run of elements along dimension 0. The loops over it are
// the innermost ones, which vectorise.
#pragma once

#include <string.h>

#include "backend/cpu/launch.h"
#include "backend/kernels/support/element.h"

#define LONG_STRIP 2048 // bytes
#define SHORT_STRIP 256
#define STRIP_OF(bytes) ((int)((bytes) / sizeof(T)))

#define OUT_OF_LINE static __attribute__((noinline, unused))
#define LINED_UP _Alignas(64) // with the lines of the cache

// A loop whose turns do not depend on each other.
#define EACH_LANE(k, count) VECTOR_LOOP for (int k = 0; k < (count); k++)

// Gathers `count` items to `to`, the k-th from `from` + offsets[k] - origin. `Item` is as large as
// one or two elements. A processor is faster with several loads before each store.
#define FETCH(Item, to, from, offsets, origin, count)                                              \
    do {                                                                                           \
        enum { BATCH = sizeof(Item) <= 2 ? 8 : 16 / sizeof(Item) };                                \
        dim_t k = 0;                                                                               \
        while (k + BATCH <= (count)) {                                                             \
            Item batch[BATCH];                                                                     \
            for (int j = 0; j < BATCH; j++, k++)                                                   \
                memcpy(batch + j, (from) + ((offsets)[k] - (origin)), sizeof(Item));               \
            memcpy((char *)(to) + (k - BATCH) * sizeof(Item), batch, sizeof batch);                \
        }                                                                                          \
        for (; k < (count); k++)                                                                   \
            memcpy((char *)(to) + k * sizeof(Item), (from) + ((offsets)[k] - (origin)),            \
                   sizeof(Item));                                                                  \
    } while (0)

// An Item of two neighbouring elements.
#define PAIR_u8 uint16_t
#define PAIR_u16 uint32_t
#define PAIR_f32 double
#define PAIR_f64 af_cdouble

// For OVERRIDE_LAUNCH. `bytes` is what the kernel gives to STRIP_OF.
static inline bool in_strips(Launch *launch, int bytes) {
    in_runs(launch, 0, bytes / type_size(launch->type));
    return true;
}

// The elements in the strip that starts at `first`.
INLINE int strip_count(int strip, dim_t first, dim_t rows) {
    return rows - first >= strip ? strip : (int)(rows - first);
}
