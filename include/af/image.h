/**
 * @file
 * Image processing and image files.
 *
 * An image has its rows along dimension 0, its columns along 1, and its channels along 2. Unless a
 * function says otherwise it takes any real type, and treats dimensions 2 and 3 as batches.
 */
#include <af/cxx.h>

#ifndef AF_IMAGE_H
#define AF_IMAGE_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Files */

/** Whether PNG, JPEG and TIFF were all built. BMP, PNM and PFM always are. */
AFAPI af_err af_is_image_io_available(bool *out);

/**
 * Loads the first picture of a PNG, JPEG, TIFF, WebP, GIF, BMP, PNM or PFM file, known by its
 * contents, as f32 in the file's own range: 0 to 255 for up to 8 bits, or 0 to 65535 for up to 16.
 * With `isColor` there are 3 channels, or 4 if the file has transparency; otherwise 1. An
 * unreadable or damaged file is AF_ERR_RUNTIME, another format AF_ERR_NOT_SUPPORTED, and more
 * pixels than AF_MAX_IMAGE_PIXELS allows AF_ERR_SIZE.
 */
AFAPI af_err af_load_image(af_array *out, const char *filename, bool isColor);

/**
 * af_load_image() with all the picture's channels, its own values and its own type: u8, u16, f32
 * for PFM, or any that a TIFF holds. Grey with alpha becomes RGBA.
 */
AFAPI af_err af_load_image_native(af_array *out, const char *filename);

/**
 * af_load_image_native() for every page of a TIFF, or every frame of a GIF or WebP, in the file's
 * order along dimension 3. Other files have one. Thumbnails are left out; other pages that differ
 * in size or channels give AF_ERR_SIZE, and in type AF_ERR_TYPE.
 */
AFAPI af_err afx_load_image_stack(af_array *out, const char *filename);

/**
 * Saves one image of 1, 3 or 4 channels with 8 bits each, in the format that the extension names.
 * White is 1 if no value exceeds that, 65535 if the greatest is from 256 to 65535, and otherwise
 * 255. On failure an existing file stays whole.
 */
AFAPI af_err af_save_image(const char *filename, af_array in);

/** af_save_image() without scaling, for u8, u16 (PNG, TIFF and PNM) or f32 (TIFF and PFM). */
AFAPI af_err af_save_image_native(const char *filename, af_array in);

/**
 * af_save_image() to memory. *ptr is an opaque handle of the active backend, to end with
 * af_delete_image_memory().
 */
AFAPI af_err af_save_image_memory(void **ptr, af_array in, af_image_format format);

/** Loads a picture in memory with the values of af_load_image(), and its own channels. */
AFAPI af_err af_load_image_memory(af_array *out, const void *ptr);

/** Copies the bytes of a picture file into a handle like that of af_save_image_memory(). */
AFAPI af_err afx_create_image_memory(void **ptr, const void *bytes, size_t size);

/** The bytes of a picture in memory, as a file would hold them. They last as long as `ptr`. */
AFAPI af_err afx_get_image_memory(const void **bytes, size_t *size, const void *ptr);

/** Frees a picture in memory. */
AFAPI af_err af_delete_image_memory(void *ptr);

/* Geometry. These take any type and keep it; integers truncate. `method` is AF_INTERP_NEAREST,
 * AF_INTERP_LOWER, or a bilinear or bicubic method. */

/** Resizes to `odim0` x `odim1`. Pixel i comes from i times the ratio of the extents. */
AFAPI af_err af_resize(af_array *out, af_array in, dim_t odim0, dim_t odim1, af_interp_type method);

/**
 * Applies f32 matrices, 3x2 (affine) or 3x3 (perspective), whose batches broadcast against those of
 * `in`. The row vector (row, column, 1) times a matrix maps a position of `in` to the result, or
 * with `inverse` one of the result to `in`. Pixels from outside `in` are 0. If `odim0` or `odim1`
 * is 0, the result has the extents of `in`.
 */
AFAPI af_err af_transform(af_array *out, af_array in, af_array transform, dim_t odim0, dim_t odim1,
                          af_interp_type method, bool inverse);

/**
 * af_transform() into *out if that is not null. It must then have the shape and type of the result.
 */
AFAPI af_err af_transform_v2(af_array *out, af_array in, af_array transform, dim_t odim0,
                             dim_t odim1, af_interp_type method, bool inverse);

/**
 * The 4x2 array of where a 3x3 floating-point matrix takes the corners (0, 0), (0, d0), (d1, d0)
 * and (d1, 0).
 */
AFAPI af_err af_transform_coordinates(af_array *out, af_array tf, float d0, float d1);

/**
 * Rotates anticlockwise about the centre by `theta` radians. Without `crop`, the result is as large
 * as the rotated image.
 */
AFAPI af_err af_rotate(af_array *out, af_array in, float theta, bool crop, af_interp_type method);

/** af_transform() in which pixel (i, j) comes from (i + trans0, j + trans1). */
AFAPI af_err af_translate(af_array *out, af_array in, float trans0, float trans1, dim_t odim0,
                          dim_t odim1, af_interp_type method);

/**
 * af_transform() in which pixel (i, j) comes from (i / scale0, j / scale1). Scales of 0 follow from
 * the extents, and extents of 0 from the scales.
 */
AFAPI af_err af_scale(af_array *out, af_array in, float scale0, float scale1, dim_t odim0,
                      dim_t odim1, af_interp_type method);

/**
 * af_transform() by shears of `skew0` and `skew1` radians. With tangents t0 and t1, pixel (i, j)
 * comes from (i + t1 j, j + t0 i). With `inverse` that is divided by 1 - t0 t1, or if either angle
 * is 0, t0 and t1 change places.
 */
AFAPI af_err af_skew(af_array *out, af_array in, float skew0, float skew1, dim_t odim0, dim_t odim1,
                     af_interp_type method, bool inverse);

/* Filters. A window of n pixels starts n / 2 before its pixel. */

/**
 * The greatest pixel under the positive elements of a mask of up to two dimensions, in the type of
 * `in`. NaN, and what lies outside the image, are left out.
 */
AFAPI af_err af_dilate(af_array *out, af_array in, af_array mask);

/** af_dilate() for the least pixel. */
AFAPI af_err af_erode(af_array *out, af_array in, af_array mask);

/** af_dilate() of volumes, with a mask of three dimensions. */
AFAPI af_err af_dilate3(af_array *out, af_array in, af_array mask);

/** af_erode() of volumes, with a mask of three dimensions. */
AFAPI af_err af_erode3(af_array *out, af_array in, af_array mask);

/**
 * af_dilate() with a rectangle of `wind_length` rows and `wind_width` columns. `edge_pad` is
 * AF_PAD_ZERO or AF_PAD_SYM; either way, what lies outside the image is left out.
 */
AFAPI af_err af_maxfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                        af_border_type edge_pad);

/** af_maxfilt() for the least pixel. */
AFAPI af_err af_minfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                        af_border_type edge_pad);

/**
 * Smooths each channel with Gaussian weights for distance, up to 1.5 `spatial_sigma`, and for
 * difference in value. Edge pixels repeat outwards. `isColor` has no effect. The result is f32 or
 * f64.
 */
AFAPI af_err af_bilateral(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma,
                          bool isColor);

/**
 * Moves each pixel, at most `iter` times, to the mean of those within 1.5 `spatial_sigma` in place
 * and `chromatic_sigma` in colour, and gives the colour that it reaches, in the type of `in`.
 * `is_color` takes the 3 channels together.
 */
AFAPI af_err af_mean_shift(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma,
                           unsigned int iter, bool is_color);

/**
 * Smooths while sparing edges, by `iterations` steps of `timestep`; 0.125 is stable. `conductance`,
 * usually 0.5 to 2, is relative to the root mean square gradient of the whole array. The defaults
 * are AF_FLUX_EXPONENTIAL and AF_DIFFUSION_GRAD; AF_DIFFUSION_MCDE always uses the former. The
 * result is f32 or f64.
 */
AFAPI af_err af_anisotropic_diffusion(af_array *out, af_array in, float timestep, float conductance,
                                      unsigned int iterations, af_flux_function fftype,
                                      af_diffusion_eq diffusion_kind);

/**
 * An f32 Gaussian of `rows` x `cols` that sums to 1. A sigma of 0 means a quarter of that extent.
 */
AFAPI af_err af_gaussian_kernel(af_array *out, int rows, int cols, double sigma_r, double sigma_c);

/**
 * Undoes the blur `ker`, a matrix centred like a window, by Landweber's iteration (the default;
 * `relax_factor` is its step) or Richardson and Lucy's. The result is f32 or f64.
 */
AFAPI af_err af_iterative_deconv(af_array *out, af_array in, af_array ker, unsigned int iterations,
                                 float relax_factor, af_iterative_deconv_algo algo);

/**
 * Undoes the blur `psf` by Tikhonov's filter, with a positive `gamma` to damp noise. The result is
 * f32 or f64.
 */
AFAPI af_err af_inverse_deconv(af_array *out, af_array in, af_array psf, float gamma,
                               af_inverse_deconv_algo algo);

/* Edges, regions and measures */

/**
 * The derivatives of a floating-point array along dimensions 0 and 1: central differences, and
 * one-sided ones at the ends.
 */
AFAPI af_err af_gradient(af_array *dx, af_array *dy, af_array in);

/**
 * Sobel's derivatives along dimensions 0 and 1, for an odd `ker_size` from 3 to 31, mirroring the
 * image at its borders. Integers give s32, or s64 from 64 bits; others give f32 or f64.
 */
AFAPI af_err af_sobel_operator(af_array *dx, af_array *dy, af_array img, unsigned int ker_size);

/**
 * Canny's edges, as b8, in images of at least 5x5 after a slight blur. An edge must reach the high
 * threshold somewhere and stay above the low one. With AF_CANNY_THRESHOLD_MANUAL both are ratios to
 * each image's strongest gradient; with AF_CANNY_THRESHOLD_AUTO_OTSU the high one is found, and the
 * low one is a ratio to it. `is_fast` adds the derivatives' magnitudes instead of their squares.
 */
AFAPI af_err af_canny(af_array *out, af_array in, af_canny_threshold threshold_type,
                      float low_threshold_ratio, float high_threshold_ratio,
                      unsigned int sobel_window, bool is_fast);

/**
 * Numbers the connected regions of non-zero pixels in one image from 1, in the order of their first
 * pixels, and gives 0 elsewhere. AF_ERR_TYPE if the real type `ty` cannot number them all.
 */
AFAPI af_err af_regions(af_array *out, af_array in, af_connectivity connectivity, af_dtype ty);

/**
 * Grows a region in one image from the seeds in rows `seedx` and columns `seedy`, over the values
 * within `multiplier` standard deviations of the mean: first that of the pixels within `radius` of
 * a seed, then up to `iter` times that of the region. The result has the type of `in`, with
 * `segmented_value` in the region and 0 elsewhere.
 */
AFAPI af_err af_confidence_cc(af_array *out, af_array in, af_array seedx, af_array seedy,
                              unsigned int radius, unsigned int multiplier, int iter,
                              double segmented_value);

/**
 * Counts each image into a u32 column of `nbins` equal bins from `minval` to `maxval`. Values
 * beyond those count in the outer bins, and NaN in none.
 */
AFAPI af_err af_histogram(af_array *out, af_array in, unsigned int nbins, double minval,
                          double maxval);

/**
 * Equalises `in`, whose values are positions in the column `hist`, over that same range. The result
 * has the shape and type of `in`.
 */
AFAPI af_err af_hist_equal(af_array *out, af_array in, af_array hist);

/**
 * Summed-area tables: each pixel plus all those above it and to its left. Integers have at least 32
 * bits in the result, and b8 gives s32.
 */
AFAPI af_err af_sat(af_array *out, af_array in);

/**
 * An f32 column for each image, of the moments asked for, in this order: the sum (M00), and the
 * sums weighted by row (M01), by column (M10) and by both (M11).
 */
AFAPI af_err af_moments(af_array *out, af_array in, af_moment_type moment);

/** af_moments() of one image, to as many doubles as there are moments. */
AFAPI af_err af_moments_all(double *out, af_array in, af_moment_type moment);

/* Colour. Results are f64 from f64 and otherwise f32. */

/**
 * Converts between any two colour spaces, with the weights of BT.709 for grey and of BT.601 for
 * YCbCr.
 */
AFAPI af_err af_color_space(af_array *out, af_array image, af_cspace_t to, af_cspace_t from);

/** The weighted sum of 3 channels. */
AFAPI af_err af_rgb2gray(af_array *out, af_array in, float rPercent, float gPercent,
                         float bPercent);

/** Three channels from one, each times a factor. If all factors are 1, the type is kept. */
AFAPI af_err af_gray2rgb(af_array *out, af_array in, float rFactor, float gFactor, float bFactor);

/** Hue and saturation, from 0 to 1, and value, in the range of `in`. */
AFAPI af_err af_rgb2hsv(af_array *out, af_array in);

/** The inverse of af_rgb2hsv(). Hue wraps round. */
AFAPI af_err af_hsv2rgb(af_array *out, af_array in);

/** From RGB of 0 to 1, a luma of 16 to 235 and two chromas of 16 to 240. */
AFAPI af_err af_rgb2ycbcr(af_array *out, af_array in, af_ycc_std standard);

/** The inverse of af_rgb2ycbcr(). */
AFAPI af_err af_ycbcr2rgb(af_array *out, af_array in, af_ycc_std standard);

/* Windows as columns */

/**
 * Makes each `wx` x `wy` window of each image a column of the result, or without `is_column` a row.
 * Windows are `sx` and `sy` apart, over the image with `px` and `py` zeros on each side, which must
 * be fewer than the window's extents. Any type.
 */
AFAPI af_err af_unwrap(af_array *out, af_array in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px,
                       dim_t py, bool is_column);

/**
 * Puts windows as af_unwrap() gives them back into images of `ox` x `oy`, adding where they
 * overlap.
 */
AFAPI af_err af_wrap(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx,
                     dim_t sy, dim_t px, dim_t py, bool is_column);

/** af_wrap() into *out if that is not null. It must then have the shape and type of the result. */
AFAPI af_err af_wrap_v2(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy,
                        dim_t sx, dim_t sy, dim_t px, dim_t py, bool is_column);

#ifdef __cplusplus
}
#endif

#endif
