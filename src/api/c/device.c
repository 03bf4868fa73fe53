// Choosing and describing devices.
#include <stdio.h>
#include <string.h>

#include "api/c/interoperation.h"
#include "backend/common/runtime/cache_folder.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/services.h"
#include "base/revision.h"

af_err af_init(void) {
    Call call = call_begin(__func__);
    return call_end(&call);
}

// A backend library that is called directly is the only backend there is.

af_err af_set_backend(af_backend bknd) {
    Call call = call_begin(__func__);
    CHECK(&call, bknd == backend_id || bknd == AF_BACKEND_DEFAULT, AF_ERR_ARG,
          "this library holds the %s backend alone; link libaf to switch", backend_title());
    return call_end(&call);
}

af_err af_get_active_backend(af_backend *backend) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, backend, backend_id);
}

af_err af_get_available_backends(int *backends) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, backends, (int)backend_id);
}

af_err af_get_backend_count(unsigned int *num_backends) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, num_backends, 1);
}

af_err af_get_device_count(int *num_of_devices) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, num_of_devices, backend_device_count());
}

af_err af_get_device(int *device) {
    Call call = call_begin(__func__);
    return CALL_RETURN_VALUE(&call, device, call.device);
}

af_err af_set_device(int device) {
    Call call = call_begin(__func__);
    if (check_device(&call, device, "device")) {
        call.device = device;
        backend_select(&call);
    }
    if (!call.error) thread_session.device = device;
    return call_end(&call);
}

int arg_device(Call *call, int device) {
    if (device != -1 && check_device(call, device, "device")) call->device = device;
    return call->device;
}

af_err af_sync(int device) {
    Call call = call_begin_settled(__func__);
    device = arg_device(&call, device);
    if (!call.error) backend_synchronize(&call, device);
    return call_end(&call);
}

af_err af_get_dbl_support(bool *available, int device) {
    Call call = call_begin(__func__);
    device = arg_device(&call, device);
    return CALL_RETURN_VALUE(&call, available, backend_device(device)->has_double);
}

af_err af_get_half_support(bool *available, int device) {
    Call call = call_begin(__func__);
    arg_device(&call, device);
    return CALL_RETURN_VALUE(&call, available, true);
}

af_err af_device_info(char *d_name, char *d_platform, char *d_toolkit, char *d_compute) {
    Call call = call_begin(__func__);
    if (REQUIRE(&call, d_name && d_platform && d_toolkit && d_compute, AF_ERR_ARG,
                "an output pointer is null")) {
        const DeviceFacts *facts = backend_device(call.device);
        snprintf(d_name, 64, "%.63s", facts->name);
        snprintf(d_platform, 10, "%.9s", backend_title());
        snprintf(d_toolkit, 64, "%.63s", facts->toolkit);
        snprintf(d_compute, 10, "%.9s", facts->compute);
    }
    return call_end(&call);
}

af_err afx_device_name(char **name, int device) {
    Call call = call_begin(__func__);
    Text text = {0};
    text_append(&text, "%s", backend_device(arg_device(&call, device))->name);
    return call_return_text(&call, name, &text);
}

static long long attribute_of(Call *call, afx_attribute attribute) {
    const DeviceFacts *facts = backend_device(call->device);
    if (!REQUIRE(call, (unsigned)attribute <= AFX_DEVICE_IS_INTEGRATED, AF_ERR_ARG,
                 "attribute is %d, which is not an afx_attribute", attribute)) {
        return 0;
    }
    switch (attribute) {
    case AFX_DEVICE_HAS_DOUBLE: return facts->has_double;
    case AFX_DEVICE_HAS_HALF: return true;
    case AFX_DEVICE_IS_ACCELERATOR: return facts->accelerated;
    default: return backend_attribute(call, attribute);
    }
}

af_err afx_device_attribute(long long *value, int device, afx_attribute attribute) {
    Call call = call_begin(__func__);
    arg_device(&call, device);
    long long answer = attribute_of(&call, attribute);
    return CALL_RETURN_VALUE(&call, value, answer);
}

// The active device's number is in brackets.
static Text describe(const Call *call, bool verbose) {
    Text text = {0};
    text_append(&text, "libaf %s (ArrayFire API v%s, %s)\n", libaf_revision, AF_VERSION,
                backend_title());
    for (int device = 0; !call->error && device < backend_device_count(); device++) {
        const DeviceFacts *facts = backend_device(device);
        if (facts->removed) continue;
        text_append(&text, device == call->device ? "[%d] " : "-%d- ", device);
        text_append(&text, "%s: %s, %s", facts->platform, facts->name,
                    bytes_phrase(facts->memory).text);
        if (verbose) {
            text_append(&text, ", %s, %s, %s double precision", facts->toolkit, facts->compute,
                        facts->has_double ? "with" : "without");
        }
        text_append(&text, "\n");
    }
    return text;
}

af_err af_info_string(char **str, bool verbose) {
    Call call = call_begin(__func__);
    Text text = describe(&call, verbose);
    return call_return_text(&call, str, &text);
}

af_err af_info(void) {
    Call call = call_begin(__func__);
    Text text = describe(&call, false);
    return call_return_printed(&call, &text);
}

af_err af_set_kernel_cache_directory(const char *path, int override_env) {
    Call call = call_begin(__func__);
    if (arg_pointer(&call, path, "path") &&
        REQUIRE(&call, *path && strlen(path) < PATH_MAX, AF_ERR_ARG, "path is empty or too long")) {
        cache_folder_set(path, override_env);
    }
    return call_end(&call);
}

af_err af_get_kernel_cache_directory(size_t *length, char *path) {
    Call call = call_begin(__func__);
    char folder[PATH_MAX];
    cache_folder_get(folder);
    size_t needed = strlen(folder) + 1;
    if (!path) return CALL_RETURN_VALUE(&call, length, needed);
    if (arg_pointer(&call, length, "length") &&
        REQUIRE(&call, *length >= needed - 1, AF_ERR_SIZE,
                "*length is %zu, but the name needs %zu bytes", *length, needed)) {
        // Some callers leave no room for the terminator.
        memcpy(path, folder, MINIMUM(*length, needed));
    }
    return call_end(&call);
}
