// The function list, parsed, so that a new function is misused without anyone asking.
#pragma once

#include <ffi.h>

#include "api/everything.h"

typedef enum {
    ROLE_HANDLE,
    ROLE_HANDLES, // a pointer to handles that the function reads
    ROLE_OUTPUT,
    ROLE_MEMORY,  // a void pointer that is not const, or one to a device buffer
    ROLE_DATA,    // any other pointer that is read
    ROLE_EXTENTS, // const dim_t *
    ROLE_INDICES,
    ROLE_TEXT,
    ROLE_CALLBACK,
    ROLE_ENUM,
    ROLE_FLAG,
    ROLE_INTEGER,
    ROLE_REAL,
} Role;

enum { MAX_PARAMETERS = 16 };

typedef struct {
    char type[64]; // without const and stars
    char name[32];
    Role role;
    ffi_type *passed_as;
} Parameter;

typedef struct {
    const char *name;
    void (*function)(void);
    int count;
    Parameter parameters[MAX_PARAMETERS];
} Signature;

#define WINDOW_FUNCTIONS                                                                           \
    "af_*_window af_is_window_closed af_draw_* af_grid af_show af_set_axes_* af_set_position "     \
    "af_set_size af_set_title af_set_visibility "

// Those that this build leaves out.
#define UNBUILT_FUNCTIONS (HAS_WINDOWS ? "" : WINDOW_FUNCTIONS)

int signature_count(void);
Signature signature_at(int position);

// Whether the text matches one of the space-separated shell patterns.
bool matches(const char *text, const char *patterns);
