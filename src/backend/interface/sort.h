// The primitive that sorts and selects. See backend.h for the rules of primitives.
#pragma once

#include "backend/common/array/array.h"
#include "backend/kernels/support/order.h"

// Gives `count` elements of each line's sorted order, from the one of rank `first`. Where `first`
// is not 0, `count` is at most 2 and there are no positions. The arrays are stored and contiguous.
typedef struct {
    Order order;
    dim_t length, lines; // length fits a u32 where there are positions
    dim_t first, count;
    Array *in;        // length x lines, of 4 or 8 bytes an element
    Array *values;    // count x lines
    Array *positions; // count x lines, u32, rising among equal ordinals; or null
} Sort;

void backend_sort(Call *call, const Sort *sort);
