// The forest in which connected pixels share a root. Each pixel holds the position of an earlier
// one of its region, or its own if it is the region's first or in the background.
#ifndef KERNELS_FOREST_H
#define KERNELS_FOREST_H

#include "backend/kernels/strip.h"

typedef struct {
    dim_t rows, columns;           // of a contiguous image
    dim_t part_rows, part_columns; // of the parts that are labelled, or that are joined in pairs
    int32_t dim;                   // along which they are paired
    int32_t diagonal;              // whether corners connect
} ForestParameters;

// Halves the path on its way.
INLINE uint32_t forest_root(GLOBAL uint32_t *parents, uint32_t pixel) {
    for (uint32_t parent = parents[pixel], above; (above = parents[parent]) != parent;) {
        parents[pixel] = above;
        pixel = above;
        parent = parents[pixel];
    }
    return parents[pixel];
}

// Joins the regions that touch across a seam: `length` pixels from `first` on and `step` apart,
// each facing the one that is `gap` before it. Neighbours along the seam must be joined already.
// Lists the roots that cease to be roots in `demoted`, unless it is null, and gives their number.
INLINE dim_t forest_stitch(GLOBAL uint32_t *parents, GLOBAL const uint8_t *mask, dim_t first,
                           dim_t length, dim_t step, dim_t gap, int diagonal,
                           GLOBAL uint32_t *demoted) {
    enum { BATCH = 64 };
    // A state is four pixels, as bits: near and far before, then near and far here. These are the
    // states in which two sides begin to touch.
    uint32_t contacts = 1U << 3 | 1U << 7 | 1U << 11 | (diagonal ? 1U << 6 | 1U << 9 : 0);
    uint32_t state = 0;
    dim_t total = 0;
    for (dim_t done = 0; done < length; done += BATCH) {
        // Listing the contacts first spares a hard-to-predict branch at each pixel.
        int listed[BATCH], count = 0, batch = strip_count(BATCH, done, length);
        for (int k = 0; k < batch; k++) {
            dim_t at = first + (done + k) * step;
            state = (state & 3) << 2 | (uint32_t)(mask[at] != 0) << 1 | (mask[at - gap] != 0);
            listed[count] = k;
            count += (int)(contacts >> state & 1);
        }
        for (int k = 0; k < count; k++) {
            dim_t near = first + (done + listed[k]) * step, far = near - gap;
            uint32_t a = forest_root(parents, (uint32_t)(near - step * !mask[near]));
            uint32_t b = forest_root(parents, (uint32_t)(far - step * !mask[far]));
            parents[a < b ? b : a] = a < b ? a : b;
            if (demoted && a != b) demoted[total++] = a < b ? b : a;
        }
    }
    return total;
}

#endif
