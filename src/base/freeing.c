// Finding the owner of a pointer among the libraries in the process.
#include "base/freeing.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/host_memory.h"
#include "base/link.h"
#include "base/selection.h"

static _Atomic(Freer *) outer;

void freeing_introduce(Freer *loader) { atomic_store(&outer, loader); }

Verdict free_anywhere(void *pointer, FreeFunction function, Text *reason) {
    const Link *links[BACKEND_COUNT];
    Freer *freers[2 * BACKEND_COUNT + 2] = {host_memory_freer};
    int count = 1;
    for (int i = 0, linked = links_in_reach(links); i < linked; i++) {
        freers[count++] = links[i]->free_host;
        freers[count++] = links[i]->free_device;
    }
    if ((freers[count] = atomic_load(&outer))) count++;

    Verdict best = POINTER_UNKNOWN;
    for (int i = 0; i < count && best != POINTER_FREED; i++) {
        Text text = {0};
        Verdict verdict = freers[i](pointer, function, reason ? &text : NULL);
        if (verdict > best && text.length) {
            reason->length = 0;
            text_append(reason, "%s", text.data);
        }
        best = MAXIMUM(best, verdict);
        free(text.data);
    }
    return best;
}

af_err free_or_explain(const char *name, void *pointer, FreeFunction function) {
    if (!pointer || free_anywhere(pointer, function, NULL) == POINTER_FREED) return AF_SUCCESS;
    Text reason = {0};
    af_err error = AF_SUCCESS;
    if (free_anywhere(pointer, function, &reason) != POINTER_FREED) {
        error = message_set(AF_ERR_ARG, name, "%p %s", pointer,
                            reason.length ? reason.data
                                          : "is unknown: libaf did not allocate it, or freed it "
                                            "long ago");
    }
    free(reason.data);
    return error;
}

bool freed_lists(const Freed *freed, const void *pointer) {
    for (int i = 0; i < COUNT_OF(freed->pointers); i++) {
        if (freed->pointers[i] == pointer) return true;
    }
    return false;
}
