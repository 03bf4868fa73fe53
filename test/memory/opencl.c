// Working beside the user's own OpenCL code.
#define CL_TARGET_OPENCL_VERSION 120
#include <af/cuda.h>
#include <af/opencl.h>

#include "support/memory.h"

SUITE(opencl);

static cl_uint references_of(cl_mem buffer) {
    cl_uint count = 0;
    clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

static int device_count(void) {
    int count;
    OK(af_get_device_count(&count));
    return count;
}

Test(opencl, buffers_are_whole_objects_with_their_access) {
    const cl_mem_flags expected[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
    for (int i = 0; i < 12; i++) {
        void *buffer;
        cl_mem_flags flags = 0;
        OK(afx_buffer_alloc(&buffer, i < 6 ? 100 : 1000000 - 1000 * i, i % 3, NULL));
        clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
        cr_expect_eq(flags, expected[i % 3]);
        OK(af_free_device_v2(buffer));
    }
    cr_expect_eq(statistic(AFX_MEM_DRIVER_ALLOCATIONS), 6);
}

Test(opencl, too_large_a_buffer_is_refused_in_the_drivers_words) {
    void *buffer;
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&buffer, 1LL << 50), "the driver gave CL_");
}

Test(opencl, collecting_waits_until_the_driver_can_let_go) {
    cl_command_queue queue;
    cl_event filling;
    cl_int status = CL_QUEUED;
    void *buffer = allocated(64 * MIB);
    OK(afcl_get_queue(&queue, false));
    cr_assert(!clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 64 * MIB, 0, NULL, &filling));
    OK(af_free_device_v2(buffer) || af_device_gc());
    clGetEventInfo(filling, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    cr_expect_eq(status, CL_COMPLETE);
    clReleaseEvent(filling);
}

Test(opencl, the_first_allocator_points_to_its_cl_mem) {
    cl_mem *pointer;
    af_array failed;
    OK(af_alloc_device((void **)&pointer, 4));
    OK(afx_buffer_upload(*pointer, 0, &(float){3}, 4, NULL));
    EXPECT_VECTOR(CALL(af_device_array, *pointer, 1, DIMS(1).n, f32), f32, 3);
    FAILS(AF_ERR_ARG, af_device_array(&failed, pointer, 1, DIMS(1).n, f32), "cl_mem itself");
    FAILS(AF_ERR_ARG, af_free_device_v2(pointer), "with af_free_device");
    FAILS(AF_ERR_ARG, af_free_device_v2(*pointer), "with af_free_device");
    OK(af_free_device(pointer));
}

Test(opencl, an_adopted_buffer_is_released_once) {
    cl_context context;
    af_array failed;
    OK(afcl_get_context(&context, false));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, (float[]){1, 2}, NULL);
    clRetainMemObject(buffer);
    FAILS(AF_ERR_SIZE, af_device_array(&failed, buffer, 1, DIMS(3).n, f32), "has 8");
    af_array a = CALL(af_device_array, buffer, 1, DIMS(2).n, f32);
    drop(CALL(af_device_array, buffer, 1, DIMS(2).n, f32));
    cr_expect_eq(references_of(buffer), 2);
    drop(a);
    cr_expect_eq(references_of(buffer), 1);
    clReleaseMemObject(buffer);
}

Test(opencl, the_users_contexts_come_and_go) {
    cl_device_id id;
    int own = device_count(), active;
    OK(afcl_get_device_id(&id));
    af_array survivor = NULL;
    for (int round = 0; round < 3; round++) {
        cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL), found;
        cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL), found_queue;
        FAILS(AF_ERR_ARG, afcl_set_device_context(id, context), "afcl_add_device_context");
        OK(afcl_add_device_context(id, context, queue) || afcl_set_device_context(id, context));
        OK(afcl_get_context(&found, false) || afcl_get_queue(&found_queue, false));
        cr_expect(found == context && found_queue == queue && device_count() == own + 1);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);

        af_array a = VECTOR(f32, 1, 2), sum = CALL(af_add, a, a, false);
        EXPECT_VECTOR(sum, f32, 2, 4);
        drop(a);
        if (round == 2) survivor = sum;
        else drop(sum);
        OK(afcl_delete_device_context(id, context) || af_get_device(&active));
        cr_expect(device_count() == own && active == 0);
    }
    EXPECT_VECTOR(survivor, f32, 2, 4);
    cl_context context;
    OK(afcl_set_device_id(id) || afcl_get_context(&context, false));
    FAILS(AF_ERR_ARG, afcl_delete_device_context(id, context), "libaf's own");
}

Test(opencl, frees_find_their_backend_and_other_calls_need_it) {
    void *device = allocated(100), *pinned;
    afcl_platform platform;
    afcl_device_type type;
    af_event event;
    OK(af_alloc_pinned(&pinned, 100) || af_create_event(&event) || af_mark_event(event));
    OK(afcl_get_platform(&platform) || afcl_get_device_type(&type));
    cr_expect(platform != AFCL_PLATFORM_UNKNOWN && type != AFCL_DEVICE_TYPE_UNKNOWN);
    FAILS(AF_ERR_NOT_SUPPORTED, afcu_set_native_id(0), "CUDA");
    OK(af_set_backend(AF_BACKEND_CPU));
    FAILS(AF_ERR_NOT_SUPPORTED, afcl_get_platform(&platform), "OpenCL");
    FAILS(AF_ERR_ARG, af_free_device_v2(pinned), "af_free_pinned");
    OK(af_free_device_v2(device) || af_free_pinned(pinned));
    OK(af_block_event(event) || af_delete_event(event) || af_set_backend(AF_BACKEND_OPENCL));
}
