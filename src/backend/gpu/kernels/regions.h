// The parents of backend/kernels/image/union_find.h in three launches: label square tiles in shared
// memory, unite the regions that touch across their seams, and point those at their roots.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

typedef struct {
    dim_t rows, columns, images;
    dim_t down, across; // the tiles of an image
    dim_t diagonal;
} RegionsParameters;

#define LABEL_TILES 0
#define UNITE_SEAMS 1
#define FLATTEN_SEAMS 2
#define REGION_SIDE 32 // a tile's column is a word of bits

#else

#define OPERANDS(X) X(uint32_t, parents) X(const uint8_t, mask)

// Where two neighbouring lines of pixels begin to touch, face to face or by a corner alone. The
// arguments are bits: of each line, and of each moved on by one pixel.
INLINE uint32_t contacts(uint32_t near, uint32_t far, uint32_t near_before, uint32_t far_before,
                         bool diagonal) {
    uint32_t corners = (near ^ far) & (near ^ near_before) & (far ^ far_before);
    return (near & far & ~(near_before & far_before)) | (diagonal ? corners : 0);
}

#if VARIANT == LABEL_TILES

#define FOREST IN_SHARED
#include "backend/gpu/kernels/forest.h"

#define STRIDE (GROUP_SIZE / REGION_SIDE)
#define EACH_COLUMN(y) for (int y = thread / REGION_SIDE; y < REGION_SIDE; y += STRIDE)

RUN(RegionsParameters) {
    FIND_OPERANDS;
    SHARED uint32_t forest[REGION_SIDE * REGION_SIDE], bits[REGION_SIDE];
    SHARED uint8_t pixels[REGION_SIDE][REGION_SIDE + 4];
    const uint32_t group = (uint32_t)GROUP_ID, strip = group / (uint32_t)p.down;
    const dim_t top = (dim_t)(group % (uint32_t)p.down) * REGION_SIDE;
    const dim_t left = (dim_t)(strip % (uint32_t)p.across) * REGION_SIDE;
    const dim_t corner = top + left * p.rows;
    const dim_t start = corner + strip / (uint32_t)p.across * p.rows * p.columns;
    const int x = thread % REGION_SIDE;
    const int columns = top + x < p.rows ? at_most(p.columns - left, REGION_SIDE) : 0;
    EACH (k, REGION_SIDE / STRIDE) {
        const int y = k * STRIDE + thread / REGION_SIDE;
        pixels[y][x] = y < columns ? mask[start + x + y * p.rows] : 0;
    }
    BARRIER;
    if (thread < REGION_SIDE) {
        uint32_t word = 0;
        EACH (k, REGION_SIDE) word |= (uint32_t)(pixels[thread][k] != 0) << k;
        bits[thread] = word;
    }
    BARRIER;
    // A pixel starts under the first of its run.
    EACH_COLUMN (y) {
        forest[y * REGION_SIDE + x] =
            (y + 1) * REGION_SIDE - LEADING_ZEROS(~bits[y] & ((1U << x) - 1));
    }
    BARRIER;
    EACH_COLUMN (y) {
        const uint32_t near = bits[y], far = y ? bits[y - 1] : 0, own = y * REGION_SIDE + x;
        if (contacts(near, far, near << 1, far << 1, p.diagonal) >> x & 1)
            unite(forest, own - (~near >> x & 1), own - REGION_SIDE - (~far >> x & 1));
    }
    BARRIER;
    EACH_COLUMN (y) {
        uint32_t root = y * REGION_SIDE + x;
        if (bits[y] >> x & 1) root = root_of(forest, root);
        if (y < columns) {
            parents[start + x + y * p.rows] =
                (uint32_t)(corner + root % REGION_SIDE + root / REGION_SIDE * p.rows);
        }
    }
}

#else

#define FOREST GLOBAL
#include "backend/gpu/kernels/forest.h"

INLINE void flatten(GLOBAL uint32_t *parents, uint32_t node) {
    ATOMIC_MIN(parents + node, root_of(parents, node));
}

// A thread is a pixel that follows a seam: first those between columns, then those between rows.
RUN(RegionsParameters) {
    FIND_OPERANDS;
    const dim_t upright = (p.across - 1) * p.rows, all = upright + (p.down - 1) * p.columns;
    const dim_t i = (dim_t)GROUP_ID * GROUP_SIZE + thread, image = i / all;
    if (image >= p.images) return;
    parents += image * p.rows * p.columns;
    mask += image * p.rows * p.columns;
    const bool is_upright = i - image * all < upright;
    const uint32_t place = (uint32_t)(i - image * all - (is_upright ? 0 : upright));
    const uint32_t length = (uint32_t)(is_upright ? p.rows : p.columns), k = place % length;
    const uint32_t step = is_upright ? 1 : (uint32_t)p.rows, gap = is_upright ? length : 1;
    const uint32_t own = k * step + (place / length + 1) * REGION_SIDE * gap;
    const uint32_t near = mask[own] != 0, far = mask[own - gap] != 0;
    // Where seams cross, neither may count on the other to have joined the pixels before.
    const bool looks_back = k && !(near && far && k % REGION_SIDE == 0);
    if (!contacts(near, far, looks_back && mask[own - step], looks_back && mask[own - gap - step],
                  p.diagonal))
        return;
    // The paths start above the pixels, which so stay under the roots of their tiles.
    const uint32_t a = ATOMIC_READ(parents + (near ? own : own - step));
    const uint32_t b = ATOMIC_READ(parents + (far ? own : own - step) - gap);
    if (VARIANT == UNITE_SEAMS) {
        unite(parents, a, b);
    } else {
        flatten(parents, a);
        flatten(parents, b);
    }
}

#endif
#endif
