// The calling thread's last error message.
#pragma once

#include <af/defines.h>
#include <stdarg.h>
#include <stdint.h>

#include "base/macros.h"
#include "base/text.h"

typedef struct {
    Text text;    // empty once handed over
    int64_t time; // lets the loader find the newest among several libraries
} Message;

// Sets the message to "function: ..." and returns `error`.
af_err message_set(af_err error, const char *function, const char *format, ...) PRINTF_LIKE(3, 4);
af_err message_set_list(af_err error, const char *function, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

// This library's message for the calling thread, or null if it never had one.
Message *message_of_thread(void);
