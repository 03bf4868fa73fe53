/**
 * @file
 * Features and matching. See af/features.h and af/vision.h.
 */
#ifndef AF_CPP_VISION_HPP
#define AF_CPP_VISION_HPP

namespace af {

/** Owns one af_features. */
class AFAPI features {
  public:
    features() : features(size_t{0}) {}
    features(size_t count)
        : handle_(af_detail::get(af_create_features, static_cast<dim_t>(count))) {}
    features(af_features handle) noexcept : handle_(handle) {}

    size_t getNumFeatures() const {
        return static_cast<size_t>(af_detail::get(af_get_features_num, get()));
    }
    array getX() const { return column(af_get_features_xpos); }
    array getY() const { return column(af_get_features_ypos); }
    array getScore() const { return column(af_get_features_score); }
    array getOrientation() const { return column(af_get_features_orientation); }
    array getSize() const { return column(af_get_features_size); }
    af_features get() const noexcept { return handle_.get(); }

  private:
    // The C functions lend their arrays.
    array column(af_err (*function)(af_array *, af_features)) const {
        return af_detail::make(af_retain_array, af_detail::get(function, get()));
    }

    af_detail::sharer<af_release_features, af_retain_features> handle_;
};

inline features fast(const array &in, float threshold = 20, unsigned arc_length = 9,
                     bool non_max = true, float feature_ratio = 0.05F, unsigned edge = 3) {
    return af_detail::get(af_fast, in, threshold, arc_length, non_max, feature_ratio, edge);
}
inline features harris(const array &in, unsigned max_corners = 500, float min_response = 1e5F,
                       float sigma = 1, unsigned block_size = 0, float k = 0.04F) {
    return af_detail::get(af_harris, in, max_corners, min_response, sigma, block_size, k);
}
inline features susan(const array &in, unsigned radius = 3, float difference = 32,
                      float geometric = 10, float feature_ratio = 0.05F, unsigned edge = 3) {
    return af_detail::get(af_susan, in, radius, difference, geometric, feature_ratio, edge);
}

inline void orb(features &found, array &descriptors, const array &in, float threshold = 20,
                unsigned max_features = 400, float scale_factor = 1.5F, unsigned levels = 4,
                bool blur = false) {
    found = af_detail::get(af_orb, af_detail::into(descriptors), in, threshold, max_features,
                           scale_factor, levels, blur);
}
inline void sift(features &found, array &descriptors, const array &in, unsigned layers = 3,
                 float contrast = 0.04F, float edge = 10, float sigma = 1.6F,
                 bool double_input = true, float intensity_scale = 1.0F / 256,
                 float feature_ratio = 0.05F) {
    found = af_detail::get(af_sift, af_detail::into(descriptors), in, layers, contrast, edge, sigma,
                           double_input, intensity_scale, feature_ratio);
}
inline void gloh(features &found, array &descriptors, const array &in, unsigned layers = 3,
                 float contrast = 0.04F, float edge = 10, float sigma = 1.6F,
                 bool double_input = true, float intensity_scale = 1.0F / 256,
                 float feature_ratio = 0.05F) {
    found = af_detail::get(af_gloh, af_detail::into(descriptors), in, layers, contrast, edge, sigma,
                           double_input, intensity_scale, feature_ratio);
}

inline void hammingMatcher(array &positions, array &distances, const array &query,
                           const array &train, dim_t dim = 0, unsigned nearest = 1) {
    af_detail::call(af_hamming_matcher, af_detail::into(positions), af_detail::into(distances),
                    query, train, dim, nearest);
}
inline void nearestNeighbour(array &positions, array &distances, const array &query,
                             const array &train, dim_t dim = 0, unsigned nearest = 1,
                             matchType measure = AF_SSD) {
    af_detail::call(af_nearest_neighbour, af_detail::into(positions), af_detail::into(distances),
                    query, train, dim, nearest, measure);
}
inline array matchTemplate(const array &in, const array &pattern, matchType measure = AF_SAD) {
    return af_detail::make(af_match_template, in, pattern, measure);
}
inline array dog(const array &in, int radius1, int radius2) {
    return af_detail::make(af_dog, in, radius1, radius2);
}
inline void homography(array &matrix, int &inliers, const array &x_from, const array &y_from,
                       const array &x_to, const array &y_to,
                       af_homography_type method = AF_HOMOGRAPHY_RANSAC, float threshold = 3,
                       unsigned iterations = 1000, dtype type = f32) {
    af_detail::call(af_homography, af_detail::into(matrix), &inliers, x_from, y_from, x_to, y_to,
                    method, threshold, iterations, type);
}

} // namespace af

#endif
