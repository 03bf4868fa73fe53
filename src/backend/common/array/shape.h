// Extents, strides and where an array's elements lie.
#pragma once

#include <af/defines.h>

#include "base/text.h"

// Four numbers, one a dimension: extents, or strides in elements.
typedef struct {
    dim_t n[AF_MAX_DIMS];
} Shape;

static inline Shape shape_of(dim_t n0, dim_t n1, dim_t n2, dim_t n3) {
    return (Shape){{n0, n1, n2, n3}};
}

static inline Shape shape_column(dim_t length) { return shape_of(length, 1, 1, 1); }

static inline Shape shape_with(Shape shape, int dim, dim_t value) {
    shape.n[dim] = value;
    return shape;
}

static inline Shape shape_swapped(Shape shape, int a, int b) {
    return shape_with(shape_with(shape, a, shape.n[b]), b, shape.n[a]);
}

// Cannot overflow for the shape of an array: see shape_fits.
static inline dim_t shape_elements(Shape shape) {
    return shape.n[0] * shape.n[1] * shape.n[2] * shape.n[3];
}

static inline bool shape_equal(Shape a, Shape b) {
    return a.n[0] == b.n[0] && a.n[1] == b.n[1] && a.n[2] == b.n[2] && a.n[3] == b.n[3];
}

// The strides of contiguous column-major data.
static inline Shape shape_strides(Shape dims) {
    return shape_of(1, dims.n[0], dims.n[0] * dims.n[1], dims.n[0] * dims.n[1] * dims.n[2]);
}

// The product of the extents below, or above, one dimension.
dim_t shape_below(Shape dims, int dim);
dim_t shape_above(Shape dims, int dim);

// The dimensions up to the last that exceeds 1; 1 for one element and 0 for none.
int shape_rank(Shape dims);

// Whether at most one extent differs from 1.
bool shape_is_line(Shape dims);

// Whether no extent is negative and the array would stay below 2^56 elements even if its zero
// extents were ones. Byte counts and strides of such a shape have room to spare in a dim_t.
bool shape_fits(Shape dims);

// Whether the strides are those of contiguous data. An extent of 1 may have any stride.
bool shape_is_contiguous(Shape dims, Shape strides);

// "3x17".
Phrase shape_phrase(Shape dims);
