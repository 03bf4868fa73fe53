// The backends' names, and which of them AF_BACKEND asks for.
#pragma once

#include <af/defines.h>

enum { BACKEND_COUNT = 3 };

typedef struct {
    af_backend id;
    const char *name;  // in AF_BACKEND and in the library's file name
    const char *title; // in messages
} BackendName;

// In the default order of preference.
extern const BackendName backend_names[BACKEND_COUNT];

// The position of `id` in backend_names, or -1.
int backend_position(af_backend id);

typedef struct {
    int count; // 0 when AF_BACKEND is unset or empty
    int positions[BACKEND_COUNT];
} Selection;

// Parses AF_BACKEND. An unknown name is AF_ERR_ARG, with a message from `function`.
af_err selection_read(const char *function, Selection *selection);

bool selection_lists(const Selection *selection, int position);
