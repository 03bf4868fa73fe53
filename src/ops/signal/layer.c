// A convolutional layer as matrix products with the unwrapped signal (im2col).
#include "ops/signal/layer.h"

#include "backend/interface/overrides.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/linalg/matmul.h"

// The windows are many times the size of the signal, so images are unwrapped a few at a time.
enum { GROUP_ELEMENTS = 1 << 22 };

static dim_t window_count(const Windows along[2]) { return along[0].count * along[1].count; }

static dim_t group_size(const Windows along[2], dim_t channels, dim_t filters) {
    dim_t terms = along[0].taps * along[1].taps * channels;
    return MAXIMUM(GROUP_ELEMENTS / terms / MAXIMUM(window_count(along), filters), 1);
}

static Array *group_of(Call *call, Array *a, dim_t first, dim_t size) {
    return slice(call, a, 3, first, MINIMUM(size, a->dims.n[3] - first), 1);
}

// Each image as a matrix with a row for each window, and all else along the columns.
static Array *as_matrices(Call *call, Array *a, const Windows along[2]) {
    dim_t rows = window_count(along);
    return reshape(call, a, shape_of(rows, shape_below(a->dims, 3) / rows, 1, a->dims.n[3]));
}

// Whether each window is one pixel, and each pixel one window.
static bool is_pointwise(const Windows along[2]) {
    bool pointwise = true;
    for (int d = 0; d < 2; d++)
        pointwise &= along[d].taps == 1 && along[d].stride == 1 && !along[d].padding;
    return pointwise;
}

static Array *unwrapped(Call *call, Array *signal, const Windows along[2]) {
    return as_matrices(call, is_pointwise(along) ? signal : unwrap(call, signal, along, false),
                       along);
}

static Array *flipped(Call *call, Array *filter) { return flip(call, flip(call, filter, 0), 1); }

// A column for each filter.
static Array *weights_of(Call *call, Array *filter) {
    Shape dims = shape_of(shape_below(filter->dims, 3), filter->dims.n[3], 1, 1);
    return reshape(call, flipped(call, filter), dims);
}

Array *convolve_layer(Call *call, Array *signal, Array *filter, const Windows along[2]) {
    dim_t channels = signal->dims.n[2], filters = filter->dims.n[3], images = signal->dims.n[3];
    af_dtype type = signal->type;
    signal = contiguous(call, signal);
    filter = contiguous(call, filter);
    Array *out =
        array_allocate(call, type, shape_of(along[0].count, along[1].count, filters, images));
    Layer layer = {type,   {along[0], along[1]}, channels,       filters,
                   images, signal->layout,       filter->layout, out->layout};
    if (call->error || (!is_pointwise(along) && OVERRIDDEN(call, convolve_layer, &layer)))
        return out;

    Array *weights = weights_of(call, filter);
    dim_t size = group_size(along, channels, 1);
    int mark = call_mark(call);
    for (dim_t first = 0; first < images && !call->error; first += size) {
        gemm(call, as_matrices(call, group_of(call, out, first, size), along),
             scalar_from_double(type, 1),
             unwrapped(call, group_of(call, signal, first, size), along), AF_MAT_NONE, weights,
             AF_MAT_NONE, scalar_from_double(type, 0));
        call_unwind(call, mark);
    }
    return out;
}

// Without strides this is another layer, in which channels and filters change places.
static Array *convolve_backwards(Call *call, Array *gradient, Array *filter,
                                 const Windows along[2]) {
    Windows back[2];
    for (int d = 0; d < 2; d++) {
        const Windows *w = &along[d];
        dim_t padding = (w->taps - 1) * w->dilation - w->padding;
        back[d] = (Windows){w->count, w->taps, 1, padding, w->dilation, w->length};
    }
    filter = permute(call, flipped(call, filter), (const int[]){0, 1, 3, 2});
    return convolve_layer(call, gradient, filter, back);
}

Array *layer_signal_gradient(Call *call, Array *gradient, Array *filter, const Windows along[2]) {
    if (along[0].stride == 1 && along[1].stride == 1) {
        return convolve_backwards(call, gradient, filter, along);
    }
    dim_t channels = filter->dims.n[2], images = gradient->dims.n[3];
    Array *weights = weights_of(call, filter);
    Array *out = array_allocate(call, filter->type,
                                shape_of(along[0].length, along[1].length, channels, images));
    if (call->error) return out;
    dim_t size = group_size(along, channels, 1), taps = along[0].taps * along[1].taps;
    int mark = call_mark(call);
    for (dim_t first = 0; first < images && !call->error; first += size) {
        Array *group = as_matrices(call, group_of(call, gradient, first, size), along);
        Array *windows = reshape(call, matmul(call, group, AF_MAT_NONE, weights, AF_MAT_TRANS),
                                 shape_of(window_count(along), taps, channels, group->dims.n[3]));
        write_into(call, group_of(call, out, first, size), wrap(call, windows, along, false));
        call_unwind(call, mark);
    }
    return out;
}

Array *layer_filter_gradient(Call *call, Array *gradient, Array *signal, const Windows along[2]) {
    if (call->error) return array_failed();
    dim_t channels = signal->dims.n[2], filters = gradient->dims.n[2];
    Shape dims = shape_of(along[0].taps, along[1].taps, channels, filters);
    dim_t size = group_size(along, channels, filters);
    Array *total = constant(call, signal->type, dims, 0);
    int mark = call_mark(call);
    for (dim_t first = 0; first < signal->dims.n[3] && !call->error; first += size) {
        Array *windows = unwrapped(call, group_of(call, signal, first, size), along);
        Array *group = as_matrices(call, group_of(call, gradient, first, size), along);
        Array *part = sum(call, matmul(call, windows, AF_MAT_TRANS, group, AF_MAT_NONE), 3);
        part = reshape(call, part, dims);
        total = first ? evaluate(call, add(call, total, part)) : part;
        array_unwind(call, mark, &total, 1);
    }
    return contiguous(call, flipped(call, total));
}
