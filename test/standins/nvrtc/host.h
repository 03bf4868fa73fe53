// Compiling a kernel's source for the host.
#pragma once

#include <stdio.h>

#include "image.h"

// An image, from malloc, of the extern "C" kernels that the PTX of this source lists. Null on
// failure. The compiler's messages go to `log`.
StandinImage *compile_for_host(const char *source, const char *ptx, FILE *log);
