// What libaf does when OpenCL fails. This program's own definitions of some OpenCL functions take
// the place of the loader's, and pass on the calls that are not to fail.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include "gpu/helpers.h"

#define REAL(function)                                                                             \
    ((__typeof__(&(function)))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))

static bool hiding_double;
static int sources_without_double, failures_left;
static cl_int failure;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *value,
                       size_t *bytes) {
    cl_int status = REAL(clGetDeviceInfo)(device, what, room, value, bytes);
    if (hiding_double && what == CL_DEVICE_DOUBLE_FP_CONFIG && value) memset(value, 0, room);
    return status;
}

// Without fp64, a kernel that so much as names the type does not compile.
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *status) {
    if (!hiding_double)
        return REAL(clCreateProgramWithSource)(context, count, sources, lengths, status);
    sources_without_double++;
    const char *both[] = {"#define double no_such_type\n", sources[0]};
    return REAL(clCreateProgramWithSource)(context, 2, both, NULL, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint count, const cl_event *events, cl_event *event) {
    if (failures_left && failures_left--) return failure;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, events,
                                        event);
}

static void fail_launches(cl_int status, int times) {
    failure = status;
    failures_left = times;
}

Test(opencl_start, no_platform) {
    setenv("OCL_ICD_VENDORS", "/dev/null/", 1);
    FAILS(AF_ERR_LOAD_LIB, af_set_backend(AF_BACKEND_OPENCL), "CL_PLATFORM_NOT_FOUND_KHR");
}

Test(opencl_start, no_device_of_the_type) {
    setenv("AF_OPENCL_DEVICE_TYPE", "acc", 1);
    FAILS(AF_ERR_LOAD_LIB, af_set_backend(AF_BACKEND_OPENCL), "CL_DEVICE_NOT_FOUND");
}

SUITE(opencl_faults);

Test(opencl_faults, without_fp64_double_types_are_refused_and_the_rest_works) {
    hiding_double = true;
    setenv("AF_JIT_KERNEL_CACHE_DIRECTORY", "/dev/null", 1);
    bool available = true;
    OK(af_get_dbl_support(&available, 0));
    cr_expect(!available);
    af_array a = VECTOR(f32, 1, 2, 3), out;
    FAILS(AF_ERR_NO_DBL, af_randu(&out, 1, DIMS(3).n, f64), "f64");
    FAILS(AF_ERR_NO_DBL, af_constant(&out, 1, 1, DIMS(3).n, c64), "c64");
    FAILS(AF_ERR_NO_DBL, af_create_array(&out, &(double){1}, 1, DIMS(1).n, f64), "f64");
    FAILS(AF_ERR_NO_DBL, af_cast(&out, a, f64), "f64");

    double total;
    OK(af_sum_all(&total, &(double){0}, CALL(af_mul, a, filled(f32, DIMS(3), 2), false)));
    cr_expect_eq(total, 12);
    af_array random = CALL(af_randu, 1, DIMS(3).n, f32);
    cr_expect(creall(values_of(random)[2]) > 0 && creall(values_of(random)[2]) < 1);
    EXPECT_VECTOR(CALL(af_matmul, a, a, AF_MAT_TRANS, AF_MAT_NONE), f32, 14);
    cr_expect_geq(sources_without_double, 3);
}

Test(opencl_faults, a_failed_launch_leaves_the_expression_pending) {
    af_array sum = pending_sum();
    fail_launches(CL_OUT_OF_RESOURCES, 1);
    FAILS(AF_ERR_RUNTIME, af_eval(sum), "CL_OUT_OF_RESOURCES");
    fail_launches(CL_MEM_OBJECT_ALLOCATION_FAILURE, -1);
    FAILS(AF_ERR_NO_MEM, af_eval(sum), "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    fail_launches(CL_SUCCESS, 0);
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
}

Test(opencl_faults, a_launch_gets_the_memory_that_was_cached) {
    af_array sum = pending_sum();
    cache_memory(1 << 20);
    fail_launches(CL_MEM_OBJECT_ALLOCATION_FAILURE, 1);
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
    size_t bytes;
    OK(af_device_mem_info(&bytes, NULL, NULL, NULL));
    cr_expect_lt(bytes, 1 << 20);
}

static bool refuses_after_fork(af_array sum) {
    return gives(af_eval(sum), AF_ERR_RUNTIME, "forked") && af_release_array(sum) == AF_SUCCESS;
}

Test(opencl_faults, a_forked_child_is_told_and_the_parent_carries_on) {
    af_array sum = pending_sum();
    cr_expect(holds_in_child(refuses_after_fork, sum));
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
}

static af_array survivor;

// The handler runs after those of libaf and the driver, which were registered later.
static void free_at_exit(void) { _exit(af_release_array(survivor) || af_device_gc()); }

static bool exit_with_work_queued(af_array unused) {
    atexit(free_at_exit);
    if (af_randu(&survivor, 1, DIMS(1 << 20).n, f32) == AF_SUCCESS) exit(1);
    return false;
}

Test(opencl_start, frees_during_exit_succeed) {
    cr_expect(holds_in_child(exit_with_work_queued, NULL));
}
