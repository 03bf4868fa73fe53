/**
 * @file
 * Sharing contexts and queues with OpenCL code.
 */
#include <af/cxx.h>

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

#ifdef AF_CXX
extern "C++" {
namespace afcl {

using deviceType = afcl_device_type;
using platform = afcl_platform;

inline cl_context getContext(bool retain = false) {
    return af::af_detail::get(afcl_get_context, retain);
}
inline cl_command_queue getQueue(bool retain = false) {
    return af::af_detail::get(afcl_get_queue, retain);
}
inline cl_device_id getDeviceId() { return af::af_detail::get(afcl_get_device_id); }
inline deviceType getDeviceType() { return af::af_detail::get(afcl_get_device_type); }
inline platform getPlatform() { return af::af_detail::get(afcl_get_platform); }
inline void setDeviceId(cl_device_id id) { af::af_detail::call(afcl_set_device_id, id); }
inline void addDevice(cl_device_id id, cl_context context, cl_command_queue queue) {
    af::af_detail::call(afcl_add_device_context, id, context, queue);
}
inline void setDevice(cl_device_id id, cl_context context) {
    af::af_detail::call(afcl_set_device_context, id, context);
}
inline void deleteDevice(cl_device_id id, cl_context context) {
    af::af_detail::call(afcl_delete_device_context, id, context);
}

#ifdef CL_VERSION_1_0
/** An array over `buffer`, which takes the caller's reference to it unless `retain`. */
inline af::array array(const af::dim4 &dims, cl_mem buffer, af::dtype type, bool retain = false) {
    af::array made = af::af_detail::make(af_device_array, buffer, 4U, dims.get(), type);
    if (retain) clRetainMemObject(buffer);
    return made;
}
inline af::array array(dim_t d0, cl_mem buffer, af::dtype type, bool retain = false) {
    return array(af::dim4(d0), buffer, type, retain);
}
inline af::array array(dim_t d0, dim_t d1, cl_mem buffer, af::dtype type, bool retain = false) {
    return array(af::dim4(d0, d1), buffer, type, retain);
}
inline af::array array(dim_t d0, dim_t d1, dim_t d2, cl_mem buffer, af::dtype type,
                       bool retain = false) {
    return array(af::dim4(d0, d1, d2), buffer, type, retain);
}
inline af::array array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, cl_mem buffer, af::dtype type,
                       bool retain = false) {
    return array(af::dim4(d0, d1, d2, d3), buffer, type, retain);
}
#endif

} // namespace afcl
}
#endif

#endif
