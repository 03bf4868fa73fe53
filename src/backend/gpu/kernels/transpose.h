// Transposes a tile through shared memory, so that both the reads and the writes are in rows.
#include "backend/kernels/support/element.h"

ENTRY void run(GLOBAL T *to, dim_t to_offset, Shape to_strides, GLOBAL const T *from,
               dim_t from_offset, Shape from_strides, Shape dims) {
    SHARED T tile[TILE][TILE + 1]; // the spare column spreads a column over the banks
    uint32_t group = (uint32_t)GROUP_ID, across = (uint32_t)((dims.n[0] + TILE - 1) / TILE);
    uint32_t down = (uint32_t)((dims.n[1] + TILE - 1) / TILE), batch = group / across / down;
    dim_t x = (dim_t)(group % across) * TILE, y = (dim_t)(group / across % down) * TILE;
    dim_t z = batch % (uint32_t)dims.n[2], w = batch / (uint32_t)dims.n[2];
    from += from_offset + OFFSET(from_strides, x, y, z, w);
    to += to_offset + OFFSET(to_strides, x, y, z, w);
    uint32_t rows = (uint32_t)(dims.n[0] - x < TILE ? dims.n[0] - x : TILE);
    uint32_t columns = (uint32_t)(dims.n[1] - y < TILE ? dims.n[1] - y : TILE);

    UNROLL for (int pass = 0; pass < TILE * TILE / GROUP_SIZE; pass++) {
        uint32_t k = pass * GROUP_SIZE + (uint32_t)LOCAL_ID, i = k / TILE, j = k % TILE;
        if (i < rows && j < columns) tile[i][j] = from[i * from_strides.n[0] + j];
    }
    BARRIER;
    UNROLL for (int pass = 0; pass < TILE * TILE / GROUP_SIZE; pass++) {
        uint32_t k = pass * GROUP_SIZE + (uint32_t)LOCAL_ID, i = k % TILE, j = k / TILE;
        if (i < rows && j < columns) to[i + j * to_strides.n[1]] = tile[i][j];
    }
}
