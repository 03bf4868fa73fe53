// The afcl_ and afcu_ functions of the backends that they are not for. Each is weak, so the backend
// that it is for replaces it.
#include "api/everything.h"
#include "backend/common/runtime/session.h"
#include "base/message.h"

#define NEEDS(backend, name, ...)                                                                  \
    __attribute__((weak)) af_err name(__VA_ARGS__) {                                               \
        return message_set(AF_ERR_NOT_SUPPORTED, #name,                                            \
                           "this needs the " backend " backend, but the active one is %s",         \
                           backend_title());                                                       \
    }

NEEDS("CUDA", afcu_cublasSetMathMode, cublasMath_t mode)
NEEDS("CUDA", afcu_get_native_id, int *nativeid, int id)
NEEDS("CUDA", afcu_get_stream, cudaStream_t *stream, int id)
NEEDS("CUDA", afcu_set_native_id, int nativeid)
NEEDS("OpenCL", afcl_add_device_context, cl_device_id dev, cl_context ctx, cl_command_queue que)
NEEDS("OpenCL", afcl_delete_device_context, cl_device_id dev, cl_context ctx)
NEEDS("OpenCL", afcl_get_context, cl_context *ctx, bool retain)
NEEDS("OpenCL", afcl_get_device_id, cl_device_id *id)
NEEDS("OpenCL", afcl_get_device_type, afcl_device_type *res)
NEEDS("OpenCL", afcl_get_platform, afcl_platform *res)
NEEDS("OpenCL", afcl_get_queue, cl_command_queue *queue, bool retain)
NEEDS("OpenCL", afcl_set_device_context, cl_device_id dev, cl_context ctx)
NEEDS("OpenCL", afcl_set_device_id, cl_device_id id)
