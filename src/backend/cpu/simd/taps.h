// The inner loops of real convolutions. They work in whole blocks, and so read up to TAPS_SLACK
// bytes past the last element that counts.
#pragma once

#include "backend/common/shape.h"
#include "backend/cpu/isa.h"

enum {
    TAPS_SLACK = 256,
    LAYER_FILTERS = 4,      // that one LayerLoop applies
    LAYER_BLOCK_BYTES = 96, // of results; a multiple of its block on every instruction set
};

// out[x, y] is the sum, over the taps k, of in[(x, y, 0) + taps - 1 - k] * filter[k]. Strides count
// elements, and are 1 along dimension 0.
typedef struct {
    dim_t width, height, out_pitch;
    Shape in_strides, taps, tap_strides;
} Tile;

typedef void TileLoop(const Tile *tile, void *out, const void *in, const void *filter);

// out[f * pitch + x] is the sum, over k below `terms`, of in[offsets[k] + x] * filters[f][k], for x
// below `pitch`, which is whole blocks.
typedef void LayerLoop(void *out, dim_t pitch, const void *in, const dim_t *offsets, dim_t terms,
                       const void *const filters[LAYER_FILTERS]);

typedef struct {
    TileLoop *tile;
    LayerLoop *layer;
} TapLoops;

typedef struct {
    TapLoops in_single, in_double;
} TapLoopsByType;

ISA_DECLARE(TapLoopsByType, tap_loops);

static inline const TapLoops *tap_loops(af_dtype type) {
    const TapLoopsByType *all = ISA_CHOSEN(TapLoopsByType, tap_loops);
    return type == f32 ? &all->in_single : type == f64 ? &all->in_double : NULL;
}
