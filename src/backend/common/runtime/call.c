// The scope of one API call.
#include "backend/common/runtime/call.h"

#include <stdlib.h>

#include "backend/common/expression/deferred.h"
#include "backend/common/runtime/float_mode.h"
#include "backend/common/runtime/observe.h"
#include "backend/common/runtime/session.h"
#include "base/message.h"

static void restore_float_mode(void *mode) { float_mode_set((FloatMode)mode); }

// Field by field, because clearing the temporaries would be a large part of a small call.
// libaf computes in the default floating-point mode. Any other is the first temporary, and so is
// put back last.
#define START(call, function)                                                                      \
    FloatMode mode = float_mode_get();                                                             \
    (call).name = (function), (call).count = 0, (call).spill_capacity = 0, (call).spill = NULL;    \
    if (UNLIKELY(mode)) {                                                                          \
        float_mode_set(0);                                                                         \
        (call).temporaries[(call).count++] = (Temporary){(void *)mode, restore_float_mode};        \
    }

// An observer's temporary comes next, and so sees all the others released. With an index that is
// not constant, the compiler would build the call aside and copy it.
#define OBSERVE(call, observed)                                                                    \
    if (UNLIKELY(observed)) {                                                                      \
        if ((call).count++) (call).temporaries[1] = (Temporary){NULL, observe_call_end};           \
        else (call).temporaries[0] = (Temporary){NULL, observe_call_end};                          \
    }

static inline bool is_observed(const char *name) {
    return UNLIKELY(atomic_load_explicit(&calls_are_observed, memory_order_relaxed)) &&
           observe_call(name);
}

Call call_begin(const char *name) {
    Call call;
    START(call, name);
    bool observed = is_observed(name);
    const Session *session = &thread_session;
    call.error = AF_SUCCESS;
    if (UNLIKELY(!session->ready)) {
        call.error = session_start(name);
        observed = observed || is_observed(name); // the environment may only now have been read
    }
    call.device = session->device;
    OBSERVE(call, observed);
    return call;
}

Call call_begin_settled(const char *name) {
    Call call = call_begin(name);
    if (!call.error) deferred_settle(name);
    return call;
}

Call call_begin_passive(const char *name) {
    Call call;
    START(call, name);
    call.error = AF_SUCCESS;
    call.device = 0;
    OBSERVE(call, is_observed(name));
    return call;
}

static Temporary *temporary_at(Call *call, int position) {
    return position < CALL_INLINE_TEMPORARIES ? &call->temporaries[position]
                                              : &call->spill[position - CALL_INLINE_TEMPORARIES];
}

void call_unwind(Call *call, int mark) {
    while (call->count > mark) {
        Temporary *temporary = temporary_at(call, --call->count);
        temporary->release(temporary->object);
    }
}

void call_start_afresh(Call *call) {
    int mark = call->count && call->temporaries[0].release == restore_float_mode;
    mark += call->count > mark && call->temporaries[mark].release == observe_call_end;
    call_unwind(call, mark);
}

af_err call_end(Call *call) {
    call_unwind(call, 0);
    if (call->spill) free(call->spill);
    return call->error;
}

bool call_fail(Call *call, af_err error, const char *format, ...) {
    if (call->error) return false;
    va_list arguments;
    va_start(arguments, format);
    call->error =
        thread_session.quiet ? error : message_set_list(error, call->name, format, arguments);
    va_end(arguments);
    return false;
}

void *call_allocated(Call *call, void *pointer) {
    if (!pointer) call_fail(call, AF_ERR_NO_MEM, "out of host memory");
    return pointer;
}

bool call_own(Call *call, void *object, void (*release)(void *object)) {
    if (UNLIKELY(call->count == CALL_INLINE_TEMPORARIES + call->spill_capacity)) {
        int capacity = 2 * call->count;
        Temporary *spill = realloc(call->spill, (size_t)capacity * sizeof *spill);
        if (!call_allocated(call, spill)) {
            release(object);
            return false;
        }
        call->spill = spill;
        call->spill_capacity = capacity;
    }
    *temporary_at(call, call->count++) = (Temporary){object, release};
    return true;
}

void *call_scratch(Call *call, size_t bytes) {
    if (call->error) return NULL;
    void *memory = malloc(bytes ? bytes : 1);
    if (!memory) {
        call_fail(call, AF_ERR_NO_MEM, "cannot allocate %s of host memory",
                  bytes_phrase(bytes).text);
    }
    return memory && call_own(call, memory, free) ? memory : NULL;
}
