// Fuzzes the BMP and PNM decoders. The other formats are parsed by their own libraries.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size || (bytes[0] != 'B' && bytes[0] != 'P')) return 0;
    // A few bytes of run lengths can describe any number of pixels, which only wastes time.
    if (!getenv("AF_MAX_IMAGE_PIXELS")) setenv("AF_MAX_IMAGE_PIXELS", "20000", true);
    void *picture;
    require(!afx_create_image_memory(&picture, bytes, size), "a copy of the bytes");
    af_array array = NULL;
    af_err error = af_load_image_memory(&array, picture);
    settle(error, array, "the picture in memory");
    af_delete_image_memory(picture);
    return 0;
}
