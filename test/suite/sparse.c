// Sparse matrices, against dense ones that are built on the host from the same parts.
#include "support/forms.h"
#include "support/matrices.h"
#include "support/memory.h"

SUITE(sparse);

#define EACH_STORAGE(storage)                                                                      \
    for (af_storage storage = AF_STORAGE_CSR; storage <= AF_STORAGE_COO; storage++)

typedef struct {
    af_array array;
    Matrix meant;
} Sample;

// Lines of up to 40 entries in no order, some at one place, and some lines with none. The values
// are quarters, so that sums are exact.
static Sample sample(af_dtype type, af_storage storage, dim_t rows, dim_t columns) {
    enum { LONGEST = 40 };
    bool by_columns = storage == AF_STORAGE_CSC;
    dim_t lines = by_columns ? columns : rows, across = by_columns ? rows : columns, count = 0;
    Number *values = random_numbers(type, lines * LONGEST, -8, 8);
    Number *indices = random_numbers(s32, lines * LONGEST, 0, (double)across - 1);
    Number *offsets = zero_matrix(lines + 1, 1).at, *owners = zero_matrix(lines, LONGEST).at;
    Matrix meant = zero_matrix(rows, columns);
    for (dim_t step = 0; step < lines; step++) {
        dim_t line = storage == AF_STORAGE_COO ? lines - 1 - step : step;
        for (dim_t k = 0; k < (step == 2 ? LONGEST - 1 : step % 4); k++, count++) {
            dim_t index = (dim_t)creall(indices[count]);
            values[count] =
                roundl(creall(values[count]) * 4) / 4 + roundl(cimagl(values[count])) * I;
            AT(meant, by_columns ? index : line, by_columns ? line : index) += values[count];
            owners[count] = line;
        }
        offsets[step + 1] = count;
    }
    af_array major = storage == AF_STORAGE_COO ? make(s32, DIMS(count), owners)
                                               : make(s32, DIMS(lines + 1), offsets);
    af_array minor = make(s32, DIMS(count), indices);
    return (Sample){CALL(af_create_sparse_array, rows, columns, make(type, DIMS(count), values),
                         by_columns ? minor : major, by_columns ? major : minor, storage),
                    meant};
}

static Matrix dense_of(af_array sparse) { return matrix_of(CALL(af_sparse_to_dense, sparse), 0); }

static af_storage storage_of(af_array sparse) {
    af_storage storage = AF_STORAGE_DENSE;
    OK(af_sparse_get_storage(&storage, sparse));
    return storage;
}

static dim_t entries_of(af_array sparse) {
    dim_t entries = -1;
    OK(af_sparse_get_nnz(&entries, sparse));
    return entries;
}

// Rows [0 5 0 0], [0 0 0 0] and [7 0 0 9].
static af_array example(af_storage storage) {
    af_array dense = make(f32, DIMS(3, 4), NUMBERS(0, 0, 7, 5, 0, 0, 0, 0, 0, 0, 0, 9));
    return CALL(af_create_sparse_array_from_dense, dense, storage);
}

Test(sparse, have_their_parts_in_the_usual_order) {
    af_array csr[] = {example(AF_STORAGE_CSR),
                      CALL(af_sparse_convert_to, example(AF_STORAGE_COO), AF_STORAGE_CSR),
                      CALL(af_create_sparse_array_from_ptr, 3, 4, 3, (float[]){5, 7, 9},
                           (int[]){0, 1, 1, 3}, (int[]){1, 0, 3}, f32, AF_STORAGE_CSR, afHost)};
    for (int i = 0; i < LENGTH(csr); i++) {
        EXPECT_VECTOR(CALL(af_sparse_get_values, csr[i]), f32, 5, 7, 9);
        EXPECT_VECTOR(CALL(af_sparse_get_row_idx, csr[i]), s32, 0, 1, 1, 3);
        EXPECT_VECTOR(CALL(af_sparse_get_col_idx, csr[i]), s32, 1, 0, 3);
    }
    af_array coo[] = {example(AF_STORAGE_COO), CALL(af_sparse_convert_to, csr[0], AF_STORAGE_COO)};
    for (int i = 0; i < LENGTH(coo); i++) {
        af_array values, rows, columns;
        af_storage storage;
        OK(af_sparse_get_info(&values, &rows, &columns, &storage, coo[i]));
        EXPECT_VECTOR(keep(values), f32, 7, 5, 9);
        EXPECT_VECTOR(keep(rows), s32, 2, 0, 2);
        EXPECT_VECTOR(keep(columns), s32, 0, 1, 3);
        cr_expect(storage == AF_STORAGE_COO && entries_of(coo[i]) == 3);
    }
}

Test(sparse, conversions_keep_the_matrix) {
    EACH_MATRIX_TYPE(type) EACH_STORAGE(from) {
        Sample a = sample(type, from, 23, 17);
        EXPECT_CLOSE(dense_of(a.array), a.meant, 0);
        EXPECT_CLOSE(matrix_of(CALL(af_sparse_convert_to, a.array, AF_STORAGE_DENSE), 0), a.meant,
                     0);
        if (from != AF_STORAGE_CSC)
            EXPECT_CLOSE(dense_of(CALL(af_sparse_convert_to, array_of(type, a.meant), from)),
                         a.meant, 0);
        EACH_STORAGE(to) {
            if (to == AF_STORAGE_CSC) continue;
            af_array converted = CALL(af_sparse_convert_to, a.array, to);
            cr_expect_eq(storage_of(converted), to);
            EXPECT_CLOSE(dense_of(converted), a.meant, 0);
        }
    }
}

Test(sparse, multiply_dense_matrices_on_either_side) {
    EACH_MATRIX_TYPE(type) EACH_STORAGE(storage) for (int ops = 0; ops < 9; ops++) {
        af_mat_prop op = ops % 3, dense_op = ops / 3;
        Sample a = sample(type, storage, 13, 21);
        Matrix meant = matrix_after(a.meant, op);
        af_array right = random_array(
            type, dense_op ? DIMS(3, meant.columns, 2) : DIMS(meant.columns, 3, 2), -1, 1);
        af_array left =
            random_array(type, dense_op ? DIMS(meant.rows, 5, 2) : DIMS(5, meant.rows, 2), -1, 1);
        EXPECT_CLOSE(matrix_of(CALL(af_matmul, a.array, right, op, dense_op), 1),
                     matrix_product(meant, matrix_after(matrix_of(right, 1), dense_op)),
                     400 * epsilon_of(type));
        EXPECT_CLOSE(matrix_of(CALL(af_matmul, left, a.array, dense_op, op), 1),
                     matrix_product(matrix_after(matrix_of(left, 1), dense_op), meant),
                     400 * epsilon_of(type));
    }
}

// A GPU keeps the entries regrouped from the first product, and that must serve each kind alike.
Test(sparse, repeated_products_give_the_same_bits) {
    EACH_STORAGE(storage) {
        Sample a = sample(c64, storage, 17, 17);
        Matrix x = random_matrix(c64, 17, 1), first[3];
        for (int round = 0; round < 6; round++) {
            af_mat_prop op = 2 - round % 3;
            Matrix y = matrix_of(CALL(af_matmul, a.array, array_of(c64, x), op, AF_MAT_NONE), 0);
            if (round < 3) first[op] = y;
            EXPECT_CLOSE(y, first[op], 0);
            EXPECT_CLOSE(y, matrix_product(matrix_after(a.meant, op), x), 400 * epsilon_of(c64));
        }
    }
}

// The CPU keeps no such copy, unless its overrides are off.
Test(sparse, give_up_their_sorted_copies_when_memory_is_wanted) {
    Sample a = sample(c64, AF_STORAGE_COO, 17, 17);
    Matrix x = random_matrix(c64, 17, 1);
    af_array dense = array_of(c64, x);
    OK(af_eval(dense) || af_device_gc());
    size_t live = statistic(AFX_MEM_LIVE);
    for (int round = 0; round < 2; round++) {
        af_array y = CALL(af_matmul, a.array, dense, AF_MAT_NONE, AF_MAT_NONE);
        EXPECT_CLOSE(matrix_of(y, 0), matrix_product(a.meant, x), 400 * epsilon_of(c64));
        drop(y);
        OK(round ? af_device_gc() : afx_mem_set_limit(-1, 64 * MIB));
        if (!round) FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&(void *){0}, 64 * MIB), "limit");
        cr_expect_eq(statistic(AFX_MEM_LIVE), live);
    }
}

Test(sparse, a_long_row_loses_no_terms) {
    enum { TERMS = 5001 };
    Matrix row = zero_matrix(1, TERMS);
    for (int i = 0; i < TERMS; i++) row.at[i] = i ? 1 : 0x1p24;
    af_array a = CALL(af_create_sparse_array_from_dense, array_of(f32, row), AF_STORAGE_CSR);
    for (dim_t width = 1; width <= 5; width += 4) {
        af_array ones = filled(f32, DIMS(TERMS, width), 1);
        Number sum = values_of(CALL(af_matmul, a, ones, AF_MAT_NONE, AF_MAT_NONE))[width - 1];
        cr_expect(fabsl(creall(sum) - 0x1p24 - TERMS) < 0.1 * TERMS);
    }
}

// Enough entries for several parts, and then enough columns for several strips.
Test(sparse, large_products_are_cut_up) {
    for (int wide = 0; wide < 2; wide++) {
        Matrix a = wide ? random_matrix(f32, 9, 7) : random_matrix(f32, 331, 307);
        for (dim_t i = 0; i < a.rows * a.columns; i += 7) a.at[i] = 0;
        af_array csr = CALL(af_create_sparse_array_from_dense, array_of(f32, a), AF_STORAGE_CSR);
        af_array both[] = {csr, CALL(af_sparse_convert_to, csr, AF_STORAGE_COO)};
        for (int k = 0; k < 8; k++) {
            af_mat_prop op = k & 2 ? AF_MAT_TRANS : AF_MAT_NONE;
            Matrix meant = matrix_after(a, op);
            Matrix b = random_matrix(f32, meant.columns, (wide ? 70 : 1) + k / 4);
            af_array product = CALL(af_matmul, both[k & 1], array_of(f32, b), op, AF_MAT_NONE);
            EXPECT_CLOSE(matrix_of(product, 0), matrix_product(meant, b), 400 * epsilon_of(f32));
        }
    }
}

// Element by element, with `b` broadcast.
static Matrix combined(Matrix a, char op, Matrix b) {
    Matrix c = zero_matrix(a.rows, a.columns);
    for (dim_t j = 0; j < a.columns; j++) {
        for (dim_t i = 0; i < a.rows; i++) {
            Number x = AT(a, i, j), y = AT(b, i % b.rows, j % b.columns);
            AT(c, i, j) = op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : x / y;
        }
    }
    return c;
}

Test(sparse, arithmetic_with_dense_arrays) {
    const Dims shapes[] = {DIMS(9, 11), DIMS(9), DIMS(1, 11)};
    EACH_MATRIX_TYPE(type) EACH_STORAGE(storage) {
        Sample a = sample(type, storage, 9, 11);
        af_array whole = random_array(type, shapes[0], 1, 2);
        double bound = 400 * epsilon_of(type);
        EXPECT_CLOSE(matrix_of(CALL(af_add, a.array, whole, false), 0),
                     combined(a.meant, '+', matrix_of(whole, 0)), bound);
        EXPECT_CLOSE(matrix_of(CALL(af_sub, whole, a.array, false), 0),
                     combined(matrix_of(whole, 0), '-', a.meant), bound);
        for (int i = 0; i <= LENGTH(shapes); i++) {
            af_array b = i < LENGTH(shapes) ? random_array(type, shapes[i], 1, 2)
                                            : filled(type, shapes[0], 3);
            af_array product = CALL(af_mul, b, a.array, false);
            cr_expect(storage_of(product) == storage && entries_of(product) == entries_of(a.array));
            EXPECT_CLOSE(dense_of(product), combined(a.meant, '*', matrix_of(b, 0)), bound);
            EXPECT_CLOSE(dense_of(CALL(af_div, a.array, b, false)),
                         combined(a.meant, '/', matrix_of(b, 0)), bound);
        }
    }
}

Test(sparse, sums_of_two_have_one_entry_for_each_place) {
    EACH_MATRIX_TYPE(type) EACH_STORAGE(first) EACH_STORAGE(second) {
        Sample a = sample(type, first, 9, 11), b = sample(type, second, 9, 11);
        af_array sum = CALL(af_add, a.array, b.array, false);
        cr_expect_eq(storage_of(sum), first);
        EXPECT_CLOSE(dense_of(sum), combined(a.meant, '+', b.meant), 0);
        EXPECT_CLOSE(dense_of(CALL(af_sub, a.array, b.array, false)),
                     combined(a.meant, '-', b.meant), 0);
    }
    af_array twice = CALL(af_add, example(AF_STORAGE_CSR), example(AF_STORAGE_COO), false);
    EXPECT_VECTOR(CALL(af_sparse_get_values, twice), f32, 10, 14, 18);
}

Test(sparse, with_few_entries_in_many_lines_are_put_in_order) {
    af_array a = CALL(af_create_sparse_array_from_ptr, 100, 200, 3, (float[]){1, 2, 4},
                      (int[]){99, 3, 3}, (int[]){0, 150, 7}, f32, AF_STORAGE_COO, afHost);
    af_array by_rows = CALL(af_sparse_convert_to, a, AF_STORAGE_CSR);
    EXPECT_VECTOR(CALL(af_sparse_get_col_idx, by_rows), s32, 7, 150, 0);
    EXPECT_VECTOR(CALL(af_sparse_get_values, CALL(af_add, a, by_rows, false)), f32, 2, 8, 4);
}

Test(sparse, may_have_no_entries) {
    EACH_STORAGE(storage) for (dim_t rows = 0; rows < 4; rows += 3) {
        af_array none = CALL(af_create_sparse_array_from_ptr, rows, 4, 0, NULL, NULL, NULL, f32,
                             storage, afHost);
        af_array ones = filled(f32, DIMS(rows, 4), 1);
        cr_expect_eq(entries_of(CALL(af_add, none, none, false)), 0);
        cr_expect_eq(entries_of(CALL(af_mul, none, random_array(f32, DIMS(rows, 4), 0, 1), false)),
                     0);
        EXPECT_CLOSE(dense_of(none), zero_matrix(rows, 4), 0);
        EXPECT_CLOSE(matrix_of(CALL(af_matmul, none, ones, AF_MAT_TRANS, AF_MAT_NONE), 0),
                     zero_matrix(4, 4), 0);
        if (rows)
            EXPECT_CLOSE(dense_of(CALL(af_add, none, example(AF_STORAGE_CSR), false)),
                         dense_of(example(AF_STORAGE_COO)), 0);
    }
    af_array zeros =
        CALL(af_create_sparse_array_from_dense, filled(f32, DIMS(2, 2), 0), AF_STORAGE_CSR);
    EXPECT_VECTOR(CALL(af_sparse_get_row_idx, zeros), s32, 0, 0, 0);
}

Test(sparse, keep_their_parts_whatever_is_written_to_the_originals) {
    af_array values = VECTOR(f32, 1, 2), indices = VECTOR(s32, 0, 1);
    af_array a = CALL(af_create_sparse_array, 2, 2, values, indices, indices, AF_STORAGE_COO);
    OK(af_write_array(indices, (int[]){9, 9}, 8, afHost));
    OK(af_write_array(CALL(af_sparse_get_values, a), (float[]){9, 9}, 8, afHost));
    EXPECT_ARRAY(CALL(af_sparse_to_dense, a), f32, DIMS(2, 2), NUMBERS(1, 0, 0, 2), 0);
}

static void *on_device(const void *host, size_t bytes) {
    void *buffer;
    OK(afx_buffer_alloc(&buffer, (dim_t)bytes, AFX_ACCESS_READ_WRITE, host));
    return buffer;
}

Test(sparse, are_made_from_device_memory) {
    void *values = on_device((float[]){1, 2}, 8), *offsets = on_device((int[]){0, 1, 2}, 12);
    void *columns = on_device((int[]){2, 0}, 8);
    af_array failed;
    FAILS(AF_ERR_ARG,
          af_create_sparse_array_from_ptr(&failed, 2, 2, 2, values, offsets, columns, f32,
                                          AF_STORAGE_CSR, afDevice),
          "colIdx holds 2");
    af_array a = CALL(af_create_sparse_array_from_ptr, 2, 3, 2, values, offsets, columns, f32,
                      AF_STORAGE_CSR, afDevice);
    OK(af_free_device_v2(values));
    OK(af_free_device_v2(offsets));
    OK(af_free_device_v2(columns));
    EXPECT_ARRAY(CALL(af_sparse_to_dense, a), f32, DIMS(2, 3), NUMBERS(0, 2, 0, 0, 1, 0), 0);
}

static af_err create(af_storage storage, af_array rows, af_array columns) {
    af_array out;
    return af_create_sparse_array(&out, 2, 2, VECTOR(f32, 1, 2), rows, columns, storage);
}

Test(sparse, indices_are_checked) {
    af_array offsets = VECTOR(s32, 0, 1, 2), good = VECTOR(s32, 0, 1), out;
    FAILS(AF_ERR_ARG, create(AF_STORAGE_CSR, offsets, VECTOR(s32, 0, 1e9)),
          "colIdx holds 1000000000, but the matrix has 2 columns");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_COO, VECTOR(s32, -1, 0), good), "rowIdx holds -1");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_CSC, VECTOR(s32, 2, 0), offsets), "rowIdx holds 2");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_CSR, VECTOR(s32, 0, 1, 3), good), "run from 0 to 3");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_CSR, VECTOR(s32, 1, 1, 2), good), "run from 1 to 2");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_CSC, good, VECTOR(s32, 0, 7, 2)), "never decrease");
    FAILS(AF_ERR_SIZE, create(AF_STORAGE_CSR, good, good), "rowIdx has 2 elements");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_COO, good, VECTOR(s64, 0, 1)), "colIdx is s64");
    FAILS(AF_ERR_ARG, create(AF_STORAGE_DENSE, good, good), "stype is 0");
    FAILS(AF_ERR_ARG,
          af_create_sparse_array_from_ptr(&out, 1, 1, 1, (float[]){1}, (int[]){0}, (int[]){1}, f32,
                                          AF_STORAGE_COO, afHost),
          "colIdx holds 1");
    FAILS(AF_ERR_ARG,
          af_create_sparse_array_from_ptr(&out, 1, 1, 1, NULL, NULL, NULL, f32, AF_STORAGE_COO,
                                          afHost),
          "values is null");
    FAILS(AF_ERR_SIZE,
          af_create_sparse_array_from_ptr(&out, -1, 1, 0, NULL, NULL, NULL, f32, AF_STORAGE_COO,
                                          afHost),
          "-1 rows");
}

Test(sparse, are_refused_where_only_dense_arrays_will_do) {
    af_array a = example(AF_STORAGE_CSR), dense = filled(f32, DIMS(3, 4), 1), out;
    float host[12];
    FAILS(AF_ERR_ARG, af_sin(&out, a), "in is sparse");
    FAILS(AF_ERR_ARG, af_sum(&out, a, 0), "is sparse");
    FAILS(AF_ERR_ARG, af_lt(&out, dense, a, false), "rhs is sparse");
    FAILS(AF_ERR_ARG, af_index(&out, a, 1, &af_span), "is sparse");
    FAILS(AF_ERR_ARG, af_get_data_ptr(host, a), "af_sparse_to_dense");
    FAILS(AF_ERR_ARG, af_write_array(a, host, 4, afHost), "is sparse");
    FAILS(AF_ERR_ARG, af_solve(&out, a, dense, AF_MAT_NONE), "a is sparse");
    FAILS(AF_ERR_ARG, af_sparse_to_dense(&out, dense), "it must be sparse");
    FAILS(AF_ERR_ARG, af_sparse_convert_to(&out, a, AF_STORAGE_CSC), "AF_STORAGE_CSC");
    FAILS(AF_ERR_NOT_SUPPORTED, af_div(&out, dense, a, false), "rhs is sparse");
    FAILS(AF_ERR_NOT_SUPPORTED, af_mul(&out, a, a, false), "both sparse");
    FAILS(AF_ERR_NOT_SUPPORTED, af_matmul(&out, a, a, AF_MAT_TRANS, AF_MAT_NONE), "both sparse");
    FAILS(AF_ERR_SIZE, af_matmul(&out, a, dense, AF_MAT_NONE, AF_MAT_NONE),
          "lhs is 3x4 and rhs is 3x4");
    FAILS(AF_ERR_SIZE, af_mul(&out, a, filled(f32, DIMS(3, 4, 2), 1), false), "does not broadcast");
}

Test(sparse, can_be_evaluated_copied_cast_and_printed) {
    af_array a = example(AF_STORAGE_CSR), copied = CALL(af_copy_array, a);
    OK(af_eval(a));
    OK(af_eval_multiple(2, (af_array[]){a, copied}));
    EXPECT_CLOSE(dense_of(copied), dense_of(a), 0);
    af_array wide = CALL(af_cast, a, c32);
    cr_expect_eq(type_of(wide), c32);
    EXPECT_CLOSE(dense_of(wide), dense_of(a), 0);
    char *text;
    OK(af_array_to_string(&text, "a", a, 1, true));
    cr_expect(strstr(text, "AF_STORAGE_CSR") && strstr(text, "a: ColIdx"), "%s", text);
    OK(af_free_host(text));
}

Test(sparse, follow_the_active_device) {
    int devices;
    OK(af_get_device_count(&devices));
    af_array a = example(AF_STORAGE_CSR);
    OK(af_set_device(devices - 1));
    EXPECT_VECTOR(CALL(af_matmul, a, filled(f32, DIMS(4), 1), AF_MAT_NONE, AF_MAT_NONE), f32, 5, 0,
                  16);
}

// Passes on `error`, or else replaces a sparse result with its dense form.
static af_err densified(af_array *out, af_err error) {
    return error ? error : af_sparse_to_dense(out, keep(*out));
}

FORM(create, densified(out, af_create_sparse_array(out, 3, 4, in[0], in[1], in[2], AF_STORAGE_COO)))
FORM(from_dense, densified(out, af_create_sparse_array_from_dense(out, in[0], AF_STORAGE_CSR)))
FORM(multiply, densified(out, af_mul(out, example(AF_STORAGE_CSR), in[0], false)))
FORM(add, af_add(out, in[0], example(AF_STORAGE_CSR), false))
FORM(matmul, af_matmul(out, example(AF_STORAGE_CSR), in[0], AF_MAT_NONE, AF_MAT_NONE))
FORM(matmul_transposed, af_matmul(out, example(AF_STORAGE_CSR), in[0], AF_MAT_TRANS, AF_MAT_NONE))

Test(sparse, take_every_form_of_array) {
    const FormCase cases[] = {
        {FORM_OF(create), {SOME(f32, 2, 3), {s32, DIMS(2, 3), 0, 2}, {s32, DIMS(2, 3), 0, 3}}},
        {FORM_OF(from_dense), {SOME(f32, 5, 4)}},
        {FORM_OF(multiply), {SOME(f32, 3, 4)}},
        {FORM_OF(add), {SOME(f32, 3, 4)}},
        {FORM_OF(matmul), {SOME(f32, 4, 3, 2)}},
        {FORM_OF(matmul_transposed), {SOME(f32, 3, 2)}},
    };
    check_forms(cases, LENGTH(cases));
}
