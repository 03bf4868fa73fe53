// Reductions over every element, and those that replace NaN, against answers worked out by hand.
#include "support/support.h"

SUITE(whole_reductions);

// Expects one answer from af_<name>_all and from af_<name>_all_array.
#define EXPECT_WHOLE(name, type, answer, ...)                                                      \
    do {                                                                                           \
        double real = NAN, imag = NAN;                                                             \
        OK(af_##name##_all(&real, &imag, __VA_ARGS__));                                            \
        cr_expect(real + imag * I == (answer), "af_%s_all(%s) gave %g%+gi", #name, #__VA_ARGS__,   \
                  real, imag);                                                                     \
        EXPECT_VECTOR(CALL(af_##name##_all_array, __VA_ARGS__), type, answer);                     \
    } while (0)

// The extremes lie beyond the first column and the first slice.
static af_array box(af_dtype type) {
    return make(type, DIMS(2, 2, 1, 2), NUMBERS(2, 3, -1, 4, 1, -5, 7, 2));
}

Test(whole_reductions, totals_and_extremes) {
    EACH_TESTED_TYPE (type, f32) {
        if (size_of(type) < 4 || is_complex_type(type) || *name_of(type) == 'u') continue;
        af_array a = box(type);
        EXPECT_WHOLE(sum, type, 13, a);
        EXPECT_WHOLE(product, type, 1680, a);
        EXPECT_WHOLE(min, type, -5, a);
        EXPECT_WHOLE(max, type, 7, a);
    }
}

Test(whole_reductions, counts_and_truth) {
    af_array all = box(f32), some = make(f32, DIMS(2, 2), NUMBERS(0, 0, -0.5, 3)),
             none = make(f32, DIMS(2, 2), NUMBERS(0, -0.0, 0, 0));
    EXPECT_WHOLE(count, u32, 8, all);
    EXPECT_WHOLE(count, u32, 2, some);
    EXPECT_WHOLE(count, u32, 0, none);
    EXPECT_WHOLE(all_true, b8, 1, all);
    EXPECT_WHOLE(all_true, b8, 0, some);
    EXPECT_WHOLE(any_true, b8, 1, some);
    EXPECT_WHOLE(any_true, b8, 0, none);
}

Test(whole_reductions, complex_and_narrow_types) {
    if (!at_full_size()) cr_skip_test("only at full size");
    af_array z = make(c32, DIMS(2, 2), NUMBERS(1 + 2 * I, -3, I, 2 - 2 * I));
    EXPECT_WHOLE(sum, c32, I, z);
    EXPECT_WHOLE(product, c32, 6 - 18 * I, z);
    EXPECT_WHOLE(min, c32, I, z);
    EXPECT_WHOLE(max, c32, -3, z);
    EXPECT_WHOLE(sum_nan, c32, 11 + I, VECTOR(c32, NAN, 1 + I), 10);
    af_array bytes = make(u8, DIMS(1, 3), NUMBERS(200, 255, 100));
    EXPECT_WHOLE(sum, u32, 555, bytes);
    EXPECT_WHOLE(product_nan, u32, 5100000, bytes, 0);
    EXPECT_WHOLE(min, u8, 100, bytes);
}

Test(whole_reductions, nan_is_replaced_by_the_value_given) {
    af_array a = make(f32, DIMS(2, 3), NUMBERS(NAN, 3, -2, 5, NAN, NAN));
    EXPECT_ARRAY(CALL(af_product_nan, a, 0, 4), f32, DIMS(1, 3), NUMBERS(12, -10, 16), 0);
    EXPECT_VECTOR(CALL(af_product_nan, a, 1, 4), f32, -32, 60);
    EXPECT_WHOLE(sum_nan, f32, 18, a, 4);
    EXPECT_WHOLE(product_nan, f32, -1920, a, 4);
}
