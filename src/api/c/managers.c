// Making and installing custom memory managers, and what their callbacks may ask for.
#include "api/c/interoperation.h"
#include "backend/common/memory/budget.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/runtime/session.h"

static HandleTable managers = COUNTED_HANDLES(HANDLE_MEMORY_MANAGER, "a memory manager",
                                              .slot_bits = 20, .generation_bits = 28);

// The calls are passive, because a callback may run on any thread that releases an array.
static Manager *arg_manager(Call *call, af_memory_manager handle) {
    call->device = thread_session.device;
    return handle_object(call, &managers, handle, "handle");
}

af_err af_create_memory_manager(af_memory_manager *out) {
    Call call = call_begin(__func__);
    if (!arg_pointer(&call, out, "out")) return call_end(&call);
    Manager *manager = counted_make(&call, sizeof *manager, NULL);
    if (!manager) return call_end(&call);
    manager->threshold = 1;
    manager->handle = handle_create(&call, &managers, manager);
    return CALL_RETURN_VALUE(&call, out, manager->handle);
}

af_err af_release_memory_manager(af_memory_manager handle) {
    Call call = call_begin_passive(__func__);
    const Manager *manager = handle ? arg_manager(&call, handle) : NULL;
    if (!manager) return call_end(&call);
    bool pinned = manager->pinned;
    if (installed_managers[pinned] == manager) manager_install(&call, NULL, pinned);
    handle_destroy(&call, &managers, handle, "handle");
    return call_end(&call);
}

static af_err install(const char *name, af_memory_manager handle, bool pinned) {
    Call call = call_begin_settled(name);
    manager_install(&call, arg_manager(&call, handle), pinned);
    return call_end(&call);
}

static af_err uninstall(const char *name, bool pinned) {
    Call call = call_begin(name);
    manager_install(&call, NULL, pinned);
    return call_end(&call);
}

af_err af_set_memory_manager(af_memory_manager handle) { return install(__func__, handle, false); }

af_err af_set_memory_manager_pinned(af_memory_manager handle) {
    return install(__func__, handle, true);
}

af_err af_unset_memory_manager(void) { return uninstall(__func__, false); }

af_err af_unset_memory_manager_pinned(void) { return uninstall(__func__, true); }

#define SETTER(name, Type, member, value)                                                          \
    af_err af_memory_manager_set_##name(af_memory_manager handle, Type value) {                    \
        Call call = call_begin_passive(__func__);                                                  \
        Manager *manager = arg_manager(&call, handle);                                             \
        if (manager) manager->member = value;                                                      \
        return call_end(&call);                                                                    \
    }
#define CALLBACK_SETTER(name) SETTER(name##_fn, af_memory_manager_##name##_fn, name, fn)

SETTER(payload, void *, payload, payload)
SETTER(memory_pressure_threshold, float, threshold, value)
CALLBACK_SETTER(initialize)
CALLBACK_SETTER(shutdown)
CALLBACK_SETTER(allocated)
CALLBACK_SETTER(signal_memory_cleanup)
CALLBACK_SETTER(print_info)
CALLBACK_SETTER(user_lock)
CALLBACK_SETTER(user_unlock)
CALLBACK_SETTER(is_user_locked)
CALLBACK_SETTER(get_memory_pressure)
CALLBACK_SETTER(jit_tree_exceeds_memory_pressure)
CALLBACK_SETTER(add_memory_management)
CALLBACK_SETTER(remove_memory_management)
CALLBACK_SETTER(alloc)
CALLBACK_SETTER(unlock)

af_err af_memory_manager_get_payload(af_memory_manager handle, void **payload) {
    Call call = call_begin_passive(__func__);
    const Manager *manager = arg_manager(&call, handle);
    return CALL_RETURN_VALUE(&call, payload, manager->payload);
}

af_err af_memory_manager_get_memory_pressure_threshold(af_memory_manager handle, float *value) {
    Call call = call_begin_passive(__func__);
    const Manager *manager = arg_manager(&call, handle);
    return CALL_RETURN_VALUE(&call, value, manager->threshold);
}

af_err af_memory_manager_get_active_device_id(af_memory_manager handle, int *id) {
    Call call = call_begin_passive(__func__);
    arg_manager(&call, handle);
    return CALL_RETURN_VALUE(&call, id, call.device);
}

af_err af_memory_manager_get_max_memory_size(af_memory_manager handle, size_t *size, int id) {
    Call call = call_begin_passive(__func__);
    if (!arg_manager(&call, handle)) return call_end(&call);
    int device = arg_device(&call, id);
    return CALL_RETURN_VALUE(&call, size, memory_figures(device).limit);
}

af_err af_memory_manager_native_alloc(af_memory_manager handle, void **ptr, size_t size) {
    Call call = call_begin_passive(__func__);
    arg_pointer(&call, ptr, "ptr");
    void *memory = manager_native_allocate(&call, arg_manager(&call, handle), size);
    return CALL_RETURN_VALUE(&call, ptr, memory);
}

af_err af_memory_manager_native_free(af_memory_manager handle, void *ptr) {
    Call call = call_begin_passive(__func__);
    arg_manager(&call, handle);
    CHECK(&call, !ptr || manager_native_free(ptr), AF_ERR_ARG,
          "%p is already freed, or not from af_memory_manager_native_alloc", ptr);
    return call_end(&call);
}
