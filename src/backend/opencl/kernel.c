// Compiling and launching kernels on OpenCL.
#include <stdio.h>
#include <stdlib.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/opencl/opencl.h"
#include "base/environment.h"
#include "base/output.h"

const char driver_prelude[] = "backend/opencl/prelude.h";

const char *opencl_build_log(Call *call, const OpenclDevice *device, cl_program program) {
    size_t bytes = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = bytes ? call_scratch(call, bytes) : NULL;
    return log && !clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log,
                                         NULL)
               ? log
               : "";
}

static Binary binary_of(cl_program program) {
    Binary binary = {0};
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary.bytes, &binary.bytes, NULL);
    binary.data = binary.bytes ? malloc(binary.bytes) : NULL;
    if (binary.data &&
        !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.data, &binary.data, NULL)) {
        return binary;
    }
    free(binary.data);
    return (Binary){0};
}

void *driver_build(Call *call, const char *source, Binary *binary) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return NULL;
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!opencl_check(call, status, "clCreateProgramWithSource")) return NULL;
    status = clBuildProgram(program, 1, &device->id, device->build_options, NULL, NULL);
    if (environment_flag("AF_OPENCL_SHOW_BUILD_INFO"))
        put_fully(stderr, opencl_build_log(call, device, program));
    CHECK(call, status != CL_BUILD_PROGRAM_FAILURE, AF_ERR_INTERNAL,
          "a kernel does not compile on %s:\n%s", device->facts.name,
          opencl_build_log(call, device, program));
    cl_kernel kernel = NULL;
    if (opencl_check(call, status, "clBuildProgram")) {
        kernel = clCreateKernel(program, "run", &status);
        if (opencl_check(call, status, "clCreateKernel")) *binary = binary_of(program);
    }
    clReleaseProgram(program);
    opencl_has_new_kernel = true;
    return kernel;
}

void *driver_load(Call *call, Binary binary) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return NULL;
    const unsigned char *data = binary.data;
    cl_program program = clCreateProgramWithBinary(device->context, 1, &device->id, &binary.bytes,
                                                   &data, NULL, NULL);
    if (!program) return NULL;
    bool built =
        clBuildProgram(program, 1, &device->id, device->build_options, NULL, NULL) == CL_SUCCESS;
    cl_kernel kernel = built ? clCreateKernel(program, "run", NULL) : NULL;
    clReleaseProgram(program);
    opencl_has_new_kernel = true;
    return kernel;
}

static cl_int enqueue(OpenclDevice *device, cl_kernel kernel, dim_t groups,
                      const Arguments *arguments) {
    size_t local = (size_t)device->driver.group_size, global = (size_t)groups * local;
    cl_int status = CL_SUCCESS;
    lock_acquire(&device->launching);
    for (int i = 0; i < arguments->count && !status; i++) {
        status = clSetKernelArg(kernel, (cl_uint)i, arguments->sizes[i], arguments->values[i]);
    }
    if (!status)
        status =
            clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    lock_release(&device->launching);
    return status;
}

// A kernel that takes many registers may allow smaller groups than its device does. The kernels of
// one algorithm must agree on their size, so it cannot be lowered for one alone.
static void explain_group_limit(Call *call, const OpenclDevice *device, cl_kernel kernel) {
    size_t most = SIZE_MAX;
    clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
                             NULL);
    CHECK(call, most >= (size_t)device->driver.group_size, AF_ERR_NOT_SUPPORTED,
          "%s cannot run a kernel in groups of %d threads; set AF_OPENCL_GROUP_SIZE=%zu",
          device->facts.name, device->driver.group_size, most);
}

void driver_launch(Call *call, void *kernel, dim_t groups, Arguments *arguments) {
    OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return;
    profile_work_begins(call);
    cl_int status = enqueue(device, kernel, groups, arguments);
    // Drivers allocate a buffer only when it is first used.
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && memory_relieve(call->device)) {
        clFinish(device->queue);
        status = enqueue(device, kernel, groups, arguments);
    }
    if (status) explain_group_limit(call, device, kernel);
    opencl_check(call, status, "clEnqueueNDRangeKernel");
    opencl_queued(call, device);
}
