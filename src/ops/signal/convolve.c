// Convolution, by direct sums or through spectra.
#include "ops/signal/convolve.h"

#include <math.h>

#include "backend/common/runtime/fft_plans.h"
#include "backend/interface/overrides.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/orientation.h"
#include "ops/core/rearrange.h"
#include "ops/signal/fft.h"
#include "ops/signal/spectral_errors.h"

enum {
    FILTERS_PER_BLOCK = 8, // a long signal is cut into blocks of about this many filter lengths
    LEAST_BLOCK = 1024,
    SPECTRAL_OVERHEAD = 100000, // the fixed cost of three transforms, as in transform_cost
};

// The elements of the full convolution from `origin`, in the shape `dims`.
typedef struct {
    int rank;
    Shape origin, dims;
} Window;

static Window window_of(Call *call, Shape signal, Shape filter, int rank, ConvolvePart part) {
    Window window = {rank, shape_of(0, 0, 0, 0), signal};
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        dim_t n = signal.n[d], k = filter.n[d];
        if (d >= rank) {
            CHECK(call, n == k || n == 1 || k == 1, AF_ERR_ARG,
                  "the signal is %s and the filter is %s; along dimension %d they must be equal, "
                  "or one must be 1",
                  shape_phrase(signal).text, shape_phrase(filter).text, d);
            window.dims.n[d] = MAXIMUM(n, k);
        } else if (part == CONVOLVE_FULL) {
            window.dims.n[d] = n + k - 1;
        } else if (part == CONVOLVE_SAME) {
            window.origin.n[d] = k / 2;
        } else if (part == CONVOLVE_VALID) {
            window.dims.n[d] = MAXIMUM(n - k + 1, 0);
            window.origin.n[d] = k - 1;
        }
    }
    CHECK(call, shape_fits(window.dims), AF_ERR_SIZE, "a result of %s is too large",
          shape_phrase(window.dims).text);
    return window;
}

// Direct sums

static Convolution describe(const Window *window, Array *out, Array *signal, Array *filter) {
    Convolution job = {out->type, out->dims, .out = out->layout, signal->layout, filter->layout};
    ConvolveParameters *g = &job.geometry;
    g->origin = window->origin;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        bool batch = d >= window->rank;
        g->extents.n[d] = batch ? out->dims.n[d] : signal->dims.n[d];
        g->signal_strides.n[d] = signal->dims.n[d] > 1 ? signal->layout.strides.n[d] : 0;
        g->taps.n[d] = batch ? 1 : filter->dims.n[d];
        Shape *strides = batch ? &g->batch_strides : &g->tap_strides;
        strides->n[d] = filter->dims.n[d] > 1 ? filter->layout.strides.n[d] : 0;
    }
    return job;
}

// `out` is contiguous. If there is a flag, it is left as it is unless that is set.
static void sum_into(Call *call, Array *out, Array *signal, Array *filter, const Window *window,
                     Array *flag) {
    signal = with_unit_stride(call, signal);
    filter = with_unit_stride(call, filter);
    if (call->error || !array_elements(out)) return;
    Convolution job = describe(window, out, signal, filter);
    if (flag || !OVERRIDDEN(call, convolve, &job)) {
        Launch launch = launch_of(&kernel_convolve, out->type, out->dims,
                                  4 * shape_elements(job.geometry.taps));
        LAUNCH(call, launch, job.geometry, out, signal, filter, flag);
    }
}

static Array *convolve_directly(Call *call, Array *signal, Array *filter, const Window *window) {
    Array *out = array_allocate(call, signal->type, window->dims);
    sum_into(call, out, signal, filter, window, NULL);
    return call->error ? array_failed() : out;
}

// Spectra

// A period long enough that what wraps round falls outside the window.
static Shape period_of(const Array *signal, const Array *filter, const Window *window) {
    Shape period = shape_column(1);
    for (int d = 0; d < window->rank; d++) {
        dim_t full = signal->dims.n[d] + filter->dims.n[d] - 1, origin = window->origin.n[d];
        period.n[d] = fft_fast_length(MAXIMUM(full - origin, origin + window->dims.n[d]));
    }
    return period;
}

static Array *spectrum(Call *call, Array *a, int rank, Shape period, double factor) {
    for (int d = rank; d < AF_MAX_DIMS; d++) period.n[d] = a->dims.n[d];
    return (type_is(a->type, KIND_COMPLEX) ? fft : real_fft)(call, a, rank, period, factor);
}

static Array *convolve_circularly(Call *call, Array *signal, Array *filter, int rank,
                                  Shape period) {
    int mark = call_mark(call);
    Array *response = spectrum(call, filter, rank, period, 1 / (double)shape_elements(period));
    array_unwind(call, mark, &response, 1);
    Array *both = multiply(call, spectrum(call, signal, rank, period, 1), response);
    array_unwind(call, mark, &both, 1);
    return type_is(signal->type, KIND_COMPLEX) ? inverse_fft(call, both, rank, both->dims, 1)
                                               : inverse_real_fft(call, both, rank, period.n[0], 1);
}

// The period for overlap-save, whose short transforms stay in the cache; 0 where it does not apply.
static dim_t block_length(const Array *filter, const Window *window) {
    dim_t length = LEAST_BLOCK;
    while (length < FILTERS_PER_BLOCK * filter->dims.n[0]) length *= 2;
    bool has_spare_dimension = window->rank == 1 && window->dims.n[3] == 1;
    return has_spare_dimension && window->dims.n[0] >= 4 * length ? length : 0;
}

// A view of `count` runs along dimension 0, each `step` after the last, as dimension 1.
static Array *runs(Call *call, Array *a, dim_t length, dim_t count, dim_t step) {
    a = with_unit_stride(call, a);
    const dim_t *dims = a->dims.n, *strides = a->layout.strides.n;
    return view(call, a, shape_of(length, count, dims[1], dims[2]), 0,
                shape_of(1, step, strides[1], strides[2]));
}

static Array *convolve_in_blocks(Call *call, Array *signal, Array *filter, const Window *window,
                                 dim_t length) {
    dim_t overlap = filter->dims.n[0] - 1, step = length - overlap;
    dim_t blocks = DIVIDE_UP(window->dims.n[0], step), before = overlap - window->origin.n[0];
    dim_t after = blocks * step + overlap - before - signal->dims.n[0];
    Array *padded =
        pad(call, signal, shape_of(before, 0, 0, 0), shape_of(after, 0, 0, 0), AF_PAD_ZERO);
    Array *all =
        convolve_circularly(call, runs(call, padded, length, blocks, step),
                            runs(call, filter, overlap + 1, 1, 0), 1, shape_column(length));
    all = reshape(call, slice(call, all, 0, overlap, step, 1),
                  shape_with(window->dims, 0, blocks * step));
    return slice(call, all, 0, 0, window->dims.n[0], 1);
}

static Array *convolve_spectra(Call *call, Array *signal, Array *filter, const Window *window) {
    dim_t block = block_length(filter, window);
    if (block) return contiguous(call, convolve_in_blocks(call, signal, filter, window, block));
    Array *all =
        convolve_circularly(call, signal, filter, window->rank, period_of(signal, filter, window));
    for (int d = 0; d < window->rank; d++) {
        all = slice(call, all, d, window->origin.n[d], window->dims.n[d], 1);
    }
    return contiguous(call, all);
}

// The choice

static double transform_cost(double points) { return points * log2(points + 1); }

static bool spectra_are_faster(const Array *signal, const Array *filter, const Window *window) {
    int last = window->rank - 1;
    double results = (double)shape_above(window->dims, last), spectral;
    double direct = (double)shape_elements(window->dims) *
                    (double)shape_below(filter->dims, window->rank) *
                    (type_is(signal->type, KIND_COMPLEX) ? backend_tuning.complex_tap_cost
                                                         : backend_tuning.real_tap_cost);
    dim_t block = block_length(filter, window);
    if (block) {
        double blocks = (double)window->dims.n[0] / (double)(block - filter->dims.n[0]);
        spectral = 3 * results * blocks * transform_cost((double)block);
    } else {
        Shape period = period_of(signal, filter, window);
        dim_t inputs = shape_above(signal->dims, last) + shape_above(filter->dims, last);
        spectral = (results + (double)inputs) * transform_cost((double)shape_elements(period));
    }
    return spectral + SPECTRAL_OVERHEAD < direct;
}

// Through spectra, unless that would change more than the rounding. Where the answer to that would
// have to be waited for, the device goes over the results again if it needs to.
static Array *convolve_spectra_if_safe(Call *call, Array *signal, Array *filter,
                                       const Window *window, Array *would_err) {
    if (would_err && backend_tuning.free_reads) {
        if (first_element(call, would_err).u8)
            return convolve_directly(call, signal, filter, window);
        would_err = NULL;
    }
    if (call->error) return array_failed();
    Array *out = convolve_spectra(call, signal, filter, window);
    if (would_err) sum_into(call, out, signal, filter, window, would_err);
    return out;
}

Array *convolve(Call *call, Array *signal, Array *filter, int rank, ConvolvePart part,
                af_conv_domain domain, int digits) {
    Window window = window_of(call, signal->dims, filter->dims, rank, part);
    if (call->error) return array_failed();
    if (rank > 1 && signal->dims.n[0] == 1 && filter->dims.n[0] == 1) {
        // Both ways are fastest along dimension 0.
        static const int order[] = {1, 2, 3, 0};
        Array *out = convolve(call, permute(call, signal, order), permute(call, filter, order),
                              rank - 1, part, domain, digits);
        return reshape(call, out, window.dims);
    }
    if (has_short_columns(signal) && filter->dims.n[0] <= signal->dims.n[1] &&
        (rank > 1 || (filter->dims.n[1] == 1 && domain != AF_CONV_FREQ))) {
        return transpose(call, convolve(call, transpose(call, signal), transpose(call, filter),
                                        MAXIMUM(rank, 2), part, rank > 1 ? domain : AF_CONV_SPATIAL,
                                        digits));
    }
    int mark = call_mark(call);
    // Convolution commutes, and both ways are faster with the smaller as the filter.
    bool swaps = shape_below(filter->dims, rank) > shape_below(signal->dims, rank);
    Array *larger = swaps ? filter : signal, *smaller = swaps ? signal : filter, *out;
    if (domain == AF_CONV_FREQ) {
        out = convolve_spectra(call, larger, smaller, &window);
    } else if (domain == AF_CONV_AUTO && spectra_are_faster(larger, smaller, &window)) {
        dim_t points = block_length(smaller, &window);
        if (!points || swaps) points = shape_below(signal->dims, rank);
        out = convolve_spectra_if_safe(
            call, larger, smaller, &window,
            spectra_would_err(call, signal, filter, rank, digits, (double)points));
    } else {
        out = convolve_directly(call, larger, smaller, &window);
    }
    array_unwind(call, mark, &out, 1);
    return out;
}

static Window separable_window(Call *call, const Array *signal, const Array *along_0,
                               const Array *along_1, ConvolvePart part) {
    Shape taps = shape_of(array_elements(along_0), array_elements(along_1), 1, 1);
    return window_of(call, signal->dims, taps, 2, part);
}

void convolve_separable_into(Call *call, Array *out, Array *signal, Array *along_0, Array *along_1,
                             ConvolvePart part) {
    Window window = separable_window(call, signal, along_0, along_1, part);
    signal = with_unit_stride(call, signal);
    along_0 = contiguous(call, flatten(call, along_0));
    along_1 = contiguous(call, reshape(call, along_1, shape_of(1, array_elements(along_1), 1, 1)));
    if (call->error || !array_elements(out)) return;
    Convolution job = describe(&window, out, signal, along_0);
    job.geometry.taps.n[1] = along_1->dims.n[1];
    job.second_filter = along_1->layout;
    if (OVERRIDDEN(call, convolve, &job)) return;
    Window first = window_of(call, signal->dims, along_0->dims, 2, part);
    Array *halfway = convolve_directly(call, signal, along_0, &first);
    window.origin.n[0] = 0;
    sum_into(call, out, halfway, along_1, &window, NULL);
}

Array *convolve_separable(Call *call, Array *signal, Array *along_0, Array *along_1,
                          ConvolvePart part) {
    if (has_short_columns(signal))
        return transpose(call,
                         convolve_separable(call, transpose(call, signal), along_1, along_0, part));
    Window window = separable_window(call, signal, along_0, along_1, part);
    Array *out = array_allocate(call, signal->type, window.dims);
    convolve_separable_into(call, out, signal, along_0, along_1, part);
    return call->error ? array_failed() : out;
}
