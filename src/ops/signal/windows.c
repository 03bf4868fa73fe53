// Sliding windows.
#include "ops/signal/windows.h"

#include "backend/kernels/signal/unwrap.kernel.h"
#include "backend/kernels/signal/wrap.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

// Sums of a few such numbers cannot overflow.
#define MOST_EXTENT ((dim_t)1 << 56)

Windows windows_along(Call *call, int dim, dim_t length, dim_t taps, dim_t stride, dim_t padding,
                      dim_t dilation) {
    const char *names[] = {"window", "stride", "dilation"};
    const dim_t values[] = {taps, stride, dilation};
    for (int i = 0; i < COUNT_OF(values); i++) {
        CHECK(call, values[i] > 0 && values[i] < MOST_EXTENT, AF_ERR_ARG,
              "the %s along dimension %d is %lld; it must be positive and below 2^56", names[i],
              dim, values[i]);
    }
    if (!REQUIRE(call, padding > -MOST_EXTENT && padding < MOST_EXTENT, AF_ERR_ARG,
                 "the padding along dimension %d is %lld, which is out of range", dim, padding)) {
        return (Windows){0, 1, 1, 0, 1, 0};
    }
    dim_t room = length + 2 * padding - 1;
    bool fits = room >= 0 && taps - 1 <= room / dilation;
    return (Windows){length,  taps,     stride,
                     padding, dilation, fits ? (room - (taps - 1) * dilation) / stride + 1 : 0};
}

Array *unwrap(Call *call, Array *images, const Windows along[2], bool as_columns) {
    UnwrapParameters parameters;
    Shape counts; // the inner ones, then the outer
    for (int d = 0; d < 2; d++) {
        const Windows *w = &along[d];
        parameters.lengths[d] = w->length;
        parameters.paddings[d] = w->padding;
        parameters.inner_steps[d] = as_columns ? w->dilation : w->stride;
        parameters.outer_steps[d] = as_columns ? w->stride : w->dilation;
        counts.n[d] = as_columns ? w->taps : w->count;
        counts.n[d + 2] = as_columns ? w->count : w->taps;
    }
    parameters.outer_count = counts.n[2];
    if (!REQUIRE(call, shape_fits(counts), AF_ERR_SIZE,
                 "%lldx%lld windows of %lldx%lld are too many", along[0].count, along[1].count,
                 along[0].taps, along[1].taps)) {
        return array_failed();
    }
    dim_t outer = shape_above(counts, 1);
    Array *windows = array_allocate(
        call, images->type,
        shape_of(shape_below(counts, 2), outer, images->dims.n[2], images->dims.n[3]));
    Shape range = shape_of(counts.n[0], counts.n[1], outer, shape_above(images->dims, 1));
    LAUNCH(call, launch_of(&kernel_unwrap, type_mover(images->type), range, 2), parameters, windows,
           contiguous(call, images));
    return windows;
}

// Integers wrap, so their sign and a greater width make no difference.
static af_dtype adding_type(af_dtype type) {
    if (type_is(type, KIND_FLOATING)) return type_computed(type);
    return type_size(type) == 8 ? u64 : u32;
}

Array *wrap(Call *call, Array *windows, const Windows along[2], bool as_columns) {
    WrapParameters parameters = {
        .image_step = shape_below(windows->dims, 2), along[0].length, along[1].length};
    dim_t tap_step = as_columns ? 1 : windows->dims.n[0];
    dim_t window_step = as_columns ? windows->dims.n[0] : 1;
    for (int d = 0; d < 2; d++) {
        const Windows *w = &along[d];
        parameters.along[d] = (WrapAxis){w->taps,  w->stride, w->padding, w->dilation,
                                         w->count, tap_step,  window_step};
        tap_step *= w->taps;
        window_step *= w->count;
    }
    af_dtype type = adding_type(windows->type);
    Shape dims = shape_of(along[0].length, along[1].length, windows->dims.n[2], windows->dims.n[3]);
    Array *images = array_allocate(call, type, dims);
    Shape range = shape_of(dims.n[0], dims.n[1], shape_above(dims, 1), 1);
    LAUNCH(call, launch_of(&kernel_wrap, type, range, 16), parameters, images,
           contiguous(call, cast(call, windows, type)));
    return cast(call, images, windows->type);
}
