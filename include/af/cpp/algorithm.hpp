/**
 * @file
 * Reductions, scans, sorting and sets. See af/algorithm.h.
 *
 * A negative `dim` means the first dimension that is longer than 1. `sum<T>(in)` and its like
 * reduce every element to a number, or with `T = array` to an array of one element.
 */
#ifndef AF_CPP_ALGORITHM_HPP
#define AF_CPP_ALGORITHM_HPP

namespace af {

namespace af_detail {

template <typename T> constexpr bool is_wide() {
    return std::is_integral<T>::value && sizeof(T) == 8;
}

// Each reduction has a C function that gives a number, and one that gives an array.
template <typename T, bool wide = is_wide<T>()> struct total {
    template <typename AsNumber, typename AsArray, typename... Rest>
    static T of(AsNumber function, AsArray, const array &in, Rest... rest) {
        return af_detail::get_number<T>(function, in, rest...);
    }
};
template <> struct total<array> {
    template <typename AsNumber, typename AsArray, typename... Rest>
    static array of(AsNumber, AsArray function, const array &in, Rest... rest) {
        return af_detail::make(function, in, rest...);
    }
};
// A double would round these.
template <typename T> struct total<T, true> {
    template <typename AsNumber, typename AsArray, typename... Rest>
    static T of(AsNumber as_number, AsArray as_array, const array &in, Rest... rest) {
        if (!in.isinteger() || in.isempty())
            return af_detail::get_number<T>(as_number, in, rest...);
        const array result = af_detail::make(as_array, in, rest...);
        return static_cast<T>(result.as(s64).scalar<long long>());
    }
};

} // namespace af_detail

#define AF_REDUCTION(name, function)                                                               \
    inline array name(const array &in, int dim = -1) {                                             \
        return af_detail::make(function, in, af_detail::dimension(in, dim));                       \
    }                                                                                              \
    template <typename T> T name(const array &in) {                                                \
        return af_detail::total<T>::of(function##_all, function##_all_array, in);                  \
    }                                                                                              \
    inline void name##ByKey(array &keys_out, array &values_out, const array &keys,                 \
                            const array &values, int dim = -1) {                                   \
        af_detail::call(function##_by_key, af_detail::into(keys_out), af_detail::into(values_out), \
                        keys, values, af_detail::dimension(values, dim));                          \
    }
AF_REDUCTION(allTrue, af_all_true)
AF_REDUCTION(anyTrue, af_any_true)
AF_REDUCTION(count, af_count)
AF_REDUCTION(max, af_max)
AF_REDUCTION(min, af_min)
AF_REDUCTION(product, af_product)
AF_REDUCTION(sum, af_sum)
#undef AF_REDUCTION

// The forms that take `nanval` in place of each NaN.
#define AF_REDUCTION(name, function)                                                               \
    inline array name(const array &in, int dim, double nanval) {                                   \
        return af_detail::make(function##_nan, in, af_detail::dimension(in, dim), nanval);         \
    }                                                                                              \
    template <typename T> T name(const array &in, double nanval) {                                 \
        return af_detail::total<T>::of(function##_nan_all, function##_nan_all_array, in, nanval);  \
    }                                                                                              \
    inline void name##ByKey(array &keys_out, array &values_out, const array &keys,                 \
                            const array &values, int dim, double nanval) {                         \
        af_detail::call(function##_by_key_nan, af_detail::into(keys_out),                          \
                        af_detail::into(values_out), keys, values,                                 \
                        af_detail::dimension(values, dim), nanval);                                \
    }
AF_REDUCTION(product, af_product)
AF_REDUCTION(sum, af_sum)
#undef AF_REDUCTION

// The forms that give positions too.
#define AF_REDUCTION(name, function)                                                               \
    inline void name(array &values, array &positions, const array &in, int dim = -1) {             \
        af_detail::call(function, af_detail::into(values), af_detail::into(positions), in,         \
                        af_detail::dimension(in, dim));                                            \
    }                                                                                              \
    template <typename T> void name(T *value, unsigned *position, const array &in) {               \
        double real = 0, imag = 0;                                                                 \
        af_detail::call(function##_all, &real, &imag, position, in);                               \
        *value = af_detail::is_wide<T>() ? af::name<T>(in(*position))                              \
                                         : af_detail::from_parts<T>::of(real, imag);               \
    }
AF_REDUCTION(max, af_imax)
AF_REDUCTION(min, af_imin)
#undef AF_REDUCTION

inline void max(array &values, array &positions, const array &in, const array &lengths, int dim) {
    af_detail::call(af_max_ragged, af_detail::into(values), af_detail::into(positions), in, lengths,
                    dim);
}

inline array accum(const array &in, int dim = 0) { return af_detail::make(af_accum, in, dim); }
inline array scan(const array &in, int dim = 0, binaryOp op = AF_BINARY_ADD,
                  bool inclusive = true) {
    return af_detail::make(af_scan, in, dim, op, inclusive);
}
inline array scanByKey(const array &keys, const array &in, int dim = 0, binaryOp op = AF_BINARY_ADD,
                       bool inclusive = true) {
    return af_detail::make(af_scan_by_key, keys, in, dim, op, inclusive);
}
inline array where(const array &in) { return af_detail::make(af_where, in); }
inline array diff1(const array &in, int dim = 0) { return af_detail::make(af_diff1, in, dim); }
inline array diff2(const array &in, int dim = 0) { return af_detail::make(af_diff2, in, dim); }

inline array sort(const array &in, unsigned dim = 0, bool ascending = true) {
    return af_detail::make(af_sort, in, dim, ascending);
}
inline void sort(array &out, array &positions, const array &in, unsigned dim = 0,
                 bool ascending = true) {
    af_detail::call(af_sort_index, af_detail::into(out), af_detail::into(positions), in, dim,
                    ascending);
}
inline void sort(array &keys_out, array &values_out, const array &keys, const array &values,
                 unsigned dim = 0, bool ascending = true) {
    af_detail::call(af_sort_by_key, af_detail::into(keys_out), af_detail::into(values_out), keys,
                    values, dim, ascending);
}

inline array setUnique(const array &in, bool is_sorted = false) {
    return af_detail::make(af_set_unique, in, is_sorted);
}
inline array setUnion(const array &a, const array &b, bool is_unique = false) {
    return af_detail::make(af_set_union, a, b, is_unique);
}
inline array setIntersect(const array &a, const array &b, bool is_unique = false) {
    return af_detail::make(af_set_intersect, a, b, is_unique);
}

} // namespace af

#endif
