// Looking up, joining, shifting, flipping and padding; diagonals and triangles.
#include "ops/core/rearrange.h"

#include "api/c/positions.h"
#include "api/c/results.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"

af_err af_lookup(af_array *out, af_array in, af_array indices, unsigned int dim) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in");
    int along = arg_dim(&call, dim, "dim");
    Array *list = arg_positions(&call, indices, "indices", a, along);
    if (!array_elements(list)) {
        return call_return(&call, out, array_allocate(&call, a->type, shape_column(0)));
    }
    return call_return(&call, out, take(&call, a, along, list));
}

static af_err return_joined(Call *call, af_array *out, int dim, Array *const *arrays, dim_t count) {
    dim = arg_dim(call, dim, "dim");
    for (dim_t i = 0, first = -1; i < count && !call->error; i++) {
        if (!array_elements(arrays[i])) continue;
        if (first < 0) first = i;
        const Array *a = arrays[first], *b = arrays[i];
        bool fits = shape_equal(shape_with(a->dims, dim, 1), shape_with(b->dims, dim, 1));
        CHECK(call, fits && a->type == b->type, a->type == b->type ? AF_ERR_SIZE : AF_ERR_ARG,
              "input %lld is %s and input %lld is %s; they may differ only along dimension %d",
              first, array_phrase(a).text, i, array_phrase(b).text, dim);
    }
    return call_return(call, out, join(call, dim, arrays, call->error ? 0 : count));
}

af_err af_join(af_array *out, int dim, af_array first, af_array second) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, first, "first"), *b = arg_array(&call, second, "second");
    return return_joined(&call, out, dim, (Array *const[]){a, b}, 2);
}

af_err af_join_many(af_array *out, int dim, unsigned int n_arrays, const af_array *inputs) {
    Call call = call_begin(__func__);
    arg_pointer(&call, inputs, "inputs");
    CHECK(&call, n_arrays, AF_ERR_ARG, "n_arrays is 0; there must be something to join");
    Array **arrays = call_scratch(&call, n_arrays * sizeof(void *));
    for (unsigned i = 0; i < n_arrays && !call.error; i++) {
        arrays[i] = arg_array(&call, inputs[i], "an input");
    }
    return return_joined(&call, out, dim, arrays, n_arrays);
}

af_err af_shift(af_array *out, af_array in, int x, int y, int z, int w) {
    Call call = call_begin(__func__);
    return call_return(&call, out, shift(&call, arg_array(&call, in, "in"), shape_of(x, y, z, w)));
}

af_err af_flip(af_array *out, af_array in, unsigned int dim) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in");
    int along = arg_dim(&call, dim, "dim");
    if (along < shape_rank(a->dims)) a = flip(&call, a, along);
    return call_return(&call, out, a);
}

static Shape arg_widths(Call *call, unsigned count, const dim_t *widths, const char *name) {
    Shape shape = {{0}};
    CHECK(call, count >= 1 && count <= AF_MAX_DIMS, AF_ERR_SIZE,
          "%s has %u widths; it must have 1 to 4", name, count);
    arg_pointer(call, widths, name);
    for (unsigned d = 0; d < count && !call->error; d++) {
        shape.n[d] = widths[d];
        CHECK(call, widths[d] >= 0, AF_ERR_SIZE, "%s[%u] is %lld; a width cannot be negative", name,
              d, widths[d]);
    }
    return shape;
}

af_err af_pad(af_array *out, af_array in, unsigned int begin_ndims, const dim_t *begin_dims,
              unsigned int end_ndims, const dim_t *end_dims, af_border_type pad_fill_type) {
    Call call = call_begin(__func__);
    Shape before = arg_widths(&call, begin_ndims, begin_dims, "begin_dims");
    Shape after = arg_widths(&call, end_ndims, end_dims, "end_dims");
    CHECK(&call, (unsigned)pad_fill_type <= AF_PAD_PERIODIC, AF_ERR_ARG,
          "pad_fill_type is %d, which is not an af_border_type", pad_fill_type);
    return call_return(&call, out,
                       pad(&call, arg_array(&call, in, "in"), before, after, pad_fill_type));
}

af_err af_diag_create(af_array *out, af_array in, int num) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in");
    CHECK(&call, shape_rank(a->dims) <= 2, AF_ERR_SIZE,
          "in is %s; it must be a column, or a matrix of them", shape_phrase(a->dims).text);
    return call_return(&call, out, array_elements(a) ? diagonal_matrix(&call, a, num) : a);
}

af_err af_diag_extract(af_array *out, af_array in, int num) {
    Call call = call_begin(__func__);
    return call_return(&call, out, copy(&call, diagonal(&call, arg_array(&call, in, "in"), num)));
}

af_err af_lower(af_array *out, af_array in, bool is_unit_diag) {
    Call call = call_begin(__func__);
    return call_return(&call, out,
                       triangle(&call, arg_array(&call, in, "in"), false, is_unit_diag));
}

af_err af_upper(af_array *out, af_array in, bool is_unit_diag) {
    Call call = call_begin(__func__);
    return call_return(&call, out, triangle(&call, arg_array(&call, in, "in"), true, is_unit_diag));
}
