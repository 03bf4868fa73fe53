// Views, copies and changes of shape.
#include "ops/core/layout.h"

#include "ops/core/elementwise.h"

Array *view(Call *call, Array *stored, Shape dims, dim_t offset, Shape strides) {
    Layout layout = {stored->layout.buffer, stored->layout.offset + offset, strides};
    return array_over(call, stored->type, dims, layout);
}

Array *slice(Call *call, Array *a, int dim, dim_t begin, dim_t count, dim_t step) {
    a = evaluate(call, a);
    dim_t stride = a->layout.strides.n[dim];
    return view(call, a, shape_with(a->dims, dim, count), begin * stride,
                shape_with(a->layout.strides, dim, count > 1 ? stride * step : stride));
}

Array *permute(Call *call, Array *a, const int order[AF_MAX_DIMS]) {
    a = evaluate(call, a);
    Shape dims, strides;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        dims.n[d] = a->dims.n[order[d]];
        strides.n[d] = a->layout.strides.n[order[d]];
    }
    return view(call, a, dims, 0,
                shape_is_contiguous(dims, strides) ? shape_strides(dims) : strides);
}

Array *reorder(Call *call, Array *a, const int order[AF_MAX_DIMS]) {
    if (array_is_stored(a) || order[0]) return with_unit_stride(call, permute(call, a, order));
    IndexMap map = INDEX_MAP_IDENTITY;
    Shape dims;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        dims.n[d] = a->dims.n[order[d]];
        map.sources[order[d]] = (uint8_t)d;
    }
    return expression_remap(call, dims, a, map);
}

void write_into(Call *call, Array *destination, Array *source) {
    evaluate_into(call, destination->layout, destination->dims,
                  cast(call, source, destination->type));
}

static size_t byte_offset(const Array *a) {
    return (size_t)a->layout.offset * (size_t)type_size(a->type);
}

Array *copy(Call *call, Array *a) {
    Array *result = array_allocate(call, a->type, a->dims);
    write_into(call, result, a);
    return call->error ? array_failed() : result;
}

bool is_contiguous(const Array *a) {
    return !array_is_stored(a) || shape_is_contiguous(a->dims, a->layout.strides);
}

Array *contiguous(Call *call, Array *a) {
    return is_contiguous(a) ? evaluate(call, a) : copy(call, a);
}

Array *with_unit_stride(Call *call, Array *a) {
    a = evaluate(call, a);
    return a->layout.strides.n[0] == 1 ? a : copy(call, a);
}

Array *reshape(Call *call, Array *a, Shape dims) {
    if (shape_equal(a->dims, dims)) return a;
    if (array_operation(a) == OP_CONSTANT)
        return expression_constant(call, a->type, dims, a->value);
    return view(call, contiguous(call, a), dims, 0, shape_strides(dims));
}

Array *flatten(Call *call, Array *a) { return reshape(call, a, shape_column(array_elements(a))); }

Array *transpose(Call *call, Array *a) {
    return contiguous(call, permute(call, a, (const int[]){1, 0, 2, 3}));
}

// It stays pending, except that runs too short to be read one by one are repeated in a pass.
Array *tile(Call *call, Array *a, Shape repeats) {
    Shape dims;
    bool overflows = false;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        overflows |= __builtin_mul_overflow(a->dims.n[d], repeats.n[d], &dims.n[d]);
    }
    if (!REQUIRE(call, !overflows && shape_fits(dims), AF_ERR_SIZE,
                 "%s repeated %s times is too large", shape_phrase(a->dims).text,
                 shape_phrase(repeats).text)) {
        return array_failed();
    }
    if (!shape_elements(dims)) return array_allocate(call, a->type, dims);
    enum { SHORTEST_RUN = 256 };
    bool wraps = false;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (a->dims.n[d] == 1 || repeats.n[d] == 1) continue;
        Shape runs = shape_of(shape_below(a->dims, d + 1), 1, shape_above(a->dims, d), 1);
        wraps = wraps || runs.n[0] >= SHORTEST_RUN;
        if (wraps) break;
        Array *repeated =
            broadcast(call, reshape(call, a, runs), shape_with(runs, 1, repeats.n[d]));
        a = reshape(call, repeated, shape_with(a->dims, d, dims.n[d]));
    }
    return wraps ? expression_remap(call, dims, a, INDEX_MAP_IDENTITY) : broadcast(call, a, dims);
}

Array *upload(Call *call, af_dtype type, Shape dims, const void *host) {
    Array *a = array_allocate(call, type, dims);
    if (array_elements(a)) backend_write(call, a->layout.buffer->memory, 0, host, array_bytes(a));
    return call->error ? array_failed() : a;
}

void download(Call *call, void *host, Array *a) {
    int mark = call_mark(call);
    a = contiguous(call, a);
    if (array_elements(a)) {
        backend_read(call, host, a->layout.buffer->memory, byte_offset(a), array_bytes(a));
    }
    call_unwind(call, mark);
}

void *download_scratch(Call *call, Array *a) {
    void *host = call_scratch(call, array_bytes(a));
    if (host) download(call, host, a);
    return call->error ? NULL : host;
}

Scalar first_element(Call *call, Array *a) {
    if (array_operation(a) == OP_CONSTANT) return a->value;
    Scalar value = {{0, 0}};
    a = evaluate(call, a);
    if (!call->error) {
        backend_read(call, &value, a->layout.buffer->memory, byte_offset(a),
                     (size_t)type_size(a->type));
    }
    return value;
}
