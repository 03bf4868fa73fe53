// libaf itself: chooses each thread's backend and forwards its calls.
#include <stdlib.h>

#include "base/selection.h"
#include "unified/library.h"

static _Thread_local const Library *active __attribute__((tls_model("initial-exec")));

static void activate(const Library *library) {
    if (active) active->link->admit(false);
    active = library;
    active->link->admit(true);
}

// Activates the first backend of `wanted` that can run. An empty selection means the default order.
static af_err choose(const char *function, Selection wanted) {
    bool by_default = wanted.count == 0;
    for (; by_default && wanted.count < BACKEND_COUNT; wanted.count++) {
        wanted.positions[wanted.count] = wanted.count;
    }
    const Library *chosen = NULL;
    for (int i = 0; i < wanted.count; i++) {
        const Library *library = library_load(wanted.positions[i]);
        if (library->misconfigured) {
            // Passing it over would hide the mistake behind a slower backend.
            wanted = (Selection){1, {wanted.positions[i]}};
            chosen = NULL;
            break;
        }
        if (library->error) continue;
        chosen = library;
        // OpenCL on a processor is the last resort: the CPU backend, which follows, is faster.
        if (!by_default || library->accelerated) break;
    }
    if (chosen) {
        activate(chosen);
        return AF_SUCCESS;
    }

    Text reasons = {0};
    for (int i = 0; i < wanted.count; i++) {
        const Text *reason = &library_load(wanted.positions[i])->reason;
        text_append(&reasons, "%sthe %s backend cannot run: %s", i ? "; " : "",
                    backend_names[wanted.positions[i]].title, reason->length ? reason->data : "");
    }
    af_err error = message_set(library_load(wanted.positions[0])->error, function, "%s",
                               reasons.length ? reasons.data : "no backend can run");
    free(reasons.data);
    return error;
}

__attribute__((cold, noinline)) static af_err choose_default(const char *function) {
    Selection wanted;
    af_err error = selection_read(function, &wanted);
    return error ? error : choose(function, wanted);
}

int links_in_reach(const Link **links) {
    int count = 0;
    if (active) links[count++] = active->link;
    for (int i = 0; i < BACKEND_COUNT; i++) {
        const Library *library = library_if_running(i);
        if (library && library != active) links[count++] = library->link;
    }
    return count;
}

// Null for a handle that names no running backend. The active one then gets to explain it.
static const Library *owner_of(const void *handle) {
    if (active && active->id == handle_backend(handle)) return active;
    return library_if_running(backend_position(handle_backend(handle)));
}

#define FORWARD(name, arguments)                                                                   \
    if (UNLIKELY(!active)) {                                                                       \
        af_err error = choose_default(#name);                                                      \
        if (error) return error;                                                                   \
    }                                                                                              \
    return active->functions.name arguments
#define FORWARDED(name, parameters, arguments)                                                     \
    af_err name parameters { FORWARD(name, arguments); }
#define BY_HANDLE(name, parameters, arguments, subject)                                            \
    af_err name parameters {                                                                       \
        const Library *owner = owner_of(subject);                                                  \
        if (owner) return owner->functions.name arguments;                                         \
        FORWARD(name, arguments);                                                                  \
    }
#define ROUTED(...)
#include "api/functions.def"

af_err af_set_backend(af_backend bknd) {
    if (bknd == AF_BACKEND_DEFAULT) return choose_default(__func__);
    if (bknd == AF_BACKEND_ONEAPI) {
        return message_set(AF_ERR_LOAD_LIB, __func__, "libaf has no oneAPI backend");
    }
    int position = backend_position(bknd);
    if (position < 0) {
        return message_set(AF_ERR_ARG, __func__, "bknd is %d, which is not an af_backend", bknd);
    }
    return choose(__func__, (Selection){1, {position}});
}

af_err af_get_active_backend(af_backend *backend) {
    if (!backend) return message_set(AF_ERR_ARG, __func__, "backend is null");
    af_err error = active ? AF_SUCCESS : choose_default(__func__);
    if (!error) *backend = active->id;
    return error;
}

static unsigned available_backends(void) {
    unsigned bits = 0;
    for (int i = 0; i < BACKEND_COUNT; i++) {
        if (!library_load(i)->error) bits |= backend_names[i].id;
    }
    return bits;
}

af_err af_get_available_backends(int *backends) {
    if (!backends) return message_set(AF_ERR_ARG, __func__, "backends is null");
    *backends = (int)available_backends();
    return AF_SUCCESS;
}

af_err af_get_backend_count(unsigned int *num_backends) {
    if (!num_backends) return message_set(AF_ERR_ARG, __func__, "num_backends is null");
    *num_backends = (unsigned)__builtin_popcount(available_backends());
    return AF_SUCCESS;
}
