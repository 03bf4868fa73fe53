/**
 * @file
 * Making and rearranging arrays. See af/data.h.
 */
#ifndef AF_CPP_DATA_HPP
#define AF_CPP_DATA_HPP

namespace af {

/** Without a type, the result is f32 for `double`, `int` and others: see dtype_traits. */
template <typename T>
array constant(T value, const dim4 &dims, dtype type = af_detail::constant_type_of<T>()) {
    return array(af_detail::number(value).fill(af_detail::rank_of(dims), dims, type));
}
template <typename T>
array constant(T value, dim_t d0, dtype type = af_detail::constant_type_of<T>()) {
    return af::constant(value, dim4(d0), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dtype type = af_detail::constant_type_of<T>()) {
    return af::constant(value, dim4(d0, d1), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dim_t d2,
               dtype type = af_detail::constant_type_of<T>()) {
    return af::constant(value, dim4(d0, d1, d2), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dim_t d2, dim_t d3,
               dtype type = af_detail::constant_type_of<T>()) {
    return af::constant(value, dim4(d0, d1, d2, d3), type);
}

inline array identity(const dim4 &dims, dtype type = f32) {
    return af_detail::make(af_identity, af_detail::rank_of(dims), dims.get(), type);
}
AF_BY_EXTENTS(identity)

inline array range(const dim4 &dims, int dim = -1, dtype type = f32) {
    return af_detail::make(af_range, af_detail::rank_of(dims), dims.get(), dim, type);
}
inline array range(dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1, int dim = -1,
                   dtype type = f32) {
    return range(dim4(d0, d1, d2, d3), dim, type);
}
inline array iota(const dim4 &dims, const dim4 &times = dim4(1), dtype type = f32) {
    return af_detail::make(af_iota, af_detail::rank_of(dims), dims.get(), af_detail::rank_of(times),
                           times.get(), type);
}

inline array diag(const array &in, int offset = 0, bool extract = true) {
    return af_detail::make(extract ? af_diag_extract : af_diag_create, in, offset);
}
inline array lower(const array &in, bool is_unit_diag = false) {
    return af_detail::make(af_lower, in, is_unit_diag);
}
inline array upper(const array &in, bool is_unit_diag = false) {
    return af_detail::make(af_upper, in, is_unit_diag);
}

inline array join(int dim, const array &a, const array &b) {
    return af_detail::make(af_join, dim, a, b);
}
inline array join(int dim, const array &a, const array &b, const array &c) {
    const af_array parts[] = {a.get(), b.get(), c.get()};
    return af_detail::make(af_join_many, dim, 3U, &parts[0]);
}
inline array join(int dim, const array &a, const array &b, const array &c, const array &d) {
    const af_array parts[] = {a.get(), b.get(), c.get(), d.get()};
    return af_detail::make(af_join_many, dim, 4U, &parts[0]);
}

inline array tile(const array &in, unsigned x, unsigned y = 1, unsigned z = 1, unsigned w = 1) {
    return af_detail::make(af_tile, in, x, y, z, w);
}
inline array tile(const array &in, const dim4 &times) {
    for (dim_t count : times.dims) {
        if (count < 0 || count > UINT_MAX)
            throw exception(AF_ERR_SIZE,
                            "af::tile: cannot repeat " + std::to_string(count) + " times");
    }
    return af_detail::make(af_tile, in, times[0], times[1], times[2], times[3]);
}

inline array reorder(const array &in, unsigned x, unsigned y = 1, unsigned z = 2, unsigned w = 3) {
    return af_detail::make(af_reorder, in, x, y, z, w);
}
inline array shift(const array &in, int x, int y = 0, int z = 0, int w = 0) {
    return af_detail::make(af_shift, in, x, y, z, w);
}
inline array flat(const array &in) { return af_detail::make(af_flat, in); }
inline array flip(const array &in, unsigned dim) { return af_detail::make(af_flip, in, dim); }
inline array pad(const array &in, const dim4 &before, const dim4 &after, borderType border) {
    return af_detail::make(af_pad, in, 4U, before.get(), 4U, after.get(), border);
}

inline array moddims(const array &in, unsigned ndims, const dim_t *dims) {
    return af_detail::make(af_moddims, in, ndims, dims);
}
inline array moddims(const array &in, const dim4 &dims) {
    return moddims(in, af_detail::rank_of(dims), dims.get());
}
inline array moddims(const array &in, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1) {
    return moddims(in, dim4(d0, d1, d2, d3));
}

inline array select(const array &cond, const array &a, const array &b) {
    return af_detail::make(af_select, cond, a, b);
}
inline array select(const array &cond, const array &a, const double &b) {
    return af_detail::make(af_select_scalar_r, cond, a, b);
}
inline array select(const array &cond, const double &a, const array &b) {
    return af_detail::make(af_select_scalar_l, cond, a, b);
}
inline void replace(array &a, const array &cond, const array &b) {
    af_detail::call(af_replace, a, cond, b);
}
inline void replace(array &a, const array &cond, const double &b) {
    af_detail::call(af_replace_scalar, a, cond, b);
}

/** Integers of every width are exact. */
template <typename T, af_detail::only_if<std::is_integral<T>::value> = 0>
array select(const array &cond, const array &a, T b) {
    return std::is_signed<T>::value ? af_detail::make(af_select_scalar_r_long, cond, a, b)
                                    : af_detail::make(af_select_scalar_r_ulong, cond, a, b);
}
template <typename T, af_detail::only_if<std::is_integral<T>::value> = 0>
array select(const array &cond, T a, const array &b) {
    return std::is_signed<T>::value ? af_detail::make(af_select_scalar_l_long, cond, a, b)
                                    : af_detail::make(af_select_scalar_l_ulong, cond, a, b);
}
template <typename T, af_detail::only_if<std::is_integral<T>::value> = 0>
void replace(array &a, const array &cond, T b) {
    if (std::is_signed<T>::value) af_detail::call(af_replace_scalar_long, a, cond, b);
    else af_detail::call(af_replace_scalar_ulong, a, cond, b);
}

} // namespace af

#endif
