// Summed-area tables.
#include "backend/interface/overrides.h"
#include "ops/core/reduce.h"
#include "ops/core/scan.h"
#include "ops/image/pixels.h"
#include "ops/image/segment.h"

Array *summed_areas(Call *call, Array *a) {
    if (type_is(a->type, KIND_INTEGER) && type_size(a->type) <= 4) {
        if (type_is(a->type, KIND_SIGNED)) a = cast(call, a, s32);
        Array *out;
        if (OVERRIDDEN(call, summed_areas, &out, with_unit_stride(call, a))) return out;
    }
    return scan(call, REDUCE_SUM, scan(call, REDUCE_SUM, a, 0, true), 1, true);
}
