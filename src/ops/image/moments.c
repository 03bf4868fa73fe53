// Raw moments of images, up to the first order in each direction.
#include "ops/image/moments.h"

#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/image/pixels.h"

// The sum along a dimension, with each element weighted by its position if `weighted`.
static Array *moment_along(Call *call, Array *a, int dim, bool weighted) {
    if (!weighted) return sum(call, a, dim);
    Shape line = shape_with(shape_column(1), dim, a->dims.n[dim]);
    return sum(call, multiply(call, a, cast(call, coordinate(call, line, dim), a->type)), dim);
}

Array *image_moments(Call *call, Array *a, af_moment_type moment) {
    af_dtype type = exact_real_type(call, a->type);
    Shape dims = shape_of(__builtin_popcount(moment), 1, a->dims.n[2], a->dims.n[3]);
    if (!array_elements(a)) return constant(call, type, dims, 0);
    // Bit 0 of a moment's place in the set weights it by row, and bit 1 by column.
    Array *by_column[2] = {NULL, NULL}, *parts[4];
    int count = 0;
    for (int place = 0; place < 4; place++) {
        if (!(moment >> place & 1)) continue;
        Array **sums = &by_column[place & 1];
        if (!*sums) *sums = moment_along(call, cast(call, a, type), 0, place & 1);
        parts[count++] = moment_along(call, *sums, 1, place & 2);
    }
    return join(call, 0, parts, count);
}
