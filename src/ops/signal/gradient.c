// Finite differences.
#include "ops/signal/gradient.h"

#include "ops/core/elementwise.h"
#include "ops/core/layout.h"

// Writes the slope between the elements from `low` and those `distance` further on.
static void write_slope(Call *call, Array *slopes, Array *a, int dim, dim_t at, dim_t count,
                        dim_t low, int distance) {
    Array *rise = subtract(call, slice(call, a, dim, low + distance, count, 1),
                           slice(call, a, dim, low, count, 1));
    write_into(call, slice(call, slopes, dim, at, count, 1), scale(call, rise, 1.0 / distance));
}

Array *gradient(Call *call, Array *a, int dim) {
    dim_t length = a->dims.n[dim];
    if (length < 2) return constant(call, a->type, a->dims, 0);
    Array *slopes = array_allocate(call, a->type, a->dims);
    if (length > 2) write_slope(call, slopes, a, dim, 1, length - 2, 0, 2);
    write_slope(call, slopes, a, dim, 0, 1, 0, 1);
    write_slope(call, slopes, a, dim, length - 1, 1, length - 2, 1);
    return slopes;
}

Array *differences(Call *call, Array *a, int dim, int order) {
    dim_t length = a->dims.n[dim] - order;
    if (length <= 0 || !array_elements(a)) return array_allocate(call, a->type, shape_column(0));
    Array *terms[3] = {NULL};
    for (int i = 0; i <= order; i++) terms[i] = slice(call, a, dim, i, length, 1);
    for (; order > 0; order--) {
        for (int i = 0; i < order; i++) terms[i] = subtract(call, terms[i + 1], terms[i]);
    }
    return terms[0];
}
