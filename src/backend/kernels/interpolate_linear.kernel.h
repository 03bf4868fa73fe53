// The interpolate kernel for straight lines, in a form that a processor vectorises. Dimension 0 is
// one of those sampled, positions lie side by side along it, and the grid spans under 2^31
// elements.
// Types: f32 f64
#include "backend/kernels/interpolation.h"
#include "backend/kernels/strip.h"

#ifndef TYPE

enum { INTERPOLATION_STRIP = 512 };

KERNEL(interpolate_linear);

#else

#define PARAMETERS InterpolateParameters
#define BUFFERS(X) X(T, out) X(const T, grid) X(const T, firsts) X(const T, seconds)

// The grid points on either side of a position, and the share of the upper one.
typedef struct {
    int32_t inside, lower, upper;
    T share;
} NAME(Cell);

INLINE NAME(Cell) NAME(cell_of)(T at, int32_t length, int32_t stride) {
    int32_t inside = (at >= 0) & (at + 1 <= (T)length);
    at = inside ? at : 0;
    int32_t below = (int32_t)at, last = length - 1;
    NAME(Cell)
    cell = {inside, (below < last ? below : last) * stride,
            (below < last ? below + 1 : last) * stride, at - (T)below};
    return cell;
}

INLINE T NAME(along_cell)(GLOBAL const T *grid, int32_t start, NAME(Cell) cell) {
    return (1 - cell.share) * grid[start + cell.lower] + cell.share * grid[start + cell.upper];
}

ELEMENT {
    dim_t first = x * STRIP_OF(INTERPOLATION_STRIP * sizeof(T));
    int count = strip_count(STRIP_OF(INTERPOLATION_STRIP * sizeof(T)), first, p->dims.n[0]);
    grid += OFFSET(p->batch_strides, 0, y, z, w);
    firsts += OFFSET(p->position_strides[0], first, y, z, w);
    seconds += OFFSET(p->position_strides[1], first, y, z, w);
    out += packed_offset(p->dims, first, y, z, w);
    int32_t rows = (int32_t)p->lengths[0], down = (int32_t)p->strides[0];
    int32_t columns = (int32_t)p->lengths[1], across = (int32_t)p->strides[1];
    T off_grid = p->off_grid;
    if (p->rank == 1) {
        EACH_LANE (k, count) {
            NAME(Cell) a = NAME(cell_of)(firsts[k], rows, down);
            T value = NAME(along_cell)(grid, 0, a);
            out[k] = a.inside ? value : off_grid;
        }
        return;
    }
    EACH_LANE (k, count) {
        NAME(Cell) a = NAME(cell_of)(firsts[k], rows, down);
        NAME(Cell) b = NAME(cell_of)(seconds[k], columns, across);
        T value = (1 - b.share) * NAME(along_cell)(grid, b.lower, a) +
                  b.share * NAME(along_cell)(grid, b.upper, a);
        out[k] = a.inside & b.inside ? value : off_grid;
    }
}

#endif
