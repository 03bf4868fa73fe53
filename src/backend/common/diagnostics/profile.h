// The profiler's hooks. While AF_PROFILE is off, each costs one test of a flag.
//
// A span is a part of the user's call. Each PROFILE_ macro is a declaration that begins one, which
// ends with the enclosing block. The arguments are evaluated only while profiling.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/backend.h"

extern atomic_bool profile_is_on;

static inline bool is_profiling(void) {
    return UNLIKELY(atomic_load_explicit(&profile_is_on, memory_order_relaxed));
}

// What a span is for. profile_table.c puts each into words.
typedef enum {
    CAUSE_NONE, // no span
    CAUSE_CALL,
    CAUSE_KERNEL,
    COPY_SHARED,
    COPY_OLD_VALUE,
    COPY_FOR_POINTER,
    COPY_OTHERS,
    CUT_DEPTH,
    CUT_SIZE,
    CUT_MEMORY,
    CUT_EXPOSED,
    CUT_REDUCTION,
    CUT_REPEATED,
    CUT_LAYOUT,
    COMPILE_KERNEL,
    COMPILE_PLAN,
    TRANSFER_UP,
    TRANSFER_DOWN,
    TRANSFER_ACROSS,
    WAIT_DEVICE,
    CAUSES
} Cause;

// A hidden cost that concerns a whole array.
#define PROFILE_COST(cause, array) PROFILE_SPAN(profile_open_cost(cause, array))

// One that concerns so many bytes, which may be none.
#define PROFILE_BYTES(cause, bytes) PROFILE_SPAN(profile_open_bytes(cause, bytes))

// A transfer that waits for the queue. The wait is told apart from it.
#define PROFILE_BLOCKING(call, cause, bytes) PROFILE_SPAN(profile_open_blocking(call, cause, bytes))

// The run of a program whose dimensions have not been merged. With a `reduction`, which may be
// null, the results are reduced along `dim`.
#define PROFILE_KERNEL(program, reduction, dim)                                                    \
    PROFILE_SPAN(profile_open_kernel(program, reduction, dim))

// CUT_LAYOUT if the user's call only rearranges this argument, and otherwise CAUSE_NONE.
Cause profile_cause_of_storing(const Array *array);

// Tells of one of the call's arguments, or results.
static inline void profile_array(const Array *array, bool is_result);

// A GPU backend puts these round the work that it queues, which is then timed by the device. An end
// may be missing, or come from work nested within.
static inline void profile_work_begins(const Call *call);
static inline void profile_work_ends(void);

// The rest serves the above. A span is known by a number, which is 0 for none.

size_t profile_open_cost(Cause cause, const Array *array);
size_t profile_open_bytes(Cause cause, size_t bytes);
size_t profile_open_blocking(Call *call, Cause cause, size_t bytes);
size_t profile_open_kernel(const Program *program, const Reduction *reduction, int dim);
void profile_close(size_t span);
void profile_note_array(const Array *array, bool is_result);
void profile_stamp_start(int device);
void profile_stamp_end(void);

static inline void profile_leave(const size_t *span) {
    if (UNLIKELY(*span)) profile_close(*span);
}

#define PROFILE_SPAN(opening)                                                                      \
    __attribute__((cleanup(profile_leave), unused)) const size_t span_ =                           \
        is_profiling() ? (opening) : 0

static inline void profile_array(const Array *array, bool is_result) {
    if (is_profiling()) profile_note_array(array, is_result);
}

static inline void profile_work_begins(const Call *call) {
    if (is_profiling() && !call->error) profile_stamp_start(call->device);
}

static inline void profile_work_ends(void) {
    if (is_profiling()) profile_stamp_end();
}
