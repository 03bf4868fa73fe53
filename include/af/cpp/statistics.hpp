/**
 * @file
 * Statistics. See af/statistics.h, and af/cpp/algorithm.hpp for `dim` and `T`.
 */
#ifndef AF_CPP_STATISTICS_HPP
#define AF_CPP_STATISTICS_HPP

namespace af {

inline array mean(const array &in, dim_t dim = -1) {
    return af_detail::make(af_mean, in, af_detail::dimension(in, dim));
}
inline array mean(const array &in, const array &weights, dim_t dim = -1) {
    return af_detail::make(af_mean_weighted, in, weights, af_detail::dimension(in, dim));
}
template <typename T> T mean(const array &in) { return af_detail::get_number<T>(af_mean_all, in); }
template <typename T> T mean(const array &in, const array &weights) {
    return af_detail::get_number<T>(af_mean_all_weighted, in, weights);
}

inline array var(const array &in, varBias bias, dim_t dim = -1) {
    return af_detail::make(af_var_v2, in, bias, af_detail::dimension(in, dim));
}
inline array var(const array &in, bool sample = false, dim_t dim = -1) {
    return af_detail::make(af_var, in, sample, af_detail::dimension(in, dim));
}
inline array var(const array &in, const array &weights, dim_t dim = -1) {
    return af_detail::make(af_var_weighted, in, weights, af_detail::dimension(in, dim));
}
template <typename T> T var(const array &in, varBias bias) {
    return af_detail::get_number<T>(af_var_all_v2, in, bias);
}
template <typename T> T var(const array &in, bool sample = false) {
    return af_detail::get_number<T>(af_var_all, in, sample);
}
template <typename T> T var(const array &in, const array &weights) {
    return af_detail::get_number<T>(af_var_all_weighted, in, weights);
}
inline void meanvar(array &means, array &variances, const array &in, const array &weights,
                    varBias bias = AF_VARIANCE_POPULATION, dim_t dim = -1) {
    af_detail::call(af_meanvar, af_detail::into(means), af_detail::into(variances), in, weights,
                    bias, af_detail::dimension(in, dim));
}

inline array stdev(const array &in, varBias bias, dim_t dim = -1) {
    return af_detail::make(af_stdev_v2, in, bias, af_detail::dimension(in, dim));
}
inline array stdev(const array &in, dim_t dim = -1) {
    return af_detail::make(af_stdev, in, af_detail::dimension(in, dim));
}
template <typename T> T stdev(const array &in, varBias bias) {
    return af_detail::get_number<T>(af_stdev_all_v2, in, bias);
}
template <typename T> T stdev(const array &in) {
    return af_detail::get_number<T>(af_stdev_all, in);
}

inline array cov(const array &x, const array &y, varBias bias) {
    return af_detail::make(af_cov_v2, x, y, bias);
}
inline array cov(const array &x, const array &y, bool sample = false) {
    return af_detail::make(af_cov, x, y, sample);
}
template <typename T> T corrcoef(const array &x, const array &y) {
    return af_detail::get_number<T>(af_corrcoef, x, y);
}

inline array median(const array &in, dim_t dim = -1) {
    return af_detail::make(af_median, in, af_detail::dimension(in, dim));
}
template <typename T> T median(const array &in) {
    return af_detail::get_number<T>(af_median_all, in);
}

inline void topk(array &values, array &positions, const array &in, int k, int dim = -1,
                 topkFunction order = AF_TOPK_MAX) {
    af_detail::call(af_topk, af_detail::into(values), af_detail::into(positions), in, k, dim,
                    order);
}

} // namespace af

#endif
