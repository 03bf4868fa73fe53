// Building strings.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

// A growing string. Starts zeroed; the owner frees `data`. Once memory runs out, `failed` stays
// set and appending does nothing, so only the end needs a check.
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} Text;

void text_append(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_append_list(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// A few words returned by value, for use inside one printf-like call.
typedef struct {
    char text[96];
} Phrase;

// "512 bytes", "4.0 GiB".
Phrase bytes_phrase(size_t bytes);
