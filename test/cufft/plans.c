// What libaf asks of cuFFT, and what it does when cuFFT fails.
#include <cufft.h>

#include "gpu/helpers.h"
#include "standin.h"

SUITE(plans);

enum { MIB = 1 << 20, ALWAYS = -1 };

static void transform(dim_t length) {
    cr_expect(values_of(CALL(af_fft, filled(c32, DIMS(length), 1), 1, 0))[0] == length);
}

static long live_plans(void) {
    return standin_calls("cufftCreate") - standin_calls("cufftDestroy");
}

Test(plans, the_least_recently_used_goes_first) {
    OK(af_set_fft_plan_cache_size(2));
    const dim_t lengths[] = {2, 4, 2, 8, 2, 4}, made[] = {1, 2, 2, 3, 3, 4};
    for (int i = 0; i < LENGTH(lengths); i++) {
        transform(lengths[i]);
        cr_expect_eq(standin_calls("cufftCreate"), made[i]);
        cr_expect(live_plans() <= 2);
    }
    OK(af_set_fft_plan_cache_size(0));
    transform(2);
    cr_expect_eq(live_plans(), 0);
}

Test(plans, each_device_has_its_own) {
    transform(4);
    OK(af_set_device(1));
    transform(4);
    cr_expect_eq(live_plans(), 2);
    OK(af_set_fft_plan_cache_size(0));
    cr_expect_eq(live_plans(), 0);
}

Test(plans, planning_gets_the_memory_that_was_cached) {
    transform(2);
    cache_memory(40 * MIB);
    standin_fail("cufftMakePlanMany64", CUFFT_ALLOC_FAILED, 1);
    transform(4);
    cr_expect(standin_allocated(0) < 40 * MIB);
    cr_expect_eq(live_plans(), 1);
}

Test(plans, failures_lose_nothing) {
    af_array a = VECTOR(c32, 1, 2);
    const char *const functions[] = {"cufftCreate", "cufftMakePlanMany64", "cufftSetWorkArea",
                                     "cufftExecC2C"};
    for (int i = 0; i < LENGTH(functions); i++) {
        standin_fail(functions[i], CUFFT_ALLOC_FAILED, ALWAYS);
        FAILS(AF_ERR_NO_MEM, af_fft_inplace(a, 1), "cuFFT");
        standin_fail(functions[i], CUFFT_INTERNAL_ERROR, ALWAYS);
        FAILS(AF_ERR_RUNTIME, af_fft_inplace(a, 1), "a transform of 2");
        standin_fail(functions[i], 0, 0);
    }
    OK(af_fft_inplace(a, 1));
    EXPECT_VECTOR(a, c32, 3, -1);
}
