// Fuzzes the reader of array files, and appending to one.
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("arrays", 0);
    require(descriptor >= 0 && write(descriptor, bytes, size) == (ssize_t)size, "a file in memory");
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    for (unsigned index = 0; index < 3; index++) {
        af_array array = NULL;
        af_err error = index < 2 ? af_read_array_index(&array, path, index)
                                 : af_read_array_key(&array, path, "b");
        settle(error, array, path);
    }
    // What could be appended to must then give the new array back.
    af_array added, array = NULL;
    int index;
    require(!af_create_array(&added, &(float){7}, 1, &(dim_t){1}, f32), "an array to append");
    bool appended = size && !af_save_array(&index, "added", added, path, true);
    af_release_array(added);
    if (appended) {
        float value = 0;
        require(!af_read_array_index(&array, path, (unsigned)index) &&
                    !af_get_data_ptr(&value, array) && value == 7,
                "the appended array");
        settle(AF_SUCCESS, array, path);
    }
    close(descriptor);
    return 0;
}
