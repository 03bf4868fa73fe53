/**
 * @file
 * Computer vision.
 *
 * The feature detectors take one grey picture of any real type, and compute in f32. One that is
 * flat, tiny or empty has no features. The features and their order are the same in every run.
 * Where there are more than `feature_ratio` times the pixels, the strongest are kept.
 */
#include <af/cxx.h>

#ifndef AF_VISION_H
#define AF_VISION_H

#include <af/defines.h>
#include <af/features.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The difference of two Gaussian blurs, whose kernels have a side of twice the radius plus 1, with
 * zeros outside the images. The result is f32 or f64.
 */
AFAPI af_err af_dog(af_array *out, af_array in, int radius1, int radius2);

/**
 * Compares a template of the images' real type with the window that starts at each pixel, with
 * zeros beyond the image. `m_type` is any but AF_SHD; the best match is the least value, or for
 * AF_NCC and AF_ZNCC the greatest. The result has the shape of `search_img`, and is f32 or f64.
 */
AFAPI af_err af_match_template(af_array *out, af_array search_img, af_array template_img,
                               af_match_type m_type);

/**
 * Finds the `n_dist` samples of `train` nearest to each of `query`, by AF_SAD, AF_SSD or, for
 * integers, AF_SHD. Both are matrices of one real type, with features along `dist_dim`. The results
 * have a column for each query, nearest first and ties in order: u32 positions, and distances of at
 * least 32 bits (u32 for AF_SHD). Integer distances saturate.
 */
AFAPI af_err af_nearest_neighbour(af_array *idx, af_array *dist, af_array query, af_array train,
                                  dim_t dist_dim, unsigned int n_dist, af_match_type dist_type);

/** af_nearest_neighbour() by AF_SHD, the number of bits that differ. */
AFAPI af_err af_hamming_matcher(af_array *idx, af_array *dist, af_array query, af_array train,
                                dim_t dist_dim, unsigned int n_dist);

/**
 * FAST corners: pixels with `arc_length` (9 to 16) in a row of the 16 around them that are all
 * brighter by more than `thr`, or all darker. The score is the sum by which the brighter, or the
 * darker, of the 16 exceed `thr`. With `non_max`, a corner must outscore its neighbours. A border
 * of `edge` pixels, and at least 3, is left out. `feature_ratio` is above 0 and at most 1.
 */
AFAPI af_err af_fast(af_features *out, af_array in, float thr, unsigned int arc_length,
                     bool non_max, float feature_ratio, unsigned int edge);

/**
 * Harris corners: the local maxima of det - `k_thr` trace^2 of the gradients' products, averaged
 * over a square of `block_size` (3 to 32) or, if that is 0, a Gaussian of `sigma` (0.5 to 5).
 * `k_thr` is at least 0.01. Gives the `max_corners` strongest, in order, or if that is 0, all whose
 * response reaches `min_response`.
 */
AFAPI af_err af_harris(af_features *out, af_array in, unsigned int max_corners, float min_response,
                       float sigma, unsigned int block_size, float k_thr);

/**
 * SUSAN corners: the local maxima of `geom_thr` less the number of pixels, nearer than `radius` (1
 * to 9), that are within about `diff_thr` of the middle one. A border of `edge` pixels, and at
 * least `radius`, has no response. As in ArrayFire, x is along dimension 0, and a single column is
 * an error. `feature_ratio` is above 0 and at most 1.
 */
AFAPI af_err af_susan(af_features *out, af_array in, unsigned int radius, float diff_thr,
                      float geom_thr, float feature_ratio, unsigned int edge);

/**
 * Up to `max_feat` ORB features, from FAST corners at `fast_thr` on up to `levels` (1 to 256)
 * copies of the picture, each smaller by `scl_fctr` (above 1). `desc` is u32, with a column of 8
 * for each, to be matched by af_hamming_matcher(). Its bits compare means of 5x5 pixels, or with
 * `blur_img` a Gaussian blur of sigma 2. They cannot be matched with another library's.
 */
AFAPI af_err af_orb(af_features *feat, af_array *desc, af_array in, float fast_thr,
                    unsigned int max_feat, float scl_fctr, unsigned int levels, bool blur_img);

/**
 * SIFT features. `desc` is f32, with a column of 128 whole numbers up to 255 for each, to be
 * matched by af_nearest_neighbour().
 *
 * An octave has `n_layers` (1 to 32) and starts at a blur of `init_sigma` (0.5 to 32); with
 * `double_input` the first is twice the picture's size. `intensity_scale` is 1 over the range of
 * the pixels. A feature's contrast must reach `contrast_thr` / `n_layers`, and the ratio of its
 * curvatures be below `edge_thr`. The usual values are 3, 0.04, 10, 1.6, true, 1/256 and 0.05.
 */
AFAPI af_err af_sift(af_features *feat, af_array *desc, af_array in, unsigned int n_layers,
                     float contrast_thr, float edge_thr, float init_sigma, bool double_input,
                     float intensity_scale, float feature_ratio);

/** The features of af_sift(), with GLOH descriptors of 272 numbers. */
AFAPI af_err af_gloh(af_features *feat, af_array *desc, af_array in, unsigned int n_layers,
                     float contrast_thr, float edge_thr, float init_sigma, bool double_input,
                     float intensity_scale, float feature_ratio);

/**
 * The homography that takes most source points to their matches, which are four real vectors of
 * one length. `H` is 3x3, of `otype` f32 or f64, and multiplies a row (x, y, 1) from the right. To
 * use it in af_transform(), give rows as x and columns as y. `inliers` receives the number of
 * matches that agree with it.
 *
 * It tries up to `iterations` samples of four, the same in every run, and fits the best one's
 * inliers by least squares. For AF_HOMOGRAPHY_RANSAC those land within `inlier_thr` pixels.
 * AF_HOMOGRAPHY_LMEDS needs no threshold, but (n + 4) / 2 of the n matches must be right. Fewer
 * than four points, or collinear ones, give AF_ERR_ARG.
 */
AFAPI af_err af_homography(af_array *H, int *inliers, af_array x_src, af_array y_src,
                           af_array x_dst, af_array y_dst, af_homography_type htype,
                           float inlier_thr, unsigned int iterations, af_dtype otype);

#ifdef __cplusplus
}
#endif

#endif
