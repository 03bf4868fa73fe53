/**
 * @file
 * Image processing and image files.
 */
#ifndef AF_IMAGE_H
#define AF_IMAGE_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

AFAPI af_err af_gradient(af_array *dx, af_array *dy, af_array in);
AFAPI af_err af_unwrap(af_array *out, af_array in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px,
                       dim_t py, bool is_column);
AFAPI af_err af_wrap(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx,
                     dim_t sy, dim_t px, dim_t py, bool is_column);
AFAPI af_err af_wrap_v2(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy,
                        dim_t sx, dim_t sy, dim_t px, dim_t py, bool is_column);
AFAPI af_err af_anisotropic_diffusion(af_array *out, af_array in, float timestep, float conductance,
                                      unsigned int iterations, af_flux_function fftype,
                                      af_diffusion_eq diffusion_kind);
AFAPI af_err af_bilateral(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma,
                          bool isColor);
AFAPI af_err af_canny(af_array *out, af_array in, af_canny_threshold threshold_type,
                      float low_threshold_ratio, float high_threshold_ratio,
                      unsigned int sobel_window, bool is_fast);
AFAPI af_err af_color_space(af_array *out, af_array image, af_cspace_t to, af_cspace_t from);
AFAPI af_err af_confidence_cc(af_array *out, af_array in, af_array seedx, af_array seedy,
                              unsigned int radius, unsigned int multiplier, int iter,
                              double segmented_value);
AFAPI af_err af_delete_image_memory(void *ptr);
AFAPI af_err af_dilate(af_array *out, af_array in, af_array mask);
AFAPI af_err af_dilate3(af_array *out, af_array in, af_array mask);
AFAPI af_err af_erode(af_array *out, af_array in, af_array mask);
AFAPI af_err af_erode3(af_array *out, af_array in, af_array mask);
AFAPI af_err af_gaussian_kernel(af_array *out, int rows, int cols, double sigma_r, double sigma_c);
AFAPI af_err af_gray2rgb(af_array *out, af_array in, float rFactor, float gFactor, float bFactor);
AFAPI af_err af_hist_equal(af_array *out, af_array in, af_array hist);
AFAPI af_err af_histogram(af_array *out, af_array in, unsigned int nbins, double minval,
                          double maxval);
AFAPI af_err af_hsv2rgb(af_array *out, af_array in);
AFAPI af_err af_inverse_deconv(af_array *out, af_array in, af_array psf, float gamma,
                               af_inverse_deconv_algo algo);
AFAPI af_err af_is_image_io_available(bool *out);
AFAPI af_err af_iterative_deconv(af_array *out, af_array in, af_array ker, unsigned int iterations,
                                 float relax_factor, af_iterative_deconv_algo algo);
AFAPI af_err af_load_image(af_array *out, const char *filename, bool isColor);
AFAPI af_err af_load_image_memory(af_array *out, const void *ptr);
AFAPI af_err af_load_image_native(af_array *out, const char *filename);
AFAPI af_err af_maxfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                        af_border_type edge_pad);
AFAPI af_err af_mean_shift(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma,
                           unsigned int iter, bool is_color);
AFAPI af_err af_minfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                        af_border_type edge_pad);
AFAPI af_err af_moments(af_array *out, af_array in, af_moment_type moment);
AFAPI af_err af_moments_all(double *out, af_array in, af_moment_type moment);
AFAPI af_err af_regions(af_array *out, af_array in, af_connectivity connectivity, af_dtype ty);
AFAPI af_err af_resize(af_array *out, af_array in, dim_t odim0, dim_t odim1, af_interp_type method);
AFAPI af_err af_rgb2gray(af_array *out, af_array in, float rPercent, float gPercent,
                         float bPercent);
AFAPI af_err af_rgb2hsv(af_array *out, af_array in);
AFAPI af_err af_rgb2ycbcr(af_array *out, af_array in, af_ycc_std standard);
AFAPI af_err af_rotate(af_array *out, af_array in, float theta, bool crop, af_interp_type method);
AFAPI af_err af_sat(af_array *out, af_array in);
AFAPI af_err af_save_image(const char *filename, af_array in);
AFAPI af_err af_save_image_memory(void **ptr, af_array in, af_image_format format);
AFAPI af_err af_save_image_native(const char *filename, af_array in);
AFAPI af_err af_scale(af_array *out, af_array in, float scale0, float scale1, dim_t odim0,
                      dim_t odim1, af_interp_type method);
AFAPI af_err af_skew(af_array *out, af_array in, float skew0, float skew1, dim_t odim0, dim_t odim1,
                     af_interp_type method, bool inverse);
AFAPI af_err af_sobel_operator(af_array *dx, af_array *dy, af_array img, unsigned int ker_size);
AFAPI af_err af_transform(af_array *out, af_array in, af_array transform, dim_t odim0, dim_t odim1,
                          af_interp_type method, bool inverse);
AFAPI af_err af_transform_coordinates(af_array *out, af_array tf, float d0, float d1);
AFAPI af_err af_transform_v2(af_array *out, af_array in, af_array transform, dim_t odim0,
                             dim_t odim1, af_interp_type method, bool inverse);
AFAPI af_err af_translate(af_array *out, af_array in, float trans0, float trans1, dim_t odim0,
                          dim_t odim1, af_interp_type method);
AFAPI af_err af_ycbcr2rgb(af_array *out, af_array in, af_ycc_std standard);

#ifdef __cplusplus
}
#endif

#endif
