// Moving bytes and arrays from and to files, a piece at a time.
#pragma once

#include <stdio.h>

#include "backend/common/array/array.h"

// A regular file, whose size each read is checked against. It is closed when the call ends.
typedef struct {
    const char *path;
    FILE *stream;
    int64_t size, position;
} Reader;

// With `appending`, the file is made if need be, and its descriptor may be written to.
Reader reader_open(Call *call, const char *path, bool appending);

// Fails the call unless the file has so many more bytes.
bool reader_has(Call *call, const Reader *reader, int64_t bytes);

// Skips the bytes where `to` is null.
bool reader_bytes(Call *call, Reader *reader, void *to, int64_t bytes);

// The next elements, in column-major order. With `swapped`, they have the other byte order.
Array *reader_array(Call *call, Reader *reader, af_dtype type, Shape dims, bool swapped);

// These go straight to the descriptor, so that nothing is left in a buffer after a failure. The
// array must be stored and contiguous.
void write_bytes(Call *call, int descriptor, const char *path, const void *from, size_t bytes);
void write_elements(Call *call, int descriptor, const char *path, const Array *a);
