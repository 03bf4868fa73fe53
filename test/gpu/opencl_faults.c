// What libaf does when OpenCL fails. This program's own definitions of some OpenCL functions take
// the place of the loader's, and pass on the calls that are not to fail.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <af/opencl.h>
#include <dlfcn.h>

#include "gpu/helpers.h"

#define REAL(function)                                                                             \
    ((__typeof__(&(function)))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))

static bool hiding_double;
static int sources_without_double, wide_sources, failures_left, unflushed;
static cl_int failure;
static size_t group_limit;

// What a device, or every one, is made to say: the text, or else zero.
static struct {
    cl_device_info what;
    const char *text, *platform;
    cl_device_id device;
} lie;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *value,
                       size_t *bytes) {
    cl_int status = REAL(clGetDeviceInfo)(device, what, room, value, bytes);
    if (hiding_double && what == CL_DEVICE_DOUBLE_FP_CONFIG && value) memset(value, 0, room);
    if (what == lie.what && value && (!lie.device || device == lie.device)) {
        memset(value, 0, room);
        if (lie.text) snprintf(value, room, "%s", lie.text);
    }
    return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void *value,
                         size_t *bytes) {
    cl_int status = REAL(clGetPlatformInfo)(platform, what, room, value, bytes);
    if (lie.platform && what == CL_PLATFORM_NAME && value)
        snprintf(value, room, "%s", lie.platform);
    return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t room, void *value,
                                size_t *bytes) {
    cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, room, value, bytes);
    if (group_limit && what == CL_KERNEL_WORK_GROUP_SIZE) *(size_t *)value = group_limit;
    return status;
}

cl_int clFlush(cl_command_queue queue) {
    unflushed = 0;
    return REAL(clFlush)(queue);
}

// Without fp64, a kernel that so much as names the type does not compile.
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *status) {
    wide_sources += strstr(sources[0], "#define INDEX int64_t") != NULL;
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
    if (group_limit && local && *local > group_limit) return CL_INVALID_WORK_GROUP_SIZE;
    unflushed++;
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

static void expect_refusal(cl_device_info what, const char *text, const char *words) {
    lie.what = what, lie.text = text;
    FAILS(AF_ERR_LOAD_LIB, af_set_backend(AF_BACKEND_OPENCL), words);
}

Test(opencl_start, an_old_driver) {
    expect_refusal(CL_DEVICE_VERSION, "OpenCL 1.1 Mesa 22.3.6", "is older than OpenCL 1.2");
}

Test(opencl_start, no_compiler) {
    expect_refusal(CL_DEVICE_COMPILER_AVAILABLE, NULL, "has no compiler");
}

Test(opencl_start, a_rusticl_that_miscompiles) {
    lie.platform = "rusticl";
    expect_refusal(CL_DRIVER_VERSION, "25.0.7-2", "before Mesa 26, rusticl miscompiles");
}

Test(opencl_start, mesas_device_on_the_processor) {
    expect_refusal(CL_DEVICE_NAME, "llvmpipe (LLVM 19.1.7, 256 bits)",
                   "bits) is refused: it reads");
}

// The one of PoCL's two devices that is given.
static cl_device_id listed_device(int number) {
    cl_platform_id platforms[16];
    cl_uint count, found = 0;
    cl_device_id ids[2];
    cr_assert(!REAL(clGetPlatformIDs)(LENGTH(platforms), platforms, &count));
    for (cl_uint p = 0; p < count && found != 2; p++)
        REAL(clGetDeviceIDs)(platforms[p], CL_DEVICE_TYPE_CPU, 2, ids, &found);
    cr_assert_eq(found, 2);
    return ids[number];
}

static void expect_default_device(cl_device_id expected) {
    cl_device_id id;
    OK(afcl_get_device_id(&id));
    cr_expect_eq(id, expected);
}

Test(opencl_start, a_device_with_its_own_memory_comes_first) {
    setenv("AF_OPENCL_DEVICE_TYPE", "cpu", 1);
    lie.device = listed_device(1), lie.what = CL_DEVICE_HOST_UNIFIED_MEMORY;
    expect_default_device(lie.device);
}

Test(opencl_start, a_refused_device_is_passed_over_and_cannot_be_added) {
    setenv("AF_OPENCL_DEVICE_TYPE", "cpu", 1);
    lie.device = listed_device(0), lie.what = CL_DEVICE_AVAILABLE;
    expect_default_device(listed_device(1));
    cl_context context = REAL(clCreateContext)(NULL, 1, &lie.device, NULL, NULL, NULL);
    cl_command_queue queue = REAL(clCreateCommandQueue)(context, lie.device, 0, NULL);
    FAILS(AF_ERR_NOT_SUPPORTED, afcl_add_device_context(lie.device, context, queue), "unavailable");
}

SUITE(opencl_faults);

Test(opencl_faults, a_kernels_own_limit_on_groups_is_named) {
    group_limit = 64;
    af_array a = VECTOR(f32, 1, 2, 3);
    FAILS(AF_ERR_NOT_SUPPORTED, af_eval(CALL(af_add, a, a, false)), "AF_OPENCL_GROUP_SIZE=64");
}

Test(opencl_faults, groups_can_be_made_smaller) {
    group_limit = 48;
    setenv("AF_OPENCL_GROUP_SIZE", "48", 1);
    double total;
    OK(af_sum_all(&total, &(double){0}, CALL(af_range, 1, DIMS(1000).n, 0, f32)));
    cr_expect_eq(total, 499500);
}

Test(opencl_faults, positions_can_be_made_wide) {
    setenv("AF_WIDE_POSITIONS", "1", 1);
    setenv("AF_JIT_KERNEL_CACHE_DIRECTORY", "/dev/null", 1);
    expect_to_work();
    cr_expect_eq(wide_sources, 1);
}

Test(opencl_faults, a_launch_starts_without_a_wait) {
    OK(af_eval(pending_sum()));
    cr_expect_eq(unflushed, 0);
}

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
