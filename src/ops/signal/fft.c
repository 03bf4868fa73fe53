// Discrete Fourier transforms.
#include "ops/signal/fft.h"

#include "backend/interface/fft.h"
#include "backend/kernels/signal/hermitian.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"

// Dimensions of 1 are left out: they change nothing, and not every library takes them.
static FftShape describe(FftKind kind, af_dtype type, int rank, Shape dims) {
    FftShape shape = {kind, type_complex(type), 0, {1, 1, 1}, shape_above(dims, rank - 1)};
    for (int d = 0; d < rank; d++) {
        if (dims.n[d] > 1) shape.lengths[shape.rank++] = dims.n[d];
    }
    return shape;
}

// A new array of `type` that holds `a`, cut or padded with zeros.
static Array *fitted(Call *call, Array *a, af_dtype type, Shape dims) {
    Shape missing;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (a->dims.n[d] > dims.n[d]) a = slice(call, a, d, 0, dims.n[d], 1);
        missing.n[d] = dims.n[d] - a->dims.n[d];
    }
    return pad(call, cast(call, a, type), shape_of(0, 0, 0, 0), missing, AF_PAD_ZERO);
}

// Whether a backend can read the array where it is.
static bool is_ready(const Array *a, af_dtype type, Shape dims) {
    return a->type == type && shape_equal(a->dims, dims) && array_is_stored(a) &&
           is_contiguous(a) && !a->layout.offset;
}

static Array *transform(Call *call, const FftShape *shape, Array *in, Array *out, double factor) {
    if (call->error || !array_elements(out)) return out;
    bool fused = shape->rank && backend_fft_abilities.scaling;
    if (shape->rank) {
        backend_fft(call, shape, in->layout.buffer, out->layout.buffer, fused ? factor : 1);
    }
    return fused || factor == 1 ? out : scale(call, out, factor);
}

static Array *complex_fft(Call *call, FftKind kind, Array *a, int rank, Shape dims, double factor) {
    FftShape shape = describe(kind, a->type, rank, dims);
    bool ready = shape.rank && is_ready(a, shape.type, dims);
    Array *out = ready ? array_allocate(call, shape.type, dims) : fitted(call, a, shape.type, dims);
    return transform(call, &shape, ready ? a : out, out, factor);
}

static bool has_real_transform(dim_t length) { return backend_fft_abilities.real && length > 1; }

// Releases what was made on the way to the result.
static Array *only(Call *call, int mark, Array *result) {
    array_unwind(call, mark, &result, 1);
    return result;
}

Array *real_fft(Call *call, Array *a, int rank, Shape dims, double factor) {
    int mark = call_mark(call);
    Shape half = shape_with(dims, 0, dims.n[0] ? dims.n[0] / 2 + 1 : 0);
    if (!has_real_transform(dims.n[0])) {
        Array *whole = complex_fft(call, FFT_FORWARD, a, rank, dims, factor);
        return only(call, mark, contiguous(call, slice(call, whole, 0, 0, half.n[0], 1)));
    }
    FftShape shape = describe(FFT_REAL_FORWARD, a->type, rank, dims);
    if (!is_ready(a, a->type, dims)) a = fitted(call, a, a->type, dims);
    Array *out = array_allocate(call, shape.type, half);
    return only(call, mark, transform(call, &shape, a, out, factor));
}

static Array *whole_spectrum(Call *call, Array *half, int rank, Shape dims, bool conjugated) {
    half = with_unit_stride(call, half);
    HermitianParameters parameters = {half->layout.strides, dims, conjugated};
    for (int d = rank; d < AF_MAX_DIMS; d++) parameters.lengths.n[d] = 0;
    Array *whole = array_allocate(call, half->type, dims);
    LAUNCH(call, launch_of(&kernel_hermitian, half->type, dims, 2), parameters, whole, half);
    return whole;
}

Array *inverse_real_fft(Call *call, Array *half, int rank, dim_t length, double factor) {
    int mark = call_mark(call);
    Shape dims = shape_with(half->dims, 0, length);
    bool real = has_real_transform(length);
    FftShape shape = describe(real ? FFT_REAL_INVERSE : FFT_INVERSE, half->type, rank, dims);
    Array *in = real ? copy(call, half) : whole_spectrum(call, half, rank, dims, false);
    Array *out = real ? array_allocate(call, type_real(half->type), dims) : in;
    out = real_part(call, transform(call, &shape, in, out, factor));
    return only(call, mark, real ? out : evaluate(call, out));
}

static Array *any_fft(Call *call, FftKind kind, Array *a, int rank, Shape dims, double factor) {
    int mark = call_mark(call);
    if (type_is(a->type, KIND_COMPLEX) || !has_real_transform(dims.n[0])) {
        return only(call, mark, complex_fft(call, kind, a, rank, dims, factor));
    }
    Array *half = real_fft(call, a, rank, dims, factor);
    return only(call, mark, whole_spectrum(call, half, rank, dims, kind == FFT_INVERSE));
}

Array *fft(Call *call, Array *a, int rank, Shape dims, double factor) {
    return any_fft(call, FFT_FORWARD, a, rank, dims, factor);
}

Array *inverse_fft(Call *call, Array *a, int rank, Shape dims, double factor) {
    return any_fft(call, FFT_INVERSE, a, rank, dims, factor);
}
