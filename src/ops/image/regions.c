// Connected regions, by union-find: label tiles of the image apart, then join them in pairs until
// one is left. No two points of a pass touch the same tile, so none needs a lock.
#include "backend/interface/overrides.h"
#include "backend/kernels/image/label_tiles.kernel.h"
#include "backend/kernels/image/mark_roots.kernel.h"
#include "backend/kernels/image/merge_tiles.kernel.h"
#include "backend/kernels/image/root_values.kernel.h"
#include "ops/core/index.h"
#include "ops/image/pixels.h"
#include "ops/image/segment.h"

static Shape parts_of(const UnionFindParameters *tiling, dim_t images) {
    return shape_of(DIVIDE_UP(tiling->rows, tiling->part_rows),
                    DIVIDE_UP(tiling->columns, tiling->part_columns), images, 1);
}

// Each pixel's parent: see kernels/image/union_find.h. The mask is b8 and contiguous.
static Array *union_find(Call *call, Array *mask, bool diagonal) {
    dim_t rows = mask->dims.n[0], columns = mask->dims.n[1], images = shape_above(mask->dims, 1);
    CHECK(call, rows * columns <= UINT32_MAX, AF_ERR_SIZE,
          "an image of %s has more pixels than a u32 can number", shape_phrase(mask->dims).text);
    Array *parents = array_allocate(call, u32, mask->dims);
    if (!array_elements(parents) || OVERRIDDEN(call, union_find, parents, mask, diagonal))
        return parents;
    dim_t pixels = backend_tuning.label_tile_pixels;
    dim_t height = MINIMUM(rows, backend_tuning.label_tile_rows);
    UnionFindParameters tiling = {rows, columns, height, pixels / height, .diagonal = diagonal};
    Shape parts = parts_of(&tiling, images);
    LAUNCH(call, launch_of(&kernel_label_tiles, u8, parts, pixels), tiling, parents, mask);
    for (int mark = call_mark(call); parts.n[0] * parts.n[1] > 1 && !call->error;) {
        tiling.dim = parts.n[0] == 1 || (parts.n[1] > 1 && tiling.part_columns < tiling.part_rows);
        Shape seams = shape_with(parts, tiling.dim, parts.n[tiling.dim] / 2);
        dim_t side = tiling.dim ? tiling.part_rows : tiling.part_columns;
        LAUNCH(call, launch_of(&kernel_merge_tiles, u8, seams, 16 * side), tiling, parents, mask,
               array_allocate(call, u32, shape_column(side * shape_elements(seams))));
        *(tiling.dim ? &tiling.part_columns : &tiling.part_rows) *= 2;
        parts = parts_of(&tiling, images);
        call_unwind(call, mark);
    }
    return parents;
}

// See kernels/image/root_values.kernel.h.
static Array *visit_roots(Call *call, Array *out, Array *values, Array *parents, Array *mask) {
    Shape range = shape_of(shape_below(mask->dims, 2), shape_above(mask->dims, 1), 1, 1);
    UnionFindParameters tiling = {mask->dims.n[0], mask->dims.n[1]};
    LAUNCH(call, launch_of(&kernel_root_values, type_mover(values->type), range, 2), tiling, out,
           values, parents, mask);
    return out;
}

Array *label_regions(Call *call, Array *mask, bool diagonal, dim_t *count) {
    mask = contiguous(call, truth(call, mask));
    Array *parents = union_find(call, mask, diagonal);
    Array *is_root = array_allocate(call, b8, mask->dims);
    UnionFindParameters unused = {0};
    LAUNCH(call, launch_of(&kernel_mark_roots, u8, shape_column(array_elements(mask)), 1), unused,
           is_root, parents, mask);
    Array *roots = where(call, is_root);
    *count = array_elements(roots);
    if (!*count) return constant(call, u32, mask->dims, 0);

    // Only the roots' labels are ever used.
    Array *labels = array_allocate(call, u32, shape_column(array_elements(mask)));
    Picks picks = picks_all(labels->dims);
    picks.along[0].list = roots;
    Array *numbers = add(call, coordinate(call, roots->dims, 0), integer(call, 1));
    scatter(call, labels, &picks, cast(call, numbers, u32));
    return visit_roots(call, array_allocate(call, u32, mask->dims), labels, parents, mask);
}

Array *seeded_regions(Call *call, Array *mask, Array *seeds) {
    mask = contiguous(call, mask);
    Array *parents = union_find(call, mask, true);
    Array *seeded = copy(call, constant(call, b8, mask->dims, 0));
    visit_roots(call, NULL, seeded, parents, contiguous(call, seeds));
    return visit_roots(call, array_allocate(call, b8, mask->dims), seeded, parents, mask);
}
