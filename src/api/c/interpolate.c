// Values between the points of a grid, and slopes at them.
#include "ops/signal/interpolate.h"
#include "api/c/results.h"
#include "ops/signal/gradient.h"

// A SampledAxis as the caller gives it.
typedef struct {
    const char *name;
    af_array positions;
    int dim;
    double start, step;
} Axis;

static Array *arg_floating(Call *call, af_array handle, const char *name) {
    CHECK(call, handle, AF_ERR_ARG, "%s is null", name);
    Array *a = arg_array(call, handle, name);
    CHECK(call, type_is(a->type, KIND_FLOATING), AF_ERR_ARG,
          "%s is %s; it must be a floating-point type", name, type_name(a->type));
    return a;
}

static SampledAxis arg_axis(Call *call, const Axis *axis, af_dtype grid_type) {
    int dim = arg_dim(call, axis->dim, "the dimension to interpolate along");
    Array *at = arg_floating(call, axis->positions, axis->name);
    CHECK(call, at->type == type_real(grid_type), AF_ERR_ARG, "in is %s, so %s must be %s, not %s",
          type_name(grid_type), axis->name, type_name(type_real(grid_type)), type_name(at->type));
    CHECK(call, axis->step != 0, AF_ERR_ARG, "the step for %s is 0", axis->name);
    return (SampledAxis){at, dim, axis->start, axis->step};
}

static void check_method(Call *call, af_interp_type method, int rank) {
    CHECK(call, (unsigned)method <= AF_INTERP_BICUBIC_SPLINE, AF_ERR_ARG,
          "method is %d, which is not an af_interp_type", method);
    bool planar = method == AF_INTERP_BILINEAR || method == AF_INTERP_BILINEAR_COSINE ||
                  method == AF_INTERP_BICUBIC || method == AF_INTERP_BICUBIC_SPLINE;
    CHECK(call, rank == 2 || !planar, AF_ERR_ARG, "method is %d, which needs two dimensions",
          method);
}

static Array *approx(Call *call, af_array in, int rank, const Axis *given, af_interp_type method,
                     float off_grid) {
    Array *grid = arg_floating(call, in, "in");
    SampledAxis first = arg_axis(call, &given[0], grid->type);
    SampledAxis last = rank == 2 ? arg_axis(call, &given[1], grid->type) : first;
    Shape dims = first.positions->dims;
    CHECK(call, rank == 1 || first.dim != last.dim, AF_ERR_ARG,
          "interp_dim0 and interp_dim1 are both %d", first.dim);
    CHECK(call, shape_equal(dims, last.positions->dims), AF_ERR_SIZE,
          "pos0 is %s and pos1 is %s; they must have one shape", shape_phrase(dims).text,
          shape_phrase(last.positions->dims).text);
    check_method(call, method, rank);
    for (int d = 0; d < AF_MAX_DIMS && array_elements(grid) && shape_elements(dims); d++) {
        if (d == first.dim || d == last.dim) continue;
        CHECK(call, dims.n[d] == grid->dims.n[d] || dims.n[d] == 1, AF_ERR_SIZE,
              "in is %s and %s is %s; along dimension %d, %s must match in or be 1",
              shape_phrase(grid->dims).text, given[0].name, shape_phrase(dims).text, d,
              given[0].name);
    }
    return interpolate(call, grid, rank, (const SampledAxis[]){first, last}, method, off_grid);
}

typedef af_err Return(Call *call, af_array *out, Array *result);

static af_err approx1(const char *name, Return *finish, af_array *out, af_array in, af_array pos,
                      int dim, double start, double step, af_interp_type method, float off_grid) {
    Call call = call_begin(name);
    const Axis axis = {"pos", pos, dim, start, step};
    return finish(&call, out, approx(&call, in, 1, &axis, method, off_grid));
}

static af_err approx2(const char *name, Return *finish, af_array *out, af_array in, Axis first,
                      Axis second, af_interp_type method, float off_grid) {
    Call call = call_begin(name);
    const Axis axes[] = {first, second};
    return finish(&call, out, approx(&call, in, 2, axes, method, off_grid));
}

af_err af_approx1(af_array *out, af_array in, af_array pos, af_interp_type method, float off_grid) {
    return approx1(__func__, call_return, out, in, pos, 0, 0, 1, method, off_grid);
}

af_err af_approx1_v2(af_array *out, af_array in, af_array pos, af_interp_type method,
                     float off_grid) {
    return approx1(__func__, call_return_into, out, in, pos, 0, 0, 1, method, off_grid);
}

af_err af_approx1_uniform(af_array *out, af_array in, af_array pos, int interp_dim,
                          double idx_start, double idx_step, af_interp_type method,
                          float off_grid) {
    return approx1(__func__, call_return, out, in, pos, interp_dim, idx_start, idx_step, method,
                   off_grid);
}

af_err af_approx1_uniform_v2(af_array *out, af_array in, af_array pos, int interp_dim,
                             double idx_start, double idx_step, af_interp_type method,
                             float off_grid) {
    return approx1(__func__, call_return_into, out, in, pos, interp_dim, idx_start, idx_step,
                   method, off_grid);
}

af_err af_approx2(af_array *out, af_array in, af_array pos0, af_array pos1, af_interp_type method,
                  float off_grid) {
    return approx2(__func__, call_return, out, in, (Axis){"pos0", pos0, 0, 0, 1},
                   (Axis){"pos1", pos1, 1, 0, 1}, method, off_grid);
}

af_err af_approx2_v2(af_array *out, af_array in, af_array pos0, af_array pos1,
                     af_interp_type method, float off_grid) {
    return approx2(__func__, call_return_into, out, in, (Axis){"pos0", pos0, 0, 0, 1},
                   (Axis){"pos1", pos1, 1, 0, 1}, method, off_grid);
}

af_err af_approx2_uniform(af_array *out, af_array in, af_array pos0, int interp_dim0,
                          double idx_start_dim0, double idx_step_dim0, af_array pos1,
                          int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                          af_interp_type method, float off_grid) {
    return approx2(__func__, call_return, out, in,
                   (Axis){"pos0", pos0, interp_dim0, idx_start_dim0, idx_step_dim0},
                   (Axis){"pos1", pos1, interp_dim1, idx_start_dim1, idx_step_dim1}, method,
                   off_grid);
}

af_err af_approx2_uniform_v2(af_array *out, af_array in, af_array pos0, int interp_dim0,
                             double idx_start_dim0, double idx_step_dim0, af_array pos1,
                             int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                             af_interp_type method, float off_grid) {
    return approx2(__func__, call_return_into, out, in,
                   (Axis){"pos0", pos0, interp_dim0, idx_start_dim0, idx_step_dim0},
                   (Axis){"pos1", pos1, interp_dim1, idx_start_dim1, idx_step_dim1}, method,
                   off_grid);
}

af_err af_gradient(af_array *dx, af_array *dy, af_array in) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_FLOATING);
    return CALL_RETURN_TWO(&call, dx, gradient(&call, a, 0), dy, gradient(&call, a, 1));
}
