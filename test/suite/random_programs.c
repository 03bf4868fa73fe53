// Seeded random chains of calls, compared with a model that holds every array as plain numbers.
//
// All values are small whole numbers, which every type holds exactly, so results must match
// exactly. AF_TEST_SECONDS runs further seeds for that long.
#include <stdio.h>
#include <time.h>

#include "support/support.h"

SUITE(random_programs);

enum { VARIABLES = 10, MOST_ELEMENTS = 600, LARGEST = 100 };

typedef struct {
    af_array handle; // null in a free variable
    int data;        // equal in handles that are retained from each other
    af_dtype type;
    Dims dims;
    Number values[MOST_ELEMENTS];
} Variable;

static Variable variables[VARIABLES], result;
static unsigned short state[3];
static int next_data;
static char where[64];

#define EACH_ELEMENT(i, variable) for (dim_t i = 0; i < count_of((variable)->dims); i++)

static int below(dim_t limit) { return (int)(nrand48(state) % limit); }

// A GPU compiles a kernel for nearly every step, and so gets fewer types and steps.
static af_dtype any_type(void) {
    if (!at_full_size()) return below(2) ? f32 : s32;
    return (af_dtype)below(TYPE_COUNT);
}

static Dims any_dims(void) {
    for (;;) {
        Dims dims = DIMS(below(4) ? 1 + below(7) : 1 + below(150), 1 + below(5), 1 + below(3),
                         1 + below(5) / 3);
        if (count_of(dims) <= MOST_ELEMENTS) return dims;
    }
}

static void check(const Variable *v) {
    expect_array(v->handle, v->type, v->dims, v->values, 0, where, __LINE__);
}

static Variable *start_result(af_dtype type, Dims dims) {
    result.handle = NULL;
    result.data = ++next_data;
    result.type = type;
    result.dims = dims;
    return count_of(dims) <= MOST_ELEMENTS ? &result : NULL;
}

// The result takes the place of some variable. One that has grown is checked and dropped.
static void finish_result(void) {
    bool small = true;
    EACH_ELEMENT (i, &result) {
        result.values[i] = rounded(result.type, result.values[i]);
        small = small && cabsl(result.values[i]) <= LARGEST;
    }
    if (!small || !below(8)) check(&result);
    Variable *place = &variables[below(VARIABLES)];
    OK(af_release_array(small ? place->handle : result.handle));
    if (small) *place = result;
}

static void fill(Variable *v, af_dtype type, Dims dims) {
    *v = (Variable){NULL, ++next_data, type, dims};
    EACH_ELEMENT (i, v) v->values[i] = rounded(type, below(type == b8 ? 2 : 9));
    OK(af_copy_array(&v->handle, make(type, dims, v->values)));
}

// A variable that suits, or else a new one in `spare`, which the caller releases.
static const Variable *partner(Variable *spare, af_dtype type, Dims dims, bool broadcasting) {
    spare->handle = NULL;
    for (int i = 0, first = below(VARIABLES); i < VARIABLES; i++) {
        const Variable *v = &variables[(first + i) % VARIABLES];
        bool suits = v->type == type;
        for (int d = 0; d < 4; d++)
            suits = suits && (v->dims.n[d] == dims.n[d] || (broadcasting && v->dims.n[d] == 1));
        if (suits) return v;
    }
    for (int d = 0; d < 4 && broadcasting; d++) dims.n[d] = below(4) ? dims.n[d] : 1;
    fill(spare, type, dims);
    return spare;
}

static Number at(const Variable *v, Dims dims, dim_t i) {
    return v->values[position_of(v->dims, coordinates_of(dims, i))];
}

static void create(Variable *a) {
    int kind = below(3), dim = below(4), value = below(2);
    if (!kind) fill(&result, any_type(), any_dims());
    else start_result(any_type(), any_dims());
    if (kind == 1) OK(af_constant(&result.handle, value, 4, result.dims.n, result.type));
    if (kind == 2) OK(af_range(&result.handle, 4, result.dims.n, dim, result.type));
    if (kind)
        EACH_ELEMENT (i, &result)
            result.values[i] = kind == 1 ? value : coordinates_of(result.dims, i).n[dim];
    finish_result();
}

static void combine(Variable *a) {
    static af_err (*const functions[])(af_array *, af_array, af_array,
                                       bool) = {af_add, af_sub, af_mul, af_eq, af_or};
    static Variable spare;
    const Variable *b = partner(&spare, a->type, a->dims, true);
    int op = below(LENGTH(functions));
    start_result(op >= 3 ? b8 : a->type, a->dims);
    OK(functions[op](&result.handle, a->handle, b->handle, false));
    EACH_ELEMENT (i, a) {
        Number x = a->values[i], y = at(b, a->dims, i);
        result.values[i] = op == 0   ? x + y
                           : op == 1 ? x - y
                           : op == 2 ? x * y
                           : op == 3 ? x == y
                                     : x != 0 || y != 0;
    }
    OK(af_release_array(spare.handle));
    finish_result();
}

static void convert(Variable *a) {
    af_dtype type = is_complex_type(a->type) ? (below(2) ? c32 : c64) : any_type();
    bool saturates = is_floating_type(a->type) && *name_of(type) == 'u';
    start_result(type, a->dims);
    OK(af_cast(&result.handle, a->handle, type));
    EACH_ELEMENT (i, a) result.values[i] = saturates && creall(a->values[i]) < 0 ? 0 : a->values[i];
    finish_result();
}

static void replace(Variable *a) {
    static Variable spares[2];
    const Variable *flags = partner(&spares[0], b8, a->dims, true),
                   *b = partner(&spares[1], a->type, a->dims, true);
    OK(af_replace(a->handle, flags->handle, b->handle));
    a->data = ++next_data;
    EACH_ELEMENT (i, a)
        a->values[i] = at(flags, a->dims, i) != 0 ? a->values[i] : at(b, a->dims, i);
    for (int i = 0; i < 2; i++) OK(af_release_array(spares[i].handle));
}

// Picks by sequences, some given as lists. Gives the linear position of each element picked.
static Dims any_picks(const Variable *a, af_index_t indices[4], dim_t *places) {
    Dims dims, first, step;
    for (int d = 0; d < 4; d++) {
        dim_t last = below(2) ? a->dims.n[d] - 1 : below(a->dims.n[d]);
        first.n[d] = below(2) ? 0 : below(a->dims.n[d]);
        step.n[d] = (last < first.n[d] ? -1 : 1) * (below(3) ? 1 : 2);
        dims.n[d] = (last - first.n[d]) / step.n[d] + 1;
        indices[d] = (af_index_t){.idx.seq = {(double)first.n[d], (double)last, (double)step.n[d]},
                                  .isSeq = true};
        if (below(8)) continue;
        Number list[MOST_ELEMENTS];
        for (dim_t k = 0; k < dims.n[d]; k++) list[k] = first.n[d] + k * step.n[d];
        indices[d] = (af_index_t){.idx.arr = make(s32, DIMS(dims.n[d]), list)};
    }
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims place = coordinates_of(dims, i);
        for (int d = 0; d < 4; d++) place.n[d] = first.n[d] + place.n[d] * step.n[d];
        places[i] = position_of(a->dims, place);
    }
    return dims;
}

static void take(Variable *a) {
    af_index_t indices[4];
    dim_t places[MOST_ELEMENTS];
    start_result(a->type, any_picks(a, indices, places));
    OK(af_index_gen(&result.handle, a->handle, 4, indices));
    EACH_ELEMENT (i, &result) result.values[i] = a->values[places[i]];
    finish_result();
}

static void assign(Variable *a) {
    static Variable spare, source;
    af_index_t indices[4];
    dim_t places[MOST_ELEMENTS];
    source = *partner(&spare, a->type, any_picks(a, indices, places), false);
    OK(af_assign_gen(&a->handle, a->handle, 4, indices, source.handle));
    a->data = ++next_data;
    EACH_ELEMENT (i, &source) a->values[places[i]] = source.values[i];
    OK(af_release_array(spare.handle));
}

static void overwrite(Variable *a) {
    static Variable fresh;
    fill(&fresh, a->type, DIMS(1 + below(count_of(a->dims))));
    char bytes[MOST_ELEMENTS * 16];
    OK(af_get_data_ptr(bytes, fresh.handle));
    OK(af_write_array(a->handle, bytes, (size_t)fresh.dims.n[0] * size_of(a->type), afHost));
    OK(af_release_array(fresh.handle));
    for (Variable *v = variables; v < variables + VARIABLES; v++) {
        if (v->data == a->data)
            memcpy(v->values, fresh.values, (size_t)fresh.dims.n[0] * sizeof(Number));
    }
}

static void retain(Variable *a) {
    result = *a;
    OK(af_retain_array(&result.handle, a->handle));
    finish_result();
}

static void add_up(Variable *a) {
    int dim = below(4);
    Dims dims = a->dims;
    dims.n[dim] = 1;
    start_result(size_of(a->type) >= 4     ? a->type
                 : a->type == f16          ? f32
                 : is_signed_type(a->type) ? s32
                                           : u32,
                 dims);
    OK(af_sum(&result.handle, a->handle, dim));
    EACH_ELEMENT (i, &result) result.values[i] = 0;
    EACH_ELEMENT (i, a)
        result.values[position_of(dims, coordinates_of(a->dims, i))] += a->values[i];
    finish_result();
}

static void rearrange(Variable *a) {
    const dim_t *n = a->dims.n;
    int kind = below(3);
    unsigned x = 1 + below(2), z = 1 + below(2);
    if (!start_result(a->type, kind == 0   ? DIMS(n[1], n[0], n[2], n[3])
                               : kind == 1 ? DIMS(n[0] * n[1], n[3], n[2])
                                           : DIMS(n[0] * x, n[1], n[2] * z, n[3])))
        return;
    if (kind == 0) OK(af_transpose(&result.handle, a->handle, false));
    if (kind == 1) OK(af_moddims(&result.handle, a->handle, 4, result.dims.n));
    if (kind == 2) OK(af_tile(&result.handle, a->handle, x, 1, z, 1));
    EACH_ELEMENT (i, &result) {
        Dims place = coordinates_of(result.dims, i);
        const dim_t *c = place.n;
        Dims from =
            kind == 0 ? DIMS(c[1], c[0], c[2], c[3]) : DIMS(c[0] % n[0], c[1], c[2] % n[2], c[3]);
        result.values[i] = a->values[kind == 1 ? i : position_of(a->dims, from)];
    }
    finish_result();
}

static void tidy(Variable *a) {
    af_array handles[] = {a->handle, variables[below(VARIABLES)].handle,
                          variables[below(VARIABLES)].handle};
    OK(below(2) ? af_device_gc() : af_eval_multiple(LENGTH(handles), handles));
}

static void run_program(int seed, int steps) {
    static void (*const actions[])(Variable *) = {create,    combine, combine, combine,   combine,
                                                  convert,   replace, take,    take,      assign,
                                                  overwrite, retain,  add_up,  rearrange, tidy};
    state[0] = (unsigned short)seed, state[1] = (unsigned short)(seed >> 16), state[2] = 1;
    for (int i = 0; i < VARIABLES; i++) fill(&variables[i], any_type(), any_dims());
    for (int step = 0; step < steps; step++) {
        snprintf(where, sizeof where, "seed %d at step %d", seed, step);
        actions[below(LENGTH(actions))](&variables[below(VARIABLES)]);
    }
    for (int i = 0; i < VARIABLES; i++) {
        check(&variables[i]);
        OK(af_release_array(variables[i].handle));
    }
    finish_test();
}

Test(random_programs, agree_with_a_plain_model) {
    bool on_cpu = active_backend() == AF_BACKEND_CPU;
    const char *seconds = getenv("AF_TEST_SECONDS");
    time_t end = time(NULL) + (seconds ? strtol(seconds, NULL, 10) : 0);
    int seed = 0;
    for (; seed < (on_cpu ? 100 : 1) || time(NULL) < end; seed++)
        run_program(seed, on_cpu ? 300 : 80);
    if (seconds) cr_log_warn("%d programs", seed);
}
