// Making, reading, writing and printing arrays.
#include <Random123/philox.h>

#include "support/support.h"

SUITE(arrays);

static bool is(af_err (*question)(bool *, af_array), af_array array) {
    bool answer;
    OK(question(&answer, array));
    return answer;
}

Test(arrays, data_of_every_type_comes_back) {
    EACH_TYPE (type) {
        Number *values = random_numbers(type, 24, 0, 100);
        af_array a = make(type, DIMS(2, 3, 4), values);
        EXPECT_ARRAY(CALL(af_copy_array, a), type, DIMS(2, 3, 4), values, 0);
        char first[16], all[24 * 16];
        size_t size;
        OK(af_get_size_of(&size, type));
        OK(af_get_scalar(first, a));
        OK(af_get_data_ptr(all, a));
        cr_expect(size == size_of(type) && memcmp(first, all, size) == 0);
        cr_expect_eq(is(af_is_complex, a), is_complex_type(type));
        cr_expect_eq(is(af_is_real, a), !is_complex_type(type));
        cr_expect_eq(is(af_is_floating, a), is_floating_type(type));
        cr_expect_eq(is(af_is_realfloating, a), *name_of(type) == 'f');
        cr_expect_eq(is(af_is_integer, a), !is_floating_type(type) && type != b8);
        cr_expect_eq(is(af_is_single, a), type == f32 || type == c32);
        cr_expect_eq(is(af_is_double, a), type == f64 || type == c64);
        cr_expect_eq(is(af_is_half, a), type == f16);
        cr_expect_eq(is(af_is_bool, a), type == b8);
    }
}

Test(arrays, data_of_no_length_gives_an_empty_array) {
    af_array a = CALL(af_create_array, &(float){1}, 1, &(dim_t){0}, f32);
    cr_expect(is(af_is_empty, a) && type_of(a) == f32);
}

Test(arrays, shapes_are_described) {
    const struct {
        Dims dims;
        unsigned rank;
        bool empty, scalar, column, row, vector;
    } cases[] = {{DIMS(0), 0, 1, 0, 0, 0, 0},         {DIMS(3, 0), 0, 1, 0, 0, 0, 0},
                 {DIMS(1), 1, 0, 1, 0, 0, 0},         {DIMS(5), 1, 0, 0, 1, 0, 1},
                 {DIMS(1, 5), 2, 0, 0, 0, 1, 1},      {DIMS(1, 1, 5), 3, 0, 0, 0, 0, 1},
                 {DIMS(2, 1, 1, 2), 4, 0, 0, 0, 0, 0}};
    for (int i = 0; i < LENGTH(cases); i++) {
        af_array a = CALL(af_create_handle, 4, cases[i].dims.n, f32);
        unsigned rank;
        dim_t elements;
        OK(af_get_numdims(&rank, a));
        OK(af_get_elements(&elements, a));
        cr_expect(rank == cases[i].rank && elements == count_of(cases[i].dims) &&
                      is(af_is_empty, a) == cases[i].empty &&
                      is(af_is_scalar, a) == cases[i].scalar &&
                      is(af_is_column, a) == cases[i].column && is(af_is_row, a) == cases[i].row &&
                      is(af_is_vector, a) == cases[i].vector && !is(af_is_sparse, a),
                  "case %d", i);
    }
}

Test(arrays, impossible_sizes_are_errors) {
    af_array out = NULL;
    FAILS(AF_ERR_SIZE, af_create_handle(&out, 1, &(dim_t){(1LL << 62) + 1}, f32), "too large");
    FAILS(AF_ERR_SIZE, af_create_handle(&out, 1, &(dim_t){-1}, f32), "-1x1");
    FAILS(AF_ERR_SIZE, af_constant(&out, 0, 4, DIMS(1LL << 32, 1LL << 32, 0).n, f32), "too large");
    FAILS(AF_ERR_SIZE, af_tile(&out, filled(f32, DIMS(1 << 20, 1 << 20), 0), -1U, -1U, 1, 1),
          "too large");
    FAILS(AF_ERR_NO_MEM, af_create_handle(&out, 1, &(dim_t){1LL << 50}, f32), "4.0 PiB");
    FAILS(AF_ERR_ARG, af_create_handle(&out, 5, DIMS(1).n, f32), "5 extents");
    FAILS(AF_ERR_ARG, af_create_handle(&out, 1, NULL, f32), "dims is null");
    FAILS(AF_ERR_TYPE, af_create_handle(&out, 1, DIMS(1).n, 99), "99");
    FAILS(AF_ERR_ARG, af_create_array(&out, NULL, 1, DIMS(1).n, f32), "data is null");
    cr_expect_null(out);
}

Test(arrays, constants) {
    EACH_TESTED_TYPE (type, f16, c32) {
        Number value = rounded(type == b8 ? u8 : type, 7.5);
        EXPECT_VECTOR(filled(type, DIMS(3), 7.5), type, value, value, value);
    }
    EXPECT_VECTOR(filled(u32, DIMS(1), -1), u32, UINT32_MAX);
    EXPECT_VECTOR(CALL(af_constant_long, INT64_MIN + 1, 1, DIMS(1).n), s64, INT64_MIN + 1);
    EXPECT_VECTOR(CALL(af_constant_ulong, UINT64_MAX - 1, 1, DIMS(1).n), u64, UINT64_MAX - 1);
    EXPECT_VECTOR(CALL(af_constant_complex, 1, -2, 1, DIMS(1).n, c32), c32, 1 - 2 * I);
}

Test(arrays, ranges_and_the_identity) {
    const Dims dims = DIMS(3, 4, 2), tiled = DIMS(6, 4, 2, 2);
    EACH_TESTED_TYPE (type, f32) {
        Number range[24], identity[24], iota[96];
        for (int i = 0; i < 24; i++) {
            range[i] = rounded(type, coordinates_of(dims, i).n[1]);
            identity[i] = i % 3 == i / 3 % 4;
        }
        for (int i = 0; i < 96; i++) iota[i] = rounded(type, i % 3 + i / 6 % 8 * 3);
        EXPECT_ARRAY(CALL(af_range, 4, dims.n, 1, type), type, dims, range, 0);
        EXPECT_ARRAY(CALL(af_identity, 4, dims.n, type), type, dims, identity, 0);
        EXPECT_ARRAY(CALL(af_iota, 4, dims.n, 4, DIMS(2, 1, 1, 2).n, type), type, tiled, iota, 0);
    }
}

Test(arrays, strided_data) {
    const float data[] = {0, 1, 2, 0, 3, 4};
    af_array a = CALL(af_create_strided_array, data, 1, 2, DIMS(2, 2).n, DIMS(1, 3).n, f32, afHost);
    EXPECT_ARRAY(a, f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4), 0);
    dim_t offset, strides[4];
    OK(af_get_offset(&offset, a));
    OK(af_get_strides(&strides[0], &strides[1], &strides[2], &strides[3], a));
    cr_expect(offset == 1 && strides[0] == 1 && strides[1] == 3 && !is(af_is_linear, a));
}

Test(arrays, a_write_shows_through_retained_handles_and_nowhere_else) {
    af_array a = VECTOR(f32, 1, 2, 3), retained = CALL(af_retain_array, a);
    af_array pending = CALL(af_add, a, a, false), view = CALL(af_index, a, 1, &(af_seq){0, 1, 1});
    af_array same = CALL(af_cast, a, f32);
    OK(af_write_array(a, (float[]){7, 8}, 8, afHost));
    EXPECT_VECTOR(a, f32, 7, 8, 3);
    EXPECT_VECTOR(retained, f32, 7, 8, 3);
    EXPECT_VECTOR(pending, f32, 2, 4, 6);
    EXPECT_VECTOR(view, f32, 1, 2);
    EXPECT_VECTOR(same, f32, 1, 2, 3);
    FAILS(AF_ERR_SIZE, af_write_array(a, (float[4]){0}, 16, afHost), "holds 12");
}

Test(arrays, printing) {
    char *text;
    OK(af_array_to_string(&text, "a", make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, -4.5)), 1, true));
    cr_expect_str_eq(text, "a\n[2 2 1 1]\n    1.0     3.0 \n    2.0    -4.5 \n\n");
    OK(af_free_host(text));
    OK(af_array_to_string(&text, NULL, VECTOR(u64, UINT64_MAX), 4, false));
    cr_expect_str_eq(text, "No Name Array\n[1 1 1 1]\n18446744073709551615 \n");
    OK(af_free_host(text));
    FAILS(AF_ERR_ARG, af_print_array_gen("a", VECTOR(f32, 1), -1), "precision");
}

// The k-th word of a counter goes 256 * k places after the position that the counter stands for.
Test(arrays, the_default_engine_is_philox) {
    enum { COUNT = 3000 };
    for (uint32_t drawn = 0; drawn <= COUNT; drawn += COUNT) {
        Number expected[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            philox4x32_ctr_t counter = {{drawn + i / 1024 * 1024 + i % 256}};
            uint32_t word = philox4x32(counter, (philox4x32_key_t){{0}}).v[i / 256 % 4];
            expected[i] = drawn ? 1 - (word + 0.5L) / 0x1p32L : word;
        }
        af_dtype type = drawn ? f32 : u32;
        EXPECT_ARRAY(CALL(af_randu, 1, DIMS(COUNT).n, type), type, DIMS(COUNT), expected,
                     epsilon_of(type));
    }
}
