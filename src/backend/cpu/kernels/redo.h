// For an override whose quick formula fails only by giving NaN or infinity.
#pragma once

#include <math.h>

#define IS_FINITE(value)                                                                           \
    (sizeof(value) == 8 ? fabs((double)(value)) < INFINITY : fabsf((float)(value)) < INFINITY)

// Has the plain kernel redo those of a strip's `count` results that are not finite. They start at
// `results`, and at (`first`, `y`) of the image (z, w). The kernel's other buffers follow.
#define REDO_UNLESS_FINITE(results, count, first, y, ...)                                          \
    do {                                                                                           \
        int doubts = 0;                                                                            \
        for (int k = 0; IS_FLOAT && k < (count); k++) doubts |= !IS_FINITE((results)[k]);          \
        for (int k = 0; __builtin_expect(doubts, 0) && k < (count); k++) {                         \
            if (!IS_FINITE((results)[k]))                                                          \
                NAME(element)(results, __VA_ARGS__, p, (first) + k, y, z, w, k);                   \
        }                                                                                          \
    } while (0)
