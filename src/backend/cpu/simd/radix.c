// The loops of the radix sort.
#include "backend/cpu/simd/radix.h"

#include <string.h>

#include "base/macros.h"

enum {
    TILE = 1024, // the digits that are worked out together, in vectors
    AHEAD = 32,  // of a key that moves, the one whose place is fetched
    GROUP = 4,   // elements that are all read before one is written, so that no load waits
};

// Counts the digits. Unless null, `before` receives the count that each of them found.
INLINE void tally(uint32_t *counts, const uint16_t *digits, dim_t count, uint32_t *before) {
    dim_t k = 0;
    for (; k + 2 * GROUP <= count; k += 2 * GROUP) {
        uint64_t words[2];
        memcpy(words, digits + k, sizeof words);
#pragma GCC unroll 8
        for (int i = 0; i < 2 * GROUP; i++) {
            uint32_t found = counts[words[i / GROUP] >> 16 * (i % GROUP) & 0xFFFF]++;
            if (before) before[k + i] = found;
        }
    }
    for (; k < count; k++) {
        uint32_t found = counts[digits[k]]++;
        if (before) before[k] = found;
    }
}

// Stores that miss the cache wait for each other, and prefetches do not.
INLINE void move(char *to, const uint32_t *places, const void *from, dim_t count, size_t size) {
    dim_t k = 0;
    for (; k + GROUP <= count; k += GROUP) {
        uint64_t at[GROUP], elements[GROUP] = {0};
        for (int i = 0; i < GROUP; i++) {
            __builtin_prefetch(to + places[k + i + AHEAD] * size);
            at[i] = places[k + i];
            memcpy(&elements[i], (const char *)from + (k + i) * size, size);
        }
        for (int i = 0; i < GROUP; i++) memcpy(to + at[i] * size, &elements[i], size);
    }
    for (; k < count; k++) memcpy(to + places[k] * size, (const char *)from + k * size, size);
}

// NOLINTBEGIN(bugprone-suspicious-include, readability-duplicate-include)
#define TYPE s32
#include "backend/kernels/support/order.h"

#include "backend/cpu/simd/radix.inc"
#define TYPE s64
#include "backend/kernels/support/order.h"

#include "backend/cpu/simd/radix.inc"
// NOLINTEND(bugprone-suspicious-include, readability-duplicate-include)

const Radixes ISA_NAME(radixes) = {{survey_s32, count_s32, scatter_s32, fill_s32},
                                   {survey_s64, count_s64, scatter_s64, fill_s64}};
