// Writing that a signal cannot cut short. A stdio stream drops its buffer when a write is
// interrupted.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/macros.h"

// Gives false, with errno set, on failure.
bool write_fully(int descriptor, const void *from, size_t bytes);

// As fputs and fprintf, after whatever the program has left in the stream's buffer. Errors are
// ignored.
void put_fully(FILE *stream, const char *text);
void print_fully(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);
