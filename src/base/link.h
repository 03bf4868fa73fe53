// The private link between the loader and a backend library, and what each tells the other.
#pragma once

#include <af/defines.h>
#include <stdint.h>

#include "base/freeing.h"
#include "base/message.h"

enum { LINK_VERSION = 2 };

typedef struct {
    int version;
    // Starts the driver. `accelerated` says whether a device is more than the host's processor.
    af_err (*probe)(bool *accelerated);
    // Says whether the loader has chosen this backend for the calling thread, despite AF_BACKEND.
    void (*admit)(bool admitted);
    Message *(*message)(void);
    Freer *free_host, *free_device;
    void (*introduce)(Freer *loader);
} Link;

// Each backend library exports one.
AFAPI extern const Link libaf_backend_link;

// For the code in base/, from the library that it is part of: the links of the backends that are
// loaded (a backend library gives its own alone), with the active one first. Returns their count.
int links_in_reach(const Link **links);

// The lowest bits of every handle are its backend's af_backend.
static inline af_backend handle_backend(const void *handle) {
    return (af_backend)((uintptr_t)handle & 7);
}
