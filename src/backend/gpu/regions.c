// Union-find over an image's pixels, with atomics.
#include "backend/gpu/kernels/regions.h"

#include "backend/gpu/faster.h"

bool unite_in_tiles(Call *call, Array *parents, Array *mask, bool diagonal) {
    enum { NARROWEST = 9 }; // the plain kernels' seams are short in a narrower image
    dim_t rows = mask->dims.n[0], columns = mask->dims.n[1];
    if (!can_cooperate(call) || MINIMUM(rows, columns) < NARROWEST) return false;
    RegionsParameters p = {rows,
                           columns,
                           shape_above(mask->dims, 1),
                           DIVIDE_UP(rows, REGION_SIDE),
                           DIVIDE_UP(columns, REGION_SIDE),
                           diagonal};
    LAUNCH_GROUPS(call, "regions.h", u8, LABEL_TILES, p.down * p.across * p.images, p,
                  operand_of(parents), operand_of(mask));
    dim_t seam_pixels = ((p.across - 1) * rows + (p.down - 1) * columns) * p.images;
    for (int step = UNITE_SEAMS; seam_pixels && step <= FLATTEN_SEAMS; step++) {
        LAUNCH_GROUPS(call, "regions.h", u8, step, DIVIDE_UP(seam_pixels, FULL_GROUP), p,
                      operand_of(parents), operand_of(mask));
    }
    return true;
}
