// Failing a request.
#include "window/fault.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(Fault *fault, af_err error, const char *format, ...) {
    if (fault->error) return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    fault->error = error;
    return false;
}

void *allocated(Fault *fault, void *pointer) {
    if (!pointer) fail(fault, AF_ERR_NO_MEM, "out of host memory");
    return pointer;
}
