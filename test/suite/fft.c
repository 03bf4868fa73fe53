// Fourier transforms, against the definition. Each shape costs OpenCL a kernel, so it gets few.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/forms.h"

SUITE(fft);

static bool on_cpu(void) { return active_backend() == AF_BACKEND_CPU; }

// The transform of `values`, cut or padded from `from` to `dims`, one dimension at a time.
static Number *naive_dft(const Number *values, Dims from, Dims dims, int rank, int sign,
                         double factor) {
    dim_t count = count_of(dims), stride = 1;
    Number *result = scratch(count * sizeof(Number));
    for (dim_t i = 0; i < count; i++) {
        Dims at = coordinates_of(dims, i);
        bool inside = at.n[0] < from.n[0] && at.n[1] < from.n[1] && at.n[2] < from.n[2];
        if (inside) result[i] = factor * values[position_of(from, at)];
    }
    for (int d = 0; d < rank; stride *= dims.n[d++]) {
        dim_t n = dims.n[d];
        Number *next = scratch(count * sizeof(Number)), *roots = scratch(n * sizeof(Number));
        for (dim_t j = 0; j < n; j++) roots[j] = cexpl(sign * 2 * M_PIl * I * j / n);
        for (dim_t i = 0; i < count; i++) {
            dim_t k = i / stride % n;
            for (dim_t j = 0; j < n; j++)
                next[i] += result[i + (j - k) * stride] * roots[j * k % n];
        }
        result = next;
    }
    return result;
}

static af_array transform(af_array in, int rank, int sign, double factor, Dims to) {
    if (rank == 1) return CALL((sign < 0 ? af_fft : af_ifft), in, factor, to.n[0]);
    if (rank == 2) return CALL((sign < 0 ? af_fft2 : af_ifft2), in, factor, to.n[0], to.n[1]);
    return CALL((sign < 0 ? af_fft3 : af_ifft3), in, factor, to.n[0], to.n[1], to.n[2]);
}

static af_dtype complex_of(af_dtype type) { return type == f64 || type == c64 ? c64 : c32; }

static void check_transform(af_dtype type, int rank, int sign, Dims from, Dims dims) {
    Number *values = random_numbers(type, count_of(from), -1, 1);
    af_array in = make(type, from, values);
    double factor = 1 / sqrt((double)count_of(dims));
    EXPECT_ARRAY(transform(in, rank, sign, factor, dims), complex_of(type), dims,
                 naive_dft(values, from, dims, rank, sign, factor),
                 30 * epsilon_of(complex_of(type)));
    EXPECT_ARRAY(in, type, from, values, 0);
}

Test(fft, an_empty_array_need_not_be_complex) {
    af_array nothing = filled(f32, DIMS(0), 0);
    cr_expect_eq(count_of(dims_of(CALL(af_fft_c2r, nothing, 1, false))), 0);
    OK(af_fft_inplace(nothing, 1));
}

Test(fft, matches_the_definition) {
    static const struct {
        af_dtype type; // off the CPU
        int rank, sign;
        Dims dims;
    } cases[] = {
        {c32, 1, -1, DIMS(12, 3)},       {c32, 1, 1, DIMS(12, 3)},
        {f64, 1, -1, DIMS(37, 2, 1, 2)}, {f32, 2, 1, DIMS(6, 17, 2)},
        {c64, 3, 1, DIMS(5, 4, 3, 2)},   {f32, 3, -1, DIMS(1, 12, 1, 3)},
        {c32, 1, -1, DIMS(1, 5)},        {b8, 2, -1, DIMS(67, 20)},
        {b8, 3, -1, DIMS(34, 9, 19)},    {b8, 1, -1, DIMS(2, 20000)},
        {b8, 2, -1, DIMS(16, 8, 3, 70)}, {b8, 2, 1, DIMS(74, 41)},
        {b8, 2, 1, DIMS(7, 11, 9)},      {b8, 1, 1, DIMS(15, 32)},
    };
    for (int c = 0; c < LENGTH(cases); c++) {
        EACH_TYPE (type) {
            if (!is_floating_type(type) || (!at_full_size() && type != cases[c].type)) continue;
            check_transform(type, cases[c].rank, cases[c].sign, cases[c].dims, cases[c].dims);
        }
    }
}

Test(fft, pads_and_cuts) {
    check_transform(c32, 1, -1, DIMS(7, 3), DIMS(12, 3));
    check_transform(f32, 1, -1, DIMS(20, 3), DIMS(12, 3));
    check_transform(c64, 3, 1, DIMS(3, 6, 2, 2), DIMS(5, 4, 3, 2));
    af_array kept = CALL(af_fft2, random_array(f32, DIMS(12, 2, 3), 0, 1), 1, 0, 1);
    cr_expect(count_of(dims_of(kept)) == 36 && dims_of(kept).n[0] == 12);
}

static void check_real(af_dtype type, int rank, Dims dims) {
    Number *values = random_numbers(type, count_of(dims), -1, 1);
    af_array in = make(type, dims, values);
    double factor =
        1 / (double)(dims.n[0] * (rank > 1 ? dims.n[1] : 1) * (rank > 2 ? dims.n[2] : 1));
    af_array half = rank == 1   ? CALL(af_fft_r2c, in, factor, 0)
                    : rank == 2 ? CALL(af_fft2_r2c, in, factor, 0, 0)
                                : CALL(af_fft3_r2c, in, factor, 0, 0, 0);
    Dims half_dims = dims;
    half_dims.n[0] = dims.n[0] / 2 + 1;
    Number *whole = naive_dft(values, dims, dims, rank, -1, factor);
    Number *expected = naive_dft(whole, dims, half_dims, 0, 0, 1);
    af_array back = CALL((rank == 1   ? af_fft_c2r
                          : rank == 2 ? af_fft2_c2r
                                      : af_fft3_c2r),
                         half, 1, dims.n[0] % 2);
    EXPECT_ARRAY(back, type, dims, values, 30 * epsilon_of(type));
    EXPECT_ARRAY(half, complex_of(type), half_dims, expected, 30 * epsilon_of(type));
}

Test(fft, real_transforms_keep_half_and_invert) {
    check_real(f32, 1, DIMS(12, 3));
    check_real(f64, 3, DIMS(5, 4, 3, 2));
    check_real(f32, 2, DIMS(1, 12, 3));
    if (active_backend() == AF_BACKEND_OPENCL) return;
    check_real(f64, 1, DIMS(2, 5));
    check_real(f32, 2, DIMS(41, 6, 2));
    check_real(f64, 2, DIMS(40, 7));
    check_real(f64, 2, DIMS(86, 37));
    check_real(f32, 1, DIMS(9, 75));
    check_real(f64, 2, DIMS(10, 33));
}

// Filtering seldom leaves a spectrum exactly Hermitian. Each kept term stands for its mirror image
// too, unless that is also kept, and the result is the real part.
Test(fft, the_inverse_real_transform_takes_any_spectrum) {
    const Dims shapes[] = {DIMS(12, 3), DIMS(5, 4, 3, 2), DIMS(6, 5, 2), DIMS(4, 2, 6)};
    const int ranks[] = {1, 3, 2, 3};
    for (int c = 0; c < (active_backend() == AF_BACKEND_OPENCL ? 2 : LENGTH(shapes)); c++) {
        af_dtype type = c % 2 ? f64 : f32;
        Dims dims = shapes[c], half = dims;
        half.n[0] = dims.n[0] / 2 + 1;
        Number *terms = random_numbers(complex_of(type), count_of(half), -1, 1);
        af_array in = make(complex_of(type), half, terms);
        for (dim_t i = 0; i < count_of(half); i++)
            terms[i] *= 2 * (i % half.n[0]) % dims.n[0] ? 2 : 1;
        Number *expected = naive_dft(terms, half, dims, ranks[c], 1, 0.125);
        for (dim_t i = 0; i < count_of(dims); i++) expected[i] = creall(expected[i]);
        af_array out = CALL((ranks[c] == 1   ? af_fft_c2r
                             : ranks[c] == 2 ? af_fft2_c2r
                                             : af_fft3_c2r),
                            in, 0.125, dims.n[0] % 2);
        EXPECT_ARRAY(out, type, dims, expected, 30 * epsilon_of(type));
    }
}

// One impulse has a spectrum that is known in closed form.
static void check_long_line(af_dtype type, dim_t length) {
    Number *values = scratch(length * sizeof(Number)), *expected = scratch(length * sizeof(Number));
    values[12345] = 1;
    for (dim_t k = 0; k < length; k++) {
        expected[k] = cexp(-2 * M_PI * I * (double)(12345 * k % length) / (double)length);
    }
    af_dtype result = complex_of(type);
    af_array spectrum = CALL(af_fft, make(type, DIMS(length), values), 1, 0);
    EXPECT_ARRAY(spectrum, result, DIMS(length), expected, 30 * epsilon_of(type));
    if (!at_full_size()) return;
    af_array twice = CALL(af_tile, spectrum, 1, 2, 1, 1);
    Number *back =
        values_of(CALL(af_ifft, CALL(af_add, twice, twice, false), 0.5 / (double)length, 0));
    EXPECT_ARRAY(make(result, DIMS(length), back + length), result, DIMS(length), values,
                 30 * epsilon_of(type));
}

Test(fft, long_lines) {
    check_long_line(c32, 1 << 18);
    if (!at_full_size()) return;
    check_long_line(c64, 525 * 507);
    check_long_line(c32, 40009);
    check_long_line(f32, 1 << 16);
}

Test(fft, long_lines_across_a_few_rows) {
    if (!at_full_size()) cr_skip_test("only at full size");
    for (int wide = 0; wide < 2; wide++) {
        af_dtype type = wide ? c64 : c32;
        Dims dims = DIMS(3, 175 * 189, 2);
        Number *values = scratch(count_of(dims) * sizeof(Number));
        Number *expected = scratch(count_of(dims) * sizeof(Number));
        for (dim_t z = 0; z < 2; z++) values[position_of(dims, DIMS(1, 12345 + z, z, 0))] = 1;
        for (dim_t i = 0; i < count_of(dims); i++) {
            Dims at = coordinates_of(dims, i);
            dim_t turns = (12345 + at.n[2]) * at.n[1] % dims.n[1];
            expected[i] =
                2 * cexp(2 * M_PI * I * ((double)at.n[0] / 3 + (double)turns / (double)dims.n[1]));
        }
        EXPECT_ARRAY(CALL(af_ifft2, make(type, dims, values), 2, 0, 0), type, dims, expected,
                     30 * epsilon_of(type));
    }
}

Test(fft, long_real_lines) {
    if (!at_full_size()) cr_skip_test("only at full size");
    for (int wide = 0; wide < 2; wide++) {
        af_dtype type = wide ? f64 : f32;
        dim_t length = wide ? 2 * 525 * 507 : 1 << 19, kept = length / 2 + 1;
        Number *values = scratch(2 * length * sizeof(Number));
        Number *expected = scratch(2 * kept * sizeof(Number));
        for (dim_t line = 0, at = 12345; line < 2; line++, at++) {
            values[line * length + at] = 1;
            for (dim_t k = 0; k < kept; k++) {
                double turns = (double)(at * k % length) / (double)length;
                expected[line * kept + k] = 2 * cexp(-2 * M_PI * I * turns);
            }
        }
        af_array half = CALL(af_fft_r2c, make(type, DIMS(length, 2), values), 2, 0);
        EXPECT_ARRAY(half, complex_of(type), DIMS(kept, 2), expected, 30 * epsilon_of(type));
        EXPECT_ARRAY(CALL(af_fft_c2r, half, 0.5 / (double)length, false), type, DIMS(length, 2),
                     values, 30 * epsilon_of(type));
    }
}

Test(fft, in_place_leaves_pending_results_alone) {
    Dims dims = DIMS(12, 3);
    Number *values = random_numbers(c32, 36, -1, 1);
    af_array a = make(c32, dims, values), pending = CALL(af_mul, a, filled(c32, dims, 1), false);
    OK(af_fft_inplace(a, 1));
    EXPECT_ARRAY(a, c32, dims, naive_dft(values, dims, dims, 1, -1, 1), 1e-5);
    EXPECT_ARRAY(pending, c32, dims, values, 0);
    OK(af_ifft_inplace(a, 1.0 / 12));
    EXPECT_ARRAY(a, c32, dims, values, 1e-5);
    if (!at_full_size()) return;
    af_err (*const functions[])(af_array, double) = {af_fft2_inplace, af_ifft2_inplace,
                                                     af_fft3_inplace, af_ifft3_inplace};
    dims = DIMS(3, 4, 3);
    for (int f = 0; f < LENGTH(functions); f++) {
        a = make(c32, dims, values);
        OK(functions[f](a, 0.5));
        EXPECT_ARRAY(a, c32, dims, naive_dft(values, dims, dims, 2 + f / 2, f % 2 ? 1 : -1, 0.5),
                     1e-5);
    }
}

// Whether a line of ones transforms to its length and then zeros.
static bool transforms_ones(dim_t length) {
    af_array ones = NULL, spectrum = NULL;
    af_cfloat *values = calloc(length, sizeof *values);
    bool good = !af_constant(&ones, 1, 2, (dim_t[]){length, 1}, c32) &&
                !af_fft(&spectrum, ones, 1, 0) && !af_get_data_ptr(values, spectrum) &&
                fabs(values[0].real / (double)length - 1) < 1e-5 && fabsf(values[1].real) < 0.1;
    af_release_array(ones);
    af_release_array(spectrum);
    free(values);
    return good;
}

static void *transform_repeatedly(void *good) {
    for (int i = 0; i < (on_cpu() ? 300 : 4); i++) {
        *(bool *)good &= transforms_ones(on_cpu() ? 8 + i % 5 : 8 + i / 2);
    }
    return NULL;
}

Test(fft, threads_share_a_small_cache) {
    for (size_t size = on_cpu() ? 0 : 2; size <= 2; size += 2) {
        OK(af_set_fft_plan_cache_size(size));
        pthread_t threads[3];
        bool good[3] = {true, true, true};
        for (int t = 0; t < 3; t++)
            pthread_create(&threads[t], NULL, transform_repeatedly, &good[t]);
        for (int t = 0; t < 3; t++) pthread_join(threads[t], NULL);
        cr_expect(good[0] && good[1] && good[2]);
    }
}

// A GPU's driver does not survive a fork, so there the child must fail rather than hang.
Test(fft, a_forked_child_does_not_hang) {
    dim_t length = on_cpu() ? 1 << 17 : 8;
    cr_assert(transforms_ones(length));
    bool should_work = on_cpu();
    pid_t child = fork();
    if (!child) {
        alarm(60);
        bool worked = transforms_ones(length) && transforms_ones(2 * length);
        af_set_fft_plan_cache_size(0);
        _exit(worked != should_work);
    }
    int status = -1;
    waitpid(child, &status, 0);
    cr_expect_eq(status, 0);
}

Test(fft, explains_bad_arguments) {
    af_array out = NULL, line = filled(f32, DIMS(8), 1);
    FAILS(AF_ERR_TYPE, af_fft(&out, filled(s32, DIMS(8), 1), 1, 0), "s32");
    FAILS(AF_ERR_SIZE, af_fft2(&out, line, 1, 0, 0), "at least 2 dimensions");
    FAILS(AF_ERR_ARG, af_fft(&out, line, 1, -1), "is -1");
    FAILS(AF_ERR_SIZE, af_fft(&out, line, 1, INT64_MAX), "too large");
    FAILS(AF_ERR_TYPE, af_fft_inplace(line, 1), "c32 or c64");
    FAILS(AF_ERR_TYPE, af_fft_r2c(&out, filled(c32, DIMS(8), 1), 1, 0), "c32");
    FAILS(AF_ERR_SIZE, af_fft_c2r(&out, filled(c32, DIMS(1), 1), 1, false), "odd length");
    cr_expect_null(out);
}

FORM(fft, af_fft(out, in[0], 1, 0))
FORM(ifft, af_ifft(out, in[0], 0.5, 12))
FORM(fft_r2c, af_fft_r2c(out, in[0], 1, 0))
FORM(fft_c2r, af_fft_c2r(out, in[0], 1, false))
FORM(fft_inplace, changed_result(out, af_fft_inplace(in[0], 1), in[0]))
FORM(ifft_inplace, changed_result(out, af_ifft_inplace(in[0], 1), in[0]))
FORM(fft2, af_fft2(out, in[0], 1, 4, 7))
FORM(ifft2, af_ifft2(out, in[0], 1, 0, 0))
FORM(fft2_r2c, af_fft2_r2c(out, in[0], 1, 0, 0))
FORM(fft2_c2r, af_fft2_c2r(out, in[0], 1, true))
FORM(fft2_inplace, changed_result(out, af_fft2_inplace(in[0], 1), in[0]))
FORM(ifft2_inplace, changed_result(out, af_ifft2_inplace(in[0], 1), in[0]))
FORM(fft3, af_fft3(out, in[0], 1, 0, 0, 0))
FORM(ifft3, af_ifft3(out, in[0], 1, 0, 0, 0))
FORM(fft3_r2c, af_fft3_r2c(out, in[0], 1, 6, 2, 4))
FORM(fft3_c2r, af_fft3_c2r(out, in[0], 1, false))
FORM(fft3_inplace, changed_result(out, af_fft3_inplace(in[0], 1), in[0]))
FORM(ifft3_inplace, changed_result(out, af_ifft3_inplace(in[0], 1), in[0]))

Test(fft, takes_every_form) {
#define BLOCK(name, type)                                                                          \
    {                                                                                              \
        FORM_OF(name), { SOME(type, 5, 4, 3) }                                                     \
    }
    const FormCase cases[] = {
        {FORM_OF(fft), {SOME(c32, 12, 3)}},
        {FORM_OF(ifft), {SOME(f32, 9, 3)}},
        {FORM_OF(fft_r2c), {SOME(f32, 12, 3)}},
        {FORM_OF(fft_c2r), {SOME(c32, 7, 3)}},
        {FORM_OF(fft_inplace), {SOME(c32, 12, 3)}},
        {FORM_OF(ifft_inplace), {SOME(c32, 12, 3)}},
        BLOCK(fft2, f32),
        BLOCK(ifft2, c32),
        BLOCK(fft2_r2c, f64),
        BLOCK(fft2_c2r, c64),
        BLOCK(fft2_inplace, c32),
        BLOCK(ifft2_inplace, c64),
        BLOCK(fft3, c64),
        BLOCK(ifft3, f64),
        BLOCK(fft3_r2c, f32),
        BLOCK(fft3_c2r, c32),
        BLOCK(fft3_inplace, c64),
        BLOCK(ifft3_inplace, c32),
    };
    check_forms(cases, at_full_size() ? LENGTH(cases) : 6);
}
