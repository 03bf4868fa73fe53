/**
 * @file
 * Sharing contexts and queues with OpenCL code.
 */
#ifndef AF_OPENCL_H
#define AF_OPENCL_H

#include <af/defines.h>

#if !defined(AF_DEFINE_OPENCL_TYPES) && __has_include(<CL/cl.h>)
#include <CL/cl.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** @cond The same opaque types as in CL/cl.h, so that this header works without it. */
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
/** @endcond */

/** Kinds of OpenCL device. */
typedef enum {
    AFCL_DEVICE_TYPE_CPU = 2,
    AFCL_DEVICE_TYPE_GPU = 4,
    AFCL_DEVICE_TYPE_ACC = 8,
    AFCL_DEVICE_TYPE_UNKNOWN = -1
} afcl_device_type;

/** OpenCL vendors. */
typedef enum {
    AFCL_PLATFORM_AMD = 0,
    AFCL_PLATFORM_APPLE = 1,
    AFCL_PLATFORM_INTEL = 2,
    AFCL_PLATFORM_NVIDIA = 3,
    AFCL_PLATFORM_BEIGNET = 4,
    AFCL_PLATFORM_POCL = 5,
    AFCL_PLATFORM_UNKNOWN = -1
} afcl_platform;

/**
 * Adds a device, as the last one, that works in the user's context and in-order queue. Both are
 * retained. A pair that is there already is left as it is.
 */
AFAPI af_err afcl_add_device_context(cl_device_id dev, cl_context ctx, cl_command_queue que);

/**
 * Removes a device that the user added. Its arrays stay valid. If it was this thread's active
 * device, device 0 becomes active.
 */
AFAPI af_err afcl_delete_device_context(cl_device_id dev, cl_context ctx);

/** Gives the active device's context; with a reference for the caller if `retain`. */
AFAPI af_err afcl_get_context(cl_context *ctx, bool retain);

/** Gives OpenCL's handle for the active device. */
AFAPI af_err afcl_get_device_id(cl_device_id *id);

/** Gives the kind of the active device. */
AFAPI af_err afcl_get_device_type(afcl_device_type *res);

/** Gives the vendor of the active device's platform. */
AFAPI af_err afcl_get_platform(afcl_platform *res);

/** Gives the active device's queue; with a reference for the caller if `retain`. */
AFAPI af_err afcl_get_queue(cl_command_queue *queue, bool retain);

/** Makes active the device with this handle and context. */
AFAPI af_err afcl_set_device_context(cl_device_id dev, cl_context ctx);

/** Makes active the first device with this handle. */
AFAPI af_err afcl_set_device_id(cl_device_id id);

#ifdef __cplusplus
}
#endif

#endif
