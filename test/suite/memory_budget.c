// The footprint, the limit, and what can be seen and foreseen of them.
#include "support/memory.h"

SUITE(budget);

// Allocates 20, 21, ... MiB with two alive at a time.
static int growing_steps(afx_step *steps) {
    int count = 0;
    for (int i = 20; i < 60; i++) {
        steps[count++] = (afx_step){AFX_STEP_ALLOCATE, i, (dim_t)(i * MIB / 2), f16};
        if (i > 20) steps[count++] = (afx_step){AFX_STEP_FREE, i - 1};
    }
    steps[count++] = (afx_step){AFX_STEP_FREE, 59};
    return count;
}

Test(budget, a_growing_array_takes_what_was_estimated) {
    afx_step steps[80];
    void *buffers[60];
    size_t live, reserved;
    int count = growing_steps(steps);
    OK(afx_mem_estimate(&live, &reserved, (size_t)count, steps));
    cr_expect(live == (58 + 59) * MIB && statistic(AFX_MEM_DRIVER_ALLOCATIONS) == 0);
    for (const afx_step *step = steps; step < steps + count; step++) {
        if (step->action == AFX_STEP_FREE) OK(af_free_device_v2(buffers[step->buffer]));
        else buffers[step->buffer] = allocated(2 * (size_t)step->count);
    }
    cr_expect(statistic(AFX_MEM_PEAK_LIVE) == live && statistic(AFX_MEM_PEAK_RESERVED) == reserved);
    cr_expect_leq(reserved, (active_backend() == AF_BACKEND_OPENCL ? 1.6 : 1.3) * (double)live);
    OK(af_device_gc() || afx_mem_reset_peaks(-1));
    cr_expect(statistic(AFX_MEM_PEAK_RESERVED) == 0 &&
              statistic(AFX_MEM_DRIVER_FREES) == statistic(AFX_MEM_DRIVER_ALLOCATIONS));
}

Test(budget, an_estimate_checks_its_steps) {
    size_t live = 1;
    const afx_step one = {AFX_STEP_ALLOCATE, -1, 3, c64}, none = {AFX_STEP_ALLOCATE, 2, 0, f32};
    OK(afx_mem_estimate(&live, NULL, 3, (afx_step[]){one, none, {AFX_STEP_FREE, 2}}));
    FAILS(AF_ERR_ARG, afx_mem_estimate(&live, NULL, 2, (afx_step[]){one, one}), "already live");
    FAILS(AF_ERR_ARG, afx_mem_estimate(&live, NULL, 1, &(afx_step){AFX_STEP_FREE}), "not live");
    FAILS(AF_ERR_SIZE, afx_mem_estimate(&live, NULL, 1, &(afx_step){0, 0, -1}), "negative");
    FAILS(AF_ERR_SIZE, afx_mem_estimate(&live, NULL, 1, &(afx_step){0, 0, INT64_MAX}), "large");
    FAILS(AF_ERR_TYPE, afx_mem_estimate(&live, NULL, 1, &(afx_step){0, 0, 1, 99}), "99");
    cr_expect_eq(live, 1024);
}

Test(budget, a_steady_loop_leaves_the_driver_alone) {
    const size_t sizes[] = {40 * MIB, 100, 3 * MIB, 70000, 25 * MIB, 900000};
    size_t calls = 0;
    for (int round = 0; round < 10; round++) {
        void *previous = NULL;
        for (int i = 0; i < LENGTH(sizes); i++) {
            void *next = allocated(sizes[i]);
            OK(af_free_device_v2(previous));
            previous = next;
        }
        OK(af_free_device_v2(previous));
        if (round == 3) calls = statistic(AFX_MEM_DRIVER_ALLOCATIONS);
    }
    cr_expect_eq(statistic(AFX_MEM_DRIVER_ALLOCATIONS), calls);
}

Test(budget, a_free_leaves_the_total_as_it_was) {
    size_t before, after;
    void *pointer = allocated(250 << 10);
    OK(af_device_mem_info(&before, NULL, NULL, NULL) || af_free_device_v2(pointer));
    OK(af_device_mem_info(&after, NULL, NULL, NULL));
    cr_expect(before == 250 << 10 && after == before);
}

static size_t resident(void) {
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    cr_assert_eq(fscanf(file, "%*u %zu", &pages), 1);
    fclose(file);
    return pages * (size_t)getpagesize();
}

Test(budget, collecting_gives_memory_back) {
    bool cpu = active_backend() == AF_BACKEND_CPU;
    void *large = allocated(64 * MIB);
    if (cpu) memset(large, 1, 64 * MIB);
    OK(af_free_device_v2(large));
    // On the CPU, even from a segment that something still uses.
    void *part = cpu ? allocated(2 * MIB) : NULL;
    size_t before = resident();
    OK(af_device_gc());
    cr_expect_eq(statistic(AFX_MEM_RESERVED), cpu ? 2 * MIB : 0);
    if (cpu) cr_expect_leq(resident(), before - 56 * MIB);
    OK(af_free_device_v2(part));
}

Test(budget, the_limit_frees_the_cache_and_then_refuses) {
    OK(afx_mem_set_limit(-1, 10 * MIB));
    OK(af_free_device_v2(allocated(5 * MIB)));
    void *first = allocated(9 * MIB), *second = allocated(MIB), *third = &third;
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&third, 2048), "cannot allocate 2.0 KiB on ");
    af_array array = &array;
    FAILS(AF_ERR_NO_MEM, af_create_handle(&array, 1, DIMS(1).n, f32),
          "10.0 MiB live in 2 buffers, none cached, limit 10.0 MiB");
    cr_expect(third == &third && array == &array && statistic(AFX_MEM_PEAK_RESERVED) == 10 * MIB);
    OK(af_free_device_v2(second));
    EXPECT_VECTOR(VECTOR(f32, 1, 2), f32, 1, 2);
    OK(af_free_device_v2(first) || afx_mem_set_limit(-1, 0));
    cr_expect_eq(statistic(AFX_MEM_LIMIT), statistic(AFX_MEM_TOTAL));
}

Test(budget, pending_work_keeps_less_near_the_limit) {
    OK(afx_mem_set_limit(-1, 17 * MIB));
    af_array total = CALL(af_create_handle, 1, DIMS(MIB).n, f32);
    for (int i = 0; i < 10; i++) {
        af_array x = CALL(af_create_handle, 1, DIMS(MIB).n, f32);
        af_array next = CALL(af_add, total, x, false);
        drop(x);
        drop(total);
        total = next;
    }
    OK(af_eval(total));
}

typedef struct {
    af_array garbage;
    int calls;
    size_t bytes;
} Collector;

static void collect_garbage(int device, size_t bytes, void *context) {
    Collector *collector = context;
    void *pointer;
    cr_expect_eq(af_alloc_device_v2(&pointer, (dim_t)bytes), AF_ERR_NO_MEM);
    OK(af_release_array(collector->garbage));
    *collector = (Collector){NULL, collector->calls + 1, bytes};
}

Test(budget, the_hook_gets_a_chance_before_failure) {
    Collector collector = {0};
    OK(afx_mem_set_limit(-1, 8 * MIB) ||
       afx_mem_set_out_of_memory_hook(collect_garbage, &collector));
    OK(af_free_device_v2(allocated(4 * MIB)));
    OK(af_create_handle(&collector.garbage, 1, DIMS(6 * MIB).n, u8));
    cr_expect_eq(collector.calls, 0, "the cache goes first");
    void *pointer = allocated(7 * MIB), *other;
    cr_expect(collector.calls == 1 && collector.bytes == 7 * MIB);
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&other, 2 * MIB), "limit 8.0 MiB");
    cr_expect_eq(collector.calls, 2);
    OK(af_free_device_v2(pointer));
}

Test(budget, the_snapshot_and_the_table_name_the_call) {
    VECTOR(f32, 1, 2, 3);
    OK(af_free_device_v2(allocated(5000)));
    char *json;
    OK(afx_mem_snapshot(&json));
    EXPECT_WORDS(json, "\"live_bytes\": 1024,");
    EXPECT_WORDS(json, "\"peak_live_bytes\": 6144,");
    EXPECT_WORDS(json,
                 "\"size\": 1024, \"requested\": 12, \"device\": 0, \"call\": \"af_create_array\"");
    cr_expect_null(strstr(json, "af_alloc_device_v2"));
    OK(af_free_host(json));
    const char *table = PRINTED(OK(af_print_mem_info("heading", -1)));
    EXPECT_WORDS(table, "heading\n");
    EXPECT_WORDS(table, "from af_create_array");
    FAILS(AF_ERR_ARG, af_print_mem_info(NULL, 99), "99");
}

static long long attribute(afx_attribute which) {
    long long value;
    OK(afx_device_attribute(&value, 0, which));
    return value;
}

Test(budget, device_facts_agree_with_the_older_functions) {
    char *name, short_name[64], platform[10], toolkit[64], compute[10], version[48];
    bool has_double, cpu = active_backend() == AF_BACKEND_CPU;
    OK(afx_device_name(&name, -1) || af_device_info(short_name, platform, toolkit, compute));
    cr_expect(*name && strncmp(name, short_name, 63) == 0);
    OK(af_free_host(name) || af_get_dbl_support(&has_double, 0));
    snprintf(version, sizeof version, "%lld.%lld", attribute(AFX_DEVICE_VERSION_MAJOR),
             attribute(AFX_DEVICE_VERSION_MINOR));
    const char *level = !strcmp(compute, "avx512") ? "4.0"
                        : !strcmp(compute, "avx2") ? "3.0"
                                                   : "1.0";
    cr_expect_str_eq(version, cpu ? level : compute);
    cr_expect(attribute(AFX_DEVICE_HAS_DOUBLE) == has_double && attribute(AFX_DEVICE_UNITS) > 0);
    cr_expect((attribute(AFX_DEVICE_MAX_GROUP_SIZE) == 0) == cpu);
    cr_expect((attribute(AFX_DEVICE_SHARED_BYTES) == 0) == cpu);
    cr_expect(!cpu ||
              (attribute(AFX_DEVICE_IS_INTEGRATED) && !attribute(AFX_DEVICE_IS_ACCELERATOR)));
    size_t available = statistic(AFX_MEM_FREE), total = statistic(AFX_MEM_TOTAL);
    cr_expect(available && available <= total &&
              (size_t)attribute(AFX_DEVICE_MAX_ALLOCATION) <= total);
    FAILS(AF_ERR_ARG, afx_device_attribute(&(long long){0}, 0, 99), "99");
    FAILS(AF_ERR_ARG, afx_mem_statistic(&total, 0, -1), "-1");
    FAILS(AF_ERR_ARG, afx_mem_statistic(&total, 99, AFX_MEM_LIVE), "99");
}

Test(budget, results_that_are_kept_do_not_pin_the_memory_of_their_inputs) {
    enum { COUNT = 1000 };
    const struct { size_t input, result; } sizes[] = {{112L * 112 * 4, 4}, {200 << 10, 8 << 10}};
    for (int s = 0; s < LENGTH(sizes); s++) {
        void *inputs[COUNT], *results[COUNT];
        for (int i = 0; i < COUNT; i++) {
            inputs[i] = allocated(sizes[s].input);
            results[i] = allocated(sizes[s].result);
        }
        for (int i = 0; i < COUNT; i++) OK(af_free_device_v2(inputs[i]));
        OK(af_device_gc());
        cr_expect_leq(statistic(AFX_MEM_RESERVED), statistic(AFX_MEM_LIVE) + 2 * MIB);
        for (int i = 0; i < COUNT; i++) OK(af_free_device_v2(results[i]));
    }
}

static int mappings(void) {
    int lines = 0;
    FILE *file = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(file)) != EOF;) lines += c == '\n';
    fclose(file);
    return lines;
}

static size_t address_space(void) {
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    cr_assert_eq(fscanf(file, "%zu", &pages), 1);
    fclose(file);
    return pages * (size_t)getpagesize();
}

// Whether the system has been asked to gather the pages about the address into a huge one.
static bool wants_huge_page(const void *address) {
    bool is_inside = false, wants = false;
    FILE *file = fopen("/proc/self/smaps", "r");
    for (char line[512], *rest; fgets(line, sizeof line, file);) {
        uintptr_t start = strtoull(line, &rest, 16), at = (uintptr_t)address;
        if (*rest == '-') is_inside = start <= at && at < strtoull(rest + 1, NULL, 16);
        else if (is_inside && !strncmp(line, "VmFlags:", 8)) wants = strstr(line, " hg");
    }
    fclose(file);
    return wants;
}

Test(budget, holes_give_their_memory_back_without_a_mapping_each) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("for the CPU");
    enum { COUNT = 40000 };
    size_t size = (size_t)getpagesize();
    void **buffers = scratch(COUNT * sizeof *buffers);
    int before = mappings();
    for (int i = 0; i < COUNT; i++) buffers[i] = memset(allocated(size), i % 2, size);
    size_t full = resident(), whole = address_space();
    for (int i = 0; i < COUNT; i += 2) OK(af_free_device_v2(buffers[i]));
    OK(af_device_gc());
    cr_expect_eq(statistic(AFX_MEM_RESERVED), COUNT / 2 * size);
    cr_expect_leq(resident(), full - COUNT / 3 * size);
    cr_expect_lt(mappings(), before + COUNT / 10);
    cr_expect_not(wants_huge_page(buffers[COUNT / 2]), "it would fill the hole again");
    int intact = 0;
    for (int i = 1; i < COUNT; i += 2) {
        intact += *(char *)buffers[i];
        OK(af_free_device_v2(buffers[i]));
    }
    OK(af_device_gc());
    cr_expect(intact == COUNT / 2 && address_space() <= whole - COUNT * size * 3 / 4);
}
