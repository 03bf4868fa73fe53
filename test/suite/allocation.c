// The three allocators, and the cache behind them.
#include "support/support.h"

SUITE(allocation);

static void expect_counters(size_t bytes, size_t buffers, size_t locked_bytes,
                            size_t locked_buffers) {
    size_t found[4];
    OK(af_device_mem_info(&found[0], &found[1], &found[2], &found[3]));
    cr_expect(found[0] == bytes && found[1] == buffers && found[2] == locked_bytes &&
                  found[3] == locked_buffers,
              "the counters are %zu, %zu, %zu, %zu", found[0], found[1], found[2], found[3]);
}

Test(allocation, freed_memory_is_cached_until_collected) {
    void *first, *second;
    OK(af_alloc_device_v2(&first, 1025));
    expect_counters(2048, 1, 2048, 1);
    OK(af_free_device_v2(first));
    expect_counters(2048, 1, 0, 0);
    OK(af_alloc_device_v2(&second, 2000));
    cr_expect_eq(first, second);
    OK(af_free_device_v2(second));
    OK(af_device_gc());
    expect_counters(0, 0, 0, 0);
}

Test(allocation, only_stored_arrays_take_memory) {
    filled(f32, DIMS(1000), 1);
    expect_counters(0, 0, 0, 0);
    CALL(af_randu, 1, DIMS(1000).n, f32);
    expect_counters(4096, 1, 4096, 1);
}

Test(allocation, each_allocator_checks_its_frees) {
    const struct {
        af_err (*allocate)(void **, dim_t);
        af_err (*release)(void *);
    } pairs[] = {{af_alloc_device, af_free_device},
                 {af_alloc_device_v2, af_free_device_v2},
                 {af_alloc_pinned, af_free_pinned},
                 {af_alloc_host, af_free_host}};
    for (int i = 0; i < LENGTH(pairs); i++) {
        void *pointer = &pointer;
        OK(pairs[i].allocate(&pointer, 0));
        cr_expect_null(pointer);
        OK(pairs[i].release(NULL));
        FAILS(AF_ERR_ARG, pairs[i].allocate(&pointer, -1), "negative");
        FAILS(AF_ERR_ARG, pairs[i].release(&pointer), "0x");
        OK(pairs[i].allocate(&pointer, 100));
        if (i >= 2) memset(pointer, 0, 100);
        FAILS(AF_ERR_ARG, pairs[(i + 2) % 4].release(pointer), "0x");
        OK(pairs[i].release(pointer));
        FAILS(AF_ERR_ARG, pairs[i].release(pointer), "freed");
    }
}
