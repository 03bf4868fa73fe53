// Fuzzes the reader of array files, and appending to one.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char path[PATH_BYTES];
    int descriptor = file_in_memory(path, bytes, size);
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
