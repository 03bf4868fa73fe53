// Saving arrays to a file and reading them back.
#include "ops/core/array_file.h"

#include <string.h>

#include "api/c/results.h"
#include "ops/core/npy.h"

af_err af_read_array_index(af_array *out, const char *filename, unsigned int index) {
    Call call = call_begin(__func__);
    arg_pointer(&call, filename, "filename");
    return call_return(&call, out, array_file_read_index(&call, filename, index));
}

af_err af_read_array_key(af_array *out, const char *filename, const char *key) {
    Call call = call_begin(__func__);
    arg_pointer(&call, key, "key");
    arg_pointer(&call, filename, "filename");
    return call_return(&call, out, array_file_read_key(&call, filename, key));
}

af_err af_read_array_key_check(int *index, const char *filename, const char *key) {
    Call call = call_begin(__func__);
    arg_pointer(&call, key, "key");
    arg_pointer(&call, filename, "filename");
    int found = array_file_find(&call, filename, key);
    return CALL_RETURN_VALUE(&call, index, found);
}

af_err af_save_array(int *index, const char *key, af_array arr, const char *filename, bool append) {
    Call call = call_begin(__func__);
    arg_pointer(&call, index, "index");
    arg_pointer(&call, key, "key");
    arg_pointer(&call, filename, "filename");
    CHECK(&call, strlen(key) <= INT32_MAX, AF_ERR_ARG, "key is 2 GiB long or more");
    int place = array_file_save(&call, filename, key, arg_inspected(&call, arr, "arr"), append);
    return CALL_RETURN_VALUE(&call, index, place);
}

af_err afx_load_npy(af_array *out, const char *path) {
    Call call = call_begin(__func__);
    arg_pointer(&call, path, "path");
    return call_return(&call, out, npy_load(&call, path));
}

af_err afx_save_npy(const char *path, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, path, "path");
    npy_save(&call, path, arg_inspected(&call, in, "in"));
    return call_end(&call);
}
