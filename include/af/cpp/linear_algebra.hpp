/**
 * @file
 * Products, factorisations and sparse matrices. See af/blas.h, af/lapack.h and af/sparse.h.
 */
#ifndef AF_CPP_LINEAR_ALGEBRA_HPP
#define AF_CPP_LINEAR_ALGEBRA_HPP

namespace af {

inline array matmul(const array &lhs, const array &rhs, matProp left = AF_MAT_NONE,
                    matProp right = AF_MAT_NONE) {
    return af_detail::make(af_matmul, lhs, rhs, left, right);
}
inline array matmulNT(const array &lhs, const array &rhs) {
    return matmul(lhs, rhs, AF_MAT_NONE, AF_MAT_TRANS);
}
inline array matmulTN(const array &lhs, const array &rhs) {
    return matmul(lhs, rhs, AF_MAT_TRANS, AF_MAT_NONE);
}
inline array matmulTT(const array &lhs, const array &rhs) {
    return matmul(lhs, rhs, AF_MAT_TRANS, AF_MAT_TRANS);
}

/** A chain of products, in the order that makes the smaller intermediate. */
inline array matmul(const array &a, const array &b, const array &c) {
    return a.dims(0) * b.dims(1) < b.dims(0) * c.dims(1) ? matmul(matmul(a, b), c)
                                                         : matmul(a, matmul(b, c));
}
inline array matmul(const array &a, const array &b, const array &c, const array &d) {
    return a.dims(0) * c.dims(1) < b.dims(0) * d.dims(1) ? matmul(matmul(a, b, c), d)
                                                         : matmul(a, matmul(b, c, d));
}

inline array dot(const array &lhs, const array &rhs, matProp left = AF_MAT_NONE,
                 matProp right = AF_MAT_NONE) {
    return af_detail::make(af_dot, lhs, rhs, left, right);
}
template <typename T>
T dot(const array &lhs, const array &rhs, matProp left = AF_MAT_NONE, matProp right = AF_MAT_NONE) {
    return af_detail::get_number<T>(af_dot_all, lhs, rhs, left, right);
}

inline array transpose(const array &in, bool conjugate = false) {
    return af_detail::make(af_transpose, in, conjugate);
}
inline void transposeInPlace(array &in, bool conjugate = false) {
    af_detail::call(af_transpose_inplace, in, conjugate);
}

inline void svd(array &u, array &s, array &vt, const array &in) {
    af_detail::call(af_svd, af_detail::into(u), af_detail::into(s), af_detail::into(vt), in);
}
inline void svdInPlace(array &u, array &s, array &vt, array &in) {
    af_detail::call(af_svd_inplace, af_detail::into(u), af_detail::into(s), af_detail::into(vt),
                    in);
}

inline void lu(array &l, array &u, array &pivot, const array &in) {
    af_detail::call(af_lu, af_detail::into(l), af_detail::into(u), af_detail::into(pivot), in);
}
inline void luInPlace(array &pivot, array &in, bool is_lapack_pivot = true) {
    af_detail::call(af_lu_inplace, af_detail::into(pivot), in, is_lapack_pivot);
}
inline void lu(array &packed, array &pivot, const array &in, bool is_lapack_pivot = true) {
    array factors = in.copy();
    luInPlace(pivot, factors, is_lapack_pivot);
    packed = std::move(factors);
}

inline void qr(array &q, array &r, array &tau, const array &in) {
    af_detail::call(af_qr, af_detail::into(q), af_detail::into(r), af_detail::into(tau), in);
}
inline void qrInPlace(array &tau, array &in) {
    af_detail::call(af_qr_inplace, af_detail::into(tau), in);
}
inline void qr(array &packed, array &tau, const array &in) {
    array factors = in.copy();
    qrInPlace(tau, factors);
    packed = std::move(factors);
}

/** Gives 0, or the order of the first minor that is not positive. */
inline int cholesky(array &out, const array &in, bool is_upper = true) {
    int failed = 0;
    af_detail::call(af_cholesky, af_detail::into(out), &failed, in, is_upper);
    return failed;
}
inline int choleskyInPlace(array &in, bool is_upper = true) {
    return af_detail::get(af_cholesky_inplace, in, is_upper);
}

inline array solve(const array &a, const array &b, matProp options = AF_MAT_NONE) {
    return af_detail::make(af_solve, a, b, options);
}
inline array solveLU(const array &a, const array &pivot, const array &b,
                     matProp options = AF_MAT_NONE) {
    return af_detail::make(af_solve_lu, a, pivot, b, options);
}
inline array inverse(const array &in, matProp options = AF_MAT_NONE) {
    return af_detail::make(af_inverse, in, options);
}
inline array pinverse(const array &in, double tolerance = 1e-6, matProp options = AF_MAT_NONE) {
    return af_detail::make(af_pinverse, in, tolerance, options);
}
inline unsigned rank(const array &in, double tolerance = 1e-5) {
    return af_detail::get(af_rank, in, tolerance);
}
template <typename T> T det(const array &in) { return af_detail::get_number<T>(af_det, in); }
inline double norm(const array &in, normType type = AF_NORM_EUCLID, double p = 1, double q = 1) {
    return af_detail::get(af_norm, in, type, p, q);
}
inline bool isLAPACKAvailable() { return af_detail::get(af_is_lapack_available); }

inline array sparse(dim_t rows, dim_t columns, const array &values, const array &row_indices,
                    const array &column_indices, storage format = AF_STORAGE_CSR) {
    return af_detail::make(af_create_sparse_array, rows, columns, values, row_indices,
                           column_indices, format);
}
inline array sparse(dim_t rows, dim_t columns, dim_t nonzeros, const void *values,
                    const int *row_indices, const int *column_indices, dtype type = f32,
                    storage format = AF_STORAGE_CSR, source from = afHost) {
    return af_detail::make(af_create_sparse_array_from_ptr, rows, columns, nonzeros, values,
                           row_indices, column_indices, type, format, from);
}
inline array sparse(const array &in, storage format = AF_STORAGE_CSR) {
    return af_detail::make(af_create_sparse_array_from_dense, in, format);
}
inline array sparseConvertTo(const array &in, storage format) {
    return af_detail::make(af_sparse_convert_to, in, format);
}
inline array dense(const array &in) { return af_detail::make(af_sparse_to_dense, in); }
inline void sparseGetInfo(array &values, array &row_indices, array &column_indices, storage &format,
                          const array &in) {
    af_detail::call(af_sparse_get_info, af_detail::into(values), af_detail::into(row_indices),
                    af_detail::into(column_indices), &format, in);
}
inline array sparseGetValues(const array &in) { return af_detail::make(af_sparse_get_values, in); }
inline array sparseGetRowIdx(const array &in) { return af_detail::make(af_sparse_get_row_idx, in); }
inline array sparseGetColIdx(const array &in) { return af_detail::make(af_sparse_get_col_idx, in); }
inline dim_t sparseGetNNZ(const array &in) { return af_detail::get(af_sparse_get_nnz, in); }
inline storage sparseGetStorage(const array &in) {
    return af_detail::get(af_sparse_get_storage, in);
}

} // namespace af

#endif
