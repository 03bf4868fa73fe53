// The inner loops of convolutions. Like products, these may fuse multiplies with adds.
#include "backend/cpu/simd/taps.h"

#include "backend/cpu/simd/vector.h"
#include "base/macros.h"

#ifdef __clang__
#pragma STDC FP_CONTRACT ON
#else
#pragma GCC optimize("fp-contract=fast")
#endif

// Enough independent sums to hide the latency of a multiply-add, and few enough for 16 registers.
enum { TILE_VECTORS = 8, LAYER_VECTORS = 3 };
_Static_assert(TILE_VECTORS / 2 * VECTOR_BYTES <= TAPS_SLACK, "a last block must fit the slack");

// So much of the signal stays in the first-level cache while every filter is applied to it.
enum { PANEL_TERMS = VECTOR_BYTES > 32 ? 96 : 192 };

#define TYPE f32
#include "backend/cpu/simd/taps.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/taps.inc"
#undef TYPE

const TapLoops ISA_NAME(tap_loops) = {
    {[f32] = real_tile_f32,
     [c32] = complex_tile_f32,
     [f64] = real_tile_f64,
     [c64] = complex_tile_f64},
    {[f32] = layer_f32, [f64] = layer_f64},
    VECTOR_BYTES,
};
