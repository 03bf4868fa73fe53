// The least that the memory manager needs of a backend: two devices whose memory is from malloc.
#include <stdlib.h>

#include "backend/common/array/regrouped.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/runtime/fft_plans.h"
#include "backend/common/runtime/observe.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/services.h"
#include "base/host_memory.h"
#include "base/link.h"

const af_backend backend_id = AF_BACKEND_CPU;
_Thread_local Session thread_session = {.ready = true};

af_err session_start(const char *function) { return AF_SUCCESS; }

void deferred_settle(const char *name) {}

void deferred_free_hoards(const Call *call, size_t bytes, Array *const *spared, int count) {}

bool deferred_free_all_hoards(const Call *call) { return false; }

atomic_bool calls_are_observed;

bool observe_start(Call *call) { return false; }

bool observe_call(const char *name) { return false; }

void observe_call_end(void *unused) {}

void observe_buffer(const void *buffer, bool allocated) {}

const char *backend_title(void) { return "plain"; }

int backend_device_count(void) { return 2; }

const DeviceFacts *backend_device(int device) {
    static const DeviceFacts facts = {.memory = 24 << 20};
    return &facts;
}

PlacementRules backend_placement(bool pinned) { return (PlacementRules){.splits = true}; }

void *backend_allocate(Call *call, size_t bytes, MemoryKind kind, const char **refusal) {
    return aligned_alloc(256, ROUND_UP(bytes, 256));
}

void backend_free(int device, void *block, size_t bytes, bool pinned) { free(block); }

bool regrouped_collect(const char *name, int device) { return false; }

bool fft_plans_collect(int device) { return false; }

void backend_synchronize(Call *call, int device) {}

void backend_check_adopted(Call *call, void *block, size_t bytes) {}

void backend_free_adopted(int device, void *block) { free(block); }

int links_in_reach(const Link **links) {
    static const Link link = {.free_host = host_memory_freer, .free_device = pointer_free};
    links[0] = &link;
    return 1;
}
