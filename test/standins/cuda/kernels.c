// Loading and launching kernels. Blocks run one after another, and so do a block's threads: as
// plain calls, or as coroutines that change over at each barrier.
#include <dlfcn.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

#include "cuda/driver.h"
#include "image.h"

enum { MOST_PARAMETER_BYTES = 4096, MOST_SHARED_BYTES = 48 << 10, STACK_BYTES = 128 << 10 };

struct CUmod_st {
    Device *device;
    StandinImage image;
    void *library; // null where work is skipped
    StandinThread *thread;
};

struct CUfunc_st {
    CUmodule module;
    const StandinKernel *kernel;
};

static void *open_library(const void *data, size_t bytes) {
    char path[] = P_tmpdir "/libaf-kernel-XXXXXX";
    int file = mkstemp(path);
    if (file < 0) return NULL;
    bool written = write(file, data, bytes) == (ssize_t)bytes;
    close(file);
    void *library = written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (written && !library) fprintf(stderr, "stand-in driver: %s\n", dlerror());
    unlink(path);
    return library;
}

CUresult cuModuleLoadData(CUmodule *module, const void *data) {
    ENTER(NEEDS_CONTEXT);
    const StandinImage *image = data;
    DEMAND(strcmp(image->format, STANDIN_FORMAT) == 0 && image->skipped <= (int)standin_skip(),
           INVALID_IMAGE);
    DEMAND(image->architecture <= current->architecture &&
               (image->is_portable || image->architecture / 10 == current->architecture / 10),
           NO_BINARY_FOR_GPU);
    void *library = standin_skip() ? NULL : open_library(image + 1, image->bytes);
    DEMAND(library || standin_skip(), INVALID_IMAGE);
    *module = malloc(sizeof **module);
    **module = (struct CUmod_st){current, *image, library,
                                 library ? dlsym(library, "standin_thread") : NULL};
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    ENTER(NEEDS_CONTEXT);
    queue_run(module->device);
    if (module->library) dlclose(module->library);
    free(module);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    ENTER(NEEDS_CONTEXT);
    char symbol[256];
    snprintf(symbol, sizeof symbol, "standin_kernel_%s", name);
    static const unsigned no_parameters = 0;
    static const StandinKernel skipped = {.sizes = &no_parameters, .most_threads = MOST_THREADS};
    const StandinKernel *kernel = module->library ? dlsym(module->library, symbol) : &skipped;
    DEMAND(kernel, NOT_FOUND);
    *function = malloc(sizeof **function);
    **function = (struct CUfunc_st){module, kernel};
    return CUDA_SUCCESS;
}

// The offsets are a guess, since only the sizes are known.
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes) {
    ENTER(NEEDS_CONTEXT);
    size_t start = 0;
    for (size_t i = 0; i <= index; i++) {
        size_t size = function->kernel->sizes[i], alignment = size & -size;
        DEMAND(size, INVALID_VALUE);
        if (alignment > 16) alignment = 16;
        *offset = (start + alignment - 1) / alignment * alignment;
        if (bytes) *bytes = size;
        start = *offset + size;
    }
    return CUDA_SUCCESS;
}

typedef struct {
    const StandinKernel *kernel;
    StandinThread *thread;
    StandinTriple grid, block;
    void *parameters[]; // followed by their values
} Launch;

static Launch *launched;
static jmp_buf scheduler, coroutines[MOST_THREADS];
static bool returned[MOST_THREADS];
static unsigned running, coroutine_count;

void threads_abandon(void) { coroutine_count = 0; }

// swapcontext would make a system call each time.
static void yield(void) {
    if (!_setjmp(coroutines[running])) _longjmp(scheduler, 1);
}

static void resume(unsigned thread) {
    running = thread;
    if (!_setjmp(scheduler)) _longjmp(coroutines[running], 1);
}

static void coroutine(void) {
    for (;;) {
        yield();
        launched->kernel->call(launched->parameters);
        returned[running] = true;
    }
}

static void add_coroutine(void) {
    // The odd size spreads the stacks over the processor's cache.
    static _Alignas(16) char stacks[MOST_THREADS][STACK_BYTES + 1088];
    static ucontext_t context;
    running = coroutine_count++;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[running], .ss_size = sizeof *stacks};
    makecontext(&context, coroutine, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
}

static size_t volume(StandinTriple extents) { return (size_t)extents.x * extents.y * extents.z; }

static StandinTriple coordinates(StandinTriple extents, size_t i) {
    if (i < extents.x) return (StandinTriple){(unsigned)i, 0, 0};
    return (StandinTriple){i % extents.x, i / extents.x % extents.y, i / extents.x / extents.y};
}

// Every other block runs its threads backwards, so that no kernel can count on their order.
static void run_block(Launch *launch, bool backwards) {
    const StandinKernel *kernel = launch->kernel;
    unsigned threads = (unsigned)volume(launch->block);
    while (kernel->has_barriers && coroutine_count < threads) add_coroutine();
    memset(kernel->shared, POISON, (size_t)(kernel->shared_end - kernel->shared));
    memset(returned, false, threads);
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (unsigned i = 0; i < threads; i++) {
            unsigned thread = backwards ? threads - 1 - i : i;
            if (returned[thread]) continue;
            launch->thread->thread = coordinates(launch->block, thread);
            if (kernel->has_barriers) resume(thread);
            else kernel->call(launch->parameters);
            waiting |= kernel->has_barriers && !returned[thread];
        }
    }
}

static void no_barrier(void) {}

static void run_grid(void *arguments) {
    Launch *launch = launched = arguments;
    *launch->thread = (StandinThread){.block_extents = launch->block,
                                      .grid_extents = launch->grid,
                                      .barrier = launch->kernel->has_barriers ? yield : no_barrier};
    for (size_t block = 0; block < volume(launch->grid); block++) {
        launch->thread->block = coordinates(launch->grid, block);
        run_block(launch, block & 1);
    }
    fflush(stdout);
}

static size_t padded(size_t bytes) { return (bytes + 15) / 16 * 16; }

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(function && function->module->device == current, INVALID_HANDLE);
    const StandinKernel *kernel = function->kernel;
    StandinTriple grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    DEMAND(volume(grid) && grid_x <= INT_MAX && grid_y <= 65535 && grid_z <= 65535, INVALID_VALUE);
    DEMAND(volume(block) && volume(block) <= kernel->most_threads && block_z <= 64, INVALID_VALUE);
    DEMAND(shared_bytes <= MOST_SHARED_BYTES && !extra, INVALID_VALUE);

    size_t count = 0, bytes = 0, room = 0;
    for (; kernel->sizes[count]; count++) {
        bytes += kernel->sizes[count];
        room += padded(kernel->sizes[count]);
    }
    DEMAND(bytes <= MOST_PARAMETER_BYTES && (parameters || !count), INVALID_VALUE);
    size_t head = padded(sizeof(Launch) + count * sizeof(void *));
    Launch *launch = queue_add(stream, run_grid, head + room);
    DEMAND(launch, INVALID_HANDLE);
    *launch = (Launch){kernel, function->module->thread, grid, block};
    const StandinImage *image = &function->module->image;
    log_launch(image->name, volume(grid), volume(block), image->local_bytes);
    char *value = (char *)launch + head;
    for (size_t i = 0; i < count; value += padded(kernel->sizes[i++])) {
        launch->parameters[i] = memcpy(value, parameters[i], kernel->sizes[i]);
    }
    return CUDA_SUCCESS;
}
