// Summed-area tables.
#include "backend/kernels/image/summed_area.kernel.h"
#include "ops/core/reduce.h"
#include "ops/core/scan.h"
#include "ops/image/segment.h"
#include "ops/image/strips.h"

// Writes the table once, where two scans and the widening before them write it three times.
static Array *in_bands(Call *call, Array *a) {
    enum { BAND = 64 };
    af_dtype type = type_summed(a->type);
    a = with_unit_stride(call, type_is(type, KIND_SIGNED) ? cast(call, a, type) : a);
    SummedAreaParameters parameters = {frame_of(a), BAND};
    Shape bands = shape_with(a->dims, 1, DIVIDE_UP(a->dims.n[1], BAND));
    Launch launch = launch_of(&kernel_summed_area, type_mover(a->type), shape_with(bands, 0, 1),
                              a->dims.n[0] * MINIMUM(BAND, a->dims.n[1]));
    Array *totals = array_allocate(call, u32, bands), *out = array_allocate(call, type, a->dims);
    LAUNCH(call, launch, parameters, NULL, totals, a);
    LAUNCH(call, launch, parameters, out, scan(call, REDUCE_SUM, totals, 1, false), a);
    return out;
}

Array *summed_areas(Call *call, Array *a) {
    enum { FEWEST_ROWS = 16 }; // that repay the work for each column
    bool narrow = type_is(a->type, KIND_INTEGER) && type_size(a->type) <= 4;
    if (backend_id == AF_BACKEND_CPU && narrow && a->dims.n[0] >= FEWEST_ROWS)
        return in_bands(call, a);
    return scan(call, REDUCE_SUM, scan(call, REDUCE_SUM, a, 0, true), 1, true);
}
