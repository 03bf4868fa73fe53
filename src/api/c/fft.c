// Fourier transforms.
#include "ops/signal/fft.h"
#include "api/c/results.h"
#include "backend/common/runtime/fft_plans.h"
#include "ops/core/elementwise.h"

typedef Array *Transform(Call *call, Array *a, int rank, Shape dims, double factor);

static Array *arg_transformed(Call *call, af_array in, Kinds kinds, int rank) {
    Array *a = arg_array(call, in, "in");
    // A binding's empty array is f32, whatever it stands for.
    if (!array_elements(a) && !type_is(a->type, kinds)) return array_allocate(call, c32, a->dims);
    a = arg_typed(call, in, "in", kinds);
    CHECK(call, !array_elements(a) || shape_rank(a->dims) >= rank, AF_ERR_SIZE,
          "in is %s; it must have at least %d dimensions", shape_phrase(a->dims).text, rank);
    return cast(call, a, type_computed(a->type));
}

// A length of 0 is that of the input.
static af_err transform(const char *name, Transform *function, af_array *out, af_array in, int rank,
                        double factor, dim_t length0, dim_t length1, dim_t length2) {
    Call call = call_begin(name);
    Array *a = arg_transformed(&call, in, function == real_fft ? KIND_FLOAT : KIND_FLOATING, rank);
    Shape dims = a->dims, lengths = shape_of(length0, length1, length2, 0);
    for (int d = 0; d < rank; d++) {
        CHECK(&call, lengths.n[d] >= 0, AF_ERR_ARG,
              "the length for dimension %d is %lld; it must be positive, or 0 for that of in", d,
              lengths.n[d]);
        if (lengths.n[d] > 0 && array_elements(a)) dims.n[d] = lengths.n[d];
    }
    CHECK(&call, shape_fits(dims), AF_ERR_SIZE, "a transform of %s is too large",
          shape_phrase(dims).text);
    return call_return(&call, out, call.error ? a : function(&call, a, rank, dims, factor));
}

static af_err transform_in_place(const char *name, Transform *function, af_array in, int rank,
                                 double factor) {
    Call call = call_begin(name);
    Array *a = arg_transformed(&call, in, KIND_COMPLEX, rank);
    return call_return_replacing(&call, in, function(&call, a, rank, a->dims, factor));
}

static af_err transform_to_real(const char *name, af_array *out, af_array in, int rank,
                                double factor, bool is_odd) {
    Call call = call_begin(name);
    Array *half = arg_transformed(&call, in, KIND_COMPLEX, rank);
    dim_t length = half->dims.n[0] ? 2 * (half->dims.n[0] - 1) + is_odd : 0;
    CHECK(&call, length || !array_elements(half), AF_ERR_SIZE,
          "in is %s; with one row, it can only be the spectrum of an odd length",
          shape_phrase(half->dims).text);
    return call_return(&call, out, inverse_real_fft(&call, half, rank, length, factor));
}

af_err af_fft(af_array *out, af_array in, double norm_factor, dim_t odim0) {
    return transform(__func__, fft, out, in, 1, norm_factor, odim0, 0, 0);
}

af_err af_fft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1) {
    return transform(__func__, fft, out, in, 2, norm_factor, odim0, odim1, 0);
}

af_err af_fft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1,
               dim_t odim2) {
    return transform(__func__, fft, out, in, 3, norm_factor, odim0, odim1, odim2);
}

af_err af_ifft(af_array *out, af_array in, double norm_factor, dim_t odim0) {
    return transform(__func__, inverse_fft, out, in, 1, norm_factor, odim0, 0, 0);
}

af_err af_ifft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1) {
    return transform(__func__, inverse_fft, out, in, 2, norm_factor, odim0, odim1, 0);
}

af_err af_ifft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1,
                dim_t odim2) {
    return transform(__func__, inverse_fft, out, in, 3, norm_factor, odim0, odim1, odim2);
}

af_err af_fft_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0) {
    return transform(__func__, real_fft, out, in, 1, norm_factor, pad0, 0, 0);
}

af_err af_fft2_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1) {
    return transform(__func__, real_fft, out, in, 2, norm_factor, pad0, pad1, 0);
}

af_err af_fft3_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1,
                   dim_t pad2) {
    return transform(__func__, real_fft, out, in, 3, norm_factor, pad0, pad1, pad2);
}

af_err af_fft_c2r(af_array *out, af_array in, double norm_factor, bool is_odd) {
    return transform_to_real(__func__, out, in, 1, norm_factor, is_odd);
}

af_err af_fft2_c2r(af_array *out, af_array in, double norm_factor, bool is_odd) {
    return transform_to_real(__func__, out, in, 2, norm_factor, is_odd);
}

af_err af_fft3_c2r(af_array *out, af_array in, double norm_factor, bool is_odd) {
    return transform_to_real(__func__, out, in, 3, norm_factor, is_odd);
}

af_err af_fft_inplace(af_array in, double norm_factor) {
    return transform_in_place(__func__, fft, in, 1, norm_factor);
}

af_err af_fft2_inplace(af_array in, double norm_factor) {
    return transform_in_place(__func__, fft, in, 2, norm_factor);
}

af_err af_fft3_inplace(af_array in, double norm_factor) {
    return transform_in_place(__func__, fft, in, 3, norm_factor);
}

af_err af_ifft_inplace(af_array in, double norm_factor) {
    return transform_in_place(__func__, inverse_fft, in, 1, norm_factor);
}

af_err af_ifft2_inplace(af_array in, double norm_factor) {
    return transform_in_place(__func__, inverse_fft, in, 2, norm_factor);
}

af_err af_ifft3_inplace(af_array in, double norm_factor) {
    return transform_in_place(__func__, inverse_fft, in, 3, norm_factor);
}

af_err af_set_fft_plan_cache_size(size_t cache_size) {
    Call call = call_begin(__func__);
    if (!call.error) fft_plans_limit(cache_size);
    return call_end(&call);
}
