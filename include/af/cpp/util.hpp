/**
 * @file
 * Printing, array files and layouts. See af/util.h and af/internal.h.
 */
#ifndef AF_CPP_UTIL_HPP
#define AF_CPP_UTIL_HPP

namespace af {

inline void print(const char *title, const array &in, int precision) {
    af_detail::call(af_print_array_gen, title, in, precision);
}
inline void print(const char *title, const array &in) { print(title, in, 4); }

/** What print() prints, for freeHost(). */
inline const char *toString(const char *title, const array &in, int precision = 4,
                            bool by_rows = true) {
    return af_detail::get(af_array_to_string, title, in, precision, by_rows);
}
inline void toString(char **text, const char *title, const array &in, int precision = 4,
                     bool by_rows = true) {
    af_detail::call(af_array_to_string, text, title, in, precision, by_rows);
}

inline int saveArray(const char *key, const array &in, const char *filename, bool append = false) {
    return af_detail::get(af_save_array, key, in, filename, append);
}
inline array readArray(const char *filename, unsigned position) {
    return af_detail::make(af_read_array_index, filename, position);
}
inline array readArray(const char *filename, const char *key) {
    return af_detail::make(af_read_array_key, filename, key);
}
inline int readArrayCheck(const char *filename, const char *key) {
    return af_detail::get(af_read_array_key_check, filename, key);
}

inline array exampleFunction(const array &in, SomeEnum option) {
    return af_detail::make(af_example_function, in, option);
}
inline size_t getSizeOf(dtype type) { return af_detail::size_of(type); }

inline array createStridedArray(const void *data, dim_t offset, const dim4 &dims,
                                const dim4 &strides, dtype type, source from) {
    return af_detail::make(af_create_strided_array, data, offset, af_detail::rank_of(dims),
                           dims.get(), strides.get(), type, from);
}
inline dim4 getStrides(const array &in) {
    dim4 strides;
    af_detail::call(af_get_strides, &strides[0], &strides[1], &strides[2], &strides[3], in);
    return strides;
}
inline dim_t getOffset(const array &in) { return af_detail::get(af_get_offset, in); }
inline void *getRawPtr(const array &in) { return af_detail::get(af_get_raw_ptr, in); }
inline bool isLinear(const array &in) { return af_detail::get(af_is_linear, in); }
inline bool isOwner(const array &in) { return af_detail::get(af_is_owner, in); }

} // namespace af

namespace afx {

inline af::array loadNpy(const char *path) { return af::af_detail::make(afx_load_npy, path); }
inline void saveNpy(const char *path, const af::array &in) {
    af::af_detail::call(afx_save_npy, path, in);
}

/** See af/exchange.h. */
inline af::array fromDLPack(DLManagedTensorVersioned *tensor, bool copy = false) {
    return af::af_detail::make(afx_from_dlpack_versioned, tensor, copy);
}
inline DLManagedTensorVersioned *toDLPack(const af::array &in, afx_export how = AFX_EXPORT_SHARED) {
    return af::af_detail::get(afx_to_dlpack_versioned, in, how);
}

} // namespace afx

#define AF_PRINT_TEXT(first, ...) #first

/**
 * `af_print(x)` or `af_print(x, decimals)` prints an array under its own source text. It ends with
 * a semicolon, which programs leave out.
 */
#define af_print(...) ::af::print(AF_PRINT_TEXT(__VA_ARGS__, ), __VA_ARGS__);

#endif
