// Convolution, and FIR and IIR filters.
#include "api/c/results.h"
#include "ops/signal/convolve_types.h"
#include "ops/signal/iir.h"

static ConvolvePart arg_mode(Call *call, af_conv_mode mode) {
    CHECK(call, mode == AF_CONV_DEFAULT || mode == AF_CONV_EXPAND, AF_ERR_ARG,
          "mode is %d, which is not an af_conv_mode", mode);
    return mode == AF_CONV_EXPAND ? CONVOLVE_FULL : CONVOLVE_SAME;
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
    return call_return(&call, out, convolve_separable_any_types(&call, x, along_0, along_1, part));
}

af_err af_fir(af_array *y, af_array b, af_array x) {
    Call call = call_begin(__func__);
    Array *taps = arg_array(&call, b, "b");
    Array *signal = arg_array(&call, x, "x");
    return call_return(&call, y,
                       convolve_any_types(&call, signal, taps, 1, CONVOLVE_CAUSAL, AF_CONV_AUTO));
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
    return call_return(&call, y, iir_filter(&call, forward, back, signal));
}
