// Users' memory managers.
#include "backend/common/memory/custom_manager.h"

#include <stdlib.h>
#include <string.h>

#include "backend/common/memory/ledger.h"
#include "backend/common/runtime/session.h"
#include "base/message.h"

_Atomic(Manager *) installed_managers[2];

typedef struct {
    size_t bytes;
    int device;
    bool pinned;
} Native;

// Like the installed managers, guarded by the ledger's lock.
static PointerMap natives;

Manager *manager_retain_installed(bool pinned) {
    lock_acquire(&ledger.lock);
    Manager *manager = installed_managers[pinned];
    if (manager) counted_retain(manager);
    lock_release(&ledger.lock);
    return manager;
}

static Manager *held_manager(Call *call, bool pinned) {
    Manager *manager = manager_installed(pinned);
    return manager && call_own(call, manager, counted_release) ? manager : NULL;
}

static bool is_installed(const Manager *manager) {
    return installed_managers[manager->pinned] == manager;
}

// Calling back

typedef struct {
    Session session;
    int64_t message_time;
} Before;

static Before enter_callback(int device) {
    const Message *message = message_of_thread();
    Before before = {thread_session, message ? message->time : 0};
    thread_session.device = device;
    thread_session.has_device = true;
    return before;
}

// Passes on the callback's error, with the message of any call that failed inside it.
static void leave_callback(Call *call, const Before *before, af_err error, const char *name) {
    thread_session = before->session;
    const Message *message = message_of_thread();
    bool explained = message && message->time != before->message_time && message->text.length;
    CHECK(call, !error, error, "the memory manager's %s callback failed with error %d%s%s", name,
          error, explained ? ": " : "", explained ? message->text.data : "");
}

// The arguments start with the manager's handle.
#define CALL_BACK(call, manager, name, ...)                                                        \
    do {                                                                                           \
        af_memory_manager_##name##_fn function_ = (manager)->name;                                 \
        if (function_ && !(call)->error) {                                                         \
            Before before_ = enter_callback((call)->device);                                       \
            leave_callback(call, &before_, function_(__VA_ARGS__), #name);                         \
        }                                                                                          \
    } while (0)

void *manager_allocate(Call *call, Manager *manager, bool user_lock, size_t count,
                       size_t element_size) {
    void *memory = NULL;
    dim_t dims[AF_MAX_DIMS] = {(dim_t)count, 1, 1, 1};
    CALL_BACK(call, manager, alloc, manager->handle, &memory, user_lock, 1, dims,
              (unsigned)element_size);
    return REQUIRE(call, memory, AF_ERR_NO_MEM, "the memory manager gave null for %s",
                   bytes_phrase(count * element_size).text)
               ? memory
               : NULL;
}

// Freeing has no one to tell of a failure, beyond leaving the message.
void manager_unlock(Manager *manager, int device, void *memory, bool user) {
    Call call = call_begin_passive("freeing");
    call.device = device;
    if (is_installed(manager)) CALL_BACK(&call, manager, unlock, manager->handle, memory, user);
    call_end(&call);
}

void manager_lock(Call *call, const Buffer *buffer, bool locked) {
    Manager *manager = buffer->manager;
    if (!is_installed(manager)) return;
    if (locked) CALL_BACK(call, manager, user_lock, manager->handle, buffer->memory);
    else CALL_BACK(call, manager, user_unlock, manager->handle, buffer->memory);
}

bool manager_is_locked(Call *call, const Buffer *buffer, bool otherwise) {
    Manager *manager = buffer->manager;
    int locked = otherwise;
    if (is_installed(manager)) {
        CALL_BACK(call, manager, is_user_locked, manager->handle, &locked, buffer->memory);
    }
    return locked;
}

size_t manager_size_of(Call *call, const Buffer *buffer) {
    Manager *manager = buffer->manager;
    size_t bytes = buffer->bytes;
    if (manager && is_installed(manager)) {
        CALL_BACK(call, manager, allocated, manager->handle, &bytes, buffer->memory);
    }
    return bytes;
}

void manager_note_device(int device, bool added) {
    for (int pinned = 0; pinned <= 1; pinned++) {
        Manager *manager = manager_installed(pinned);
        if (!manager) continue;
        af_memory_manager_add_memory_management_fn function =
            added ? manager->add_memory_management : manager->remove_memory_management;
        if (function) function(manager->handle, device);
        counted_release(manager);
    }
}

bool manager_clean_up(Call *call) {
    bool any = false;
    for (int pinned = 0; pinned <= 1; pinned++) {
        Manager *manager = held_manager(call, pinned);
        if (manager) CALL_BACK(call, manager, signal_memory_cleanup, manager->handle);
        any = any || manager;
    }
    return any;
}

bool manager_print(Call *call, const char *heading, int device) {
    Manager *manager = held_manager(call, false);
    if (!manager || !manager->print_info) return false;
    char *copy = call_scratch(call, strlen(heading) + 1);
    if (copy) memcpy(copy, heading, strlen(heading) + 1);
    CALL_BACK(call, manager, print_info, manager->handle, copy, device);
    return true;
}

bool memory_under_pressure(size_t bytes) {
    Manager *manager = manager_installed(false);
    if (!manager) return false;
    Call call = call_begin_passive("building an expression");
    call.device = thread_session.device;
    float pressure = -1;
    int exceeds = 0;
    CALL_BACK(&call, manager, get_memory_pressure, manager->handle, &pressure);
    if (pressure >= manager->threshold) {
        CALL_BACK(&call, manager, jit_tree_exceeds_memory_pressure, manager->handle, &exceeds,
                  bytes);
    }
    counted_release(manager);
    return call_end(&call) == AF_SUCCESS && exceeds;
}

// Installing

static Manager *exchange_installed(Manager *manager, bool pinned) {
    lock_acquire(&ledger.lock);
    Manager *old = atomic_exchange(&installed_managers[pinned], manager);
    lock_release(&ledger.lock);
    return old;
}

void manager_install(Call *call, Manager *manager, bool pinned) {
    if (call->error || installed_managers[pinned] == manager) return;
    CHECK(call, !manager || !is_installed(manager), AF_ERR_ARG,
          "the manager is installed for %s memory; each kind needs its own",
          pinned ? "device" : "pinned");
    CHECK(call, !manager || (manager->alloc && manager->unlock), AF_ERR_ARG,
          "the manager lacks its %s callback", manager->alloc ? "unlock" : "alloc");
    if (call->error) return;
    int active = call->device;
    Manager *old = exchange_installed(NULL, pinned);
    for (call->device = 0; call->device < backend_device_count(); call->device++) {
        if (backend_device(call->device)->removed) continue;
        if (old) CALL_BACK(call, old, shutdown, old->handle);
        else memory_collect(call->device);
    }
    call->device = active;
    if (old) counted_release(old);
    if (!manager) return;
    manager->pinned = pinned;
    CALL_BACK(call, manager, initialize, manager->handle);
    if (call->error) return;
    counted_retain(manager);
    old = exchange_installed(manager, pinned);
    if (old) counted_release(old); // another thread's, installed meanwhile
}

// The driver's memory

void *manager_native_allocate(Call *call, Manager *manager, size_t bytes) {
    if (call->error || !bytes) return NULL;
    Native *native = call_allocated(call, malloc(sizeof *native));
    if (!native) return NULL;
    *native = (Native){bytes, call->device, manager->pinned};
    void *memory = NULL;
    const char *refusal = "too little memory";
    if (bytes <= backend_device(call->device)->memory) {
        memory = backend_allocate(call, bytes, native->pinned ? MEMORY_PINNED : MEMORY_READ_WRITE,
                                  &refusal);
    }
    CHECK(call, memory, AF_ERR_NO_MEM, "cannot allocate %s on %s device %d (%s)",
          bytes_phrase(bytes).text, backend_title(), call->device, refusal);
    lock_acquire(&ledger.lock);
    bool recorded = memory && pointer_map_put(&natives, memory, native);
    if (recorded) {
        ledger.accounts[call->device].native_bytes += native->pinned ? 0 : bytes;
        ledger_note_growth(call->device);
    }
    lock_release(&ledger.lock);
    if (recorded) return memory;
    if (memory) backend_free(call->device, memory, bytes, native->pinned);
    free(native);
    return call_allocated(call, NULL);
}

bool manager_native_free(void *memory) {
    lock_acquire(&ledger.lock);
    Native *native = pointer_map_remove(&natives, memory);
    if (native) {
        ledger.accounts[native->device].native_bytes -= native->pinned ? 0 : native->bytes;
        ledger.accounts[native->device].driver_frees++;
    }
    lock_release(&ledger.lock);
    if (!native) return false;
    backend_free(native->device, memory, native->bytes, native->pinned);
    free(native);
    return true;
}
