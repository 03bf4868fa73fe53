// Fails the Nth allocation that a program makes the library attempt, for every N: first that one
// alone, then all from there on. Each run is a fresh fork, so tables that grow once are tried too.
#include <arrayfire.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

enum { NOT_REACHED = 3 };

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *pointer, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *pointer);

static long attempts, first_failure, last_failure, outstanding;

static bool refuses(void) {
    attempts++;
    if (attempts < first_failure || attempts > last_failure) return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *pointer) {
    outstanding += pointer != NULL;
    return pointer;
}

void *malloc(size_t bytes) { return refuses() ? NULL : counted(__libc_malloc(bytes)); }

void *calloc(size_t count, size_t size) {
    return refuses() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *pointer, size_t bytes) {
    return !pointer ? malloc(bytes) : refuses() ? NULL : __libc_realloc(pointer, bytes);
}

void *aligned_alloc(size_t alignment, size_t bytes) {
    return refuses() ? NULL : counted(__libc_memalign(alignment, bytes));
}

void free(void *pointer) {
    outstanding -= pointer != NULL;
    __libc_free(pointer);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    if (refuses()) return MAP_FAILED;
    return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

// Gives the first error. Whatever happens, it frees all that it has been given.
static af_err program(void) {
    const dim_t four = 4, many = 1 << 20;
    const float values[] = {1, 2, 3, 4};
    af_array a = NULL, twin = NULL, sum = NULL, large = NULL, adopted = NULL;
    void *device = NULL, *pinned = NULL, *host = NULL, *locked = NULL, *scoped = NULL;
    afx_scope outer = NULL, inner = NULL;
    af_event event = NULL;
    char *json = NULL;
    float *foreign = memcpy(counted(__libc_malloc(sizeof values)), values, sizeof values);
    double total = 0;
    size_t peak = 0;
    af_err error = AF_SUCCESS;
#define TRY(call) error = error ? error : (call)
    TRY(af_create_array(&a, values, 1, &four, f32));
    TRY(af_retain_array(&twin, a));
    TRY(af_get_device_ptr(&locked, twin));
    TRY(af_device_array(&adopted, foreign, 1, &four, f32));
    TRY(af_add(&sum, a, adopted, false));
    TRY(af_sum_all(&total, NULL, sum));
    TRY(af_alloc_device_v2(&device, 8 * many));
    TRY(af_free_device_v2(device));
    device = NULL;
    TRY(af_create_handle(&large, 1, &many, f32));
    TRY(af_device_gc());
    TRY(af_alloc_pinned(&pinned, 100));
    TRY(af_alloc_host(&host, 100));
    TRY(af_create_event(&event));
    TRY(afx_buffer_alloc(&device, sizeof values, AFX_ACCESS_READ_ONLY, values));
    TRY(afx_buffer_download(pinned, device, 0, 4, event));
    TRY(afx_scope_begin(&outer, "outer", NULL));
    TRY(afx_scope_begin(&inner, "inner", outer));
    TRY(afx_scope_replicate(&scoped, inner, values, sizeof values));
    TRY(afx_mem_estimate(&peak, NULL, 2, (afx_step[]){{0, 1, 10, f16}, {0, 2, many, f32}}));
    TRY(afx_mem_snapshot(&json));
    EXPECT(error ||
           (total == 20 && peak == 1024 + 4 * (size_t)many && strstr(json, "outer/inner")));

    if (!adopted) free(foreign);
    const af_array arrays[] = {a, twin, sum, large, adopted};
    for (int i = 0; i < 5; i++) EXPECT(!af_release_array(arrays[i]));
    EXPECT(!af_free_device_v2(device) && !af_free_device_v2(locked) && !af_free_pinned(pinned));
    EXPECT(!af_free_host(host) && !af_free_host(json));
    EXPECT(!afx_scope_end(outer) && !af_delete_event(event));
    return error;
}

static void expect_nothing_held(void) {
    const afx_statistic figures[] = {AFX_MEM_LIVE, AFX_MEM_RESERVED, AFX_MEM_PINNED};
    size_t value;
    EXPECT(!af_device_gc());
    for (int i = 0; i < 3; i++) EXPECT(!afx_mem_statistic(&value, -1, figures[i]) && !value);
}

// Ends with the host blocks that remain, beyond NOT_REACHED: the tables that the library keeps.
static int run(long failing, bool lasting) {
    attempts = outstanding = 0;
    first_failure = failing;
    last_failure = lasting ? __LONG_MAX__ : failing;
    af_err error = program();
    if (attempts < failing) return NOT_REACHED;
    last_failure = 0;
    EXPECT(error == AF_SUCCESS || error == AF_ERR_NO_MEM);
    expect_nothing_held();
    EXPECT(program() == AF_SUCCESS);
    expect_nothing_held();
    // Each library keeps its last message, so every run leaves one in both.
    EXPECT(af_alloc_host(NULL, 0) == AF_ERR_ARG && af_alloc_pinned(NULL, 0) == AF_ERR_ARG);
    return NOT_REACHED + 1 + (int)outstanding;
}

static int run_forked(long failing, bool lasting) {
    pid_t child = fork();
    if (child == 0) _exit(run(failing, lasting));
    int status;
    EXPECT(waitpid(child, &status, 0) == child);
    if (!WIFEXITED(status)) fprintf(stderr, "allocation %ld failed\n", failing);
    EXPECT(WIFEXITED(status));
    return WEXITSTATUS(status);
}

int main(void) {
    EXPECT(!af_init());
    int usual = run_forked(0, false);
    for (int lasting = 0; lasting <= 1; lasting++) {
        long failing = 1;
        for (int result; (result = run_forked(failing, lasting)) != NOT_REACHED; failing++) {
            if (result != usual) fprintf(stderr, "failing allocation %ld leaks\n", failing);
            EXPECT(result == usual);
        }
        printf("failed each of %ld allocations\n", failing - 1);
        EXPECT(failing > 40);
    }
}
