#include "ops/signal/interpolate.h"

#include "backend/kernels/signal/interpolate.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

// The positions, counted in grid points.
static Array *grid_positions(Call *call, const SampledAxis *axis) {
    Array *at = cast(call, axis->positions, type_computed(axis->positions->type));
    if (axis->start == 0 && axis->step == 1) return at;
    return divide(call, subtract(call, at, number(call, at, axis->start)),
                  number(call, at, axis->step));
}

Array *interpolate(Call *call, Array *grid, int rank, const SampledAxis *axes,
                   af_interp_type method, float off_grid) {
    af_dtype type = grid->type;
    if (!array_elements(grid) || !array_elements(axes[0].positions)) {
        return array_allocate(call, type, shape_column(0));
    }
    grid = evaluate(call, grid);
    if (type_is_storage_only(type)) grid = evaluate(call, cast(call, grid, type_computed(type)));
    InterpolateParameters parameters = {grid->layout.strides, .rank = rank, (int)method, off_grid};
    Shape dims = grid->dims;
    Array *at[2] = {NULL, NULL};
    for (int k = 0; k < rank; k++) {
        int dim = axes[k].dim;
        at[k] = evaluate(call, grid_positions(call, &axes[k]));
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
    Array *out = array_allocate(call, grid->type, dims);
    Launch launch = launch_of(&kernel_interpolate, grid->type, dims, 16 * rank);
    parameters.dims = dims;
    LAUNCH(call, launch, parameters, out, grid, at[0], at[1]);
    return cast(call, out, type);
}
