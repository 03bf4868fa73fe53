// The budgets of reductions and statistics.
#include "gpu/budgets/budget.h"

BUDGET(sum_of_a_vector, af_sum(out, GIVEN(f32, 16 * M), 0), .launches = 2, .narrow = 1)
BUDGET(sum_of_pairs, af_sum(out, GIVEN(f32, 2, 8 * M), 0), .launches = 1)
BUDGET(sum_of_short_columns, af_sum(out, GIVEN(f32, 33, M / 2), 0), .launches = 1)
BUDGET(sum_of_columns, af_sum(out, GIVEN(f32, 4 * K, 4 * K), 0), .launches = 1)
BUDGET(sum_of_three_rows, af_sum(out, GIVEN(f32, 3, 5000000), 1), .launches = 3, .narrow = 2)
BUDGET(sum_of_short_rows, af_sum(out, GIVEN(f32, 4 * K, 8, 512), 1), .launches = 1)
BUDGET(sum_of_two_columns, af_sum(out, GIVEN(f32, 8 * M, 2), 1), .launches = 1)
BUDGET(sum_of_rows, af_sum(out, GIVEN(f32, 4000, 4000), 1), .launches = 2, .narrow = 1,
       .scratch = 4)
BUDGET(greatest_with_its_position, af_imax(out, out + 1, GIVEN(f32, 16 * M), 0), .launches = 2,
       .narrow = 1)
BUDGET(sum_for_the_host, af_sum_all(&(double){0}, NULL, MATRIX_OF(f32)), .launches = 2, .narrow = 1,
       .waits = 1)
BUDGET(sum_by_key, af_sum_by_key(out, out + 1, GIVEN(s32, 16 * M), GIVEN(f32, 16 * M), 0),
       .launches = 12, .narrow = 3, .waits = 1, .scratch = 108, .answer = M)
BUDGET(ragged_maximum, af_max_ragged(out, out + 1, MATRIX_OF(f32), GIVEN(u32, 1, 4 * K), 0),
       .launches = 2, .narrow = 1)
BUDGET(dot_of_vectors,
       af_dot(out, GIVEN(f32, 16 * M), GIVEN(f32, 16 * M), AF_MAT_NONE, AF_MAT_NONE), .launches = 2,
       .narrow = 1)
BUDGET(product_of_long_integer_lines,
       af_matmul(out, GIVEN(s32, 4, 4 * M), GIVEN(s32, 4 * M, 4), AF_MAT_NONE, AF_MAT_NONE),
       .launches = 2, .narrow = 1)

BUDGET(mean_of_columns, af_mean(out, MATRIX_OF(f32), 0), .launches = 2, .narrow = 1)
BUDGET(variance_of_columns, af_var_v2(out, MATRIX_OF(f32), AF_VARIANCE_SAMPLE, 0), .launches = 6,
       .narrow = 4)
BUDGET(variance_of_a_vector, af_var_v2(out, GIVEN(f32, 16 * M), AF_VARIANCE_SAMPLE, 0),
       .launches = 7, .narrow = 5)

#define QUANTILES(a, count)                                                                        \
    afx_quantile(out, a, count, (double[]){0.9, 0.1, 0.3, 0.5}, 0, AFX_QUANTILE_LINEAR,            \
                 AFX_NAN_PROPAGATE)

BUDGET(quantile_of_a_vector, QUANTILES(GIVEN(f32, 16 * M), 1), .launches = 17, .narrow = 10)
BUDGET(quantiles_of_columns, QUANTILES(GIVEN(f32, K, 16 * K), 4), .launches = 10, .narrow = 4,
       .scratch = 65)
