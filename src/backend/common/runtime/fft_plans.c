// The cache of FFT plans. A plan in use is out of the cache, so no two threads ever share one, and
// plans are made and destroyed outside the lock.
#include <stdlib.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/runtime/fft_plans.h"
#include "base/lock.h"

enum { DEFAULT_LIMIT = 32, NO_DEVICE = -1 };

typedef struct Entry {
    FftShape shape;
    int device;
    void *plan;
    struct Entry *next;
} Entry;

static Lock lock = LOCK_INITIALIZER;
static Entry *idle; // the latest used comes first
static size_t limit = DEFAULT_LIMIT;

static bool same_shape(const FftShape *a, const FftShape *b) {
    return a->kind == b->kind && a->type == b->type && a->batch == b->batch &&
           a->lengths[0] == b->lengths[0] && a->lengths[1] == b->lengths[1] &&
           a->lengths[2] == b->lengths[2];
}

// Destroys the plans beyond the limit, and all of one device. Gives whether there were any.
static bool evict(int device) {
    Entry *evicted = NULL;
    size_t kept = 0;
    lock_acquire(&lock);
    for (Entry **link = &idle, *entry; (entry = *link);) {
        if (kept < limit && entry->device != device) {
            kept++;
            link = &entry->next;
        } else {
            *link = entry->next;
            entry->next = evicted;
            evicted = entry;
        }
    }
    lock_release(&lock);
    bool any = evicted;
    for (Entry *next; evicted; evicted = next) {
        next = evicted->next;
        backend_fft_destroy(evicted->device, &evicted->shape, evicted->plan);
        free(evicted);
    }
    return any;
}

static void give_back(void *object) {
    Entry *entry = object;
    lock_acquire(&lock);
    entry->next = idle;
    idle = entry;
    lock_release(&lock);
    evict(NO_DEVICE);
}

static Entry *take(int device, const FftShape *shape) {
    lock_acquire(&lock);
    Entry **link = &idle;
    while (*link && !((*link)->device == device && same_shape(&(*link)->shape, shape))) {
        link = &(*link)->next;
    }
    Entry *entry = *link;
    if (entry) *link = entry->next;
    lock_release(&lock);
    return entry;
}

void *fft_plan_borrow(Call *call, const FftShape *shape) {
    if (call->error) return NULL;
    Entry *entry = take(call->device, shape);
    if (!entry) {
        PROFILE_BYTES(COMPILE_PLAN, 0);
        entry = call_allocated(call, malloc(sizeof *entry));
        void *plan = entry ? backend_fft_plan(call, shape) : NULL;
        if (!plan) {
            free(entry);
            return NULL;
        }
        *entry = (Entry){*shape, call->device, plan, NULL};
    }
    return call_own(call, entry, give_back) ? entry->plan : NULL;
}

void fft_plans_limit(size_t count) {
    lock_acquire(&lock);
    limit = count;
    lock_release(&lock);
    evict(NO_DEVICE);
}

bool fft_plans_collect(int device) { return evict(device); }

// Lengths with more odd factors are nearer, but FFTW takes up to three times as long over them.
dim_t fft_fast_length(dim_t length) {
    static const dim_t starts[] = {1, 6, 10, 30};
    dim_t best = 2 * length;
    for (int i = 0; i < COUNT_OF(starts); i++) {
        dim_t candidate = starts[i];
        while (candidate < length) candidate *= 2;
        best = MINIMUM(best, candidate);
    }
    return best;
}
