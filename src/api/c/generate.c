// Arrays that follow from their shape: constants, ranges and the identity.
#include "api/c/results.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"

static af_err return_constant(Call *call, af_array *out, unsigned ndims, const dim_t *dims,
                              af_dtype type, Scalar value) {
    return call_return(
        call, out, expression_constant(call, type, arg_shape(call, ndims, dims, "dims"), value));
}

af_err af_constant(af_array *arr, double val, unsigned int ndims, const dim_t *dims,
                   af_dtype type) {
    Call call = call_begin(__func__);
    type = arg_type(&call, type, "type");
    return return_constant(&call, arr, ndims, dims, type, scalar_from_double(type, val));
}

af_err af_constant_complex(af_array *arr, double real, double imag, unsigned int ndims,
                           const dim_t *dims, af_dtype type) {
    Call call = call_begin(__func__);
    type = arg_type(&call, type, "type");
    CHECK(&call, type_is(type, KIND_COMPLEX), AF_ERR_TYPE, "type is %s; it must be c32 or c64",
          type_name(type));
    return return_constant(&call, arr, ndims, dims, type, scalar_from_complex(type, real, imag));
}

af_err af_constant_long(af_array *arr, long long val, unsigned int ndims, const dim_t *dims) {
    Call call = call_begin(__func__);
    return return_constant(&call, arr, ndims, dims, s64, scalar_from_signed(s64, val));
}

af_err af_constant_ulong(af_array *arr, unsigned long long val, unsigned int ndims,
                         const dim_t *dims) {
    Call call = call_begin(__func__);
    return return_constant(&call, arr, ndims, dims, u64, scalar_from_unsigned(u64, val));
}

af_err af_range(af_array *out, unsigned int ndims, const dim_t *dims, int seq_dim, af_dtype type) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    Array *positions = coordinate(&call, shape, arg_dim(&call, MAXIMUM(seq_dim, 0), "seq_dim"));
    return call_return(&call, out, cast(&call, positions, arg_type(&call, type, "type")));
}

af_err af_iota(af_array *out, unsigned int ndims, const dim_t *dims, unsigned int t_ndims,
               const dim_t *tdims, af_dtype type) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    Shape repeats = t_ndims ? arg_shape(&call, t_ndims, tdims, "tdims") : shape_column(1);
    Array *positions = expression_position(&call, shape, shape_strides(shape));
    return call_return(&call, out,
                       tile(&call, cast(&call, positions, arg_type(&call, type, "type")), repeats));
}

af_err af_identity(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type) {
    Call call = call_begin(__func__);
    Shape shape = arg_shape(&call, ndims, dims, "dims");
    Array *diagonal = is_zero(&call, expression_position(&call, shape, shape_of(1, -1, 0, 0)));
    return call_return(&call, out, cast(&call, diagonal, arg_type(&call, type, "type")));
}
