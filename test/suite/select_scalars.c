// Choosing between an array and a number, which must arrive with all of its bits.
#include "support/support.h"

SUITE(select_scalars);

// Expects the three functions with this suffix to put `number` where the condition says.
#define EXPECT_CHOICES(suffix, type, number)                                                       \
    do {                                                                                           \
        af_array flags = VECTOR(b8, 1, 0, 0, 1), a = VECTOR(type, 1, 2, 3, 4);                     \
        af_array results[] = {CALL(af_select_scalar_l##suffix, flags, number, a),                  \
                              CALL(af_select_scalar_r##suffix, flags, a, number), a};              \
        OK(af_replace_scalar##suffix(a, flags, number));                                           \
        OK(af_eval_multiple(LENGTH(results), results));                                            \
        EXPECT_VECTOR(results[0], type, number, 2, 3, number);                                     \
        EXPECT_VECTOR(results[1], type, 1, number, number, 4);                                     \
        EXPECT_VECTOR(a, type, 1, number, number, 4);                                              \
    } while (0)

Test(select_scalars, a_double) { EXPECT_CHOICES(, f64, -0.1); }

Test(select_scalars, a_signed_integer) { EXPECT_CHOICES(_long, s64, INT64_MIN + 1); }

Test(select_scalars, an_unsigned_integer) { EXPECT_CHOICES(_ulong, u64, UINT64_MAX - 1); }
