// Buffers whose pointers the user holds: giving them out, locking, adopting and freeing them.
#pragma once

#include "backend/common/memory/memory.h"
#include "base/freeing.h"

// Allocates on the user's behalf, with the user's lock. Zero bytes gives null, with the call still
// good. The name of a scope must outlast the lock.
Buffer *pointer_allocate(Call *call, dim_t bytes, Use use, MemoryKind kind, const char *scope);

// What the user has for a buffer.
static inline void *user_pointer(Buffer *buffer) {
    return buffer->use == USE_DEVICE_V1 ? &buffer->memory : buffer->memory;
}

// Ends the user's lock on what pointer_allocate gave.
void pointer_discard(Buffer *buffer);

Freer pointer_free;

// The buffer behind a pointer that the user may read and write, held until the call ends, which
// moves to its device. Null on failure.
Buffer *pointer_visit(Call *call, const void *pointer, const char *name);

// Says that a transfer on the device may still be using host memory, which may be pinned.
void pointer_note_transfer(int device);

// For an array's buffer. Each lets the ledger recognise the pointer from then on.
typedef enum { GRANT_ADDRESS, GRANT_LOCK, GRANT_WRITING } Grant;
void pointer_grant(Call *call, Buffer *buffer, Grant grant);
void pointer_unlock(Call *call, Buffer *buffer);
bool pointer_is_locked(Call *call, const Buffer *buffer);
bool pointer_was_granted(const Buffer *buffer);

// Whether it has the user's lock, by the ledger's word rather than a custom manager's.
bool pointer_is_held(const Buffer *buffer);

// The buffer that holds `bytes` at `pointer`, which is *offset bytes into it, with a reference that
// the call owns. The call moves to its device. Null on failure. Memory from outside the library is
// not freed unless pointer_take_over follows.
Buffer *pointer_adopt(Call *call, void *pointer, size_t bytes, size_t *offset);
void pointer_take_over(Buffer *buffer);
