// Checking the arguments that the image functions have in common.
#pragma once

#include <math.h>

#include "api/c/results.h"

// Real images in dimensions 0 and 1. A single column is `error`: it is usually a mistake.
static inline Array *arg_image(Call *call, af_array handle, const char *name, af_err error) {
    Array *image = arg_typed(call, handle, name, KIND_REAL);
    return REQUIRE(call, shape_rank(image->dims) != 1, error,
                   "%s is %s; an image must have at least two dimensions", name,
                   array_phrase(image).text)
               ? image
               : array_failed();
}

// Fails with `error` unless the array ends at dimension 1.
static inline bool check_unbatched(Call *call, const Array *a, const char *name, af_err error) {
    return REQUIRE(call, shape_rank(a->dims) <= 2, error,
                   "%s is %s; it must have at most two dimensions", name, array_phrase(a).text);
}

static inline bool check_not_empty(Call *call, const Array *a, const char *name) {
    return REQUIRE(call, array_elements(a), AF_ERR_SIZE, "%s is %s; it must not be empty", name,
                   array_phrase(a).text);
}

static inline bool check_finite(Call *call, double value, const char *name) {
    return REQUIRE(call, isfinite(value), AF_ERR_ARG, "%s is %g; it must be finite", name, value);
}

static inline bool check_positive(Call *call, double value, const char *name) {
    return check_finite(call, value, name) &&
           REQUIRE(call, value > 0, AF_ERR_ARG, "%s is %g; it must be positive", name, value);
}

static inline bool check_not_negative(Call *call, double value, const char *name) {
    return REQUIRE(call, value >= 0, AF_ERR_ARG, "%s is %g; it must be 0 or more", name, value);
}
