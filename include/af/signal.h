/**
 * @file
 * Fourier transforms, convolution, filters and interpolation.
 */
#ifndef AF_SIGNAL_H
#define AF_SIGNAL_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

AFAPI af_err af_approx1(af_array *out, af_array in, af_array pos, af_interp_type method,
                        float off_grid);
AFAPI af_err af_approx1_uniform(af_array *out, af_array in, af_array pos, int interp_dim,
                                double idx_start, double idx_step, af_interp_type method,
                                float off_grid);
AFAPI af_err af_approx1_uniform_v2(af_array *out, af_array in, af_array pos, int interp_dim,
                                   double idx_start, double idx_step, af_interp_type method,
                                   float off_grid);
AFAPI af_err af_approx1_v2(af_array *out, af_array in, af_array pos, af_interp_type method,
                           float off_grid);
AFAPI af_err af_approx2(af_array *out, af_array in, af_array pos0, af_array pos1,
                        af_interp_type method, float off_grid);
AFAPI af_err af_approx2_uniform(af_array *out, af_array in, af_array pos0, int interp_dim0,
                                double idx_start_dim0, double idx_step_dim0, af_array pos1,
                                int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                                af_interp_type method, float off_grid);
AFAPI af_err af_approx2_uniform_v2(af_array *out, af_array in, af_array pos0, int interp_dim0,
                                   double idx_start_dim0, double idx_step_dim0, af_array pos1,
                                   int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                                   af_interp_type method, float off_grid);
AFAPI af_err af_approx2_v2(af_array *out, af_array in, af_array pos0, af_array pos1,
                           af_interp_type method, float off_grid);
AFAPI af_err af_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve2_nn(af_array *out, af_array signal, af_array filter,
                             unsigned int stride_dims, const dim_t *strides,
                             unsigned int padding_dims, const dim_t *paddings,
                             unsigned int dilation_dims, const dim_t *dilations);
AFAPI af_err af_convolve2_sep(af_array *out, af_array col_filter, af_array row_filter,
                              af_array signal, af_conv_mode mode);
AFAPI af_err af_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_fft(af_array *out, af_array in, double norm_factor, dim_t odim0);
AFAPI af_err af_fft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1);
AFAPI af_err af_fft2_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);
AFAPI af_err af_fft2_inplace(af_array in, double norm_factor);
AFAPI af_err af_fft2_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1);
AFAPI af_err af_fft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1,
                     dim_t odim2);
AFAPI af_err af_fft3_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);
AFAPI af_err af_fft3_inplace(af_array in, double norm_factor);
AFAPI af_err af_fft3_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1,
                         dim_t pad2);
AFAPI af_err af_fft_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);
AFAPI af_err af_fft_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode);
AFAPI af_err af_fft_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode);
AFAPI af_err af_fft_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode);
AFAPI af_err af_fft_inplace(af_array in, double norm_factor);
AFAPI af_err af_fft_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0);
AFAPI af_err af_fir(af_array *y, af_array b, af_array x);
AFAPI af_err af_ifft(af_array *out, af_array in, double norm_factor, dim_t odim0);
AFAPI af_err af_ifft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1);
AFAPI af_err af_ifft2_inplace(af_array in, double norm_factor);
AFAPI af_err af_ifft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1,
                      dim_t odim2);
AFAPI af_err af_ifft3_inplace(af_array in, double norm_factor);
AFAPI af_err af_ifft_inplace(af_array in, double norm_factor);
AFAPI af_err af_iir(af_array *y, af_array b, af_array a, af_array x);
AFAPI af_err af_set_fft_plan_cache_size(size_t cache_size);
AFAPI af_err af_medfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                        af_border_type edge_pad);
AFAPI af_err af_medfilt1(af_array *out, af_array in, dim_t wind_width, af_border_type edge_pad);
AFAPI af_err af_medfilt2(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                         af_border_type edge_pad);

#ifdef __cplusplus
}
#endif

#endif
