// The network convolution and its gradients, and the sliding windows that they are made of.
#include "ops/signal/layer.h"
#include "api/c/results.h"
#include "ops/core/elementwise.h"
#include "ops/core/reduce.h"
#include "ops/linalg/matmul.h"

typedef struct {
    dim_t n[2];
} Pair;

// A setting for dimensions 0 and 1. One that is not given is 1, as for any shape.
static Pair arg_pair(Call *call, unsigned count, const dim_t *values, const char *name) {
    Pair pair = {{count ? 1 : 0, count ? 1 : 0}};
    CHECK(call, count <= AF_MAX_DIMS, AF_ERR_ARG, "%s has %u values; the most is 4", name, count);
    if (count) arg_pointer(call, values, name);
    for (unsigned d = 0; d < MINIMUM(count, 2) && !call->error; d++) pair.n[d] = values[d];
    return pair;
}

static void check_padding(Call *call, af_err error, int dim, dim_t padding) {
    CHECK(call, padding >= 0, error, "the padding along dimension %d is %lld; it is negative", dim,
          padding);
}

static void check_fit(Call *call, af_err error, int dim, const Windows *w) {
    CHECK(call, w->count, error,
          "along dimension %d, a window of %lld taps %lld apart does not fit %lld elements with a "
          "padding of %lld",
          dim, w->taps, w->dilation, w->length, w->padding);
}

// Gives the shape of the layer's result.
static Shape arg_layer(Call *call, Windows along[2], const Array *signal, const Array *filter,
                       Pair strides, Pair paddings, Pair dilations) {
    check_same_type(call, AF_ERR_TYPE, signal, "the signal", filter, "the filter");
    CHECK(call, signal->dims.n[2] == filter->dims.n[2] && shape_below(filter->dims, 3), AF_ERR_SIZE,
          "the signal is %s and the filter is %s; they must have the same channels along dimension "
          "2, and a filter must have taps",
          shape_phrase(signal->dims).text, shape_phrase(filter->dims).text);
    for (int d = 0; d < 2; d++) {
        check_padding(call, AF_ERR_ARG, d, paddings.n[d]);
        along[d] = windows_along(call, d, signal->dims.n[d], filter->dims.n[d], strides.n[d],
                                 paddings.n[d], dilations.n[d]);
        if (signal->dims.n[d]) check_fit(call, AF_ERR_SIZE, d, &along[d]);
    }
    return shape_of(along[0].count, along[1].count, filter->dims.n[3], signal->dims.n[3]);
}

static Array *widened(Call *call, Array *a) { return cast(call, a, product_type(a->type)); }

af_err af_convolve2_nn(af_array *out, af_array signal, af_array filter, unsigned stride_dims,
                       const dim_t *strides, unsigned padding_dims, const dim_t *paddings,
                       unsigned dilation_dims, const dim_t *dilations) {
    Call call = call_begin(__func__);
    Array *x = arg_typed(&call, signal, "signal", KIND_FLOAT);
    Array *f = arg_typed(&call, filter, "filter", KIND_FLOAT);
    Windows along[2];
    Shape dims = arg_layer(&call, along, x, f, arg_pair(&call, stride_dims, strides, "strides"),
                           arg_pair(&call, padding_dims, paddings, "paddings"),
                           arg_pair(&call, dilation_dims, dilations, "dilations"));
    Array *result = array_elements(x) && array_elements(f)
                        ? convolve_layer(&call, widened(&call, x), widened(&call, f), along)
                        : constant(&call, x->type, dims, 0);
    return call_return(&call, out, cast(&call, result, x->type));
}

static Array *gradient_of(Call *call, af_conv_gradient_type wanted, Array *gradient, Array *signal,
                          Array *filter, const Windows along[2]) {
    bool empty = !array_elements(gradient) || !array_elements(signal);
    switch (wanted) {
    case AF_CONV_GRADIENT_BIAS:
        gradient = cast(call, gradient, type_computed(gradient->type));
        if (array_elements(gradient)) return sum(call, sum(call, sum(call, gradient, 0), 1), 3);
        return constant(call, filter->type, shape_of(1, 1, filter->dims.n[3], 1), 0);
    case AF_CONV_GRADIENT_FILTER:
        return empty ? constant(call, filter->type, filter->dims, 0)
                     : layer_filter_gradient(call, gradient, signal, along);
    default:
        return empty ? constant(call, signal->type, signal->dims, 0)
                     : layer_signal_gradient(call, gradient, filter, along);
    }
}

af_err af_convolve2_gradient_nn(af_array *out, af_array incoming_gradient, af_array original_signal,
                                af_array original_filter, af_array convolved_output,
                                unsigned stride_dims, const dim_t *strides, unsigned padding_dims,
                                const dim_t *paddings, unsigned dilation_dims,
                                const dim_t *dilations, af_conv_gradient_type grad_type) {
    Call call = call_begin(__func__);
    Array *g = arg_typed(&call, incoming_gradient, "incoming_gradient", KIND_FLOAT);
    Array *x = arg_typed(&call, original_signal, "original_signal", KIND_FLOAT);
    Array *f = arg_typed(&call, original_filter, "original_filter", KIND_FLOAT);
    Array *y = arg_array(&call, convolved_output, "convolved_output");
    check_same_type(&call, AF_ERR_TYPE, g, "incoming_gradient", x, "original_signal");
    Windows along[2];
    Shape dims = arg_layer(&call, along, x, f, arg_pair(&call, stride_dims, strides, "strides"),
                           arg_pair(&call, padding_dims, paddings, "paddings"),
                           arg_pair(&call, dilation_dims, dilations, "dilations"));
    CHECK(&call, shape_equal(g->dims, dims) && shape_equal(y->dims, dims), AF_ERR_SIZE,
          "incoming_gradient is %s and convolved_output is %s, but the convolution gives %s",
          shape_phrase(g->dims).text, shape_phrase(y->dims).text, shape_phrase(dims).text);
    CHECK(&call, (unsigned)grad_type <= AF_CONV_GRADIENT_BIAS, AF_ERR_ARG,
          "grad_type is %d, which is not an af_conv_gradient_type", grad_type);
    Array *result = gradient_of(&call, grad_type, widened(&call, g), widened(&call, x),
                                widened(&call, f), along);
    return call_return(&call, out, cast(&call, result, x->type));
}

af_err af_unwrap(af_array *out, af_array in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px,
                 dim_t py, bool is_column) {
    Call call = call_begin(__func__);
    Array *images = arg_array(&call, in, "in");
    Windows along[2];
    along[0] = windows_along(&call, 0, images->dims.n[0], wx, sx, px, 1);
    along[1] = windows_along(&call, 1, images->dims.n[1], wy, sy, py, 1);
    for (int d = 0; d < 2; d++) {
        check_padding(&call, AF_ERR_ARG, d, along[d].padding);
        CHECK(&call, along[d].padding < along[d].taps, AF_ERR_ARG,
              "the padding along dimension %d is %lld; it must be less than the window, %lld", d,
              along[d].padding, along[d].taps);
        check_fit(&call, AF_ERR_ARG, d, &along[d]);
    }
    return call_return(&call, out, unwrap(&call, images, along, is_column));
}

static bool is_product(dim_t product, dim_t a, dim_t b) {
    dim_t actual;
    return !__builtin_mul_overflow(a, b, &actual) && actual == product;
}

static Array *wrapped(Call *call, af_array in, Pair lengths, Pair taps, Pair strides, Pair paddings,
                      bool is_column) {
    CHECK(call, in, AF_ERR_ARG, "in is null");
    Array *windows = arg_array(call, in, "in");
    Shape dims = shape_of(lengths.n[0], lengths.n[1], windows->dims.n[2], windows->dims.n[3]);
    if (!REQUIRE(call, shape_fits(dims), AF_ERR_SIZE, "a result of %s is negative or too large",
                 shape_phrase(dims).text)) {
        return array_failed();
    }
    Windows along[2];
    for (int d = 0; d < 2; d++) {
        along[d] = windows_along(call, d, lengths.n[d], taps.n[d], strides.n[d], paddings.n[d], 1);
        check_padding(call, AF_ERR_SIZE, d, paddings.n[d]);
    }
    CHECK(call,
          is_product(windows->dims.n[!is_column], taps.n[0], taps.n[1]) &&
              is_product(windows->dims.n[is_column], along[0].count, along[1].count),
          AF_ERR_SIZE,
          "in is %s; it must have a %s of %lldx%lld taps for each of %lldx%lld windows",
          shape_phrase(windows->dims).text, is_column ? "column" : "row", taps.n[0], taps.n[1],
          along[0].count, along[1].count);
    return call->error ? array_failed() : wrap(call, windows, along, is_column);
}

af_err af_wrap(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx,
               dim_t sy, dim_t px, dim_t py, bool is_column) {
    Call call = call_begin(__func__);
    return call_return(&call, out,
                       wrapped(&call, in, (Pair){{ox, oy}}, (Pair){{wx, wy}}, (Pair){{sx, sy}},
                               (Pair){{px, py}}, is_column));
}

af_err af_wrap_v2(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx,
                  dim_t sy, dim_t px, dim_t py, bool is_column) {
    Call call = call_begin(__func__);
    return call_return_into(&call, out,
                            wrapped(&call, in, (Pair){{ox, oy}}, (Pair){{wx, wy}}, (Pair){{sx, sy}},
                                    (Pair){{px, py}}, is_column));
}
