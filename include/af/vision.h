/**
 * @file
 * Computer vision.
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

/* The rest are not written yet, and give AF_ERR_NOT_SUPPORTED. */

AFAPI af_err af_fast(af_features *out, af_array in, float thr, unsigned int arc_length,
                     bool non_max, float feature_ratio, unsigned int edge);
AFAPI af_err af_gloh(af_features *feat, af_array *desc, af_array in, unsigned int n_layers,
                     float contrast_thr, float edge_thr, float init_sigma, bool double_input,
                     float intensity_scale, float feature_ratio);
AFAPI af_err af_harris(af_features *out, af_array in, unsigned int max_corners, float min_response,
                       float sigma, unsigned int block_size, float k_thr);
AFAPI af_err af_homography(af_array *H, int *inliers, af_array x_src, af_array y_src,
                           af_array x_dst, af_array y_dst, af_homography_type htype,
                           float inlier_thr, unsigned int iterations, af_dtype otype);
AFAPI af_err af_orb(af_features *feat, af_array *desc, af_array in, float fast_thr,
                    unsigned int max_feat, float scl_fctr, unsigned int levels, bool blur_img);
AFAPI af_err af_sift(af_features *feat, af_array *desc, af_array in, unsigned int n_layers,
                     float contrast_thr, float edge_thr, float init_sigma, bool double_input,
                     float intensity_scale, float feature_ratio);
AFAPI af_err af_susan(af_features *out, af_array in, unsigned int radius, float diff_thr,
                      float geom_thr, float feature_ratio, unsigned int edge);

#ifdef __cplusplus
}
#endif

#endif
