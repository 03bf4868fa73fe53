// Joins two neighbouring labelled parts into one. No path grows by more than one step.
// Types: u8
#include "backend/kernels/image/union_find.h"

#ifndef TYPE

KERNEL(merge_tiles);

#else

#define PARAMETERS UnionFindParameters
// `demoted` has room for a whole seam for each point.
#define BUFFERS(X) X(uint32_t, parents) X(const T, mask) X(uint32_t, demoted)

ELEMENT {
    parents += z * p->rows * p->columns;
    mask += z * p->rows * p->columns;
    dim_t top = (p->dim ? x : 2 * x + 1) * p->part_rows;
    dim_t left = (p->dim ? 2 * y + 1 : y) * p->part_columns;
    dim_t side = p->dim ? p->part_rows : p->part_columns;
    dim_t length = within(p->dim ? p->rows - top : p->columns - left, 0, side);
    demoted += i * side;
    dim_t count =
        union_across_seam(parents, mask, top + left * p->rows, length, p->dim ? 1 : p->rows,
                          p->dim ? p->rows : 1, p->diagonal, demoted);
    // Backwards, each one's parent is a root or has just been pointed at its root.
    while (count--) parents[demoted[count]] = parents[parents[demoted[count]]];
}

#endif
