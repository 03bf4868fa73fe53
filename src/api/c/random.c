// Random numbers.
#include "api/c/results.h"
#include "backend/kernels/uniform.kernel.h"
#include "ops/elementwise.h"
#include "ops/launch.h"

// Each thread has a default engine of its own, with the seed 0.
static _Thread_local uint64_t default_counter;

// Complex numbers are pairs of reals, and a b8 is the lowest bit of a byte.
static Array *uniform(Call *call, af_dtype type, Shape dims, uint64_t seed, uint64_t *counter) {
    Array *result = array_allocate(call, type == b8 ? u8 : type, dims);
    af_dtype drawn = type_is(type, KIND_FLOATING) ? type_real(type) : type_mover(type);
    UniformParameters parameters = {(dim_t)array_bytes(result) / type_size(drawn), seed, *counter};
    Shape range = shape_of(MINIMUM(UNIFORM_LANES, parameters.length),
                           DIVIDE_UP((dim_t)array_bytes(result), 16LL * UNIFORM_LANES), 1, 1);
    LAUNCH(call, launch_of(&kernel_uniform, drawn, range, 16), parameters, result);
    if (type == b8) {
        result =
            evaluate(call, truth(call, binary(call, OP_BIT_AND, result, number(call, result, 1))));
    }
    if (!call->error) *counter += (uint64_t)parameters.length;
    return result;
}

af_err af_randu(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    CHECK(&call, shape_elements(shape) || !shape.n[0], AF_ERR_SIZE,
          "dims is %s; only the first extent may be 0", shape_phrase(shape).text);
    return call_return(&call, out,
                       uniform(&call, arg_type(&call, type, "type"), shape, 0, &default_counter));
}
