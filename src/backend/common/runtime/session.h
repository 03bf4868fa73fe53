// Starting the backend, and what each thread has set.
#pragma once

#include "backend/common/runtime/call.h"

typedef struct {
    bool ready;      // the backend runs and this thread may use it
    bool admitted;   // the loader chose this backend for the thread, whatever AF_BACKEND says
    bool has_device; // `device` is set
    bool manual_evaluation;
    bool in_hook; // the user's hook for running out of memory
    bool quiet;   // a failure gets no message and calls no hook, since it will not be reported
    int device;
} Session;

extern _Thread_local Session thread_session;

// Makes the calling thread ready, or sets a message from `function`.
af_err session_start(const char *function);

// "CPU", "OpenCL" or "CUDA".
const char *backend_title(void);

// Whether the backend has such a device; AF_ERR_ARG otherwise.
bool check_device(Call *call, int device, const char *name);
