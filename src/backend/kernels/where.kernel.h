// Writes the positions of the set flags in one block, given where each block's positions end.
// Types: u8
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t block;
} WhereParameters;

KERNEL(where);

#else

#define PARAMETERS WhereParameters
#define BUFFERS(X) X(uint32_t, positions) X(const T, flags) X(const uint32_t, ends)

// Every position is written, and kept only if its flag is set: there is no branch to mispredict.
ELEMENT {
    dim_t next = i ? ends[i - 1] : 0, end = ends[i];
    dim_t k = i * p->block;
#ifndef DEVICE_CODE
    // A processor takes four flags at a time: they choose a vector of offsets, and a count.
    typedef uint32_t Quad __attribute__((vector_size(16), aligned(4)));
    static const Quad offsets[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                     {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                     {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    for (uint32_t four; next + 4 <= end; k += 4) {
        __builtin_memcpy(&four, flags + k, sizeof four);
        four = (four | ((four & 0x7F7F7F7FU) + 0x7F7F7F7FU)) >> 7 & 0x01010101U;
        Quad chosen = offsets[four * 0x10204080U >> 28];
        *(Quad *)(positions + next) = chosen + (uint32_t)k;
        next += four * 0x01010101U >> 24;
    }
#endif
    for (; next < end; k++) {
        positions[next] = (uint32_t)k;
        next += flags[k] != 0;
    }
}

#endif
