/**
 * @file
 * The functions of arrays that libaf adds. Their namespace is their own, so that argument-dependent
 * lookup never sets them against a program's functions of the same names.
 */
#ifndef AF_CPP_ADDITIONS_HPP
#define AF_CPP_ADDITIONS_HPP

namespace afx {

inline af::array scatter(const af::array &in, const af::array &positions, const af::array &values,
                         int dim = -1, af::binaryOp op = AF_BINARY_ADD) {
    return af::af_detail::make(afx_scatter, in, positions, values,
                               af::af_detail::dimension(in, dim), op);
}

inline af::array searchSorted(const af::array &sorted, const af::array &values,
                              afx_side side = AFX_SIDE_LEFT) {
    return af::af_detail::make(afx_search_sorted, sorted, values, side);
}

inline af::array quantile(const af::array &in, const std::vector<double> &q, int dim = -1,
                          afx_quantile_method method = AFX_QUANTILE_LINEAR,
                          afx_nan_policy nan_policy = AFX_NAN_PROPAGATE) {
    return af::af_detail::make(afx_quantile, in, static_cast<unsigned>(q.size()), q.data(),
                               af::af_detail::dimension(in, dim), method, nan_policy);
}
inline af::array quantile(const af::array &in, double q, int dim = -1,
                          afx_quantile_method method = AFX_QUANTILE_LINEAR,
                          afx_nan_policy nan_policy = AFX_NAN_PROPAGATE) {
    return afx::quantile(in, std::vector<double>(1, q), dim, method, nan_policy);
}

/** The eigenvalues alone. */
inline af::array eig(const af::array &in) {
    return af::af_detail::make(afx_eig, nullptr, in, AF_MAT_NONE);
}
inline void eig(af::array &values, af::array &vectors, const af::array &in) {
    af::af_detail::call(afx_eig, af::af_detail::into(values), af::af_detail::into(vectors), in,
                        AF_MAT_NONE);
}

/** The eigenvalues alone. */
inline af::array eigh(const af::array &in, af::matProp triangle = AF_MAT_LOWER) {
    return af::af_detail::make(afx_eigh, nullptr, in, triangle);
}
inline void eigh(af::array &values, af::array &vectors, const af::array &in,
                 af::matProp triangle = AF_MAT_LOWER) {
    af::af_detail::call(afx_eigh, af::af_detail::into(values), af::af_detail::into(vectors), in,
                        triangle);
}

} // namespace afx

#endif
