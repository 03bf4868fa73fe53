// The inner loops of convolutions. They work in whole blocks, and so read up to TAPS_SLACK
// bytes past the last element that counts.
#pragma once

#include "backend/common/array/shape.h"
#include "backend/cpu/isa.h"

enum {
    TAPS_SLACK = 256,
    LAYER_FILTERS = 4, // that a LayerLoop applies together
};

// out[x, y] is the sum, over the taps k, of in[(x, y, 0) + taps - 1 - k] * filter[k]. Strides count
// elements, and are 1 along dimension 0.
typedef struct {
    dim_t width, height, out_pitch;
    Shape in_strides, taps, tap_strides;
} Tile;

typedef void TileLoop(const Tile *tile, void *out, const void *in, const void *filter);

// out[f * length + x] is the sum, over k below `terms`, of in[offsets[k] + x] * weights[k, f]. The
// length is two or more whole vectors, and `out` has room for a multiple of LAYER_FILTERS filters.
typedef struct {
    dim_t length, terms, filters;
    const dim_t *offsets;
    const void *weights;
} Band;

typedef void LayerLoop(const Band *band, void *out, const void *in);

// By type. A layer is real.
typedef struct {
    TileLoop *tile[c64 + 1];
    LayerLoop *layer[c64 + 1];
    int vector_bytes;
} TapLoops;

ISA_DECLARE(TapLoops, tap_loops);
