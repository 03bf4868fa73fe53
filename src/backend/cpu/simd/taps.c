// The inner loops of real convolutions. Like products, these may fuse multiplies with adds.
#include "backend/cpu/simd/taps.h"

#include <string.h>

#ifndef __clang__
#pragma GCC optimize("fp-contract=fast")
#endif

#ifdef __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

// Enough independent sums to hide the latency of a multiply-add, and few enough for 16 registers.
enum { TILE_VECTORS = 8, LAYER_VECTORS = 3 };

#define TYPE f32
#include "backend/cpu/simd/taps.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/taps.inc"
#undef TYPE

const TapLoopsByType ISA_NAME(tap_loops) = {{tile_f32, layer_f32}, {tile_f64, layer_f64}};
