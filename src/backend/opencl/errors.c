// OpenCL's errors as ours.
#include "backend/opencl/opencl.h"

const char *opencl_status_name(cl_int status) {
#define CASE(name)                                                                                 \
    case CL_##name: return "CL_" #name;
    // clang-format off
    switch (status) {
    CASE(DEVICE_NOT_FOUND) CASE(DEVICE_NOT_AVAILABLE) CASE(COMPILER_NOT_AVAILABLE)
    CASE(MEM_OBJECT_ALLOCATION_FAILURE) CASE(OUT_OF_RESOURCES) CASE(OUT_OF_HOST_MEMORY)
    CASE(MEM_COPY_OVERLAP) CASE(BUILD_PROGRAM_FAILURE) CASE(MAP_FAILURE) CASE(INVALID_VALUE)
    CASE(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) CASE(INVALID_PLATFORM) CASE(INVALID_DEVICE)
    CASE(INVALID_CONTEXT) CASE(INVALID_COMMAND_QUEUE) CASE(INVALID_MEM_OBJECT) CASE(INVALID_BINARY)
    CASE(INVALID_BUILD_OPTIONS) CASE(INVALID_PROGRAM) CASE(INVALID_PROGRAM_EXECUTABLE)
    CASE(INVALID_KERNEL_NAME) CASE(INVALID_KERNEL) CASE(INVALID_ARG_INDEX) CASE(INVALID_ARG_VALUE)
    CASE(INVALID_ARG_SIZE) CASE(INVALID_KERNEL_ARGS) CASE(INVALID_WORK_DIMENSION)
    CASE(INVALID_WORK_GROUP_SIZE) CASE(INVALID_WORK_ITEM_SIZE) CASE(INVALID_EVENT)
    CASE(INVALID_OPERATION) CASE(INVALID_BUFFER_SIZE) CASE(INVALID_GLOBAL_WORK_SIZE)
    default: return "an error";
    }
    // clang-format on
}

bool opencl_check(Call *call, cl_int status, const char *what) {
    bool no_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    return REQUIRE(call, status == CL_SUCCESS, no_memory ? AF_ERR_NO_MEM : AF_ERR_RUNTIME,
                   "%s failed on OpenCL device %d with %s (%d)", what, call->device,
                   opencl_status_name(status), status);
}
