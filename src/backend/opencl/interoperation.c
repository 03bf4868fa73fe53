// Sharing devices, contexts and queues with the user, and marking points in them.
#include "backend/opencl/opencl.h"
#include "base/c_locale.h"

#include <af/opencl.h>
#include <stdio.h>
#include <string.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/services.h"
#include "backend/interface/stamps.h"

long long backend_attribute(Call *call, afx_attribute attribute) {
    const OpenclDevice *device = opencl_device_at(call->device);
    union {
        size_t size;
        cl_ulong bytes;
        cl_bool flag;
    } answer = {0};
    int version[2] = {0, 0};
#define ASK(what, member)                                                                          \
    (OPENCL(call, clGetDeviceInfo, device->id, what, sizeof answer.member, &answer.member, NULL),  \
     (long long)answer.member)
    switch (attribute) {
    case AFX_DEVICE_UNITS: return device->driver.units;
    case AFX_DEVICE_MAX_GROUP_SIZE: return ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, size);
    case AFX_DEVICE_SHARED_BYTES: return ASK(CL_DEVICE_LOCAL_MEM_SIZE, bytes);
    case AFX_DEVICE_MAX_ALLOCATION: return ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes);
    case AFX_DEVICE_IS_INTEGRATED: return ASK(CL_DEVICE_HOST_UNIFIED_MEMORY, flag) != 0;
    default:
        sscanf(device->facts.compute, "%d.%d", &version[0], &version[1]);
        return version[attribute == AFX_DEVICE_VERSION_MINOR];
    }
}

// OpenCL has no current device.
void backend_select(Call *call) {}

// Markers

void *backend_mark(Call *call) {
    const OpenclDevice *device = opencl_device(call, call->device);
    cl_event event = NULL;
    if (!device || !OPENCL(call, clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &event)) {
        return NULL;
    }
    OPENCL(call, clFlush, device->queue);
    return event;
}

void backend_marker_free(int device, void *marker) {
    if (!opencl_is_forked()) clReleaseEvent(marker);
}

void backend_marker_block(Call *call, void *marker) {
    PROFILE_BYTES(WAIT_DEVICE, 0);
    if (opencl_is_forked()) opencl_device(call, call->device); // for its explanation
    else OPENCL(call, clWaitForEvents, 1, &(cl_event){marker});
}

// A queue is in order already, and cannot wait for an event of another context.
void backend_marker_await(Call *call, int device, void *marker) {
    if (device != call->device) backend_marker_block(call, marker);
}

// Stamps

void *backend_stamp(int device) {
    cl_command_queue queue = opencl_device_at(device)->queue;
    cl_event event = NULL;
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, &event) == CL_SUCCESS ? event : NULL;
}

static bool read_time(cl_event event, cl_ulong *time) {
    return !clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof *time, time, NULL);
}

StampState backend_stamps_apart(int device, void *earlier, void *later, bool waits,
                                int64_t *nanoseconds) {
    cl_int status = -1;
    cl_ulong start, end;
    if (waits) clWaitForEvents(1, &(cl_event){later});
    clGetEventInfo(later, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE && !waits) return STAMP_AHEAD;
    if (!read_time(earlier, &start) || !read_time(later, &end)) return STAMP_LOST;
    *nanoseconds = (int64_t)(end - start);
    return STAMP_PASSED;
}

// The afcl_ functions

static OpenclDevice *device_for(Call *call, const void *output, bool opened) {
    if (!REQUIRE(call, output, AF_ERR_ARG, "the output pointer is null")) return NULL;
    return opened ? opencl_device(call, call->device) : opencl_device_at(call->device);
}

af_err afcl_get_context(cl_context *ctx, bool retain) {
    Call call = call_begin(__func__);
    const OpenclDevice *device = device_for(&call, ctx, true);
    if (device && (!retain || OPENCL(&call, clRetainContext, device->context))) {
        *ctx = device->context;
    }
    return call_end(&call);
}

af_err afcl_get_queue(cl_command_queue *queue, bool retain) {
    Call call = call_begin(__func__);
    OpenclDevice *device = device_for(&call, queue, true);
    if (device && (!retain || OPENCL(&call, clRetainCommandQueue, device->queue))) {
        device->queue_lent = true;
        *queue = device->queue;
    }
    return call_end(&call);
}

af_err afcl_get_device_id(cl_device_id *id) {
    Call call = call_begin(__func__);
    const OpenclDevice *device = device_for(&call, id, false);
    if (device) *id = device->id;
    return call_end(&call);
}

af_err afcl_get_device_type(afcl_device_type *res) {
    Call call = call_begin(__func__);
    const OpenclDevice *device = device_for(&call, res, false);
    if (device) {
        *res = device->type & CL_DEVICE_TYPE_GPU           ? AFCL_DEVICE_TYPE_GPU
               : device->type & CL_DEVICE_TYPE_ACCELERATOR ? AFCL_DEVICE_TYPE_ACC
               : device->type & CL_DEVICE_TYPE_CPU         ? AFCL_DEVICE_TYPE_CPU
                                                           : AFCL_DEVICE_TYPE_UNKNOWN;
    }
    return call_end(&call);
}

static afcl_platform platform_named(const char *name) {
    // Beignet's name has Intel's in it.
    static const struct {
        const char *word;
        afcl_platform platform;
    } known[] = {{"Gen OCL", AFCL_PLATFORM_BEIGNET}, {"Portable Computing", AFCL_PLATFORM_POCL},
                 {"AMD", AFCL_PLATFORM_AMD},         {"Apple", AFCL_PLATFORM_APPLE},
                 {"Intel", AFCL_PLATFORM_INTEL},     {"NVIDIA", AFCL_PLATFORM_NVIDIA}};
    locale_t callers = uselocale(c_locale());
    int i = 0;
    while (i < COUNT_OF(known) && !strcasestr(name, known[i].word)) i++;
    uselocale(callers);
    return i < COUNT_OF(known) ? known[i].platform : AFCL_PLATFORM_UNKNOWN;
}

af_err afcl_get_platform(afcl_platform *res) {
    Call call = call_begin(__func__);
    const OpenclDevice *device = device_for(&call, res, false);
    if (device) *res = platform_named(device->facts.platform);
    return call_end(&call);
}

// The device's number, or -1 on failure.
static int arg_pair(Call *call, cl_device_id dev, cl_context ctx) {
    int number = call->error || !ctx ? -1 : opencl_find_device(dev, ctx);
    CHECK(call, number >= 0, AF_ERR_ARG,
          "no device has dev %p and ctx %p; afcl_add_device_context adds one", (void *)dev,
          (void *)ctx);
    return number;
}

af_err afcl_set_device_id(cl_device_id id) {
    Call call = call_begin(__func__);
    int number = opencl_find_device(id, NULL);
    if (REQUIRE(&call, number >= 0, AF_ERR_ARG, "id (%p) is none of the devices", (void *)id)) {
        thread_session.device = number;
    }
    return call_end(&call);
}

af_err afcl_set_device_context(cl_device_id dev, cl_context ctx) {
    Call call = call_begin(__func__);
    int number = arg_pair(&call, dev, ctx);
    if (!call.error) thread_session.device = number;
    return call_end(&call);
}

af_err afcl_add_device_context(cl_device_id dev, cl_context ctx, cl_command_queue que) {
    Call call = call_begin(__func__);
    cl_device_id device = NULL;
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    CHECK(&call, dev && ctx && que, AF_ERR_ARG, "dev, ctx or que is null");
    CHECK(&call,
          !clGetCommandQueueInfo(que, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL) &&
              !clGetCommandQueueInfo(que, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) &&
              !clGetCommandQueueInfo(que, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                     NULL) &&
              device == dev && context == ctx,
          AF_ERR_ARG, "que is not a queue of dev and ctx");
    CHECK(&call, !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), AF_ERR_ARG,
          "que runs commands out of order; libaf needs an in-order queue");
    if (!call.error) opencl_add_device(&call, dev, ctx, que);
    return call_end(&call);
}

af_err afcl_delete_device_context(cl_device_id dev, cl_context ctx) {
    Call call = call_begin(__func__);
    int number = arg_pair(&call, dev, ctx);
    if (REQUIRE(&call, opencl_device_at(number)->users, AF_ERR_ARG,
                "device %d is libaf's own; only one from afcl_add_device_context can be deleted",
                number)) {
        opencl_remove_device(number);
        if (thread_session.device == number) thread_session.device = 0;
    }
    return call_end(&call);
}
