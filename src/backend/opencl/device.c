// Finding OpenCL's devices, and opening their queues.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/host/pool.h"
#include "backend/opencl/opencl.h"
#include "base/environment.h"
#include "base/output.h"

enum { MAX_PLATFORMS = 16, NO_PLATFORM = -1001, LARGEST_GROUP = 256 };

const af_backend backend_id = AF_BACKEND_OPENCL;

static OpenclDevice devices[MAX_DEVICES];
static atomic_int device_count;
static int largest_group = LARGEST_GROUP;
static bool forked;
static atomic_bool synchronous;
static Lock opening = LOCK_INITIALIZER, adding = LOCK_INITIALIZER;

#define ASK(id, what, place) clGetDeviceInfo(id, what, sizeof(place), &(place), NULL)

// Cuts a long answer short, where the driver would give none.
static void ask_text(cl_device_id id, cl_device_info what, char *text, size_t room) {
    char whole[1024] = "";
    ASK(id, what, whole);
    snprintf(text, room, "%.*s", (int)room - 1, whole);
}

static void describe(OpenclDevice *device, cl_device_id id, cl_platform_id platform) {
    static int serials;
    device->id = id;
    device->platform = platform;
    device->facts = (DeviceFacts){.serial = serials++};
    DeviceFacts *facts = &device->facts;
    char version[256], driver[96], name[128];
    ask_text(id, CL_DEVICE_NAME, name, sizeof name);
    memcpy(facts->name, name, sizeof name);
    ask_text(id, CL_DEVICE_VERSION, version, sizeof version);
    ask_text(id, CL_DRIVER_VERSION, driver, sizeof driver);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof facts->platform, facts->platform, NULL);
    sscanf(version, "OpenCL %31s", facts->compute);
    snprintf(facts->toolkit, sizeof facts->toolkit, "%.10s, driver %.36s", version, driver);

    cl_ulong memory = 0;
    cl_device_fp_config single = 0, twice = 0;
    cl_uint units = 1;
    size_t group = 1, parameters = 1024;
    ASK(id, CL_DEVICE_TYPE, device->type);
    ASK(id, CL_DEVICE_GLOBAL_MEM_SIZE, memory);
    ASK(id, CL_DEVICE_SINGLE_FP_CONFIG, single);
    ASK(id, CL_DEVICE_DOUBLE_FP_CONFIG, twice);
    ASK(id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    ASK(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, group);
    ASK(id, CL_DEVICE_MAX_PARAMETER_SIZE, parameters);
    facts->memory = memory;
    facts->has_double = twice != 0;
    facts->accelerated = !(device->type & CL_DEVICE_TYPE_CPU);
    device->build_options = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                                ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                : "-cl-std=CL1.2 -w";
    device->driver.units = (int)units;
    device->driver.always_wide = environment_flag("AF_WIDE_POSITIONS");
    device->driver.argument_bytes = (int)MINIMUM(parameters, MOST_ARGUMENT_BYTES);
    device->driver.group_size = LARGEST_GROUP;
    group = MINIMUM(group, (size_t)largest_group);
    while (device->driver.group_size > 1 && (size_t)device->driver.group_size > group)
        device->driver.group_size /= 2;
    snprintf(device->driver.identity, sizeof device->driver.identity, "%.127s|%.200s|%s|%.64s",
             name, version, driver, device->build_options);
}

// The types that a variable lists, or `otherwise` where it is unset.
static cl_device_type read_types(Call *call, const char *variable, cl_device_type otherwise) {
    cl_device_type types = 0;
    const char *word = environment_text(variable);
    for (size_t length; word && (length = list_next_word(&word)); word += length) {
        cl_device_type type = word_equals(word, length, "cpu")   ? CL_DEVICE_TYPE_CPU
                              : word_equals(word, length, "gpu") ? CL_DEVICE_TYPE_GPU
                              : word_equals(word, length, "acc") ? CL_DEVICE_TYPE_ACCELERATOR
                                                                 : 0;
        CHECK(call, type, AF_ERR_ARG, "%s names \"%.*s\"; use CPU, GPU or ACC", variable,
              (int)length, word);
        types |= type;
    }
    return types ? types : otherwise;
}

typedef struct {
    char text[256];
} Refusal;

// Why libaf cannot use a device, or null if it can.
static const char *objection_to(cl_device_id id, const char *name) {
    cl_platform_id platform = NULL;
    cl_bool available = CL_FALSE, compiles = CL_FALSE;
    char version[32], driver[32], platform_name[128] = "";
    ask_text(id, CL_DEVICE_VERSION, version, sizeof version);
    ask_text(id, CL_DRIVER_VERSION, driver, sizeof driver);
    ASK(id, CL_DEVICE_AVAILABLE, available);
    ASK(id, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    int major = 0, minor = 0;
    sscanf(version, "OpenCL %d.%d", &major, &minor);
    if (10 * major + minor < 12) return "its driver is older than OpenCL 1.2";
    if (!available) return "its driver says that it is unavailable";
    if (!compiles) return "its driver has no compiler";
    // Mesa 25.0 drops a store to a struct that is then copied, and Mesa 22.3's compiler crashes.
    if (strcmp(platform_name, "rusticl") == 0 && strtol(driver, NULL, 10) < 26)
        return "before Mesa 26, rusticl miscompiles kernels and gives wrong sums";
    // Mesa's device on the processor makes the loads of one turn more than a loop takes.
    if (strncmp(name, "llvmpipe", strlen("llvmpipe")) == 0)
        return "it reads past the ends of loops, and crashes";
    return NULL;
}

// Gives whether libaf can use the device. If not, `refusal` says why.
static bool is_usable(cl_device_id id, Refusal *refusal) {
    char name[128];
    ask_text(id, CL_DEVICE_NAME, name, sizeof name);
    const char *objection = objection_to(id, name);
    if (!objection) return true;
    snprintf(refusal->text, sizeof refusal->text, "%s is refused: %s", name, objection);
    return false;
}

// Of devices of one type, those with memory of their own come first: a card before the graphics
// that are built into the processor.
static void add_devices(const cl_platform_id *platforms, cl_uint platform_count,
                        cl_device_type type, Refusal *refusal) {
    for (cl_uint turn = 0; turn < 2 * platform_count && type; turn++) {
        cl_platform_id platform = platforms[turn % platform_count];
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platform, type, MAX_DEVICES, ids, &count) != CL_SUCCESS) continue;
        for (cl_uint i = 0; i < MINIMUM(count, MAX_DEVICES) && device_count < MAX_DEVICES; i++) {
            cl_bool integrated = CL_FALSE;
            ASK(ids[i], CL_DEVICE_HOST_UNIFIED_MEMORY, integrated);
            if (!integrated != (turn < platform_count) || opencl_find_device(ids[i], NULL) >= 0)
                continue;
            if (is_usable(ids[i], refusal)) describe(&devices[device_count++], ids[i], platform);
            else if (environment_traces("platform"))
                print_fully(stderr, "[platform] %s\n", refusal->text);
        }
    }
}

static void note_fork(void) { forked = true; }

bool opencl_is_forked(void) { return forked; }

bool backend_start(Call *call) {
    if (!pool_configure(call)) return false;
    call->error = environment_integer(call->name, "AF_OPENCL_GROUP_SIZE", 1, &largest_group);
    cl_device_type allowed = read_types(call, "AF_OPENCL_DEVICE_TYPE", CL_DEVICE_TYPE_ALL);
    const cl_device_type order[] = {read_types(call, "AF_OPENCL_DEFAULT_DEVICE_TYPE", 0),
                                    CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                    CL_DEVICE_TYPE_CPU};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    CHECK(
        call, status != NO_PLATFORM && (status || count), AF_ERR_DRIVER,
        "no OpenCL platform is installed (CL_PLATFORM_NOT_FOUND_KHR); install the driver for your "
        "GPU, or PoCL to run on the processor");
    if (!opencl_check(call, status, "clGetPlatformIDs")) return false;
    Refusal refusal = {""};
    for (int i = 0; i < COUNT_OF(order); i++)
        add_devices(platforms, MINIMUM(count, MAX_PLATFORMS), order[i] & allowed, &refusal);
    CHECK(call, device_count || !*refusal.text, AF_ERR_DRIVER, "no OpenCL device will do; %s",
          refusal.text);
    if (!REQUIRE(
            call, device_count, AF_ERR_DRIVER, "no OpenCL device was found (CL_DEVICE_NOT_FOUND)%s",
            allowed == CL_DEVICE_TYPE_ALL ? "" : " of the type that AF_OPENCL_DEVICE_TYPE names")) {
        return false;
    }
    synchronous = environment_flag("AF_SYNCHRONOUS_CALLS");
    pthread_atfork(NULL, NULL, note_fork);
    return true;
}

int backend_device_count(void) { return device_count; }

const DeviceFacts *backend_device(int device) { return &devices[device].facts; }

const DriverFacts *driver_facts(int device) { return &devices[device].driver; }

OpenclDevice *opencl_device_at(int device) { return &devices[device]; }

static void open_queue(Call *call, OpenclDevice *device) {
    cl_int status;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    if (!opencl_check(call, status, "clCreateContext")) return;
    cl_command_queue_properties properties = is_profiling() ? CL_QUEUE_PROFILING_ENABLE : 0;
    device->queue = clCreateCommandQueue(device->context, device->id, properties, &status);
    if (opencl_check(call, status, "clCreateCommandQueue")) atomic_store(&device->opened, true);
    else clReleaseContext(device->context);
}

OpenclDevice *opencl_device(Call *call, int device) {
    OpenclDevice *self = &devices[device];
    if (REQUIRE(call, !forked, AF_ERR_RUNTIME,
                "OpenCL cannot be used in a process forked after it started; spawn the process, or "
                "use the CPU backend") &&
        !atomic_load(&self->opened) &&
        REQUIRE(call, !self->users, AF_ERR_DEVICE, "OpenCL device %d has been deleted", device)) {
        lock_acquire(&opening);
        if (!atomic_load(&self->opened)) open_queue(call, self);
        lock_release(&opening);
    }
    return call->error ? NULL : self;
}

int opencl_find_device(cl_device_id id, cl_context context) {
    for (int i = 0; i < device_count; i++) {
        const OpenclDevice *device = &devices[i];
        bool same = !context || (atomic_load(&device->opened) && device->context == context);
        if (device->id == id && same && !device->facts.removed) return i;
    }
    return -1;
}

// Lets go of a removed device's context, unless it still has memory. Gives whether its number is
// free.
static bool vacate(int number) {
    OpenclDevice *device = &devices[number];
    if (!atomic_load(&device->opened)) return true;
    if (!memory_vacate(number)) return false;
    atomic_store(&device->opened, false);
    clFinish(device->queue);
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->context);
    return true;
}

void opencl_add_device(Call *call, cl_device_id id, cl_context context, cl_command_queue queue) {
    Refusal refusal;
    if (!REQUIRE(call, is_usable(id, &refusal), AF_ERR_NOT_SUPPORTED, "%s", refusal.text)) return;
    cl_platform_id platform = NULL;
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    lock_acquire(&adding);
    bool known = opencl_find_device(id, context) >= 0;
    int number = device_count;
    while (!known && number < MAX_DEVICES && !vacate(number)) number++;
    if (!known && REQUIRE(call, number < MAX_DEVICES, AF_ERR_RUNTIME,
                          "there are %d devices already, which is the most", MAX_DEVICES)) {
        OpenclDevice *device = &devices[number];
        describe(device, id, platform);
        clRetainContext(device->context = context);
        clRetainCommandQueue(device->queue = queue);
        device->users = true;
        atomic_store(&device->opened, true);
        device_count = number + 1;
    }
    lock_release(&adding);
    if (!known && !call->error) manager_note_device(number, true);
}

// Other devices keep their numbers, so one in the middle leaves a gap until the later ones go.
void opencl_remove_device(int device) {
    manager_note_device(device, false);
    lock_acquire(&adding);
    devices[device].facts.removed = true;
    vacate(device);
    while (devices[device_count - 1].facts.removed) device_count--;
    lock_release(&adding);
}

void backend_synchronize(Call *call, int device) {
    PROFILE_BYTES(WAIT_DEVICE, 0);
    const OpenclDevice *self = opencl_device(call, device);
    if (self) OPENCL(call, clFinish, self->queue);
}

// A driver that is still compiling or running a kernel can crash as the process takes it apart.
static void finish_queues(void *unused) {
    (void)unused;
    for (int i = 0; i < MAX_DEVICES && !forked; i++) {
        if (atomic_load(&devices[i].opened)) clFinish(devices[i].queue);
    }
}

// Work that later exit handlers queue is waited for at once.
static void finish_for_good(void) {
    synchronous = true;
    finish_queues(NULL);
}

// glibc's function behind C++'s thread_local. What it registers runs before every exit handler.
int at_thread_exit(void (*function)(void *), void *argument,
                   void *in_library) __asm__("__cxa_thread_atexit_impl");

// PoCL compiles after a kernel is queued, and the compiler adds its exit handlers as it goes, ahead
// of any that is there. So each thread that queues work waits for it before they begin.
static void finish_when_thread_ends(void) {
    static _Thread_local bool registered;
    if (!registered) at_thread_exit(finish_queues, NULL, devices);
    registered = true;
}

_Thread_local bool opencl_has_new_kernel;

void opencl_queued(Call *call, OpenclDevice *device) {
    profile_work_ends();
    // For an exit from any other thread. Handlers run last to first, so this one goes in again
    // whenever the compiler may have added its own. A queue that the user knows may be held up by
    // an event of theirs, and is not waited for.
    static atomic_flag registered = ATOMIC_FLAG_INIT;
    bool first = !atomic_flag_test_and_set(&registered);
    bool compiling = opencl_has_new_kernel && (device->type & CL_DEVICE_TYPE_CPU) &&
                     !device->users && !device->queue_lent;
    // Until a flush, a driver need not start, and the device would idle while the host works.
    if (!call->error && (synchronous || first || compiling)) OPENCL(call, clFinish, device->queue);
    else if (!call->error) OPENCL(call, clFlush, device->queue);
    if (first || opencl_has_new_kernel) atexit(finish_for_good);
    opencl_has_new_kernel = false;
    finish_when_thread_ends();
}
