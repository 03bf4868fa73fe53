// Sobel's derivatives, and the edge detector of Canny (1986).
#include "backend/interface/overrides.h"
#include "backend/kernels/image/canny_blur.kernel.h"
#include "backend/kernels/image/non_maximum_suppression.kernel.h"
#include "backend/kernels/image/sobel.kernel.h"
#include "ops/core/orientation.h"
#include "ops/core/reduce.h"
#include "ops/image/filters.h"
#include "ops/image/pixels.h"
#include "ops/image/segment.h"

static void sobel_pass(Call *call, Array *a, Array *dx, Array *dy) {
    af_dtype type = type_is(a->type, KIND_FLOAT) ? a->type : type_mover(a->type);
    SobelParameters parameters = {frame_of(a)};
    LAUNCH(call, launch_of(&kernel_sobel, type, a->dims, 2), parameters, dx, dy, a);
}

// What the 3x3 kernels must be applied to, to act as those of `size`.
static Array *smoothed_for(Call *call, Array *a, af_dtype type, unsigned size) {
    for (int mark = call_mark(call); size > 3 && !call->error; size -= 2) {
        Array *smoothed = array_allocate(call, type, a->dims);
        sobel_pass(call, a, smoothed, NULL);
        a = smoothed;
        array_unwind(call, mark, &a, 1);
    }
    return a;
}

void sobel(Call *call, Array *a, unsigned size, Array **dx, Array **dy) {
    if (has_short_columns(a)) {
        sobel(call, transpose(call, a), size, dy, dx);
        *dx = transpose(call, *dx);
        *dy = transpose(call, *dy);
        return;
    }
    af_dtype type = type_is(a->type, KIND_FLOAT) ? real_result_type(a->type)
                    : type_size(a->type) == 8    ? s64
                                                 : s32;
    a = with_unit_stride(call, a->type == u8 ? a : cast(call, boolean_bytes(call, a, u8), type));
    a = smoothed_for(call, a, type, size);
    *dx = array_allocate(call, type, a->dims);
    *dy = array_allocate(call, type, a->dims);
    sobel_pass(call, a, *dx, *dy);
}

// The gradient's magnitude after non-maximum suppression. *strongest receives each image's.
static Array *thin_edges(Call *call, Array *a, unsigned sobel_size, bool fast, Array **strongest) {
    a = with_unit_stride(call, a->type == u8 && sobel_size == 3 ? a : cast(call, a, f32));
    a = smoothed_for(call, a, f32, sobel_size);
    Array *out, *peaks;
    if (!OVERRIDDEN(call, thin_edges, &out, &peaks, a, fast)) {
        out = array_allocate(call, f32, a->dims);
        int mark = call_mark(call);
        Array *blurred = array_allocate(call, f32, a->dims);
        Frame frame = frame_of(a);
        LAUNCH(call, launch_of(&kernel_canny_blur, a->type, a->dims, 25), frame, blurred, a);
        SuppressionParameters parameters = {frame_of(blurred), fast};
        LAUNCH(call, launch_of(&kernel_non_maximum_suppression, f32, a->dims, 100), parameters, out,
               blurred);
        call_unwind(call, mark);
        peaks =
            reshape(call, out, shape_of(shape_below(a->dims, 2), 1, a->dims.n[2], a->dims.n[3]));
    }
    *strongest = maximum(call, peaks, 0, NULL);
    return out;
}

// Otsu's method: the last bin of the lower class, where the classes differ the most. Where empty
// bins lie between the classes, the middle one.
static dim_t otsu_bin(const uint32_t *counts, dim_t bins) {
    double pixels = 0, moment = 0, lower = 0, lower_moment = 0, best = 0;
    for (dim_t bin = 0; bin < bins; bin++) {
        pixels += counts[bin];
        moment += (double)bin * counts[bin];
    }
    dim_t first = 0, last = 0;
    for (dim_t bin = 0; bin < bins - 1; bin++) {
        lower += counts[bin];
        lower_moment += (double)bin * counts[bin];
        double gap = moment * lower - lower_moment * pixels;
        double variance = gap * gap / (lower * (pixels - lower));
        if (variance > best) best = variance, first = bin;
        if (variance == best) last = bin;
    }
    return (first + last + 1) / 2;
}

// One for each image. Bins are about one unit wide where that suits the range, as it does for
// pixels of 8 bits.
static Array *otsu_thresholds(Call *call, Array *strength, Array *strongest) {
    enum { FEWEST_UNITS = 32, MOST_UNITS = 1 << 16, BINS = 256 };
    double most = first_element(call, maximum(call, strongest, EVERY_DIM, NULL)).f32;
    bool units = most >= FEWEST_UNITS && most <= MOST_UNITS;
    dim_t bins = units ? (dim_t)most : BINS, images = shape_above(strength->dims, 1);
    const uint32_t *counts = download_scratch(call, histogram(call, strength, bins, 0, most));
    float *thresholds = call_scratch(call, (size_t)images * sizeof *thresholds);
    for (dim_t image = 0; image < images && !call->error; image++) {
        double bin = (double)otsu_bin(counts + image * bins, bins);
        thresholds[image] = (float)(units ? bin : bin * most / BINS);
    }
    return upload(call, f32, shape_of(1, 1, strength->dims.n[2], strength->dims.n[3]), thresholds);
}

// Keeps a threshold above zero, which is the strength of all that is not an edge.
static Array *reaches(Call *call, Array *strength, Array *threshold) {
    return binary(call, OP_LESS_EQUAL,
                  binary(call, OP_GREATER, threshold, number(call, threshold, 1e-37)), strength);
}

Array *canny(Call *call, Array *a, bool otsu, double low, double high, unsigned sobel_size,
             bool fast) {
    if (!array_elements(a)) return array_allocate(call, b8, a->dims);
    int mark = call_mark(call);
    Array *strongest, *strength = thin_edges(call, a, sobel_size, fast, &strongest);
    Array *unit = otsu ? otsu_thresholds(call, strength, strongest) : strongest;
    if (otsu) high = 1;
    Array *masks[] = {reaches(call, strength, scale(call, unit, fmin(low, high))),
                      reaches(call, strength, scale(call, unit, high))};
    evaluate_together(call, masks, 2);
    array_unwind(call, mark, masks, 2);
    return seeded_regions(call, masks[0], masks[1]);
}
