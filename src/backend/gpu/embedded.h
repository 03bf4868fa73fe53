// The kernels' text, which CMake embeds.
#pragma once

#include "backend/interface/backend.h"

typedef struct {
    const char *path; // as in an #include; null ends the list
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];

struct Kernel {
    const char *path;
};
