// What the fuzzing harnesses share. Any input may be refused, but only with a reason and no leak.
#pragma once

#include <arrayfire.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "expected: %s\n", what);
    abort();
}

enum { PATH_BYTES = 32 };

// Gives the descriptor, and a name for it.
static inline int file_in_memory(char path[PATH_BYTES], const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("input", 0);
    require(descriptor >= 0 && write(descriptor, bytes, size) == (ssize_t)size, "a file in memory");
    snprintf(path, PATH_BYTES, "/dev/fd/%d", descriptor);
    return descriptor;
}

// Releases the array if there is one. Otherwise the message must hold `source`.
static inline void settle(af_err error, af_array array, const char *source) {
    if (error) {
        char *message;
        af_get_last_error(&message, NULL);
        require(strstr(message, source) && error != AF_ERR_NO_MEM && error != AF_ERR_INTERNAL,
                message);
        af_free_host(message);
    }
    require(!error == !!array && !af_release_array(array), "an array or an error");
    size_t cached, buffers, live_bytes, live_buffers;
    af_device_mem_info(&cached, &buffers, &live_bytes, &live_buffers);
    require(!live_buffers, "no buffer left alive");
}
