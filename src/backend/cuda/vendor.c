// Loading NVIDIA's maths libraries.
#include "backend/cuda/vendor.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "backend/interface/backend.h"

void vendor_fail(Call *call, bool out_of_memory, const char *what, const char *status) {
    if (!call->error) backend_synchronize(call, call->device);
    call_fail(call, out_of_memory ? AF_ERR_NO_MEM : AF_ERR_RUNTIME,
              "%s failed on CUDA device %d with %s", what, call->device, status);
}

bool vendor_load(Call *call, const char *name, int version, const VendorFunction *functions,
                 int count) {
    char file[64];
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    CHECK(call, library, AF_ERR_LOAD_LIB,
          "this needs %s from the CUDA toolkit or from libaf[cuda]: %s", file, dlerror());
    for (int i = 0; i < count && !call->error; i++) {
        void *symbol = dlsym(library, functions[i].name);
        CHECK(call, symbol, AF_ERR_LOAD_SYM, "%s lacks %s", file, functions[i].name);
        memcpy(functions[i].pointer, &symbol, sizeof symbol);
    }
    return !call->error;
}
