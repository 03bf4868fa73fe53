// The C++ functions that share OpenCL's objects.
#define CL_TARGET_OPENCL_VERSION 120
#include <af/opencl.h>

#include "checks.hpp"

static void buffers_pass_both_ways() {
    float data[] = {1, 2, 3, 4};
    cl_mem buffer =
        clCreateBuffer(afcl::getContext(), CL_MEM_COPY_HOST_PTR, sizeof data, data, nullptr);
    {
        const af::array a = afcl::array(2, 2, buffer, f32, true);
        cl_mem *lent = a.device<cl_mem>();
        EXPECT(a.dims() == af::dim4(2, 2) && a.scalar<float>() == 1 && *lent == buffer);
        delete lent;
        a.unlock();
    }
    EXPECT(clEnqueueReadBuffer(afcl::getQueue(), buffer, true, 12, 4, data, 0, nullptr, nullptr) ==
           CL_SUCCESS);
    EXPECT(data[0] == 4 && clReleaseMemObject(buffer) == CL_SUCCESS);
}

static void devices_come_and_go() {
    cl_device_id id = afcl::getDeviceId();
    const afcl::deviceType type = afcl::getDeviceType();
    const afcl::platform platform = afcl::getPlatform();
    cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, nullptr);
    afcl::addDevice(id, context, queue);
    afcl::setDevice(id, context);
    EXPECT(afcl::getQueue() == queue && afcl::getDeviceType() == type &&
           afcl::getPlatform() == platform);
    afcl::setDeviceId(id);
    afcl::deleteDevice(id, context);
    EXPECT(afcl::getContext() != context);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main() {
    if (af_set_backend(AF_BACKEND_OPENCL) != AF_SUCCESS) return 77;
    return run({buffers_pass_both_ways, devices_come_and_go});
}
