/**
 * @file
 * Transforms, convolutions, filters and interpolation. See af/signal.h and af/ml.h.
 */
#ifndef AF_CPP_SIGNAL_HPP
#define AF_CPP_SIGNAL_HPP

namespace af {

inline array approx1(const array &in, const array &positions, interpType method = AF_INTERP_LINEAR,
                     float off_grid = 0) {
    return af_detail::make(af_approx1, in, positions, method, off_grid);
}
inline array approx1(const array &in, const array &positions, int dim, double start, double step,
                     interpType method = AF_INTERP_LINEAR, float off_grid = 0) {
    return af_detail::make(af_approx1_uniform, in, positions, dim, start, step, method, off_grid);
}
inline array approx2(const array &in, const array &positions0, const array &positions1,
                     interpType method = AF_INTERP_LINEAR, float off_grid = 0) {
    return af_detail::make(af_approx2, in, positions0, positions1, method, off_grid);
}
inline array approx2(const array &in, const array &positions0, int dim0, double start0,
                     double step0, const array &positions1, int dim1, double start1, double step1,
                     interpType method = AF_INTERP_LINEAR, float off_grid = 0) {
    return af_detail::make(af_approx2_uniform, in, positions0, dim0, start0, step0, positions1,
                           dim1, start1, step1, method, off_grid);
}

inline array fftNorm(const array &in, double factor, dim_t n0 = 0) {
    return af_detail::make(af_fft, in, factor, n0);
}
inline array fft2Norm(const array &in, double factor, dim_t n0 = 0, dim_t n1 = 0) {
    return af_detail::make(af_fft2, in, factor, n0, n1);
}
inline array fft3Norm(const array &in, double factor, dim_t n0 = 0, dim_t n1 = 0, dim_t n2 = 0) {
    return af_detail::make(af_fft3, in, factor, n0, n1, n2);
}
inline array ifftNorm(const array &in, double factor, dim_t n0 = 0) {
    return af_detail::make(af_ifft, in, factor, n0);
}
inline array ifft2Norm(const array &in, double factor, dim_t n0 = 0, dim_t n1 = 0) {
    return af_detail::make(af_ifft2, in, factor, n0, n1);
}
inline array ifft3Norm(const array &in, double factor, dim_t n0 = 0, dim_t n1 = 0, dim_t n2 = 0) {
    return af_detail::make(af_ifft3, in, factor, n0, n1, n2);
}

namespace af_detail {

// 1 over the length of a transform, in which an extent of 0 stands for the input's.
inline double inverse_factor(const array &in, const dim4 &lengths) {
    double length = 1;
    for (unsigned d = 0; d < 3; d++)
        length *= static_cast<double>(lengths[d] ? lengths[d] : in.dims(d));
    return length > 0 ? 1 / length : 1;
}

} // namespace af_detail

inline array fft(const array &in, dim_t n0 = 0) { return fftNorm(in, 1, n0); }
inline array fft2(const array &in, dim_t n0 = 0, dim_t n1 = 0) { return fft2Norm(in, 1, n0, n1); }
inline array fft3(const array &in, dim_t n0 = 0, dim_t n1 = 0, dim_t n2 = 0) {
    return fft3Norm(in, 1, n0, n1, n2);
}

/** These three divide by the length, and so undo fft(), fft2() and fft3(). */
inline array ifft(const array &in, dim_t n0 = 0) {
    return ifftNorm(in, af_detail::inverse_factor(in, dim4(n0)), n0);
}
inline array ifft2(const array &in, dim_t n0 = 0, dim_t n1 = 0) {
    return ifft2Norm(in, af_detail::inverse_factor(in, dim4(n0, n1)), n0, n1);
}
inline array ifft3(const array &in, dim_t n0 = 0, dim_t n1 = 0, dim_t n2 = 0) {
    return ifft3Norm(in, af_detail::inverse_factor(in, dim4(n0, n1, n2)), n0, n1, n2);
}

inline void fftInPlace(array &in, double factor = 1) {
    af_detail::call(af_fft_inplace, in, factor);
}
inline void fft2InPlace(array &in, double factor = 1) {
    af_detail::call(af_fft2_inplace, in, factor);
}
inline void fft3InPlace(array &in, double factor = 1) {
    af_detail::call(af_fft3_inplace, in, factor);
}

/** These three divide by the length as well. */
inline void ifftInPlace(array &in, double factor = 1) {
    af_detail::call(af_ifft_inplace, in, factor * af_detail::inverse_factor(in, dim4(0)));
}
inline void ifft2InPlace(array &in, double factor = 1) {
    af_detail::call(af_ifft2_inplace, in, factor * af_detail::inverse_factor(in, dim4(0, 0)));
}
inline void ifft3InPlace(array &in, double factor = 1) {
    af_detail::call(af_ifft3_inplace, in, factor * af_detail::inverse_factor(in, dim4(0, 0, 0)));
}

/** A transform over as many dimensions as `in` has, up to three. */
inline array dft(const array &in, double factor, const dim4 &n) {
    const unsigned rank = in.numdims();
    return rank < 2    ? fftNorm(in, factor, n[0])
           : rank == 2 ? fft2Norm(in, factor, n[0], n[1])
                       : fft3Norm(in, factor, n[0], n[1], n[2]);
}
inline array dft(const array &in, const dim4 &n) { return dft(in, 1, n); }
inline array dft(const array &in) { return dft(in, dim4()); }

/** The inverse of dft(), which does not divide by the length. */
inline array idft(const array &in, double factor, const dim4 &n) {
    const unsigned rank = in.numdims();
    return rank < 2    ? ifftNorm(in, factor, n[0])
           : rank == 2 ? ifft2Norm(in, factor, n[0], n[1])
                       : ifft3Norm(in, factor, n[0], n[1], n[2]);
}
inline array idft(const array &in, const dim4 &n) { return idft(in, 1, n); }
inline array idft(const array &in) { return idft(in, dim4()); }

/** A `factor` of 0 means 1. */
template <int rank> array fftR2C(const array &in, const dim4 &n, double factor = 1) {
    static_assert(rank >= 1 && rank <= 3, "a transform has one to three dimensions");
    if (factor == 0) factor = 1;
    return rank == 1   ? af_detail::make(af_fft_r2c, in, factor, n[0])
           : rank == 2 ? af_detail::make(af_fft2_r2c, in, factor, n[0], n[1])
                       : af_detail::make(af_fft3_r2c, in, factor, n[0], n[1], n[2]);
}
template <int rank> array fftR2C(const array &in, double factor = 1) {
    return fftR2C<rank>(in, in.dims(), factor);
}

/** A `factor` of 0 divides by the length. */
template <int rank> array fftC2R(const array &in, bool is_odd = false, double factor = 1) {
    static_assert(rank >= 1 && rank <= 3, "a transform has one to three dimensions");
    if (factor == 0)
        factor =
            af_detail::inverse_factor(in, dim4(2 * (in.dims(0) - 1) + is_odd, rank < 2, rank < 3));
    return af_detail::make(rank == 1   ? af_fft_c2r
                           : rank == 2 ? af_fft2_c2r
                                       : af_fft3_c2r,
                           in, factor, is_odd);
}

inline void setFFTPlanCacheSize(size_t plans) {
    af_detail::call(af_set_fft_plan_cache_size, plans);
}

inline array convolve1(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                       convDomain domain = AF_CONV_AUTO) {
    return af_detail::make(af_convolve1, signal, filter, mode, domain);
}
inline array convolve2(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                       convDomain domain = AF_CONV_AUTO) {
    return af_detail::make(af_convolve2, signal, filter, mode, domain);
}
inline array convolve3(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                       convDomain domain = AF_CONV_AUTO) {
    return af_detail::make(af_convolve3, signal, filter, mode, domain);
}
inline array fftConvolve1(const array &signal, const array &filter,
                          convMode mode = AF_CONV_DEFAULT) {
    return af_detail::make(af_fft_convolve1, signal, filter, mode);
}
inline array fftConvolve2(const array &signal, const array &filter,
                          convMode mode = AF_CONV_DEFAULT) {
    return af_detail::make(af_fft_convolve2, signal, filter, mode);
}
inline array fftConvolve3(const array &signal, const array &filter,
                          convMode mode = AF_CONV_DEFAULT) {
    return af_detail::make(af_fft_convolve3, signal, filter, mode);
}

namespace af_detail {

template <typename Function>
Function for_lower_rank(const array &a, const array &b, Function one, Function two,
                        Function three) {
    const unsigned first = a.numdims(), second = b.numdims(),
                   rank = first < second ? first : second;
    return rank < 2 ? one : rank == 2 ? two : three;
}

} // namespace af_detail

/** Over as many dimensions as both arguments have; the others are a batch. */
inline array convolve(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO) {
    return af_detail::for_lower_rank(signal, filter, convolve1, convolve2,
                                     convolve3)(signal, filter, mode, domain);
}
inline array fftConvolve(const array &signal, const array &filter,
                         convMode mode = AF_CONV_DEFAULT) {
    return af_detail::for_lower_rank(signal, filter, fftConvolve1, fftConvolve2,
                                     fftConvolve3)(signal, filter, mode);
}
inline array convolve(const array &column_filter, const array &row_filter, const array &signal,
                      convMode mode = AF_CONV_DEFAULT) {
    return af_detail::make(af_convolve2_sep, column_filter, row_filter, signal, mode);
}

inline array convolve2NN(const array &signal, const array &filter, const dim4 &stride,
                         const dim4 &padding, const dim4 &dilation) {
    return af_detail::make(af_convolve2_nn, signal, filter, 2U, stride.get(), 2U, padding.get(), 2U,
                           dilation.get());
}
inline array convolve2GradientNN(const array &gradient, const array &signal, const array &filter,
                                 const array &output, const dim4 &stride, const dim4 &padding,
                                 const dim4 &dilation, convGradientType which) {
    return af_detail::make(af_convolve2_gradient_nn, gradient, signal, filter, output, 2U,
                           stride.get(), 2U, padding.get(), 2U, dilation.get(), which);
}

inline array fir(const array &b, const array &x) { return af_detail::make(af_fir, b, x); }
inline array iir(const array &b, const array &a, const array &x) {
    return af_detail::make(af_iir, b, a, x);
}
inline array medfilt(const array &in, dim_t length = 3, dim_t width = 3,
                     borderType border = AF_PAD_ZERO) {
    return af_detail::make(af_medfilt, in, length, width, border);
}
inline array medfilt1(const array &in, dim_t width = 3, borderType border = AF_PAD_ZERO) {
    return af_detail::make(af_medfilt1, in, width, border);
}
inline array medfilt2(const array &in, dim_t length = 3, dim_t width = 3,
                      borderType border = AF_PAD_ZERO) {
    return af_detail::make(af_medfilt2, in, length, width, border);
}

} // namespace af

#endif
