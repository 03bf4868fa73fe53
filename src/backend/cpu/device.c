// The CPU as a device: its facts and its memory.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "backend/common/diagnostics/profile.h"
#include "backend/cpu/isa.h"
#include "backend/cpu/native/native.h"
#include "backend/cpu/pages.h"
#include "backend/host/pool.h"
#include "backend/interface/services.h"
#include "base/environment.h"

enum { CACHE_LINE = 64 };

const af_backend backend_id = AF_BACKEND_CPU;
int cpu_isa;

static DeviceFacts facts = {.name = "CPU", .platform = "CPU", .has_double = true};
static const char *const isa_names[] = {"baseline", "avx2", "avx512"};

static int best_isa(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return ISA_BASELINE;
    unsigned features = 0, unused; // Clang's builtin does not know F16C
    if (!__get_cpuid(1, &unused, &unused, &features, &unused) || !(features & bit_F16C))
        return ISA_BASELINE;
    bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl");
    return wide ? ISA_AVX512 : ISA_AVX2;
#else
    return ISA_BASELINE;
#endif
}

static bool choose_isa(Call *call) {
    static const char *const choices[] = {"only baseline", "baseline or avx2",
                                          "baseline, avx2 or avx512"};
#ifdef ONLY_ISA
    const char *wanted = ONLY_ISA_NAME, *word = wanted;
#else
    const char *wanted = environment_text("AF_CPU_ISA"), *word = wanted;
#endif
    size_t length = wanted ? list_next_word(&word) : 0;
    cpu_isa = best_isa();
    while (wanted && cpu_isa >= 0 && !word_equals(word, length, isa_names[cpu_isa])) cpu_isa--;
    return REQUIRE(call, cpu_isa >= 0, AF_ERR_ARG, "AF_CPU_ISA is \"%s\"; this processor takes %s",
                   wanted, choices[best_isa()]);
}

static bool choose_native(Call *call) {
    static const char *const names[] = {
        [NATIVE_OFF] = "off", [NATIVE_AUTO] = "auto", [NATIVE_ALWAYS] = "always"};
    const char *wanted = environment_text("AF_CPU_NATIVE"), *word = wanted ? wanted : "auto";
    size_t length = list_next_word(&word);
    int mode = NATIVE_ALWAYS;
    while (mode >= 0 && !word_equals(word, length, names[mode])) mode--;
    if (wanted && !environment_flag("AF_CPU_NATIVE")) mode = NATIVE_OFF;
    if (mode >= 0) native_start(mode);
    return REQUIRE(call, mode >= 0, AF_ERR_ARG,
                   "AF_CPU_NATIVE is \"%s\"; it must be off, auto or always", wanted);
}

static void read_processor_name(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) return;
    char line[256];
    while (fgets(line, sizeof line, file) &&
           sscanf(line, "model name : %127[^\n]", facts.name) != 1) {}
    fclose(file);
}

// The machine's memory, or its container's limit, beyond which the process would be killed.
static size_t usable_memory(void) {
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), limit;
    for (int i = 0; i < COUNT_OF(limits); i++) {
        FILE *file = fopen(limits[i], "re");
        if (file && fscanf(file, "%zu", &limit) == 1 && limit) bytes = MINIMUM(bytes, limit);
        if (file) fclose(file);
    }
    return bytes;
}

bool backend_start(Call *call) {
    if (!pool_configure(call) || !choose_isa(call) || !choose_native(call)) return false;
    read_processor_name();
    snprintf(facts.toolkit, sizeof facts.toolkit, "%d thread%s", pool_threads(),
             pool_threads() == 1 ? "" : "s");
    snprintf(facts.compute, sizeof facts.compute, "%s", isa_names[cpu_isa]);
    facts.memory = usable_memory();
    return true;
}

int backend_device_count(void) { return 1; }

const DeviceFacts *backend_device(int device) { return &facts; }

// Every call is finished when it returns.
void backend_synchronize(Call *call, int device) {}

long long backend_attribute(Call *call, afx_attribute attribute) {
    switch (attribute) {
    case AFX_DEVICE_VERSION_MAJOR: return cpu_isa == ISA_BASELINE ? 1 : 2 + cpu_isa;
    case AFX_DEVICE_UNITS: return pool_threads();
    case AFX_DEVICE_MAX_ALLOCATION: return (long long)facts.memory;
    case AFX_DEVICE_IS_INTEGRATED: return true;
    default: return 0;
    }
}

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

size_t backend_available_memory(Call *call, size_t reserved) {
    // Unlike sysconf's figure, this one includes the file cache that the system would give up.
    FILE *file = fopen("/proc/meminfo", "re");
    char line[256];
    size_t kibibytes = 0;
    while (file && fgets(line, sizeof line, file) &&
           sscanf(line, "MemAvailable: %zu", &kibibytes) != 1) {}
    if (file) fclose(file);
    size_t bytes = kibibytes ? kibibytes * 1024 : (size_t)sysconf(_SC_AVPHYS_PAGES) * page_size();
    return MINIMUM(bytes, facts.memory - MINIMUM(facts.memory, reserved));
}

PlacementRules backend_placement(bool pinned) { return (PlacementRules){true, page_size()}; }

// Whole pages are mapped, so that any of them can be returned.
void *backend_allocate(Call *call, size_t bytes, MemoryKind kind, const char **refusal) {
    if (bytes % page_size()) return aligned_alloc(CACHE_LINE, ROUND_UP(bytes, CACHE_LINE));
    return pages_map(bytes);
}

void backend_free(int device, void *block, size_t bytes, bool pinned) {
    if (bytes % page_size()) free(block);
    else pages_free(block, bytes);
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
    PROFILE_BYTES(TRANSFER_UP, bytes);
    copy_bytes((char *)block + offset, source, bytes);
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    PROFILE_BYTES(TRANSFER_DOWN, bytes);
    copy_bytes(destination, (char *)block + offset, bytes);
}

void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes) {
    copy_bytes((char *)to + to_offset, (char *)from + from_offset, bytes);
}
