// What may share a pass with an expression: index maps, sibling reductions, reductions that are
// broadcast back over their lines, and many outputs.
#include "support/support.h"

SUITE(fusion);

// An array, and what plain loops say that it holds. The functions that make one from others release
// those, as a program would its temporaries; `again` gives another handle.
typedef struct {
    af_array array;
    Dims dims;
    Number *values;
} Model;

#define EXPECT_MODEL(model, tolerance)                                                             \
    do {                                                                                           \
        Model m_ = model;                                                                          \
        EXPECT_ARRAY(m_.array, type_of(m_.array), m_.dims, m_.values, tolerance);                  \
    } while (0)

static Model blank(af_array array, Dims dims) {
    return (Model){array, dims, scratch((size_t)count_of(dims) * sizeof(Number))};
}

static Model again(Model a) { return (Model){CALL(af_retain_array, a.array), a.dims, a.values}; }

static Model data(af_dtype type, Dims dims, double low, double high) {
    Number *values = random_numbers(type, count_of(dims), low, high);
    return (Model){make(type, dims, values), dims, values};
}

// Small whole numbers, whose sums are exact in any order.
static Model whole(af_dtype type, Dims dims) {
    Number *values = random_numbers(s32, count_of(dims), 0, 10);
    return (Model){make(type, dims, values), dims, values};
}

static Model constant(Dims dims, double value) {
    Model result = blank(filled(f32, dims, value), dims);
    for (dim_t i = 0; i < count_of(dims); i++) result.values[i] = value;
    return result;
}

static Model range(Dims dims, int dim) {
    Model result = blank(CALL(af_range, 4, dims.n, dim, f32), dims);
    for (dim_t i = 0; i < count_of(dims); i++) result.values[i] = coordinates_of(dims, i).n[dim];
    return result;
}

// Arithmetic

static Model combine(Model a, char sign, Model b) {
    Dims dims = a.dims;
    for (int d = 0; d < 4; d++) dims.n[d] = dims.n[d] > 1 ? dims.n[d] : b.dims.n[d];
    af_err (*function)(af_array *, af_array, af_array, bool) = sign == '+'   ? af_add
                                                               : sign == '-' ? af_sub
                                                               : sign == '*' ? af_mul
                                                                             : af_div;
    Model result = blank(CALL(function, a.array, b.array, true), dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        Number x = a.values[position_of(a.dims, at)], y = b.values[position_of(b.dims, at)];
        result.values[i] = sign == '+' ? x + y : sign == '-' ? x - y : sign == '*' ? x * y : x / y;
    }
    drop(a.array);
    drop(b.array);
    return result;
}

static Model with(Model a, char sign, double b) { return combine(a, sign, constant(a.dims, b)); }

static Model squared(Model a) { return combine(again(a), '*', a); }

static Model mapped(Model a, af_err (*function)(af_array *, af_array), double (*plain)(double)) {
    Model result = blank(CALL(function, a.array), a.dims);
    for (dim_t i = 0; i < count_of(a.dims); i++) result.values[i] = plain((double)a.values[i]);
    drop(a.array);
    return result;
}

static Model cast(Model a, af_dtype type) {
    Model result = {CALL(af_cast, a.array, type), a.dims, a.values};
    drop(a.array);
    return result;
}

typedef enum { SUM, PRODUCT, LEAST, GREATEST } Fold;

static Model fold(Model a, Fold kind, int dim) {
    af_err (*const functions[])(af_array *, af_array, int) = {af_sum, af_product, af_min, af_max};
    Dims dims = a.dims;
    dims.n[dim] = 1;
    Model result = blank(CALL(functions[kind], a.array, dim), dims);
    for (dim_t i = 0; i < count_of(a.dims); i++) {
        Dims at = coordinates_of(a.dims, i);
        Number *total = &result.values[position_of(dims, at)], x = a.values[i];
        if (at.n[dim] && kind == SUM) *total += x;
        else if (at.n[dim] && kind == PRODUCT) *total *= x;
        else if (!at.n[dim] || (creall(x) < creall(*total)) == (kind == LEAST)) *total = x;
    }
    drop(a.array);
    return result;
}

static void expect_together(const Model *models, int count, double tolerance) {
    af_array *arrays = scratch((size_t)count * sizeof(af_array));
    for (int i = 0; i < count; i++) arrays[i] = models[i].array;
    OK(af_eval_multiple(count, arrays));
    for (int i = 0; i < count; i++) EXPECT_MODEL(models[i], tolerance);
}

// Index maps

// Along each dimension d, the result's x is a's (first[d] + x * step[d]) modulo its extent.
static Model remapped(Model a, af_array array, Dims dims, Dims first, Dims step) {
    Model result = blank(array, dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        for (int d = 0; d < 4; d++) {
            dim_t extent = a.dims.n[d];
            at.n[d] = ((first.n[d] + at.n[d] * step.n[d]) % extent + extent) % extent;
        }
        result.values[i] = a.values[position_of(a.dims, at)];
    }
    drop(a.array);
    return result;
}

static Model shift(Model a, int x, int y, int z, int w) {
    return remapped(a, CALL(af_shift, a.array, x, y, z, w), a.dims, DIMS(-x, -y, -z, -w), DIMS(1));
}

static Model tile(Model a, unsigned x, unsigned y, unsigned z) {
    Dims dims = DIMS(a.dims.n[0] * x, a.dims.n[1] * y, a.dims.n[2] * z, a.dims.n[3]);
    return remapped(a, CALL(af_tile, a.array, x, y, z, 1), dims, (Dims){0}, DIMS(1));
}

static Model flip(Model a, unsigned dim) {
    Dims first = {0}, step = DIMS(1);
    first.n[dim] = step.n[dim] = -1;
    return remapped(a, CALL(af_flip, a.array, dim), a.dims, first, step);
}

// Every `step`-th of a matrix's rows from `row`, in its columns from `column`.
static Model view(Model a, Dims dims, dim_t row, dim_t step, dim_t column) {
    const af_seq ranges[] = {{(double)row, (double)(row + (dims.n[0] - 1) * step), (double)step},
                             {(double)column, (double)(column + dims.n[1] - 1), 1}};
    return remapped(a, CALL(af_index, a.array, 2, ranges), dims, DIMS(row, column), DIMS(step));
}

static Model reorder(Model a, unsigned x, unsigned y, unsigned z) {
    Dims dims = DIMS(a.dims.n[x], a.dims.n[y], a.dims.n[z]);
    Model result = blank(CALL(af_reorder, a.array, x, y, z, 3), dims);
    for (dim_t i = 0; i < count_of(a.dims); i++) {
        Dims at = coordinates_of(a.dims, i);
        result.values[position_of(dims, DIMS(at.n[x], at.n[y], at.n[z]))] = a.values[i];
    }
    drop(a.array);
    return result;
}

static Model pending(Dims dims) { return combine(whole(f32, dims), '-', whole(f32, dims)); }

Test(fusion, shifts_wrap_in_every_dimension_by_any_amount) {
    static const int amounts[][4] = {
        {1, 2, 1, 1}, {-1, -1, -2, -1}, {25, -13, 7, 3}, {4, 1, 2, 5}, {-20, 3, 1, 1}};
    const Dims shapes[] = {DIMS(12, 5, 3, 2), DIMS(7, 5, 3, 2)};
    for (int s = 0; s < LENGTH(shapes); s++) {
        for (int i = 0; i < LENGTH(amounts); i++) {
            const int *by = amounts[i];
            Model moved = shift(whole(f32, shapes[s]), by[0], by[1], by[2], by[3]);
            EXPECT_MODEL(combine(moved, '-', whole(f32, shapes[s])), 0);
        }
    }
}

Test(fusion, short_shifts_wrap_round_the_ends_of_many_rows) {
    static const int amounts[][2] = {{1, -1}, {4, -3}, {2, 1}, {-1, 0}, {5, -1}};
    const Dims dims = DIMS(131, 87, 3);
    Model a = whole(f32, dims), row = whole(f32, DIMS(131));
    for (int i = 0; i < LENGTH(amounts); i++) {
        int first = amounts[i][0], second = amounts[i][1];
        Model read = combine(shift(again(a), first, 1, 0, 0), '*', range(dims, 0));
        read = combine(read, '-', shift(again(row), second, 0, 0, 0));
        EXPECT_MODEL(combine(read, '+', shift(range(dims, 0), second, 0, 0, 0)), 0);
        Model written[] = {shift(with(again(a), '*', 2), first, 0, 1, 0),
                           shift(with(again(a), '+', 3), second, -1, 0, 0)};
        OK(af_eval_multiple(2, (af_array[]){written[0].array, written[1].array}));
        EXPECT_MODEL(written[0], 0);
        EXPECT_MODEL(written[1], 0);
    }
}

Test(fusion, large_stepped_slices_are_read_where_they_lie) {
    const Dims dims = DIMS(203, 170);
    Model a = whole(f32, DIMS(610, 172));
    for (dim_t step = 2; step <= 3; step++) {
        Model even = view(again(a), dims, 0, step, 0), odd = view(again(a), dims, 1, step, 2);
        EXPECT_MODEL(combine(again(even), '-', shift(again(odd), 1, 2, 0, 0)), 0);
        EXPECT_MODEL(fold(combine(again(even), '*', odd), SUM, 1), 0);
        EXPECT_MODEL(even, 0);
    }
}

Test(fusion, a_long_column_shifts_in_each_size_of_element) {
    EACH_TESTED_TYPE (type, u8, c64) {
        if (type == b8) continue;
        Model a = whole(type, DIMS(5003));
        EXPECT_MODEL(combine(shift(again(a), 1, 0, 0, 0), '+', shift(again(a), -2050, 0, 0, 0)), 0);
    }
}

Test(fusion, shifts_apply_to_views_expressions_and_ranges) {
    const Dims dims = DIMS(37, 11);
    Model stepped = view(whole(f32, DIMS(80, 14)), dims, 3, 2, 1);
    EXPECT_MODEL(with(shift(stepped, 5, -3, 0, 0), '*', 2), 0);
    EXPECT_MODEL(with(view(shift(pending(DIMS(80, 14)), 9, 4, 0, 0), dims, 3, 2, 1), '*', 2), 0);
    EXPECT_MODEL(shift(pending(dims), -4, 2, 0, 0), 0);
    EXPECT_MODEL(shift(combine(range(dims, 0), '*', range(dims, 1)), 3, -1, 0, 0), 0);
    Model table = combine(whole(f32, DIMS(37)), '*', whole(f32, DIMS(1, 11)));
    EXPECT_MODEL(with(shift(table, 2, 7, 0, 0), '+', 1), 0);
    EXPECT_MODEL(combine(shift(whole(f32, DIMS(37)), 2, 7, 0, 0), '+', whole(f32, dims)), 0);
}

Test(fusion, shifts_nest) {
    Model a = whole(f32, DIMS(36, 11));
    Model slope = combine(shift(again(a), -1, 0, 0, 0), '-', again(a));
    Model behind = shift(again(slope), 1, 3, 0, 0), curve = combine(slope, '-', behind);
    EXPECT_MODEL(combine(curve, '+', shift(shift(a, 30, 8, 0, 0), 30, 3, 0, 0)), 0);
}

Test(fusion, tiles_flips_and_reorders_apply_to_expressions) {
    const Dims dims = DIMS(6, 5, 3);
    EXPECT_MODEL(with(tile(pending(dims), 3, 2, 1), '+', 1), 0);
    EXPECT_MODEL(combine(tile(pending(DIMS(8, 1, 3)), 2, 5, 2), '+', range(DIMS(16, 5, 6), 0)), 0);
    EXPECT_MODEL(combine(flip(flip(pending(dims), 0), 2), '*', flip(range(dims, 1), 1)), 0);
    EXPECT_MODEL(combine(reorder(pending(dims), 2, 0, 1), '+', whole(f32, DIMS(3, 6, 5))), 0);
    Model mixed = flip(tile(shift(pending(dims), 2, -1, 1, 0), 2, 1, 3), 0);
    EXPECT_MODEL(with(shift(reorder(mixed, 1, 2, 0), 1, 4, -5, 0), '*', 3), 0);
}

Test(fusion, long_runs_are_tiled) {
    EXPECT_MODEL(with(tile(pending(DIMS(260, 2)), 2, 3, 1), '+', 1), 0);
    Model moved = shift(tile(shift(whole(f32, DIMS(257, 3)), 5, 1, 0, 0), 3, 2, 1), -300, 1, 0, 0);
    EXPECT_MODEL(combine(moved, '*', tile(range(DIMS(257), 0), 3, 1, 1)), 0);
}

Test(fusion, a_shift_is_reduced) {
    Model a = whole(f32, DIMS(300, 221));
    for (int dim = 0; dim < 2; dim++)
        EXPECT_MODEL(fold(combine(shift(again(a), 1, -2, 0, 0), '*', again(a)), SUM, dim), 0);
}

Test(fusion, a_lattice_step_collides_and_streams) {
    enum { SPEEDS = 9 };
    Model f[SPEEDS];
    for (int i = 0; i < SPEEDS; i++) f[i] = data(f32, DIMS(40, 23), 1, 2);
    for (int step = 0; step < 2; step++) {
        Model density = again(f[0]);
        for (int i = 1; i < SPEEDS; i++) density = combine(density, '+', again(f[i]));
        for (int i = 0; i < SPEEDS; i++) {
            Model relaxed = combine(with(f[i], '*', 0.5), '+', with(again(density), '/', 14 + i));
            f[i] = shift(relaxed, i % 3 - 1, i / 3 - 1, 0, 0);
        }
        drop(density.array);
        expect_together(f, SPEEDS, 1e-5);
    }
}

// Sibling reductions

Test(fusion, siblings_of_any_type_and_reducer_are_evaluated_together) {
    const struct {
        Dims dims;
        int dim;
    } cases[] = {{DIMS(70001), 0}, {DIMS(12, 2801, 2), 1}};
    for (int i = 0; i < LENGTH(cases); i++) {
        Dims dims = cases[i].dims;
        int dim = cases[i].dim;
        Model a = whole(f32, dims), b = data(s16, dims, -999, 999), signs = blank(NULL, dims);
        for (dim_t k = 0; k < count_of(dims); k++) signs.values[k] = a.values[k] == 3 ? I : 1;
        signs.array = make(c64, dims, signs.values);
        const Model results[] = {fold(again(a), SUM, dim),
                                 fold(squared(again(a)), SUM, dim),
                                 fold(again(b), LEAST, dim),
                                 fold(again(b), SUM, dim),
                                 fold(cast(combine(again(a), '-', again(b)), f64), GREATEST, dim),
                                 fold(again(signs), PRODUCT, dim),
                                 fold(again(signs), SUM, dim)};
        expect_together(results, LENGTH(results), 0);
    }
}

Test(fusion, siblings_meet_in_one_expression) {
    Model a = data(f32, DIMS(260, 300), -1, 3);
    Model mean = with(fold(again(a), SUM, 0), '/', 260);
    Model variance = combine(with(fold(squared(again(a)), SUM, 0), '/', 260), '-', squared(mean));
    Model spread = combine(fold(again(a), GREATEST, 0), '-', fold(again(a), LEAST, 0));
    EXPECT_MODEL(combine(variance, '/', spread), 1e-5);
}

Test(fusion, a_sum_has_the_same_bits_with_siblings_as_alone) {
    const Dims dims = DIMS(333, 4, 60), flat = DIMS(1332, 60);
    af_array a = random_array(f32, dims, -1, 1), column = random_array(f64, DIMS(333), -1, 1);
    af_array other = CALL(af_add, a, column, true), b = CALL(af_moddims, a, 2, flat.n);
    af_array wide = random_array(f64, flat, -1, 1);
    af_array pairs[][2] = {{CALL(af_sum, a, 2), CALL(af_max, other, 2)},
                           {CALL(af_sum, b, 0), CALL(af_sum, wide, 0)}};
    for (int i = 0; i < LENGTH(pairs); i++) {
        OK(af_eval_multiple(2, pairs[i]));
        af_array alone = i ? CALL(af_sum, b, 0) : CALL(af_sum, a, 2);
        EXPECT_ARRAY(pairs[i][0], f32, dims_of(alone), values_of(alone), 0);
    }
}

// Reductions that are broadcast back

static const dim_t line_lengths[] = {2, 5, 33, 768, 1000, 5000};

// Enough lines to be fused, in a number that fills no group evenly.
static Dims lines_of(dim_t length) { return DIMS(length, (65536 / length + 4) | 1); }

static Model softmax(Model a) {
    Model greatest = fold(again(a), GREATEST, 0);
    Model powers = mapped(combine(a, '-', greatest), af_exp, exp);
    Model total = fold(again(powers), SUM, 0);
    return combine(powers, '/', total);
}

Test(fusion, softmax_holds_over_lines_of_any_length) {
    for (int i = 0; i < LENGTH(line_lengths); i++) {
        Model shares = softmax(data(f32, lines_of(line_lengths[i]), 90, 95));
        EXPECT_MODEL(with(shares, '*', (double)line_lengths[i]), 2e-6);
    }
}

Test(fusion, layer_normalisation_holds_over_lines_of_any_length) {
    for (int i = 0; i < LENGTH(line_lengths); i++) {
        dim_t length = line_lengths[i];
        Model a = data(f32, lines_of(length), -1, 3);
        Model mean = with(fold(again(a), SUM, 0), '/', (double)length);
        Model centred = combine(a, '-', mean);
        Model variance = with(fold(squared(again(centred)), SUM, 0), '/', (double)length);
        Model normal = combine(centred, '/', mapped(with(variance, '+', 0.125), af_sqrt, sqrt));
        Model scaled = combine(normal, '*', data(f32, DIMS(length), 1, 2));
        EXPECT_MODEL(combine(scaled, '+', data(f32, DIMS(length), -1, 1)), 5e-6);
    }
}

// The values are so large that a line's sum is no f32.
Test(fusion, a_mean_goes_back_over_its_line) {
    for (int i = 0; i < LENGTH(line_lengths); i++) {
        Model a = data(f32, lines_of(line_lengths[i]), 1e38, 3e38);
        Model mean = with(fold(again(a), SUM, 0), '/', (double)line_lengths[i]);
        drop(mean.array);
        mean.array = CALL(af_mean, a.array, 0);
        EXPECT_MODEL(combine(a, '/', mean), 1e-6);
    }
}

Test(fusion, lines_are_folded_in_other_types_with_shifts_and_several_outputs) {
    Model a = data(s16, DIMS(100, 27, 25), -999, 999), b = shift(whole(f64, a.dims), 3, 1, 0, 0);
    Model least = fold(again(a), LEAST, 0), total = fold(again(b), SUM, 0);
    Model raised = combine(a, '-', least);
    const Model results[] = {raised, combine(combine(b, '*', total), '+', again(raised))};
    expect_together(results, LENGTH(results), 0);
}

Test(fusion, the_extremes_of_a_line_skip_nan) {
    const Dims dims = lines_of(33);
    Number *values = random_numbers(s32, count_of(dims), 0, 9);
    Model expected = blank(NULL, dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        dim_t x = i % 33, line = i / 33;
        values[i] = x == line % 33 ? NAN : x == (line + 7) % 33 ? 10 + line : values[i];
        expected.values[i] = creall(values[i]) - (long double)(10 + line);
    }
    af_array a = make(f32, dims, values), greatest = CALL(af_max, a, 0);
    expected.array = CALL(af_sub, a, greatest, true);
    drop(greatest);
    EXPECT_MODEL(expected, 0);
}

// Large programs

Test(fusion, twenty_outputs_are_evaluated_together) {
    Model results[20], common = pending(DIMS(67, 9));
    for (int i = 0; i < LENGTH(results); i++) {
        Model own = shift(whole(f32, common.dims), i + 1, 1, 0, 0);
        results[i] = combine(with(again(common), '*', i + 2), '+', own);
    }
    drop(common.array);
    expect_together(results, LENGTH(results), 0);
}

// Four polynomials, since one chain of that length would be cut for its depth.
Test(fusion, a_program_has_four_hundred_instructions) {
    Model x = data(f32, DIMS(1001), -1, 1), total = again(x);
    for (int chain = 0; chain < 4; chain++) {
        Model y = with(again(x), '+', chain);
        for (int i = 0; i < 33; i++) y = with(combine(y, '*', again(x)), '+', 1.0 / (i + 2));
        total = combine(total, '+', y);
    }
    EXPECT_MODEL(total, 1e-5);
}
