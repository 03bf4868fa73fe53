// Arrays over memory that stays someone else's.
#pragma once

#include "api/c/results.h"

// Where someone else's elements lie. The offset and strides count elements.
typedef struct {
    void *data;
    af_dtype type;
    Shape dims, strides;
    dim_t offset;
    afx_release_fn release;
    void *context;
    bool is_read_only;
} Foreign;

// Ends the call with an array over them, on call->device.
af_err call_return_wrapped(Call *call, af_array *out, Foreign foreign);

// Ends the call with a copy of them, and releases them. With `on_host` they are in the host's
// memory, whatever the backend, and need not be aligned.
af_err call_return_copied(Call *call, af_array *out, Foreign foreign, bool on_host);
