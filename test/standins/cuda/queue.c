// Streams and events. Work runs as late as the API allows. A device's streams share one queue.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

#include "cuda/driver.h"

enum { QUEUE_LENGTH = 1024, POLLS_TO_FINISH = 100 };

struct Work {
    Work *next;
    void (*run)(void *arguments);
    _Alignas(16) char arguments[];
};

struct CUstream_st {
    Device *device;
};

struct CUevent_st {
    Device *device;
    unsigned long count; // of the device's work that comes before it
    bool is_timed;
    int polls;
};

static bool is_current(CUstream stream) {
    return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD ||
           stream->device == current;
}

void *queue_add(CUstream stream, void (*run)(void *arguments), size_t bytes) {
    if (!is_current(stream)) return NULL;
    if (current->queued - current->finished >= QUEUE_LENGTH) queue_run(current);
    Work *work = malloc(sizeof *work + bytes);
    *work = (Work){NULL, run};
    *(current->first ? &current->last->next : &current->first) = work;
    current->last = work;
    current->queued++;
    return work->arguments;
}

CUresult standin_defer(CUstream stream, void (*work)(void *), const void *arguments, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    void *copy = queue_add(stream, work, bytes);
    DEMAND(copy, INVALID_HANDLE);
    log_vendor_call(vendor_function);
    memcpy(copy, arguments, bytes);
    return CUDA_SUCCESS;
}

static _Thread_local sigjmp_buf *escape;

// A kernel traps on a misaligned access, and on an index outside a local or shared array.
static void on_signal(int number) {
    if (escape) siglongjmp(*escape, number);
    signal(number, SIG_DFL); // another thread has crashed by itself, and will again
}

static CUresult run_guarded(Work *work) {
    sigjmp_buf here;
    int number = sigsetjmp(here, 0);
    escape = number ? NULL : &here;
    if (!number) work->run(work->arguments);
    else threads_abandon();
    escape = NULL;
    return !number             ? CUDA_SUCCESS
           : number == SIGSEGV ? CUDA_ERROR_ILLEGAL_ADDRESS
           : number == SIGFPE  ? CUDA_ERROR_LAUNCH_FAILED
                               : CUDA_ERROR_MISALIGNED_ADDRESS;
}

CUresult queue_run_until(Device *device, unsigned long count) {
    if (device->finished >= count) return device->fault;
    enum { SIGNALS = 4 };
    static const int numbers[SIGNALS] = {SIGSEGV, SIGILL, SIGTRAP, SIGFPE};
    struct sigaction ours = {.sa_handler = on_signal, .sa_flags = SA_NODEFER}, theirs[SIGNALS];
    for (int i = 0; i < SIGNALS; i++) sigaction(numbers[i], &ours, &theirs[i]);
    bool works = !standin_skip();
    if (works) memory_expose(device, true);
    for (; device->finished < count; device->finished++) {
        Work *work = device->first;
        if (works && !device->fault) device->fault = run_guarded(work);
        device->first = work->next;
        free(work);
    }
    if (works) memory_expose(device, false);
    for (int i = 0; i < SIGNALS; i++) sigaction(numbers[i], &theirs[i], NULL);
    return device->fault;
}

CUresult cuCtxSynchronize(void) {
    ENTER(NEEDS_CONTEXT);
    log_wait();
    return queue_run(current);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    *stream = malloc(sizeof **stream);
    (*stream)->device = current;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(stream, INVALID_HANDLE);
    free(stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    log_wait();
    return queue_run(is_current(stream) ? current : stream->device);
}

CUresult cuStreamQuery(CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(!(is_current(stream) ? current : stream->device)->first, NOT_READY);
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(event && is_current(stream), INVALID_HANDLE);
    return event->device == current ? CUDA_SUCCESS : queue_run_until(event->device, event->count);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    *event = calloc(1, sizeof **event);
    (*event)->device = current;
    (*event)->is_timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    ENTER(NEEDS_INIT);
    DEMAND(event, INVALID_HANDLE);
    free(event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(event && event->device == current && is_current(stream), INVALID_HANDLE);
    *event = (struct CUevent_st){current, current->queued, event->is_timed};
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER(NEEDS_INIT);
    DEMAND(event, INVALID_HANDLE);
    log_wait();
    return queue_run_until(event->device, event->count);
}

// Each piece of work takes a millisecond.
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER(NEEDS_INIT);
    DEMAND(start && end && start->device == end->device, INVALID_HANDLE);
    DEMAND(start->is_timed && end->is_timed, INVALID_HANDLE);
    DEMAND(end->device->finished >= start->count && end->device->finished >= end->count, NOT_READY);
    *milliseconds = (float)end->count - (float)start->count;
    return CUDA_SUCCESS;
}

// Work never finishes by itself, except for a caller that would otherwise poll for ever.
CUresult cuEventQuery(CUevent event) {
    ENTER(NEEDS_INIT);
    DEMAND(event, INVALID_HANDLE);
    DEMAND(event->device->finished >= event->count || ++event->polls > POLLS_TO_FINISH, NOT_READY);
    return queue_run_until(event->device, event->count);
}
