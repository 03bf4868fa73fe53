// The core functions with views, expressions and empty arrays as arguments.
#include "support/forms.h"

SUITE(core_forms);

static double x;
static const af_seq block[] = {{1, 3, 1}, {2, 0, -1}};

static const af_index_t *by_list(af_array list) {
    static af_index_t indices[2] = {{.idx.seq = {1, 2, 1}, .isSeq = true}};
    indices[1].idx.arr = list;
    return indices;
}

static af_err accumulate(af_array *out, af_array a, af_array b, af_array c) {
    return changed_result(out,
                          af_gemm(&c, AF_MAT_NONE, AF_MAT_NONE, &(float){2}, a, b, &(float){3}), c);
}

static af_err overwrite(af_array *out, af_array a) {
    return changed_result(out, af_write_array(a, (float[]){-1, -2}, 2 * sizeof(float), afHost), a);
}

static af_err as_text(af_array *out, af_array a) {
    char *text;
    af_err error = af_array_to_string(&text, "a", a, 4, true);
    if (!error) error = af_create_array(out, text, 1, &(dim_t){(dim_t)strlen(text)}, u8);
    return error ? error : af_free_host(text);
}

static af_err first(af_array *out, af_array a) {
    return number_result(out, af_get_scalar(&x, a), &x, NULL);
}

static af_err least(af_array *out, af_array a) {
    unsigned position = 0;
    af_err error = af_imin_all(&x, NULL, &position, a);
    return number_result(out, error, &x, &(double){position});
}

FORM(copy, af_copy_array(out, in[0]))
FORM(write, overwrite(out, in[0]))
FORM(print, as_text(out, in[0]))
FORM(scalar, first(out, in[0]))
FORM(flat, af_flat(out, in[0]))
FORM(tile, af_tile(out, in[0], 2, 1, 2, 2))
FORM(reorder, af_reorder(out, in[0], 2, 0, 1, 3))
FORM(transpose, af_transpose(out, in[0], true))
FORM(transpose_inplace, changed_result(out, af_transpose_inplace(in[0], false), in[0]))
FORM(index, af_index(out, in[0], 2, block))
FORM(index_gen, af_index_gen(out, in[0], 2, by_list(in[1])))
FORM(assign_seq, af_assign_seq(out, in[0], 2, block, in[1]))
FORM(assign_gen, af_assign_gen(out, in[0], 2, by_list(in[1]), in[2]))
FORM(where, af_where(out, in[0]))
FORM(select, af_select(out, in[0], in[1], in[2]))
FORM(replace, changed_result(out, af_replace(in[1], in[0], in[2]), in[1]))
FORM(clamp, af_clamp(out, in[0], in[1], in[2], false))
FORM(cast, af_cast(out, in[0], s16))
FORM(imax, af_imax(out, out + 1, in[0], 1))
FORM(imin_all, least(out, in[0]))
FORM(matmul, af_matmul(out, in[0], in[1], AF_MAT_NONE, AF_MAT_TRANS))
FORM(gemm, accumulate(out, in[0], in[1], in[2]))
FORM(dot, af_dot(out, in[0], in[1], AF_MAT_NONE, AF_MAT_NONE))

#define BOX SOME(f32, 5, 4, 2)

Test(core_forms, movement_selection_and_products) {
    const FormArgument flags = {b8, DIMS(5, 4, 2), 0, 1},
                       list = {s32, DIMS(1, 3), .values = NUMBERS(3, 0, 2)};
    const FormCase cases[] = {
        {FORM_OF(copy), {BOX}},
        {FORM_OF(write), {BOX}},
        {FORM_OF(print), {BOX}},
        {FORM_OF(scalar), {SOME(f64, 3, 2)}},
        {FORM_OF(flat), {BOX}},
        {FORM_OF(tile), {BOX}},
        {FORM_OF(reorder), {BOX}},
        {FORM_OF(transpose), {SOME(c32, 5, 4, 2)}},
        {FORM_OF(transpose_inplace), {BOX}},
        {FORM_OF(index), {BOX}},
        {FORM_OF(index_gen), {BOX, list}},
        {FORM_OF(assign_seq), {BOX, SOME(f32, 3, 3, 2)}},
        {FORM_OF(assign_gen), {BOX, list, SOME(f32, 2, 3, 2)}},
        {FORM_OF(where), {flags}},
        {FORM_OF(select), {flags, BOX, BOX}},
        {FORM_OF(replace), {flags, BOX, BOX}},
        {FORM_OF(clamp), {BOX, BOX, BOX}},
        {FORM_OF(cast), {BOX}},
        {FORM_OF(imax), {BOX}},
        {FORM_OF(imin_all), {BOX}},
        {FORM_OF(matmul), {BOX, BOX}},
        {FORM_OF(gemm), {SOME(f32, 5, 3, 2), SOME(f32, 3, 4), BOX}},
        {FORM_OF(dot), {SOME(f32, 1, 6), SOME(f32, 1, 6)}},
    };
    check_forms(cases, LENGTH(cases));
}

// The element-wise functions and the reductions each share one path, which a GPU tries only once.
static int current;

static af_err (*const unaries[])(af_array *, af_array) = {
    af_sqrt,
    af_abs,
    af_acos,
    af_acosh,
    af_arg,
    af_asin,
    af_asinh,
    af_atan,
    af_atanh,
    af_cbrt,
    af_ceil,
    af_conjg,
    af_cos,
    af_cosh,
    af_cplx,
    af_erf,
    af_erfc,
    af_exp,
    af_expm1,
    af_factorial,
    af_floor,
    af_imag,
    af_isinf,
    af_isnan,
    af_iszero,
    af_lgamma,
    af_log,
    af_log10,
    af_log1p,
    af_log2,
    af_not,
    af_pow2,
    af_real,
    af_round,
    af_rsqrt,
    af_sigmoid,
    af_sign,
    af_sin,
    af_sinh,
    af_tan,
    af_tanh,
    af_tgamma,
    af_trunc,
    af_bitnot,
    af_sum_all_array,
    af_product_all_array,
    af_count_all_array,
    af_all_true_all_array,
    af_any_true_all_array,
    af_min_all_array,
    af_max_all_array,
};
static af_err (*const binaries[])(af_array *, af_array, af_array, bool) = {
    af_add, af_and, af_atan2, af_bitand, af_bitor, af_bitshiftl, af_bitshiftr, af_bitxor, af_cplx2,
    af_div, af_eq,  af_ge,    af_gt,     af_hypot, af_le,        af_lt,        af_maxof,  af_minof,
    af_mod, af_mul, af_neq,   af_or,     af_pow,   af_rem,       af_root,      af_sub,
};
static af_err (*const reductions[])(af_array *, af_array, int) = {
    af_sum, af_product, af_min, af_max, af_count, af_all_true, af_any_true};

FORM(unary, unaries[current](out, in[0]))
FORM(binary, binaries[current](out, in[0], in[1], false))
FORM(reduction, reductions[current / 3](out, in[0], current % 3))

Test(core_forms, elementwise_functions_and_reductions) {
    const FormCase cases[] = {{FORM_OF(unary), {SOME(s32, 5, 4, 2)}},
                              {FORM_OF(binary), {SOME(s32, 5, 4, 2), SOME(s32, 5, 1, 2)}},
                              {FORM_OF(reduction), {BOX}}};
    const int counts[] = {LENGTH(unaries), LENGTH(binaries), 3 * LENGTH(reductions)};
    for (int c = 0; c < LENGTH(cases); c++) {
        for (current = 0; current < (at_full_size() ? counts[c] : 1); current++)
            check_forms(&cases[c], 1);
    }
}
