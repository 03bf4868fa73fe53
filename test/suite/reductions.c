// Reductions, against plain loops.
#include "support/support.h"

SUITE(reductions);

typedef enum { SUM, PRODUCT, MIN, MAX, COUNT, ALL, ANY, ARGMIN, ARGMAX, REDUCTIONS } Reduction;

static af_err (*const functions[])(af_array *, af_array, int) = {
    af_sum, af_product, af_min, af_max, af_count, af_all_true, af_any_true};

static af_dtype result_type(Reduction reduction, af_dtype type) {
    if (reduction == COUNT) return u32;
    if (reduction == ALL || reduction == ANY || (reduction == PRODUCT && type == b8)) return b8;
    if (reduction > PRODUCT || size_of(type) >= 4) return type;
    return type == f16 ? f32 : is_signed_type(type) ? s32 : u32;
}

static long double key_of(af_dtype type, Number value) {
    return is_complex_type(type) ? cabsl(value) : creall(value);
}

static Number reduce(Reduction reduction, af_dtype type, const Number *first, dim_t length,
                     dim_t stride, Number *position) {
    Number total = reduction == PRODUCT || reduction == ALL;
    for (dim_t k = 0; k < length; k++) {
        Number x = first[k * stride];
        if (reduction == SUM) total += x;
        else if (reduction == PRODUCT)
            total =
                is_floating_type(type) ? total * x : rounded(result_type(PRODUCT, type), total * x);
        else if (reduction == COUNT) total += x != 0;
        else if (reduction == ALL) total = total != 0 && x != 0;
        else if (reduction == ANY) total = total != 0 || x != 0;
        else if (k == 0 || (reduction == MIN || reduction == ARGMIN
                                ? key_of(type, x) <= key_of(type, total)
                                : key_of(type, x) > key_of(type, total))) {
            total = x;
            *position = k;
        }
    }
    return total;
}

static void check(Reduction reduction, af_dtype type, Dims dims, int dim, const Number *values,
                  af_array a) {
    Dims reduced = dims;
    reduced.n[dim] = 1;
    dim_t count = count_of(reduced), stride = 1;
    for (int d = 0; d < dim; d++) stride *= dims.n[d];
    Number *expected = scratch(count * sizeof(Number)),
           *positions = scratch(count * sizeof(Number));
    for (dim_t i = 0; i < count; i++) {
        expected[i] =
            reduce(reduction, type, values + position_of(dims, coordinates_of(reduced, i)),
                   dims.n[dim], stride, &positions[i]);
    }
    af_array result, found;
    if (reduction < ARGMIN) {
        OK(functions[reduction](&result, a, dim));
    } else {
        OK((reduction == ARGMIN ? af_imin : af_imax)(&result, &found, a, dim));
        EXPECT_ARRAY(keep(found), u32, reduced, positions, 0);
    }
    af_dtype wanted = result_type(reduction, type);
    EXPECT_ARRAY(keep(result), wanted, reduced, expected,
                 reduction <= PRODUCT ? 32 * epsilon_of(wanted) : 0);
}

Test(reductions, every_reduction_of_every_type) {
    const Dims dims = DIMS(37, 3, 5, 2);
    EACH_TESTED_TYPE (type, f32, c64, s16) {
        Number *values = random_numbers(type, count_of(dims), is_signed_type(type) ? -3 : 0, 3);
        af_array a = make(type, dims, values);
        for (Reduction reduction = 0; reduction < REDUCTIONS; reduction++) {
            // Each direction is a kernel of its own on a GPU, so there the reductions take turns.
            for (int dim = 0; dim < 4; dim++) {
                if (at_full_size() || dim == (int)(reduction + type) % 3)
                    check(reduction, type, dims, dim, values, a);
            }
        }
    }
}

// The shapes that the work is cut differently for: long, wide, tall, many and tiny.
Test(reductions, any_shape_stored_or_pending) {
    const Dims shapes[] = {DIMS(140001),   DIMS(70004, 2),   DIMS(3, 30011), DIMS(4100, 19),
                           DIMS(260, 600), DIMS(2, 3, 9001), DIMS(1, 7),     DIMS(21, 1003)};
    for (int s = 0; s < LENGTH(shapes); s++) {
        Number *values = random_numbers(s32, count_of(shapes[s]), -1000, 1000);
        af_array a = make(s32, shapes[s], values);
        for (int dim = 0; dim < 2; dim++) {
            check(SUM, s32, shapes[s], dim, values, a);
            check(SUM, s32, shapes[s], dim, values, CALL(af_maxof, a, a, false));
            check(dim ? ARGMAX : ARGMIN, s32, shapes[s], dim, values, a);
            if (at_full_size())
                check(dim ? ARGMIN : ARGMAX, s32, shapes[s], dim, values,
                      CALL(af_minof, a, a, false));
        }
    }
}

// Rows that are short, long, cut into parts, or wider than one task takes, with gaps between them.
Test(reductions, a_block_of_a_larger_array) {
    const Dims shapes[] = {DIMS(3, 9001),  DIMS(1100, 9),  DIMS(70004, 2),
                           DIMS(4100, 19), DIMS(260, 600), DIMS(5, 7, 3)};
    for (int s = 0; s < LENGTH(shapes); s++) {
        Dims dims = shapes[s], larger = dims;
        larger.n[0] += 3;
        Number *all = random_numbers(s32, count_of(larger), -1000, 1000),
               *values = scratch(count_of(dims) * sizeof(Number));
        for (dim_t i = 0; i < count_of(dims); i++)
            values[i] = all[2 + position_of(larger, coordinates_of(dims, i))];
        af_seq rows = {2, (double)dims.n[0] + 1, 1};
        af_array block =
            CALL(af_index, make(s32, larger, all), 3, (af_seq[]){rows, af_span, af_span});
        for (int dim = 0; dim < 2; dim++) {
            check(SUM, s32, dims, dim, values, block);
            check(dim ? ARGMAX : ARGMIN, s32, dims, dim, values, block);
        }
    }
}

// Small whole numbers, so that every sum is exact in any order.
Test(reductions, narrow_types_in_long_and_short_rows) {
    const Dims shapes[] = {DIMS(70003), DIMS(3, 9001), DIMS(45, 301), DIMS(4203, 11),
                           DIMS(5, 700, 3)};
    EACH_TESTED_TYPE (type, f16) {
        if (size_of(type) > 2 && type != f32) continue;
        for (int s = 0; s < (at_full_size() ? LENGTH(shapes) : 2); s++) {
            int most = type == b8 ? 1 : type == s8 ? 127 : 255;
            Number *values = random_numbers(type == b8 ? b8 : s32, count_of(shapes[s]),
                                            is_signed_type(type) ? -most : 0, most);
            af_array a = make(type, shapes[s], values);
            for (int dim = 0; dim < 2; dim++) {
                check(SUM, type, shapes[s], dim, values, a);
                if (!at_full_size()) continue;
                check(COUNT, type, shapes[s], dim, values, a);
                check(dim ? MIN : MAX, type, shapes[s], dim, values, a);
                check(dim ? ARGMAX : ARGMIN, type, shapes[s], dim, values, a);
                check(dim ? ARGMIN : ARGMAX, type, shapes[s], dim, values, a);
            }
        }
    }
}

Test(reductions, sums_of_the_largest_narrow_integers_do_not_wrap) {
    if (!at_full_size()) cr_skip_test("only at full size");
    enum { TERMS = 60001 };
    const af_dtype types[] = {b8, s8, u8, s16, u16};
    const double extremes[] = {1, -128, 255, -32768, 65535};
    for (int i = 0; i < LENGTH(types); i++) {
        af_array a = filled(types[i], DIMS(TERMS), extremes[i]);
        OK(af_eval(a));
        EXPECT_VECTOR(CALL(af_sum, a, 0), result_type(SUM, types[i]), extremes[i] * TERMS);
    }
    // -1 is 65535 as a u16, however much it is widened afterwards.
    af_array negative = VECTOR(s8, -1, -1);
    EXPECT_VECTOR(CALL(af_sum, CALL(af_cast, negative, u16), 0), u32, 131070);
}

Test(reductions, one_element_anywhere_decides_a_long_test) {
    const dim_t length = 200003, places[] = {0, 1023, 1024, 70000, length - 1, length};
    Number *values = scratch((size_t)length * sizeof(Number));
    for (int p = 0; p < LENGTH(places); p++) {
        for (dim_t i = 0; i < length; i++) values[i] = i == places[p];
        af_array flags = make(b8, DIMS(length), values);
        EXPECT_VECTOR(CALL(af_any_true, flags, 0), b8, places[p] < length);
        EXPECT_VECTOR(CALL(af_all_true, CALL(af_not, flags), 0), b8, places[p] == length);
    }
}

Test(reductions, single_precision_sums_are_accurate_at_any_length) {
    const dim_t length = 20000000;
    double total;
    OK(af_sum_all(&total, NULL, filled(f32, DIMS(length), 1)));
    cr_expect_eq(total, (double)length);
    Number expected = (Number)0.1F * 1000000;
    EXPECT_ARRAY(CALL(af_sum, filled(f32, DIMS(2, 1000000), 0.1), 1), f32, DIMS(2),
                 NUMBERS(expected, expected), 1e-6);
}

Test(reductions, counts_go_beyond_32_bits) {
    if (!at_full_size()) cr_skip_test("only at full size");
    double total;
    OK(af_count_all(&total, NULL, filled(b8, DIMS((1LL << 31) + 8), 1)));
    cr_expect_eq(total, 2147483656.0);
    af_array values, positions;
    FAILS(AF_ERR_SIZE, af_imax(&values, &positions, filled(u8, DIMS(1LL << 32), 0), 0), "u32");
}

Test(reductions, over_everything) {
    af_array a = make(f32, DIMS(2, 3), NUMBERS(2, -1, 5, 5, -1, 3));
    double real, imag = 9;
    unsigned position;
    OK(af_sum_all(&real, &imag, a));
    cr_expect(real == 13 && imag == 0);
    OK(af_product_all(&real, NULL, a));
    cr_expect_eq(real, 150);
    OK(af_imin_all(&real, NULL, &position, a));
    cr_expect(real == -1 && position == 4);
    OK(af_imax_all(&real, NULL, &position, a));
    cr_expect(real == 5 && position == 2);
    EXPECT_VECTOR(CALL(af_max_all_array, a), f32, 5);
    EXPECT_VECTOR(CALL(af_all_true_all_array, a), b8, 1);
    OK(af_sum_all(&real, &imag, VECTOR(c64, 1 + I, 2 - 3 * I)));
    cr_expect(real == 3 && imag == -2);
    FAILS(AF_ERR_ARG, af_sum_all(&real, NULL, VECTOR(c64, I)), "imag is null");
}

Test(reductions, nan_is_skipped_or_replaced) {
    af_array a = VECTOR(f32, NAN, 3, -INFINITY, NAN), values, positions;
    EXPECT_VECTOR(CALL(af_max, a, 0), f32, 3);
    EXPECT_VECTOR(CALL(af_sum, a, 0), f32, NAN);
    EXPECT_VECTOR(CALL(af_sum_nan, VECTOR(f32, NAN, 3), 0, 10), f32, 13);
    OK(af_imax(&values, &positions, VECTOR(f32, NAN, -INFINITY, -INFINITY, NAN), 0));
    EXPECT_VECTOR(keep(values), f32, -INFINITY);
    EXPECT_VECTOR(keep(positions), u32, 1);
    OK(af_imax(&values, &positions, VECTOR(f32, NAN, NAN), 0));
    keep(values);
    EXPECT_VECTOR(keep(positions), u32, 0);
}

// The first row is all NaN, and the second has nothing else but an infinity in two places.
Test(reductions, positions_along_long_rows_of_nan) {
    enum { COLUMNS = 5003, FIRST = 1, LAST = 4100 };
    Number *values = scratch(sizeof(Number[COLUMNS][2]));
    for (int greatest = 0; greatest <= 1; greatest++) {
        for (int i = 0; i < 2 * COLUMNS; i++) values[i] = NAN;
        values[2 * FIRST + 1] = values[2 * LAST + 1] = greatest ? -INFINITY : INFINITY;
        af_array extremes, positions, a = make(f32, DIMS(2, COLUMNS), values);
        OK((greatest ? af_imax : af_imin)(&extremes, &positions, a, 1));
        keep(extremes);
        EXPECT_VECTOR(keep(positions), u32, 0, greatest ? FIRST : LAST);
    }
}

Test(reductions, of_nothing) {
    af_array empty = make(f32, DIMS(0), NULL), out;
    double real;
    EXPECT_ARRAY(CALL(af_sum, empty, 0), f32, DIMS(0), NULL, 0);
    OK(af_product_all(&real, NULL, empty));
    cr_expect_eq(real, 1);
    OK(af_count_all(&real, NULL, empty));
    cr_expect_eq(real, 0);
    FAILS(AF_ERR_ARG, af_max_all(&real, NULL, empty), "empty");
    FAILS(AF_ERR_ARG, af_sum(&out, empty, 4), "dim is 4");
}

Test(reductions, where_finds_the_non_zero_elements) {
    const dim_t lengths[] = {1, 64, 4097, 300001};
    for (int l = 0; l < LENGTH(lengths); l++) {
        Number *values = random_numbers(s32, lengths[l], 0, 2),
               *expected = scratch(lengths[l] * sizeof(Number));
        dim_t count = 0;
        for (dim_t i = 0; i < lengths[l]; i++) {
            if (values[i] != 0) expected[count++] = i;
        }
        EXPECT_ARRAY(CALL(af_where, make(s32, DIMS(1, lengths[l]), values)), u32, DIMS(count),
                     expected, 0);
    }
    EXPECT_ARRAY(CALL(af_where, VECTOR(s32, 0, 0)), u32, DIMS(0), NULL, 0);
}
