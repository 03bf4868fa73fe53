// Transposes a tile through shared memory, so that both the reads and the writes are in rows. Where
// the matrices are narrow, a tile is longer than it is wide, or holds several. A group of any size
// will do.
#include "backend/gpu/kernels/group.h"

#ifndef TYPE

typedef struct {
    Shape dims, to_strides, from_strides;
    int32_t tiles[3],
        bits[3]; // along each dimension: their number, and the logarithm of their side
} TransposeParameters;

enum { ANY_TILES, SQUARE_TILES }; // the variants
enum { SIDE_BITS = 5, TILE_BITS = 2 * SIDE_BITS };

#else

#define OPERANDS(X) X(T, to) X(const T, from)
#define TILE (1 << TILE_BITS)
#define SPREAD(k) ((k) + ((k) >> SIDE_BITS)) // the gaps spread a column over the banks

RUN(TransposeParameters) {
    FIND_OPERANDS;
    SHARED T tile[SPREAD(TILE)];
    const bool square = VARIANT == SQUARE_TILES;
    const int bits[3] = {square ? SIDE_BITS : p.bits[0], square ? SIDE_BITS : p.bits[1],
                         square ? 0 : p.bits[2]};
    uint32_t rest = (uint32_t)GROUP_ID, sides[3];
    EACH (d, 3) {
        const dim_t first = (dim_t)(rest % (uint32_t)p.tiles[d]) << bits[d];
        rest /= (uint32_t)p.tiles[d];
        sides[d] = at_most(p.dims.n[d] - first, 1 << bits[d]);
        from += first * p.from_strides.n[d];
        to += first * p.to_strides.n[d];
    }
    from += rest * p.from_strides.n[3];
    to += rest * p.to_strides.n[3];

    const uint32_t x_mask = (1U << bits[0]) - 1, y_mask = (1U << bits[1]) - 1;
    EACH (pass, TILE / GROUP_SIZE) {
        const uint32_t k = pass * GROUP_SIZE + thread, z = square ? 0 : k >> (bits[0] + bits[1]);
        const uint32_t x = k >> bits[1] & x_mask, y = k & y_mask;
        const dim_t at = x * p.from_strides.n[0] + y + z * p.from_strides.n[2];
        tile[SPREAD(k)] = from[(x < sides[0]) & (y < sides[1]) & (z < sides[2]) ? at : 0];
    }
    BARRIER;
    EACH (pass, TILE / GROUP_SIZE) {
        const uint32_t k = pass * GROUP_SIZE + thread, z = square ? 0 : k >> (bits[0] + bits[1]);
        const uint32_t x = k & x_mask, y = k >> bits[0] & y_mask;
        if (x < sides[0] && y < sides[1] && z < sides[2]) {
            to[x + y * p.to_strides.n[1] + z * p.to_strides.n[2]] =
                tile[SPREAD((z << bits[0] | x) << bits[1] | y)];
        }
    }
}

#endif
