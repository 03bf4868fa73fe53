// The budgets of reductions.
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
