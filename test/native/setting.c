// What AF_CPU_NATIVE does to a program, as AF_TRACE tells it.
#include <arrayfire.h>
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdlib.h>
#include <string.h>

TestSuite(setting, .init = cr_redirect_stderr);

// Computes x x + k x for x from 0 to count - 1.
static void evaluate(dim_t count, int k) {
    af_array x, factor, square, term, sum;
    double *values = malloc((size_t)count * sizeof *values);
    for (dim_t i = 0; i < count; i++) values[i] = (double)i;
    cr_assert(!af_create_array(&x, values, 1, &count, f64) &&
              !af_constant(&factor, k, 1, &count, f64) && !af_mul(&square, x, x, false) &&
              !af_mul(&term, factor, x, false) && !af_add(&sum, square, term, false) &&
              !af_get_data_ptr(values, sum));
    dim_t right = 0;
    for (dim_t i = 0; i < count; i++) right += values[i] == (double)(i * (i + k));
    cr_assert_eq(right, count);
    free(values);
    af_array arrays[] = {x, factor, square, term, sum};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) af_release_array(arrays[i]);
}

// How often a loop over changing lengths and scalars compiles.
static int compilations(const char *setting, dim_t least, int turns) {
    if (!__builtin_cpu_supports("avx2")) cr_skip_test("native code needs AVX2");
    setenv("AF_CPU_NATIVE", setting, 1);
    setenv("AF_TRACE", "kernel", 1);
    for (int turn = 0; turn < turns; turn++) evaluate(least + 37 * turn, 3 + turn);
    fclose(stderr);
    int count = 0;
    char line[256];
    for (FILE *log = cr_get_redirected_stderr(); fgets(line, sizeof line, log);)
        count += strstr(line, "[kernel] compiled") == line;
    return count;
}

Test(setting, auto_compiles_a_long_loop_once) { cr_assert_eq(compilations("", 50000, 40), 1); }
Test(setting, auto_leaves_a_short_loop) { cr_assert_eq(compilations("auto", 2000, 10), 0); }
Test(setting, always_compiles_at_once) { cr_assert_eq(compilations("Always", 100, 2), 1); }
Test(setting, off_never_compiles) { cr_assert_eq(compilations("off", 50000, 40), 0); }
Test(setting, zero_means_off) { cr_assert_eq(compilations("0", 50000, 40), 0); }

Test(setting, nonsense_is_named) {
    setenv("AF_CPU_NATIVE", "sometimes", 1);
    cr_assert_eq(af_init(), AF_ERR_LOAD_LIB);
    char *message;
    af_get_last_error(&message, NULL);
    cr_assert_not_null(strstr(message, "AF_CPU_NATIVE is \"sometimes\""), "%s", message);
    af_free_host(message);
}
