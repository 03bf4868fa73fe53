// Compiling with NVRTC.
#pragma once

#include "backend/cuda/device.h"

enum { MOST_COMPILER_OPTIONS = 64 };

// A cubin; or PTX, for the driver to finish, where the device is newer than NVRTC. Source that does
// not compile fails the call with `rejection` and the log. The caller frees the data either way.
Binary cuda_compile(Call *call, const CudaDevice *device, const char *source,
                    const char *const *options, int count, af_err rejection);
