// Convolution, and FIR and IIR filters.
#include "ops/signal/convolve.h"
#include "api/c/results.h"
#include "backend/kernels/signal/iir.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

static ConvolvePart arg_mode(Call *call, af_conv_mode mode) {
    CHECK(call, mode == AF_CONV_DEFAULT || mode == AF_CONV_EXPAND, AF_ERR_ARG,
          "mode is %d, which is not an af_conv_mode", mode);
    return mode == AF_CONV_EXPAND ? CONVOLVE_FULL : CONVOLVE_SAME;
}

static bool is_whole(af_dtype type) { return !type_is(type, KIND_FLOATING); }

// The signal's type, unless that would drop an imaginary part.
static af_dtype result_type(af_dtype signal, af_dtype filter) {
    return type_is(filter, KIND_COMPLEX) ? type_complex(signal) : signal;
}

// What the sums are held in. Integers get a type that holds them exactly, where there is one.
static af_dtype working_type(const Call *call, af_dtype signal, af_dtype filter,
                             af_conv_domain domain) {
    af_dtype type = result_type(signal, filter);
    if (!is_whole(type)) return type_computed(type);
    bool has_double = backend_device(call->device)->has_double;
    if (domain != AF_CONV_FREQ && is_whole(filter) && (type_size(type) == 8 || !has_double)) {
        return u64;
    }
    return has_double && (is_whole(filter) || type_size(type) >= 4) ? f64 : f32;
}

// Integers wrap. A spectrum gives whole numbers only nearly, so those are rounded.
static Array *narrowed(Call *call, Array *sums, af_dtype type, bool rounded) {
    if (is_whole(type) && !is_whole(sums->type)) {
        if (rounded) sums = unary(call, OP_ROUND, sums);
        if (type != u64) sums = cast(call, sums, s64);
    }
    return cast(call, sums, type);
}

static Array *convolve_any_types(Call *call, Array *signal, Array *filter, int rank,
                                 ConvolvePart part, af_conv_domain domain) {
    if (!array_elements(signal) || !array_elements(filter)) return signal;
    af_dtype type = result_type(signal->type, filter->type);
    af_dtype working = working_type(call, signal->type, filter->type, domain);
    // Whether fractions are cut off or rounded must not depend on the automatic choice.
    if (domain == AF_CONV_AUTO && is_whole(type) && (working == u64 || !is_whole(filter->type))) {
        domain = AF_CONV_SPATIAL;
    }
    Array *sums = convolve(call, cast(call, signal, working), cast(call, filter, working), rank,
                           part, domain);
    return narrowed(call, sums, type, domain != AF_CONV_SPATIAL);
}

static af_err convolve_handles(const char *name, af_array *out, af_array signal, af_array filter,
                               int rank, bool lower_rank, af_conv_mode mode,
                               af_conv_domain domain) {
    Call call = call_begin(name);
    Array *x = arg_array(&call, signal, "signal");
    Array *f = arg_array(&call, filter, "filter");
    ConvolvePart part = arg_mode(&call, mode);
    CHECK(&call, (unsigned)domain <= AF_CONV_FREQ, AF_ERR_ARG,
          "domain is %d, which is not an af_conv_domain", domain);
    if (lower_rank) rank = MINIMUM(rank, MINIMUM(shape_rank(x->dims), shape_rank(f->dims)));
    return call_return(&call, out, convolve_any_types(&call, x, f, rank, part, domain));
}

af_err af_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                    af_conv_domain domain) {
    return convolve_handles(__func__, out, signal, filter, 1, true, mode, domain);
}

af_err af_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                    af_conv_domain domain) {
    return convolve_handles(__func__, out, signal, filter, 2, true, mode, domain);
}

af_err af_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                    af_conv_domain domain) {
    return convolve_handles(__func__, out, signal, filter, 3, true, mode, domain);
}

af_err af_fft_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode) {
    return convolve_handles(__func__, out, signal, filter, 1, false, mode, AF_CONV_FREQ);
}

af_err af_fft_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode) {
    return convolve_handles(__func__, out, signal, filter, 2, false, mode, AF_CONV_FREQ);
}

af_err af_fft_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode) {
    return convolve_handles(__func__, out, signal, filter, 3, false, mode, AF_CONV_FREQ);
}

static Array *arg_taps(Call *call, af_array handle, const char *name) {
    Array *taps = arg_array(call, handle, name);
    CHECK(call, array_elements(taps) && shape_is_line(taps->dims), AF_ERR_ARG,
          "%s is %s; it must be a vector that is not empty", name, shape_phrase(taps->dims).text);
    return taps;
}

af_err af_convolve2_sep(af_array *out, af_array col_filter, af_array row_filter, af_array signal,
                        af_conv_mode mode) {
    Call call = call_begin(__func__);
    Array *along_0 = arg_taps(&call, col_filter, "col_filter");
    Array *along_1 = arg_taps(&call, row_filter, "row_filter");
    Array *x = arg_array(&call, signal, "signal");
    ConvolvePart part = arg_mode(&call, mode);
    CHECK(&call, shape_rank(x->dims) != 1, AF_ERR_ARG,
          "signal is %s; it must have at least 2 dimensions", shape_phrase(x->dims).text);
    if (call.error || !array_elements(x)) return call_return(&call, out, x);
    af_dtype filter = type_common(along_0->type, along_1->type);
    af_dtype working = working_type(&call, x->type, filter, AF_CONV_SPATIAL);
    Array *sums = convolve_separable(&call, cast(&call, x, working), cast(&call, along_0, working),
                                     cast(&call, along_1, working), part);
    return call_return(&call, out, narrowed(&call, sums, result_type(x->type, filter), false));
}

af_err af_fir(af_array *y, af_array b, af_array x) {
    Call call = call_begin(__func__);
    Array *taps = arg_array(&call, b, "b");
    Array *signal = arg_array(&call, x, "x");
    return call_return(&call, y,
                       convolve_any_types(&call, signal, taps, 1, CONVOLVE_CAUSAL, AF_CONV_AUTO));
}

static Array *filter_recursively(Call *call, Array *b, Array *a, Array *x) {
    Array *leading = slice(call, a, 0, 0, 1, 1);
    b = divide(call, b, leading);
    a = evaluate(call, divide(call, a, leading));
    // Feedback would magnify the errors of a spectrum, which are relative to the largest element.
    dim_t order = a->dims.n[0] - 1;
    Array *y = convolve(call, x, b, 1, CONVOLVE_CAUSAL, order ? AF_CONV_SPATIAL : AF_CONV_AUTO);
    if (call->error || !order) return y;
    IirParameters parameters = {a->layout.strides, y->dims.n[0], order};
    for (int d = 1; d < AF_MAX_DIMS; d++) {
        if (a->dims.n[d] == 1) parameters.coefficient_strides.n[d] = 0;
    }
    Shape lines = shape_of(y->dims.n[1], y->dims.n[2], y->dims.n[3], 1);
    LAUNCH(call, launch_of(&kernel_iir, y->type, lines, 8 * y->dims.n[0]), parameters, y, a);
    return y;
}

af_err af_iir(af_array *y, af_array b, af_array a, af_array x) {
    Call call = call_begin(__func__);
    Array *forward = arg_array(&call, b, "b");
    Array *back = arg_array(&call, a, "a");
    Array *signal = arg_typed(&call, x, "x", KIND_FLOATING);
    check_same_type(&call, AF_ERR_ARG, forward, "b", signal, "x");
    check_same_type(&call, AF_ERR_ARG, back, "a", signal, "x");
    if (!array_elements(signal)) return call_return(&call, y, signal);
    CHECK(&call, array_elements(forward) && array_elements(back), AF_ERR_ARG,
          "b is %s and a is %s; neither may be empty", shape_phrase(forward->dims).text,
          shape_phrase(back->dims).text);
    for (int d = 1; d < AF_MAX_DIMS; d++) {
        dim_t m = forward->dims.n[d], n = back->dims.n[d];
        CHECK(&call, m == n || m == 1 || n == 1, AF_ERR_ARG,
              "b is %s and a is %s; along dimension %d they must be equal, or one must be 1",
              shape_phrase(forward->dims).text, shape_phrase(back->dims).text, d);
    }
    af_dtype type = type_computed(signal->type);
    Array *result = filter_recursively(&call, cast(&call, forward, type), cast(&call, back, type),
                                       cast(&call, signal, type));
    return call_return(&call, y, cast(&call, result, signal->type));
}
