// Takes the place of memory.o in OpenBLAS's serial archive. Its own gives two threads one buffer,
// retries for ever when it is refused memory, and at exit unmaps what other threads are using.
//
// Buffers are mapped as threads need them, and kept. A thread holds one at a time, and briefly, so
// where no more can be mapped the threads take turns.
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/host/openblas/routines.h"

enum { MOST_BUFFERS = 1024 };

typedef struct {
    alignas(64) atomic_bool taken;
    void *_Atomic memory;
} Slot;

static Slot slots[MOST_BUFFERS];
static _Thread_local int last_slot; // whose buffer this thread's cache may still hold

static bool take(Slot *slot) {
    return !atomic_load_explicit(&slot->taken, memory_order_relaxed) &&
           !atomic_exchange(&slot->taken, true);
}

static bool fill(Slot *slot) {
    if (slot->memory) return true;
    void *memory = mmap(NULL, BLAS_BUFFER_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    void *none = NULL;
    if (memory != MAP_FAILED && !atomic_compare_exchange_strong(&slot->memory, &none, memory))
        munmap(memory, BLAS_BUFFER_BYTES);
    return slot->memory;
}

bool libaf_blas_secure(void) { return fill(&slots[0]); }

void *blas_memory_alloc(int unused) {
    if (slots[last_slot].memory && take(&slots[last_slot])) return slots[last_slot].memory;
    for (;; sched_yield()) {
        for (last_slot = 0; last_slot < MOST_BUFFERS && fill(&slots[last_slot]); last_slot++) {
            if (take(&slots[last_slot])) return slots[last_slot].memory;
        }
    }
}

void blas_memory_free(void *buffer) {
    atomic_store_explicit(&slots[last_slot].taken, false, memory_order_release);
}

// The linker sends OpenBLAS's calls of three functions here.

void *__real_malloc(size_t bytes), __real_free(void *memory);
char *__real_getenv(const char *name);

// The kernels for small products, which hold no buffer, do not look at what malloc gives.
void *__wrap_malloc(size_t bytes) {
    void *memory = __real_malloc(bytes);
    return memory ? memory : blas_memory_alloc(0);
}

void __wrap_free(void *memory) {
    if (memory && memory == slots[last_slot].memory) blas_memory_free(memory);
    else __real_free(memory);
}

// Some versions go by the model's number, and take an Intel processor newer than they are for a
// Pentium 4.
char *__wrap_getenv(const char *name) {
    char *value = __real_getenv(name);
#ifdef __x86_64__
    __builtin_cpu_init();
    if (value || strcmp(name, "OPENBLAS_CORETYPE") != 0 || !__builtin_cpu_is("intel")) return value;
    if (__builtin_cpu_supports("avx512vl")) return "SkylakeX";
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "Haswell";
#endif
    return value;
}

// The threads that held buffers do not exist in a forked child.
static void free_all(void) {
    for (int i = 0; i < MOST_BUFFERS && slots[i].memory; i++) slots[i].taken = false;
}

void *gotoblas; // the kernels for this processor
void gotoblas_dynamic_init(void);

__attribute__((constructor)) static void start(void) {
    gotoblas_dynamic_init();
    pthread_atfork(NULL, NULL, free_all);
}
