// Transposition, in tiles that suit the matrices' shape.
#include "backend/gpu/kernels/transpose.h"

#include "backend/gpu/groups.h"

// Of the least power of two that covers `count`, up to `most`.
static int bits_for(dim_t count, int most) {
    int bits = 0;
    while (bits < most && (dim_t)1 << bits < count) bits++;
    return bits;
}

// A tile can hold several matrices only along dimension 2, so that is made the longer batch.
static void lengthen_batch(TransposeParameters *p) {
    dim_t depth = p->dims.n[2];
    if (p->to_strides.n[3] == depth * p->to_strides.n[2] &&
        p->from_strides.n[3] == depth * p->from_strides.n[2]) {
        p->dims = shape_of(p->dims.n[0], p->dims.n[1], depth * p->dims.n[3], 1);
    } else if (depth < p->dims.n[3]) {
        p->dims = shape_swapped(p->dims, 2, 3);
        p->to_strides = shape_swapped(p->to_strides, 2, 3);
        p->from_strides = shape_swapped(p->from_strides, 2, 3);
    }
}

void backend_transpose(Call *call, af_dtype type, Shape dims, Layout to, Layout from) {
    TransposeParameters p = {dims, to.strides, from.strides};
    p.bits[1] = bits_for(dims.n[1], TILE_BITS - bits_for(dims.n[0], SIDE_BITS));
    p.bits[0] = bits_for(dims.n[0], TILE_BITS - p.bits[1]);
    p.bits[2] = TILE_BITS - p.bits[0] - p.bits[1];
    if (p.bits[2]) lengthen_batch(&p);
    dim_t groups = p.dims.n[3];
    for (int d = 0; d < 3; d++) {
        p.tiles[d] = (int32_t)DIVIDE_UP(p.dims.n[d], (dim_t)1 << p.bits[d]);
        groups *= p.tiles[d];
    }
    bool square = p.bits[0] == SIDE_BITS && p.bits[1] == SIDE_BITS;
    LAUNCH_GROUPS(call, "transpose.h", type, square ? SQUARE_TILES : ANY_TILES, groups, p,
                  operand_at(to, type), operand_at(from, type));
}
