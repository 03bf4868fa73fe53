// Questions about an array that need no computing.
#include "api/c/results.h"
#include "ops/core/layout.h"

// Defines a function that gives a value worked out from `array`.
#define PROPERTY(function, type, value)                                                            \
    af_err function(type *result, af_array arr) {                                                  \
        Call call = call_begin(__func__);                                                          \
        const Array *array = arg_described(&call, arr, "arr");                                     \
        return CALL_RETURN_VALUE(&call, result, value);                                            \
    }

static bool extends_only_along(const Array *array, int dim) {
    return array->dims.n[dim] > 1 && array->dims.n[dim] == array_elements(array);
}

// Each array over the buffer counts once, and this one once for each of its other holders. A shift
// or a stepped slice is a copy, whether or not it has been made yet.
static int sharers(const Array *array) {
    int holders = atomic_load(&array->references) - 1;
    if (array_operation(array) == OP_REMAP) return holders;
    if (!array_is_stored(array) || !array->layout.buffer) return 0;
    return atomic_load(&array->layout.buffer->references) - 1 + holders;
}

PROPERTY(af_get_elements, dim_t, array_elements(array))
PROPERTY(af_get_type, af_dtype, array->type)
PROPERTY(af_get_numdims, unsigned int, (unsigned)shape_rank(array->dims))
PROPERTY(af_get_offset, dim_t, array->layout.offset)
PROPERTY(af_get_device_id, int, array->device)
PROPERTY(af_is_empty, bool, array_elements(array) == 0)
PROPERTY(af_is_scalar, bool, array_elements(array) == 1)
PROPERTY(af_is_column, bool, extends_only_along(array, 0))
PROPERTY(af_is_row, bool, extends_only_along(array, 1))
PROPERTY(af_is_vector, bool, array_elements(array) > 1 && shape_is_line(array->dims))
PROPERTY(af_is_linear, bool, is_contiguous(array))
PROPERTY(af_is_owner, bool, !array->is_view)
PROPERTY(af_is_sparse, bool, array_is_sparse(array))
PROPERTY(af_is_bool, bool, array->type == b8)
PROPERTY(af_is_half, bool, array->type == f16)
PROPERTY(af_is_single, bool, type_real(array->type) == f32)
PROPERTY(af_is_double, bool, type_is_double(array->type))
PROPERTY(af_is_complex, bool, type_is(array->type, KIND_COMPLEX))
PROPERTY(af_is_real, bool, type_is(array->type, KIND_REAL))
PROPERTY(af_is_realfloating, bool, type_is(array->type, KIND_FLOAT))
PROPERTY(af_is_floating, bool, type_is(array->type, KIND_FLOATING))
PROPERTY(af_is_integer, bool, type_is(array->type, KIND_INTEGER))

af_err af_get_data_ref_count(int *use_count, af_array in) {
    Call call = call_begin_settled(__func__);
    const Array *array = arg_described(&call, in, "in");
    return CALL_RETURN_VALUE(&call, use_count, sharers(array));
}

af_err af_get_backend_id(af_backend *backend, af_array in) {
    Call call = call_begin_passive(__func__);
    arg_described(&call, in, "in");
    return CALL_RETURN_VALUE(&call, backend, backend_id);
}

static af_err return_four(Call *call, dim_t *const outs[AF_MAX_DIMS], Shape values) {
    for (int d = 0; d < AF_MAX_DIMS; d++)
        CHECK(call, outs[d], AF_ERR_ARG, "output pointer %d is null", d);
    for (int d = 0; d < AF_MAX_DIMS && !call->error; d++) *outs[d] = values.n[d];
    return call_end(call);
}

af_err af_get_dims(dim_t *d0, dim_t *d1, dim_t *d2, dim_t *d3, af_array arr) {
    Call call = call_begin(__func__);
    return return_four(&call, (dim_t *[]){d0, d1, d2, d3}, arg_described(&call, arr, "arr")->dims);
}

af_err af_get_strides(dim_t *s0, dim_t *s1, dim_t *s2, dim_t *s3, af_array arr) {
    Call call = call_begin(__func__);
    return return_four(&call, (dim_t *[]){s0, s1, s2, s3},
                       arg_described(&call, arr, "arr")->layout.strides);
}
