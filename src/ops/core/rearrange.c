// Rearranging arrays, by index maps or by copying blocks between views.
#include "ops/core/rearrange.h"

#include <stdlib.h>

#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/orientation.h"

Array *join(Call *call, int dim, Array *const *arrays, dim_t count) {
    Array *first = NULL;
    dim_t extent = 0;
    for (dim_t i = 0; i < count; i++) {
        if (!array_elements(arrays[i])) continue;
        if (!first) first = arrays[i];
        CHECK(call, !__builtin_add_overflow(extent, arrays[i]->dims.n[dim], &extent), AF_ERR_SIZE,
              "the joined array would be too large");
    }
    if (call->error) return array_failed();
    if (!first) return arrays[0];
    if (extent == first->dims.n[dim]) return first;
    Array *result = array_allocate(call, first->type, shape_with(first->dims, dim, extent));
    int mark = call_mark(call);
    for (dim_t i = 0, begin = 0; i < count && !call->error; i++) {
        if (!array_elements(arrays[i])) continue;
        write_into(call, slice(call, result, dim, begin, arrays[i]->dims.n[dim], 1), arrays[i]);
        begin += arrays[i]->dims.n[dim];
        call_unwind(call, mark);
    }
    return result;
}

Array *shift(Call *call, Array *a, Shape amounts) {
    if (!array_elements(a)) return a;
    IndexMap map = INDEX_MAP_IDENTITY;
    for (int d = 0; d < AF_MAX_DIMS; d++)
        map.starts.n[d] = (a->dims.n[d] - amounts.n[d] % a->dims.n[d]) % a->dims.n[d];
    return expression_remap(call, a->dims, a, map);
}

Array *flip(Call *call, Array *a, int dim) {
    IndexMap map = INDEX_MAP_IDENTITY;
    map.reversed[dim] = true;
    return expression_remap(call, a->dims, a, map);
}

// What goes at `count` positions from `begin` along `dim`, which lie outside `inside`.
static Array *border_of(Call *call, Array *inside, int dim, dim_t begin, dim_t count,
                        af_border_type border) {
    dim_t extent = inside->dims.n[dim];
    if (border == AF_PAD_ZERO) return number(call, inside, 0);
    if (border == AF_PAD_CLAMP_TO_EDGE) {
        return copy(call, slice(call, inside, dim, begin < 0 ? 0 : extent - 1, 1, 1));
    }
    // `take` mirrors the second half of a symmetric period.
    dim_t period = border == AF_PAD_SYM ? 2 * extent : extent;
    Array *positions =
        add(call, coordinate(call, shape_column(count), 0), integer(call, begin % period + period));
    return take(call, inside, dim, binary(call, OP_MODULO, positions, integer(call, period)));
}

Array *pad(Call *call, Array *a, Shape before, Shape after, af_border_type border) {
    if (!array_elements(a)) return a;
    Shape dims = a->dims;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        CHECK(call,
              !__builtin_add_overflow(dims.n[d], before.n[d], &dims.n[d]) &&
                  !__builtin_add_overflow(dims.n[d], after.n[d], &dims.n[d]),
              AF_ERR_SIZE, "the padded array would be too large");
    }
    if (shape_fits(dims) && columns_are_short(a->type, dims)) {
        int mark = call_mark(call);
        a = transpose(call, pad(call, transpose(call, a), shape_swapped(before, 0, 1),
                                shape_swapped(after, 0, 1), border));
        array_unwind(call, mark, &a, 1);
        return a;
    }
    // Block d is whole along the dimensions below d, and leaves out the borders of the others.
    Array *blocks[AF_MAX_DIMS + 1] = {[AF_MAX_DIMS] = array_allocate(call, a->type, dims)};
    if (call->error) return array_failed();
    for (int d = AF_MAX_DIMS - 1; d >= 0; d--) {
        blocks[d] = slice(call, blocks[d + 1], d, before.n[d], a->dims.n[d], 1);
    }
    write_into(call, blocks[0], a);
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        for (int side = 0; side < 2 && !call->error; side++) {
            dim_t begin = side ? a->dims.n[d] : -before.n[d];
            dim_t width = side ? after.n[d] : before.n[d];
            if (!width) continue;
            write_into(call, slice(call, blocks[d + 1], d, before.n[d] + begin, width, 1),
                       border_of(call, blocks[d], d, begin, width, border));
        }
    }
    return blocks[AF_MAX_DIMS];
}

Array *diagonal(Call *call, Array *a, dim_t above) {
    a = evaluate(call, a);
    Shape strides = a->layout.strides;
    dim_t row = MAXIMUM(-above, 0), column = MAXIMUM(above, 0);
    dim_t length = MAXIMUM(MINIMUM(a->dims.n[0] - row, a->dims.n[1] - column), 0);
    return view(call, a, shape_of(length, 1, a->dims.n[2], a->dims.n[3]),
                length ? row * strides.n[0] + column * strides.n[1] : 0,
                shape_with(strides, 0, strides.n[0] + strides.n[1]));
}

Array *diagonal_matrix(Call *call, Array *a, dim_t above) {
    dim_t length = a->dims.n[0], side = length + llabs(above), matrices = shape_above(a->dims, 0);
    Array *result = copy(call, constant(call, a->type, shape_of(side, side, matrices, 1), 0));
    Array *columns = reshape(call, a, shape_of(length, 1, matrices, 1));
    write_into(call, diagonal(call, result, above), columns);
    return result;
}

Array *triangle(Call *call, Array *a, bool upper, bool unit) {
    if (!array_elements(a)) return a;
    dim_t sign = upper ? 1 : -1;
    Array *depth = expression_position(call, a->dims, shape_of(-sign, sign, 0, 0));
    Array *rest = unit ? cast(call, is_zero(call, depth), a->type) : number(call, a, 0);
    return choose(call, binary(call, OP_LESS_EQUAL, integer(call, unit), depth), a, rest);
}
