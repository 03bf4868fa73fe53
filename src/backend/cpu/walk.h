// Walking a column-major range in rectangles, and finding its elements in host memory.
#pragma once

#include "backend/common/expression/program.h"
#include "base/type.h"

// The coordinates of a linear position.
static inline Shape walk_locate(Shape dims, dim_t position) {
    Shape at = {{0}};
    for (int d = 0; position; d++) {
        dim_t rest = position < dims.n[d] ? 0 : position / dims.n[d];
        at.n[d] = position - rest * dims.n[d];
        position = rest;
    }
    return at;
}

// Part of one run along dimension 0, or several whole ones that are neighbours along dimension 1.
typedef struct {
    Shape at;
    dim_t width, rows;
} Rectangle;

// The largest rectangle of at most `most` elements that starts at *at, which moves past it.
static inline Rectangle walk_next(Shape dims, Shape *at, dim_t most) {
    Rectangle rectangle = {*at, MINIMUM(dims.n[0] - at->n[0], most), 1};
    if (rectangle.width < dims.n[0] - at->n[0]) {
        at->n[0] += rectangle.width;
        return rectangle;
    }
    if (at->n[0] == 0) rectangle.rows = MINIMUM(most / dims.n[0], dims.n[1] - at->n[1]);
    at->n[0] = 0;
    at->n[1] += rectangle.rows;
    for (int d = 1; d < AF_MAX_DIMS - 1 && at->n[d] == dims.n[d]; d++) {
        at->n[d] = 0;
        at->n[d + 1]++;
    }
    return rectangle;
}

static inline dim_t layout_offset(const Layout *layout, Shape at) {
    const dim_t *strides = layout->strides.n;
    return layout->offset + at.n[0] * strides[0] + at.n[1] * strides[1] + at.n[2] * strides[2] +
           at.n[3] * strides[3];
}

static inline char *layout_address(const Layout *layout, Shape at, int element_size) {
    return (char *)layout->buffer->memory + layout_offset(layout, at) * element_size;
}
