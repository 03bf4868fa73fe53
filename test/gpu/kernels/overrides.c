// The cooperative kernels that stand in for plain ones, against the CPU backend. The small cases
// reach each kernel; the large ones cross every boundary of a tile, a part and a level.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

static af_array made[64];
static int made_count;

// An array that lasts until its result has been read.
#define KEPT(function, ...) kept(MADE(function, __VA_ARGS__))

static af_array kept(af_array array) {
    EXPECT(made_count < 64);
    return made[made_count++] = array;
}

typedef struct {
    dim_t count;
    double *values;
} Result;

// A complex one gives the real part plus twice the imaginary.
static Result result_of(af_array array) {
    Result result;
    af_dtype type;
    OK(af_get_type(&type, kept(array)));
    OK(af_get_elements(&result.count, array));
    dim_t parts = type == c32 || type == c64 ? 2 : 1;
    double *all = result.values = malloc((size_t)(result.count * parts + 1) * sizeof *all);
    if (result.count) OK(af_get_data_ptr(all, KEPT(af_cast, array, parts == 2 ? c64 : f64)));
    for (dim_t i = 0; parts == 2 && i < result.count; i++) all[i] = all[2 * i] + 2 * all[2 * i + 1];
    while (made_count) OK(af_release_array(made[--made_count]));
    return result;
}

// The tolerance is a share of the largest value.
static bool agree(Result found, Result wanted, double tolerance) {
    double largest = 0;
    for (dim_t i = 0; i < wanted.count; i++)
        if (isfinite(wanted.values[i])) largest = fmax(largest, fabs(wanted.values[i]));
    bool same = found.count == wanted.count;
    for (dim_t i = 0; same && i < wanted.count; i++) {
        double a = found.values[i], b = wanted.values[i];
        same = a == b || (isnan(a) && isnan(b)) || fabs(a - b) <= tolerance * largest;
        if (!same) fprintf(stderr, "element %lld of %lld is %g, not %g\n", i, found.count, a, b);
    }
    free(found.values);
    free(wanted.values);
    return same;
}

// Makes the call, one of whose results is `out`, on both backends.
#define CLOSE(call, tolerance)                                                                     \
    do {                                                                                           \
        Result results[2];                                                                         \
        for (int side = 0; side < 2; side++) {                                                     \
            af_array out, other = NULL;                                                            \
            OK(af_set_backend(side ? AF_BACKEND_DEFAULT : AF_BACKEND_CPU));                        \
            OK(call);                                                                              \
            if (other) kept(other);                                                                \
            results[side] = result_of(out);                                                        \
        }                                                                                          \
        expect(agree(results[1], results[0], tolerance), #call, __LINE__);                         \
    } while (0)
#define EQUAL(call) CLOSE(call, 0)

typedef struct {
    dim_t n[4];
} Dims;

#define DIMS(...) dims_of((Dims){{__VA_ARGS__}})

static Dims dims_of(Dims dims) {
    for (int d = 0; d < 4; d++) dims.n[d] += !dims.n[d];
    return dims;
}

static af_array from_doubles(af_dtype type, Dims dims, const double *numbers) {
    return KEPT(af_cast, KEPT(af_create_array, numbers, 4, dims.n, f64), type);
}

#define LIST(type, ...)                                                                            \
    from_doubles(type, DIMS(sizeof((double[]){__VA_ARGS__}) / sizeof(double)),                     \
                 (double[]){__VA_ARGS__})

// `span` whole numbers from `least`. With `odd`, one in 16 is a zero, an infinity or NaN instead.
static af_array drawn(af_dtype type, Dims dims, double least, unsigned span, bool odd) {
    const double oddities[] = {-0.0, 0, NAN, -NAN, INFINITY, -INFINITY};
    dim_t count = dims.n[0] * dims.n[1] * dims.n[2] * dims.n[3];
    double *numbers = malloc((size_t)count * sizeof *numbers);
    unsigned long long state = span;
    for (dim_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        numbers[i] = odd && state >> 60 == 0 ? oddities[(state >> 40) % 6]
                                             : least + (double)((state >> 28) % span);
    }
    af_array array = from_doubles(type, dims, numbers);
    free(numbers);
    return array;
}

static af_array whole(af_dtype type, Dims dims, unsigned span) {
    return drawn(type, dims, 0, span, false);
}

static af_array mixed(af_dtype type, Dims dims, unsigned span) {
    return drawn(type, dims, -0.5 * span, span, type == f32 || type == f64);
}

static af_array flags(Dims dims, int percent) {
    return KEPT(af_lt, whole(f32, dims, 100), LIST(f32, percent), false);
}

// Without its first row, so that it is neither aligned nor contiguous.
static af_array cut(af_array a) {
    return KEPT(af_index, a, 4, (af_seq[]){{1, -1, 1}, af_span, af_span, af_span});
}

static void histograms(bool large) {
    EQUAL(af_histogram(&out, mixed(f32, DIMS(67, 35, 2), 300), 100, -120, 130));
    EQUAL(af_histogram(&out, whole(u16, DIMS(2101), 9000), 9000, 0, 9000));
    if (!large) return;
    const unsigned bins[] = {1, 2, 129, 256, 4096, 4097, 65536};
    for (int i = 0; i < 7; i++)
        EQUAL(af_histogram(&out, cut(mixed(f32, DIMS(302, 99, 2, 2), 70000)), bins[i], -3e4, 3e4));
    EQUAL(af_histogram(&out, whole(u8, DIMS(4501, 1, 600), 256), 256, 0, 256));
    EQUAL(af_histogram(&out, whole(u16, DIMS(50001), 3), 65536, 0, 65536));
}

// One path that winds through every other column.
static af_array serpent(dim_t rows, dim_t columns) {
    double *numbers = malloc((size_t)(rows * columns) * sizeof *numbers);
    for (dim_t i = 0; i < rows * columns; i++)
        numbers[i] = i / rows % 2 == 0 || i % rows == (i / rows % 4 == 1 ? rows - 1 : 0);
    af_array array = from_doubles(b8, DIMS(rows, columns), numbers);
    free(numbers);
    return array;
}

static void regions(bool large) {
    EQUAL(af_regions(&out, flags(DIMS(67, 35), 60), AF_CONNECTIVITY_4, u32));
    if (!large) return;
    const Dims sizes[] = {DIMS(9, 700), DIMS(700, 9), DIMS(32, 32), DIMS(33, 64), DIMS(321, 287)};
    const int densities[] = {0, 20, 41, 59, 90, 100};
    for (int i = 0; i < 5 * 6 * 2; i++) {
        EQUAL(af_regions(&out, flags(sizes[i / 12], densities[i / 2 % 6]),
                         i % 2 ? AF_CONNECTIVITY_8 : AF_CONNECTIVITY_4, u32));
    }
    EQUAL(af_regions(&out, serpent(300, 301), AF_CONNECTIVITY_4, u32));
    EQUAL(af_canny(&out, whole(u8, DIMS(100, 70, 3), 256), AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.7F, 3,
                   true));
}

static void sorts(bool large) {
    EQUAL(af_median(&out, whole(f32, DIMS(4, 601), 50), 0));
    EQUAL(af_median(&out, whole(f32, DIMS(2102), 5000), 0));
    EQUAL(af_topk(&other, &out, whole(f32, DIMS(2053), 900), 11, 0, AF_TOPK_STABLE_MAX));
    EQUAL(af_sort_index(&other, &out, mixed(f32, DIMS(2101), 900), 0, true));
    if (!large) return;
    const Dims sizes[] = {DIMS(2, 1500), DIMS(3, 700),  DIMS(8, 257),  DIMS(9, 300), DIMS(100, 33),
                          DIMS(1025, 3), DIMS(2048, 2), DIMS(2049, 3), DIMS(20011)};
    const af_dtype types[] = {f32, f64, u32, s64};
    for (int i = 0; i < 9 * 2; i++) {
        Dims dims = sizes[i / 2];
        af_dtype type = types[i % 4];
        unsigned span = i % 3 ? 4000000000U : 6;
#define KEYS (type == u32 ? whole : mixed)(type, dims, span)
        EQUAL(af_sort(&out, KEYS, 0, i % 3 == 1));
        EQUAL(af_sort_index(&out, &other, KEYS, 0, i % 3 != 1));
        EQUAL(af_sort_index(&other, &out, KEYS, 0, i % 3 != 1));
        EQUAL(af_median(&out, KEYS, 0));
        EQUAL(af_topk(&other, &out, KEYS, i < 12 ? 2 : 1 + i * i * i % 256, 0, AF_TOPK_STABLE_MIN));
    }
    EQUAL(af_sort_index(&other, &out, mixed(f32, DIMS(2050, 513), 60000), 0, false));
    EQUAL(af_median(&out, whole(f32, DIMS(2050, 513), 60000), 0));
    EQUAL(af_topk(&other, &out, whole(f32, DIMS(40000, 2), 9000), 256, 0, AF_TOPK_STABLE_MAX));
    EQUAL(af_nearest_neighbour(&out, &other, whole(f32, DIMS(3, 2), 99),
                               whole(f32, DIMS(5000, 2), 98), 1, 256, AF_SAD));
}

static void transpositions(bool large) {
    EQUAL(af_transpose(&out, whole(f32, DIMS(4, 3, 70), 999), false));
    EQUAL(af_transpose(&out, whole(f32, DIMS(3, 301), 999), false));
    if (!large) return;
    const Dims sizes[] = {DIMS(3, 2, 2, 301), DIMS(1030, 2, 3), DIMS(6, 129, 2, 2),
                          DIMS(18, 9, 7, 3), DIMS(18, 17, 2)};
    const af_dtype types[] = {f32, u8, c64};
    for (int i = 0; i < 5 * 3; i++) {
        EQUAL(af_transpose(&out, whole(types[i % 3], sizes[i / 3], 250), false));
        EQUAL(af_transpose(&out, cut(whole(types[i % 3], sizes[i / 3], 250)), false));
        EQUAL(af_reorder(&out, whole(types[i % 3], sizes[i / 3], 250), 2, 3, 0, 1));
    }
}

#define CONVOLVE(rank, signal, filter, mode)                                                       \
    EQUAL(af_convolve##rank(&out, signal, filter, AF_CONV_##mode, AF_CONV_SPATIAL))

static void convolutions(bool large) {
    CONVOLVE(2, whole(f32, DIMS(37, 66), 99), whole(f32, DIMS(3, 4), 9), EXPAND);
    if (!large) return;
    CONVOLVE(2, cut(whole(f32, DIMS(101, 131, 2, 2), 99)), whole(f32, DIMS(17, 4), 9), DEFAULT);
    CONVOLVE(2, whole(f32, DIMS(70, 65), 99), cut(whole(f32, DIMS(3, 4, 3), 9)), EXPAND);
    CONVOLVE(2, whole(c64, DIMS(70, 65), 99), whole(c64, DIMS(5, 5), 9), DEFAULT);
    CONVOLVE(2, whole(f32, DIMS(70, 65), 99), whole(f32, DIMS(8, 32), 9), DEFAULT);
    CONVOLVE(1, whole(f32, DIMS(9001, 2), 99), whole(f32, DIMS(256), 9), EXPAND);
    CONVOLVE(1, whole(f32, DIMS(2049), 99), whole(f32, DIMS(6, 3), 9), DEFAULT);
    CONVOLVE(1, whole(f32, DIMS(70, 65), 99), whole(f32, DIMS(7), 9), DEFAULT);
    EQUAL(af_convolve2_sep(&out, whole(f32, DIMS(5), 9), whole(f32, DIMS(4), 8),
                           whole(f32, DIMS(70, 65), 99), AF_CONV_EXPAND));

    // An infinite tap adds nothing where it lies beyond the signal.
    af_array ones = drawn(f32, DIMS(3000), 1, 1, false), taps = LIST(f32, 1, 1, INFINITY);
    Result sums = result_of(MADE(af_convolve1, ones, taps, AF_CONV_EXPAND, AF_CONV_SPATIAL));
    EXPECT(sums.values[0] == 1 && sums.values[1] == 2 && isinf(sums.values[3001]));
    free(sums.values);
}

static void medians(bool large) {
    EQUAL(af_medfilt(&out, mixed(f32, DIMS(45, 47), 300), 7, 7, AF_PAD_SYM));
    if (!large) return;
    EQUAL(af_medfilt(&out, cut(mixed(f32, DIMS(71, 65, 2, 2), 9000)), 15, 15, AF_PAD_ZERO));
    EQUAL(af_medfilt(&out, whole(u8, DIMS(70, 99), 256), 4, 6, AF_PAD_SYM));
    EQUAL(af_medfilt(&out, whole(u8, DIMS(70, 40), 256), 31, 31, AF_PAD_SYM));
    EQUAL(af_medfilt(&out, mixed(f64, DIMS(70, 99), 300), 1, 11, AF_PAD_SYM));
    EQUAL(af_medfilt1(&out, mixed(f32, DIMS(5003, 2), 300), 11, AF_PAD_SYM));
    EQUAL(af_medfilt1(&out, mixed(f32, DIMS(2500), 300), 223, AF_PAD_ZERO));
}

#define IIR(type, dims, tolerance, ...)                                                            \
    CLOSE(af_iir(&out, LIST(type, 1), LIST(type, __VA_ARGS__), drawn(type, dims, -4, 9, false)),   \
          tolerance)

static void recursions(bool large) {
    IIR(f32, DIMS(4101), 0, 1, -1, 1); // it repeats for ever, in whole numbers
    if (!large) return;
    IIR(f32, DIMS(1100003), 0, 1, -1, 1);
    IIR(f32, DIMS(37, 30, 3, 3), 0, 1, -1, 1);
    IIR(f32, DIMS(70001, 3), 1e-3, 1, -1.99, 0.9901);
    IIR(c64, DIMS(20011, 2), 1e-12, 1, -0.5, 0.1, 0.2, -0.1, 0.05, 0.01, 0.02, -0.1);
    IIR(f32, DIMS(9001), 1e-5, 1, -0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -0.49);
    // Four poles at 0.99 are tame only over long blocks, and two at 1 never are.
    IIR(f64, DIMS(100003), 1e-6, 1, -3.96, 5.8806, -3.881196, 0.96059601);
    IIR(f64, DIMS(20011), 0, 1, -2, 1);
    EQUAL(af_iir(&out, from_doubles(f32, DIMS(1, 2), (double[]){1, 2}),
                 from_doubles(f32, DIMS(3, 2), (double[]){1, -1, 1, 1, 0, -1}),
                 drawn(f32, DIMS(30011, 2), -4, 9, false)));
}

// Keys that change at about one place in `run`.
static af_array runs(Dims dims, unsigned run) { return KEPT(af_not, whole(s32, dims, run)); }

static af_err keyed(af_array *out, Dims dims, int dim, af_binary_op op, bool inclusive) {
    return af_scan_by_key(out, KEPT(af_cast, runs(dims, 3000), s32), whole(f32, dims, 9), dim, op,
                          inclusive);
}

static void scans(bool large) {
    EQUAL(af_accum(&out, whole(f32, DIMS(9, 131), 9), 1));
    EQUAL(af_accum(&out, whole(f32, DIMS(700, 3), 9), 0));
    EQUAL(af_where(&out, cut(flags(DIMS(4201), 30))));
    if (!large) return;
    const Dims sizes[] = {DIMS(1900003), DIMS(1793, 513), DIMS(11, 4200, 2), DIMS(3, 999, 2),
                          DIMS(897, 5)};
    for (int i = 0; i < 5 * 2; i++) {
        EQUAL(af_accum(&out, whole(f32, sizes[i / 2], 9), i % 2));
        EQUAL(keyed(&out, sizes[i / 2], i % 2, i % 3 ? AF_BINARY_ADD : AF_BINARY_MAX, i % 4 < 2));
    }
    EQUAL(af_accum(&out, whole(c64, DIMS(5, 300), 9), 1));
    for (int percent = 0; percent <= 100; percent += 50)
        EQUAL(af_where(&out, flags(DIMS(12289), percent)));
    EQUAL(af_where(&out, flags(DIMS(4200001), 3)));
}

// Two draws, the second of which shows the state that the first has left.
static af_err twisted(af_array *out, dim_t count) {
    af_random_engine engine;
    OK(af_create_random_engine(&engine, AF_RANDOM_ENGINE_MERSENNE, 7));
    af_array first = KEPT(af_random_uniform, 1, &count, u32, engine);
    af_array second = KEPT(af_random_uniform, 1, &(dim_t){400}, u32, engine);
    OK(af_release_random_engine(engine));
    return af_join(out, 0, first, second);
}

// Each pair of normal numbers has the radius that the bits of the same seed give.
static void normal_numbers(af_dtype type, af_dtype bits_type, double unit) {
    const dim_t count = 2048;
    Result both[2];
    for (int i = 0; i < 2; i++) {
        af_random_engine engine;
        OK(af_create_random_engine(&engine, AF_RANDOM_ENGINE_PHILOX, 5));
        both[i] = result_of(i ? MADE(af_random_uniform, 1, &count, bits_type, engine)
                              : MADE(af_random_normal, 1, &count, type, engine));
        OK(af_release_random_engine(engine));
    }
    for (dim_t i = 0; i < count; i += i % 256 == 255 ? 257 : 1) {
        double radius = hypot(both[0].values[i], both[0].values[i + 256]);
        EXPECT(fabs(exp(-radius * radius / 2) - both[1].values[i + 256] * unit) < 2e-3);
    }
    free(both[0].values);
    free(both[1].values);
}

static void random_numbers(bool large) {
    EQUAL(twisted(&out, 32772));
    normal_numbers(f32, u32, 0x1p-32);
    if (!large) return;
    EQUAL(twisted(&out, 32768));
    EQUAL(twisted(&out, 4300001));
    normal_numbers(f64, u64, 0x1p-64);
    normal_numbers(f16, u16, 0x1p-16);
}

void run_overrides(bool large, const char *only) {
#define FAMILY(name)                                                                               \
    { #name, name }
    const struct {
        const char *name;
        void (*run)(bool large);
    } families[] = {FAMILY(histograms),     FAMILY(regions),      FAMILY(sorts),
                    FAMILY(transpositions), FAMILY(convolutions), FAMILY(medians),
                    FAMILY(recursions),     FAMILY(scans),        FAMILY(random_numbers)};
    bool ran = false;
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (only && strcmp(only, families[i].name) != 0) continue;
        families[i].run(large);
        ran = true;
    }
    EXPECT(ran);
}
