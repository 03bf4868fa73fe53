// Seeded random programs on large arrays, and a model of their values.
#include "support/fusions.h"

#include <stdio.h>

enum { VARIABLES = 8, LARGEST = 100 };

// Short, middling and very long lines, with and without whole blocks.
static const Dims shapes[FUSION_SHAPES] = {
    {{300, 20, 3, 2}},  {{3, 11000, 1, 1}}, {{10, 3500, 1, 1}}, {{100, 37, 9, 1}},
    {{257, 131, 1, 1}}, {{1100, 34, 1, 1}}, {{33000, 1, 1, 1}}, {{512, 2, 33, 1}},
    {{2, 2, 9000, 1}},  {{1, 200, 170, 1}}, {{9001, 16, 1, 1}},
};

typedef struct {
    af_array handle;
    Dims dims; // those of the program, or 1
    double *values;
} Variable;

static Variable variables[VARIABLES];
static Dims shape;
static af_dtype type;
static bool is_exact;
static uint64_t digest;
static unsigned short state[3];
static char where[64];

static int below(dim_t limit) { return (int)(nrand48(state) % limit); }

static Variable *any(void) { return &variables[below(VARIABLES)]; }

static void advance(Dims dims, Dims *at) {
    for (int d = 0; d < 4 && ++at->n[d] == dims.n[d]; d++) at->n[d] = 0;
}

#define EACH_PLACE(at, i, dims)                                                                    \
    for (Dims at = {{0}}, *once_ = &(at); once_; once_ = NULL)                                     \
        for (dim_t i = 0, count_ = count_of(dims); i < count_; i++, advance(dims, &(at)))

static double *value_at(const Variable *v, Dims at) {
    dim_t position = 0;
    for (int d = 3; d >= 0; d--) position = position * v->dims.n[d] + (v->dims.n[d] > 1) * at.n[d];
    return &v->values[position];
}

static Variable blank(Dims dims) {
    return (Variable){NULL, dims, calloc((size_t)count_of(dims), sizeof(double))};
}

static void release(Variable v) {
    OK(af_release_array(v.handle));
    free(v.values);
}

// Replaces a handle by a function of it.
#define APPLY(handle, function, ...)                                                               \
    do {                                                                                           \
        af_array old_ = (handle);                                                                  \
        OK(function(&(handle), old_, ##__VA_ARGS__));                                              \
        OK(af_release_array(old_));                                                                \
    } while (0)

static af_array scalar(double value) {
    af_array array;
    OK(af_constant(&array, value, 1, DIMS(1).n, type));
    return array;
}

static void check(const Variable *v) {
    Variable got = blank(v->dims);
    OK(af_retain_array(&got.handle, v->handle));
    if (below(2)) OK(af_eval(got.handle));
    APPLY(got.handle, af_cast, f64);
    OK(af_get_data_ptr(got.values, got.handle));
    for (dim_t i = 0, count = count_of(v->dims); i < count; i++) {
        uint64_t bits = 0;
        if (!isnan(got.values[i])) memcpy(&bits, &got.values[i], sizeof bits);
        digest = (digest << 5 | digest >> 59) * 0x9E3779B97F4A7C15U + bits;
        if (is_exact && got.values[i] != v->values[i])
            cr_assert_fail("%s: element %lld is %g, not %g", where, i, got.values[i], v->values[i]);
    }
    release(got);
}

// The result, clamped if it has grown, takes the place of some variable.
static void publish(Variable v) {
    bool grown = false;
    for (dim_t i = 0, count = count_of(v.dims); i < count; i++) {
        grown |= fabs(v.values[i]) > LARGEST;
        v.values[i] = v.values[i] > LARGEST    ? LARGEST
                      : v.values[i] < -LARGEST ? -LARGEST
                                               : v.values[i];
    }
    if (grown) {
        af_array low = scalar(-LARGEST), high = scalar(LARGEST);
        APPLY(v.handle, af_maxof, low, true);
        APPLY(v.handle, af_minof, high, true);
        OK(af_release_array(low));
        OK(af_release_array(high));
    }
    Variable *place = any();
    release(*place);
    *place = v;
}

// New data, some of it broadcast, and some lying in memory the other way round.
static Variable fresh(void) {
    Dims dims = shape, strides;
    for (int d = 0; d < 4 && !below(4); d++) dims.n[below(4)] = 1;
    Variable v = blank(dims), laid = blank(dims);
    bool backwards = !below(4);
    for (dim_t k = 0, stride = 1; k < 4; stride *= dims.n[backwards ? 3 - k : k], k++)
        strides.n[backwards ? 3 - k : k] = stride;
    EACH_PLACE(at, i, dims) {
        dim_t position = 0;
        for (int d = 0; d < 4; d++) position += at.n[d] * strides.n[d];
        v.values[i] = laid.values[position] = below(19) - 9;
    }
    OK(af_create_array(&v.handle, laid.values, 4, dims.n, f64));
    APPLY(v.handle, af_cast, type);
    OK(af_eval(v.handle));
    if (backwards) {
        laid.handle = v.handle;
        OK(af_get_data_ptr(laid.values, laid.handle));
        OK(af_create_strided_array(&v.handle, laid.values, 0, 4, dims.n, strides.n, type, afHost));
    }
    release(laid);
    return v;
}

static void create(void) { publish(fresh()); }

static Variable combined(const Variable *a, const Variable *b) {
    static af_err (*const functions[])(af_array *, af_array, af_array, bool) = {
        af_add, af_sub, af_sub, af_mul, af_minof, af_lt, af_div};
    Dims dims;
    for (int d = 0; d < 4; d++) dims.n[d] = a->dims.n[d] > 1 ? a->dims.n[d] : b->dims.n[d];
    Variable v = blank(dims);
    int op = below(LENGTH(functions) - is_exact);
    OK(functions[op](&v.handle, a->handle, b->handle, true));
    APPLY(v.handle, af_cast, type);
    EACH_PLACE(at, i, dims) {
        double x = *value_at(a, at), y = *value_at(b, at);
        v.values[i] = op == 0   ? x + y
                      : op <= 2 ? x - y
                      : op == 3 ? x * y
                      : op == 4 ? fmin(x, y)
                                : x < y;
    }
    return v;
}

static void combine(void) {
    const Variable *a = any();
    Variable v = combined(a, any());
    if (!is_exact && below(2)) {
        static af_err (*const functions[])(af_array *, af_array) = {af_sin, af_tanh, af_erf,
                                                                    af_atan, af_cos};
        APPLY(v.handle, functions[below(LENGTH(functions))]);
        APPLY(v.handle, af_cast, type);
    }
    publish(v);
}

static Variable moved(const Variable *a) {
    Variable v = blank(a->dims);
    int kind = below(6), dim = below(3), by[4];
    dim_t extent = a->dims.n[dim];
    for (int d = 0; d < 4; d++) by[d] = below(2) ? 0 : below(3) ? below(3) - 1 : below(999) - 499;
    if (kind == 0) {
        OK(af_flip(&v.handle, a->handle, (unsigned)dim));
    } else if (kind == 1 && extent % 2 == 0) {
        af_seq half[] = {af_span, af_span, af_span, af_span};
        half[dim] = (af_seq){0, (double)extent / 2 - 1, 1};
        OK(af_index(&v.handle, a->handle, 4, half));
        APPLY(v.handle, af_tile, 1 + (dim == 0), 1 + (dim == 1), 1 + (dim == 2), 1);
    } else if (kind == 2) {
        OK(af_reorder(&v.handle, a->handle, 0, 2, 3, 1));
        APPLY(v.handle, af_shift, by[0], by[2], by[3], by[1]);
        APPLY(v.handle, af_reorder, 0, 3, 1, 2);
    } else {
        kind = 3;
        OK(af_shift(&v.handle, a->handle, by[0], by[1], by[2], by[3]));
    }
    EACH_PLACE(at, i, v.dims) {
        Dims from = at;
        if (kind < 2) from.n[dim] = kind ? at.n[dim] % (extent / 2) : extent - 1 - at.n[dim];
        for (int d = 0; d < 4 && kind >= 2; d++) {
            if (by[d]) from.n[d] = (at.n[d] - by[d] + 500 * v.dims.n[d]) % v.dims.n[d];
        }
        v.values[i] = *value_at(a, from);
    }
    return v;
}

// Of a variable, or of something that nothing else holds.
static void move(void) {
    const Variable *a = any();
    if (below(2)) {
        publish(moved(a));
        return;
    }
    Variable inner = combined(a, any()), v = moved(&inner);
    release(inner);
    publish(v);
}

static Variable reduced(const Variable *a, int dim) {
    static af_err (*const functions[])(af_array *, af_array, int) = {af_sum, af_min, af_max};
    Dims dims = a->dims;
    dims.n[dim] = 1;
    Variable v = blank(dims);
    int op = below(LENGTH(functions));
    OK(functions[op](&v.handle, a->handle, dim));
    APPLY(v.handle, af_cast, type);
    EACH_PLACE(at, i, a->dims) {
        double *total = value_at(&v, at), x = a->values[i];
        *total = !at.n[dim] ? x
                 : op == 0  ? *total + x
                 : op == 1  ? fmin(*total, x)
                            : fmax(*total, x);
    }
    return v;
}

// Siblings, or a total that goes back over its line.
static void reduce(void) {
    const Variable *a = any();
    int dim = below(2) ? 0 : below(4);
    Variable v = reduced(a, dim), other = below(3) ? (Variable){0} : reduced(a, dim);
    Variable result = combined(other.handle ? &other : a, &v);
    release(other);
    if (below(3)) release(v);
    else publish(v);
    publish(result);
}

static void assign(void) {
    Variable *v = any();
    af_seq plane[] = {af_span, af_span, af_span, af_span};
    int dim = below(3), position = below(v->dims.n[dim]);
    plane[dim] = (af_seq){position, position, 1};
    af_array seven = scalar(7);
    OK(af_assign_seq(&v->handle, v->handle, 4, plane, seven));
    OK(af_release_array(seven));
    EACH_PLACE(at, i, v->dims) v->values[i] = at.n[dim] == position ? 7 : v->values[i];
}

static void evaluate_some(void) {
    af_array handles[VARIABLES];
    int count = 1 + below(VARIABLES);
    for (int i = 0; i < count; i++) handles[i] = any()->handle;
    OK(af_eval_multiple(count, handles));
}

static void check_any(void) { check(any()); }

uint64_t run_fusions(int seed, int steps, bool exact) {
    static void (*const moves[])(void) = {
        combine, combine, combine, combine, combine, combine, move,   move,          move,
        move,    reduce,  reduce,  reduce,  create,  create,  assign, evaluate_some, check_any};
    memcpy(state, (unsigned short[]){(unsigned short)seed, 0x51, 0x77}, sizeof state);
    is_exact = exact;
    shape = shapes[seed % LENGTH(shapes)];
    type = (af_dtype[]){f32, f64, is_exact ? s64 : f16, f32}[seed % 4];
    for (int i = 0; i < VARIABLES; i++) variables[i] = fresh();
    // In odd seeds little is evaluated, so that graphs grow until they are cut.
    for (int step = 0; step < steps; step++) {
        snprintf(where, sizeof where, "seed %d, step %d", seed, step);
        moves[below(LENGTH(moves) - (seed % 2 && below(8) ? 3 : 0))]();
    }
    for (int i = 0; i < VARIABLES; i++) check(&variables[i]);
    for (int i = 0; i < VARIABLES; i++) release(variables[i]);
    return digest;
}
