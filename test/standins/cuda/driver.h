// What the files of the stand-in driver share. One lock is held through every call, and through the
// work that it runs.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "standin.h"

enum { DEVICE_COUNT = 2, MOST_THREADS = 1024, POISON = 0xFF }; // as a float, the poison is NaN

typedef struct Work Work;

// A device, and its primary context, which is the only kind.
typedef struct CUctx_st {
    int ordinal, architecture, retains;
    bool reaches_peer; // in copies; a kernel never does
    CUresult fault;
    size_t allocated;
    Work *first, *last;
    unsigned long queued, finished; // counts of work
} Device;

extern Device devices[DEVICE_COUNT];
extern _Thread_local Device *current;

typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT } Needs;

CUresult driver_enter(const char *function, Needs needs);
void driver_leave(const CUresult *entered);

// Starts a function of the API, and keeps the lock until it returns.
#define ENTER(needs)                                                                               \
    const CUresult entered_ __attribute__((cleanup(driver_leave))) =                               \
        driver_enter(__func__, needs);                                                             \
    if (entered_) return entered_

#define DEMAND(condition, error)                                                                   \
    if (!(condition)) return CUDA_ERROR_##error

// The variable's value, or `otherwise`.
long setting(const char *variable, long otherwise);

size_t device_capacity(void);
static inline int multiprocessors(int ordinal) { return ordinal ? 108 : 132; }

void log_launch(const char *name, size_t blocks, size_t threads, int local_bytes);
void log_copy(size_t bytes, bool to_device, bool from_device);
void log_vendor_call(const char *name);
void log_wait(void);

// The function of a maths library that this thread entered last.
extern _Thread_local const char *vendor_function;

// Makes a device's memory accessible, or takes that back.
void memory_expose(const Device *device, bool exposed);

// Like standin_defer, but gives the room for the arguments, or null for a foreign stream.
void *queue_add(CUstream stream, void (*work)(void *arguments), size_t bytes);

// Runs the device's work until `count` pieces have finished, or all of it. Gives its fault.
CUresult queue_run_until(Device *device, unsigned long count);
static inline CUresult queue_run(Device *device) { return queue_run_until(device, device->queued); }

// Forgets the threads of a kernel that has faulted.
void threads_abandon(void);
