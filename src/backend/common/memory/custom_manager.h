// Users' memory managers: which are installed, and calling them.
#pragma once

#include <af/memory.h>

#include "backend/common/memory/memory.h"
#include "backend/common/runtime/counted.h"

typedef struct Manager {
    Counted counted;
    af_memory_manager handle;
    atomic_bool pinned; // what it was last installed for
    _Atomic(void *) payload;
    _Atomic(float) threshold;
    _Atomic(af_memory_manager_initialize_fn) initialize;
    _Atomic(af_memory_manager_shutdown_fn) shutdown;
    _Atomic(af_memory_manager_alloc_fn) alloc;
    _Atomic(af_memory_manager_allocated_fn) allocated;
    _Atomic(af_memory_manager_unlock_fn) unlock;
    _Atomic(af_memory_manager_signal_memory_cleanup_fn) signal_memory_cleanup;
    _Atomic(af_memory_manager_print_info_fn) print_info;
    _Atomic(af_memory_manager_user_lock_fn) user_lock;
    _Atomic(af_memory_manager_user_unlock_fn) user_unlock;
    _Atomic(af_memory_manager_is_user_locked_fn) is_user_locked;
    _Atomic(af_memory_manager_get_memory_pressure_fn) get_memory_pressure;
    _Atomic(af_memory_manager_jit_tree_exceeds_memory_pressure_fn) jit_tree_exceeds_memory_pressure;
    _Atomic(af_memory_manager_add_memory_management_fn) add_memory_management;
    _Atomic(af_memory_manager_remove_memory_management_fn) remove_memory_management;
} Manager;

extern _Atomic(Manager *) installed_managers[2]; // for device and for pinned memory
Manager *manager_retain_installed(bool pinned);

// The manager with a reference for the caller, or null where the built-in one is at work.
static inline Manager *manager_installed(bool pinned) {
    bool any = atomic_load_explicit(&installed_managers[pinned], memory_order_relaxed);
    return any ? manager_retain_installed(pinned) : NULL;
}

// Shuts down the present manager and starts `manager`, or the built-in one if that is null.
void manager_install(Call *call, Manager *manager, bool pinned);

// The callbacks, each made with the device in question active. A manager that has been shut down is
// not called. An optional callback that is missing does nothing.

void *manager_allocate(Call *call, Manager *manager, bool user_lock, size_t count,
                       size_t element_size);
void manager_unlock(Manager *manager, int device, void *memory, bool user);
void manager_lock(Call *call, const Buffer *buffer, bool locked);
bool manager_is_locked(Call *call, const Buffer *buffer, bool otherwise);
size_t manager_size_of(Call *call, const Buffer *buffer);
void manager_note_device(int device, bool added);

// Both give whether there was a manager to ask.
bool manager_clean_up(Call *call);
bool manager_print(Call *call, const char *heading, int device);

// The driver's memory, for a manager's use.
void *manager_native_allocate(Call *call, Manager *manager, size_t bytes);
bool manager_native_free(void *memory);
