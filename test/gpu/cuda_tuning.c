// What can be seen of speed without a GPU: the instructions that NVRTC chose, the size of the
// launches, and the calls to the driver.
#include "gpu/helpers.h"
#include "standin.h"

// Without a cache, so that each kernel is compiled.
static void start(void) { setenv("AF_JIT_KERNEL_CACHE_DIRECTORY", "/dev/null", 1); }

TestSuite(cuda_tuning, .init = start, .fini = finish_test);

static af_array stored(af_dtype type, Dims dims) {
    return CALL(af_create_array, scratch((size_t)count_of(dims) * size_of(type)), 4, dims.n, type);
}

// The accesses, "ld" or "st", that move 16 bytes in the last kernel.
static int wide_accesses(const char *kind) {
    int count = 0;
    for (const char *at = standin_last_ptx(); (at = strstr(at, ".global.")); at++) {
        const char *vector = strstr(at, ".v");
        int lanes, bits;
        count += strncmp(at - 2, kind, 2) == 0 && vector && vector < strpbrk(at, " \t") &&
                 sscanf(vector, ".v%d.%*c%d", &lanes, &bits) == 2 && lanes * bits == 128;
    }
    return count;
}

Test(cuda_tuning, expressions_move_16_bytes_at_a_time) {
    const af_dtype types[] = {f32, f64, c32, c64, f16, u8};
    for (int i = 0; i < LENGTH(types); i++) {
        af_array a = stored(types[i], DIMS(1001)), b = stored(types[i], DIMS(1001));
        OK(af_eval(CALL(af_add, a, b, false)));
        cr_expect(wide_accesses("ld") >= 2 && wide_accesses("st") >= 1, "%s", name_of(types[i]));
        cr_expect(!strstr(standin_last_ptx(), ".local"), "%s", name_of(types[i]));
    }
}

Test(cuda_tuning, rows_of_any_length_do_too) {
    OK(af_eval(CALL(af_add, stored(f32, DIMS(101, 7)), stored(f32, DIMS(101)), false)));
    cr_expect(wide_accesses("ld") == 1 && wide_accesses("st") == 1);
    cr_expect(!strstr(standin_last_ptx(), ".local"));
}

Test(cuda_tuning, reductions_keep_four_wide_loads_in_flight) {
    af_array a = stored(f32, DIMS(64, 16));
    for (int dimension = 0; dimension < 2; dimension++) {
        CALL(af_sum, a, dimension);
        cr_expect_geq(wide_accesses("ld"), 4, "along %d", dimension);
    }
}

static long launches_for(af_array *arrays, int count) {
    long before = standin_calls("cuLaunchKernel");
    OK(af_eval_multiple(count, arrays));
    cr_expect(!strstr(standin_last_ptx(), ".local"));
    return standin_calls("cuLaunchKernel") - before;
}

Test(cuda_tuning, shifts_are_loads_that_need_no_division) {
    af_array a = stored(f32, DIMS(1000));
    af_array up = CALL(af_shift, a, 1, 0, 0, 0), down = CALL(af_shift, a, -4, 0, 0, 0);
    af_array sum = CALL(af_add, up, down, false);
    cr_expect_eq(launches_for(&sum, 1), 1);
    cr_expect(wide_accesses("ld") == 1 && wide_accesses("st") == 1);
    cr_expect(!strstr(standin_last_ptx(), "rem.") && !strstr(standin_last_ptx(), "div."));
}

Test(cuda_tuning, sibling_reductions_share_a_launch) {
    af_array a = stored(f32, DIMS(256, 256));
    af_array totals[] = {CALL(af_sum, a, 0), CALL(af_min, a, 0), CALL(af_max, a, 0)};
    cr_expect_eq(launches_for(totals, LENGTH(totals)), 1);
}

Test(cuda_tuning, softmax_is_one_launch) {
    af_array a = stored(f32, DIMS(256, 256)), greatest = CALL(af_max, a, 0);
    af_array lowered = CALL(af_sub, a, greatest, true), powers = CALL(af_exp, lowered);
    af_array total = CALL(af_sum, powers, 0), shares = CALL(af_div, powers, total, true);
    const af_array parts[] = {greatest, lowered, powers, total};
    for (int i = 0; i < LENGTH(parts); i++) drop(parts[i]);
    cr_expect_eq(launches_for(&shares, 1), 1);
    cr_expect(wide_accesses("ld") >= 3 && wide_accesses("st") >= 1);
}

Test(cuda_tuning, transposing_goes_through_shared_memory) {
    OK(af_eval(CALL(af_transpose, stored(f32, DIMS(100, 100)), false)));
    cr_expect(strstr(standin_last_ptx(), "st.shared") && strstr(standin_last_ptx(), "ld.shared"));
}

Test(cuda_tuning, a_steady_loop_only_launches) {
    af_array a = stored(f32, DIMS(300, 300));
    const char *const unwanted[] = {"cuMemAlloc", "cuMemFree", "cuModuleLoadData",
                                    "cuStreamSynchronize"};
    long before[LENGTH(unwanted)];
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < LENGTH(unwanted) && round == 2; i++)
            before[i] = standin_calls(unwanted[i]);
        af_array product = CALL(af_matmul, a, a, 0, 0), sum = CALL(af_add, product, a, false);
        af_array totals = CALL(af_sum, sum, 1);
        OK(af_eval(totals));
        drop(totals);
        drop(sum);
        drop(product);
    }
    for (int i = 0; i < LENGTH(unwanted); i++)
        cr_expect_eq(standin_calls(unwanted[i]), before[i], "%s", unwanted[i]);
}
