// Indexing, assignment and changes of shape.
#include "support/support.h"

SUITE(indexing);

static af_index_t by_sequence(double begin, double end, double step) {
    return (af_index_t){.idx.seq = {begin, end, step}, .isSeq = true};
}

static af_index_t by_list(af_array list) { return (af_index_t){.idx.arr = list}; }

// 0, 1, 2 and so on.
static af_array counting(af_dtype type, Dims dims) {
    Number *values = scratch(count_of(dims) * sizeof(Number));
    for (dim_t i = 0; i < count_of(dims); i++) values[i] = i;
    return make(type, dims, values);
}

Test(indexing, sequences_pick_blocks) {
    af_array a = counting(f32, DIMS(4, 3)), out;
    af_array block = CALL(af_index, a, 2, (af_seq[]){{1, -2, 1}, {-1, 0, -2}});
    cr_expect_eq(live_buffers(), 1);
    EXPECT_ARRAY(block, f32, DIMS(2, 2), NUMBERS(9, 10, 1, 2), 0);
    af_array stepped = CALL(af_index, a, 2, (af_seq[]){{3, 0, -2}, af_span});
    cr_expect_eq(live_buffers(), 2);
    EXPECT_ARRAY(stepped, f32, DIMS(2, 3), NUMBERS(3, 1, 7, 5, 11, 9), 0);
    FAILS(AF_ERR_SIZE, af_index(&out, a, 2, (af_seq[]){af_span, {0, 3, 1}}), "dimension 1");
    EXPECT_VECTOR(CALL(af_index, a, 1, &(af_seq){3, 5, 1}), f32, 3, 4, 5);
    FAILS(AF_ERR_SIZE, af_index(&out, a, 1, &(af_seq){-13, 1, 1}), "leaves the array");
    FAILS(AF_ERR_ARG, af_index(&out, a, 1, &(af_seq){2, 1, 1}), "step of 1");
    FAILS(AF_ERR_ARG, af_index(&out, a, 1, &(af_seq){0, NAN, 1}), "nan");
    FAILS(AF_ERR_ARG, af_index(&out, a, 0, &af_span), "ndims is 0");
}

Test(indexing, an_empty_array_gives_an_empty_one_for_any_sequence) {
    af_array empty = make(f32, DIMS(0), NULL);
    af_index_t indices[] = {{.idx.seq = af_span, .isSeq = true},
                            {.idx.seq = {1, -1, 1}, .isSeq = true}};
    cr_expect_eq(count_of(dims_of(CALL(af_index_gen, empty, 2, indices))), 0);
    cr_expect_eq(count_of(dims_of(CALL(af_index, empty, 2, (af_seq[]){af_span, {2, 5, 1}}))), 0);
    cr_expect_eq(count_of(dims_of(CALL(af_assign_gen, empty, 2, indices, empty))), 0);
}

Test(indexing, lists_gather_and_mirror) {
    EACH_TESTED_TYPE (type, u8, c64) {
        if (type == b8) continue;
        af_array a = counting(type, DIMS(4, 3));
        const af_index_t picks[] = {by_sequence(1, 2, 1), by_list(VECTOR(s32, 2, -1, 3, 4))};
        EXPECT_ARRAY(CALL(af_index_gen, a, 2, picks), type, DIMS(2, 4),
                     NUMBERS(9, 10, 1, 2, 9, 10, 5, 6), 0);
        EXPECT_VECTOR(CALL(af_index_gen, a, 1, (af_index_t[]){by_list(VECTOR(f32, 11, 4))}), type,
                      11, 4);
    }
    af_array out;
    FAILS(AF_ERR_ARG, af_index_gen(&out, VECTOR(f32, 1), 1, (af_index_t[]){by_list(VECTOR(b8, 1))}),
          "b8");
    FAILS(AF_ERR_SIZE,
          af_index_gen(&out, make(f32, DIMS(0), NULL), 1, (af_index_t[]){by_list(VECTOR(s32, 0))}),
          "empty");
}

Test(indexing, assignment_is_in_place_only_where_nothing_else_looks) {
    af_array a = counting(f32, DIMS(4)), out = a, nine = filled(f32, DIMS(1), 9);
    OK(af_assign_seq(&out, a, 1, &(af_seq){1, 2, 1}, nine));
    size_t buffers;
    OK(af_device_mem_info(NULL, &buffers, NULL, NULL));
    cr_expect(out == a && buffers == 1);
    EXPECT_VECTOR(a, f32, 0, 9, 9, 3);

    af_array retained = CALL(af_retain_array, a), pending = CALL(af_add, a, a, false);
    OK(af_assign_seq(&out, a, 1, &(af_seq){0, 0, 1}, nine));
    EXPECT_VECTOR(a, f32, 9, 9, 9, 3);
    EXPECT_VECTOR(retained, f32, 0, 9, 9, 3);
    EXPECT_VECTOR(pending, f32, 0, 18, 18, 6);
}

Test(indexing, assignment_to_a_view_whose_parent_is_gone) {
    af_array parent = counting(f32, DIMS(4, 4));
    af_array view = CALL(af_index, parent, 2, (af_seq[]){{1, 2, 1}, {1, 2, 1}});
    drop(parent);
    af_array result =
        CALL(af_assign_seq, view, 2, (af_seq[]){{0, 0, 1}, {0, 0, 1}}, VECTOR(f32, -1));
    EXPECT_ARRAY(result, f32, DIMS(2, 2), NUMBERS(-1, 6, 9, 10), 0);
}

Test(indexing, assignment_from_an_overlapping_part) {
    af_array a = counting(f32, DIMS(5)), head = CALL(af_index, a, 1, &(af_seq){0, 3, 1});
    EXPECT_VECTOR(CALL(af_assign_seq, a, 1, &(af_seq){1, 4, 1}, head), f32, 0, 0, 1, 2, 3);
    EXPECT_VECTOR(CALL(af_assign_seq, a, 1, &(af_seq){4, 0, -1}, a), f32, 4, 3, 2, 1, 0);
}

Test(indexing, a_large_block_is_assigned_from_its_own_neighbours) {
    const Dims dims = DIMS(131, 70, 12);
    af_array a = counting(f32, dims);
    af_array below = CALL(af_index, a, 3, (af_seq[]){{3, -1, 1}, {1, -2, 1}, {1, -1, 1}});
    af_array result = CALL(af_assign_seq, a, 3, (af_seq[]){{2, -2, 1}, {1, -2, 1}, {1, -1, 1}},
                           CALL(af_add, below, below, false));
    Number *expected = scratch(count_of(dims) * sizeof(Number));
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        bool inside = at.n[0] >= 2 && at.n[0] < 130 && at.n[1] >= 1 && at.n[1] < 69 && at.n[2] >= 1;
        expected[i] = inside ? 2 * (i + 1) : i;
    }
    EXPECT_ARRAY(result, f32, dims, expected, 0);
    EXPECT_ARRAY(a, f32, dims, values_of(counting(f32, dims)), 0);
}

Test(indexing, lists_scatter) {
    const af_index_t picks[] = {by_list(VECTOR(s32, 2, 0)), by_sequence(1, 1, 0)};
    af_array result = CALL(af_assign_gen, counting(f32, DIMS(3, 2)), 2, picks,
                           make(s32, DIMS(2, 2), NUMBERS(10, 20, 30, 40)));
    EXPECT_ARRAY(result, f32, DIMS(3, 2), NUMBERS(20, 1, 10, 40, 4, 30), 0);
    result = CALL(af_assign_gen, result, 1, (af_index_t[]){by_list(VECTOR(s32, 5, 1))},
                  filled(f32, DIMS(2), -1));
    EXPECT_ARRAY(result, f32, DIMS(3, 2), NUMBERS(20, -1, 10, 40, 4, -1), 0);
    af_array out = NULL;
    FAILS(AF_ERR_SIZE, af_assign_gen(&out, result, 2, picks, VECTOR(f32, 1, 2, 3)),
          "pick 2x2, but rhs is 3x1");
    FAILS(AF_ERR_TYPE, af_assign_gen(&out, result, 2, picks, VECTOR(c32, I)), "c32");
}

static void check_reorder(af_dtype type, Dims dims, const unsigned order[4]) {
    Number *values = random_numbers(type, count_of(dims), 0, 100),
           *expected = scratch(count_of(dims) * sizeof(Number));
    Dims result = DIMS(dims.n[order[0]], dims.n[order[1]], dims.n[order[2]], dims.n[order[3]]);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        expected[position_of(result, DIMS(at.n[order[0]], at.n[order[1]], at.n[order[2]],
                                          at.n[order[3]]))] = values[i];
    }
    EXPECT_ARRAY(CALL(af_reorder, make(type, dims, values), order[0], order[1], order[2], order[3]),
                 type, result, expected, 0);
}

Test(indexing, reorder_takes_every_permutation) {
    for (unsigned code = 0; code < 256; code++) {
        const unsigned order[] = {code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6};
        if ((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) == 15)
            check_reorder(f32, DIMS(9, 5, 3, 7), order);
    }
    af_array out;
    FAILS(AF_ERR_SIZE, af_reorder(&out, VECTOR(f32, 1), 1, 1, 2, 3), "1, 1, 2, 3");
}

Test(indexing, transposition) {
    EACH_TESTED_TYPE (type, u8, c64) {
        check_reorder(type, DIMS(67, 290, 2), (unsigned[]){1, 0, 2, 3});
        // Rows of whole kilobytes go through a buffer on the CPU.
        check_reorder(type, DIMS(67, 1024), (unsigned[]){1, 0, 2, 3});
    }
    af_array a = make(c32, DIMS(2, 3), NUMBERS(I, 2, 3, 4 * I, 5, 6));
    EXPECT_ARRAY(CALL(af_transpose, a, true), c32, DIMS(3, 2), NUMBERS(-I, 3, 5, 2, -4 * I, 6), 0);
    OK(af_transpose_inplace(a, false));
    EXPECT_ARRAY(a, c32, DIMS(3, 2), NUMBERS(I, 3, 5, 2, 4 * I, 6), 0);
}

// From 16 MiB on, the CPU writes the result past the cache.
Test(indexing, large_transpositions) {
    static const dim_t widths[] = {131, 200, 301};
    dim_t rows = at_full_size() ? 33001 : 11;
    uint32_t *got = scratch((size_t)(301 * rows) * sizeof *got);
    for (int i = 0; i < 3; i++) {
        dim_t width = widths[i], wrong = 0;
        af_array source = CALL(af_iota, 2, DIMS(rows, width).n, 1, DIMS(1).n, u32);
        OK(af_get_data_ptr(got, CALL(af_transpose, source, false)));
        for (dim_t at = 0; at < width * rows; at++)
            wrong += got[at] != at % width * rows + at / width;
        cr_expect_eq(wrong, 0, "width %lld", width);
    }
}

Test(indexing, reshaping_and_tiling) {
    af_array a = counting(f32, DIMS(2, 2)), out;
    af_array column = CALL(af_flat, a), row = CALL(af_moddims, a, 2, DIMS(1, 4).n),
             wide = CALL(af_tile, column, 1, 2, 1, 1);
    cr_expect_eq(live_buffers(), 1);
    EXPECT_ARRAY(row, f32, DIMS(1, 4), NUMBERS(0, 1, 2, 3), 0);
    EXPECT_ARRAY(wide, f32, DIMS(4, 2), NUMBERS(0, 1, 2, 3, 0, 1, 2, 3), 0);
    Number expected[48];
    for (int i = 0; i < 48; i++) expected[i] = i % 2 + i / 6 % 2 * 2;
    EXPECT_ARRAY(CALL(af_tile, a, 3, 2, 2, 1), f32, DIMS(6, 4, 2), expected, 0);
    FAILS(AF_ERR_SIZE, af_moddims(&out, a, 1, DIMS(5).n), "2x2, with 4 elements");
}
