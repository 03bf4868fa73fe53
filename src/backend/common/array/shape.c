// Extents and strides.
#include "backend/common/array/shape.h"

#include <stdio.h>

dim_t shape_below(Shape dims, int dim) {
    dim_t product = 1;
    for (int d = 0; d < dim; d++) product *= dims.n[d];
    return product;
}

dim_t shape_above(Shape dims, int dim) {
    dim_t product = 1;
    for (int d = dim + 1; d < AF_MAX_DIMS; d++) product *= dims.n[d];
    return product;
}

static int used_dimensions(Shape dims) {
    int rank = AF_MAX_DIMS;
    while (rank > 1 && dims.n[rank - 1] == 1) rank--;
    return rank;
}

int shape_rank(Shape dims) { return shape_elements(dims) ? used_dimensions(dims) : 0; }

bool shape_is_line(Shape dims) {
    return (dims.n[0] != 1) + (dims.n[1] != 1) + (dims.n[2] != 1) + (dims.n[3] != 1) <= 1;
}

bool shape_fits(Shape dims) {
    dim_t product = 1;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (dims.n[d] < 0) return false;
        if (dims.n[d] && __builtin_mul_overflow(product, dims.n[d], &product)) return false;
    }
    return product < 1LL << 56;
}

bool shape_is_contiguous(Shape dims, Shape strides) {
    dim_t expected = 1;
    for (int d = 0; d < AF_MAX_DIMS; expected *= dims.n[d++]) {
        if (dims.n[d] > 1 && strides.n[d] != expected) return shape_elements(dims) == 0;
    }
    return true;
}

Phrase shape_phrase(Shape dims) {
    Phrase phrase;
    size_t length = 0;
    for (int d = 0, rank = used_dimensions(dims); d < MAXIMUM(rank, 2); d++) {
        length += (size_t)snprintf(phrase.text + length, sizeof phrase.text - length, "%s%lld",
                                   d ? "x" : "", dims.n[d]);
    }
    return phrase;
}
