// Users' kernels on OpenCL.
#include <stdlib.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/interface/services.h"
#include "backend/opencl/opencl.h"

void *backend_program_build(Call *call, const char *source, const char *options) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return NULL;
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!opencl_check(call, status, "clCreateProgramWithSource")) return NULL;
    Text all = {0};
    text_append(&all, "-cl-kernel-arg-info %s", options);
    if (call_allocated(call, all.failed ? NULL : all.data)) {
        status = clBuildProgram(program, 1, &device->id, all.data, NULL, NULL);
        CHECK(call, status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BUILD_OPTIONS,
              AF_ERR_ARG, "%s:\n%s",
              status == CL_INVALID_BUILD_OPTIONS ? "the options are not valid"
                                                 : "the source does not compile",
              opencl_build_log(call, device, program));
        opencl_check(call, status, "clBuildProgram");
    }
    free(all.data);
    if (!call->error) return program;
    clReleaseProgram(program);
    return NULL;
}

void backend_program_free(int device, void *program) {
    if (!opencl_is_forked()) clReleaseProgram(program);
}

// A driver would take any eight bytes for a cl_mem, so the kind of the parameter is checked first.
static void set_argument(Call *call, cl_kernel kernel, const UserLaunch *launch, int position) {
    static const char *const nouns[] = {[PASS_BLOCK] = "a buffer or an array",
                                        [PASS_VALUE] = "a value",
                                        [PASS_SHARED] = "shared memory"};
    const UserArgument *argument = &launch->arguments[position];
    cl_kernel_arg_address_qualifier space;
    if (!clGetKernelArgInfo(kernel, (cl_uint)position, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                            sizeof space, &space, NULL)) {
        unsigned wanted = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? PASS_VALUE
                          : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? PASS_SHARED
                                                                 : PASS_BLOCK;
        CHECK(call, argument->passing == wanted, AF_ERR_ARG,
              "arguments[%d] is %s, but the kernel %s takes %s there", position,
              nouns[argument->passing], launch->name, nouns[wanted]);
    }
    if (call->error) return;
    const void *value = argument->passing == PASS_BLOCK ? &argument->block : argument->value;
    cl_int status = clSetKernelArg(kernel, (cl_uint)position, argument->bytes, value);
    CHECK(call, status != CL_INVALID_ARG_SIZE, AF_ERR_ARG,
          "arguments[%d] has %zu bytes, which is not what the kernel %s takes there", position,
          argument->bytes, launch->name);
    opencl_check(call, status, "clSetKernelArg");
}

static cl_int enqueue(const OpenclDevice *device, cl_kernel kernel, const UserLaunch *launch) {
    return clEnqueueNDRangeKernel(device->queue, kernel, launch->rank, NULL, launch->global,
                                  launch->local[0] ? launch->local : NULL, 0, NULL, NULL);
}

// Some drivers end the process rather than refuse.
static void check_shared_memory(Call *call, const UserLaunch *launch) {
    size_t most = (size_t)backend_attribute(call, AFX_DEVICE_SHARED_BYTES), left = most;
    for (int i = 0; i < launch->count && !call->error; i++) {
        const UserArgument *argument = &launch->arguments[i];
        if (argument->passing != PASS_SHARED) continue;
        CHECK(call, argument->bytes <= left, AF_ERR_SIZE,
              "arguments[%d] takes the shared memory past the device's %zu bytes", i, most);
        left -= argument->bytes;
    }
}

// Each launch has a kernel object of its own, so threads need no lock around its arguments.
void backend_program_launch(Call *call, void *program, const UserLaunch *launch) {
    OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return;
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, launch->name, &status);
    CHECK(call, status != CL_INVALID_KERNEL_NAME, AF_ERR_ARG, "the program has no kernel called %s",
          launch->name);
    if (!opencl_check(call, status, "clCreateKernel")) return;
    cl_uint count = 0;
    OPENCL(call, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    CHECK(call, (int)count == launch->count, AF_ERR_ARG, "the kernel %s takes %u arguments, not %d",
          launch->name, count, launch->count);
    check_shared_memory(call, launch);
    for (int i = 0; i < launch->count && !call->error; i++) set_argument(call, kernel, launch, i);
    if (!call->error) {
        profile_work_begins(call);
        status = enqueue(device, kernel, launch);
        if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && memory_relieve(call->device)) {
            clFinish(device->queue);
            status = enqueue(device, kernel, launch);
        }
        CHECK(call, status != CL_INVALID_WORK_GROUP_SIZE && status != CL_INVALID_WORK_ITEM_SIZE,
              AF_ERR_SIZE, "the kernel %s cannot run in groups of %zux%zux%zu threads",
              launch->name, launch->local[0], launch->local[1], launch->local[2]);
        if (opencl_check(call, status, "clEnqueueNDRangeKernel")) opencl_queued(call, device);
    }
    clReleaseKernel(kernel);
}
