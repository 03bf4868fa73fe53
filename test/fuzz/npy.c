// Fuzzes the reader of NumPy's files.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char path[PATH_BYTES];
    int descriptor = file_in_memory(path, bytes, size);
    af_array array = NULL;
    af_err error = afx_load_npy(&array, path);
    dim_t count = 0;
    require(error || (!af_get_elements(&count, array) && (size_t)count < size),
            "no more elements than bytes");
    settle(error, array, path);
    close(descriptor);
    return 0;
}
