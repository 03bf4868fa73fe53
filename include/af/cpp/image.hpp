/**
 * @file
 * Pictures. See af/image.h.
 */
#ifndef AF_CPP_IMAGE_HPP
#define AF_CPP_IMAGE_HPP

namespace af {

inline bool isImageIOAvailable() { return af_detail::get(af_is_image_io_available); }
inline array loadImage(const char *filename, bool is_color = false) {
    return af_detail::make(af_load_image, filename, is_color);
}
inline array loadImageNative(const char *filename) {
    return af_detail::make(af_load_image_native, filename);
}
inline array loadImageMem(const void *memory) {
    return af_detail::make(af_load_image_memory, memory);
}
inline void saveImage(const char *filename, const array &in) {
    af_detail::call(af_save_image, filename, in);
}
inline void saveImageNative(const char *filename, const array &in) {
    af_detail::call(af_save_image_native, filename, in);
}
inline void *saveImageMem(const array &in, imageFormat format = AF_FIF_PNG) {
    return af_detail::get(af_save_image_memory, in, format);
}
inline void deleteImageMem(void *memory) { af_detail::call(af_delete_image_memory, memory); }

inline array resize(const array &in, dim_t rows, dim_t columns,
                    interpType method = AF_INTERP_NEAREST) {
    return af_detail::make(af_resize, in, rows, columns, method);
}
inline array resize(float scale0, float scale1, const array &in,
                    interpType method = AF_INTERP_NEAREST) {
    return resize(in, static_cast<dim_t>(static_cast<float>(in.dims(0)) * scale0),
                  static_cast<dim_t>(static_cast<float>(in.dims(1)) * scale1), method);
}
inline array resize(float factor, const array &in, interpType method = AF_INTERP_NEAREST) {
    return resize(factor, factor, in, method);
}
inline array rotate(const array &in, float theta, bool crop = true,
                    interpType method = AF_INTERP_NEAREST) {
    return af_detail::make(af_rotate, in, theta, crop, method);
}
inline array transform(const array &in, const array &matrix, dim_t rows = 0, dim_t columns = 0,
                       interpType method = AF_INTERP_NEAREST, bool is_inverse = true) {
    return af_detail::make(af_transform, in, matrix, rows, columns, method, is_inverse);
}
inline array transformCoordinates(const array &matrix, float d0, float d1) {
    return af_detail::make(af_transform_coordinates, matrix, d0, d1);
}
inline array translate(const array &in, float by0, float by1, dim_t rows = 0, dim_t columns = 0,
                       interpType method = AF_INTERP_NEAREST) {
    return af_detail::make(af_translate, in, by0, by1, rows, columns, method);
}
inline array scale(const array &in, float by0, float by1, dim_t rows = 0, dim_t columns = 0,
                   interpType method = AF_INTERP_NEAREST) {
    return af_detail::make(af_scale, in, by0, by1, rows, columns, method);
}
inline array skew(const array &in, float by0, float by1, dim_t rows = 0, dim_t columns = 0,
                  bool is_inverse = true, interpType method = AF_INTERP_NEAREST) {
    return af_detail::make(af_skew, in, by0, by1, rows, columns, method, is_inverse);
}
inline array unwrap(const array &in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px = 0,
                    dim_t py = 0, bool is_column = true) {
    return af_detail::make(af_unwrap, in, wx, wy, sx, sy, px, py, is_column);
}
inline array wrap(const array &in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx, dim_t sy,
                  dim_t px = 0, dim_t py = 0, bool is_column = true) {
    return af_detail::make(af_wrap, in, ox, oy, wx, wy, sx, sy, px, py, is_column);
}

inline array dilate(const array &in, const array &mask) {
    return af_detail::make(af_dilate, in, mask);
}
inline array dilate3(const array &in, const array &mask) {
    return af_detail::make(af_dilate3, in, mask);
}
inline array erode(const array &in, const array &mask) {
    return af_detail::make(af_erode, in, mask);
}
inline array erode3(const array &in, const array &mask) {
    return af_detail::make(af_erode3, in, mask);
}
inline array minfilt(const array &in, dim_t length = 3, dim_t width = 3,
                     borderType border = AF_PAD_ZERO) {
    return af_detail::make(af_minfilt, in, length, width, border);
}
inline array maxfilt(const array &in, dim_t length = 3, dim_t width = 3,
                     borderType border = AF_PAD_ZERO) {
    return af_detail::make(af_maxfilt, in, length, width, border);
}
inline array bilateral(const array &in, float spatial_sigma, float chromatic_sigma,
                       bool is_color = false) {
    return af_detail::make(af_bilateral, in, spatial_sigma, chromatic_sigma, is_color);
}
inline array meanShift(const array &in, float spatial_sigma, float chromatic_sigma,
                       unsigned iterations, bool is_color = false) {
    return af_detail::make(af_mean_shift, in, spatial_sigma, chromatic_sigma, iterations, is_color);
}
inline array anisotropicDiffusion(const array &in, float timestep, float conductance,
                                  unsigned iterations, fluxFunction flux = AF_FLUX_EXPONENTIAL,
                                  diffusionEq equation = AF_DIFFUSION_GRAD) {
    return af_detail::make(af_anisotropic_diffusion, in, timestep, conductance, iterations, flux,
                           equation);
}
inline array gaussianKernel(int rows, int columns, double row_sigma = 0, double column_sigma = 0) {
    return af_detail::make(af_gaussian_kernel, rows, columns, row_sigma, column_sigma);
}
inline array iterativeDeconv(const array &in, const array &kernel, unsigned iterations,
                             float relaxation, iterativeDeconvAlgo method) {
    return af_detail::make(af_iterative_deconv, in, kernel, iterations, relaxation, method);
}
inline array inverseDeconv(const array &in, const array &kernel, float gamma,
                           inverseDeconvAlgo method) {
    return af_detail::make(af_inverse_deconv, in, kernel, gamma, method);
}

inline void grad(array &dx, array &dy, const array &in) {
    af_detail::call(af_gradient, af_detail::into(dx), af_detail::into(dy), in);
}
inline void sobel(array &dx, array &dy, const array &in, unsigned size = 3) {
    af_detail::call(af_sobel_operator, af_detail::into(dx), af_detail::into(dy), in, size);
}

/** The size of the gradient: in the 1-norm if `is_fast`, and otherwise in the 2-norm. */
inline array sobel(const array &in, unsigned size = 3, bool is_fast = false) {
    array dx, dy;
    sobel(dx, dy, in, size);
    return is_fast ? abs(dx) + abs(dy) : hypot(dx, dy);
}
inline array canny(const array &in, cannyThreshold threshold, float low, float high,
                   unsigned sobel_size = 3, bool is_fast = false) {
    return af_detail::make(af_canny, in, threshold, low, high, sobel_size, is_fast);
}

inline array regions(const array &in, connectivity neighbours = AF_CONNECTIVITY_4,
                     dtype type = f32) {
    return af_detail::make(af_regions, in, neighbours, type);
}
inline array confidenceCC(const array &in, const array &seed_x, const array &seed_y,
                          unsigned radius, unsigned multiplier, int iterations, double value) {
    return af_detail::make(af_confidence_cc, in, seed_x, seed_y, radius, multiplier, iterations,
                           value);
}

/** `seeds` has a column of x and a column of y. */
inline array confidenceCC(const array &in, const array &seeds, unsigned radius, unsigned multiplier,
                          int iterations, double value) {
    return confidenceCC(in, seeds.col(0), seeds.col(1), radius, multiplier, iterations, value);
}
inline array confidenceCC(const array &in, size_t seeds, const unsigned *seed_x,
                          const unsigned *seed_y, unsigned radius, unsigned multiplier,
                          int iterations, double value) {
    const dim4 dims(static_cast<dim_t>(seeds));
    return confidenceCC(in, array(dims, seed_x), array(dims, seed_y), radius, multiplier,
                        iterations, value);
}

inline array histogram(const array &in, unsigned bins, double least, double greatest) {
    return af_detail::make(af_histogram, in, bins, least, greatest);
}
inline array histogram(const array &in, unsigned bins) {
    if (in.isempty()) return histogram(in, bins, 0, 1);
    return histogram(in, bins, min<double>(in), max<double>(in));
}
inline array histEqual(const array &in, const array &counts) {
    return af_detail::make(af_hist_equal, in, counts);
}
inline array sat(const array &in) { return af_detail::make(af_sat, in); }
inline array moments(const array &in, momentType which = AF_MOMENT_FIRST_ORDER) {
    return af_detail::make(af_moments, in, which);
}
inline void moments(double *out, const array &in, momentType which = AF_MOMENT_FIRST_ORDER) {
    af_detail::call(af_moments_all, out, in, which);
}

inline array colorSpace(const array &in, CSpace to, CSpace from) {
    return af_detail::make(af_color_space, in, to, from);
}
inline array rgb2gray(const array &in, float red = 0.2126F, float green = 0.7152F,
                      float blue = 0.0722F) {
    return af_detail::make(af_rgb2gray, in, red, green, blue);
}
inline array gray2rgb(const array &in, float red = 1, float green = 1, float blue = 1) {
    return af_detail::make(af_gray2rgb, in, red, green, blue);
}
inline array rgb2hsv(const array &in) { return af_detail::make(af_rgb2hsv, in); }
inline array hsv2rgb(const array &in) { return af_detail::make(af_hsv2rgb, in); }
inline array rgb2ycbcr(const array &in, YCCStd standard = AF_YCC_601) {
    return af_detail::make(af_rgb2ycbcr, in, standard);
}
inline array ycbcr2rgb(const array &in, YCCStd standard = AF_YCC_601) {
    return af_detail::make(af_ycbcr2rgb, in, standard);
}

} // namespace af

namespace afx {

inline af::array loadImageStack(const char *filename) {
    return af::af_detail::make(afx_load_image_stack, filename);
}

} // namespace afx

#endif
