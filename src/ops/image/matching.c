// Template matching and nearest neighbours.
#include "ops/image/matching.h"

#include "backend/kernels/image/distance.kernel.h"
#include "backend/kernels/image/match.kernel.h"
#include "ops/core/orientation.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scan.h"
#include "ops/core/sort.h"
#include "ops/image/pixels.h"
#include "ops/signal/convolve.h"

// A contiguous copy with zeros after its rows and columns.
static Array *extended(Call *call, Array *a, dim_t rows, dim_t columns) {
    return contiguous(
        call, pad(call, a, shape_of(0, 0, 0, 0), shape_of(rows, columns, 0, 0), AF_PAD_ZERO));
}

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
                               CONVOLVE_VALID, AF_CONV_FREQ);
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
    return choose(call, binary(call, OP_LESS, noise, energy),
                  divide(call, products, unary(call, OP_SQRT, energy)), zero);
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
        // A transform would spread one NaN or infinity everywhere.
        if (isfinite(first_element(call, both).f64) && !call->error) {
            Array *noise = scale(call, energies, 0x1p-48);
            return evaluate(call,
                            cast(call, match_by_spectra(call, image, wide, method, noise), type));
        }
    }
    return match_directly(call, image, adjusted(call, cast(call, pattern, type), method), method);
}

// Each column's bits as u32, with zeros to fill the last.
static Array *as_words(Call *call, Array *a) {
    dim_t size = type_size(a->type), words = DIVIDE_UP(a->dims.n[0] * size, 4);
    a = extended(call, a, words * 4 / size - a->dims.n[0], 0);
    if (a->layout.offset) a = copy(call, a);
    Shape dims = shape_with(a->dims, 0, words);
    return array_over(call, u32, dims, (Layout){a->layout.buffer, 0, shape_strides(dims)});
}

static Array *comparable(Call *call, Array *a, af_match_type measure) {
    if (measure == AF_SHD) return as_words(call, a);
    return contiguous(call, cast(call, a, type_summed(a->type)));
}

Array *nearest_distances(Call *call, Array *queries, Array *samples, dim_t count,
                         af_match_type measure, Array **positions) {
    enum { MOST_DISTANCES = 1 << 22 }; // that are held at once, unless one query has more
    queries = comparable(call, queries, measure);
    samples = comparable(call, samples, measure);
    *positions = array_failed();
    if (call->error) return array_failed();
    af_dtype type = samples->type;
    dim_t features = samples->dims.n[0], total = samples->dims.n[1], asked = queries->dims.n[1];
    dim_t block = backend_tuning.strip_bytes ? backend_tuning.strip_bytes / type_size(type) : total;
    dim_t blocks = DIVIDE_UP(total, block);
    samples = extended(call, samples, 0, blocks * block - total);
    samples = transpose(call, reshape(call, samples, shape_of(features, block, blocks, 1)));
    DistanceParameters parameters = {total, features, block,
                                     measure == AF_SAD   ? DISTANCE_ABSOLUTE
                                     : measure == AF_SSD ? DISTANCE_SQUARED
                                                         : DISTANCE_HAMMING};

    Array *nearest = array_allocate(call, type, shape_of(count, asked, 1, 1));
    *positions = array_allocate(call, u32, nearest->dims);
    dim_t batch = MAXIMUM(MOST_DISTANCES / total, 1);
    for (dim_t first = 0; first < asked && !call->error; first += batch) {
        int mark = call_mark(call);
        dim_t some = MINIMUM(batch, asked - first);
        Array *distances = array_allocate(call, type, shape_of(total, some, 1, 1)), *found;
        LAUNCH(call, launch_of(&kernel_distance, type, distances->dims, features / 4 + 1),
               parameters, distances, samples, slice(call, queries, 1, first, some, 1));
        distances = sort_first(call, distances, 0, count, true, &found);
        write_into(call, slice(call, nearest, 1, first, some, 1), distances);
        if (!call->error) write_into(call, slice(call, *positions, 1, first, some, 1), found);
        call_unwind(call, mark);
    }
    return nearest;
}
