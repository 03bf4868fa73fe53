// The budgets of expressions, and of making, moving and indexing arrays.
#include "gpu/budgets/budget.h"

static af_err polynomial(af_array *out, af_array a, af_array b) {
    af_array product = CALL(af_mul, a, b, true), sum = CALL(af_add, product, a, true);
    af_err error = af_sin(out, sum);
    drop(product);
    drop(sum);
    return error;
}

BUDGET(expression_of_vectors, polynomial(out, GIVEN(f32, 16 * M), GIVEN(f32, 16 * M)),
       .launches = 1)
BUDGET(expression_of_short_columns, polynomial(out, GIVEN(f64, 3, 4 * M), GIVEN(f64, 3)),
       .launches = 1)
BUDGET(expression_of_complex_numbers,
       polynomial(out, GIVEN(c32, 4 * K, 4 * K), GIVEN(f32, 1, 4 * K)), .launches = 1)
BUDGET(expression_beyond_32_bits, af_not(out, GIVEN(u8, 5LL * K * M)), .launches = 1)
BUDGET(range_of_numbers, af_range(out, 2, DIMS(4 * K, 4 * K).n, 1, f32), .launches = 1)
BUDGET(uniform_numbers, af_randu(out, 1, DIMS(16 * M).n, f32), .launches = 1)

BUDGET(shift_of_a_matrix, af_shift(out, MATRIX_OF(f32), 3, -5, 0, 0), .launches = 1)
BUDGET(tiles_of_a_row, af_tile(out, GIVEN(f32, 1, 4 * K), 4 * K, 1, 1, 1), .launches = 1)
BUDGET(transposing_a_matrix, af_transpose(out, MATRIX_OF(f32), false), .launches = 1)
BUDGET(reordering_a_volume, af_reorder(out, GIVEN(f32, 256, 256, 256), 2, 1, 0, 3), .launches = 1)
BUDGET(join_of_rows, af_join(out, 0, GIVEN(f32, 1, 8 * M), GIVEN(f32, 1, 8 * M)), .launches = 2)
BUDGET(padding_with_zeros,
       af_pad(out, MATRIX_OF(f32), 2, DIMS(2, 2).n, 2, DIMS(2, 2).n, AF_PAD_ZERO), .launches = 5,
       .narrow = 4)

static af_err put(af_array *out, af_array a, af_array positions, af_array values) {
    *out = a;
    return af_assign_gen(out, a, 1, &(af_index_t){.idx.arr = positions}, values);
}

BUDGET(gathering_elements, af_lookup(out, GIVEN(f32, 16 * M), GIVEN(u32, 16 * M), 0), .launches = 1)
BUDGET(gathering_columns, af_lookup(out, MATRIX_OF(f32), GIVEN(s32, K), 1), .launches = 1)
BUDGET(scattering_elements, put(out, GIVEN(f32, 16 * M), GIVEN(u32, M), GIVEN(f32, M)),
       .launches = 1)

BUDGET(set_of_a_vector, af_set_unique(out, GIVEN(s32, 16 * M), false), .launches = 18, .narrow = 2,
       .waits = 1, .scratch = 126, .answer = M)

BUDGET(scattering_sums,
       afx_scatter(out, GIVEN(f32, M), GIVEN(s32, 16 * M), GIVEN(f32, 16 * M), 0, AF_BINARY_ADD),
       .launches = 26, .narrow = 2, .scratch = 322)
BUDGET(searching_a_vector, afx_search_sorted(out, GIVEN(f32, M), GIVEN(f32, 16 * M), AFX_SIDE_LEFT),
       .launches = 1)
