// Values between the points of a grid, and slopes at them.
#include "api/c/results.h"
#include "backend/kernels/signal/interpolate.kernel.h"
#include "backend/kernels/signal/interpolate_linear.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

// Grid point i along `dim` lies at start + i * step.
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

// The positions, counted in grid points.
static Array *arg_positions(Call *call, const Axis *axis, af_dtype grid_type) {
    Array *at = arg_floating(call, axis->positions, axis->name);
    CHECK(call, at->type == type_real(grid_type), AF_ERR_ARG, "in is %s, so %s must be %s, not %s",
          type_name(grid_type), axis->name, type_name(type_real(grid_type)), type_name(at->type));
    CHECK(call, axis->step != 0, AF_ERR_ARG, "the step for %s is 0", axis->name);
    at = cast(call, at, type_computed(at->type));
    if (axis->start == 0 && axis->step == 1) return at;
    return divide(call, subtract(call, at, number(call, at, axis->start)),
                  number(call, at, axis->step));
}

static void check_method(Call *call, af_interp_type method, int rank) {
    CHECK(call, (unsigned)method <= AF_INTERP_BICUBIC_SPLINE, AF_ERR_ARG,
          "method is %d, which is not an af_interp_type", method);
    bool planar = method == AF_INTERP_BILINEAR || method == AF_INTERP_BILINEAR_COSINE ||
                  method == AF_INTERP_BICUBIC || method == AF_INTERP_BICUBIC_SPLINE;
    CHECK(call, rank == 2 || !planar, AF_ERR_ARG, "method is %d, which needs two dimensions",
          method);
}

static bool suits_linear_kernel(const InterpolateParameters *p, af_dtype type) {
    bool between_two = p->method == AF_INTERP_LINEAR || p->method == AF_INTERP_BILINEAR ||
                       p->method == AF_INTERP_LINEAR_COSINE ||
                       p->method == AF_INTERP_BILINEAR_COSINE;
    bool suits = backend_id == AF_BACKEND_CPU && type_is(type, KIND_FLOAT) && between_two &&
                 p->strides[0] == 1 && !p->batch_strides.n[0];
    dim_t span = 0;
    for (int k = 0; k < p->rank; k++) {
        suits &= p->position_strides[k].n[0] == 1 && p->lengths[k] > 1 && p->strides[k] > 0;
        span += p->lengths[k] * p->strides[k];
    }
    return suits && span < 1 << 30;
}

static Array *interpolate(Call *call, af_array in, int rank, const Axis *axes,
                          af_interp_type method, float off_grid) {
    Array *grid = evaluate(call, arg_floating(call, in, "in")), *at[2];
    af_dtype type = grid->type;
    if (type_is_storage_only(type)) grid = evaluate(call, cast(call, grid, type_computed(type)));
    InterpolateParameters parameters = {grid->layout.strides, .rank = rank, (int)method, off_grid};
    Shape dims = grid->dims;
    for (int k = 0; k < rank; k++) {
        int dim = arg_dim(call, axes[k].dim, "the dimension to interpolate along");
        at[k] = evaluate(call, arg_positions(call, &axes[k], type));
        dims.n[dim] = at[k]->dims.n[dim];
        parameters.batch_strides.n[dim] = 0;
        parameters.lengths[k] = grid->dims.n[dim];
        parameters.strides[k] = grid->layout.strides.n[dim];
        for (int d = 0; d < AF_MAX_DIMS; d++) {
            if (at[k]->dims.n[d] > 1)
                parameters.position_strides[k].n[d] = at[k]->layout.strides.n[d];
        }
    }
    if (rank == 1) at[1] = at[0];
    CHECK(call, rank == 1 || axes[0].dim != axes[1].dim, AF_ERR_ARG,
          "interp_dim0 and interp_dim1 are both %d", axes[0].dim);
    CHECK(call, shape_equal(at[0]->dims, at[1]->dims), AF_ERR_SIZE,
          "pos0 is %s and pos1 is %s; they must have one shape", shape_phrase(at[0]->dims).text,
          shape_phrase(at[1]->dims).text);
    check_method(call, method, rank);
    if (!array_elements(grid) || !array_elements(at[0])) {
        return array_allocate(call, type, shape_column(0));
    }
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        CHECK(call, at[0]->dims.n[d] == dims.n[d] || at[0]->dims.n[d] == 1, AF_ERR_SIZE,
              "in is %s and %s is %s; along dimension %d, %s must match in or be 1",
              shape_phrase(grid->dims).text, axes[0].name, shape_phrase(at[0]->dims).text, d,
              axes[0].name);
    }
    Array *out = array_allocate(call, grid->type, dims);
    Launch launch = launch_of(&kernel_interpolate, grid->type, dims, 16 * rank);
    if (suits_linear_kernel(&parameters, grid->type)) {
        parameters.dims = dims;
        launch = launch_of(&kernel_interpolate_linear, grid->type,
                           shape_with(dims, 0, DIVIDE_UP(dims.n[0], INTERPOLATION_STRIP)),
                           4 * rank * MINIMUM(dims.n[0], INTERPOLATION_STRIP));
    }
    LAUNCH(call, launch, parameters, out, grid, at[0], at[1]);
    return cast(call, out, type);
}

typedef af_err Return(Call *call, af_array *out, Array *result);

static af_err approx1(const char *name, Return *finish, af_array *out, af_array in, af_array pos,
                      int dim, double start, double step, af_interp_type method, float off_grid) {
    Call call = call_begin(name);
    const Axis axis = {"pos", pos, dim, start, step};
    return finish(&call, out, interpolate(&call, in, 1, &axis, method, off_grid));
}

static af_err approx2(const char *name, Return *finish, af_array *out, af_array in, Axis first,
                      Axis second, af_interp_type method, float off_grid) {
    Call call = call_begin(name);
    const Axis axes[] = {first, second};
    return finish(&call, out, interpolate(&call, in, 2, axes, method, off_grid));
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

// Writes the slope between the elements from `low` and those `distance` further on.
static void write_slope(Call *call, Array *slopes, Array *a, int dim, dim_t at, dim_t count,
                        dim_t low, int distance) {
    Array *rise = subtract(call, slice(call, a, dim, low + distance, count, 1),
                           slice(call, a, dim, low, count, 1));
    write_into(call, slice(call, slopes, dim, at, count, 1), scale(call, rise, 1.0 / distance));
}

static Array *slopes_along(Call *call, Array *a, int dim) {
    dim_t length = a->dims.n[dim];
    if (length < 2) return constant(call, a->type, a->dims, 0);
    Array *slopes = array_allocate(call, a->type, a->dims);
    if (length > 2) write_slope(call, slopes, a, dim, 1, length - 2, 0, 2);
    write_slope(call, slopes, a, dim, 0, 1, 0, 1);
    write_slope(call, slopes, a, dim, length - 1, 1, length - 2, 1);
    return slopes;
}

af_err af_gradient(af_array *dx, af_array *dy, af_array in) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_FLOATING);
    return CALL_RETURN_TWO(&call, dx, slopes_along(&call, a, 0), dy, slopes_along(&call, a, 1));
}
