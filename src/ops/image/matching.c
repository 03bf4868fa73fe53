// Template matching.
#include "ops/image/matching.h"

#include "backend/kernels/image/match.kernel.h"
#include "ops/core/orientation.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"
#include "ops/core/scan.h"
#include "ops/image/pixels.h"
#include "ops/signal/convolve.h"
#include "ops/signal/spectral_errors.h"

typedef struct {
    MatchMeasure measure;
    MatchAdjustment adjustment;
} Method;

static const Method methods[] = {
    [AF_SAD] = {MATCH_ABSOLUTE, MATCH_AS_IS},     [AF_ZSAD] = {MATCH_ABSOLUTE, MATCH_LESS_MEAN},
    [AF_LSAD] = {MATCH_ABSOLUTE, MATCH_BY_MEAN},  [AF_SSD] = {MATCH_SQUARED, MATCH_AS_IS},
    [AF_ZSSD] = {MATCH_SQUARED, MATCH_LESS_MEAN}, [AF_LSSD] = {MATCH_SQUARED, MATCH_BY_MEAN},
    [AF_NCC] = {MATCH_CORRELATION, MATCH_AS_IS},  [AF_ZNCC] = {MATCH_CORRELATION, MATCH_LESS_MEAN},
};

static Array *energy_of(Call *call, Array *a) { return sum(call, multiply(call, a, a), EVERY_DIM); }

// See kernels/image/match.kernel.h.
static Array *adjusted(Call *call, Array *pattern, Method method) {
    if (method.measure == MATCH_CORRELATION || method.adjustment == MATCH_BY_MEAN)
        pattern = multiply(call, pattern, unit_scale(call, peak(call, pattern, EVERY_DIM)));
    if (method.adjustment != MATCH_AS_IS) {
        Array *mean = divide(call, sum(call, pattern, EVERY_DIM),
                             number(call, pattern, (double)array_elements(pattern)));
        pattern = method.adjustment == MATCH_BY_MEAN ? divide(call, pattern, mean)
                                                     : subtract(call, pattern, mean);
    }
    if (method.measure == MATCH_CORRELATION) {
        Array *norm = unary(call, OP_SQRT, energy_of(call, pattern));
        pattern = choose(call, norm, divide(call, pattern, norm), number(call, pattern, 0));
    }
    return contiguous(call, pattern);
}

static Array *match_directly(Call *call, Array *image, Array *pattern, Method method) {
    af_dtype type = pattern->type;
    Shape dims = image->dims;
    dim_t rows = pattern->dims.n[0], columns = pattern->dims.n[1];
    dim_t whole_strips =
        ROUND_UP(dims.n[0], MAXIMUM(backend_tuning.strip_bytes / type_size(type), 1));
    image =
        extended(call, cast(call, image, type), whole_strips - dims.n[0] + rows - 1, columns - 1);
    MatchParameters parameters = {frame_of(image), dims,           rows,
                                  columns,         method.measure, method.adjustment};
    Array *out = array_allocate(call, type, dims);
    LAUNCH(call, launch_of(&kernel_match, type, dims, rows * columns / 4 + 1), parameters, out,
           image, pattern);
    return out;
}

// The sum of each window of an image that was extended by a whole window.
static Array *window_sums(Call *call, Array *a, Shape window) {
    for (int mark = call_mark(call), d = 0; d < 2; d++) {
        Array *before = scan(call, REDUCE_SUM, a, d, false);
        dim_t count = a->dims.n[d] - window.n[d];
        a = subtract(call, slice(call, before, d, window.n[d], count, 1),
                     slice(call, before, d, 0, count, 1));
        array_unwind(call, mark, &a, 1);
    }
    return a;
}

// Multiplies the squares out, which leaves a correlation and sums over windows. Their differences
// cancel, so all is f64; a window with no more energy than `noise` counts as flat.
static Array *match_by_spectra(Call *call, Array *image, Array *pattern, Method method,
                               Array *noise) {
    Shape dims = image->dims, window = pattern->dims;
    image = extended(call, cast(call, image, f64), window.n[0], window.n[1]);
    Array *products = convolve(call, image, flip(call, flip(call, pattern, 0), 1), 2,
                               CONVOLVE_VALID, AF_CONV_FREQ, 0);
    for (int d = 0; d < 2; d++) products = slice(call, products, d, 0, dims.n[d], 1);
    Array *energy = window_sums(call, multiply(call, image, image), window);
    Array *own = energy_of(call, pattern), *zero = number(call, image, 0);
    if (method.adjustment != MATCH_AS_IS) {
        Array *total = window_sums(call, image, window);
        Array *mean = scale(call, total, 1 / (double)array_elements(pattern));
        if (method.adjustment == MATCH_LESS_MEAN) {
            energy = subtract(call, energy, multiply(call, total, mean));
        } else {
            products = multiply(call, products, mean);
            own = multiply(call, own, multiply(call, mean, mean));
        }
    }
    if (method.measure == MATCH_SQUARED) {
        return binary(call, OP_GREATER, zero,
                      add(call, subtract(call, energy, scale(call, products, 2)), own));
    }
    Array *score = divide(call, products, unary(call, OP_SQRT, energy));
    score = binary(call, OP_LESSER, binary(call, OP_GREATER, score, number(call, score, -1)),
                   number(call, score, 1));
    return choose(call, binary(call, OP_LESS, noise, energy), score, zero);
}

// Whether the errors of spectra would swamp most windows: the image has outliers, lies far from
// zero, or has squares that underflow. Pixels half a window apart stand for a window's contrast.
static Array *lacks_contrast(Call *call, Array *image, Shape window, Array *energies) {
    Array *ends[] = {image, image};
    for (int d = 0; d < 2; d++) {
        dim_t apart = MINIMUM(window.n[d], image->dims.n[d]) / 2;
        for (int k = 0; k < 2; k++)
            ends[k] = slice(call, ends[k], d, k * apart, image->dims.n[d] - apart, 1);
    }
    Array *steps = subtract(call, cast(call, thinned(call, ends[0], 2), f64),
                            cast(call, thinned(call, ends[1], 2), f64));
    Array *least = scale(call, energies, 0x1p-36 / (double)shape_elements(window));
    least = add(call, unary(call, OP_SQRT, least), number(call, least, 0x1p-450));
    return is_mostly_below(call, unary(call, OP_ABS, steps), least, 2);
}

Array *match_template(Call *call, Array *image, Array *pattern, af_match_type measure) {
    enum { SPECTRAL_COST = 800 }; // for each pixel, in pairs that a plain sum of squares compares
    if (has_short_columns(image)) {
        return transpose(
            call, match_template(call, transpose(call, image), transpose(call, pattern), measure));
    }
    Method method = methods[measure];
    image = boolean_bytes(call, image, u8);
    pattern = boolean_bytes(call, pattern, u8);
    af_dtype type = real_result_type(image->type);
    dim_t cost = array_elements(pattern) * (method.adjustment == MATCH_AS_IS ? 1 : 2);
    if (method.measure != MATCH_ABSOLUTE && cost > SPECTRAL_COST &&
        exact_real_type(call, f64) == f64) {
        image = evaluate(call, image);
        Array *wide = adjusted(call, cast(call, pattern, f64), method);
        Array *pixels = cast(call, image, f64), *squares = multiply(call, pixels, pixels);
        Array *energies = sum(call, sum(call, squares, 0), 1);
        Array *both = add(call, sum(call, energies, EVERY_DIM), energy_of(call, wide));
        both = choose(call, lacks_contrast(call, image, pattern->dims, energies),
                      number(call, both, NAN), both);
        // A transform would also spread one NaN or infinity everywhere, and sums many squares.
        if (first_element(call, both).f64 < 0x1p960 && !call->error) {
            Array *noise = scale(call, energies, 0x1p-48);
            return evaluate(call,
                            cast(call, match_by_spectra(call, image, wide, method, noise), type));
        }
    }
    return match_directly(call, image, adjusted(call, cast(call, pattern, type), method), method);
}
