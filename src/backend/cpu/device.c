// The CPU as a device: its facts and its memory.
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/common/backend.h"
#include "backend/cpu/isa.h"
#include "backend/cpu/pool.h"
#include "base/environment.h"

enum { CACHE_LINE = 64, MAPPED_BYTES = 256 << 10, HUGE_PAGE = 2 << 20 };

const af_backend backend_id = AF_BACKEND_CPU;
const int backend_argument_bytes = 1 << 20;
int cpu_isa;

static DeviceFacts facts = {.name = "CPU", .platform = "CPU", .has_double = true};
static const char *const isa_names[] = {"baseline", "avx2"};

static int best_isa(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return ISA_AVX2;
#endif
    return ISA_BASELINE;
}

static bool choose_isa(Call *call) {
    const char *wanted = environment_text("AF_CPU_ISA"), *word = wanted;
    size_t length = wanted ? list_next_word(&word) : 0;
    cpu_isa = best_isa();
    while (wanted && cpu_isa >= 0 && !word_equals(word, length, isa_names[cpu_isa])) cpu_isa--;
    return REQUIRE(call, cpu_isa >= 0, AF_ERR_ARG, "AF_CPU_ISA is \"%s\"; this processor takes %s",
                   wanted, best_isa() ? "baseline or avx2" : "only baseline");
}

static void read_processor_name(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) return;
    char line[256];
    while (fgets(line, sizeof line, file) &&
           sscanf(line, "model name : %127[^\n]", facts.name) != 1) {}
    fclose(file);
}

bool backend_start(Call *call) {
    int threads = 0;
    call->error = environment_integer(call->name, "AF_NUM_THREADS", 1, &threads);
    if (call->error || !choose_isa(call)) return false;
    pool_configure(threads ? threads : pool_usable_processors());
    if (threads || openblas_get_num_threads() > pool_threads()) {
        openblas_set_num_threads(pool_threads());
    }
    read_processor_name();
    snprintf(facts.toolkit, sizeof facts.toolkit, "%d thread%s", pool_threads(),
             pool_threads() == 1 ? "" : "s");
    snprintf(facts.compute, sizeof facts.compute, "%s", isa_names[cpu_isa]);
    facts.memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return true;
}

int backend_device_count(void) { return 1; }

const DeviceFacts *backend_device(int device) { return &facts; }

// Every call is finished when it returns.
void backend_synchronize(Call *call, int device) {}

// Large blocks are mapped, so that freeing them returns the memory, and aligned for huge pages.
void *backend_allocate(Call *call, size_t bytes, bool pinned) {
    if (bytes < MAPPED_BYTES) return aligned_alloc(CACHE_LINE, ROUND_UP(bytes, CACHE_LINE));
    size_t length = ROUND_UP(bytes, (size_t)sysconf(_SC_PAGESIZE));
    size_t slack = bytes < HUGE_PAGE ? 0 : HUGE_PAGE;
    char *start =
        mmap(NULL, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    if (!slack) return start;
    size_t before = -(uintptr_t)start % HUGE_PAGE;
    if (before) munmap(start, before);
    munmap(start + before + length, slack - before);
    madvise(start + before, length, MADV_HUGEPAGE);
    return start + before;
}

void backend_free(int device, void *block, size_t bytes, bool pinned) {
    if (bytes < MAPPED_BYTES) free(block);
    else munmap(block, bytes);
}

typedef struct {
    char *to;
    const char *from;
} Copy;

static void copy_range(void *context, dim_t begin, dim_t end) {
    const Copy *copy = context;
    memmove(copy->to + begin, copy->from + begin, (size_t)(end - begin));
}

static void copy_bytes(char *to, const char *from, size_t bytes) {
    bool overlap =
        (uintptr_t)to < (uintptr_t)from + bytes && (uintptr_t)from < (uintptr_t)to + bytes;
    parallel_for((dim_t)bytes, overlap ? (dim_t)bytes : 8LL * THREAD_WORK, copy_range,
                 &(Copy){to, from});
}

void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    copy_bytes((char *)block + offset, source, bytes);
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    copy_bytes(destination, (char *)block + offset, bytes);
}

void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes) {
    copy_bytes((char *)to + to_offset, (char *)from + from_offset, bytes);
}
