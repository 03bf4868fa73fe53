// The FFT primitive.
#pragma once

#include "backend/interface/backend.h"

// A real transform pairs lengths[0] real numbers with lengths[0] / 2 + 1 complex ones.
typedef enum { FFT_FORWARD, FFT_INVERSE, FFT_REAL_FORWARD, FFT_REAL_INVERSE } FftKind;

// `batch` transforms of contiguous data, one after another.
typedef struct {
    FftKind kind;
    af_dtype type; // c32 or c64
    int rank;
    dim_t lengths[3]; // more than 1 up to `rank`, and 1 from there
    dim_t batch;
} FftShape;

static inline bool fft_is_real(FftKind kind) { return kind >= FFT_REAL_FORWARD; }

// The complex transform in the same direction.
static inline FftKind complex_kind(FftKind kind) {
    return kind == FFT_FORWARD || kind == FFT_REAL_FORWARD ? FFT_FORWARD : FFT_INVERSE;
}

// The elements that go into, and come out of, the transform of a line.
static inline dim_t fft_inputs(FftKind kind, dim_t length) {
    return kind == FFT_REAL_INVERSE ? length / 2 + 1 : length;
}

static inline dim_t fft_outputs(FftKind kind, dim_t length) {
    return kind == FFT_REAL_FORWARD ? length / 2 + 1 : length;
}

// The complex elements of one transform.
static inline dim_t fft_elements(const FftShape *shape) {
    dim_t first = fft_is_real(shape->kind) ? shape->lengths[0] / 2 + 1 : shape->lengths[0];
    return first * shape->lengths[1] * shape->lengths[2];
}

// What a backend lacks is composed above it.
typedef struct {
    bool real;    // it has the real kinds
    bool scaling; // it takes factors other than 1
} FftAbilities;

extern const FftAbilities backend_fft_abilities;

// The complex kinds take one buffer as both `in` and `out`. FFT_REAL_INVERSE may overwrite `in`.
void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor);

// For common/runtime/fft_plans.h. A plan belongs to call->device; null on failure.
void *backend_fft_plan(Call *call, const FftShape *shape);
void backend_fft_destroy(int device, const FftShape *shape, void *plan);
