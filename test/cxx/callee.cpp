// The other shared object. It takes the headers for C's, as older programs do, and has
// macros with the short names that programs give their sizes.
#define N 4
#define E 2

extern "C" {
#include <af/vision.h>
#undef N
#undef E
#include <af/cuda.h>
}

AFAPI af::array product_if_batched(const af::array &a, const af::array &b) {
    return af::gforGet() ? matmul(a, b) : a;
}

// It would conflict with afcu::getStream() if that had C linkage.
extern "C" void getStream();

template <typename T> AFAPI T doubled(const T &value) { return value + value; }
template af::array doubled(const af::array &);
template af::dim4 doubled(const af::dim4 &);
