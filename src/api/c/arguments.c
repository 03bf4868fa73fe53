// Checking an entry point's arguments.
#include "api/c/arguments.h"

#include "api/c/superseded.h"
#include "api/c/writes.h"
#include "backend/common/diagnostics/profile.h"
#include "backend/interface/backend.h"
#include "ops/core/layout.h"

Array *arg_described(Call *call, af_array handle, const char *name) {
    Array *array = handle_object(call, &array_handles, handle, name);
    if (!array) return array_failed();
    call->device = array->device;
    profile_array(array, false);
    return array;
}

static Array *readable(Call *call, af_array handle, Array *array) {
    return UNLIKELY(array->is_superseded) ? restore(call, handle, array) : array;
}

Array *arg_either_inspected(Call *call, af_array handle, const char *name) {
    return readable(call, handle, arg_described(call, handle, name));
}

Array *moved(Call *call, Array *array, int device) {
    if (array_is_sparse(array)) {
        Array *parts[MAX_OPERANDS];
        for (int i = 0; i < MAX_OPERANDS; i++) parts[i] = moved(call, array->inputs[i], device);
        return array_sparse(call, array->storage, array->dims, parts);
    }
    call->device = array->device;
    array = contiguous(call, array);
    call->device = device;
    Array *result = array_allocate(call, array->type, array->dims);
    if (array_elements(result)) {
        PROFILE_COST(TRANSFER_ACROSS, array);
        backend_copy_from(
            call, result->layout.buffer->memory, array->device, array->layout.buffer->memory,
            (size_t)array->layout.offset * (size_t)type_size(array->type), array_bytes(array));
    }
    return call->error ? array_failed() : result;
}

static Array *on_device(Call *call, af_array handle, Array *array, int device) {
    if (call->device == device) return array;
    bool stays = is_anchored(array, handle);
    array = moved(call, array, device);
    if (!call->error && !stays) handle_rebind(&array_handles, handle, array, true);
    return array;
}

Array *arg_either(Call *call, af_array handle, const char *name) {
    int device = call->device;
    return on_device(call, handle, arg_either_inspected(call, handle, name), device);
}

static Array *dense_only(Call *call, Array *array, const char *name) {
    if (!UNLIKELY(array_is_sparse(array))) return array;
    call_fail(call, AF_ERR_ARG,
              "%s is sparse, and this takes only dense arrays; see af_sparse_to_dense", name);
    return array_failed();
}

Array *arg_inspected(Call *call, af_array handle, const char *name) {
    return dense_only(call, arg_either_inspected(call, handle, name), name);
}

Array *arg_array(Call *call, af_array handle, const char *name) {
    return dense_only(call, arg_either(call, handle, name), name);
}

Array *arg_target(Call *call, af_array handle, const char *name) {
    int device = call->device;
    Array *array = arg_inspected(call, handle, name);
    if (call->device == device || is_anchored(array, handle)) return array;
    return on_device(call, handle, array, device);
}

Array *arg_reshaped(Call *call, af_array handle, const char *name) {
    int device = call->device;
    Array *array = arg_described(call, handle, name);
    if (call->device != device)
        array = on_device(call, handle, readable(call, handle, array), device);
    return dense_only(call, array, name);
}

static const char *kinds_phrase(Kinds kinds) {
    switch ((int)kinds) {
    case KIND_REAL: return "a real type";
    case KIND_FLOATING: return "a floating-point type";
    case KIND_FLOAT: return "f16, f32 or f64";
    case KIND_COMPLEX: return "c32 or c64";
    case KIND_BOOLEAN: return "b8";
    case KIND_INTEGER: return "an integer type";
    case KIND_INTEGER | KIND_BOOLEAN: return "an integer type or b8";
    case KIND_INTEGER | KIND_FLOAT: return "a real type other than b8";
    default: return "another type";
    }
}

Array *arg_typed(Call *call, af_array handle, const char *name, Kinds kinds) {
    Array *array = arg_array(call, handle, name);
    return REQUIRE(call, type_is(array->type, kinds), AF_ERR_TYPE, "%s is %s; it must be %s", name,
                   type_name(array->type), kinds_phrase(kinds))
               ? array
               : array_failed();
}

bool arg_pointer(Call *call, const void *pointer, const char *name) {
    return REQUIRE(call, pointer, AF_ERR_ARG, "%s is null", name);
}

af_dtype arg_type(Call *call, af_dtype type, const char *name) {
    return REQUIRE(call, type_is_valid(type), AF_ERR_TYPE, "%s is %d, which is not an af_dtype",
                   name, type)
               ? type
               : f32;
}

int arg_dim(Call *call, dim_t dim, const char *name) {
    return REQUIRE(call, dim >= 0 && dim < AF_MAX_DIMS, AF_ERR_ARG, "%s is %lld; it must be 0 to 3",
                   name, dim)
               ? (int)dim
               : 0;
}

Reducer arg_operator(Call *call, af_binary_op op) {
    static const Reducer reducers[] = {
        [AF_BINARY_ADD] = REDUCE_SUM,
        [AF_BINARY_MUL] = REDUCE_PRODUCT,
        [AF_BINARY_MIN] = REDUCE_MIN,
        [AF_BINARY_MAX] = REDUCE_MAX,
    };
    return REQUIRE(call, (unsigned)op <= AF_BINARY_MAX, AF_ERR_ARG,
                   "op is %d, which is not an af_binary_op", op)
               ? reducers[op]
               : REDUCE_SUM;
}

Shape arg_shape(Call *call, unsigned ndims, const dim_t *dims, const char *name) {
    Shape shape = shape_column(0);
    CHECK(call, ndims <= AF_MAX_DIMS, AF_ERR_ARG, "%s has %u extents; the most is 4", name, ndims);
    if (!REQUIRE(call, dims || !ndims, AF_ERR_ARG, "%s is null", name)) return shape;
    for (unsigned d = 0; d < ndims; d++) shape.n[d] = dims[d];
    return REQUIRE(call, shape_fits(shape), AF_ERR_SIZE, "%s is %s, which is negative or too large",
                   name, shape_phrase(shape).text)
               ? shape
               : shape_column(0);
}

void check_same_type(Call *call, af_err error, const Array *a, const char *a_name, const Array *b,
                     const char *b_name) {
    CHECK(call, a->type == b->type, error, "%s is %s and %s is %s; they must have one type", a_name,
          type_name(a->type), b_name, type_name(b->type));
}
