// Starting the backend, directly or at the loader's request.
#include "backend/common/runtime/session.h"

#include <stdio.h>
#include <string.h>

#include "backend/common/expression/expression.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/runtime/stack.h"
#include "backend/interface/overrides.h"
#include "base/environment.h"
#include "base/host_memory.h"
#include "base/link.h"
#include "base/lock.h"
#include "base/selection.h"

_Thread_local Session thread_session;
bool overrides_are_off;

static Lock lock = LOCK_INITIALIZER;
static bool started;

const char *backend_title(void) { return backend_names[backend_position(backend_id)].title; }

// A failure is not remembered: the next call tries again, and so gets the message too.
static bool start_backend(Call *call) {
    lock_acquire(&lock);
    if (!started) {
        overrides_are_off = environment_flag("AF_NO_OVERRIDES");
        started = backend_start(call);
    }
    lock_release(&lock);
    return !call->error;
}

bool check_device(Call *call, int device, const char *name) {
    return REQUIRE(call, device >= 0 && device < backend_device_count(), AF_ERR_ARG,
                   "%s is %d, but the %s backend's devices are 0 to %d", name, device,
                   backend_title(), backend_device_count() - 1) &&
           REQUIRE(call, !backend_device(device)->removed, AF_ERR_ARG,
                   "%s is %d, a device that has been deleted", name, device);
}

static void check_selected(Call *call) {
    Selection selection;
    call->error = selection_read(call->name, &selection);
    CHECK(call, !selection.count || selection_lists(&selection, backend_position(backend_id)),
          AF_ERR_LOAD_LIB, "AF_BACKEND is \"%s\", which excludes this library, the %s backend",
          environment_text("AF_BACKEND"), backend_title());
}

static void read_settings(Call *call) {
    const char *prefix = backend_id == AF_BACKEND_OPENCL ? "OPENCL" : backend_title();
    char name[32] = "AF_DEVICE";
    if (!environment_text(name)) snprintf(name, sizeof name, "AF_%s_DEFAULT_DEVICE", prefix);
    int device = 0;
    call->error = environment_integer(call->name, name, 0, &device);
    if (!check_device(call, device, name)) return;

    static atomic_bool has_depth;
    int depth = expression_depth_limit();
    snprintf(name, sizeof name, "AF_%s_MAX_JIT_LEN", prefix);
    call->error = environment_integer(call->name, name, 1, &depth);
    if (call->error) return;
    if (!atomic_exchange(&has_depth, true)) expression_set_depth_limit(depth);
    thread_session.device = device;
    thread_session.has_device = true;
}

af_err session_start(const char *function) {
    Call call = call_begin_passive(function);
    if (!thread_session.admitted) check_selected(&call);
    if (!call.error && start_backend(&call)) memory_configure(&call);
    if (!call.error && !thread_session.has_device) {
        stack_reserve();
        read_settings(&call);
    }
    thread_session.ready = !call.error;
    return call_end(&call);
}

static af_err probe(bool *accelerated) {
    Call call = call_begin_passive("start-up");
    *accelerated = start_backend(&call) && backend_device(0)->accelerated;
    return call_end(&call);
}

static void admit(bool admitted) {
    thread_session.admitted = admitted;
    thread_session.ready = false;
}

const Link libaf_backend_link = {
    LINK_VERSION,      probe, admit, message_of_thread, host_memory_freer, pointer_free,
    freeing_introduce,
};

int links_in_reach(const Link **links) {
    links[0] = &libaf_backend_link;
    return 1;
}
