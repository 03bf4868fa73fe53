// The other shared object. It takes the headers for C's, as older programs do.
extern "C" {
#include <af/vision.h>
}

AFAPI af::array product_if_batched(const af::array &a, const af::array &b) {
    return af::gforGet() ? matmul(a, b) : a;
}
