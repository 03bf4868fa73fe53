// Fuzzes what libaf does itself: all of BMP, PNM and PFM, GIF's frames and TIFF's pages.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size || !strchr("BPGIM", bytes[0])) return 0;
    // A few bytes of run lengths can describe any number of pixels, which only wastes time.
    if (!getenv("AF_MAX_IMAGE_PIXELS")) setenv("AF_MAX_IMAGE_PIXELS", "20000", true);
    void *picture;
    require(!afx_create_image_memory(&picture, bytes, size), "a copy of the bytes");
    af_array array = NULL;
    af_err error = af_load_image_memory(&array, picture);
    settle(error, array, "the picture in memory");
    af_delete_image_memory(picture);

    char path[PATH_BYTES];
    int descriptor = file_in_memory(path, bytes, size);
    for (int all = 0; all <= 1; all++) {
        array = NULL;
        error = (all ? afx_load_image_stack : af_load_image_native)(&array, path);
        settle(error, array, path);
    }
    close(descriptor);
    return 0;
}
