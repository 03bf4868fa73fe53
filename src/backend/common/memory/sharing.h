// Buffers that another library uses too: its memory in our arrays, and ours in its tensors.
#pragma once

#include <af/exchange.h>

#include "backend/common/memory/memory.h"

// A buffer over `bytes` of call->device's memory, with a reference that the call owns; null on
// failure. Its owner hears nothing of it unless sharing_notify follows.
Buffer *sharing_wrap(Call *call, void *memory, size_t bytes, bool is_read_only);
void sharing_notify(Buffer *buffer, afx_release_fn release, void *context);

// Whether the buffer, which may be null, is wrapped memory that libaf must not write.
bool sharing_is_read_only(const Buffer *buffer);

// Keeps a buffer alive and exposed from one to the other. This is not one of its references, so an
// array that is otherwise unshared is still changed in place.
void sharing_begin(Buffer *buffer);
void sharing_end(Buffer *buffer);
