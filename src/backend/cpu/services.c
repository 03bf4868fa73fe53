// Working beside the user on the CPU, where there is no queue: every call is done when it returns.
#include "backend/interface/services.h"

#include <stdlib.h>

#include "backend/interface/stamps.h"

void backend_select(Call *call) {}

// The C library cannot be asked about a pointer that may not be its own.
void backend_check_adopted(Call *call, void *block, size_t bytes) {}

void backend_free_adopted(int device, void *block) { free(block); }

void backend_start_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    backend_write(call, block, offset, source, bytes);
}

void backend_start_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    backend_read(call, destination, block, offset, bytes);
}

void *backend_mark(Call *call) { return NULL; }

void *backend_stamp(int device) { return NULL; }

void *backend_program_build(Call *call, const char *source, const char *options) {
    call_fail(call, AF_ERR_NOT_SUPPORTED,
              "the CPU backend compiles no kernels; use the OpenCL or CUDA backend, or work on the "
              "pointer from af_get_device_ptr");
    return NULL;
}

// There is never a second device, a marker or a program for these to be given.

void backend_copy_from(Call *call, void *to, int device, void *from, size_t offset, size_t bytes) {}

void backend_marker_free(int device, void *marker) {}

void backend_marker_block(Call *call, void *marker) {}

void backend_marker_await(Call *call, int device, void *marker) {}

StampState backend_stamps_apart(int device, void *earlier, void *later, bool waits,
                                int64_t *nanoseconds) {
    return STAMP_LOST;
}

void backend_program_free(int device, void *program) {}

void backend_program_launch(Call *call, void *program, const UserLaunch *launch) {}
