/**
 * @file
 * Fourier transforms, convolution, filters and interpolation.
 */
#include <af/cxx.h>

#ifndef AF_SIGNAL_H
#define AF_SIGNAL_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Samples `in` at the positions `pos` along dimension 0, where element i lies at i. `in` is of a
 * floating-point type and `pos` real, of the same precision. Along the other dimensions `pos`
 * matches `in` or is 1. A position outside the grid, or NaN, gives `off_grid`. The methods that
 * start with BI are for af_approx2().
 */
AFAPI af_err af_approx1(af_array *out, af_array in, af_array pos, af_interp_type method,
                        float off_grid);

/** af_approx1() along `interp_dim`, where element i lies at `idx_start + i * idx_step`. */
AFAPI af_err af_approx1_uniform(af_array *out, af_array in, af_array pos, int interp_dim,
                                double idx_start, double idx_step, af_interp_type method,
                                float off_grid);

/** af_approx1_uniform() that writes to `*out`, unless that is null. It must fit the result. */
AFAPI af_err af_approx1_uniform_v2(af_array *out, af_array in, af_array pos, int interp_dim,
                                   double idx_start, double idx_step, af_interp_type method,
                                   float off_grid);

/** af_approx1() that writes to `*out`, unless that is null. It must fit the result. */
AFAPI af_err af_approx1_v2(af_array *out, af_array in, af_array pos, af_interp_type method,
                           float off_grid);

/**
 * af_approx1() in two dimensions, by any method. `pos0` and `pos1` have one shape, and hold each
 * point's position along dimensions 0 and 1.
 */
AFAPI af_err af_approx2(af_array *out, af_array in, af_array pos0, af_array pos1,
                        af_interp_type method, float off_grid);

/** af_approx2() along any two dimensions, each with a grid as in af_approx1_uniform(). */
AFAPI af_err af_approx2_uniform(af_array *out, af_array in, af_array pos0, int interp_dim0,
                                double idx_start_dim0, double idx_step_dim0, af_array pos1,
                                int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                                af_interp_type method, float off_grid);

/** af_approx2_uniform() that writes to `*out`, unless that is null. It must fit the result. */
AFAPI af_err af_approx2_uniform_v2(af_array *out, af_array in, af_array pos0, int interp_dim0,
                                   double idx_start_dim0, double idx_step_dim0, af_array pos1,
                                   int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                                   af_interp_type method, float off_grid);

/** af_approx2() that writes to `*out`, unless that is null. It must fit the result. */
AFAPI af_err af_approx2_v2(af_array *out, af_array in, af_array pos0, af_array pos1,
                           af_interp_type method, float off_grid);

/**
 * Convolves along dimension 0, with zeros outside the signal. Other dimensions are batches, along
 * which signal and filter are equal or one is 1. For a filter of k, AF_CONV_EXPAND gives k - 1 more
 * elements than the signal has, and AF_CONV_DEFAULT as many, from position k / 2 of those. The
 * result has the signal's type, or is complex if the filter is. AF_CONV_AUTO takes the faster
 * domain. If either array is empty, the result is the signal.
 */
AFAPI af_err af_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);

/** af_convolve1() over dimensions 0 and 1. If either array has only one, it is af_convolve1(). */
AFAPI af_err af_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);

/**
 * A network's layer, in f16, f32 or f64. The signal is W x H x channels x images, the filter w x h
 * x channels x filters, and the result W' x H' x filters x images, where W' is `(W + 2 * padding -
 * (w - 1) * dilation - 1) / stride + 1`. The filter is flipped. Give each setting for dimensions 0
 * and 1; a missing second value is 1.
 */
AFAPI af_err af_convolve2_nn(af_array *out, af_array signal, af_array filter,
                             unsigned int stride_dims, const dim_t *strides,
                             unsigned int padding_dims, const dim_t *paddings,
                             unsigned int dilation_dims, const dim_t *dilations);

/**
 * Convolves each matrix of `signal` with one vector along dimension 0 (`col_filter`) and another
 * along dimension 1. Types and modes are as in af_convolve1().
 */
AFAPI af_err af_convolve2_sep(af_array *out, af_array col_filter, af_array row_filter,
                              af_array signal, af_conv_mode mode);

/** af_convolve1() over dimensions 0 to 2. If either array has fewer, it is af_convolve2(). */
AFAPI af_err af_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);

/**
 * The discrete Fourier transform along dimension 0, times `norm_factor`; other dimensions are
 * batches. `in` is of a floating-point type, and is first cut or padded with zeros to `odim0`,
 * unless that is 0. Any length will do. The result is c32, or c64 for double precision.
 */
AFAPI af_err af_fft(af_array *out, af_array in, double norm_factor, dim_t odim0);

/** af_fft() over dimensions 0 and 1. AF_ERR_SIZE if `in` has only one. */
AFAPI af_err af_fft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1);

/** af_fft_c2r() over dimensions 0 and 1. */
AFAPI af_err af_fft2_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);

/** af_fft2() of a complex array, which replaces the value of the handle `in`. */
AFAPI af_err af_fft2_inplace(af_array in, double norm_factor);

/** af_fft_r2c() over dimensions 0 and 1. Only dimension 0 is halved. */
AFAPI af_err af_fft2_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1);

/** af_fft() over dimensions 0 to 2. AF_ERR_SIZE if `in` has fewer. */
AFAPI af_err af_fft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1,
                     dim_t odim2);

/** af_fft_c2r() over dimensions 0 to 2. */
AFAPI af_err af_fft3_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);

/** af_fft3() of a complex array, which replaces the value of the handle `in`. */
AFAPI af_err af_fft3_inplace(af_array in, double norm_factor);

/** af_fft_r2c() over dimensions 0 to 2. Only dimension 0 is halved. */
AFAPI af_err af_fft3_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1,
                         dim_t pad2);

/**
 * The inverse of af_fft_r2c(), times `norm_factor`. From n complex rows it gives 2 * (n - 1) real
 * ones, and one more if `is_odd`.
 */
AFAPI af_err af_fft_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);

/** af_convolve1() with AF_CONV_FREQ. */
AFAPI af_err af_fft_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode);

/** Convolves over dimensions 0 and 1 in the frequency domain. See af_convolve1(). */
AFAPI af_err af_fft_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode);

/** Convolves over dimensions 0 to 2 in the frequency domain. See af_convolve1(). */
AFAPI af_err af_fft_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode);

/** af_fft() of a complex array, which replaces the value of the handle `in`. */
AFAPI af_err af_fft_inplace(af_array in, double norm_factor);

/** The first n / 2 + 1 rows of af_fft() of a real array of n rows, which determine the rest. */
AFAPI af_err af_fft_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0);

/**
 * Filters along dimension 0: y[n] is the sum of `b[k] * x[n - k]`. Types and batches are as in
 * af_convolve1().
 */
AFAPI af_err af_fir(af_array *y, af_array b, af_array x);

/** The inverse of af_fft(), if `norm_factor` is 1 over the length: nothing else scales it. */
AFAPI af_err af_ifft(af_array *out, af_array in, double norm_factor, dim_t odim0);

/** af_ifft() over dimensions 0 and 1. AF_ERR_SIZE if `in` has only one. */
AFAPI af_err af_ifft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1);

/** af_ifft2() of a complex array, which replaces the value of the handle `in`. */
AFAPI af_err af_ifft2_inplace(af_array in, double norm_factor);

/** af_ifft() over dimensions 0 to 2. AF_ERR_SIZE if `in` has fewer. */
AFAPI af_err af_ifft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1,
                      dim_t odim2);

/** af_ifft3() of a complex array, which replaces the value of the handle `in`. */
AFAPI af_err af_ifft3_inplace(af_array in, double norm_factor);

/** af_ifft() of a complex array, which replaces the value of the handle `in`. */
AFAPI af_err af_ifft_inplace(af_array in, double norm_factor);

/**
 * Filters along dimension 0, from rest: the sum of `a[k] * y[n-k]` is that of `b[k] * x[n-k]`. All
 * three have one floating-point type. Along other dimensions each is a batch, or 1.
 */
AFAPI af_err af_iir(af_array *y, af_array b, af_array a, af_array x);

/**
 * Sets how many FFT plans the active backend keeps, for all threads; 32 at first, and 0 for none.
 */
AFAPI af_err af_set_fft_plan_cache_size(size_t cache_size);

/** The same as af_medfilt2(). */
AFAPI af_err af_medfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                        af_border_type edge_pad);

/**
 * The median of a window of `wind_width` elements along dimension 0, centred on each element of a
 * real array. `edge_pad` says what lies outside it.
 */
AFAPI af_err af_medfilt1(af_array *out, af_array in, dim_t wind_width, af_border_type edge_pad);

/**
 * The median of a window of `wind_length` by `wind_width` over dimensions 0 and 1, centred on each
 * element of a real array. `edge_pad` says what lies outside it.
 */
AFAPI af_err af_medfilt2(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                         af_border_type edge_pad);

#ifdef __cplusplus
}
#endif

#endif
