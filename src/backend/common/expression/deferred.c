// Deferred reductions, and results that keep a hoard.
#include "backend/common/expression/deferred.h"

#include "backend/common/array/handles.h"
#include "backend/common/array/regrouped.h"
#include "backend/common/expression/expression.h"
#include "backend/common/expression/graph.h"
#include "backend/common/expression/overwrite.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/runtime/session.h"

enum {
    MOST_DEFERRED = 16,
    // Looking at a watched handle is paid for by allocating so much, and a report pays for 64.
    WATCH_BYTES = 16 << 10,
    REPORT_BYTES = 64 * WATCH_BYTES,
};

// Each has a reference. The graph's lock guards them.
static Array *list[MOST_DEFERRED];
atomic_int deferred_count;

// Held while arrays are stored unasked, which may be another thread's. Whoever is about to write
// waits for it, and so never finds an array shared on that account.
static Lock storing = LOCK_INITIALIZER;

static bool start_storing(void) {
    if (thread_session.in_hook || thread_session.quiet) return false;
    lock_acquire(&storing);
    return thread_session.quiet = true;
}

static void stop_storing(void) {
    thread_session.quiet = false;
    lock_release(&storing);
}

// Reductions

void deferred_add(Call *call, Array *reduction) {
    if (deferred_count == MOST_DEFERRED) deferred_store(call->name, NULL);
    graph_acquire();
    bool fits = deferred_count < MOST_DEFERRED;
    if (fits) {
        array_retain(reduction);
        reduction->deferred = true;
        list[deferred_count++] = reduction;
    }
    graph_release();
    if (!fits) evaluate(call, reduction);
}

// Gives the list's reference to the caller.
static Array *take(int position) {
    Array *array = list[position];
    array->deferred = false;
    list[position] = list[--deferred_count];
    return array;
}

bool deferred_sweep(void) {
    if (!deferred_count) return false;
    bool any = false;
    for (;;) {
        Array *ended = NULL;
        graph_acquire();
        for (int i = 0; i < deferred_count && !ended; i++) {
            if (array_is_stored(list[i]) || atomic_load(&list[i]->references) == 1) ended = take(i);
        }
        graph_release();
        if (!ended) return any;
        array_release(ended);
        any = true;
    }
}

int deferred_siblings(Call *call, Array **group, int count, int most) {
    if (deferred_count < 2) return count;
    graph_acquire();
    walk_mark_shared(group, count, 0);
    for (int i = 0; i < deferred_count && count < most && !overwrite_has_reductions(); i++) {
        Array *other = list[i];
        if (atomic_load(&other->references) > 1 && array_shares_pass(group[0], other) &&
            walk_is_peer(other)) {
            other = array_hold(call, other);
            if (!call->error) group[count++] = other;
        }
    }
    graph_release();
    return count;
}

void deferred_store(const char *name, const Buffer *buffer) {
    if (!start_storing()) return;
    deferred_sweep();
    if (deferred_count) {
        Array *due[MOST_DEFERRED];
        int count = 0;
        graph_acquire();
        for (int i = deferred_count - 1; i >= 0; i--) {
            if (!buffer || walk_to_buffer(list[i], buffer)) due[count++] = take(i);
        }
        bool waits = count && overwrite_has_reductions();
        graph_release();
        if (waits) overwrite_wait();
        Call call = call_begin_passive(name);
        evaluate_together(&call, due, count);
        call_end(&call);
        for (int i = 0; i < count; i++) array_release(due[i]);
    }
    stop_storing();
}

// Watched handles

static bool is_still_watched(void *array, const void *unused) { return needs_watching(array); }

// Without automatic evaluation, only reductions are stored unasked.
static bool free_hoards(const char *name, int device, Array *const *spared, int spared_count) {
    if (!start_storing()) return false;
    bool swept = deferred_sweep();
    Call call = call_begin_passive(name);
    Bindings watched = handle_watched(&call, &array_handles, SIZE_MAX, is_still_watched);
    Array **roots = arrays_of(&call, watched);
    int count = 0;
    for (size_t i = 0; roots && i < watched.count; i++) {
        if (roots[i]->device == device && (roots[i]->reduces || !thread_session.manual_evaluation))
            roots[count++] = roots[i];
    }
    if (count) count = graph_find_hoarders(roots, count, spared, spared_count);
    if (count) evaluate_together(&call, roots, count);
    call_end(&call);
    stop_storing();
    return swept || count;
}

static bool is_search_due(size_t bytes) {
    static atomic_size_t credit;
    size_t cost = (size_t)array_handles.watched * WATCH_BYTES;
    if (!cost || (bytes < cost && atomic_fetch_add(&credit, bytes) + bytes < cost)) return false;
    credit = 0;
    return true;
}

void deferred_free_hoards(const Call *call, size_t bytes, Array *const *spared, int count) {
    if (!call->error && is_search_due(bytes)) free_hoards(call->name, call->device, spared, count);
}

bool deferred_free_all_hoards(const Call *call) {
    bool any = regrouped_collect(call->name, call->device);
    return free_hoards(call->name, call->device, NULL, 0) || any;
}

void deferred_settle(const char *name) {
    deferred_store(name, NULL);
    // A custom manager's callbacks may hold its locks while they ask for a report.
    if (!installed_managers[0] && is_search_due(REPORT_BYTES))
        free_hoards(name, thread_session.device, NULL, 0);
}

bool deferred_maps_alone_hold(Call *call, Array *array, int holders) {
    enum { MOST_HANDLES = 256 };
    if (!array_handles.watched) return graph_maps_alone_hold(call, NULL, 0, array, holders);
    int mark = call_mark(call);
    Bindings watched = handle_watched(call, &array_handles, MOST_HANDLES, is_still_watched);
    Array **roots = arrays_of(call, watched);
    for (size_t i = 0; roots && i < watched.count; i++) holders += roots[i] == array;
    bool alone = roots && graph_maps_alone_hold(call, roots, (int)watched.count, array, holders);
    call_unwind(call, mark);
    return alone;
}
