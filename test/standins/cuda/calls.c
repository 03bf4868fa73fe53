// What every call goes through: the driver's state, counting, and planned failures.
#include <pthread.h>
#include <stdio.h>

#include "cuda/driver.h"

typedef struct {
    char name[64];
    long calls;
    int error, times;
} Function;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Function functions[512];
static enum { FRESH, STARTED, FORKED, EXITING } state;

long setting(const char *variable, long otherwise) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : otherwise;
}

StandinSkip standin_skip(void) {
    const char *what = getenv("STANDIN_SKIP");
    return !what ? SKIP_NOTHING : strcmp(what, "compiling") == 0 ? SKIP_COMPILING : SKIP_WORK;
}

// Gives the entry with the lock held.
static Function *find(const char *name) {
    int length = (int)strcspn(name, "_=");
    pthread_mutex_lock(&lock);
    Function *function = functions;
    while (*function->name &&
           (strncmp(function->name, name, length) != 0 || function->name[length]))
        function++;
    if (!*function->name) snprintf(function->name, sizeof function->name, "%.*s", length, name);
    return function;
}

void standin_fail(const char *name, int error, int times) {
    Function *function = find(name);
    function->error = error;
    function->times = times;
    pthread_mutex_unlock(&lock);
}

long standin_calls(const char *name) {
    long calls = find(name)->calls;
    pthread_mutex_unlock(&lock);
    return calls;
}

static int count_call(const char *name) {
    Function *function = find(name);
    function->calls++;
    int error = function->times ? function->error : 0;
    if (function->times > 0) function->times--;
    pthread_mutex_unlock(&lock);
    return error;
}

_Thread_local const char *vendor_function;

int standin_enter(const char *name) { return count_call(vendor_function = name); }

CUresult driver_enter(const char *function, Needs needs) {
    pthread_mutex_lock(&lock);
    CUresult planned = count_call(function);
    if (planned || needs == NEEDS_NOTHING) return planned;
    DEMAND(state != EXITING, DEINITIALIZED);
    DEMAND(state == STARTED, NOT_INITIALIZED);
    if (needs == NEEDS_INIT) return CUDA_SUCCESS;
    DEMAND(current && current->retains, INVALID_CONTEXT);
    return current->fault;
}

void driver_leave(const CUresult *entered) { pthread_mutex_unlock(&lock); }

static void note_fork(void) {
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (state == STARTED) state = FORKED;
}

static void note_exit(void) { state = EXITING; }

__attribute__((constructor)) static void prepare(void) {
    const char *plan = getenv("STANDIN_FAIL"), *error = plan ? strchr(plan, '=') : NULL;
    if (error) standin_fail(plan, (int)strtol(error + 1, NULL, 10), -1);
    pthread_atfork(NULL, NULL, note_fork);
}

CUresult cuInit(unsigned flags) {
    ENTER(NEEDS_NOTHING);
    DEMAND(!flags, INVALID_VALUE);
    DEMAND(state != FORKED, NOT_INITIALIZED);
    DEMAND(state != EXITING, DEINITIALIZED);
    if (state == FRESH) atexit(note_exit);
    state = STARTED;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    ENTER(NEEDS_NOTHING);
    *version = (int)setting("STANDIN_DRIVER_VERSION", CUDA_VERSION);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define CASE(word)                                                                                 \
    case CUDA_ERROR_##word: *name = "CUDA_ERROR_" #word; return CUDA_SUCCESS;
    // clang-format off
    switch (error) {
    CASE(INVALID_VALUE) CASE(OUT_OF_MEMORY) CASE(NOT_INITIALIZED) CASE(DEINITIALIZED)
    CASE(NO_DEVICE) CASE(INVALID_DEVICE) CASE(INVALID_IMAGE) CASE(INVALID_CONTEXT)
    CASE(NO_BINARY_FOR_GPU) CASE(UNSUPPORTED_PTX_VERSION) CASE(INVALID_HANDLE) CASE(NOT_FOUND)
    CASE(NOT_READY) CASE(ILLEGAL_ADDRESS) CASE(LAUNCH_OUT_OF_RESOURCES) CASE(LAUNCH_TIMEOUT)
    CASE(ASSERT) CASE(MISALIGNED_ADDRESS) CASE(LAUNCH_FAILED) CASE(NOT_SUPPORTED)
    CASE(SYSTEM_DRIVER_MISMATCH) CASE(UNKNOWN)
    case CUDA_SUCCESS: *name = "CUDA_SUCCESS"; return CUDA_SUCCESS;
    default: *name = NULL; return CUDA_ERROR_INVALID_VALUE;
    }
    // clang-format on
}
