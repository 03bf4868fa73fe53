// Failing a request.
#pragma once

#include "base/macros.h"
#include "window/interface.h"

// Records the error and its message, unless there is one already. Returns false.
bool fail(Fault *fault, af_err error, const char *format, ...) PRINTF_LIKE(3, 4);

// Passes on a pointer from malloc or the like, failing the request if it is null.
void *allocated(Fault *fault, void *pointer);
