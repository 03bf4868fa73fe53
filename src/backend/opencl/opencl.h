// The OpenCL backend's devices, and its handling of errors.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "backend/gpu/driver.h"
#include "base/lock.h"

typedef struct {
    DeviceFacts facts;
    DriverFacts driver;
    cl_device_id id;
    cl_device_type type;
    cl_platform_id platform;
    bool users; // the context and queue are the user's
    const char *build_options;
    atomic_bool opened; // the context and queue are made at first use
    cl_context context;
    cl_command_queue queue;
    atomic_bool queue_lent; // by afcl_get_queue
    Lock launching;         // from a kernel's first argument until it is queued
} OpenclDevice;

// The device with its queue open; null on failure.
OpenclDevice *opencl_device(Call *call, int device);

// The device as it is, open or not.
OpenclDevice *opencl_device_at(int device);

// The number of the first device with this handle, and this context unless that is null; or -1.
int opencl_find_device(cl_device_id id, cl_context context);

// Add and remove a device on the user's context and queue.
void opencl_add_device(Call *call, cl_device_id id, cl_context context, cl_command_queue queue);
void opencl_remove_device(int device);

const char *opencl_status_name(cl_int status);

// Fails the call unless the status is CL_SUCCESS. `what` names the function that gave it.
bool opencl_check(Call *call, cl_int status, const char *what);
#define OPENCL(call, function, ...) opencl_check(call, function(__VA_ARGS__), #function)

// The compiler's messages, until the call ends.
const char *opencl_build_log(Call *call, const OpenclDevice *device, cl_program program);

// Whether this process is a fork of the one that started OpenCL, whose objects it cannot use.
bool opencl_is_forked(void);

// Set by a thread that has built or loaded a kernel, until it next queues work.
extern _Thread_local bool opencl_has_new_kernel;

// To be called after queueing work.
void opencl_queued(Call *call, OpenclDevice *device);
