// Making, reading, writing and releasing arrays.
#include <string.h>

#include "api/c/copies.h"
#include "api/c/eviction.h"
#include "api/c/interoperation.h"
#include "backend/common/runtime/session.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"
#include "ops/linalg/sparse.h"

af_err af_create_array(af_array *arr, const void *data, unsigned int ndims, const dim_t *dims,
                       af_dtype type) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    if (shape_elements(shape)) arg_pointer(&call, data, "data");
    return call_return(&call, arr, upload(&call, arg_type(&call, type, "type"), shape, data));
}

af_err af_create_handle(af_array *arr, unsigned int ndims, const dim_t *dims, af_dtype type) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    return call_return(&call, arr, array_allocate(&call, arg_type(&call, type, "type"), shape));
}

// Writes to the start of a contiguous array.
static void write_bytes(Call *call, const Array *array, const void *data, size_t bytes,
                        af_source source) {
    CHECK(call, source == afHost || source == afDevice, AF_ERR_ARG,
          "the source is %d; it must be afHost or afDevice", source);
    if (!bytes || !arg_pointer(call, data, "data")) return;
    void *block = array->layout.buffer->memory;
    size_t offset = (size_t)array->layout.offset * (size_t)type_size(array->type);
    if (source == afHost) backend_write(call, block, offset, data, bytes);
    else backend_copy(call, block, offset, (void *)data, 0, bytes);
}

af_err af_create_strided_array(af_array *arr, const void *data, dim_t offset, unsigned int ndims,
                               const dim_t *dims, const dim_t *strides, af_dtype ty,
                               af_source location) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims"), steps = shape_strides(shape);
    CHECK(&call, offset >= 0, AF_ERR_ARG, "offset is negative: %lld", offset);
    dim_t last = offset;
    for (unsigned d = 0; d < ndims && arg_pointer(&call, strides, "strides"); d++) {
        dim_t reach;
        steps.n[d] = strides[d];
        CHECK(&call, strides[d] > 0, AF_ERR_ARG, "strides[%u] is %lld; it must be positive", d,
              strides[d]);
        CHECK(&call,
              !__builtin_mul_overflow(MAXIMUM(shape.n[d] - 1, 0), strides[d], &reach) &&
                  !__builtin_add_overflow(last, reach, &last) && shape_fits(shape_column(last)) &&
                  shape_fits(shape_column(strides[d])),
              AF_ERR_SIZE, "the offset and strides reach too far");
    }
    Shape whole = shape_column(call.error || !shape_elements(shape) ? 0 : last + 1);
    ty = arg_type(&call, ty, "ty");
    for (unsigned d = MAXIMUM(ndims, 1); d < AF_MAX_DIMS && !call.error; d++) {
        steps.n[d] = steps.n[d - 1] * shape.n[d - 1];
    }
    if (location == afDevice) {
        return call_return_adopted(&call, arr, (void *)data, ty, shape, whole.n[0],
                                   (Layout){NULL, offset, steps});
    }
    Array *storage = array_allocate(&call, ty, whole);
    write_bytes(&call, storage, data, array_bytes(storage), location);
    Array *array = view(&call, storage, shape, offset, steps);
    if (!call.error) array->is_view = false;
    return call_return(&call, arr, array);
}

af_err af_copy_array(af_array *arr, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, arr, copy_either(&call, arg_either(&call, in, "in")));
}

af_err af_write_array(af_array arr, const void *data, size_t bytes, af_source src) {
    Call call = call_begin(__func__);
    Array *array = arg_target(&call, arr, "arr");
    CHECK(&call, bytes <= array_bytes(array), AF_ERR_SIZE,
          "bytes is %zu, but arr is %s, which holds %zu", bytes, array_phrase(array).text,
          array_bytes(array));
    if (call.error) return call_end(&call);
    bool anchored = is_anchored(array, arr), partly = bytes < array_bytes(array);
    if (anchored && !array_is_exposed(array))
        array = evict_strangers(&call, array, arr, RELATION_TWINS);
    else if (bytes < array_bytes(array) / 2 && !is_unshared(array, arr, false))
        part_from_holders(&call, array, arr);
    bool in_place = array_is_stored(array) && is_contiguous(array) &&
                    (anchored || is_unshared(array, arr, true));
    Array *written = in_place ? array
                     : partly ? copy_because(&call, array, COPY_SHARED)
                              : array_allocate(&call, array->type, array->dims);
    write_bytes(&call, written, data, bytes, src);
    if (anchored && !in_place && bytes) {
        dim_t count = DIVIDE_UP((dim_t)bytes, type_size(array->type));
        Picks picks = picks_all(partly ? shape_column(count) : array->dims);
        Array *source = partly ? slice(&call, flatten(&call, written), 0, 0, count, 1) : written;
        scatter_anywhere(&call, array, &picks, partly, source);
    }
    if (!call.error) handle_rebind(&array_handles, arr, anchored ? array : written, true);
    return call_end(&call);
}

af_err af_get_data_ptr(void *data, af_array arr) {
    Call call = call_begin(__func__);
    Array *array = arg_inspected(&call, arr, "arr");
    if (array_elements(array)) arg_pointer(&call, data, "data");
    download(&call, data, array);
    return call_end(&call);
}

af_err af_get_scalar(void *output_value, af_array arr) {
    Call call = call_begin(__func__);
    Array *array = arg_inspected(&call, arr, "arr");
    arg_pointer(&call, output_value, "output_value");
    CHECK(&call, array_elements(array), AF_ERR_SIZE, "arr is empty");
    Scalar value = first_element(&call, array);
    if (!call.error) memcpy(output_value, &value, (size_t)type_size(array->type));
    return call_end(&call);
}

af_err af_retain_array(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    af_array twin = handle_twin(&call, &array_handles, in, "in");
    return CALL_RETURN_VALUE(&call, out, twin);
}

af_err af_release_array(af_array arr) {
    Call call = call_begin_passive(__func__);
    handle_destroy(&call, &array_handles, arr, "arr");
    return call_end(&call);
}

af_err af_eval(af_array in) {
    Call call = call_begin(__func__);
    evaluate(&call, arg_either_inspected(&call, in, "in"));
    return call_end(&call);
}

af_err af_eval_multiple(int num, af_array *arrays) {
    Call call = call_begin(__func__);
    CHECK(&call, num >= 0, AF_ERR_ARG, "num is negative: %d", num);
    if (num) arg_pointer(&call, arrays, "arrays");
    Array **all = call_scratch(&call, (size_t)num * sizeof(Array *));
    for (int i = 0; i < num && !call.error; i++)
        all[i] = arg_either_inspected(&call, arrays[i], "an entry of arrays");
    if (!call.error) evaluate_together(&call, all, num);
    return call_end(&call);
}

af_err af_set_manual_eval_flag(bool flag) {
    Call call = call_begin(__func__);
    if (!call.error) thread_session.manual_evaluation = flag;
    return call_end(&call);
}

af_err af_get_manual_eval_flag(bool *flag) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, flag, thread_session.manual_evaluation);
}

af_err af_set_max_jit_len(int jit_len) {
    Call call = call_begin(__func__);
    if (REQUIRE(&call, jit_len > 0, AF_ERR_ARG, "jit_len is %d; it must be positive", jit_len)) {
        expression_set_depth_limit(jit_len);
    }
    return call_end(&call);
}

af_err af_get_max_jit_len(int *jit_len) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, jit_len, expression_depth_limit());
}
