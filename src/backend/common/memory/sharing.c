// The ledger's side of sharing memory with other libraries.
#include "backend/common/memory/sharing.h"

#include <stdlib.h>

#include "backend/common/memory/ledger.h"
#include "backend/interface/services.h"

typedef struct {
    afx_release_fn release;
    void *context;
    int device;
    bool is_read_only;
} Owner;

// The owner does not wait its turn in our queue, so the queue must be done with the memory.
static void give_back(void *record) {
    Owner owner = *(Owner *)record;
    free(record);
    Call call = call_begin_passive("af_release_array");
    backend_synchronize(&call, owner.device);
    call_end(&call);
    if (owner.release) owner.release(owner.context);
}

static void release_temporary(void *buffer) { buffer_release(buffer); }

// The same memory may be wrapped many times, or be our own, so the pointer identifies nothing.
Buffer *sharing_wrap(Call *call, void *memory, size_t bytes, bool is_read_only) {
    if (!call->error) backend_check_adopted(call, memory, bytes);
    Owner *owner = call->error ? NULL : call_allocated(call, malloc(sizeof *owner));
    if (!owner) return NULL;
    *owner = (Owner){.device = call->device, .is_read_only = is_read_only};
    Request request = {bytes, 1, USE_ADOPTED, .unlisted = true};
    lock_acquire(&ledger.lock);
    Buffer *buffer = ledger_prepare() ? ledger_enter(call, &request, memory, bytes) : NULL;
    if (buffer) {
        atomic_store(&buffer->references, 1);
        buffer->array_locks = buffer->sharers = 1;
        buffer->give_back = give_back;
        buffer->owner = owner;
    }
    lock_release(&ledger.lock);
    if (!buffer) free(owner);
    return call_allocated(call, buffer) && call_own(call, buffer, release_temporary) ? buffer
                                                                                     : NULL;
}

void sharing_notify(Buffer *buffer, afx_release_fn release, void *context) {
    Owner *owner = buffer->owner;
    owner->release = release;
    owner->context = context;
}

// Neither field changes while the buffer has a holder.
bool sharing_is_read_only(const Buffer *buffer) {
    return buffer && buffer->give_back == give_back && ((Owner *)buffer->owner)->is_read_only;
}

void sharing_begin(Buffer *buffer) {
    lock_acquire(&ledger.lock);
    thread_cache_recall(buffer);
    buffer->sharers++;
    buffer->array_locks++;
    atomic_store(&buffer->exposed, true);
    lock_release(&ledger.lock);
}

void sharing_end(Buffer *buffer) {
    lock_acquire(&ledger.lock);
    if (--buffer->sharers == 0 && buffer->use == USE_ARRAY && !buffer->user_locked) {
        atomic_store(&buffer->exposed, false);
    }
    ledger_let_go(buffer, HOLDER_ARRAY);
}
