// For sweeps over the whole range of a floating-point type.
#pragma once

#include <float.h>

#include "support/support.h"

static inline bool is_single(af_dtype type) { return type == f32 || type == c32; }

// The exponents of the least normal number and of the greatest.
static inline int least_exponent(af_dtype type) { return is_single(type) ? -126 : -1022; }
static inline int most_exponent(af_dtype type) { return is_single(type) ? 127 : 1023; }

// The step between the least numbers that the backend must keep: a GPU may flush subnormal ones.
static inline long double least_step(af_dtype type) {
    long double normal = ldexpl(1, least_exponent(type));
    return active_backend() == AF_BACKEND_CPU ? normal * epsilon_of(type) : normal;
}

// Powers of two from the least that leaves a few digits, to the greatest. 0 follows them.
static inline long double scale_at(af_dtype type, int step) {
    enum { STEPS = 16 };
    int least = least_exponent(type) + (active_backend() == AF_BACKEND_CPU ? -12 : 30);
    return step > STEPS ? 0 : ldexpl(1, least + (most_exponent(type) - least) * step / STEPS);
}

#define EACH_SCALE(type, scale)                                                                    \
    for (long double step_ = 0, scale; (scale = scale_at(type, (int)step_)) > 0; step_++)

// f32 and f64 on the CPU, and f32 elsewhere.
#define EACH_REAL_TYPE(type)                                                                       \
    EACH_TESTED_TYPE (type, f32)                                                                   \
        if (type == f32 || type == f64)

// Values of the type from `low` to `high` times the scale.
static inline Number *scaled_numbers(af_dtype type, dim_t count, double low, double high,
                                     long double scale) {
    Number *x = random_numbers(type, count, low, high);
    for (dim_t i = 0; i < count; i++) x[i] = rounded(type, x[i] * scale);
    return x;
}

// Whether a result is what the type holds of the exact one, to so many roundings of `size`.
static inline bool is_within(af_dtype type, long double got, long double exact, long double size,
                             double roundings) {
    long double held = is_single(type) ? (float)exact : (double)exact;
    if (isnan(exact)) return isnan(got);
    return got == held ||
           fabsl(got - exact) <= roundings * (epsilon_of(type) * size + least_step(type));
}

#define EXPECT_WITHIN(type, got, exact, roundings)                                                 \
    do {                                                                                           \
        long double got_ = creall(got), exact_ = creall(exact);                                    \
        long double size_ = isfinite(exact_) ? fabsl(exact_) : 0;                                  \
        if (!is_within(type, got_, exact_, size_, roundings))                                      \
            cr_expect_fail("%s: %s is %.17Lg, not %.17Lg", name_of(type), #got, got_, exact_);     \
    } while (0)
