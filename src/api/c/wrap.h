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
} Foreign;

// Ends the call with an array over them, on call->device.
af_err call_return_wrapped(Call *call, af_array *out, Foreign foreign);
