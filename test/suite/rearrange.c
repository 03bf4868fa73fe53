// Indexers, lookup, join, shift, flip, pad, diagonals and triangles.
#include "support/forms.h"

SUITE(rearrange);

static const Dims shape = {{5, 4, 3, 2}};

// Expects each element to be that of `a` at coordinates that `source` gives, or 0 for a negative
// one.
#define EXPECT_MOVED(result, a, dims, source)                                                      \
    do {                                                                                           \
        const Number *old_ = values_of(a);                                                         \
        Number *new_ = scratch(count_of(dims) * sizeof *new_);                                     \
        for (dim_t i_ = 0; i_ < count_of(dims); i_++) {                                            \
            Dims at = coordinates_of(dims, i_), from_;                                             \
            bool zero_ = false;                                                                    \
            for (int d = 0; d < 4; d++) zero_ |= (from_.n[d] = (source)) < 0;                      \
            new_[i_] = zero_ ? 0 : old_[position_of(dims_of(a), from_)];                           \
        }                                                                                          \
        EXPECT_ARRAY(result, type_of(a), dims, new_, 0);                                           \
    } while (0)

static dim_t wrapped(dim_t position, dim_t extent) { return (position % extent + extent) % extent; }

Test(rearrange, indexers_start_as_spans_and_select) {
    af_array a = make(f32, DIMS(3, 2), NUMBERS(1, 2, 3, 4, 5, 6));
    af_index_t *indexers;
    OK(af_create_indexers(&indexers));
    EXPECT_ARRAY(CALL(af_index_gen, a, 4, indexers), f32, DIMS(3, 2), values_of(a), 0);
    OK(af_set_array_indexer(indexers, VECTOR(u32, 2, 0), 0));
    OK(af_set_seq_param_indexer(indexers, 1, 1, 1, 1, false));
    EXPECT_VECTOR(CALL(af_index_gen, a, 2, indexers), f32, 6, 4);
    OK(af_set_seq_indexer(indexers, &(af_seq){0, 1, 1}, 0, true));
    EXPECT_VECTOR(CALL(af_index_gen, a, 2, indexers), f32, 4, 5);
    FAILS(AF_ERR_ARG, af_set_seq_indexer(indexers, &af_span, 4, false), "dim is 4");
    FAILS(AF_ERR_ARG, af_set_array_indexer(NULL, a, 0), "indexer is null");
    OK(af_release_indexers(indexers));
    FAILS(AF_ERR_ARG, af_release_indexers(indexers), "already released");
}

Test(rearrange, lookup_takes_positions_along_any_dimension) {
    af_array a = random_array(f32, shape, 0, 99), row = make(s32, DIMS(1, 3), NUMBERS(1, 0, 1));
    for (int dim = 0; dim < 4; dim++) {
        Dims dims = shape;
        dims.n[dim] = 3;
        EXPECT_MOVED(CALL(af_lookup, a, row, dim), a, dims, d == dim ? at.n[d] != 1 : at.n[d]);
    }
    EXPECT_VECTOR(CALL(af_lookup, VECTOR(f32, 7, 8, 9), VECTOR(s32, -1, 3, 4), 0), f32, 7, 9, 8);
    af_array out;
    FAILS(AF_ERR_ARG, af_lookup(&out, a, a, 0), "must be a vector");
    FAILS(AF_ERR_ARG, af_lookup(&out, a, VECTOR(b8, 1), 0), "b8");
}

Test(rearrange, join_concatenates_and_skips_empty_arrays) {
    EACH_TESTED_TYPE (type, f32, u8) {
        af_array a = random_array(type, shape, 0, 99), empty = filled(type, DIMS(0), 0);
        for (int dim = 0; dim < 4; dim++) {
            Dims dims = shape;
            dims.n[dim] *= 3;
            af_array inputs[] = {empty, a, a, empty, a};
            EXPECT_MOVED(CALL(af_join_many, dim, 5, inputs), a, dims, at.n[d] % shape.n[d]);
        }
    }
    af_array a = VECTOR(f32, 1, 2), b = VECTOR(f32, 3), out;
    EXPECT_VECTOR(CALL(af_join, 0, a, b), f32, 1, 2, 3);
    FAILS(AF_ERR_SIZE, af_join(&out, 1, a, b), "only along dimension 1");
    FAILS(AF_ERR_ARG, af_join(&out, 0, a, VECTOR(s32, 3)), "s32");
    FAILS(AF_ERR_ARG, af_join_many(&out, 0, 0, &a), "n_arrays");
}

Test(rearrange, shift_wraps_and_flip_reverses) {
    EACH_TESTED_TYPE (type, f32) {
        af_array a = random_array(type, shape, 0, 99);
        const int by[] = {2, -1, INT32_MIN, 0};
        EXPECT_MOVED(CALL(af_shift, a, by[0], by[1], by[2], by[3]), a, shape,
                     wrapped(at.n[d] - by[d], shape.n[d]));
        for (int dim = 0; dim < 4; dim++) {
            EXPECT_MOVED(CALL(af_flip, a, dim), a, shape,
                         d == dim ? shape.n[d] - 1 - at.n[d] : at.n[d]);
        }
    }
}

Test(rearrange, shift_moves_long_runs_and_views) {
    Dims dims = DIMS(at_full_size() ? 8209 : 37, 3, 1, 2);
    const int amounts[][4] = {{5, 1, 0, 0}, {0, -1, 0, 1}, {0, 0, 0, 1}, {-20, 0, 7, 0}};
    af_array whole = random_array(u8, DIMS(dims.n[0] + 1, 3, 1, 2), 0, 255);
    af_array view = CALL(af_index, whole, 2, (af_seq[]){{1, -1, 1}, af_span});
    for (int i = 0; i < 2 * LENGTH(amounts); i++) {
        af_array a = i % 2 ? view : CALL(af_copy_array, view);
        const int *by = amounts[i / 2];
        EXPECT_MOVED(CALL(af_shift, a, by[0], by[1], by[2], by[3]), a, dims,
                     wrapped(at.n[d] - by[d], dims.n[d]));
    }
}

Test(rearrange, columns_too_large_for_the_cache) {
    Dims dims = at_full_size() ? DIMS(9001, 470) : DIMS(53, 41);
    af_array a = CALL(af_iota, 2, dims.n, 1, &(dim_t){1}, s32);
    af_array backwards = CALL(af_flip, CALL(af_range, 1, &dims.n[1], 0, u32), 0);
    af_array flipped = CALL(af_lookup, a, backwards, 1);
    const af_index_t picks[] = {{.idx.seq = af_span, .isSeq = true}, {.idx.arr = backwards}};
    const af_array pairs[][2] = {
        {flipped, CALL(af_flip, a, 1)},
        {CALL(af_assign_gen, filled(s32, dims, 0), 2, picks, flipped), a},
        {CALL(af_shift, CALL(af_shift, a, 4000, 3, 0, 0), -4000, -3, 0, 0), a},
    };
    for (int i = 0; i < LENGTH(pairs); i++) {
        double differing;
        OK(af_count_all(&differing, NULL, CALL(af_neq, pairs[i][0], pairs[i][1], false)));
        cr_expect_eq(differing, 0, "pair %d", i);
    }
}

Test(rearrange, where_finds_sparse_and_dense_flags) {
    enum { COUNT = 12301 };
    Number *flags = scratch(COUNT * sizeof *flags), *expected = scratch(COUNT * sizeof *expected);
    for (int period = 1; period < 5000; period = 3 * period + 1) {
        dim_t count = 0;
        for (dim_t i = 0; i < COUNT; i++) {
            flags[i] = (COUNT - 1 - i) * (i % 251) % (period + 1) == 0;
            if (flags[i] != 0) expected[count++] = i;
        }
        EXPECT_ARRAY(CALL(af_where, make(b8, DIMS(COUNT), flags)), u32, DIMS(count), expected, 0);
    }
}

static dim_t padded_from(af_border_type border, dim_t position, dim_t extent) {
    if (position >= 0 && position < extent) return position;
    switch (border) {
    case AF_PAD_ZERO: return -1;
    case AF_PAD_CLAMP_TO_EDGE: return position < 0 ? 0 : extent - 1;
    case AF_PAD_PERIODIC: return wrapped(position, extent);
    default: return padded_from(border, (position < 0 ? 0 : 2 * extent) - 1 - position, extent);
    }
}

Test(rearrange, pad_fills_borders_wider_than_the_array) {
    const dim_t before[4] = {11, 1, 0, 0}, after[4] = {2, 9, 1, 0};
    Dims dims = DIMS(18, 14, 4, 2);
    af_array out, a = NULL;
    EACH_TESTED_TYPE (type, f32) {
        a = random_array(type, shape, 1, 99);
        for (af_border_type border = 0; border <= AF_PAD_PERIODIC; border++) {
            EXPECT_MOVED(CALL(af_pad, a, 2, before, 3, after, border), a, dims,
                         padded_from(border, at.n[d] - before[d], shape.n[d]));
        }
    }
    FAILS(AF_ERR_SIZE, af_pad(&out, a, 1, &(dim_t){-1}, 1, after, AF_PAD_ZERO), "negative");
    FAILS(AF_ERR_SIZE, af_pad(&out, a, 1, &(dim_t){INT64_MAX}, 1, after, AF_PAD_ZERO), "too large");
    FAILS(AF_ERR_ARG, af_pad(&out, a, 1, before, 1, after, 9), "af_border_type");
}

Test(rearrange, diagonals_are_made_and_extracted) {
    EACH_TESTED_TYPE (type, f32) {
        af_array columns = random_array(type, DIMS(3, 2), 1, 99),
                 a = random_array(type, shape, 1, 99);
        for (int above = -4; above <= 3; above++) {
            dim_t row = above < 0 ? -above : 0, column = row + above, side = 3 + abs(above);
            EXPECT_MOVED(CALL(af_diag_create, columns, above), columns, DIMS(side, side, 2),
                         at.n[1] - at.n[0] != above ? -1
                         : d == 0                   ? at.n[0] - row
                                                    : (d == 1) * at.n[2]);
            dim_t length = 5 - row < 4 - column ? 5 - row : 4 - column;
            EXPECT_MOVED(CALL(af_diag_extract, a, above), a, DIMS(length, 1, 3, 2),
                         d > 1 ? at.n[d] : at.n[0] + (d ? column : row));
        }
        cr_expect_eq(count_of(dims_of(CALL(af_diag_extract, a, INT32_MIN))), 0);
    }
}

Test(rearrange, triangles_clear_one_side) {
    EACH_TESTED_TYPE (type, f32) {
        af_array a = random_array(type, shape, 1, 99);
        EXPECT_MOVED(CALL(af_lower, a, false), a, shape, at.n[0] >= at.n[1] ? at.n[d] : -1);
        EXPECT_MOVED(CALL(af_upper, a, false), a, shape, at.n[0] <= at.n[1] ? at.n[d] : -1);
        a = make(type, DIMS(2, 3), NUMBERS(2, 3, 4, 5, 6, 7));
        Number seven = rounded(type, 7), six = rounded(type, 6), four = rounded(type, 4);
        EXPECT_ARRAY(CALL(af_upper, a, true), type, DIMS(2, 3), NUMBERS(1, 0, four, 1, six, seven),
                     0);
        EXPECT_ARRAY(CALL(af_lower, a, true), type, DIMS(2, 3),
                     NUMBERS(1, rounded(type, 3), 0, 1, 0, 0), 0);
    }
}

static const dim_t widths[] = {2, 1};

FORM(lookup, af_lookup(out, in[0], in[1], 1))
FORM(join, af_join(out, 1, in[0], in[1]))
FORM(join_many, af_join_many(out, 0, 3, in))
FORM(shift, af_shift(out, in[0], 1, -2, 0, 0))
FORM(flip, af_flip(out, in[0], 0))
FORM(pad, af_pad(out, in[0], 2, widths, 1, widths, AF_PAD_SYM))
FORM(diag_create, af_diag_create(out, in[0], -1))
FORM(diag_extract, af_diag_extract(out, in[0], 1))
FORM(lower, af_lower(out, in[0], true))
FORM(upper, af_upper(out, in[0], false))

Test(rearrange, takes_every_form_of_array) {
    const FormArgument matrix = SOME(f32, 6, 5);
    const FormCase cases[] = {
        {FORM_OF(lookup), {matrix, SOME(s32, 7)}},
        {FORM_OF(join), {matrix, matrix}},
        {FORM_OF(join_many), {matrix, matrix, matrix}},
        {FORM_OF(shift), {matrix}},
        {FORM_OF(flip), {matrix}},
        {FORM_OF(pad), {matrix}},
        {FORM_OF(diag_create), {matrix}},
        {FORM_OF(diag_extract), {matrix}},
        {FORM_OF(lower), {matrix}},
        {FORM_OF(upper), {matrix}},
    };
    check_forms(cases, LENGTH(cases));
}
