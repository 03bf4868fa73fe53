/**
 * @file
 * Older names of C++ functions.
 */
#include <af/cxx.h>

#if defined(AF_CXX) && !defined(AF_COMPATIBLE_H)
#define AF_COMPATIBLE_H

namespace af {

inline int devicecount() { return getDeviceCount(); }
inline int deviceget() { return getDevice(); }
inline void deviceset(int device) { setDevice(device); }
inline void deviceprop(char *name, char *platform, char *toolkit, char *compute) {
    deviceInfo(name, platform, toolkit, compute);
}

inline array alltrue(const array &in, int dim = -1) { return allTrue(in, dim); }
inline array anytrue(const array &in, int dim = -1) { return anyTrue(in, dim); }
inline array mul(const array &in, int dim = -1) { return product(in, dim); }
template <typename T> T alltrue(const array &in) { return allTrue<T>(in); }
template <typename T> T anytrue(const array &in) { return anyTrue<T>(in); }
template <typename T> T mul(const array &in) { return product<T>(in); }

inline array setunique(const array &in, bool is_sorted = false) { return setUnique(in, is_sorted); }
inline array setunion(const array &a, const array &b, bool is_unique = false) {
    return setUnion(a, b, is_unique);
}
inline array setintersect(const array &a, const array &b, bool is_unique = false) {
    return setIntersect(a, b, is_unique);
}

inline array loadimage(const char *filename, bool is_color = false) {
    return loadImage(filename, is_color);
}
inline void saveimage(const char *filename, const array &in) { saveImage(filename, in); }
inline array gaussiankernel(int rows, int columns, double row_sigma = 0, double column_sigma = 0) {
    return gaussianKernel(rows, columns, row_sigma, column_sigma);
}
inline array histequal(const array &in, const array &counts) { return histEqual(in, counts); }
inline array colorspace(const array &in, CSpace to, CSpace from) {
    return colorSpace(in, to, from);
}
inline array filter(const array &in, const array &kernel) { return convolve(in, kernel); }

} // namespace af

#endif
