// Reading a file, and replacing one so that a failure, or a crash, leaves the old one whole. A
// signal cuts neither short.
#pragma once

#include <stdio.h>

#include "backend/common/runtime/call.h"

// As fopen for reading, and fread.
FILE *file_open(const char *path);
size_t file_read(FILE *stream, void *to, size_t bytes);

typedef struct Replacement Replacement;

// Starts a new file beside `path`; null on failure. Unless it is finished, it is removed when the
// call ends. A link is followed, and permissions are kept. A device or a pipe is written directly.
Replacement *replacement_start(Call *call, const char *path);

// The caller writes to one of these, and does not close it.
FILE *replacement_stream(const Replacement *replacement);
int replacement_descriptor(const Replacement *replacement);

// If the call is still good, checks that every write reached the disk and puts the file in place.
void replacement_finish(Call *call, Replacement *replacement);

// Fails the call with `cannot <verb> "<path>": <what errno says>`, as AF_ERR_ARG where the path is
// at fault and as AF_ERR_RUNTIME where the disk is. Returns false.
bool file_fail(Call *call, const char *verb, const char *path);
