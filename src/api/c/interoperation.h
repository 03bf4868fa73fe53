// What the entry points that work with users' memory, events and kernels share.
#pragma once

#include "api/c/results.h"

// A device's number, or -1 for the active one. The call moves there.
int arg_device(Call *call, int device);

// The array or a copy, as the only holder of a buffer that it fills from the start, so that the
// user may write there. The caller rebinds the handle to it, without its twins.
Array *arg_writable(Call *call, af_array handle, const char *name);

// Ends the call with an array over the user's device memory, of which the layout, whose buffer is
// ignored, reaches `extent` elements. On failure the memory is still the user's.
af_err call_return_adopted(Call *call, af_array *out, void *data, af_dtype type, Shape dims,
                           dim_t extent, Layout layout);

// Fails the call unless the handle is an event.
void check_event(Call *call, af_event handle, const char *name);

// Moves an event to the end of call->device's queue.
void mark_event(Call *call, af_event handle);
