// The functions that need no backend. The loader and every backend library contain them, so they
// answer even where no backend can run.
#include <arrayfire.h>

#include "base/host_memory.h"
#include "base/link.h"
#include "base/revision.h"
#include "base/selection.h"
#include "base/type.h"

const char *af_err_to_string(af_err err) {
    switch (err) {
    case AF_SUCCESS: return "Success";
    case AF_ERR_NO_MEM: return "Not enough memory";
    case AF_ERR_DRIVER: return "The device driver is missing, too old or failing";
    case AF_ERR_RUNTIME: return "The device or the system reported a failure";
    case AF_ERR_INVALID_ARRAY: return "Not a live handle";
    case AF_ERR_ARG: return "An argument is not valid";
    case AF_ERR_SIZE: return "A size or shape is not valid";
    case AF_ERR_TYPE: return "The function does not take this element type";
    case AF_ERR_DIFF_TYPE: return "The element types differ";
    case AF_ERR_BATCH: return "The batches do not match";
    case AF_ERR_DEVICE: return "The array is on another device";
    case AF_ERR_NOT_SUPPORTED: return "Not supported";
    case AF_ERR_NOT_CONFIGURED: return "Left out of this build";
    case AF_ERR_NONFREE: return "Needs a non-free algorithm";
    case AF_ERR_NO_DBL: return "The device has no double precision";
    case AF_ERR_NO_GFX: return "Graphics are not available";
    case AF_ERR_NO_HALF: return "The device has no half precision";
    case AF_ERR_LOAD_LIB: return "A library could not be loaded";
    case AF_ERR_LOAD_SYM: return "A library lacks a function";
    case AF_ERR_ARR_BKND_MISMATCH: return "The handle belongs to another backend";
    case AF_ERR_INTERNAL: return "A fault in libaf";
    default: return "Unknown error";
    }
}

void af_get_last_error(char **msg, dim_t *len) {
    const Link *links[BACKEND_COUNT];
    Message *messages[BACKEND_COUNT + 1] = {message_of_thread()}, *newest = NULL;
    int count = links_in_reach(links);
    for (int i = 0; i < count; i++) messages[i + 1] = links[i]->message();
    for (int i = 0; i <= count; i++) {
        if (messages[i] && (!newest || messages[i]->time > newest->time)) newest = messages[i];
    }
    size_t length = newest ? newest->text.length : 0;
    if (msg) {
        *msg = length ? host_memory_string(newest->text.data) : NULL;
        if (*msg) newest->text.length = 0;
        else length = 0;
    }
    if (len) *len = (dim_t)length;
}

af_err af_alloc_host(void **ptr, dim_t bytes) {
    if (!ptr) return message_set(AF_ERR_ARG, __func__, "ptr is null");
    if (bytes < 0) return message_set(AF_ERR_ARG, __func__, "bytes is negative: %lld", bytes);
    void *pointer = bytes ? host_memory_allocate((size_t)bytes) : NULL;
    if (bytes && !pointer) {
        return message_set(AF_ERR_NO_MEM, __func__, "cannot allocate %s of host memory",
                           bytes_phrase((size_t)bytes).text);
    }
    *ptr = pointer;
    return AF_SUCCESS;
}

af_err af_free_host(void *ptr) { return free_or_explain(__func__, ptr, FREE_HOST); }

af_seq af_make_seq(double begin, double end, double step) { return (af_seq){begin, end, step}; }

const char *af_get_revision(void) { return libaf_revision; }

af_err af_get_version(int *major, int *minor, int *patch) {
    if (!major || !minor || !patch) {
        return message_set(AF_ERR_ARG, __func__, "major, minor or patch is null");
    }
    *major = AF_VERSION_MAJOR;
    *minor = AF_VERSION_MINOR;
    *patch = AF_VERSION_PATCH;
    return AF_SUCCESS;
}

af_err af_get_size_of(size_t *size, af_dtype type) {
    if (!size) return message_set(AF_ERR_ARG, __func__, "size is null");
    if (!type_is_valid(type)) {
        return message_set(AF_ERR_TYPE, __func__, "type is %d, which is not an af_dtype", type);
    }
    *size = (size_t)type_size(type);
    return AF_SUCCESS;
}

af_err af_set_enable_stacktrace(int is_enabled) {
    (void)is_enabled;
    return AF_SUCCESS;
}
